"""Pictures redrawn with translucent shapes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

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
    alpha_rmse
        The same of its alpha, which is 0 on an opaque background.
    """

    svg: str = field(repr=False)
    json: str = field(repr=False)
    rmse: float
    alpha_rmse: float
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
    shape: Literal[
        "polygon", "triangle", "rectangle", "ellipse", "mixed", "circle", "line", "curve"
    ]
    | None = None,
    alpha: float | Literal["auto"] | None = None,
    stroke_width: float | Literal["auto"] | None = None,
    palette: Sequence[str] | str | None = None,
    background: str | None = None,
    importance: Array | None = None,
    resume: Drawing | str | None = None,
    effort: Literal["fast", "default", "max"] = "default",
    generations: int | None = None,
    population: int | None = None,
    seed: int = 0,
    size: int | None = None,
    blur: float = 0.0,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Any:  # noqa: ANN401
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
    stroke_width
        The width of every line or curve, in the input's pixels. By default "auto": each has its
        own, up to a twentieth of the longer side.
    palette
        Up to 64 colours, as "#rrggbb", of which each shape takes the one that gains most. By
        default "auto", any colour.
    background
        "#rrggbb", "none", or by default "auto", which keeps a picture's transparency.
    importance
        A picture of any size that is bright where the shapes should be spent.
    resume
        Go on from this drawing, or its JSON. Its `shapes`, `shape`, `alpha`, `stroke_width`,
        `palette`, `background` and `size` become the defaults.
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
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    A `Drawing`. With a t in `axes`, a list of them, in which each starts from the shapes of the one
    before.

    Examples
    --------
    >>> drawing = evolve(np.tri(32), shapes=3, effort="fast")
    >>> drawing.svg[:4], drawing.render().shape
    ('<svg', (32, 32, 4))
    """
    resume = resume.json if isinstance(resume, Drawing) else resume
    if not isinstance(palette, str | None):
        try:
            palette = ",".join(palette) or "auto"
        except TypeError:
            raise TypeError('`palette`: expected colours as text, as in "#rrggbb"') from None
    film = [
        Drawing(svg=svg, json=json, rmse=rmse, alpha_rmse=alpha_rmse, _blur=blur)
        for svg, json, rmse, alpha_rmse in _native.evolve(locals())
    ]
    return film if "t" in (axes or "").lower() else film[0]
