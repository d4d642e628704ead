"""The voxels on the two sides of a seam."""

import itertools
import pickle
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._arrays import on_host
from ._tasks import Chunk, Index, moved

# Some arrays' voxels by the axis and the side, -1 or 1, of a chunk. It is compressed, since a whole
# layer of chunks' rims waits for the next layer's.
Rim: TypeAlias = dict[tuple[int, int], bytes]

# By a step along an axis: the plane of a chunk that it leaves, and the voxels from which it stays.
LEAVING = {-1: slice(0, 1), 0: slice(None), 1: slice(-1, None)}
STAYING = {-1: slice(1, None), 0: slice(None), 1: slice(0, -1)}


class Touch(NamedTuple):
    """Voxels of a chunk, and those of another that are one step from them."""

    direction: Index
    step: Index
    # Where the first begin in their chunk. -1 is its last plane.
    start: Index
    own: list[NDArray[Any]]
    other: list[NDArray[Any]]


def earlier(axes: int, most: int) -> list[Index]:
    """List the steps to the earlier neighbours that lie along at most so many axes."""
    steps = itertools.product((-1, 0, 1), repeat=axes)
    return [step for step in steps if step < (0,) * axes and np.count_nonzero(step) <= most]


def packed(arrays: Sequence[Chunk]) -> bytes:
    return zlib.compress(pickle.dumps([on_host(array) for array in arrays]), 1)


def unpacked(face: bytes) -> list[NDArray[Any]]:
    arrays: list[NDArray[Any]] = pickle.loads(zlib.decompress(face))
    return arrays


def outer_planes(*arrays: Chunk) -> Rim:
    """Return the rim of a chunk's own voxels."""
    return {
        (axis, side): packed([array[(slice(None),) * axis + (LEAVING[side],)] for array in arrays])
        for axis in range(arrays[0].ndim)
        for side in (-1, 1)
    }


def touches(own: Rim, others: Mapping[Index, Rim], most: int) -> Iterator[Touch]:
    """Yield all neighbours across a chunk's seams, by steps along at most so many axes."""
    for direction, other in others.items():
        here, there = _toward(own, direction), _toward(other, tuple(-by for by in direction))
        for shift in itertools.product(*((0,) if by else (-1, 0, 1) for by in direction)):
            step = moved(direction, shift)
            if np.count_nonzero(step) <= most:
                yield Touch(
                    direction,
                    step,
                    tuple((b < 0) - (a > 0) for a, b in zip(direction, shift, strict=True)),
                    [array[tuple(STAYING[by] for by in shift)] for array in here],
                    [array[tuple(STAYING[-by] for by in shift)] for array in there],
                )


def counted_pairs(own: NDArray[Any], other: NDArray[Any]) -> NDArray[np.int64]:
    """Return each two labels that stand in the same place and how often, as three columns."""
    own, other = own.ravel(), other.ravel()
    # Labels come in runs, and sorting those is much less work.
    is_start = np.ones(own.size, bool)
    is_start[1:] = (own[1:] != own[:-1]) | (other[1:] != other[:-1])
    starts = np.flatnonzero(is_start)
    keys = own[starts].astype(np.uint64) << np.uint64(32) | other[starts].astype(np.uint64)
    keys, runs = np.unique(keys, return_inverse=True)
    counts = np.bincount(runs, np.diff(starts, append=own.size))
    return np.stack([*np.divmod(keys, np.uint64(1 << 32)), counts], axis=1).astype(np.int64)


def _toward(rim: Rim, direction: Index) -> list[NDArray[Any]]:
    axis = next(axis for axis, by in enumerate(direction) if by)
    part = tuple(LEAVING[by] for by in direction)
    return [array[part] for array in unpacked(rim[axis, direction[axis]])]
