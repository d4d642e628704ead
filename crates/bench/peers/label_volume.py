"""cc3d's and CuPy's labelling, with 26 neighbours, of the volume that the first argument names."""

import sys
from importlib.metadata import version

import cc3d
import numpy as np
from timing import report

mask = np.load(sys.argv[1])


def time_cupy() -> None:
    import cupy
    from cupyx.scipy import ndimage

    on_device, neighbours = cupy.asarray(mask), cupy.ones((3, 3, 3))

    def run() -> str:
        _, count = ndimage.label(on_device, neighbours)
        cupy.cuda.Device().synchronize()
        return f"{count} components"

    report(f"CuPy {cupy.__version__}", run, on_gpu=True)


report(
    f"cc3d {version('connected-components-3d')}",
    lambda: f"{cc3d.connected_components(mask, return_N=True)[1]} components",
)
time_cupy()
