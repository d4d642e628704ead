"""Grey pictures of 640x480 whose circles or ellipses are known."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator
from outlines import Floats, polygon

SIZE = np.array([640, 480])
GROUND = 125.0
# Shapes are drawn this many times as large, and their corners in 1/16 of those pixels.
ZOOM, FRACTION_BITS = 6, 4


@dataclass(frozen=True)
class Kind:
    """How a scene is drawn. A pair is the range that a value is picked from."""

    count: int = 12
    radii: tuple[float, float] = (12, 70)
    # The shorter axis over the longer.
    ratios: tuple[float, float] = (1, 1)
    contrasts: tuple[float, float] = (50, 105)
    # How near centres may lie, as a share of the sum of the longer half axes.
    spacing: float = 1.15
    # How far inside the frame a centre must lie, as a share of the longer half axis.
    inset: float = 1.1
    is_at_frame: bool = False
    stroke: float = 0
    # How far an outline strays, as a share of the radius.
    wobble: float = 0
    clutter: int = 0
    blur: float = 0.6
    noise: float = 2

    def draw(self, rng: Generator) -> tuple[Floats, Floats]:
        """Return a picture and its ellipses."""
        canvas = np.full(SIZE[::-1] * ZOOM, GROUND, np.float32)
        for _ in range(self.clutter):
            self._draw_clutter(canvas, rng)
        ellipses = self._place(rng)
        for index, ellipse in enumerate(ellipses):
            sign = -1 if self.stroke or index % 2 else 1
            grey = GROUND + sign * rng.uniform(*self.contrasts)
            _paint(canvas, self._outline(ellipse, rng), grey, self.stroke)
        picture = cv2.resize(canvas, SIZE.tolist(), interpolation=cv2.INTER_AREA)
        picture = cv2.GaussianBlur(picture, (0, 0), self.blur)
        return picture + rng.normal(0, self.noise, picture.shape), ellipses

    def _place(self, rng: Generator) -> Floats:
        placed = np.empty((0, 5))
        least, most = np.log(self.radii)
        radii = np.exp(rng.uniform(least, most, 50 * self.count))
        # A crowd fills its gaps with ever smaller ones.
        for radius in sorted(radii, reverse=True) if self.count > 100 else radii:
            ratio = rng.uniform(*self.ratios)
            a = 2 * radius / (1 + ratio)
            centre = rng.uniform(self.inset * a, SIZE - 1 - self.inset * a)
            if self.is_at_frame:
                axis, depth = rng.integers(2), rng.uniform(0.2, 0.8) * a * ratio
                centre[axis] = rng.choice([depth, SIZE[axis] - 1 - depth])
            room = np.hypot(*(placed[:, :2] - centre).T) - self.spacing * (placed[:, 2] + a)
            if len(placed) < self.count and (room > 2).all():
                placed = np.vstack([placed, [*centre, a, a * ratio, rng.uniform(-90, 90)]])
        return placed

    def _outline(self, ellipse: Floats, rng: Generator) -> Floats:
        spokes = polygon(ellipse) - ellipse[:2]
        phases = np.linspace(0, 2 * np.pi, len(spokes), endpoint=False)[:, None]
        waves = (np.sin(phases * [3, 4, 5] + rng.uniform(0, 7, 3)) * [3, 2, 1]).sum(axis=1)
        outline: Floats = spokes * (1 + self.wobble * waves / abs(waves).max())[:, None]
        return outline + ellipse[:2]

    def _draw_clutter(self, canvas: Floats, rng: Generator) -> None:
        sides, radius = rng.choice([3, 5, 6, 4]), rng.uniform(20, 70)
        turns = np.exp(2j * np.pi * (np.arange(sides) / sides + rng.uniform()))
        corners = np.stack([turns.real, turns.imag], axis=1) * radius + rng.uniform(0, SIZE)
        _paint(canvas, corners, GROUND + rng.uniform(-40, 40), 0)
        _paint(canvas, rng.uniform(0, SIZE, (2, 2)), GROUND + rng.uniform(-40, 40), 2)


def _paint(canvas: Floats, outline: Floats, grey: float, stroke: float) -> None:
    corners = [np.rint(((outline + 0.5) * ZOOM - 0.5) * 2**FRACTION_BITS).astype(np.int32)]
    if stroke:
        cv2.polylines(canvas, corners, True, grey, round(stroke * ZOOM), shift=FRACTION_BITS)
    else:
        cv2.fillPoly(canvas, corners, grey, shift=FRACTION_BITS)


def exact(ratios: tuple[float, float]) -> dict[str, Kind]:
    """Return the kinds whose outlines are exact."""
    return {
        "Clean": Kind(ratios=ratios),
        "Faint and blurred, in noise": Kind(ratios=ratios, contrasts=(18, 40), blur=1.5, noise=8),
        "Thin rings": Kind(ratios=ratios, stroke=2),
        "Overlapping": Kind(count=20, ratios=ratios, radii=(25, 60), spacing=0.65),
        "Cut by the frame": Kind(count=8, ratios=ratios, radii=(25, 70), is_at_frame=True),
        "Among polygons and lines": Kind(ratios=ratios, contrasts=(75, 110), clutter=15),
        "Only polygons and lines": Kind(count=0, clutter=15, noise=4),
    }


CIRCLES = {
    "Radii 3 to 8": Kind(count=60, radii=(3.2, 8), spacing=1.5, inset=2),
    "Packed": Kind(count=300, radii=(7, 30), spacing=1),
    **exact((1, 1)),
}
ELLIPSES = {"Slender": Kind(ratios=(0.26, 0.5)), **exact((0.45, 1))}
DEFORMED = {
    "Cells": Kind(count=25, radii=(20, 45), ratios=(0.7, 1), wobble=0.09, blur=1.5, noise=3),
    "Foam": Kind(count=300, radii=(7, 35), ratios=(0.8, 1), spacing=1, stroke=2, wobble=0.08),
}
