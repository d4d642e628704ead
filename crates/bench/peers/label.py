"""OpenCV's and CuPy's labelling of the mask that the first argument names."""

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


time_opencv()
time_cupy()
