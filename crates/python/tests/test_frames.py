"""`axes`, and each frame against the same frame alone."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal, assert_equal

import gpuvision as gv


@pytest.fixture(params=["numpy", "cupy", "torch"])
def up(request):
    """Put an array where this library keeps it."""
    if request.param == "numpy":
        return np.asarray
    request.getfixturevalue("gpu")
    library = pytest.importorskip(request.param)
    return getattr(library, "array", None) or (lambda array: library.tensor(array, device="cuda"))


def down(array):
    array = array.cpu() if hasattr(array, "cpu") else array
    return array.get() if hasattr(array, "get") else np.asarray(array)


def noise(*shape):
    return np.random.default_rng(1).integers(0, 200, shape).astype(np.uint8)


def discs():
    y, x = np.ogrid[:64, :96]
    return np.array([(np.hypot(x - 30 - 9 * t, y - 30) < 5 * t) * (50 + t) for t in range(5)], "u1")


def joined(tables):
    frames = np.concatenate([[t] * len(table["label"]) for t, table in enumerate(tables)])
    return {"frame": frames} | {
        name: np.concatenate([t[name] for t in tables]) for name in tables[0]
    }


@pytest.mark.parametrize("axes", ["tyx", "yxt", "xty", "tzyx", "zytx"])
def test_each_frame_is_labelled_alone_in_the_arrays_own_order(axes, up, device):
    usual = "tzyx" if "z" in axes else "tyx"
    film = noise(*(3, 4, 33, 35)[: len(usual)])
    lying = np.ascontiguousarray(np.einsum(f"{usual}->{axes}", film))
    for function, keywords in [(gv.watershed, {}), (gv.label, {"threshold": 170, "largest": 4})]:
        alone = [function(frame, **keywords, device="cpu") for frame in film]
        found = function(up(lying), **keywords, axes=axes, device=device)
        assert type(found) is type(up(lying))
        assert_array_equal(down(found), np.einsum(f"{usual}->{axes}", alone))


def test_more_frames_than_share_a_call_keep_their_places(up, device):
    film = noise(4200, 3, 15) > 170
    alone = [gv.label(frame, device="cpu") for frame in film[::99]]
    assert_array_equal(down(gv.label(up(film), axes="tyx", device=device))[::99], alone)


def test_circles_gain_their_frame_and_may_have_channels_first(up, device):
    film = discs()
    expected = joined([gv.hough(frame, device="cpu") for frame in film])
    assert expected["frame"].tolist() == [1, 2, 3, 4]
    assert_equal(gv.hough(up(film), axes="tyx", device=device), expected)

    colours = film[..., None] * np.uint8([1, 2, 3])
    expected = joined([gv.hough(frame, roi=np.s_[2:, 5:], device="cpu") for frame in colours])
    lying = up(np.einsum("tyxc->tcxy", colours).copy())
    assert_equal(gv.hough(lying, axes="tcxy", roi=np.s_[5:, 2:], device=device), expected)


def test_what_lies_beside_the_frames_may_move_or_stay(up, device):
    labels, moving, still = noise(3, 9, 8) % 4, noise(3, 9, 8), noise(9, 8)[::-1].copy()
    alone = [
        gv.measure(a, [b, still], spacing=(2, 3), device="cpu")
        for a, b in zip(labels, moving, strict=True)
    ]
    found = gv.measure(up(labels), [moving, still], spacing=(2, 3), axes="tyx", device=device)
    assert_equal(found, joined(alone))
    assert list(gv.measure(labels, [still], columns="mean_0", axes="tyx")) == [
        "frame",
        "label",
        "mean_0",
    ]
    assert_equal(gv.contacts(up(labels), axes="tyx"), joined([gv.contacts(a) for a in labels]))
    found = gv.watershed(up(moving), mask=up(still > 50), markers=labels, axes="tyx", device=device)
    alone = [
        gv.watershed(a, mask=still > 50, markers=b) for a, b in zip(moving, labels, strict=True)
    ]
    assert_array_equal(down(found), alone)


def test_spacing_goes_by_the_axes_in_space():
    labels = noise(4, 5, 6) % 3
    assert_equal(
        gv.measure(labels.T, spacing=(3, 2, 1), axes="xyz"), gv.measure(labels, spacing=(1, 2, 3))
    )


def test_lanes_come_as_a_list_for_each_frame(up, device):
    film = np.zeros((3, 360, 640), bool)
    film[0, 150:, 199:202] = film[2, 150:, 399:402] = True
    found = gv.lanes(up(film), axes="tyx", device=device)
    assert [[round(lane[0, 0]) for lane in lanes] for lanes in found] == [[200], [], [400]]


def test_a_mask_of_colours_has_labels_without_that_axis():
    colours = np.uint8([[[9, 9, 0]], [[0, 5, 0]], [[0, 0, 0]]])
    with pytest.warns(UserWarning, match="foreground"):
        assert gv.label(colours, axes="cyx", by_value=True).tolist() == [[1, 2, 0]]


@pytest.mark.parametrize(
    ("function", "axes"),
    [
        (gv.label, "yx"),
        (gv.label, "tyy"),
        (gv.hough, "zyx"),
        (gv.hough, "cyx"),
        (gv.measure, "cyx"),
    ],
)
def test_axes_that_cannot_be_are_refused(function, axes):
    with pytest.raises(ValueError, match="`axes`"):
        function(noise(5, 6, 7), axes=axes)


def test_a_bad_frame_is_named():
    labels = np.ones((3, 2, 2))
    labels[2, 1, 1] = 0.5
    with pytest.raises(ValueError, match="frame 2: `labels`"):
        gv.measure(labels, axes="tyx")
