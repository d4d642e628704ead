"""Arrays on a GPU, of whichever of CuPy, PyTorch and JAX are installed."""

import os

import numpy as np
import pytest
import samples
from numpy.testing import assert_allclose, assert_array_equal, assert_equal

import gpuvision as gv

# JAX would take three quarters of the card.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def torch(gpu):
    return pytest.importorskip("torch")


@pytest.fixture(params=["cupy", "torch"])
def up(request):
    library = request.getfixturevalue(request.param)
    return getattr(library, "array", None) or (lambda array: library.tensor(array, device="cuda"))


def down(array):
    return array.get() if hasattr(array, "get") else array.cpu().numpy()


@pytest.mark.parametrize("device", ["auto", "cpu"])
def test_labels_and_sites_come_back_as_the_first_argument(up, device):
    volume, markers, mask = samples.field(), samples.markers(), samples.specks()
    for found, expected in [
        (
            gv.watershed(up(volume), markers=markers, mask=up(volume > 60), device=device),
            gv.watershed(volume, markers=markers, mask=volume > 60, device="cpu"),
        ),
        (gv.label(up(mask), device=device), samples.components(mask)),
        (
            gv.lloyd(up(samples.sites()), mesh=samples.TET, iterations=2, device=device).sites,
            gv.lloyd(samples.sites(), mesh=samples.TET, iterations=2, device="cpu").sites,
        ),
    ]:
        assert type(found) is type(up(mask)) and found.device == up(mask).device
        assert_allclose(down(found), expected, atol=1e-12, strict=True)


def test_tables_lanes_and_drawings_come_back_on_the_host(up):
    picture = samples.discs().astype(np.float32)
    picture[::17, ::13] = np.nan
    for shape in ("circle", "ellipse"):
        expected = gv.hough(picture, shape=shape, device="cpu")
        assert_equal(gv.hough(up(picture), shape=shape), expected)
    assert_equal(gv.lanes(up(samples.road())), gv.lanes(samples.road(), device="cpu"))
    labels = samples.field() // 50
    assert_equal(gv.measure(up(labels), labels), gv.measure(labels, labels, device="cpu"))
    brief = {"shapes": 3, "effort": "fast"}
    assert gv.evolve(up(samples.discs()), **brief) == gv.evolve(samples.discs(), **brief)


def test_one_calls_labels_are_the_next_ones_markers(up):
    picture = samples.field((70, 90))
    found = gv.watershed(up(picture), markers=gv.label(up(picture < 70)))
    assert_array_equal(down(found), gv.watershed(picture, markers=samples.components(picture < 70)))


@pytest.mark.parametrize("part", [np.s_[1:], np.s_[:, 3:-1], np.s_[::2, 1::3], np.s_[4:5, 1:]])
def test_a_slice_needs_no_copy_by_the_caller(up, part):
    mask = samples.specks()
    assert_array_equal(down(gv.label(up(mask)[part])), samples.components(mask[part]))


def test_work_comes_after_the_current_streams(torch):
    mask = samples.specks()
    ready, given = torch.tensor(mask, device="cuda"), torch.tensor(mask & False, device="cuda")
    gv.label(given.copy_(ready).zero_() | ready)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(10**8)
        assert_array_equal(down(gv.label(given.copy_(ready))), samples.components(mask))


@pytest.mark.filterwarnings("ignore:every small dip")
def test_memory_is_kept_until_it_is_released(cupy):
    volume = np.tile(samples.field((64, 64, 64)), (4, 4, 4))
    gv.watershed(volume, device="cuda")
    kept = cupy.cuda.Device().mem_info[0]
    gv.release_memory()
    assert cupy.cuda.Device().mem_info[0] - kept > 8 * volume.size


@pytest.mark.parametrize("dtype", ["uint8", "float32", "bfloat16"])
def test_any_other_library_comes_in_by_dlpack_and_gets_numpy_back(gpu, dtype):
    jax = pytest.importorskip("jax")
    labels = gv.watershed(jax.numpy.asarray(samples.field()).astype(dtype))
    assert_array_equal(labels, gv.watershed(samples.field(), device="cpu"), strict=True)
