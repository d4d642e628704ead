"""Watershed: each chunk is flooded with a halo, and regions are joined where two floods agree."""

import operator
import threading
import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._arrays import like
from .._types import Array
from . import _otsu, _seams
from ._frames import Frames, stand_in
from ._pieces import Numbers, Pieces, boxes, check_unchanged, fingerprint, label_type, renamed
from ._tasks import Blocks, Chunk, Index, Named, Place

# A flood fills a GPU or all cores by itself, and a second and third keep them busy during its
# copies. More would only take more memory.
_floods = threading.BoundedSemaphore(3)


class Found(NamedTuple):
    """The regions in a chunk's own voxels."""

    labels: Numbers
    is_on_border: NDArray[np.bool_]
    # Of those and of the rim's.
    greatest: int
    fingerprint: list[int]


class Flooded(NamedTuple):
    """A frame's labels, and how many voxels at its seams are in a region, and disagree."""

    labels: da.Array
    # Before those on the border are cleared, and after.
    found: int
    kept: int
    compared: int
    disagreeing: int


def watershed(
    volume: Array,
    *,
    halo: int,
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
) -> da.Array:
    """Split a chunked volume or picture into regions.

    Where every piece of foreground is narrower than the halo, they are those of
    `gpuvision.watershed` of the whole, under other numbers. No halo is enough for every flood, so
    it warns if the chunks disagree at their seams.

    Parameters
    ----------
    halo
        Each chunk is flooded with so many voxels around it, and those that `sigma` needs.

    The other keywords are those of `gpuvision.watershed`. Otsu's threshold and the border are the
    whole's. `auto` and `regions` cannot be done by chunks, nor `lines` with `clear_border`, nor
    `markers` with `min_voxels`.

    Returns
    -------
    A lazy array with the volume's chunks. Labels run from 1 with no gaps, unless markers name them.

    Examples
    --------
    >>> import dask.array as da
    >>> watershed(da.from_array([[1, 2, 5, 3, 0]], chunks=3), halo=3).compute()
    array([[1, 1, 1, 2, 2]], dtype=int32)
    """
    keywords = locals() | {"volume": None, "mask": None, "markers": None, "axes": None}
    frames = Frames("volume", volume, axes)
    keywords["spacing"] = frames.spacing(spacing)
    overlays = [(name, it) for name, it in (("mask", mask), ("markers", markers)) if it is not None]
    arrays = {"volume": frames.first} | {name: frames.of(name, it) for name, it in overlays}
    checked = keywords | {name: stand_in(each[0]) for name, each in arrays.items()}
    takes_otsu, reach = _native.plan_flood(checked)
    halo, reach = _checked_halo(halo), reach[-len(frames.space) :]
    depths = [halo + more for more in reach]

    floods = []
    for frame in zip(*arrays.values(), strict=True):
        named = dict(zip(arrays, frame, strict=True))
        level = _otsu.threshold(named, reach, keywords) if takes_otsu else None
        chosen = keywords if level is None else keywords | {"threshold": level}
        floods.append(_flood(Blocks(named, depths), frame[0].shape, chosen))

    _native.warn_of_flood(checked, *max((flood.found, flood.kept) for flood in floods))
    if disagreeing := sum(flood.disagreeing for flood in floods):
        percent = 100 * disagreeing / sum(flood.compared for flood in floods)
        shown = np.format_float_positional(percent, 2, fractional=False, trim="-")
        warnings.warn(
            f"with `halo={halo}`, the chunks disagree on {shown}% of the labelled voxels at their "
            "seams, and some regions are cut there; try a wider halo",
            stacklevel=2,
        )
    return frames.labels([flood.labels for flood in floods])


def _checked_halo(halo: int) -> int:
    try:
        halo = operator.index(halo)
    except TypeError as error:
        raise TypeError(f"`halo`: {error}") from None
    if halo < 1:
        raise ValueError("`halo` must be 1 or more")
    return halo


