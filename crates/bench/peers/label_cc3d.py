"""cc3d's labelling, with 26 neighbours, of the volume that the first argument names."""

import sys
from importlib.metadata import version

import cc3d
import numpy as np
from timing import report

mask = np.load(sys.argv[1])
report(
    f"cc3d {version('connected-components-3d')}",
    lambda: f"{cc3d.connected_components(mask, return_N=True)[1]} components",
)
