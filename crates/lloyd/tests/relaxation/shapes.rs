//! The cells' surfaces, neighbours and sections.

use std::collections::HashMap;

use glam::DVec3;
use gpuvision_lloyd::{Diagram, Solid};
use gpuvision_synthetic::solids::{self, cube, turned};

use crate::{Point, assert_close, relax, solid};

/// A grid whose walls lie on the tets' faces: upright, turned, and turned with some digits lost.
fn grids() -> Vec<(Solid, Vec<Point>)> {
    let (vertices, tets) = cube(4);
    let rounded = |points: &[Point], step: f64| {
        turned(points)
            .iter()
            .map(|point| point.map(|at| (at / step).round() * step))
            .collect::<Vec<_>>()
    };
    let askew = [1e-17, 1e-13, 1e-12].map(|step| {
        (solid((rounded(&vertices, step), tets.clone())), rounded(&solids::grid(4), step))
    });
    [(solid(cube(4)), solids::grid(4))].into_iter().chain(askew).collect()
}

#[test]
fn the_cells_of_a_grid_are_neighbours_across_faces_only() {
    for (cube, sites) in grids() {
        let pairs = Diagram::new(&cube, &sites, None).unwrap().neighbors();
        assert_close(pairs.iter().map(|pair| pair.area), [1.0 / 16.0; 144], 2e-11);
        assert_eq!([0, 1, 2].map(|pair| pairs[pair].sites), [[0, 1], [0, 4], [0, 16]]);
    }
}

#[test]
fn a_site_with_no_cell_has_no_neighbours() {
    let sites = [vec![[0.25, 0.5, 0.5], [1.25, 0.5, 0.5]], vec![[0.75, 0.5, 0.5]; 70]].concat();
    let pairs = Diagram::new(&solid(cube(2)), &sites, None).unwrap().neighbors();
    assert_eq!(pairs.iter().map(|pair| pair.sites).collect::<Vec<_>>(), [[0, 2]]);
}

#[test]
fn each_surface_is_closed_by_convex_polygons_and_holds_its_cells_volume() {
    let bar = solid(solids::bent_bar(2));
    let random = [5, 2000].map(|count| (bar.clone(), bar.sample(count, 1)));
    for (solid, sites) in grids().into_iter().chain(random) {
        let surfaces = Diagram::new(&solid, &sites, None).unwrap().surfaces().unwrap();
        let (mut enclosed, mut edges, mut start) = (vec![0.0; sites.len()], HashMap::new(), 0);
        for (&end, &site) in surfaces.ends.iter().zip(&surfaces.sites) {
            let polygon = &surfaces.corners[std::mem::replace(&mut start, end)..end];
            let at = |corner: u32| DVec3::from(surfaces.points[corner as usize]);
            let fan: Vec<DVec3> = polygon
                .windows(2)
                .map(|it| (at(it[0]) - at(polygon[0])).cross(at(it[1]) - at(polygon[0])))
                .collect();
            let up = fan.iter().sum::<DVec3>().normalize_or_zero();
            assert!(
                fan.iter().all(|triangle| triangle.dot(up) > -1e-10),
                "a polygon is not convex"
            );
            for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                enclosed[site as usize] += at(polygon[0]).dot(at(a).cross(at(b))) / 6.0;
                *edges.entry((a.min(b), a.max(b))).or_insert(0) += if a < b { 1 } else { -1 };
            }
        }
        assert_close(
            enclosed,
            relax(&solid, &sites, |_| {}).cells.iter().map(|cell| cell.volume),
            1e-11,
        );
        assert!(edges.values().all(|&unmatched| unmatched == 0), "{} sites", sites.len());
    }
}

#[test]
fn a_section_shows_the_power_cells_of_the_widest_plane() {
    let slab = solid(solids::cubes(4, |[_, y, z]| y < 0.5 && z < 0.25));
    let diagram =
        Diagram::new(&slab, &[[0.25, 0.25, 0.1], [0.75, 0.25, 0.1]], Some(&[0.25, 0.0])).unwrap();
    assert_eq!(diagram.section(4), ndarray::array![[1, 1, 1, 2], [1, 1, 1, 2]]);
}

#[test]
fn a_section_leaves_the_middle_when_that_is_a_gap() {
    let corners = solid(solids::cubes(4, |centre| {
        centre.iter().all(|&at| at < 0.25) || centre.iter().all(|&at| at > 0.75)
    }));
    assert_eq!(Diagram::new(&corners, &[[0.5; 3]], None).unwrap().section(8).sum(), 4);
}
