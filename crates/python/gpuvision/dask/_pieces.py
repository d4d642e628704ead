"""The labels that each chunk has by itself, and how they become the whole's."""

import zlib
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays import like, on_host
from .._measure import measure
from ._tasks import Chunk, Index, Named, Place, moved

Numbers: TypeAlias = NDArray[np.int64]

# A fingerprint takes the voxels that are so far apart along each axis.
FINGERPRINT_STEP = 7


class Pieces:
    """All chunks' labels, numbered from 0 through the chunks."""

    def __init__(self, counts: Mapping[Index, int]) -> None:
        self.spans, self.count = {}, 0
        for index, count in counts.items():
            self.spans[index] = slice(self.count, self.count + count)
            self.count += count

    def numbers(self, index: Index, labels: Numbers) -> Numbers:
        return labels + int(self.spans[index].start - 1)

    def pairs(self, seams: Mapping[Index, Mapping[Index, Numbers]]) -> Numbers:
        """Return pairs of labels, of a chunk and of the one in some direction, as numbers."""
        pairs = [np.empty((0, 2), np.int64)]
        for index, around in seams.items():
            for direction, labels in around.items():
                starts = [self.spans[it].start for it in (index, moved(index, direction))]
                pairs.append(labels[:, :2] + np.subtract(starts, 1))
        return np.concatenate(pairs)

    def groups(self, pairs: Numbers) -> Numbers:
        """Return the group that the pairs put each number in, counted in the order of the least."""
        joined, places = np.unique(pairs.ravel(), return_inverse=True)
        sets = _native.join(len(joined), places.reshape(-1, 2).astype(np.uint32))
        least = np.arange(self.count)
        least[joined] = joined[np.unique(sets, return_index=True)[1]][sets]
        return np.cumsum(least == np.arange(self.count), dtype=np.int64)[least] - 1

    def tables(self, groups: Numbers, is_kept: NDArray[np.bool_]) -> dict[Index, NDArray[Any]]:
        """Return for each chunk the whole's label by its own, where only some groups get one."""
        labels = (np.cumsum(is_kept) * is_kept).astype(label_type(int(is_kept.sum())))
        return {index: np.insert(labels[groups[span]], 0, 0) for index, span in self.spans.items()}


def label_type(greatest: int) -> type[np.integer[Any]]:
    return next(it for it in (np.int32, np.uint32, np.int64) if greatest <= np.iinfo(it).max)


def boxes(labels: Chunk, place: Place, keywords: Mapping[str, Any]) -> Numbers:
    """Return a row for each label of a chunk: it, its voxels, and its two corners in the whole."""
    corners = [f"{end}_{axis}" for end in ("min", "max") for axis in "zyx"[-labels.ndim :]]
    running = {name: keywords[name] for name in ("device", "threads")}
    table = measure(labels, columns=["voxels", *corners], **running)
    rows: Numbers = np.stack(list(table.values()), axis=1)
    return rows + np.array([0, 0, *place.origin, *place.origin], np.int64)


def renamed(labels: Chunk, table: NDArray[Any]) -> Chunk:
    """Return each label's entry. The labels are overwritten where that saves a copy."""
    if not isinstance(labels, np.ndarray) or table.itemsize > labels.itemsize:
        return like(labels, table)[labels]
    # A table that came over a network may begin at any byte.
    _native.rename(labels.view(np.uint32), np.require(table, requirements="A").view(np.uint32))
    return np.ascontiguousarray(labels).view(table.dtype)


def fingerprint(blocks: Named) -> list[int]:
    """Return a checksum of some voxels, and a count that notices if sparse ones are wiped."""
    samples = [it[(slice(None, None, FINGERPRINT_STEP),) * it.ndim] for it in blocks.values()]
    checksums = [zlib.crc32(on_host(it).astype(np.float64).tobytes()) for it in samples]
    return checksums + [int(np.count_nonzero(it)) for it in blocks.values()]


def check_unchanged(blocks: Named, before: list[int]) -> None:
    if fingerprint(blocks) != before:
        raise RuntimeError(
            "the input has changed since the call that made these labels; "
            "store it first, and write the labels elsewhere"
        )
