//! The cells as a conforming mesh, and their edges.

use std::collections::{BTreeMap, HashMap};

use glam::DVec3;
use gpuvision_lloyd::{Diagram, Polyhedra, Solid};
use gpuvision_synthetic::solids::{self, cube, cubes, turned};

use crate::faces::crystals;
use crate::{
    Point, SLIVER, TILTED, UNIT, assert_close, boxed, nested, relax, shell, solid, surveyed,
    volumes,
};

/// Each polyhedron's polygons.
fn cells(mesh: &Polyhedra) -> Vec<Vec<&[u32]>> {
    let ranges =
        |ends: &[usize]| [0].iter().chain(ends).zip(ends).map(|(&a, &b)| a..b).collect::<Vec<_>>();
    let polygons: Vec<_> =
        ranges(&mesh.polygon_ends).into_iter().map(|it| &mesh.corners[it]).collect();
    ranges(&mesh.cell_ends).into_iter().map(|it| polygons[it].to_vec()).collect()
}

fn sides(polygon: &[u32]) -> Vec<[u32; 2]> {
    let mut sides: Vec<_> =
        polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]).collect();
    sides.sort_unstable();
    sides
}

/// Checks that the polyhedra are closed, have the cells' volumes, and share all of their walls that
/// have no shift. Returns them with the number of polygons in each wall.
#[track_caller]
fn conforming(solid: &Solid, sites: &[Point]) -> (Polyhedra, BTreeMap<[u32; 2], usize>) {
    let (mesh, found) = (
        Diagram::new(solid, sites, None).unwrap().polyhedra().unwrap(),
        relax(solid, sites, surveyed),
    );
    let (mut enclosed, mut alone, mut walls) =
        (vec![0.0; sites.len()], HashMap::new(), BTreeMap::new());
    for (polygons, &site) in cells(&mesh).iter().zip(&mesh.sites) {
        let mut forth: Vec<_> = polygons.iter().flat_map(|polygon| sides(polygon)).collect();
        let mut back: Vec<_> = forth.iter().map(|&[a, b]| [b, a]).collect();
        forth.sort_unstable();
        back.sort_unstable();
        assert!(forth == back, "cell {site} is open");
        for polygon in polygons {
            assert!(polygon.len() > 2 && sides(polygon).windows(2).all(|it| it[0][0] != it[1][0]));
            let at = |corner: u32| {
                DVec3::from(mesh.points[corner as usize]) - DVec3::from(sites[site as usize])
            };
            let up: DVec3 = sides(polygon).iter().map(|&[a, b]| at(a).cross(at(b)) / 2.0).sum();
            enclosed[site as usize] += up.dot(at(polygon[0])) / 3.0;
            let reversed: Vec<u32> = polygon.iter().rev().copied().collect();
            match alone.remove(&sides(&reversed)) {
                Some((other, _)) => *walls.entry([other, site]).or_insert(0) += 1,
                None => assert!(alone.insert(sides(polygon), (site, up.length())).is_none()),
            }
        }
    }
    assert_close(enclosed, volumes(&found), 2e-9);
    let shifted = found.neighbors.iter().flatten().filter(|wall| wall.shift != [0; 3]);
    let unshared =
        shifted.map(|wall| 2.0 * wall.area).chain(found.cells.iter().map(|it| it.boundary_area));
    assert_close([alone.values().map(|(_, area)| area).sum()], [unshared.sum()], 1e-6);
    (mesh, walls)
}

fn jittered(sites: &[Point], by: f64) -> Vec<Point> {
    let moved =
        |(site, step): (&Point, Point)| [0, 1, 2].map(|it| site[it] + by * (step[it] - 0.5));
    sites.iter().zip(solids::uniform(sites.len(), 3)).map(moved).collect()
}

#[test]
fn random_cells_conform_with_one_polygon_a_wall() {
    let sites = solids::uniform(300, 1);
    for solid in [boxed(UNIT, ""), boxed(UNIT, "xz"), solid(cube(3)), shell(cube(3))] {
        let (mesh, walls) = conforming(&solid, &sites);
        assert!(mesh.sites.into_iter().eq(0..300) && walls.values().all(|&polygons| polygons == 1));
    }
    for (solid, count) in
        [(boxed(SLIVER, "xyz"), 1), (boxed(SLIVER, "x"), 5), (boxed(TILTED, "xyz"), 60)]
    {
        conforming(&solid, &solid.sample(count, 1));
    }
    for count in [1, 5, 400] {
        conforming(&solid(solids::bent_bar(2)), &solids::uniform(count, 1));
        conforming(&shell(nested()), &solids::uniform(count, 1));
    }
}

