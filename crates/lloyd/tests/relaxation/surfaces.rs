//! Cells in closed surfaces, against those in the same solids' tets.

use gpuvision_lloyd::{Relaxation, Solid};
use gpuvision_synthetic::solids::{self, Mesh, cube, skin, turned};

use crate::cases::degenerate;
use crate::{Point, assert_close, nested, relax, shell, solid, surveyed, volumes};

#[track_caller]
fn assert_as_in_tets(mesh: Mesh, sites: &[Point]) {
    let measures = |found: &Relaxation| -> Vec<f64> {
        let cells = found.cells.iter().flat_map(|cell| {
            let [x, y, z] = cell.centroid.unwrap_or_default().map(|at| at * cell.volume);
            [cell.volume, cell.boundary_area, cell.energy / found.energy, x, y, z]
        });
        cells.chain(found.neighbors.iter().flatten().map(|wall| wall.area)).collect()
    };
    let counts = |found: &Relaxation| {
        let faces: Vec<_> = found.faces.iter().flatten().map(|it| (it.count, it.index)).collect();
        (found.empty_cells, found.outside_sites, faces)
    };
    for is_surveyed in [false, true] {
        let [ours, theirs] = [shell(mesh.clone()), solid(mesh.clone())].map(|solid| {
            relax(&solid, sites, |o| {
                if is_surveyed {
                    surveyed(o)
                }
            })
        });
        assert_eq!(counts(&ours), counts(&theirs));
        assert_close(measures(&ours), measures(&theirs), 1e-11);
    }
}

#[test]
fn random_sites_have_the_cells_that_they_have_in_tets() {
    for count in [1, 6, 700] {
        assert_as_in_tets(solids::bent_bar(2), &solids::uniform(count, 1));
        assert_as_in_tets(nested(), &solids::uniform(count, 1));
    }
}

#[test]
fn walls_and_sites_may_lie_in_the_surface() {
    let (vertices, tets) = nested();
    assert_as_in_tets(nested(), &solids::grid(7));
    assert_as_in_tets((turned(&vertices), tets), &turned(&solids::grid(7)));
    for (sites, expected) in degenerate() {
        assert_close(volumes(&relax(&shell(cube(4)), &sites, |_| {})), expected, 1e-12);
    }
}

#[test]
fn a_surface_may_face_inward_and_repeat_its_vertices_with_rounding() {
    let (vertices, triangles) = skin(nested());
    let corners = triangles.iter().flat_map(|corners| corners.iter().rev());
    let noise = solids::uniform(3 * triangles.len(), 1);
    let loose: Vec<Point> = corners
        .zip(noise)
        .map(|(&corner, noise)| {
            [0, 1, 2].map(|it| vertices[corner as usize][it] + 1e-11 * noise[it])
        })
        .collect();
    let indices: Vec<u32> = (0..loose.len() as u32).collect();
    let solid = Solid::from_surface(&loose, indices.as_chunks().0).unwrap();
    assert_close([solid.volume()], [244.0 / 343.0], 1e-10);
}

#[test]
fn a_surface_that_bounds_no_solid_is_refused() {
    let (corners, faces) = skin(cube(1));
    let with_a_small_cube = |offset: f64, is_turned: bool| {
        let small = corners.iter().map(|corner| corner.map(|at| offset + at / 4.0));
        let its_faces =
            faces.iter().map(|&[a, b, c]| if is_turned { [a, c, b] } else { [a, b, c] });
        let vertices: Vec<_> = corners.iter().copied().chain(small).collect();
        let all: Vec<_> =
            faces.iter().copied().chain(its_faces.map(|it| it.map(|at| at + 8))).collect();
        Solid::from_surface(&vertices, &all)
            .map(|it| 64.0 * it.volume())
            .map_err(|it| it.to_string())
    };
    assert_close(
        [(2.0, false), (0.5, true)].map(|it| with_a_small_cube(it.0, it.1).unwrap()),
        [65.0, 63.0],
        1e-12,
    );
    for (offset, is_turned) in [(2.0, true), (0.5, false), (0.85, false)] {
        assert!(with_a_small_cube(offset, is_turned).unwrap_err().contains("turned against"));
    }
    let cause = |faces: &[[u32; 3]]| Solid::from_surface(&corners, faces).unwrap_err().to_string();
    assert!(cause(&faces[1..]).contains("along 3 of its edges"));
    assert!(
        cause(&[[0, 1, 2], [0, 2, 1]]).contains("no volume") && cause(&[]).contains("no volume")
    );
    assert!(cause(&[[0, 1, 8]]).contains("there are 8 vertices"));
}

#[test]
fn a_pin_that_is_sunk_in_a_body_is_refused() {
    let (corners, faces) = skin(cube(1));
    let pin = corners.iter().map(|&[x, y, z]| [0.5 + x / 100.0, 0.5 + y / 100.0, 0.999 + z]);
    let vertices: Vec<_> = corners.iter().copied().chain(pin).collect();
    let both = [faces.clone(), faces.iter().map(|face| face.map(|corner| corner + 8)).collect()];
    assert!(
        Solid::from_surface(&vertices, &both.concat())
            .unwrap_err()
            .to_string()
            .contains("overlaps")
    );
}

#[test]
fn random_points_fill_even_a_thin_slanted_plate_evenly() {
    let (corners, tets) = cube(1);
    let plate: Vec<Point> = corners.iter().map(|&[x, y, z]| [x, y, x + y + 1e-4 * z]).collect();
    let points = shell((plate, tets)).sample(20_000, 1);
    let depths: Vec<f64> = points.iter().map(|[x, y, z]| (z - x - y) * 1e4).collect();
    assert!(depths.iter().all(|depth| (0.0..=1.0).contains(depth)));
    let means = [points.iter().map(|it| it[0]).sum::<f64>(), depths.iter().sum()];
    assert_close(means.map(|sum| sum / 20_000.0), [0.5; 2], 0.01);
}
