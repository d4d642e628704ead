"""The graphs: a task for each chunk, and for its seams with the chunks before it."""

import itertools
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import dask.array as da
import numpy as np
from dask.base import compute_as_if_collection
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Task, TaskRef
from numpy.typing import DTypeLike

# A NumPy or CuPy array, and such arrays by their keywords.
Chunk: TypeAlias = Any
Named: TypeAlias = dict[str, Chunk]
# A chunk's place among the chunks, or a step from one to another.
Index: TypeAlias = tuple[int, ...]
Layer: TypeAlias = dict[Any, Task]
Found = TypeVar("Found")
Rim = TypeVar("Rim")
Seams = TypeVar("Seams")
Note = TypeVar("Note")

# How many results one task combines.
FAN_IN = 8


class Place(NamedTuple):
    """Where a chunk lies in the whole, and in a block that has some voxels around it."""

    origin: Index
    core: tuple[slice, ...]


class Blocks:
    """Arrays with the same chunks, each of which comes with `depth` voxels around it."""

    def __init__(self, arrays: Mapping[str, da.Array], depth: Sequence[int] = ()) -> None:
        first = next(iter(arrays.values()))
        depth = [min(*it) for it in zip(depth or [0] * first.ndim, first.shape, strict=True)]
        self.chunks = tuple(map(da.overlap.ensure_minimum_chunksize, depth, first.chunks))
        depths = {axis: depth[axis] * (len(it) > 1) for axis, it in enumerate(self.chunks)}
        self.arrays = {name: array.rechunk(self.chunks) for name, array in arrays.items()}
        if any(depths.values()):
            for name, array in self.arrays.items():
                self.arrays[name] = da.overlap.overlap(array, depths, "none")

        starts = [[0, *itertools.accumulate(sizes)] for sizes in self.chunks]
        self.places: dict[Index, Place] = {}
        for index in itertools.product(*(range(len(sizes)) for sizes in self.chunks)):
            before = [depths[axis] * (at > 0) for axis, at in enumerate(index)]
            self.places[index] = Place(
                tuple(starts[axis][at] for axis, at in enumerate(index)),
                tuple(
                    slice(before[axis], before[axis] + self.chunks[axis][at])
                    for axis, at in enumerate(index)
                ),
            )

    def survey(
        self,
        look: Callable[[Place, Named], tuple[Found, Rim]],
        compare: Callable[[Place, Rim, dict[Index, Rim]], Seams],
        directions: Iterable[Index],
    ) -> dict[Index, tuple[Found, Seams]]:
        """Return what `look` finds in each block, and what `compare` finds at its seams.

        `look` also returns the block's rim, which stays among the workers. `compare` gets it, with
        the rims that lie in these directions.
        """
        looks, name, seams = self._layer("look", look, self.places), _name("seams"), {}
        keys, directions = dict(zip(self.places, looks, strict=True)), list(directions)
        for index, place in self.places.items():
            beside = {it: moved(index, it) for it in directions if moved(index, it) in keys}
            refs = [TaskRef(keys[it]) for it in (index, *beside.values())]
            key = (name, *index)
            seams[key] = Task(key, _at_seams, compare, place, list(beside), *refs)
        return dict(zip(self.places, self._compute(looks | seams, list(seams)), strict=True))

    def total(self, look: Callable[[Place, Named], Found], combine: Callable[..., Found]) -> Found:
        """Return what `look` finds in the blocks, combined by the workers."""
        layer = self._layer("look", look, self.places)
        keys = list(layer)
        while len(keys) > 1:
            name, firsts = _name("combine"), range(0, len(keys), FAN_IN)
            for first in firsts:
                refs = map(TaskRef, keys[first : first + FAN_IN])
                layer[name, first] = Task((name, first), combine, *refs)
            keys = [(name, first) for first in firsts]
        total: Found = self._compute(layer, keys)[0]
        return total

    def lazy(
        self,
        word: str,
        paint: Callable[[Note, Named], Chunk],
        notes: Mapping[Index, Note],
        dtype: DTypeLike,
    ) -> da.Array:
        """Return the array of what `paint` makes of each block and its note."""
        layer, first = self._layer(word, paint, notes), next(iter(self.arrays.values()))
        name = next(iter(layer))[0]
        meta = np.empty_like(da.utils.meta_from_array(first), dtype=dtype)
        return da.Array(self._graph(name, layer), name, self.chunks, meta=meta)

    def _layer(self, word: str, work: Callable[..., Any], notes: Mapping[Index, Any]) -> Layer:
        name, layer = _name(word), {}
        for index, note in notes.items():
            refs = [TaskRef((array.name, *index)) for array in self.arrays.values()]
            key = (name, *index)
            layer[key] = Task(key, _in_block, work, note, list(self.arrays), *refs)
        return layer

    def _graph(self, name: str, layer: Layer) -> HighLevelGraph:
        return HighLevelGraph.from_collections(name, layer, list(self.arrays.values()))

    def _compute(self, layer: Layer, keys: list[Any]) -> list[Any]:
        return list(compute_as_if_collection(da.Array, self._graph(keys[0][0], layer), keys))


def moved(index: Index, step: Index) -> Index:
    return tuple(at + by for at, by in zip(index, step, strict=True))


def _name(word: str) -> str:
    """Not a token of the input: a store keeps its token when it is written anew."""
    return f"gpuvision_{word}-{uuid.uuid4().hex}"


def _in_block(
    work: Callable[[Note, Named], Found], note: Note, names: list[str], *blocks: Chunk
) -> Found:
    return work(note, dict(zip(names, blocks, strict=True)))


def _at_seams(
    compare: Callable[[Place, Rim, dict[Index, Rim]], Seams],
    place: Place,
    directions: list[Index],
    own: tuple[Found, Rim],
    *others: tuple[Found, Rim],
) -> tuple[Found, Seams]:
    (found, rim), rims = own, [rim for _, rim in others]
    return found, compare(place, rim, dict(zip(directions, rims, strict=True)))
