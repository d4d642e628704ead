"""Pictures redrawn with translucent shapes."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._types import Array


@dataclass(frozen=True, kw_only=True)
class Drawing:
    """Translucent shapes on a background. A notebook shows it as a picture.

    Attributes
    ----------
    svg
        The picture, as text.
    json
        The shapes, as the text that `resume` and the command's `--resume` take.
    rmse
        Its error against the input at the working size, in levels of 0 to 255.
    """

    svg: str = field(repr=False)
    json: str = field(repr=False)
    rmse: float
    _blur: float = field(repr=False)

    def render(self) -> NDArray[np.uint8]:
        """Return its pixels at the input's size as RGBA, indexed (y, x, channel)."""
        return _native.render(self.json, self._blur)

    def _repr_svg_(self) -> str:
        return self.svg


def evolve(
    picture: Array,
    *,
    shapes: int | None = None,
    shape: Literal["polygon", "triangle", "rectangle", "ellipse", "mixed"] | None = None,
    alpha: float | Literal["auto"] | None = None,
    background: str | None = None,
    importance: Array | None = None,
    resume: Drawing | str | None = None,
    effort: Literal["fast", "default", "max"] = "default",
    generations: int | None = None,
    population: int | None = None,
    seed: int = 0,
    size: int | None = None,
    blur: float = 0.0,
    device: str | None = None,
    threads: int | None = None,
) -> Drawing:
    """Redraw a picture with a few translucent shapes.

    Parameters
    ----------
    picture
        Indexed (y, x), or (y, x, channel) with or without alpha. White is the greatest value of
        an integer type, and 1 for floats.
    shapes
        The number of shapes, at most; by default 200.
    shape
        What to draw with; by default polygons of 3 to 6 corners.
    alpha
        One opacity over 0 and up to 1 for all shapes; by default "auto", each its own.
    background
        "#rrggbb", "none", or by default "auto", which keeps a picture's transparency.
    importance
        A picture of any size that is bright where the shapes should be spent.
    resume
        Go on from this drawing, or its JSON. Its `shapes`, `shape`, `alpha`, `background` and
        `size` become the defaults.
    effort
        A preset of `generations` and `population`.
    generations
        How many times each shape is visited.
    population
        How many variants of a shape are bred at a time.
    seed
        Decides every random choice, on any device.
    size
        The longer side at which the search works; by default 256. Nothing is enlarged.
    blur
        A Gaussian blur of the result, as a standard deviation in the input's pixels.
    device, threads
        See `help(gpuvision)`.

    Examples
    --------
    >>> drawing = evolve(np.tri(32), shapes=3, effort="fast")
    >>> drawing.svg[:4], drawing.render().shape
    ('<svg', (32, 32, 4))
    """
    resume = resume.json if isinstance(resume, Drawing) else resume
    svg, json, rmse = _native.evolve(locals())
    return Drawing(svg=svg, json=json, rmse=rmse, _blur=blur)
