//! Cells whose measures are known.

use gpuvision_lloyd::{Device, Error, Relaxer, Solid};
use gpuvision_synthetic::solids::{self, cube, turned};

use crate::{Point, assert_close, options, relax, solid, volumes};

/// Sites in the unit cube that break less careful programs, with their cells' volumes.
pub(crate) fn degenerate() -> Vec<(Vec<Point>, Vec<f64>)> {
    let on_axis = |xs: &[f64]| xs.iter().map(|&x| [x, 0.5, 0.5]).collect::<Vec<_>>();
    let corners =
        (0..8).map(|corner| [0, 1, 2].map(|axis| f64::from(corner >> axis & 1))).collect();
    vec![
        (on_axis(&[0.3]), vec![1.0]),
        (on_axis(&[0.1, 0.5]), vec![0.3, 0.7]),
        (on_axis(&[0.125, 0.375, 0.625, 0.875]), vec![0.25; 4]),
        (on_axis(&[0.2, 0.8, 0.2]), vec![0.5, 0.5, 0.0]),
        (on_axis(&[0.5; 100]), [1.0].into_iter().chain([0.0; 99]).collect()),
        (on_axis(&[0.5, 1.1, 9.0]), vec![0.8, 0.2, 0.0]),
        (on_axis(&[0.9, 1.1]), vec![1.0, 0.0]),
        (on_axis(&[-1000.0, 1000.5]), vec![0.25, 0.75]),
        (
            vec![[0.25, 0.25, 0.0], [0.25, 0.75, 0.0], [0.75, 0.25, 0.0], [0.75, 0.75, 0.0]],
            vec![0.25; 4],
        ),
        (corners, vec![0.125; 8]),
        (solids::grid(4), vec![1.0 / 64.0; 64]),
        (solids::grid(12), vec![1.0 / 1728.0; 1728]),
    ]
}

#[test]
fn degenerate_sites_get_their_volumes_upright_and_turned() {
    let (vertices, tets) = cube(4);
    let (upright, askew) =
        (solid((vertices.clone(), tets.clone())), solid((turned(&vertices), tets)));
    for (sites, expected) in degenerate() {
        assert_close(volumes(&relax(&upright, &sites, |_| {})), expected.clone(), 1e-12);
        assert_close(volumes(&relax(&askew, &turned(&sites), |_| {})), expected, 1e-12);
    }
}

#[test]
fn one_site_has_the_cubes_centroid_energy_and_surface() {
    let cell = relax(&solid(cube(2)), &[[0.0, 0.5, 0.5]], |_| {}).cells[0];
    assert_close(
        cell.centroid.unwrap().into_iter().chain([cell.mass, cell.energy, cell.boundary_area]),
        [0.5, 0.5, 0.5, 1.0, 0.5, 6.0],
        1e-14,
    );
}

#[test]
fn a_wall_on_the_surface_is_boundary_of_the_cell_inside() {
    let found =
        relax(&solid(cube(2)), &[[0.25, 0.5, 0.5], [0.75, 0.5, 0.5], [1.25, 0.5, 0.5]], |_| {});
    assert_close(found.cells.iter().map(|cell| cell.boundary_area), [3.0, 3.0, 0.0], 1e-14);
    assert_eq!((found.empty_cells, found.cells[2].centroid), (1, None));
}

#[test]
fn one_cell_can_lie_in_several_bodies_and_another_in_none() {
    let ends = solid(solids::cubes(8, |[x, _, _]| !(0.25..0.75).contains(&x)));
    let mut sites: Vec<Point> =
        solids::grid(3).iter().map(|site| site.map(|at| 0.45 + at / 10.0)).collect();
    let found = relax(&ends, &sites, |_| {});
    assert_eq!((found.empty_cells, found.outside_sites), (9, 18));
    sites.truncate(1);
    assert_close(volumes(&relax(&ends, &sites, |_| {})), [0.5], 1e-14);
}

#[test]
fn flat_and_collapsed_tets_change_nothing() {
    let (vertices, mut tets) = cube(1);
    let in_bottom: Vec<u32> =
        (0..8).filter(|&vertex| vertices[vertex as usize][2] == 0.0).collect();
    tets.extend([in_bottom.try_into().unwrap(), [0, 1, 2, 2]]);
    let found = relax(&solid((vertices, tets)), &[[0.25, 0.5, 0.5], [0.75, 0.5, 0.5]], |_| {});
    assert_close(
        found.cells.iter().flat_map(|cell| [cell.volume, cell.boundary_area]),
        [0.5, 3.0, 0.5, 3.0],
        1e-14,
    );
}

