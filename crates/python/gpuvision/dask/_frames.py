"""From a caller's arrays to frames that are indexed (z, y, x) or (y, x), and back."""

import math
import os
from collections.abc import Sequence
from typing import Any

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._types import Array, Table

ORDER = "tzyx"


class Frames:
    """The axes of a function's first argument, and the chunks in which the work is done."""

    def __init__(self, name: str, given: Array, axes: str | None) -> None:
        self.given = _take(name, given)
        self.letters = _native.letters({"axes": axes}, name, self.given.shape)
        self.space = [letter for letter in "zyx" if letter in self.letters]
        self.first = self.of(name, self.given)

    def of(self, name: str, given: Array) -> list[da.Array]:
        """Return the frames of an array that lies over the first. One with none serves for all."""
        array, first = _take(name, given), self.given
        timeless = [axis for axis, letter in enumerate(self.letters) if letter != "t"]
        if array.shape == first.shape:
            axes = list(range(first.ndim))
        elif array.shape == tuple(first.shape[axis] for axis in timeless):
            axes = timeless
        else:
            raise ValueError(
                f"`{name}`: its shape is {array.shape}, and the first argument's is {first.shape}"
            )
        letters = [self.letters[axis] for axis in axes]
        array = array.rechunk(tuple(tuple(filter(None, first.chunks[axis])) for axis in axes))
        array = array[tuple(0 if letter == "c" else slice(None) for letter in letters)]
        array = _reordered(array, letters, ORDER)
        count = first.shape[self.letters.index("t")] if "t" in self.letters else 1
        return list(array) if "t" in letters else [array] * count

    def spacing(self, given: Sequence[float] | None) -> Sequence[float] | None:
        """Return steps in the order of a frame's axes. The native half refuses other values."""
        letters = [letter for letter in self.letters if letter in self.space]
        if given is None or np.shape(given) != (len(letters),):
            return given
        return [given[letters.index(letter)] for letter in self.space]

    def labels(self, frames: Sequence[da.Array]) -> da.Array:
        """Return the frames' labels with the first argument's axes and chunks, but no channel."""
        whole: da.Array = da.stack(frames) if "t" in self.letters else frames[0]
        whole = _reordered(whole, [it for it in ORDER if it in self.letters], self.letters)
        chunks = zip(self.letters, self.given.chunks, strict=True)
        whole = whole.rechunk(tuple(sizes for letter, sizes in chunks if letter != "c"))
        return whole

    def table(self, tables: Sequence[Table]) -> Table:
        """Return the frames' tables as one."""
        if "t" not in self.letters:
            return tables[0]
        frames = np.repeat(np.arange(len(tables)), [len(table["label"]) for table in tables])
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        return {"frame": frames, **columns}


def stand_in(frame: da.Array) -> NDArray[Any]:
    """Return a tiny array of a frame's type and form, on which keywords can be checked."""
    return np.zeros([min(length, 2) for length in frame.shape], frame.dtype)


def _take(name: str, given: Array) -> da.Array:
    if isinstance(given, str | bytes | os.PathLike) or given is None:
        raise TypeError(f"`{name}`: expected an array, not {type(given).__name__}")
    array: da.Array = da.asanyarray(given)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"`{name}`: {array.dtype} is not a real or boolean type")
    if math.isnan(array.size):
        raise ValueError(f"`{name}`: its chunks' sizes are unknown; call compute_chunk_sizes()")
    if array.size == 0:
        raise ValueError(f"`{name}`: its shape is {array.shape}, which is empty")
    return array


def _reordered(array: da.Array, letters: Sequence[str], wanted: str) -> da.Array:
    present = [letter for letter in letters if letter != "c"]
    order = [present.index(letter) for letter in wanted if letter in present]
    return array if order == sorted(order) else array.transpose(order)
