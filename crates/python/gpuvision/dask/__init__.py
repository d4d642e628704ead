"""Components, watershed and measurements of Dask arrays, which need not fit in any machine.

It needs the extra: `pip install "gpuvision[dask]"`. The chunks may be of any sizes, and NumPy or
CuPy arrays. The keywords are those of `gpuvision`, and `device` and `threads` apply to each worker.

Each call goes through its input on the current scheduler. `label` and `watershed` then return a
lazy array, which does each chunk again when it is computed. So the input must not change, and one
that is costly to make is best stored first.
"""

from ._label import label
from ._measure import contacts, measure
from ._watershed import watershed

__all__ = ["contacts", "label", "measure", "watershed"]
