"""CuPy's labelling of the mask that the first argument names, and NPP's if it is a picture."""

import ctypes
import sys

import cupy
import numpy as np
from cupyx.scipy import ndimage
from timing import report

mask = np.load(sys.argv[1]).squeeze()


def time_cupy() -> None:
    on_device, neighbours = cupy.asarray(mask), cupy.ones((3,) * mask.ndim)

    def run() -> str:
        _, count = ndimage.label(on_device, neighbours)
        cupy.cuda.Device().synchronize()
        return f"{count} components; labels only"

    report(f"CuPy {cupy.__version__}", run, on_gpu=True)


class NppSize(ctypes.Structure):
    _fields_ = (("width", ctypes.c_int), ("height", ctypes.c_int))


class NppStreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_a_multiprocessor", ctypes.c_int),
        ("threads_a_block", ctypes.c_int),
        ("shared_bytes_a_block", ctypes.c_size_t),
        ("capability_major", ctypes.c_int),
        ("capability_minor", ctypes.c_int),
        ("stream_flags", ctypes.c_uint),
        ("reserved", ctypes.c_int),
    )


def time_npp() -> None:
    eight_neighbours = 0  # nppiNormInf
    npp, card = ctypes.CDLL("libnppif.so"), cupy.cuda.runtime.getDeviceProperties(0)
    limits = (
        "multiProcessorCount",
        "maxThreadsPerMultiProcessor",
        "maxThreadsPerBlock",
        "sharedMemPerBlock",
    )
    context = NppStreamContext(None, 0, *(card[name] for name in (*limits, "major", "minor")))
    (height, width), scratch_bytes = mask.shape, ctypes.c_int()
    size = NppSize(width, height)
    npp.nppiLabelMarkersUFGetBufferSize_32u_C1R(size, ctypes.byref(scratch_bytes))
    arrays = cupy.asarray(mask), cupy.empty(mask.shape, "u4"), cupy.empty(scratch_bytes.value, "u1")
    source, labels, scratch = (ctypes.c_void_p(array.data.ptr) for array in arrays)

    def run() -> str:
        status = npp.nppiLabelMarkersUF_8u32u_C1R_Ctx(
            source, width, labels, 4 * width, size, eight_neighbours, scratch, context
        )
        cupy.cuda.Device().synchronize()
        return f"status {status}; unordered labels only, of the background too"

    report("NPP LabelMarkersUF", run, on_gpu=True)


time_cupy()
if mask.ndim == 2:
    time_npp()
