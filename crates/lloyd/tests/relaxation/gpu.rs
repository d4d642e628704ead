//! The GPU's cells against the CPU's.

use gpuvision_lloyd::{Device, Method, Options, Relaxation, Relaxer, Solid, View};
use gpuvision_synthetic::solids::{self, cube, turned};

use crate::cases::degenerate;
use crate::faces::{assert_twins_keep_their_walls, crystals};
use crate::volumes::shares;
use crate::{
    Point, SLIVER, TILTED, UNIT, assert_close, boxed, nested, options, shell, solid, surveyed,
};

struct Devices([Relaxer; 2]);

impl Devices {
    fn open() -> Self {
        Self([Device::Cpu, Device::Cuda(0)].map(|device| Relaxer::new(device).unwrap()))
    }

    /// To 1e-9 of the mean cell's volume, and likewise for the other measures.
    #[track_caller]
    fn assert_agree(&mut self, solid: &Solid, sites: &[Point], options: &Options) {
        let [cpu, gpu] =
            self.0.each_mut().map(|relaxer| relaxer.run(solid, sites, options).unwrap());
        let counts = |found: &Relaxation| {
            (found.iterations, found.converged, found.empty_cells, found.outside_sites)
        };
        assert_eq!(counts(&gpu), counts(&cpu));
        assert!(gpu.volume_error < 1e-10, "{}", gpu.volume_error);

        let spacing = (solid.volume() / sites.len() as f64).cbrt();
        let measures = |found: &Relaxation| -> Vec<f64> {
            let of_cell = |(site, cell): (&Point, &gpuvision_lloyd::Cell)| {
                let moment = [0, 1, 2].map(|axis| {
                    cell.centroid.map_or(0.0, |at| at[axis] * cell.mass / spacing.powi(3))
                });
                let sizes = [
                    cell.volume / spacing.powi(3),
                    cell.mass / spacing.powi(3),
                    cell.boundary_area / spacing.powi(2),
                ];
                [site.map(|at| at / spacing), moment, sizes, [cell.energy / cpu.energy.abs(); 3]]
            };
            found.sites.iter().zip(&found.cells).flat_map(of_cell).flatten().collect()
        };
        assert_close(measures(&gpu), measures(&cpu), 1e-9);

        let surveys = |found: &Relaxation| {
            let (faces, walls) = (found.faces.iter().flatten(), found.neighbors.iter().flatten());
            let counts: Vec<_> = faces.clone().map(|faces| (faces.count, faces.index)).collect();
            let names: Vec<_> = walls.clone().map(|wall| (wall.sites, wall.shift)).collect();
            let areas = faces.map(|faces| faces.surface_area).chain(walls.map(|wall| wall.area));
            let areas = areas.chain(found.weights.iter().flatten().copied());
            ((counts, names), areas.map(|area| area / spacing.powi(2)).collect::<Vec<_>>())
        };
        let [on_cpu, on_gpu] = [&cpu, &gpu].map(surveys);
        assert!(on_gpu.0 == on_cpu.0, "the faces of {} sites differ", sites.len());
        assert_close(on_gpu.1, on_cpu.1, 1e-9);

        let again = self.0[1].run(solid, sites, options).unwrap();
        assert!(
            again.cells == gpu.cells && again.neighbors == gpu.neighbors,
            "a second run differs"
        );
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn degenerate_sites_agree_upright_and_turned() {
    let (mut devices, (vertices, tets)) = (Devices::open(), cube(4));
    let (upright, askew) =
        (solid((vertices.clone(), tets.clone())), solid((turned(&vertices), tets)));
    for sites in degenerate().into_iter().map(|(sites, _)| sites).chain([solids::grid(24)]) {
        devices.assert_agree(&upright, &sites, &options(|_| {}));
        devices.assert_agree(&askew, &turned(&sites), &options(|_| {}));
        devices.assert_agree(&upright, &sites, &options(surveyed));
        devices.assert_agree(&boxed(UNIT, ""), &sites, &options(surveyed));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn random_sites_agree_inside_and_around_a_bent_bar() {
    let (mut devices, bar) = (Devices::open(), solid(solids::bent_bar(6)));
    for count in [1, 31, 32, 33, 1024, 1025, 40_000] {
        devices.assert_agree(&bar, &bar.sample(count, 1), &options(|_| {}));
        devices.assert_agree(&bar, &solids::uniform(count, 1), &options(|_| {}));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn cells_that_overflow_the_first_launches_and_tight_clusters_agree() {
    let (mut devices, cube) = (Devices::open(), solid(cube(3)));
    for sites in [
        solids::centre_and_shell(100, 1),
        solids::centre_and_shell(5000, 1),
        solids::clusters(9000, 3, 1e-3, 1),
        solids::clusters(9000, 3, 1e-9, 1),
    ] {
        devices.assert_agree(&cube, &sites, &options(|_| {}));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn many_cells_that_rounding_could_mislead_agree() {
    let (mut devices, cube, grid) = (Devices::open(), solid(cube(1)), solids::grid(12));
    let nudged = |sites: &[Point], by: f64| -> Vec<Point> {
        let steps = solids::uniform(sites.len(), 2);
        let nudge = |(site, step): (&Point, Point)| [0, 1, 2].map(|it| site[it] + by * step[it]);
        sites.iter().zip(steps).map(nudge).collect()
    };
    for by in [1e-15, 1e-13, 3e-13, 1e-12, 1e-10] {
        devices.assert_agree(&cube, &nudged(&grid, by), &options(|_| {}));
    }
    let random = cube.sample(2000, 1);
    for by in [0.0, 1e-13, 1e-9] {
        let twins = [&random[..], &nudged(&random[..100], by)].concat();
        devices.assert_agree(&cube, &twins, &options(|_| {}));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn sites_agree_whose_neighbours_are_listed_in_several_launches() {
    let solid = boxed(UNIT, "x");
    Devices::open().assert_agree(&solid, &solids::uniform(270_001, 1), &options(|_| {}));
}

#[test]
#[ignore = "needs a CUDA device"]
fn weights_that_move_every_cell_off_its_site_agree() {
    let sites = solids::uniform(40_000, 1);
    let weights = sites.iter().map(|site| -0.2 * site[0]).collect();
    Devices::open().assert_agree(&solid(cube(3)), &sites, &options(|o| o.weights = Some(weights)));
}

#[test]
#[ignore = "needs a CUDA device"]
fn every_option_agrees() {
    let (mut devices, (vertices, tets)) = (Devices::open(), solids::bent_bar(4));
    let density: Vec<f64> = vertices.iter().map(|[x, y, _]| 0.1 + x * y).collect();
    for solid in [
        Solid::new(&vertices, &tets).unwrap(),
        Solid::with_density(&vertices, &tets, &density).unwrap(),
    ] {
        for count in [3, 200, 9000] {
            let weights: Vec<f64> =
                solids::uniform(count, 2).iter().map(|random| random[0] * 1e-3).collect();
            let changes: [&dyn Fn(&mut Options); 6] = [
                &surveyed,
                &|o| o.iterations = 3,
                &|o| (o.iterations, o.method) = (4, Method::Lbfgs),
                &|o| (o.iterations, o.weights) = (1, Some(weights.clone())),
                &|o| (o.iterations, o.keep_inside) = (2, true),
                &|o| (o.iterations, o.tolerance) = (9, 0.1),
            ];
            changes.iter().for_each(|change| {
                devices.assert_agree(&solid, &solid.sample(count, 1), &options(change))
            });
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn a_tiny_job_agrees() {
    // With one leaf of tets, the kernel for interior cells runs however few the sites are.
    let (mut devices, cube) = (Devices::open(), solid(cube(1)));
    let moving = options(|o| (o.iterations, o.method) = (2, Method::Lbfgs));
    devices.assert_agree(&cube, &solids::uniform(70, 1), &moving);
    devices.assert_agree(&cube, &solids::centre_and_shell(60, 1), &options(|_| {}));
    for solid in [cube, boxed(TILTED, "xy"), shell(solids::cube(1))] {
        devices.assert_agree(&solid, &solid.sample(20, 1), &options(|o| fitted(o, 20)));
    }
}

/// So closely that it does not matter by which steps.
fn fitted(options: &mut Options, count: usize) {
    surveyed(options);
    (options.volumes, options.volume_tolerance) = (Some(shares(count)), 1e-10);
}

#[test]
#[ignore = "needs a CUDA device"]
fn boxes_agree_from_one_atom_up() {
    let mut devices = Devices::open();
    for (vectors, periodic) in
        [(UNIT, "xyz"), (UNIT, ""), (TILTED, "xy"), (SLIVER, "xyz"), (SLIVER, "z")]
    {
        let solid = boxed(vectors, periodic);
        for count in [1, 2, 5, 300, 20_000] {
            let step = vectors[2].map(|at| if periodic.contains('z') { 3.0 * at } else { 0.0 });
            let shifted = |site: &Point| [0, 1, 2].map(|axis| site[axis] + step[axis]);
            let sites: Vec<Point> = solid.sample(count, 1).iter().map(shifted).collect();
            let area = (solid.volume() / count as f64).powf(2.0 / 3.0);
            let weights: Vec<f64> =
                solids::uniform(count, 2).iter().map(|it| area * it[0]).collect();
            let changes: [&dyn Fn(&mut Options); 5] = [
                &|_| {},
                &surveyed,
                &|o| (o.faces, o.weights) = (true, Some(weights.clone())),
                &|o| (o.neighbors, o.min_face_area, o.iterations) = (true, 0.1 * area, 1),
                &|o| (o.iterations, o.keep_inside) = (2, true),
            ];
            changes.iter().for_each(|it| devices.assert_agree(&solid, &sites, &options(it)));
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn the_faces_of_crystals_and_of_large_cells_agree() {
    let mut devices = Devices::open();
    let (upright, askew) = (boxed(UNIT, "xyz"), boxed(turned(&UNIT).try_into().unwrap(), "xyz"));
    for (sites, _) in [1, 3, 12].into_iter().flat_map(crystals) {
        devices.assert_agree(&upright, &sites, &options(surveyed));
        devices.assert_agree(&askew, &turned(&sites), &options(surveyed));
    }
    let (offset, repeated) = crate::boxes::repeated_atoms();
    devices.assert_agree(&offset, &repeated, &options(surveyed));
    for solid in [upright, boxed(UNIT, "x"), solid(cube(2))] {
        devices.assert_agree(&solid, &solids::centre_and_shell(700, 1), &options(surveyed));
        devices.assert_agree(&solid, &solids::clusters(3000, 3, 1e-2, 1), &options(surveyed));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn cells_in_surfaces_agree() {
    let (mut devices, (vertices, triangles)) = (Devices::open(), solids::wavy_ring(50));
    for solid in [Solid::from_surface(&vertices, &triangles).unwrap(), shell(nested())] {
        let random = [1, 30, 20_000].map(|count| solids::uniform(count, 1));
        for sites in random.into_iter().chain([solids::grid(7), solids::centre_and_shell(300, 1)]) {
            devices.assert_agree(&solid, &sites, &options(|_| {}));
            devices.assert_agree(&solid, &sites, &options(surveyed));
        }
        let sites = solid.sample(100, 1);
        devices.assert_agree(
            &solid,
            &sites,
            &options(|o| (o.iterations, o.keep_inside) = (2, true)),
        );
        devices.assert_agree(&solid, &sites, &options(|o| fitted(o, 100)));
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn twins_keep_their_walls_on_the_gpu() {
    assert_twins_keep_their_walls(Device::Cuda(0));
}

#[test]
#[ignore = "needs a CUDA device"]
fn fitted_weights_agree() {
    let mut devices = Devices::open();
    for solid in [boxed(TILTED, "xyz"), boxed(SLIVER, "x"), solid(solids::bent_bar(2))] {
        for (count, iterations) in [(1, 0), (2, 0), (200, 2), (3000, 0)] {
            let options = options(|o| {
                fitted(o, count);
                o.iterations = iterations;
            });
            devices.assert_agree(&solid, &solid.sample(count, 1), &options);
        }
    }
}

#[test]
#[ignore = "needs a CUDA device"]
fn sites_that_stay_on_the_gpu_go_on_where_they_were() {
    let (solid, sites) = (solid(cube(2)), ndarray::Array2::from(solids::uniform(300, 1)));
    let Devices([_, mut gpu]) = Devices::open();
    let mut relax = |sites: &View, steps| {
        let mut options = Options::default();
        options.iterations = steps;
        gpu.run_view(&solid, sites, &options, |_| std::ops::ControlFlow::Continue(())).unwrap()
    };
    let start = sites.view().insert_axis(ndarray::Axis(0)).into();
    let (_, halfway) = relax(&start, 2);
    assert_eq!(halfway.device(), Device::Cuda(0));
    let (resumed, whole) = (relax(&halfway.view(), 2).0, relax(&start, 4).0);
    assert_close(resumed.sites.into_flattened(), whole.sites.into_flattened(), 1e-12);
}
