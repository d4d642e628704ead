"""Each function gives what its command gives."""

import csv
import inspect
import json
import re

import numpy as np
import pytest
import samples
from numpy.testing import assert_allclose, assert_array_equal

import gpuvision as gv


def assert_same_table(table, text, rtol=0.0):
    rows = list(csv.DictReader(text.splitlines()))
    assert rows and list(table) == [name for name in rows[0] if name != "file"]
    for name, values in table.items():
        cells = [row[name] for row in rows]
        if values.dtype.kind in "bU":
            assert [str(value).lower() for value in values] == cells
        else:
            assert_allclose(values, [float(cell or "nan") for cell in cells], rtol=rtol, atol=rtol)


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({}, ""),
        ({"markers": samples.markers(), "lines": True}, "--markers markers.npy --lines"),
        ({"auto": True, "bright": True, "min_voxels": 0}, "--auto --bright --min-voxels 0"),
        ({"regions": 5, "connectivity": 6}, "--regions 5 --connectivity 6"),
        (
            {"relief": "distance", "depth": 0.5, "spacing": (3, 1, 0.5), "threshold": "otsu"},
            "--relief distance --depth 0.5 --spacing 0.5,1,3 --threshold otsu",
        ),
        (
            {"threshold": 130, "dark": True, "sigma": 0.7, "min_voxels": 30},
            "--threshold 130 --dark --sigma 0.7 --min-voxels 30",
        ),
    ],
)
def test_watershed(command, tmp_path, device, keywords, options):
    volume = samples.field()
    command(f"watershed in.npy -o out.npy {options}", markers=samples.markers(), **{"in": volume})
    labels = gv.watershed(volume, **keywords, device=device)
    assert labels.dtype == np.int32 and labels.max() > 1
    assert_array_equal(labels, np.load(tmp_path / "out.npy"))


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({"threshold": "50%", "connectivity": 4}, "--threshold 50% --connectivity 4"),
        ({"by_value": True, "ignore": 150}, "--by-value --ignore 150"),
        ({"by_value": True, "ignore": (120, 121)}, "--by-value --ignore 120 --ignore 121"),
        (
            {"threshold": 180, "roi": np.s_[5:-2, 10:70], "min_area": 9},
            "--threshold 180 --roi 10,5,60,53 --min-area 9",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:.*of the image is foreground")
def test_label(command, tmp_path, device, keywords, options):
    mask = samples.field((60, 80))
    command(f"lanecc mask.npy --labels out.npy {options}", mask=mask)
    labels = gv.label(mask, **keywords, device=device)
    assert labels.max() > 1
    assert_array_equal(labels, np.load(tmp_path / "out.npy"))


def test_label_of_a_volume(command, tmp_path, device):
    mask = samples.field() > 170
    command("lanecc mask.npy --labels out.npy --connectivity 6 --largest 3", mask=mask)
    labels = gv.label(mask, connectivity=6, largest=3, device=device)
    assert labels.max() == 3
    assert_array_equal(labels, np.load(tmp_path / "out.npy"))
    assert_array_equal(gv.label(mask, device=device), samples.components(mask))


def test_measure_and_contacts(command, tmp_path, device):
    image, spacing = samples.field(), (3, 1, 0.5)
    options = "--image a.npy --image b.npy --spacing 0.5,1,3 --contacts contacts.csv"
    text = command(f"measure a.npy {options}", a=image // 50, b=image)
    found = gv.measure(image // 50, [image // 50, image], spacing=spacing, device=device)
    assert_same_table(found, text)
    found = gv.contacts(image // 50, spacing=spacing, device=device)
    assert_same_table(found, (tmp_path / "contacts.csv").read_text())


def test_lanes(command, tmp_path, device):
    command("lanecc mask.npy --lanes out.jsonl --frame-size 1280x720", mask=samples.road())
    expected = json.loads((tmp_path / "out.jsonl").read_text())["lanes"]
    lanes = gv.lanes(samples.road(), frame_size=(720, 1280), device=device)
    assert len(lanes) == 2
    assert [lane.tolist() for lane in lanes] == [lane["points"] for lane in expected]


def test_hough(command, device):
    text = command("hough picture.npy --pixel-size 0.5", picture=samples.discs())
    assert_same_table(gv.hough(samples.discs(), pixel_size=0.5, device=device), text)
    text = command("hough picture.npy --shape ellipse --tolerance 0.1 --outermost")
    keywords = {"shape": "ellipse", "tolerance": 0.1, "outermost": True}
    assert_same_table(gv.hough(samples.discs(), **keywords, device=device), text)


def test_a_table_with_no_rows_has_its_columns(device):
    table = gv.hough(np.zeros((9, 9)), device=device)
    assert list(table) == list(gv.hough(samples.discs()))
    assert all(values.shape == (0,) for values in table.values())


def test_lloyd(command, tmp_path, device):
    (tmp_path / "one.tet").write_text("4 vertices\n1 tets\n1 0 0\n0 1 0\n0 0 1\n0 0 0\n0 1 2 3\n")
    outputs = "-o out.npy --table cells.csv --neighbors walls.csv"
    command(f"lloyd one.tet sites.npy -n 3 {outputs}", sites=samples.sites())
    cells = gv.lloyd(samples.sites(), mesh=samples.TET, iterations=3, neighbors=True, device=device)
    assert (cells.iterations, cells.converged) == (3, False)
    assert_allclose(cells.sites, np.load(tmp_path / "out.npy"), atol=1e-12)
    assert_same_table(cells.table, (tmp_path / "cells.csv").read_text(), 1e-9)
    assert_same_table(cells.neighbors, (tmp_path / "walls.csv").read_text(), 1e-9)


def test_lloyd_in_a_box(command, tmp_path, device):
    box = "--lattice 2,0,0,-1,1,0,0,0,1 --periodic xz --volumes lognormal:0.5 --seed 3 -n 2"
    outputs = "--faces --min-face-area 0.01 --table cells.csv --neighbors walls.csv"
    command(f"lloyd --count 30 {box} {outputs}")
    cells = gv.lloyd(
        30,
        lattice=np.array([[2, 0, 0], [-1, 1, 0], [0, 0, 1]]),
        periodic="xz",
        volumes="lognormal:0.5",
        seed=3,
        iterations=2,
        faces=True,
        neighbors=True,
        min_face_area=0.01,
        device=device,
    )
    assert_same_table(cells.table, (tmp_path / "cells.csv").read_text(), 1e-9)
    assert_same_table(cells.neighbors, (tmp_path / "walls.csv").read_text(), 1e-9)


def test_lloyd_takes_radii_and_a_mesh_leaves_cut_cells_without_an_index(device):
    sites, keywords = [[0.5, 0.5, 0.5], [1.5, 0.5, 0.5]], {"iterations": 0, "device": device}
    table = gv.lloyd(sites, box=(2, 1, 1), radii=[0.5, 0.3], faces=True, **keywords).table
    assert_allclose(table["volume"], [1.08, 0.92])
    assert table["n4"].tolist() == [6, 6]
    assert np.isnan(gv.lloyd(2, mesh=samples.TET, faces=True, **keywords).table["n4"]).all()


def test_lloyd_in_a_surface_with_labels(command, tmp_path, device):
    vertices, triangles = np.eye(4, 3), np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]])
    lines = [f"v {x} {y} {z}" for x, y, z in vertices]
    lines += [f"f {a} {b} {c}" for a, b, c in triangles + 1]
    (tmp_path / "one.obj").write_text("\n".join(lines))
    command("lloyd one.obj --count 9 -n 0 --table cells.csv --labels cells.npy --voxel 0.1")
    cells = gv.lloyd(9, surface=(vertices, triangles), iterations=0, voxel=0.1, device=device)
    assert_same_table(cells.table, (tmp_path / "cells.csv").read_text(), 1e-9)
    assert cells.labels.dtype == np.int32
    assert_array_equal(cells.labels, np.load(tmp_path / "cells.npy"))


def test_evolve_and_its_resumption(command, tmp_path, device):
    picture = samples.discs()
    command("evolve picture.npy -n 4 --effort fast -o a.svg -o a.json", picture=picture)
    command("evolve picture.npy -n 6 --effort fast --resume a.json -o b.svg")
    first = gv.evolve(picture, shapes=4, effort="fast", device=device)
    second = gv.evolve(picture, shapes=6, effort="fast", resume=first, device=device)
    files = [(tmp_path / name).read_text() for name in ("a.svg", "a.json", "b.svg")]
    assert [first.svg, first.json, second.svg] == files
    assert second.render().shape == (*picture.shape, 4)


def test_a_film_of_strokes(command, tmp_path, device):
    frames = np.stack([np.roll(samples.discs(), 5 * step, axis=1) for step in range(3)])
    options = "-n 6 --effort fast --shape curve --stroke-width 2.5 --palette #000000,#c8c8c8"
    command(f"evolve film.npy --frames all {options} -o {{frame}}.svg", film=frames)
    pen = {"shape": "curve", "stroke_width": 2.5, "palette": ("#000000", "#c8c8c8")}
    film = gv.evolve(frames, axes="tyx", shapes=6, effort="fast", **pen, device=device)
    assert [it.svg for it in film] == [(tmp_path / f"{n:06}.svg").read_text() for n in range(3)]
    assert film[0].svg != film[1].svg and film[0].alpha_rmse == 0


# The options about files, outputs and batches.
NOT_KEYWORDS = """output format table preview report labels lanes lane_format files_from keep_going
skip_existing jobs quiet verbose help frame frames channel count cells trace snapshots outlines
homography raw_file output_size contacts columns polyhedra edges level"""


@pytest.mark.parametrize(
    ("name", "functions"),
    [
        ("watershed", [gv.watershed]),
        ("lanecc", [gv.label, gv.lanes]),
        ("measure", [gv.measure]),
        ("hough", [gv.hough]),
        ("lloyd", [gv.lloyd]),
        ("evolve", [gv.evolve]),
    ],
)
def test_every_option_is_a_keyword(command, name, functions):
    options = re.findall(r"^ +(?:-\w, )?--([\w-]+)", command(f"{name} -h"), re.MULTILINE)
    keywords = {key for function in functions for key in inspect.signature(function).parameters}
    assert "device" in options
    # The part of a volume is a slice.
    keywords |= {"roi"} if name in ("watershed", "measure") else set()
    assert {option.replace("-", "_") for option in options} - keywords <= set(NOT_KEYWORDS.split())
