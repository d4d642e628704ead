//! The cells' faces and walls.

use std::collections::BTreeMap;

use gpuvision_lloyd::{Device, Relaxer};
use gpuvision_synthetic::solids::{self, cube, turned};

use crate::{Point, UNIT, assert_close, boxed, options, relax, solid, surveyed};

/// Crystals of so many cubes a side in the unit cube, with their Voronoi indices.
pub(crate) fn crystals(cubes: usize) -> Vec<(Vec<Point>, [u32; 6])> {
    let fcc = vec![[0.0; 3], [0.0, 0.5, 0.5], [0.5, 0.0, 0.5], [0.5, 0.5, 0.0]];
    let diamond = fcc.iter().flat_map(|&at| [at, at.map(|it| it + 0.25)]).collect();
    let bases = [
        (vec![[0.0; 3]], [0, 6, 0, 0, 0, 0]),
        (vec![[0.0; 3], [0.5; 3]], [0, 6, 0, 8, 0, 0]),
        (fcc, [0, 12, 0, 0, 0, 0]),
        (diamond, [12, 0, 0, 4, 0, 0]),
    ];
    let atom = |at: Point, step: &Point| [0, 1, 2].map(|it| at[it] + step[it] / cubes as f64);
    let fill = |basis: &[Point]| {
        let cubes = solids::grid(cubes).into_iter();
        cubes.flat_map(|at| basis.iter().map(move |step| atom(at, step))).collect()
    };
    bases.into_iter().map(|(basis, index)| (fill(&basis), index)).collect()
}

/// Sixty sites, and then a twin of each.
fn twins(gap: f64) -> Vec<Point> {
    let (sites, steps) = (solids::uniform(60, 1), solids::uniform(60, 2));
    let twin =
        |(site, step): (&Point, Point)| [0, 1, 2].map(|it| site[it] + gap * (step[it] - 0.5));
    sites.iter().copied().chain(sites.iter().zip(steps).map(twin)).collect()
}

#[test]
fn crystals_have_their_index_when_turned_and_when_saved_with_nine_decimals() {
    let askew = boxed(turned(&UNIT).try_into().unwrap(), "xyz");
    for (sites, index) in [1, 3].into_iter().flat_map(crystals) {
        let saved: Vec<_> =
            turned(&sites).iter().map(|it| it.map(|at| (at * 1e9).round() / 1e9)).collect();
        for (solid, sites) in
            [(&boxed(UNIT, "xyz"), &sites), (&askew, &turned(&sites)), (&askew, &saved)]
        {
            let found = relax(solid, sites, surveyed);
            assert!(
                found.faces.unwrap().iter().all(|faces| faces.index == Some(index)),
                "{index:?}"
            );
            let faces = sites.len() * index.iter().sum::<u32>() as usize;
            assert_eq!(2 * found.neighbors.unwrap().len(), faces);
        }
    }
}

#[test]
fn coarser_rounding_adds_small_faces_but_loses_no_large_one() {
    let askew = boxed(turned(&UNIT).try_into().unwrap(), "xyz");
    let (sites, _) = &crystals(5)[2];
    for scale in [1e6, 1e7, 1e8] {
        let saved: Vec<_> =
            turned(sites).iter().map(|it| it.map(|at| (at * scale).round() / scale)).collect();
        let found = relax(&askew, &saved, |o| (o.faces, o.min_face_area) = (true, 1e-4));
        assert!(found.faces.unwrap().iter().all(|faces| faces.count == 12), "{scale}");
    }
}

#[test]
fn a_box_and_its_mesh_have_the_same_walls_but_only_the_boxs_sides_are_faces() {
    for sites in [solids::uniform(400, 1), solids::grid(4)] {
        let [in_box, in_mesh] =
            [boxed(UNIT, ""), solid(cube(4))].map(|it| relax(&it, &sites, surveyed));
        let [ours, theirs] = [in_box.neighbors.unwrap(), in_mesh.neighbors.unwrap()];
        assert!(ours.iter().map(|wall| wall.sites).eq(theirs.iter().map(|wall| wall.sites)));
        assert_close(ours.iter().map(|wall| wall.area), theirs.iter().map(|wall| wall.area), 1e-14);

        let both = in_box.faces.unwrap().into_iter().zip(in_mesh.faces.unwrap());
        for ((with_sides, without), cell) in both.zip(in_box.cells) {
            assert_close([with_sides.surface_area], [without.surface_area], 1e-13);
            let is_cut = cell.boundary_area > 0.0;
            assert_eq!(without.index, with_sides.index.filter(|_| !is_cut));
            assert_eq!(without.count < with_sides.count, is_cut);
        }
    }
}

#[test]
fn twins_keep_the_walls_that_they_have_when_farther_apart() {
    assert_twins_keep_their_walls(Device::Cpu);
}

pub(crate) fn assert_twins_keep_their_walls(device: Device) {
    for solid in [boxed(UNIT, "xyz"), solid(cube(2))] {
        let [near, far] = [1e-12, 1e-7].map(|gap| -> BTreeMap<_, _> {
            let found = Relaxer::new(device).unwrap().run(&solid, &twins(gap), &options(surveyed));
            found
                .unwrap()
                .neighbors
                .unwrap()
                .iter()
                .map(|it| ((it.sites, it.shift), it.area))
                .collect()
        });
        for name in near.keys().chain(far.keys()) {
            let [near, far] = [&near, &far].map(|walls| walls.get(name).copied().unwrap_or(0.0));
            assert_close([near], [far], 2e-3);
        }
    }
}

#[test]
fn small_faces_are_left_out_and_nothing_else_changes() {
    let (slab, sites) = (boxed(UNIT, "xy"), solids::uniform(200, 1));
    let all = relax(&slab, &sites, surveyed);
    let large = relax(&slab, &sites, |o| {
        surveyed(o);
        o.min_face_area = 0.004;
    });
    let mut expected = all.neighbors.unwrap();
    expected.retain(|wall| wall.area >= 0.004);
    assert_eq!((large.neighbors.unwrap(), large.cells), (expected, all.cells));
    let pairs: Vec<_> = all.faces.unwrap().into_iter().zip(large.faces.unwrap()).collect();
    assert!(pairs.iter().all(|(all, large)| all.surface_area == large.surface_area));
    assert!(pairs.iter().any(|(all, large)| all.count > large.count));
}
