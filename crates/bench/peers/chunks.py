"""gpuvision.dask on a cube that is tiled from tile.npy: JOB SIDE.

`race` labels it on two cores, beside dask-image. `cluster` labels and measures it from Zarr to Zarr
on two workers, and again while one is killed. `flood` floods it from Zarr to Zarr on a GPU.
"""

import hashlib
import os
import resource
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray
from timing import report

import gpuvision.dask as gd

CHUNK = 256
HALO = 32


def cube(side: int) -> da.Array:
    """Mirror the tile, so that it goes on at its faces, and shift those off the seams."""
    tile = np.load("tile.npy")
    there_and_back = np.r_[0 : len(tile), len(tile) - 1 : -1 : -1]
    places = there_and_back[(np.arange(side) + 100) % len(there_and_back)]

    def chunk(block_id: tuple[int, ...]) -> NDArray[Any]:
        z, y, x = (places[at * CHUNK :][:CHUNK] for at in block_id)
        return np.asarray(tile.take(z, 0).take(y, 1).take(x, 2))

    chunks = da.core.normalize_chunks(CHUNK, (side,) * 3)
    cube: da.Array = da.map_blocks(chunk, chunks=chunks, meta=tile[:0, :0, :0])
    return cube


def race(side: int) -> None:
    from dask_image import ndmeasure

    mask, neighbours = cube(side).persist(), np.ones((3, 3, 3))
    with dask.config.set(num_workers=2):
        report("gpuvision.dask", lambda: f"{gd.label(mask, device='cpu').max().compute()} labels")
        report(
            "dask-image", lambda: f"{ndmeasure.label(mask, neighbours)[0].max().compute()} labels"
        )


def cluster(side: int) -> None:
    from distributed import Client

    def run() -> str:
        gd.label(da.from_zarr("in.zarr"), device="cpu").to_zarr("out.zarr", overwrite=True)
        table = gd.measure(da.from_zarr("out.zarr"), device="cpu")
        digest = hashlib.sha256(b"".join(column.tobytes() for column in table.values()))
        peak = max(client.run(lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss).values())
        return f"{len(table['label'])} rows, {digest.hexdigest()[:8]}; {peak >> 10} MiB a worker"

    def run_with_a_kill() -> str:
        threading.Timer(seconds / 2, os.kill, [victim, signal.SIGKILL]).start()
        return run()

    cube(side).to_zarr("in.zarr", overwrite=True)
    with Client(n_workers=2, threads_per_worker=1, memory_limit="3GB") as client:
        started = time.perf_counter()
        report("two workers", run)
        seconds, victim = time.perf_counter() - started, min(client.run(os.getpid).values())
        report("two workers, one killed midway", run_with_a_kill)


def flood(side: int) -> None:
    def run() -> str:
        volume = da.from_zarr("in.zarr")
        with card_memory() as used:
            labels = gd.watershed(volume, halo=HALO, relief="distance", depth=2, device="cuda")
            labels.to_zarr("out.zarr", overwrite=True)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return f"{max(used) >> 20} MiB of the card, {peak >> 10} MiB of the host"

    cube(side).to_zarr("in.zarr", overwrite=True)
    report("gpuvision.dask on cuda", run)


@contextmanager
def card_memory() -> Iterator[list[int]]:
    """Yield a list of the bytes that are in use, which grows ten times a second."""
    import pynvml

    pynvml.nvmlInit()
    card, is_done, used = pynvml.nvmlDeviceGetHandleByIndex(0), threading.Event(), []

    def watch() -> None:
        while not is_done.wait(0.1):
            used.append(pynvml.nvmlDeviceGetMemoryInfo(card).used)

    threading.Thread(target=watch, daemon=True).start()
    yield used
    is_done.set()


if __name__ == "__main__":
    job, side = sys.argv[1:]
    if job != "flood":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    {"race": race, "cluster": cluster, "flood": flood}[job](int(side))
