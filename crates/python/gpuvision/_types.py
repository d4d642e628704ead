"""The types in the package's signatures."""

from typing import Any, Protocol, TypeAlias

from numpy.typing import ArrayLike, NDArray


class SupportsDLPack(Protocol):
    """An array of any library that can lend its memory."""

    def __dlpack_device__(self) -> tuple[Any, int]: ...


Array: TypeAlias = ArrayLike | SupportsDLPack
# An array of the first argument's library: CuPy, PyTorch, or else NumPy.
Result: TypeAlias = Any
Table: TypeAlias = dict[str, NDArray[Any]]
# Rows, then columns.
Rectangle: TypeAlias = tuple[slice, slice]
