"""OpenCV's labels and measurements of the mask that the first argument names."""

import sys

import cv2
import numpy as np
from timing import report

mask = np.load(sys.argv[1]).squeeze()
cv2.setNumThreads(2)
report(
    f"OpenCV {cv2.__version__}, 2 threads",
    lambda: f"{cv2.connectedComponentsWithStats(mask, connectivity=8)[0] - 1} components",
)
