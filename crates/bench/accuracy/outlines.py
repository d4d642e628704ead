"""Ellipses as rows of x, y, the half axes, and the first one's angle in degrees."""

import csv
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
CORNERS = 90


def from_table(lines: Iterable[str]) -> dict[str, Floats]:
    """Group a table's ellipses or circles by its column `file`."""
    groups: dict[str, list[list[str]]] = {}
    for row in csv.DictReader(lines):
        shape = [row["a"], row["b"], row["angle"]] if "a" in row else [row["radius"]] * 2 + ["0"]
        rows = groups.setdefault(row["file"], [])
        if row["x"]:
            rows.append([row["x"], row["y"], *shape])
    return {name: np.array(rows, float).reshape(-1, 5) for name, rows in groups.items()}


def polygon(ellipse: Floats) -> Floats:
    """Return points of the outline, as rows of x and y."""
    x, y, a, b, angle = ellipse
    phases = np.linspace(0, 2 * np.pi, CORNERS, endpoint=False)
    points = (a * np.cos(phases) + 1j * b * np.sin(phases)) * np.exp(1j * np.radians(angle))
    return np.stack([points.real + x, points.imag + y], axis=1)


def areas(one: Floats, other: Floats, shape: tuple[int, ...]) -> tuple[float, float, float]:
    """Return the area inside a picture of each ellipse, and of what they share."""
    frame = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (shape[1], shape[0]) - 0.5

    def clip(first: Floats, second: Floats) -> tuple[float, Floats]:
        area, corners = cv2.intersectConvexConvex(first.astype("f4"), second.astype("f4"))
        return area, (first[:3] * 0 if corners is None else corners.reshape(-1, 2))

    # Single precision is enough near the origin.
    origin = one[:2]
    (a, first), (b, second) = (clip(polygon(it) - origin, frame - origin) for it in (one, other))
    return a, b, clip(first, second)[0] if a and b else 0.0


def overlap(one: Floats, other: Floats, shape: tuple[int, ...]) -> float:
    """Return their intersection over their union."""
    a, b, shared = areas(one, other, shape)
    return shared / (a + b - shared) if shared else 0.0


def within_reach(ellipse: Floats, others: Floats) -> NDArray[np.intp]:
    """Return the indices of those whose centres lie nearer than the longer half axis of either."""
    apart = np.hypot(*(others[:, :2] - ellipse[:2]).T)
    return np.flatnonzero(apart < np.maximum(others[:, 2:4].max(axis=1), ellipse[2:4].max()))


@dataclass
class Score:
    """What was found in some pictures, and how far each match's centre is from the truth."""

    true: int = 0
    found: int = 0
    errors: list[float] = field(default_factory=list)

    @property
    def f1(self) -> float:
        return 2 * len(self.errors) / max(self.true + self.found, 1)

    def add(self, truth: Floats, found: Floats, shape: tuple[int, ...], least: float) -> None:
        """Match one picture's ellipses one to one, by falling overlap."""
        self.true += len(truth)
        self.found += len(found)
        pairs = [
            (overlap(true, found[j], shape), i, j)
            for i, true in enumerate(truth)
            for j in within_reach(true, found)
        ]
        while pairs and max(pairs)[0] >= least:
            _, i, j = max(pairs)
            self.errors.append(float(np.hypot(*(truth[i, :2] - found[j, :2]))))
            pairs = [pair for pair in pairs if pair[1] != i and pair[2] != j]
