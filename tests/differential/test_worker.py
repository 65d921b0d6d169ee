"""A campaign outlives a model that kills its process, or never ends."""

import ctypes
import os
import signal

import pytest

from tests.differential.worker import results


def job(order):
    if order == "die":
        signal.raise_signal(signal.SIGKILL)
    if order == "hang":
        # As compiled code would: in a native call, which here even keeps Python's lock.
        ctypes.PyDLL(None).pause()
    return os.getpid()


@pytest.mark.full
def test_a_dead_or_hung_worker_is_replaced(capfd):
    orders = ["work", "work", "die", "hang", "work"]
    first, second, dead, hung, last = results(job, orders, patience_seconds=2, lost="lost")
    assert (dead, hung) == ("lost", "lost")
    assert first == second
    assert last not in (first, os.getpid(), "lost")
    assert "in job" in capfd.readouterr().err
