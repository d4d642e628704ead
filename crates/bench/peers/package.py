"""A whole call of our own package: FUNCTION LIBRARY DEVICE ARRAY.npy [KEYWORD=VALUE]...

A value is an array's file, a bare word or a literal, in which words are a list. LIBRARY is numpy or
cupy, which holds the arrays.
"""

import ast
import importlib
import sys

import numpy as np
from timing import report

import gpuvision

function, library_name, device, first, *settings = sys.argv[1:]
library = importlib.import_module(library_name)


def value(text: str) -> object:
    if text.endswith(".npy"):
        return library.asarray(np.load(text).squeeze())
    if text.isalpha() and text.islower():
        return text
    literal = ast.literal_eval(text)
    return literal.split() if isinstance(literal, str) else literal


array = value(first)
keywords = {name: value(text) for name, text in (setting.split("=") for setting in settings)}


def call() -> str:
    getattr(gpuvision, function)(array, **keywords, device=device)
    if library is not np:
        library.cuda.Device().synchronize()
    return " ".join([function, *settings])


report(f"Python, {library_name} on {device}", call, on_gpu=device != "cpu")
