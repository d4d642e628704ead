"""The neighbours and wall areas of Voro++, for a file of atoms in the periodic unit cube."""

import subprocess
import sys

from timing import report


def cells() -> str:
    subprocess.run(["voro++", "-p", "-c", "%i %n %f", *"010101", sys.argv[1]], check=True)
    return "writes each wall twice, to six digits"


report("Voro++", cells)
