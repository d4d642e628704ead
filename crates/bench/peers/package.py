"""A whole call of our own package: FUNCTION LIBRARY DEVICE ARRAY.npy [KEYWORD=VALUE]...

A value is a number or an array's file. LIBRARY is numpy or cupy, which holds the arrays.
"""

import importlib
import sys

import numpy as np
from timing import report

import gpuvision

function, library_name, device, first, *settings = sys.argv[1:]
library = importlib.import_module(library_name)


def value(text: str) -> object:
    return library.asarray(np.load(text).squeeze()) if text.endswith(".npy") else float(text)


array = value(first)
keywords = {name: value(text) for name, text in (setting.split("=") for setting in settings)}


def call() -> str:
    getattr(gpuvision, function)(array, **keywords, device=device)
    if library is not np:
        library.cuda.Device().synchronize()
    return " ".join(settings)


report(f"Python, {library_name} on {device}", call, on_gpu=device != "cpu")
