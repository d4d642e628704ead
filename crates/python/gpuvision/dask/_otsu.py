"""Otsu's threshold of the whole, from the chunks' extents and then their histograms."""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from ._tasks import Blocks, Named, Place

Extent: TypeAlias = Sequence[int] | None
# The value of each bin, and its count.
Histogram: TypeAlias = tuple[NDArray[np.float64], NDArray[Any]]


def threshold(
    arrays: dict[str, da.Array], reach: Sequence[int], keywords: dict[str, Any]
) -> float | None:
    """Return it, unless there is no finite value. The smoothing reaches so far along each axis."""
    blocks = Blocks({name: it for name, it in arrays.items() if name != "markers"}, reach)
    dtype = arrays["volume"].dtype
    if dtype.kind in "iu" and dtype.itemsize <= 2 and not keywords["sigma"]:
        # Each integer has a bin whatever the extent, which spares a pass.
        ends = np.array([[np.iinfo(dtype).min, np.iinfo(dtype).max]], dtype)
        plain = {"volume": ends, "spacing": None, "device": "cpu"}
        extent: Extent = _native.extent_of_chunk(keywords | plain)
    else:
        extent = blocks.total(partial(_extent, keywords), _widest)
    if extent is None:
        return None
    values, counts = blocks.total(partial(_histogram, keywords, extent), _summed)
    if not counts.any():
        return None
    first, last = np.flatnonzero(counts)[[0, -1]]
    return float(values[first + _native.otsu_bin(counts[first : last + 1].tolist())])


def _extent(keywords: dict[str, Any], place: Place, blocks: Named) -> Extent:
    return _native.extent_of_chunk(keywords | _masked_to_core(place, blocks))


def _histogram(
    keywords: dict[str, Any], extent: Sequence[int], place: Place, blocks: Named
) -> Histogram:
    return _native.histogram_of_chunk(keywords | _masked_to_core(place, blocks), extent)


def _masked_to_core(place: Place, blocks: Named) -> Named:
    volume, given = blocks["volume"], blocks.get("mask")
    if volume[place.core].shape == volume.shape:
        return blocks
    mask = np.zeros_like(volume, np.uint8) if given is None else np.zeros_like(given)
    mask[place.core] = 1 if given is None else given[place.core]
    return blocks | {"mask": mask}


def _widest(*extents: Extent) -> Extent:
    ends = [end for extent in extents for end in extent or ()]
    return (min(ends), max(ends)) if ends else None


def _summed(*histograms: Histogram) -> Histogram:
    return histograms[0][0], np.array([counts for _, counts in histograms], np.uint64).sum(axis=0)
