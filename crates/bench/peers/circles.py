"""OpenCV's EDCircles on a picture, and its Hough transforms if two radii bound them."""

import sys

import cv2
import numpy as np
from timing import report

picture = np.load(sys.argv[1]).squeeze()


def time_hough(method: str, canny: float, acceptance: float) -> None:
    """Smooth and search, as OpenCV's manual advises."""
    min_radius, max_radius = int(sys.argv[2]), int(sys.argv[3])

    def run() -> str:
        circles = cv2.HoughCircles(
            cv2.GaussianBlur(picture, (7, 7), 1.5),
            getattr(cv2, method),
            dp=1.5,
            minDist=2 * min_radius,
            param1=canny,
            param2=acceptance,
            minRadius=min_radius,
            maxRadius=max_radius,
        )
        return f"{0 if circles is None else circles.shape[1]} circles"

    report(f"OpenCV {cv2.__version__} {method}, 2 threads", run)


def time_edcircles() -> None:
    """This one is in opencv-contrib-python."""
    detector = cv2.ximgproc.createEdgeDrawing()

    def run() -> str:
        detector.detectEdges(picture)
        shapes = detector.detectEllipses()
        return f"{0 if shapes is None else len(shapes)} circles and ellipses of any size"

    report(f"OpenCV {cv2.__version__} EDCircles, 2 threads", run)


cv2.setNumThreads(2)
if sys.argv[2:]:
    time_hough("HOUGH_GRADIENT", canny=80, acceptance=40)
    time_hough("HOUGH_GRADIENT_ALT", canny=300, acceptance=0.85)
time_edcircles()
