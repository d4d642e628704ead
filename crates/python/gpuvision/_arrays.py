"""What the native half needs to know of NumPy, CuPy, PyTorch and DLPack.

CuPy and PyTorch are never imported here: whoever has one of their arrays has imported them.
"""

import os
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Foreign: TypeAlias = Any

# DLPack's numbers for CUDA's own and its managed memory, for the default stream, and for types.
ON_GPU = (2, 13)
DEFAULT_STREAM = 1
KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex"}
BOOLEAN = 6

STORED_FLOATS = ("float32", "float64")


class OnGpu(NamedTuple):
    """An array on a GPU. Strides count samples, and the samples are ready in the stream."""

    owner: object
    address: int
    shape: Sequence[int]
    strides: Sequence[int]
    gpu: int
    stream: int


def take(name: str, given: Foreign) -> tuple[NDArray[Any] | OnGpu, str]:
    """Return an argument in a form that can be borrowed, and NumPy's name for its type."""
    try:
        if isinstance(given, np.ndarray):
            return _take_host(given)
        if torch := _library_of(given, "torch", "Tensor"):
            return _take_tensor(torch, given.detach().resolve_neg())
        if cupy := _library_of(given, "cupy", "ndarray"):
            return _take_cupy(cupy, given)
        if isinstance(given, str | bytes | os.PathLike) or given is None:
            raise TypeError(f"expected an array, not {type(given).__name__}")
        if not hasattr(given, "__dlpack_device__"):
            return _take_host(np.asanyarray(given))
        if given.__dlpack_device__()[0] in ON_GPU:
            return _take_dlpack(given)
        return _take_host(np.from_dlpack(given))
    except (TypeError, BufferError) as error:
        raise TypeError(f"`{name}`: {error}") from None
    except ValueError as error:
        raise ValueError(f"`{name}`: {error}") from None


def empty_labels(first: Foreign, shape: Sequence[int]) -> tuple[Foreign, int] | None:
    """Return an array for the labels of one on a GPU and its address, if we know its library."""
    if torch := _library_of(first, "torch", "Tensor"):
        full = torch.cuda.OutOfMemoryError

        def allocate() -> tuple[Foreign, int]:
            tensor = torch.empty(shape, dtype=torch.int32, device=first.device)
            return tensor, tensor.data_ptr()
    elif cupy := _library_of(first, "cupy", "ndarray"):
        full = MemoryError

        def allocate() -> tuple[Foreign, int]:
            with cupy.cuda.Device(first.device.id):
                array = cupy.empty(shape, np.int32)
            return array, array.data.ptr
    else:
        return None

    try:
        return allocate()
    except full:
        _native.release_memory()
    try:
        return allocate()
    except full as error:
        raise MemoryError(f"the GPU has no room for the labels: {error}") from None


def labels_like(first: Foreign, labels: Foreign, is_unsigned: bool, order: list[int]) -> Foreign:
    """Return `int32` labels as the first argument's kind, with their axes in this order.

    Unsigned ones become `uint32`.
    """
    labels = like(first, labels) if isinstance(labels, np.ndarray) else labels
    torch = _library_of(labels, "torch", "Tensor")
    if is_unsigned:
        labels = labels.view((torch or np).uint32)
    if order == sorted(order):
        return labels
    return labels.permute(order) if torch else labels.transpose(order)


def like(first: Foreign, array: NDArray[Any]) -> Foreign:
    """Return a NumPy array as the first argument's kind, on its device."""
    if torch := _library_of(first, "torch", "Tensor"):
        return torch.from_numpy(array).to(first.device)
    if cupy := _library_of(first, "cupy", "ndarray"):
        with cupy.cuda.Device(first.device.id):
            return cupy.asarray(array)
    return array


def on_host(array: Foreign) -> NDArray[Any]:
    """Return a NumPy or CuPy array as NumPy's."""
    return np.asarray(array.get() if _library_of(array, "cupy", "ndarray") else array)


def _library_of(array: Foreign, library: str, kind: str) -> Foreign:
    module = sys.modules.get(library)
    return module if isinstance(array, getattr(module, kind, ())) else None


def _take_host(array: NDArray[Any]) -> tuple[NDArray[Any], str]:
    if (masked := _library_of(array, "numpy.ma", "MaskedArray")) and masked.is_masked(array):
        raise TypeError("it has masked values; say what they are with its `filled` method")
    array, dtype = np.asarray(array), array.dtype
    if dtype.kind not in "biuf":
        raise TypeError(f"{dtype} is not a real or boolean type")
    if dtype.kind == "f" and dtype.itemsize not in (4, 8):
        dtype = np.dtype(np.float32 if dtype.itemsize < 4 else np.float64)
    dtype = dtype.newbyteorder("=")

    is_usable = dtype == array.dtype and array.flags.aligned
    if not (is_usable and array.flags.c_contiguous):
        _native.check_room(array.size * dtype.itemsize)
    if not is_usable:
        array = array.astype(dtype)
    if dtype.kind == "b":
        # Any byte but 0 is true, and Pillow's is 255.
        array = array.view(np.uint8)
        array = np.minimum(array, 1) if array.max(initial=0) > 1 else array
    return array, dtype.name


def _take_tensor(torch: Foreign, tensor: Foreign) -> tuple[NDArray[Any] | OnGpu, str]:
    if tensor.layout != torch.strided:
        raise TypeError("a sparse tensor must be made dense")
    if tensor.is_floating_point() and tensor.element_size() < 4:
        tensor = tensor.float()
    if not tensor.is_cuda:
        # The current stream may still be filling pinned memory.
        if torch.cuda.is_initialized() and tensor.is_pinned():
            torch.cuda.current_stream().synchronize()
        return _take_host(tensor.cpu().numpy())
    gpu = tensor.device.index
    stream = torch.cuda.current_stream(gpu).cuda_stream
    on_gpu = OnGpu(tensor, tensor.data_ptr(), tensor.shape, tensor.stride(), gpu, stream)
    return on_gpu, str(tensor.dtype).removeprefix("torch.")


def _take_cupy(cupy: Foreign, array: Foreign) -> tuple[OnGpu, str]:
    gpu, size = array.device.id, array.itemsize
    is_half = array.dtype.char == "e" or array.dtype.name == "bfloat16"
    if is_half or any(stride % size for stride in array.strides):
        with cupy.cuda.Device(gpu):
            array = array.astype(np.float32 if is_half else array.dtype, order="C")
    strides = [stride // array.itemsize for stride in array.strides]
    stream = cupy.cuda.get_current_stream(gpu).ptr
    return OnGpu(array, array.data.ptr, array.shape, strides, gpu, stream), array.dtype.name


def _take_dlpack(array: Foreign) -> tuple[OnGpu, str]:
    capsule = array.__dlpack__(stream=DEFAULT_STREAM)
    address, code, bits, shape, strides = _native.describe_capsule(capsule)
    dtype = "bool" if code == BOOLEAN else f"{KINDS.get(code, 'float')}{bits}"
    if "float" in dtype and dtype not in STORED_FLOATS:
        if not hasattr(array, "__array_namespace__"):
            raise TypeError(f"convert its {dtype} to float32")
        library = array.__array_namespace__()
        return _take_dlpack(library.astype(array, library.float32))
    gpu = array.__dlpack_device__()[1]
    return OnGpu(capsule, address, shape, strides, gpu, DEFAULT_STREAM), dtype
