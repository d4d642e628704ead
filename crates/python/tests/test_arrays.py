"""Arrays on the host, of any type and layout."""

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import gpuvision as gv


def unaligned(array):
    padded = np.frombuffer(b"-" + array.astype(np.int32).tobytes(), np.int32, offset=1)
    return padded.reshape(array.shape)


class Lent:
    """An array of a library that we know only by DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


@pytest.mark.parametrize(
    "dtype", ["i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "g", ">u2", ">f8"]
)
def test_any_real_type_will_do(device, dtype):
    volume = samples.field()
    assert_array_equal(gv.watershed(volume.astype(dtype), device=device), gv.watershed(volume))


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        lambda array: np.flip(np.flip(array).copy()),
        lambda array: np.repeat(array, 3, axis=-1)[..., 1::3],
        lambda array: np.broadcast_to(array, array.shape),
        np.ndarray.tolist,
        unaligned,
        Lent,
    ],
)
def test_any_layout_will_do(device, layout):
    volume, mask = samples.field(), samples.specks()
    assert_array_equal(gv.watershed(layout(volume), device=device), gv.watershed(volume))
    assert_array_equal(gv.label(layout(mask), device=device), samples.components(mask), strict=True)


@pytest.mark.filterwarnings("ignore:.*of the image is foreground")
def test_any_byte_of_a_boolean_but_0_is_true(device):
    mask = np.array([[1, 255, 0, 7]], np.uint8).view(bool)
    assert gv.label(mask, by_value=True, device=device).tolist() == [[1, 1, 0, 2]]


@pytest.mark.parametrize(("greatest", "dtype"), [(2**31 - 1, np.int32), (2**32 - 1, np.uint32)])
def test_labels_are_unsigned_only_where_one_needs_it(device, greatest, dtype):
    labels = gv.watershed([[0, 1, 9, 0]], markers=[[greatest, 0, 0, 5]], device=device)
    assert labels.dtype == dtype and labels.tolist() == [[greatest, greatest, 5, 5]]


def test_an_input_is_left_alone_and_a_result_is_the_callers(device):
    volume, markers = samples.field(), samples.markers()
    labels = gv.watershed(volume, markers=markers, device=device)
    labels[...] = -1
    assert_array_equal(volume, samples.field())
    assert_array_equal(markers, samples.markers())


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_few_sites_fill_their_solid(device, count):
    cells = gv.lloyd(samples.sites(count), mesh=samples.TET, device=device)
    assert cells.table["volume"].sum() == pytest.approx(1 / 6)