def _flood(blocks: Blocks, shape: Sequence[int], keywords: dict[str, Any]) -> Flooded:
    clears, has_markers = keywords["clear_border"], "markers" in blocks.arrays
    keywords = keywords | {"clear_border": False}
    # Lines change no region's number, but could part it from a seam.
    look = partial(_look, keywords | {"lines": False}, shape)
    surveyed = blocks.survey(look, _compare, _seams.earlier(len(shape), 1))
    found = {index: chunk for index, (chunk, _) in surveyed.items()}

    agreed: dict[Index, dict[Index, Numbers]] = {index: {} for index in surveyed}
    compared = disagreeing = 0
    for index, (_, seams) in surveyed.items():
        for direction, pairs in seams.items():
            same = pairs[:, 0] == pairs[:, 1] if has_markers else _are_mutual(pairs)
            agreed[index][direction] = pairs[same]
            compared += int(pairs[:, 2].sum())
            disagreeing += int(pairs[~same, 2].sum())

    is_cleared = np.concatenate([chunk.is_on_border for chunk in found.values()]) & clears
    if has_markers:
        present = np.concatenate([chunk.labels for chunk in found.values()])
        dropped = np.unique(present[is_cleared])
        regions, dtype = len(np.unique(present)), label_type(int(present.max(initial=0)))
        kept = regions - len(dropped)
        tables = {it: np.intersect1d(found[it].labels, dropped).astype(dtype) for it in found}
    else:
        pieces = Pieces({index: chunk.greatest for index, chunk in found.items()})
        groups = pieces.groups(pieces.pairs(agreed))
        present = groups[np.concatenate([pieces.numbers(it, found[it].labels) for it in found])]
        is_kept = np.bincount(present, minlength=groups.max(initial=-1) + 1) > 0
        regions = int(is_kept.sum())
        is_kept[present[is_cleared]] = False
        kept, tables = int(is_kept.sum()), pieces.tables(groups, is_kept)

    notes = {it: (blocks.places[it], tables[it], found[it].fingerprint) for it in found}
    paint = partial(_paint, keywords)
    labels = blocks.lazy("watershed", paint, notes, next(iter(tables.values())).dtype)
    return Flooded(labels, regions, kept, compared, disagreeing)


def _are_mutual(pairs: Numbers) -> NDArray[np.bool_]:
    """Say which two regions overlap each other more than any third.

    Were each joined to all that it overlaps, a few disagreements would merge a whole neighbourhood.
    """
    by_count, votes = np.argsort(-pairs[:, 2], kind="stable"), np.zeros(len(pairs), int)
    for side in (0, 1):
        votes[by_count[np.unique(pairs[by_count, side], return_index=True)[1]]] += 1
    return np.asarray((votes == 2) & pairs[:, :2].all(axis=1))


def _flood_block(keywords: dict[str, Any], blocks: Named) -> Chunk:
    with _floods:
        return _native.flood_chunk(keywords | blocks)


def _look(
    keywords: dict[str, Any], shape: Sequence[int], place: Place, blocks: Named
) -> tuple[Found, _seams.Rim]:
    labels = _flood_block(keywords, blocks)
    measured = boxes(labels[place.core], place, keywords)
    lower, upper = np.hsplit(measured[:, 2:], 2)
    # A volume of one slice is a picture, and has no faces in z.
    faces = slice(int(len(shape) == 3 and shape[0] == 1), None)
    is_on_border = ((lower == 0) | (upper + 1 == shape))[:, faces].any(axis=1)

    # The two planes at each seam, and one voxel farther all round for regions that cross a corner.
    around = [slice(max(core.start - 1, 0), core.stop + 1) for core in place.core]
    slabs = {
        (axis, side): labels[(*around[:axis], slice(seam - 1, seam + 1), *around[axis + 1 :])]
        for axis, core in enumerate(place.core)
        for side, seam in ((-1, core.start), (1, core.stop))
        if 0 < seam < labels.shape[axis]
    }
    greatest = max(int(it.max()) for it in (np.append(measured[:, 0], 0), *slabs.values()))
    found = Found(measured[:, 0].copy(), is_on_border, greatest, fingerprint(blocks))
    return found, {face: _seams.packed([slab]) for face, slab in slabs.items()}


def _compare(_: Place, own: _seams.Rim, others: dict[Index, _seams.Rim]) -> dict[Index, Numbers]:
    """Return the two labels that two floods give a voxel and how often, by direction."""
    seams = {}
    for direction, other in others.items():
        axis = direction.index(-1)
        (here,), (there,) = _seams.unpacked(own[axis, -1]), _seams.unpacked(other[axis, 1])
        pairs = _seams.counted_pairs(here, there)
        seams[direction] = pairs[pairs[:, :2].any(axis=1)]
    return seams


def _paint(
    keywords: dict[str, Any], note: tuple[Place, NDArray[Any], list[int]], blocks: Named
) -> Chunk:
    """The table has each label's new name, or with markers the labels that are dropped."""
    place, table, before = note
    check_unchanged(blocks, before)
    labels = _flood_block(keywords, blocks)[place.core]
    if "markers" not in blocks:
        return renamed(labels, table)
    labels = labels.astype(table.dtype)
    if len(table):
        labels[np.isin(labels, like(labels, table))] = 0
    return labels
