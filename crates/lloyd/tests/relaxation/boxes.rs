//! Cells in boxes, against those of the same sites and their images in a mesh.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3, IVec3};
use gpuvision_lloyd::{Diagram, Lattice, Method, Solid};
use gpuvision_synthetic::solids::{self, cube};

use crate::{Point, SLIVER, TILTED, UNIT, assert_close, boxed, relax, solid, surveyed, volumes};

/// The sites' images this many boxes each way, themselves first, with the shift of each.
fn images(sites: &[Point], edges: DMat3, reach: IVec3) -> (Vec<Point>, Vec<[i32; 3]>) {
    let along = |axis: usize| (0..=reach[axis]).chain(-reach[axis]..0);
    let shifts =
        along(0).flat_map(|x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])));
    let moved = |site: Point, shift| DVec3::from(site) + edges * IVec3::from(shift).as_dvec3();
    shifts
        .flat_map(|shift| sites.iter().map(move |&it| (moved(it, shift).to_array(), shift)))
        .unzip()
}

#[test]
fn cells_and_walls_are_those_among_explicit_images() {
    let jobs = [(TILTED, 40, 3), (TILTED, 3, 4), (SLIVER, 1, 15), (SLIVER, 2, 15)];
    for ((vectors, count, reach), periodic) in
        jobs.into_iter().flat_map(|job| ["xyz", "xz", "y", ""].map(|periodic| (job, periodic)))
    {
        let edges = DMat3::from_cols_array_2d(&vectors);
        let wraps = IVec3::from(['x', 'y', 'z'].map(|axis| i32::from(periodic.contains(axis))));
        // Some lie outside the box, along its periods.
        let place = |at: Point| edges * (DVec3::from(at) * (1.0 + 0.5 * wraps.as_dvec3()));
        let sites: Vec<Point> =
            solids::uniform(count, 1).into_iter().map(|it| place(it).into()).collect();
        let weights: Vec<f64> = solids::uniform(count, 2).iter().map(|it| 0.05 * it[0]).collect();
        let found = relax(&boxed(vectors, periodic), &sites, |o| {
            surveyed(o);
            o.weights = Some(weights.clone());
        });

        let (all, shifts) = images(&sites, edges, wraps * reach);
        let (margin, (corners, tets)) = ((wraps * (reach + 1)).as_dvec3(), cube(1));
        let grown =
            |&at: &Point| (edges * (DVec3::from(at) * (1.0 + 2.0 * margin) - margin)).into();
        let expected = relax(&solid((corners.iter().map(grown).collect(), tets)), &all, |o| {
            surveyed(o);
            o.weights = Some(weights.repeat(all.len() / count));
        });
        for (ours, theirs) in found.cells.iter().zip(&expected.cells) {
            let measures = |cell: &gpuvision_lloyd::Cell| {
                let sizes = [cell.volume, cell.energy, cell.boundary_area];
                sizes.into_iter().chain(cell.centroid.into_iter().flatten())
            };
            assert_close(measures(ours), measures(theirs), 1e-10);
        }
        let mut walls = BTreeMap::new();
        for wall in expected.neighbors.unwrap().iter().filter(|it| it.sites[0] < count as u32) {
            let [site, image] = wall.sites;
            let (neighbor, shift) = (image % count as u32, shifts[image as usize]);
            if (site, [0; 3]) < (neighbor, shift) {
                walls.insert(([site, neighbor], shift), wall.area);
            }
        }
        // A wall with an image of itself may be named from either side.
        let name = |[a, b]: [u32; 2], shift: [i32; 3]| {
            ([a, b], if a == b { shift.max(shift.map(|steps| -steps)) } else { shift })
        };
        let ours = found.neighbors.unwrap();
        let ours: BTreeMap<_, _> =
            ours.iter().map(|it| (name(it.sites, it.shift), it.area)).collect();
        assert!(ours.keys().eq(walls.keys()), "{count} in {periodic}: {ours:?} and {walls:?}");
        assert_close(ours.into_values(), walls.into_values(), 1e-10);
    }
}

#[test]
fn one_atom_in_a_cube_has_six_faces_and_three_walls() {
    let found = relax(&boxed(UNIT, "xyz"), &[[0.9, 0.2, -7.0]], surveyed);
    assert_close(found.cells[0].centroid.unwrap(), [0.9, 0.2, -7.0], 1e-15);
    assert_eq!(found.faces.unwrap()[0].index, Some([0, 6, 0, 0, 0, 0]));
    let walls: Vec<_> = found.neighbors.unwrap().iter().map(|it| (it.shift, it.area)).collect();
    assert_eq!(walls, [([0, 0, 1], 1.0), ([0, 1, 0], 1.0), ([1, 0, 0], 1.0)]);
}