#[test]
fn crystals_give_their_plain_cells() {
    for ((sites, index), jitter) in crystals(3).into_iter().zip([1e-15, 0.0, 1e-15, 0.0]) {
        let askew = (boxed(turned(&UNIT).try_into().unwrap(), "xyz"), turned(&sites));
        for (solid, sites) in [(boxed(UNIT, "xyz"), jittered(&sites, jitter)), askew] {
            for polygons in cells(&conforming(&solid, &sites).0) {
                let found = [3, 4, 5, 6, 7, 8]
                    .map(|it| polygons.iter().filter(|p| p.len() == it).count() as u32);
                assert_eq!(found, index);
            }
        }
    }
    assert_eq!(conforming(&boxed(UNIT, ""), &solids::grid(5)).0.points.len(), 216);
}

#[test]
fn nearly_degenerate_cells_conform_at_every_scale() {
    for (jitter, solid) in (6..17).flat_map(|digits| {
        [boxed(UNIT, "x"), solid(cube(2)), shell(nested())].map(|it| (0.1_f64.powi(digits), it))
    }) {
        conforming(&solid, &jittered(&solids::grid(4), jitter));
    }
}

#[test]
fn walls_in_the_surface_and_twins_leave_no_slivers() {
    let sites = [solids::grid(7), solids::grid(7)].concat();
    for solid in [solid(nested()), shell(nested())] {
        let (mesh, walls) = conforming(&solid, &sites);
        assert!(mesh.sites.len() == 244 && walls.values().all(|&polygons| polygons == 1));
    }
}

#[test]
fn each_piece_is_a_polyhedron_with_its_cavity_and_a_wall_with_a_hole_is_cut() {
    let (mesh, walls) = conforming(&shell(nested()), &[[0.1, 0.5, 0.5], [0.4, 0.51, 0.5]]);
    assert_eq!((mesh.sites, walls[&[0, 1]]), (vec![0, 1, 1], 2));
    let fork = solid(cubes(3, |[x, _, z]| z < 0.3 || (x - 0.5).abs() > 0.2));
    let (mesh, walls) = conforming(&fork, &[[0.5, 0.5, 0.2], [0.5, 0.5, 0.9]]);
    assert_eq!((mesh.sites, walls[&[0, 1]]), (vec![0, 1, 1], 2));
}

#[test]
fn bodies_that_touch_along_a_face_are_one() {
    let [(mut vertices, mut triangles), (more, others)] =
        [true, false].map(|is_left| solids::skin(cubes(2, |[x, _, _]| (x < 0.5) == is_left)));
    triangles.extend(others.iter().map(|corners| corners.map(|it| it + vertices.len() as u32)));
    vertices.extend(more);
    let (solid, sites) =
        (Solid::from_surface(&vertices, &triangles).unwrap(), solids::uniform(30, 1));
    assert_eq!(conforming(&solid, &sites).0.sites.len(), 30);
    assert_close(
        [relax(&solid, &sites, |_| {}).cells.iter().map(|it| it.boundary_area).sum()],
        [6.0],
        1e-12,
    );
}

#[test]
fn edges_come_once_and_only_from_walls() {
    let lengths = |solid: &Solid, sites: &[Point]| {
        let edges = Diagram::new(solid, sites, None).unwrap().edges().unwrap();
        let at = |end: u32| DVec3::from(edges.points[end as usize]);
        assert!(
            edges
                .segments
                .iter()
                .all(|&[a, b]| (at(a).midpoint(at(b)) - 0.5).abs().max_element() < 0.5 + 1e-9)
        );
        edges.segments.iter().map(|&[a, b]| at(a).distance(at(b))).collect::<Vec<_>>()
    };
    for solid in [boxed(UNIT, ""), solid(cube(3)), shell(cube(3))] {
        assert_close(lengths(&solid, &solids::grid(3)), [1.0 / 3.0; 108], 1e-10);
    }
    assert_close(lengths(&boxed(UNIT, "xyz"), &solids::grid(3)), [1.0 / 3.0; 81], 1e-14);
    // Four edges meet in a vertex, so by Euler's formula there are two for each wall less each
    // cell.
    let (torus, sites) = (boxed(UNIT, "xyz"), solids::uniform(200, 1));
    let walls = relax(&torus, &sites, surveyed).neighbors.unwrap().len();
    assert_eq!(lengths(&torus, &sites).len(), 2 * (walls - 200));
}
