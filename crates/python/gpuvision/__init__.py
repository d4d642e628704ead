"""Watershed, components, measurements, lanes, circles, Voronoi cells and drawings, on a GPU or CPU.

Each function takes NumPy, CuPy or PyTorch arrays, and gives what the `gpuvision` command gives for
the same data. They share these keywords:

axes
    What the first argument's axes are, in the letters t, z, c, y and x, as in "tyx" or "cyx". With
    a t, each frame is done alone, and a table gains the column `frame`. A mask, markers or an image
    may lack that axis, and then serves for all. `evolve` draws the frames as a film, and
    `lloyd` does not take it.
device
    "auto", "cpu", "cuda" or "cuda:N"; by default `GPUVISION_DEVICE`, or else "auto". That computes
    where an array on a GPU lies, and otherwise takes the first GPU if the job repays it.
threads
    The number of CPU threads; by default one a core.
"""

from . import _native
from ._evolve import Drawing, evolve
from ._hough import hough
from ._lanecc import label, lanes
from ._lloyd import Cells, lloyd
from ._measure import contacts, measure
from ._native import DeviceError
from ._watershed import watershed

__all__ = [
    "Cells",
    "DeviceError",
    "Drawing",
    "contacts",
    "devices",
    "evolve",
    "hough",
    "label",
    "lanes",
    "lloyd",
    "measure",
    "release_memory",
    "watershed",
]
__version__ = _native.VERSION


def devices() -> list[str]:
    """Return the devices that work here: "cpu", then "cuda:0" and so on.

    This starts the NVIDIA driver, so a child that is forked afterwards cannot use a GPU.

    >>> devices()[0]
    'cpu'
    """
    return _native.devices()


def release_memory() -> None:
    """Return the GPU memory that is kept for the next call, once each open GPU is idle."""
    _native.release_memory()
