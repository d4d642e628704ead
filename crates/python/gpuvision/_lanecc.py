"""Connected components, and lane lines from them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from . import _native
from ._types import Array, Rectangle, Result

# A stored number, or in a mask of colours its red, green and blue.
Value: TypeAlias = float | tuple[float, float, float]


def label(
    mask: Array,
    *,
    background: Value | None = None,
    ignore: float | Sequence[Value] = (),
    threshold: float | str | None = None,
    by_value: bool = False,
    connectivity: int | None = None,
    roi: Rectangle | None = None,
    min_area: int = 0,
    min_extent: int = 0,
    largest: int | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Result:
    """Label the connected components of a mask, from 1 in raster order, as SciPy does.

    Parameters
    ----------
    mask
        Indexed (y, x), or (z, y, x). NaN is never foreground.
    background
        The value that is not foreground; by default 0.
    ignore
        Other values that are not.
    threshold
        The foreground is at or above this value, or this share of full scale, as in "50%".
    by_value
        Only equal values join, as in a mask of instances or classes.
    connectivity
        A voxel's neighbours: 6, 18 or 26, or in a picture 4 or 8. By default, all.
    roi
        Label this rectangle of a picture only, as in `np.s_[10:50, 20:90]`. The rest is 0.
    min_area
        Drop the components with fewer pixels.
    min_extent
        Drop the components whose box is shorter every way.
    largest
        Of the others, keep this many with the most pixels; among equals, the first.
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    Labels of the mask's shape, kind and device, as `int32`.

    Examples
    --------
    >>> label([[7, 0, 0, 7], [0, 7, 0, 0]])
    array([[1, 0, 0, 2],
           [0, 1, 0, 0]], dtype=int32)
    """
    return _native.label(locals())


def lanes(
    mask: Array,
    *,
    background: Value | None = None,
    ignore: float | Sequence[Value] = (),
    threshold: float | str | None = None,
    by_value: bool = False,
    connectivity: int | None = None,
    roi: Rectangle | None = None,
    min_area: int = 0,
    min_extent: int = 0,
    largest: int | None = None,
    rows: tuple[int, int, int] | None = None,
    frame_size: tuple[int, int] | None = None,
    extend: bool = False,
    nearest: int | None = None,
    max_lanes: int | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> list[Any]:
    """Link the components of a road's mask into lane lines.

    Parameters
    ----------
    mask
        Indexed (y, x), or (y, x, channel).
    background, ignore, threshold, by_value, connectivity, roi, min_area, min_extent, largest
        As in `label`. In a mask of colours a value may be (red, green, blue).
    rows
        The frame's rows to sample: the first, the last and the step. By default every tenth.
    frame_size
        The (height, width) of the camera frame to scale the lanes to. By default the mask's.
    extend
        Carry each lane straight on to the frame's bottom or side, and up as far as any lane goes.
    nearest
        Keep this many lanes on each side of the car: those that would pass it most closely.
    max_lanes
        Of the others, keep this many, with the greatest length of paint.
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    For each lane from left to right, an array of its x and y in each sampled row, from the bottom
    up. With a t in `axes`, such a list for each frame.

    Examples
    --------
    >>> import numpy as np
    >>> mask = np.zeros((360, 640), bool)
    >>> mask[150:, 199:202] = True
    >>> lanes(mask, rows=(200, 300, 100))[0].round().tolist()
    [[200.0, 300.0], [200.0, 200.0]]
    """
    return _native.lanes(locals())
