//! Atoms and grains in a periodic box.

use std::io::{self, Write};

use anyhow::Result;
use gpuvision_lloyd::front::Shares;
use gpuvision_lloyd::{Lattice, Options, Relaxer, Solid};
use gpuvision_synthetic::solids::uniform;

use super::lloyd::moving;
use crate::case::{Case, On};
use crate::options::Bench;

const MILLION: usize = 1_000_000;
const FACES: [&str; 9] =
    ["lloyd", "a.dump", "-n", "0", "--faces", "--table", "a.csv", "-o", "/dev/null"];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let with_faces = || {
        let mut options = moving(0);
        options.faces = true;
        options
    };
    if let Some(case) = bench.case("atoms, the faces of 1 M")? {
        evaluate(&case, &[On::Gpu(Some(25.0)), On::Cpu], MILLION, &with_faces())?;
        case.save("a.dump", |file| file.write_all(&dump(MILLION, 1)?))?;
        case.command(&FACES, Some(800.0))?;
    }
    if let Some(case) =
        bench.case("atoms, the faces of 1 M with radii of up to half their spacing")?
    {
        let mut options = with_faces();
        options.weights =
            Some(uniform(MILLION, 2).iter().map(|it| (5e-3 * it[0]).powi(2)).collect());
        evaluate(&case, &[On::Gpu(None), On::Cpu], MILLION, &options)?;
    }
    if let Some(case) = bench.case("atoms, 1,000 frames of 10,000")? {
        let frames: Vec<_> = (0..10).map(|seed| dump(10_000, seed)).collect::<Result<_, _>>()?;
        case.save("a.dump", |file| {
            frames.iter().cycle().take(1000).try_for_each(|it| file.write_all(it))
        })?;
        case.once().command_on_gpu(&[&FACES[..], &["--frames", "all"]].concat(), 4000.0)?;
    }
    for (count, target) in [(100_000, 500.0), (MILLION, 6000.0)] {
        let Some(case) = bench.case(&format!("atoms, {count} grains of lognormal volumes"))? else {
            continue;
        };
        let mut options = moving(0);
        options.volumes = Some(Shares::Lognormal(0.8).draw(count, 1));
        evaluate(&case, &[On::Gpu(Some(target))], count, &options)?;
    }
    Ok(())
}

pub(super) fn periodic_cube() -> Result<Solid> {
    let vectors = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    Ok(Solid::from_lattice(Lattice { origin: [0.0; 3], vectors, periodic: [true; 3] })?)
}

fn evaluate(case: &Case, places: &[On], count: usize, options: &Options) -> Result<()> {
    let (solid, sites) = (periodic_cube()?, uniform(count, 1));
    case.kernels(places, Relaxer::new, |relaxer| {
        let found = relaxer.run(&solid, &sites, options)?;
        Ok((found.timings, format!("volume off by {:.0e}", found.volume_error)))
    })
}

/// One frame.
fn dump(count: usize, seed: u64) -> io::Result<Vec<u8>> {
    let bounds = "ITEM: BOX BOUNDS pp pp pp\n0 1\n0 1\n0 1";
    let head = format!("ITEM: TIMESTEP\n{seed}\nITEM: NUMBER OF ATOMS\n{count}\n{bounds}\n");
    let mut text = (head + "ITEM: ATOMS id x y z\n").into_bytes();
    write_atoms(&mut text, count, seed).map(|()| text)
}

pub(super) fn write_atoms(out: &mut impl Write, count: usize, seed: u64) -> io::Result<()> {
    let mut atoms = (1..).zip(uniform(count, seed));
    atoms.try_for_each(|(id, [x, y, z])| writeln!(out, "{id} {x:.7} {y:.7} {z:.7}"))
}