#[test]
fn an_atom_on_both_sides_of_a_box_has_one_cell() {
    let sites = [[3.61, 1.0, 1.0], [1.805, 1.0, 1.0], [0.0, 1.0, 1.0]];
    let found = relax(&boxed(UNIT.map(|it| it.map(|at| 3.61 * at)), "xyz"), &sites, surveyed);
    assert_close(volumes(&found), [0.5, 0.5, 0.0].map(|it| it * 3.61_f64.powi(3)), 1e-13);
    let walls = found.neighbors.unwrap();
    let between = walls.iter().filter(|wall| wall.sites[0] != wall.sites[1]);
    let between: Vec<_> = between.map(|wall| (wall.sites, wall.shift)).collect();
    assert_eq!(between, [([0, 1], [0, 0, 0]), ([0, 1], [1, 0, 0])]);
}

/// A cell of an fcc crystal with its 14 atoms, whose images miss each other by rounding.
pub(crate) fn repeated_atoms() -> (Solid, Vec<Point>) {
    let (places, vectors) = ([0.1, 1.9075, 3.715], UNIT.map(|it| it.map(|at| (3.715 - 0.1) * at)));
    let atoms = ndarray::indices([3; 3]).into_iter().filter(|(x, y, z)| (x + y + z) % 2 == 0);
    let solid = Solid::from_lattice(Lattice { origin: [0.1; 3], vectors, periodic: [true; 3] });
    (solid.unwrap(), atoms.map(|(x, y, z)| [places[x], places[y], places[z]]).collect())
}

#[test]
fn images_that_differ_by_rounding_coincide() {
    let (solid, atoms) = repeated_atoms();
    let found = relax(&solid, &atoms, surveyed);
    assert_eq!((found.empty_cells, found.neighbors.unwrap().len()), (10, 24));
}

#[test]
fn only_sites_that_move_are_wrapped_and_shifts_follow_them() {
    let (slab, edges) = (boxed(TILTED, "xy"), DMat3::from_cols_array_2d(&TILTED));
    let mut sites: Vec<Point> =
        slab.sample(60, 1).iter().map(|&[x, y, z]| [x + 5.0, y, z]).collect();
    sites.push(sites[0]);
    for method in [Method::Lloyd, Method::Lbfgs] {
        let weights = [vec![0.0; 60], vec![-9.0]].concat();
        let found = relax(&slab, &sites, |o| {
            surveyed(o);
            (o.iterations, o.method, o.weights) = (8, method, Some(weights.clone()));
        });
        let is_in_box = |site: &Point| {
            ((edges.inverse() * DVec3::from(*site)) - 0.5).abs().max_element() <= 0.5
        };
        assert!(found.sites[..60].iter().all(is_in_box) && found.sites[60] == sites[60]);
        let again = Diagram::new(&slab, &found.sites, Some(&weights)).unwrap().neighbors();
        assert_eq!(found.neighbors.unwrap(), again);
    }
}

#[test]
fn surfaces_lie_beside_their_sites_and_a_section_wraps() {
    let (ring, sites) = (boxed(UNIT, "x"), [[3.0, 0.5, 0.5], [0.5, 0.5, 0.5]]);
    let diagram = Diagram::new(&ring, &sites, None).unwrap();
    let surfaces = diagram.surfaces().unwrap();
    assert_eq!((surfaces.ends.len(), surfaces.points.len()), (12, 16));
    assert!(surfaces.points[..8].iter().all(|point| (point[0] - 3.0).abs() == 0.25));
    assert_eq!(diagram.section(4).row(0).to_vec(), [1, 2, 2, 1]);
}

#[test]
fn a_flat_or_endless_box_is_refused() {
    let cause = |vectors| {
        let lattice = Lattice { origin: [0.0; 3], vectors, periodic: [true; 3] };
        Solid::from_lattice(lattice).unwrap_err().to_string()
    };
    assert!(cause([UNIT[0], UNIT[1], [1.0, 1.0, 0.0]]).contains("no volume"));
    assert!(cause([UNIT[0], UNIT[1], [0.0, 0.0, f64::NAN]]).contains("finite"));
    assert!(Diagram::new(&boxed(UNIT, "x"), &[[1e12, 0.0, 0.0]], None).is_err());
}
