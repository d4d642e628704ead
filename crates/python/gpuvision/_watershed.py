"""Watershed segmentation."""

from collections.abc import Sequence
from typing import Literal

from . import _native
from ._types import Array, Result


def watershed(
    volume: Array,
    *,
    auto: bool = False,
    markers: Array | None = None,
    mask: Array | None = None,
    spacing: Sequence[float] | None = None,
    sigma: float | None = None,
    threshold: float | Literal["otsu"] | None = None,
    dark: bool = False,
    bright: bool = False,
    fill_holes: bool = False,
    relief: Literal["intensity", "inverted", "gradient", "distance"] | None = None,
    depth: float | None = None,
    regions: int | None = None,
    connectivity: int | None = None,
    min_voxels: int | None = None,
    clear_border: bool = False,
    lines: bool = False,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Result:
    """Split a volume or a picture into regions, with the labels that ITK's watershed gives.

    Parameters
    ----------
    volume
        Indexed (z, y, x), or (y, x). NaN is background.
    auto
        Find blob-like objects, such as nuclei or grains, and part those that touch. It chooses
        the keywords that are not given.
    markers
        Flood from these labels, which are kept. By default, from every minimum.
    mask
        Segment only where this is not 0.
    spacing
        A voxel's size along each axis, in the array's order. Lengths are in its unit.
    sigma
        Smooth with a Gaussian of this standard deviation, a length.
    threshold
        Segment only above this value, or above Otsu's threshold.
    dark
        The foreground is at or below the threshold.
    bright
        With `auto`, the objects are the brighter.
    fill_holes
        Add the background that is cut off from the border to the foreground.
    relief
        What is flooded: by default the values; or their negative, their gradient, or the distance
        to the background, which parts touching round objects.
    depth
        Flood from the minima that are deeper than this, in the relief's unit.
    regions
        Flood from this many of the deepest minima.
    connectivity
        A voxel's neighbours: 6, 18 or 26, or in a picture 4 or 8. By default, all.
    min_voxels
        Smaller regions join the neighbour across their lowest pass.
    clear_border
        Drop the regions that touch the volume's faces.
    lines
        Part the regions by lines of 0.
    axes, device, threads
        See `help(gpuvision)`.

    Returns
    -------
    Labels of the volume's shape, kind and device: `int32`, or `uint32` if a marker needs it.

    Examples
    --------
    >>> watershed([[1, 2, 5, 3, 0]])
    array([[1, 1, 1, 2, 2]], dtype=int32)
    """
    return _native.watershed(locals())
