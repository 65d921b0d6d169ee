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
    return {name: min(times) for name, times in round_times(calls, rounds, threads).items()}


def round_times(
    calls: Mapping[str, Callable[[], object]], rounds: int = ROUNDS, threads: int = 1
) -> dict[str, list[float]]:
    """As `best_times`, but of every round."""
    timers = {name: Timer(call) for name, call in calls.items()}
    # The first calls also warm up the caches, and compile whatever waits for a first call.
    counts = {name: ceil(_ROUND_SECONDS / min(t.repeat(3, 1))) for name, t in timers.items()}
    times: dict[str, list[float]] = {name: [] for name in timers}
    for _ in range(rounds):
        for name, timer in timers.items():
            if threads > 1:
                # The last contender's workers still spin, and this one's are asleep.
                sleep(_SPIN_SECONDS)
                timer.timeit(counts[name])
            times[name].append(timer.timeit(counts[name]) / counts[name])
    return times


def format_time(seconds: float) -> str:
    micro = seconds * 1e6
    digits = 2 if micro < 10 else 1 if micro < 1000 else 0
    return f"{micro:.{digits}f} µs"
