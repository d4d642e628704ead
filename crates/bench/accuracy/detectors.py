"""Our detector and OpenCV's, each given the same job on two threads."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Literal

import cv2
import numpy as np
from outlines import Floats, areas, from_columns, overlap, within_reach

import gpuvision as gv

THREADS = 2
# The ellipses of each picture, and the seconds that a picture takes once it is decoded.
Finds = tuple[list[Floats], float]
Peer = Callable[[Floats, "Job"], Floats]


@dataclass(frozen=True)
class Job:
    """What to look for, and the overlap at which a find counts."""

    overlap: float
    shape: Literal["circle", "ellipse"] = "circle"
    tolerance: float = 0
    radii: tuple[int, int] | None = None
    outermost: bool = False


def ours(pictures: list[Floats], job: Job) -> Finds:
    """Search pictures in the colours that they have."""
    least, most = job.radii or (3, None)
    hough = partial(gv.hough, shape=job.shape, tolerance=job.tolerance, outermost=job.outermost)
    started = time.perf_counter()
    tables = [
        hough(it, min_radius=least, max_radius=most, device="cpu", threads=THREADS)
        for it in pictures
    ]
    seconds = (time.perf_counter() - started) / len(pictures)
    return [from_columns(table) for table in tables], seconds


def theirs(peer: Peer, greys: list[Floats], job: Job) -> Finds:
    """Run a peer, and thin out its finds as our options would. Only the peer itself is timed."""
    cv2.setNumThreads(THREADS)
    started = time.perf_counter()
    found = [peer(grey, job) for grey in greys]
    seconds = (time.perf_counter() - started) / len(greys)
    return [_thinned(it, grey.shape, job) for it, grey in zip(found, greys, strict=True)], seconds


def _thinned(found: Floats, shape: tuple[int, ...], job: Job) -> Floats:
    radii, (least, most) = found[:, 2:4].mean(axis=1), job.radii or (0, np.inf)
    found = found[(radii >= least) & (radii <= most)]
    kept = np.empty((0, 5))
    for ellipse in found[np.argsort(-found[:, 2] * found[:, 3])]:
        for larger in within_reach(ellipse, kept):
            own, _, shared = areas(ellipse, kept[larger], shape)
            if job.outermost and shared > 0.9 * own:
                break
            # The two sides of a stroke become one find at its middle.
            is_close = abs(ellipse[2:4].mean() - kept[larger, 2:4].mean()) < 5
            if is_close and overlap(ellipse, kept[larger], shape) > 0.55:
                kept[larger, 2:4] += (ellipse[2:4].mean() - kept[larger, 2:4].mean()) / 2
                break
        else:
            kept = np.vstack([kept, ellipse])
    return kept


def _edcircles(sigma: float, gradient: int, grey: Floats, _job: Job) -> Floats:
    detector, settings = cv2.ximgproc.createEdgeDrawing(), cv2.ximgproc.EdgeDrawing.Params()
    settings.Sigma, settings.GradientThresholdValue = sigma, gradient
    detector.setParams(settings)
    detector.detectEdges(grey)
    rows = detector.detectEllipses()
    x, y, radius, a, b, angle = np.reshape([] if rows is None else rows, (-1, 6)).T
    return np.stack([x, y, radius + a, radius + b, angle], axis=1)


def _hough_alt(canny: int, perfection: float, grey: Floats, job: Job) -> Floats:
    least, most = job.radii or (3, 0)
    smoothed, method = cv2.GaussianBlur(grey, (7, 7), 1.5), cv2.HOUGH_GRADIENT_ALT
    rows = cv2.HoughCircles(smoothed, method, 1.5, 5, None, canny, perfection, least, most)
    x, y, radius = np.reshape([] if rows is None else rows, (-1, 3)).T
    return np.stack([x, y, radius, radius, 0 * radius], axis=1).astype(float)


# The settings of each peer. The first are its defaults, or those that its manual advises.
PEERS: dict[str, list[Peer]] = {
    "EDCircles": [partial(_edcircles, *it) for it in product((1, 2), (20, 10, 40))],
    "`HOUGH_GRADIENT_ALT`": [
        partial(_hough_alt, *it) for it in product((300, 100, 40), (0.85, 0.6))
    ],
}
