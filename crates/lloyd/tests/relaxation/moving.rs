//! The iteration.

use std::ops::ControlFlow;

use gpuvision_lloyd::{Device, Method, Relaxer};
use gpuvision_synthetic::solids::{self, cube};

use crate::{assert_close, options, relax, solid};

#[test]
fn a_step_moves_each_site_to_its_centroid_and_leaves_one_with_no_cell() {
    let found = relax(&solid(cube(2)), &[[0.1, 0.2, 0.3], [0.5, 0.2, 0.3], [9.0, 0.2, 0.3]], |o| {
        o.iterations = 1
    });
    assert_close(found.sites.concat(), [0.15, 0.5, 0.5, 0.65, 0.5, 0.5, 9.0, 0.2, 0.3], 1e-14);
}

#[test]
fn the_tolerance_stops_a_run_unless_it_is_zero() {
    let run = |tolerance| {
        relax(&solid(cube(1)), &[[0.1, 0.5, 0.5], [0.5, 0.5, 0.5]], |o| {
            (o.iterations, o.tolerance) = (30, tolerance)
        })
    };
    // The wall starts 0.2 from the middle, and each step halves that.
    assert_eq!((run(1e-3).iterations, run(1e-3).converged), (7, true));
    assert_eq!((run(0.0).iterations, run(0.0).converged), (30, false));
}

#[test]
fn lbfgs_never_raises_the_energy_and_beats_three_times_as_many_lloyd_steps() {
    let (cube, sites, mut energies) = (solid(cube(1)), solids::uniform(200, 1), Vec::new());
    let lbfgs = options(|o| (o.iterations, o.method) = (40, Method::Lbfgs));
    let run =
        Relaxer::new(Device::Cpu).unwrap().run_with_progress(&cube, &sites, &lbfgs, |progress| {
            energies.push(progress.energy);
            ControlFlow::Continue(())
        });
    assert!(energies.len() == 41 && energies.is_sorted_by(|earlier, later| later <= earlier));
    assert!(run.unwrap().energy < relax(&cube, &sites, |o| o.iterations = 120).energy);
}

#[test]
fn a_centroid_in_a_gap_is_counted_or_brought_to_the_nearest_point() {
    let ends = solid(solids::cubes(8, |[x, _, _]| !(0.25..0.875).contains(&x)));
    let run = |keep_inside| {
        relax(&ends, &[[0.1, 0.1, 0.1]], |o| (o.iterations, o.keep_inside) = (1, keep_inside))
    };
    assert_eq!((run(false).outside_sites, run(true).outside_sites), (1, 0));
    assert_close(run(true).sites[0], [0.25, 0.5, 0.5], 1e-14);
}

#[test]
fn a_site_that_is_held_at_the_surface_converges() {
    let ends = solid(solids::cubes(8, |[x, _, _]| !(0.25..0.875).contains(&x)));
    let found =
        relax(&ends, &[[0.1; 3]], |o| (o.iterations, o.tolerance, o.keep_inside) = (9, 1e-3, true));
    assert_eq!((found.iterations, found.converged), (1, true));
}

#[test]
fn lbfgs_throws_no_site_of_a_cluster_out_of_the_solid() {
    for seed in 0..4 {
        let found = relax(&solid(cube(1)), &solids::clusters(200, 1, 0.01, seed), |o| {
            (o.iterations, o.method) = (40, Method::Lbfgs)
        });
        assert_eq!(found.empty_cells, 0);
    }
}

#[test]
fn a_stopped_run_returns_the_sites_that_it_showed_last() {
    let (mut shown, options) = (Vec::new(), options(|o| (o.iterations, o.show_sites) = (99, true)));
    let found = Relaxer::new(Device::Cpu).unwrap().run_with_progress(
        &solid(cube(1)),
        &solids::uniform(9, 1),
        &options,
        |progress| {
            shown = progress.sites.unwrap().to_vec();
            if progress.iteration < 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    assert_eq!(found.map(|found| (found.iterations, found.sites)).unwrap(), (2, shown));
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let bar = solid(solids::bent_bar(2));
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            relax(&bar, &bar.sample(5000, 1), |o| (o.iterations, o.method) = (2, Method::Lbfgs))
        })
    });
    assert!(one.sites == three.sites && one.energy == three.energy);
}
