"""gpuvision.dask against the same function of the whole."""

import doctest
import inspect
import os
import signal

import dask
import dask.array as da
import numpy as np
import pytest
import samples
from distributed import Client
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage

import gpuvision as gv
import gpuvision.dask as gd
from gpuvision import _native
from gpuvision.dask._pieces import label_type, renamed

pytestmark = pytest.mark.filterwarnings("ignore:.* is foreground", "ignore:every small dip")

PARTING = {"relief": "distance", "depth": 0.5}


@pytest.fixture(autouse=True)
def two_threads():
    with dask.config.set(num_workers=2):
        yield


def ragged(array, seed=0):
    """Cut each axis at random, with a chunk of one voxel and an empty one."""
    random, chunks = np.random.default_rng(seed), []
    for length in array.shape:
        first, second = random.integers(0, length, 2)
        chunks.append(tuple(np.diff(sorted([0, 0, first, first + 1, second, length])).tolist()))
    return da.from_array(array, tuple(chunks))


def classes(shape, share):
    random = np.random.default_rng(4)
    return random.integers(1, 4, shape) * (random.random(shape) < share)


def beads(shape=(30, 44, 52)):
    """Return a noisy scan of balls in overlapping twos, none of which is 16 voxels wide."""
    random, centres = np.random.default_rng(5), np.ones(shape, bool)
    for corner in np.ndindex(*(length // 17 + 1 for length in shape)):
        first = 17 * np.array(corner) + random.integers(0, 2, len(shape))
        for centre in (first, first + random.integers(3, 5, len(shape))):
            centres[tuple(np.minimum(centre, np.subtract(shape, 1)))] = False
    inside = ndimage.distance_transform_edt(centres) < 3.6
    return (150 * inside + random.integers(0, 40, shape)).astype(np.uint8)


def assert_same_regions(found, expected):
    pairs = np.unique(np.stack([found.ravel(), expected.ravel()]), axis=1)
    assert_array_equal(pairs[0], np.arange(found.min(), expected.max() + 1))
    assert_array_equal(np.sort(pairs[1]), pairs[0])
    assert_array_equal(found == 0, expected == 0)


def assert_same_table(found, expected, without):
    assert list(found) == [name for name in expected if name != without]
    for name, values in found.items():
        if name.startswith(("mean", "std", "sum")):
            assert_allclose(values, expected[name], rtol=1e-12, strict=True)
        else:
            assert_array_equal(values, expected[name], err_msg=name, strict=True)


@pytest.mark.parametrize("name", gd.__all__)
def test_keywords_are_the_wholes_and_examples_run(name):
    own, whole = (inspect.signature(getattr(it, name)).parameters for it in (gd, gv))
    assert [it for it in own.values() if it.name != "halo"] == list(whole.values())
    (example,) = doctest.DocTestFinder().find(getattr(gd, name), globs=vars(gd).copy())
    assert doctest.DocTestRunner().run(example).failed == 0


@pytest.mark.parametrize(
    ("shape", "share", "keywords"),
    [
        ((13, 21, 27), 0.3, {"connectivity": 6}),
        ((13, 21, 27), 0.13, {"connectivity": 18}),
        ((13, 21, 27), 0.1, {}),
        ((13, 21, 27), 0.3, {"by_value": True}),
        ((13, 21, 27), 0.2, {"threshold": 2, "ignore": 3, "min_extent": 3}),
        ((13, 21, 27), 0.1, {"min_area": 3, "largest": 25}),
        ((13, 21, 27), 0.0, {"largest": 2}),
        ((1, 40, 50), 0.4, {}),
        ((40, 50), 0.55, {"connectivity": 4, "largest": 30}),
        ((40, 50), 0.4, {"roi": np.s_[3:-4, 11:], "min_area": 2}),
        ((40, 50), 0.4, {"roi": np.s_[3:-4, 11:], "axes": "xy"}),
        ((9, 3, 1, 11, 13), 0.1, {"axes": "xtczy", "largest": 9}),
    ],
)
def test_labels_are_the_wholes(device, shape, share, keywords):
    mask = classes(shape, share)
    for seed in range(3):
        chunked = ragged(mask, seed)
        found = gd.label(chunked, **keywords, device=device)
        assert found.ndim < mask.ndim or found.chunks == chunked.chunks
        assert_array_equal(found.compute(), gv.label(mask, **keywords, device="cpu"), strict=True)


def test_labels_widen_where_they_must():
    assert [label_type(2**bits) for bits in (30, 31, 32)] == [np.int32, np.uint32, np.int64]
    found = renamed(np.array([[2, 0, 1]], np.int32), np.array([0, 2**40, 7]))
    assert_array_equal(found, np.array([[7, 0, 2**40]]), strict=True)


def test_a_table_may_be_misaligned():
    table = np.frombuffer(b"." + np.array([0, 9, 7], np.int32).tobytes(), np.int32, offset=1)
    assert renamed(np.array([[2, 0, 1]], np.int32), table).tolist() == [[7, 0, 9]]


@pytest.mark.parametrize(
    ("shape", "keywords"),
    [
        ((11, 23, 37), {"spacing": (2, 0.5, 0.25)}),
        ((1, 23, 37), {}),
        ((23, 37), {"spacing": (0.5, 3)}),
        ((13, 2, 9, 11), {"axes": "xtzy", "spacing": (1, 2, 3)}),
    ],
)
def test_tables_are_the_wholes(device, shape, keywords):
    labels = samples.field(shape).astype(np.uint32) // 24 * 400_000_000
    image = np.random.default_rng(6).normal(1e6, 1, shape)
    image[(labels == 400_000_000) | (image > 1e6 + 1)] = np.nan
    image.flat[77] = np.inf
    images = [image - 1e6, samples.field(shape)]
    regions, walls = gv.measure(labels, images, **keywords), gv.contacts(labels, **keywords)
    for seed in range(3):
        chunked, channels = ragged(labels, seed), [ragged(it, 9) for it in images]
        found = gd.measure(chunked, channels, **keywords, device=device)
        assert_same_table(found, regions, "inscribed_radius")
        assert_same_table(gd.contacts(chunked, **keywords, device=device), walls, "throat_radius")


def test_no_region_leaves_the_columns():
    labels = np.zeros((4, 5, 6), np.uint8)
    found = gd.measure(ragged(labels), ragged(labels))
    assert_same_table(found, gv.measure(labels, labels), "inscribed_radius")


def test_a_region_may_have_more_voxels_than_32_bits_count():
    keywords = {"labels": np.ones((64, 64, 64), bool), "image": [], "of_contacts": False}
    keywords |= {"columns": ["voxels", "centroid_x", "major_axis"]}
    keywords |= dict.fromkeys(["spacing", "device", "threads"])
    ends = [_native.sum_chunk(keywords, [x, 0, 0]) for x in (0, 4_000_000_000)]
    table = _native.table_of_sums(keywords, [4_000_000_064, 64, 64], ends * 10_000)
    assert (table["voxels"], table["centroid_x"]) == (20_000 * 64**3, 2_000_000_031.5)
    assert_allclose(table["major_axis"], np.sqrt(20) * 2e9)


@pytest.mark.parametrize(
    "keywords",
    [
        PARTING,
        PARTING | {"sigma": 0.6, "spacing": (1.2, 1, 0.9), "fill_holes": True},
        PARTING | {"threshold": 100, "clear_border": True, "min_voxels": 60},
        {"threshold": 100, "lines": True, "connectivity": 6},
        {"threshold": "otsu", "relief": "gradient", "sigma": 0.7, "depth": 4, "min_voxels": 9},
    ],
    ids=str,
)
def test_narrow_pieces_get_the_wholes_regions(device, keywords):
    volume, chunks = beads(), ((17, 13), (3, 16, 25), (19, 1, 17, 15))
    found = gd.watershed(da.from_array(volume, chunks), halo=16, **keywords, device=device)
    expected = gv.watershed(volume, **keywords, device="cpu")
    assert found.chunks == chunks and found.dtype == np.int32 and expected.max() > 2
    assert_same_regions(found.compute(), expected)


@pytest.mark.parametrize("shape", [(90, 100), (1, 90, 100)], ids=str)
def test_a_picture_has_no_border_in_z(shape):
    picture, keywords = beads((90, 100)).reshape(shape), PARTING | {"clear_border": True}
    found = gd.watershed(da.from_array(picture, 23), halo=16, **keywords, connectivity=4)
    assert_same_regions(found.compute(), gv.watershed(picture, **keywords, connectivity=4))


@pytest.mark.parametrize("clear_border", [False, True])
def test_markers_keep_their_labels(device, clear_border):
    volume = beads()
    markers = classes(volume.shape, 0.01).astype(np.uint32)
    markers[markers > 0] = 3_000_000_000 - np.arange(np.count_nonzero(markers)) // 2
    keywords = {"markers": markers, "mask": volume > 100, "clear_border": clear_border}
    found = gd.watershed(da.from_array(volume, 18), halo=16, **keywords, device=device)
    assert_array_equal(found.compute(), gv.watershed(volume, **keywords), strict=True)


@pytest.mark.parametrize("dtype", [np.int16, np.float32, np.float64])
@pytest.mark.parametrize("sigma", [None, 0.8])
def test_the_foreground_is_above_the_wholes_threshold_inside_the_mask(device, dtype, sigma):
    volume = (samples.field((20, 30, 40)) * np.linspace(-30, 60, 40)).astype(dtype)
    keywords = {"threshold": "otsu", "sigma": sigma, "mask": np.indices(volume.shape)[2] > 12}
    with pytest.warns(UserWarning, match="halo"):
        found = gd.watershed(ragged(volume), halo=1, **keywords, device=device)
    assert_array_equal(found.compute() > 0, gv.watershed(volume, **keywords) > 0)


def test_a_narrow_halo_is_warned_of_and_leaves_no_gaps():
    volume = samples.field((30, 40, 40))
    with pytest.warns(UserWarning, match=r"`halo=2`.* \d[\d.]*%") as caught:
        found = gd.watershed(da.from_array(volume, 14), halo=2, depth=20).compute()
    assert caught[0].filename == __file__
    assert_array_equal(np.unique(found), np.arange(1, found.max() + 1))


def test_warnings_are_about_the_whole():
    mask = da.from_array(np.arange(100).reshape(10, 10) < 60, 3)
    with pytest.warns(UserWarning, match="^60% ") as caught:
        gd.label(mask).compute()
    assert [warning.filename for warning in caught] == [__file__]
    with pytest.warns(UserWarning, match="nothing was flooded"):
        gd.watershed(mask, halo=2, threshold=5)
    assert gd.watershed(mask, halo=10, threshold=0, min_voxels=99).max().compute() == 0


CUBE = da.ones((4, 4, 4), chunks=2)


@pytest.mark.parametrize(
    ("function", "first", "keywords", "error", "word"),
    [
        (gd.label, "scan.zarr", {}, TypeError, "`mask`"),
        (gd.label, CUBE[None], {}, ValueError, "`axes`"),
        (gd.label, CUBE[CUBE[:, 0, 0] > 0], {}, ValueError, "compute_chunk_sizes"),
        (gd.label, CUBE[:0], {}, ValueError, "empty"),
        (gd.label, CUBE, {"axes": "cyx"}, ValueError, "channels"),
        (gd.label, CUBE, {"connectivity": 8}, ValueError, "connectivity"),
        (gd.label, CUBE[0], {"roi": np.s_[:9, :]}, ValueError, "roi"),
        (gd.measure, CUBE, {"columns": "inscribed_radius"}, ValueError, "inscribed_radius"),
        (gd.measure, CUBE, {"image": CUBE[1:]}, ValueError, "`image`"),
        (gd.measure, -CUBE, {}, ValueError, "`labels`.*chunk"),
        (gd.contacts, CUBE, {"spacing": (1, 1)}, ValueError, "spacing"),
        (gd.watershed, CUBE, {"halo": 0}, ValueError, "halo"),
        (gd.watershed, CUBE, {"halo": 1.5}, TypeError, "halo"),
        (gd.watershed, CUBE, {"halo": 1, "auto": True}, ValueError, "`auto`"),
        (gd.watershed, CUBE, {"halo": 1, "regions": 3}, ValueError, "`regions`"),
        (gd.watershed, CUBE, {"halo": 1, "markers": CUBE, "min_voxels": 2}, ValueError, "markers"),
        (gd.watershed, CUBE, {"halo": 1, "lines": True, "clear_border": True}, ValueError, "lines"),
    ],
)
def test_mistakes_are_named(function, first, keywords, error, word):
    with pytest.raises(error, match=word):
        function(first, **keywords)


def test_an_input_that_changes_is_noticed():
    mask = samples.specks()
    labels = gd.label(da.zeros(mask.shape, chunks=-1).map_blocks(lambda _: mask, dtype=bool))
    mask[1:6] = False
    with pytest.raises(RuntimeError, match="changed"):
        labels.compute()


@pytest.mark.parametrize("keywords", [{}, {"by_value": True, "min_area": 3}], ids=str)
def test_chunks_on_a_gpu_stay_there(gpu, keywords):
    cupy, volume = pytest.importorskip("cupy"), beads()
    chunked = da.from_array(volume, 18).map_blocks(cupy.asarray)
    labels = gd.label(chunked // 64, **keywords)
    assert type(labels._meta) is cupy.ndarray
    assert_array_equal(labels.compute().get(), gv.label(volume // 64, **keywords))
    expected = gv.measure(gv.label(volume // 64, **keywords), volume)
    assert_same_table(gd.measure(labels, chunked), expected, "inscribed_radius")

    regions = gd.watershed(chunked, halo=16, sigma=0.6, **PARTING).compute()
    assert_same_regions(regions.get(), gv.watershed(volume, sigma=0.6, **PARTING))
    seeded = {"markers": samples.markers(volume.shape), "threshold": 100, "clear_border": True}
    regions = gd.watershed(chunked, halo=16, **seeded).compute()
    assert_array_equal(regions.get(), gv.watershed(volume, **seeded))


@pytest.fixture
def client(tmp_path, device, monkeypatch):
    monkeypatch.setenv("GPUVISION_DEVICE", device)
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with Client(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **local) as client:
        yield client


@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_a_cluster_goes_from_zarr_to_zarr_and_outlives_a_worker(client, tmp_path):
    volume, killed = beads(), tmp_path / "killed"
    da.from_array(volume, 18).to_zarr(tmp_path / "scan.zarr")

    def killing_once(chunk, block_id):
        if block_id == (1, 1, 1) and not killed.exists():
            killed.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    scan = da.from_zarr(tmp_path / "scan.zarr").map_blocks(killing_once, dtype=volume.dtype)
    gd.label(scan, threshold=100).to_zarr(tmp_path / "labels.zarr")
    labels, expected = da.from_zarr(tmp_path / "labels.zarr"), gv.label(volume, threshold=100)
    assert killed.exists()
    assert_array_equal(labels.compute(), expected)
    assert_same_table(gd.measure(labels, scan), gv.measure(expected, volume), "inscribed_radius")
    regions = gd.watershed(scan, halo=16, **PARTING).compute()
    assert_same_regions(regions, gv.watershed(volume, **PARTING))

    # Each worker chooses its own device.
    client.run(os.putenv, "GPUVISION_DEVICE", "cuda:99")
    with pytest.raises(gv.DeviceError):
        gd.label(scan, threshold=100)
