"""Small inputs, the same in every run."""

import numpy as np
from scipy import ndimage

TET = (np.eye(4, 3), np.array([[0, 1, 2, 3]]))


def field(shape=(11, 23, 37)):
    smooth = ndimage.gaussian_filter(np.random.default_rng(1).random(shape), 1.5)
    return (250 * (smooth - smooth.min()) / np.ptp(smooth)).astype(np.uint8)


def specks(shape=(67, 131)):
    return np.random.default_rng(2).random(shape) < 0.4


def markers(shape=(11, 23, 37)):
    labels = np.zeros(shape, np.int32)
    labels.flat[5::701] = 1000 - 7 * np.arange(len(labels.flat[5::701]))
    return labels


def discs():
    y, x = np.ogrid[:90, :160]
    depth = np.maximum(25 - np.hypot(x - 40, y - 45), 12 - np.hypot(x - 110, y - 30))
    return (50 + 150 * np.clip(depth + 0.5, 0, 1)).astype(np.uint8)


def road():
    y, x = np.ogrid[:180, :320]
    return (y > 60) & (abs(abs(x - 160) - 0.7 * (y - 40)) < 2)


def sites(count=40):
    return np.random.default_rng(3).dirichlet(np.ones(4), count)[:, :3]


def components(mask):
    return ndimage.label(mask, np.ones((3,) * mask.ndim))[0]
