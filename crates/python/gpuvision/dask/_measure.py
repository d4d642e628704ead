"""The tables of regions and contacts, from the sums of each chunk and seam."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import dask.array as da
import numpy as np

from .. import _native
from .._measure import listed
from .._types import Array, Table
from . import _seams
from ._frames import Frames, stand_in
from ._tasks import Blocks, Index, Named, Place


def measure(
    labels: Array,
    image: Array | Sequence[Array] | None = None,
    *,
    spacing: Sequence[float] | None = None,
    columns: Sequence[str] | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Table:
    """Measure each region of chunked labels.

    The keywords are those of `gpuvision.measure`. The images' chunks need not be the labels'.

    Returns
    -------
    `gpuvision.measure`'s table of the whole, without `inscribed_radius`.

    Examples
    --------
    >>> import dask.array as da
    >>> measure(da.from_array([[7, 7, 0, 9]], chunks=1), columns=["voxels"])
    {'label': array([7, 9]), 'voxels': array([2, 1])}
    """
    return _table(listed(locals()) | {"of_contacts": False})


def contacts(
    labels: Array,
    *,
    spacing: Sequence[float] | None = None,
    axes: str | None = None,
    device: str | None = None,
    threads: int | None = None,
) -> Table:
    """List each two regions of chunked labels that share a face.

    The keywords are those of `gpuvision.contacts`.

    Returns
    -------
    `gpuvision.contacts`'s table of the whole, without `throat_radius`.

    Examples
    --------
    >>> import dask.array as da
    >>> contacts(da.from_array([[7, 9], [7, 9]], chunks=1))["faces"]
    array([2])
    """
    return _table(locals() | {"image": [], "of_contacts": True})


def _table(given: dict[str, Any]) -> Table:
    frames = Frames("labels", given["labels"], given["axes"])
    images = [frames.of("image", image) for image in given["image"]]
    keywords = given | {
        "labels": stand_in(frames.first[0]),
        "image": [None] * len(images),
        "spacing": frames.spacing(given["spacing"]),
        "axes": None,
    }
    has_seams = _native.plan_table(keywords)

    def of_frame(labels: da.Array, *channels: da.Array) -> Table:
        blocks = Blocks({"labels": labels} | {str(n): it for n, it in enumerate(channels)})
        surveyed = blocks.survey(
            partial(_look, keywords, has_seams),
            partial(_compare, keywords),
            _seams.earlier(labels.ndim, 3) if has_seams else [],
        )
        sums = [part for parts in surveyed.values() for part in parts]
        return _native.table_of_sums(keywords, _as_xyz(labels.shape, 1), sums)

    return frames.table(list(map(of_frame, frames.first, *images)))


def _look(
    keywords: dict[str, Any], has_seams: bool, place: Place, blocks: Named
) -> tuple[list[bytes], _seams.Rim]:
    labels, *image = blocks.values()
    try:
        chunk = keywords | {"labels": labels, "image": image}
        sums = _native.sum_chunk(chunk, _as_xyz(place.origin))
    except ValueError as error:
        raise ValueError(f"{error}, in the chunk that begins at {place.origin}") from None
    return sums, _seams.outer_planes(labels) if has_seams else {}


def _compare(
    keywords: dict[str, Any], place: Place, own: _seams.Rim, others: dict[Index, _seams.Rim]
) -> list[bytes]:
    seams = []
    for touch in _seams.touches(own, others, 3):
        along = zip(place.origin, place.core, touch.start, strict=True)
        origin = [first + start % core.stop for first, core, start in along]
        sides = [np.array(it[0], np.uint32, ndmin=3) for it in (touch.own, touch.other)]
        seams.append((_as_xyz(touch.step), _as_xyz(origin), sides))
    return _native.sum_seams(keywords, seams)


def _as_xyz(values: Sequence[int], in_a_picture: int = 0) -> list[int]:
    return [*values[::-1], in_a_picture][:3]
