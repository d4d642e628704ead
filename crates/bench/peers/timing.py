"""Times a peer and prints the line that the benchmark reads."""

import statistics
import time
from collections.abc import Callable

ENOUGH_SECONDS = 0.4
ENOUGH_RUNS = 21


def report(name: str, run: Callable[[], object], *, on_gpu: bool = False) -> None:
    """Print the median time of `run`, which waits for its work and returns a few words on it."""
    if on_gpu:
        run()
    times: list[float] = []
    while len(times) % 2 == 0 or (len(times) < ENOUGH_RUNS and sum(times) < ENOUGH_SECONDS):
        started = time.perf_counter()
        notes = run()
        times.append(time.perf_counter() - started)
    print(name, statistics.median(times), notes, sep="\t", flush=True)
