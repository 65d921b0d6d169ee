"""Times contenders fairly on a noisy machine: in turn, and by the best of many rounds."""

from collections.abc import Callable, Mapping
from math import ceil
from time import sleep
from timeit import Timer

ROUNDS = 15
_ROUND_SECONDS = 0.02
_SPIN_SECONDS = 0.2


def best_times(
    calls: Mapping[str, Callable[[], object]], rounds: int = ROUNDS, threads: int = 1
) -> dict[str, float]:
    """The seconds that one call of each contender takes, each of which uses `threads`."""
    timers = {name: Timer(call) for name, call in calls.items()}
    # The first calls also warm up the caches, and compile whatever waits for a first call.
    counts = {name: ceil(_ROUND_SECONDS / min(t.repeat(3, 1))) for name, t in timers.items()}
    best = dict.fromkeys(timers, float("inf"))
    for _ in range(rounds):
        for name, timer in timers.items():
            if threads > 1:
                # The last contender's workers still spin, and this one's are asleep.
                sleep(_SPIN_SECONDS)
                timer.timeit(counts[name])
            best[name] = min(best[name], timer.timeit(counts[name]) / counts[name])
    return best


def format_time(seconds: float) -> str:
    micro = seconds * 1e6
    return (
        f"{micro:.2f} µs"
        if micro < 10
        else f"{micro:.1f} µs"
        if micro < 1000
        else f"{micro:.0f} µs"
    )
