"""What is installed."""

import doctest
import subprocess

import numpy as np
import pytest

import gpuvision as gv
from gpuvision import _native


@pytest.mark.parametrize("name", sorted(gv.__all__))
def test_every_public_item_has_a_docstring_whose_example_runs(name):
    item = getattr(gv, name)
    assert item.__doc__
    for example in doctest.DocTestFinder().find(item, globs={"np": np, **vars(gv)}):
        assert doctest.DocTestRunner().run(example).failed == 0


def test_the_library_neither_lends_nor_borrows_the_drivers_functions():
    listing = subprocess.check_output(["nm", "--dynamic", _native.__file__], text=True)
    symbols = [line.split()[-2:] for line in listing.splitlines()]
    assert [name for kind, name in symbols if kind not in "Uw"] == ["PyInit__native"]
    assert not [name for _, name in symbols if name.startswith("cu")]
