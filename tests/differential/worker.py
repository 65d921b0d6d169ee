"""Runs jobs in a process that is replaced when one of them kills it or hangs."""

import faulthandler
from collections import deque
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from multiprocessing import get_context


def results(job, items, patience_seconds, lost):
    """`job(item)` for each item, or `lost`. Standard error shows where a lost job stood."""
    items = deque(items)
    while items:
        with ProcessPoolExecutor(1, get_context("spawn")) as worker:
            try:
                while items:
                    yield worker.submit(_watched, job, items.popleft(), patience_seconds).result()
            except BrokenProcessPool:
                yield lost


def _watched(job, item, patience_seconds):
    faulthandler.enable()
    faulthandler.dump_traceback_later(patience_seconds, exit=True)
    try:
        return job(item)
    finally:
        faulthandler.cancel_dump_traceback_later()
