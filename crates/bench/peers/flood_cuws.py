"""The GPU watershed of cuws, of the 16-bit cube in the NIfTI-1 file of the first argument."""

import sys

import cupy
import numpy as np
from cuws import watershed_from_minima
from timing import report

NIFTI_HEADER_BYTES = 352

voxels = np.fromfile(sys.argv[1], np.uint16, offset=NIFTI_HEADER_BYTES)
side = round(len(voxels) ** (1 / 3))
relief = cupy.asarray(voxels.reshape(side, side, side))
everywhere = cupy.ones(relief.shape, bool)


def flood() -> str:
    watershed_from_minima(relief, everywhere)
    cupy.cuda.Device().synchronize()
    return "its own tie-breaks; labels not consecutive"


report("cuws", flood, on_gpu=True)
