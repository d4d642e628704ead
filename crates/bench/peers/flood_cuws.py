"""The GPU watershed of cuws, of the volume that the first argument names."""

import sys

import cupy
import numpy as np
from cuws import watershed_from_minima
from timing import report

relief = cupy.asarray(np.load(sys.argv[1]))
everywhere = cupy.ones(relief.shape, bool)


def flood() -> str:
    watershed_from_minima(relief, everywhere)
    cupy.cuda.Device().synchronize()
    return "its own tie-breaks; labels not consecutive"


report("cuws", flood, on_gpu=True)
