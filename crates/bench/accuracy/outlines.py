"""Ellipses as rows of x, y, the half axes, and the first one's angle in degrees."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
CORNERS = 90


def from_columns(table: Mapping[str, Any]) -> Floats:
    """Return the ellipses of a table, which may have radii in place of `a`, `b` and `angle`."""
    x, y = table["x"], table["y"]
    if "a" in table:
        return np.array([x, y, table["a"], table["b"], table["angle"]], float).T
    return np.array([x, y, table["radius"], table["radius"], np.zeros(len(x))], float).T


def read_truth(path: Path) -> dict[Path, Floats]:
    """Group such a table by its column `file`. A row with no `x` names an empty picture."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def of_file(name: str) -> Floats:
        own = [row for row in rows if row["file"] == name and row["x"]]
        return from_columns({column: [row[column] for row in own] for column in rows[0]})

    return {path.parent / name: of_file(name) for name in sorted({row["file"] for row in rows})}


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
