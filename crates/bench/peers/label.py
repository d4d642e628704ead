"""OpenCV's, CuPy's and NPP's labelling of the mask that the first argument names."""

import ctypes
import sys

import cv2
from timing import report

mask = cv2.imread(sys.argv[1], cv2.IMREAD_GRAYSCALE)


def time_opencv() -> None:
    cv2.setNumThreads(2)
    report(
        f"OpenCV {cv2.__version__}, 2 threads",
        lambda: f"{cv2.connectedComponentsWithStats(mask, connectivity=8)[0] - 1} components",
    )


def time_cupy() -> None:
    import cupy
    from cupyx.scipy import ndimage

    on_device, neighbours = cupy.asarray(mask), cupy.ones((3, 3))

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
    import cupy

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


time_opencv()
time_cupy()
time_npp()
