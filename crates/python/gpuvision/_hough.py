"""Circle and ellipse detection."""

from typing import Literal

from . import _native
from ._types import Array, Rectangle, Table


def hough(
    picture: Array,
    *,
    shape: Literal["circle", "ellipse"] = "circle",
    tolerance: float = 0.0,
    min_radius: float = 3.0,
    max_radius: float | None = None,
    polarity: Literal["any", "bright", "dark", "ring"] = "any",
    min_score: float = 0.0,
    min_coverage: float | None = None,
    min_distance: float = 0.0,
    concentric: Literal["all", "best", "outer", "inner"] = "all",
    outermost: bool = False,
    max_circles: int | None = None,
    roi: Rectangle | None = None,
    edge_threshold: float | None = None,
    pixel_size: float | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Table:
    """Find the circles or ellipses in a picture, with nothing to tune.

    Parameters
    ----------
    picture
        Indexed (y, x), or (y, x, channel). An edge in any channel counts.
    shape
        Ellipses have axes down to 1 to 4, and include circles.
    tolerance
        The share of its radius by which an outline may stray from the shape, up to 0.5. Cells and
        bubbles need about 0.15.
    min_radius, max_radius
        In pixels; of an ellipse, the mean of its half axes.
        The greatest is by default half the longer side.
    polarity
        The inside against the outside.
    min_score
        The least score, from 0 to 1.
    min_coverage
        The share of the outline that must be seen, from 0.25 to 1. By default a third, and more
        if it is small or not plainly curved.
    min_distance
        Keep only the best of circles whose centres are nearer than this.
    concentric
        Which of the circles around one centre to keep.
    outermost
        Drop whatever lies inside another find.
    max_circles
        Keep only this many of the best.
    roi
        Search this rectangle only, as in `np.s_[10:50, 20:90]`. Coordinates stay the picture's.
    edge_threshold
        The least slope of an edge, in grey levels a pixel. By default the noise sets it.
    pixel_size
        The side of a pixel. It adds the column `diameter`, in its unit.
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    A NumPy array for each of the columns `label`, `x`, `y`, `radius`, `score`, `coverage`,
    `polarity`, `mean`, `mean_r`, `mean_g` and `mean_b`, by falling score. Ellipses add their half
    axes `a` and `b`, and the `angle` of `a` in degrees from +x toward +y.

    Examples
    --------
    >>> import numpy as np
    >>> y, x = np.ogrid[:64, :96]
    >>> circles = hough(np.hypot(x - 40, y - 30) < 20)
    >>> [circles[name].round().item() for name in ("x", "y", "radius")]
    [40.0, 30.0, 20.0]
    """
    return _native.hough(locals())
