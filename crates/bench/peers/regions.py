"""scikit-image's table of the labels that the first argument names, in the second's image."""

import sys

import numpy as np
import skimage
from timing import report

labels, image = map(np.load, sys.argv[1:])
PROPERTIES = "label area centroid bbox axis_major_length axis_minor_length intensity_mean".split()


def measure() -> str:
    table = skimage.measure.regionprops_table(labels, image, properties=PROPERTIES)
    return f"{len(table['label'])} regions"


report(f"scikit-image {skimage.__version__}", measure)
