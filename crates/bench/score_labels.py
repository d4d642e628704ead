"""The mean F1 of labels against true ones of the same stems: FOUND_FOLDER TRUTH_FOLDER.

A region is right if it shares more than half of its union with a true one.
"""

import sys
from pathlib import Path

import numpy as np
from skimage.io import imread


def f1(found_path: Path, true_path: Path) -> float:
    both = np.stack([imread(found_path).ravel(), imread(true_path).ravel()])
    (found, true), shared = np.unique(both, axis=1, return_counts=True)
    sizes, true_sizes = np.bincount(found, shared), np.bincount(true, shared)
    is_right = (3 * shared > sizes[found] + true_sizes[true]) & (found > 0) & (true > 0)
    return float(2 * is_right.sum() / ((sizes[1:] > 0).sum() + (true_sizes[1:] > 0).sum()))


found_folder, true_folder = map(Path, sys.argv[1:])
scores = [f1(found_folder / f"{path.stem}.tif", path) for path in sorted(true_folder.iterdir())]
print(f"{np.mean(scores):.3f} over {len(scores)}")
