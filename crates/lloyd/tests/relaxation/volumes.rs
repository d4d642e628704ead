//! Weights that are fitted to volumes.

use std::ops::ControlFlow::{Break, Continue};

use gpuvision_lloyd::{Device, Method, Options, Relaxation, Relaxer, Solid};
use gpuvision_synthetic::solids;

use crate::{Point, SLIVER, TILTED, UNIT, assert_close, boxed, options, relax, solid, volumes};

/// They span a factor of 100.
pub(crate) fn shares(count: usize) -> Vec<f64> {
    solids::uniform(count, 7).iter().map(|random| 100_f64.powf(random[0])).collect()
}

/// Fits, and measures the cells of the result again.
#[track_caller]
fn assert_fits(solid: &Solid, sites: &[Point], set: impl Fn(&mut Options)) -> Relaxation {
    let (shares, tolerance) = (shares(sites.len()), options(&set).volume_tolerance);
    let found = relax(solid, sites, |o| {
        set(o);
        o.volumes = Some(shares.clone());
    });
    let again = relax(solid, &found.sites, |o| o.weights = found.weights.clone());
    let scale = solid.volume() / shares.iter().sum::<f64>();
    for volumes in [volumes(&again), found.target_volumes.clone().unwrap()] {
        let ratios = volumes.iter().zip(&shares).map(|(volume, share)| volume / (scale * share));
        assert_close(ratios, vec![1.0; sites.len()], 1.01 * tolerance);
    }
    found
}

#[test]
fn each_cell_gets_its_share_of_a_box_or_a_mesh() {
    let boxes = [boxed(TILTED, "xyz"), boxed(TILTED, ""), boxed(SLIVER, "xz")];
    for solid in boxes.into_iter().chain([solid(solids::bent_bar(2))]) {
        for count in [1, 2, 300] {
            let sites = solid.sample(count, 1);
            assert_eq!(assert_fits(&solid, &sites, |o| o.volume_tolerance = 1e-9).sites, sites);
        }
    }
}

#[test]
fn sites_may_be_clustered_or_outside_and_the_solid_in_parts() {
    let scaled = |scale: f64, shift: f64| -> Vec<Point> {
        solids::uniform(80, 1).iter().map(|site| site.map(|at| scale * at + shift)).collect()
    };
    let ends = solid(solids::cubes(4, |[x, _, _]| !(0.25..0.75).contains(&x)));
    assert_fits(&ends, &ends.sample(80, 1), |_| {});
    for solid in [boxed(UNIT, ""), boxed(UNIT, "y"), solid(solids::cube(2))] {
        assert_fits(&solid, &scaled(0.01, 0.0), |_| {});
        assert_fits(&solid, &scaled(1e-5, 0.3), |_| {});
        assert_fits(&solid, &scaled(3.0, -1.0), |_| {});
    }
}

#[test]
fn moving_sites_lower_the_energy_and_keep_their_volumes() {
    let (solid, sites) = (boxed(UNIT, "xyz"), solids::uniform(100, 1));
    let energies = [(0, Method::Lloyd), (20, Method::Lloyd), (20, Method::Lbfgs)]
        .map(|moves| assert_fits(&solid, &sites, |o| (o.iterations, o.method) = moves).energy);
    assert!(energies.is_sorted_by(|a, b| a > b), "{energies:?}");
}

#[test]
fn a_fit_can_be_stopped() {
    let options = options(|o| (o.volumes, o.iterations) = (Some(shares(50)), 9));
    let stopped_after = |evaluations: usize| {
        let (solid, sites, mut seen) = (boxed(UNIT, "xyz"), solids::uniform(50, 1), 0);
        Relaxer::new(Device::Cpu).unwrap().run_with_progress(&solid, &sites, &options, |progress| {
            seen += usize::from(!progress.is_repeated);
            if progress.is_repeated && seen == evaluations { Break(()) } else { Continue(()) }
        })
    };
    assert!(stopped_after(0).unwrap_err().to_string().contains("stopped"));
    assert_eq!(stopped_after(2).unwrap().iterations, 1);
}

#[test]
fn what_cannot_be_fitted_is_explained() {
    let cause = |sites: &[Point], shares: &[f64], tolerance| {
        let options =
            options(|o| (o.volumes, o.volume_tolerance) = (Some(shares.into()), tolerance));
        let run = Relaxer::new(Device::Cpu).unwrap().run(&boxed(UNIT, "x"), sites, &options);
        run.unwrap_err().to_string()
    };
    let sites = [[0.25, 0.5, 0.5], [0.5; 3], [1.25, 0.5, 0.5]];
    assert!(cause(&sites, &[1.0; 3], 1e-4).contains("sites 0 and 2 coincide"));
    assert!(cause(&sites, &[1.0; 2], 1e-4).contains("2 volumes for 3 sites"));
    assert!(cause(&sites, &[1.0, 0.0, 1.0], 1e-4).contains("site 1 is 0"));
    assert!(cause(&solids::uniform(50, 1), &shares(50), 1e-20).contains("`volume_tolerance`"));
}