#[test]
fn a_weight_moves_the_wall_and_the_heavier_twin_has_the_cell() {
    let sites = [[0.25, 0.5, 0.5], [0.25, 0.5, 0.5], [0.75, 0.5, 0.5]];
    let found = relax(&solid(cube(2)), &sites, |o| o.weights = Some(vec![0.0, 0.1, 0.0]));
    assert_close(volumes(&found), [0.0, 0.6, 0.4], 1e-14);
    assert_close([found.energy], [found.cells[1].energy + found.cells[2].energy - 0.06], 1e-14);
}

#[test]
fn a_linear_density_is_integrated_exactly_and_sampled_in_proportion() {
    let (vertices, tets) = cube(2);
    let ramp = Solid::with_density(
        &vertices,
        &tets,
        &vertices.iter().map(|vertex| vertex[0]).collect::<Vec<_>>(),
    )
    .unwrap();
    let cell = relax(&ramp, &[[0.0, 0.5, 0.5], [0.6, 0.5, 0.5]], |_| {}).cells[0];
    let energy = 0.3_f64.powi(4) / 4.0 + 0.045 / 6.0;
    assert_close([cell.mass, cell.centroid.unwrap()[0], cell.energy], [0.045, 0.2, energy], 1e-15);
    assert_close(
        [ramp.sample(100_000, 1).iter().map(|point| point[0] / 1e5).sum()],
        [2.0 / 3.0],
        0.003,
    );
}

#[test]
fn units_and_origin_do_not_matter() {
    let (sites, (vertices, tets)) = (solids::uniform(300, 1), cube(3));
    let expected = volumes(&relax(&solid(cube(3)), &sites, |_| {}));
    for (scale, shift) in [(1e-6, 0.0), (1e6, 0.0), (100.0, 4e6)] {
        let moved = |points: &[Point]| {
            points.iter().map(|point| point.map(|at| at * scale + shift)).collect::<Vec<_>>()
        };
        let found = relax(&solid((moved(&vertices), tets.clone())), &moved(&sites), |_| {});
        assert_close(
            volumes(&found).iter().map(|volume| volume / scale.powi(3)),
            expected.clone(),
            1e-11,
        );
    }
}

#[test]
fn tight_clusters_and_a_cell_of_a_thousand_faces_lose_no_volume() {
    for sites in [solids::clusters(3000, 3, 1e-9, 1), solids::centre_and_shell(1000, 1)] {
        let found = relax(&solid(cube(3)), &sites, |_| {});
        assert!(
            found.empty_cells == 0 && found.volume_error < 1e-10,
            "{} empty, {}",
            found.empty_cells,
            found.volume_error
        );
    }
}

#[test]
fn broken_input_is_refused_with_its_cause() {
    let (vertices, tets) = cube(4);
    let cause =
        |vertices: &[Point], tets: &[[u32; 4]]| Solid::new(vertices, tets).unwrap_err().to_string();
    assert!(cause(&vertices, &[[0, 1, 2, 999]]).contains("there are 125 vertices"));
    assert!(cause(&[[f64::NAN; 3]], &[]).contains("vertex 0"));
    assert!(cause(&vertices, &[]).contains("no volume"));
    assert!(cause(&vertices, &[tets.as_slice(), &tets[..1]].concat()).contains("listed twice"));

    let mut relaxer = Relaxer::new(Device::Cpu).unwrap();
    let mut run = |vertices: &[Point], tets: &[[u32; 4]], sites: &[Point]| {
        relaxer.run(&Solid::new(vertices, tets).unwrap(), sites, &options(|_| {}))
    };
    assert!(matches!(run(&vertices, &tets, &[]), Err(Error::Sites(_))));
    assert!(matches!(run(&vertices, &tets, &[[f64::INFINITY; 3]]), Err(Error::Sites(_))));

    let inner_vertices = vertices.iter().map(|vertex| vertex.map(|at| 0.25 + at / 2.0));
    let inner_tets = tets.iter().map(|tet| tet.map(|corner| corner + vertices.len() as u32));
    let nested: (Vec<_>, Vec<_>) = (
        vertices.iter().copied().chain(inner_vertices).collect(),
        tets.iter().copied().chain(inner_tets).collect(),
    );
    assert!(matches!(
        run(&nested.0, &nested.1, &solids::uniform(5000, 1)),
        Err(Error::VolumeMismatch(_))
    ));
}
