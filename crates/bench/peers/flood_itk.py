"""SimpleITK's watershed of the first argument, from every minimum or from the second's markers."""

import sys

import numpy as np
import SimpleITK as sitk
from timing import report

sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(2)
relief, *markers = (sitk.GetImageFromArray(np.load(name)) for name in sys.argv[1:])


def flood() -> str:
    if markers:
        labels = sitk.MorphologicalWatershedFromMarkers(
            relief, markers[0], markWatershedLine=False, fullyConnected=True
        )
    else:
        labels = sitk.MorphologicalWatershed(relief, markWatershedLine=False, fullyConnected=True)
    return f"{sitk.GetArrayViewFromImage(labels).max()} regions"


report(f"SimpleITK {sitk.__version__}, 2 threads", flood)
