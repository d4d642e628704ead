"""Wrong arguments, warnings, threads, forks and Ctrl-C."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import samples
from numpy.testing import assert_array_equal

import gpuvision as gv

EYE = np.eye(4, dtype=np.uint8)


def python(text):
    command = [
        sys.executable,
        "-c",
        "import gpuvision as gv, numpy as np\n" + textwrap.dedent(text),
    ]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr


@pytest.mark.parametrize(
    ("function", "first", "keywords", "error", "name"),
    [
        (gv.watershed, "scan.nii", {}, TypeError, "volume"),
        (gv.watershed, EYE * 1j, {}, TypeError, "volume"),
        (gv.watershed, np.ma.masked_equal(EYE, 0), {}, TypeError, "volume"),
        (gv.watershed, np.zeros((0, 3)), {}, ValueError, "volume"),
        (gv.watershed, EYE, {"markers": EYE[1:]}, ValueError, "markers"),
        (gv.watershed, EYE, {"markers": EYE / 2}, ValueError, "markers"),
        (gv.watershed, EYE, {"spacing": (1, 1, 1)}, ValueError, "spacing"),
        (gv.watershed, EYE, {"sigma": -1}, ValueError, "sigma"),
        (gv.watershed, EYE, {"sigma": "1"}, TypeError, "sigma"),
        (gv.watershed, EYE, {"depth": 1, "regions": 2}, ValueError, "regions"),
        (gv.label, EYE, {"connectivity": 5}, ValueError, "connectivity"),
        (gv.label, EYE, {"min_area": -1}, ValueError, "min_area"),
        (gv.label, EYE, {"roi": np.s_[0:9, :]}, ValueError, "roi"),
        (gv.label, EYE, {"device": "tpu"}, ValueError, "device"),
        (gv.label, EYE, {"threads": 0}, ValueError, "threads"),
        (gv.label, np.ones((2, 2, 2)), {"roi": np.s_[:, :]}, ValueError, "roi"),
        (gv.measure, EYE / 2, {}, ValueError, "labels"),
        (gv.measure, EYE, {"image": EYE[1:]}, ValueError, "image"),
        (gv.measure, EYE, {"columns": ["mean_0"]}, ValueError, "columns"),
        (gv.contacts, EYE, {"spacing": (1, 0)}, ValueError, "spacing"),
        (gv.hough, EYE, {"polarity": "grey"}, ValueError, "polarity"),
        (gv.hough, EYE, {"min_radius": 9, "max_radius": 5}, ValueError, "max_radius"),
        (gv.lloyd, 5, {}, TypeError, "mesh"),
        (gv.lloyd, 5, {"mesh": (samples.TET[0], [[0, 1, 2, 4]])}, ValueError, "mesh"),
        (gv.lloyd, np.full((2, 3), np.nan), {"mesh": samples.TET}, ValueError, "sites"),
        (gv.lloyd, 5, {"box": (1, 1)}, ValueError, "box"),
        (gv.lloyd, 5, {"box": (1, 1, 1), "mesh": samples.TET}, ValueError, "box"),
        (gv.lloyd, 5, {"box": (1, 1, 1), "periodic": True}, TypeError, "periodic"),
        (gv.lloyd, 5, {"box": (1, 1, 1), "volumes": "even"}, ValueError, "volumes"),
        (gv.lloyd, 2, {"box": (1, 1, 1), "volumes": [1, 0]}, ValueError, "volumes"),
        (gv.lloyd, 2, {"box": (1, 1, 1), "radii": [1, -1]}, ValueError, "radii"),
        (gv.lloyd, 2, {"surface": (np.eye(3), [[0, 1, 2]])}, ValueError, "surface"),
        (gv.lloyd, 2, {"box": (1, 1, 1), "voxel": 1e-5}, ValueError, "voxel"),
        (gv.evolve, EYE, {"resume": "{}"}, ValueError, "resume"),
    ],
)
def test_an_error_names_its_argument(function, first, keywords, error, name):
    with pytest.raises(error, match=name):
        function(first, **keywords)


def test_a_missing_gpu_is_a_device_error_however_it_is_asked_for(monkeypatch):
    with pytest.raises(gv.DeviceError):
        gv.label(EYE, device="cuda:99")
    monkeypatch.setenv("GPUVISION_DEVICE", "cuda:99")
    with pytest.raises(gv.DeviceError):
        gv.label(EYE)
    assert gv.label(EYE, device="cpu").max() == 1


def test_a_job_that_is_too_large_is_a_memory_error():
    with pytest.raises(MemoryError, match="2\\^32"):
        gv.label(np.broadcast_to(np.uint8(1), (2**16, 2**16)))
    python("""
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        try:
            gv.watershed(np.zeros((1000, 1000, 1000), np.uint8), device="cpu")
        except MemoryError:
            assert gv.label(np.eye(3), device="cpu").max() == 1
        else:
            raise SystemExit("it fitted")
    """)


def test_a_warning_points_at_the_caller():
    with pytest.warns(UserWarning, match="threshold") as caught:
        gv.label(EYE / 2)
    assert caught[0].filename == __file__


@pytest.mark.parametrize("dtype", [int, float])
def test_bytes_in_a_wider_type_are_not_drawn_blank_in_silence(dtype):
    with pytest.warns(UserWarning, match="reach 200"):
        gv.evolve(samples.discs().astype(dtype), shapes=1, effort="fast")


def test_threads_may_call_at_once(device):
    masks = [np.roll(samples.specks(), shift, 1) for shift in range(16)]
    with ThreadPoolExecutor(4) as pool:
        for mask, labels in zip(
            masks, pool.map(lambda mask: gv.label(mask, device=device), masks), strict=True
        ):
            assert_array_equal(labels, samples.components(mask))


def test_a_child_that_is_forked_after_a_call_has_threads_of_its_own():
    python("""
        import os, signal
        volume = np.random.default_rng(1).random((64, 64, 64))
        expected = gv.watershed(volume, device="cpu")
        if os.fork() == 0:
            signal.alarm(60)
            os._exit(int((gv.watershed(volume, device="cpu") != expected).any()))
        assert os.wait()[1] == 0
    """)


@pytest.mark.parametrize(
    "call",
    [
        "gv.lloyd(2000, mesh=(np.eye(4, 3), [[0, 1, 2, 3]]), iterations=10**9, tolerance=0,",
        "gv.evolve(np.tri(99), generations=10**6,",
    ],
)
def test_ctrl_c_ends_a_long_call(device, call):
    python(f"""
        import _thread, signal, threading
        # A job in the background starts with this signal ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.3, _thread.interrupt_main).start()
        try:
            {call} device="{device}")
        except KeyboardInterrupt:
            assert gv.label(np.eye(3)).max() == 1
        else:
            raise SystemExit("it ended by itself")
    """)
