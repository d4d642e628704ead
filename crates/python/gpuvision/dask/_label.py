"""Connected components: each chunk's, joined where they touch."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays import on_host
from .._lanecc import Value
from .._types import Array, Rectangle
from . import _seams
from ._frames import Frames, stand_in
from ._pieces import Numbers, Pieces, boxes, check_unchanged, fingerprint, renamed
from ._tasks import Blocks, Chunk, Index, Named, Place

# Along how many axes a step to a neighbour may go, where that is not all.
MOST_AXES = {4: 1, 6: 1, 18: 2}
KEEPING_ALL = {"min_area": 0, "min_extent": 0, "largest": None}


class Found(NamedTuple):
    """What a chunk has."""

    # For each label, the row of the whole in which it begins.
    rows: Numbers
    # Only where components are kept by their size.
    boxes: Numbers | None
    foreground: float
    fingerprint: list[int]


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
) -> da.Array:
    """Label the connected components of a chunked mask.

    The keywords are those of `gpuvision.label`, and apply to the whole.

    Returns
    -------
    A lazy array with the mask's chunks, equal to `gpuvision.label` of the whole. It is `int32`, or
    `uint32` or `int64` if the labels need it.

    Examples
    --------
    >>> import dask.array as da
    >>> label(da.from_array([[7, 0, 0, 7], [0, 7, 0, 0]], chunks=1)).compute()
    array([[1, 0, 0, 2],
           [0, 1, 0, 0]], dtype=int32)
    """
    keywords = locals() | {"mask": None, "axes": None, "roi": None}
    frames = Frames("mask", mask, axes)
    checked = keywords | {"mask": stand_in(frames.first[0]), "device": "cpu"}
    _native.label_chunk(checked)
    window = None if roi is None else _window(roi, frames)

    labels, shares = [], []
    for frame in frames.first:
        found, share = _label(frame[window] if window else frame, keywords)
        if window:
            sides = zip(window, frame.shape, strict=True)
            found = da.pad(found, [(part.start, length - part.stop) for part, length in sides])
        labels.append(found)
        shares.append(share)
    _native.warn_of_mask(checked, max(shares))
    return frames.labels(labels)


def _window(roi: Rectangle, frames: Frames) -> Rectangle:
    if "z" in frames.space:
        raise ValueError("`roi`: it is for pictures; slice a volume")
    keywords = {"roi": roi, "axes": frames.letters}
    x, y, width, height = _native.rectangle(keywords, frames.given.shape)
    return slice(y, y + height), slice(x, x + width)


def _label(mask: da.Array, keywords: dict[str, Any]) -> tuple[da.Array, float]:
    """Return a frame's labels, and the share of it that is foreground."""
    blocks, most = Blocks({"mask": mask}), MOST_AXES.get(keywords["connectivity"], 3)
    filters = any(keywords[name] for name in KEEPING_ALL)
    alone = keywords | KEEPING_ALL
    surveyed = blocks.survey(
        partial(_look, alone, mask.shape[-2], filters),
        partial(_compare, most),
        _seams.earlier(mask.ndim, most),
    )
    found = {index: chunk for index, (chunk, _) in surveyed.items()}
    pieces = Pieces({index: len(chunk.rows) for index, chunk in found.items()})
    pairs = pieces.pairs({index: seams for index, (_, seams) in surveyed.items()})

    # The pieces that begin in one row are in raster order already.
    ranks = np.empty(pieces.count, np.int64)
    rows = np.concatenate([chunk.rows for chunk in found.values()])
    ranks[np.argsort(rows, kind="stable")] = np.arange(pieces.count)
    groups = pieces.groups(ranks[pairs])[ranks]
    is_kept = np.ones(groups.max(initial=-1) + 1, bool)
    if filters:
        measured = np.concatenate([it.boxes for it in found.values() if it.boxes is not None])
        is_kept = _large_enough(measured, groups, keywords)

    tables = pieces.tables(groups, is_kept)
    notes = {index: (table, found[index].fingerprint) for index, table in tables.items()}
    labels = blocks.lazy("label", partial(_paint, alone), notes, next(iter(tables.values())).dtype)
    return labels, sum(chunk.foreground for chunk in found.values()) / mask.size


def _large_enough(boxes: Numbers, groups: Numbers, keywords: dict[str, Any]) -> NDArray[np.bool_]:
    order = np.argsort(groups)
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    lower, upper = np.hsplit(boxes[order, 2:], 2)
    voxels = np.add.reduceat(boxes[order, 1], starts)
    spans = np.maximum.reduceat(upper, starts) - np.minimum.reduceat(lower, starts) + 1
    is_kept = (voxels >= keywords["min_area"]) & (spans.max(axis=1) >= keywords["min_extent"])
    if keywords["largest"]:
        is_kept[np.argsort(-voxels * is_kept, kind="stable")[keywords["largest"] :]] = False
    return np.asarray(is_kept)


def _look(
    keywords: dict[str, Any], height: int, filters: bool, place: Place, blocks: Named
) -> tuple[Found, _seams.Rim]:
    labels, share = _native.label_chunk(keywords | blocks)
    # Labels rise in raster order, so each begins in the first row that has it or a greater.
    greatest = np.maximum.accumulate(on_host(labels.max(axis=-1)).ravel())
    z, y = np.divmod(np.searchsorted(greatest, np.arange(1, greatest[-1] + 1)), labels.shape[-2])
    top, first_row = (0, *place.origin)[-3:-1]
    found = Found(
        (top + z) * height + first_row + y,
        boxes(labels, place, keywords) if filters else None,
        share * labels.size,
        fingerprint(blocks),
    )
    return found, _seams.outer_planes(labels, *(blocks.values() if keywords["by_value"] else ()))


def _compare(
    most: int, _: Place, own: _seams.Rim, others: dict[Index, _seams.Rim]
) -> dict[Index, Numbers]:
    """Return the labels that touch, by the direction of the other chunk."""
    touching = defaultdict(list)
    for touch in _seams.touches(own, others, most):
        (here, *own_values), (there, *other_values) = touch.own, touch.other
        joins = (here != 0) & (there != 0)
        if own_values:
            joins &= own_values[0] == other_values[0]
        touching[touch.direction].append((here[joins], there[joins]))
    return {
        direction: _seams.counted_pairs(*map(np.concatenate, zip(*sides, strict=True)))
        for direction, sides in touching.items()
    }


def _paint(keywords: dict[str, Any], note: tuple[NDArray[Any], list[int]], blocks: Named) -> Chunk:
    table, before = note
    check_unchanged(blocks, before)
    return renamed(_native.label_chunk(keywords | blocks)[0], table)
