//! Eight neighbours, consecutive labels, all measurements and the label image.

use anyhow::Result;
use gpuvision_formats::image::write_png;
use gpuvision_lanecc::{Labeler, Options, Samples};
use gpuvision_synthetic::masks;
use ndarray::{Array2, Axis};

use super::inputs::Named;
use crate::case::{Case, On};
use crate::options::Bench;

const SIDE: usize = 8192;
pub(super) const USUAL: &str = "8192² in blocks of 4";

pub(super) const MASKS: [Named<Array2<u8>>; 8] = [
    ("8192² in single pixels", || masks::blocks(SIDE, SIDE, 1, 0.5, 1)),
    (USUAL, || masks::blocks(SIDE, SIDE, 4, 0.5, 1)),
    ("8192² in blocks of 16", || masks::blocks(SIDE, SIDE, 16, 0.5, 1)),
    ("8192² spiral", || masks::spiral(SIDE)),
    ("8192² checkerboard", || masks::checkerboard(SIDE)),
    ("8192² all set", || Array2::from_elem((SIDE, SIDE), 255)),
    ("8192² isolated dots", || masks::dots(SIDE)),
    ("1280x720 road", || masks::road(1280, 720, 1)),
];

pub(super) fn run(bench: &Bench) -> Result<()> {
    for (name, mask) in MASKS {
        let Some(case) = bench.case(&format!("lanecc, {name}"))? else { continue };
        let (pixels, target) = (mask(), if name == USUAL { 0.5 } else { 3.0 });
        let mask = saved(&case, pixels.clone())?;
        case.kernels(&[On::Gpu(Some(target)), On::Cpu], Labeler::new, |labeler| {
            let found = labeler.run(&mask, &with_labels())?;
            Ok((found.timings, format!("{} components", found.components.len())))
        })?;
        if name == USUAL {
            case.save("mask.png", |file| write_png(file, pixels.insert_axis(Axis(2)).view()))?;
            case.command(&["lanecc", "mask.png"], None)?;
            case.package(&["label", "cupy", "cuda", "mask.npy"], Some(0.8))?;
            case.package(&["label", "numpy", "cuda", "mask.npy"], None)?;
            case.package(&["label", "numpy", "cpu", "mask.npy"], None)?;
            case.peer("label_gpu.py", &["mask.npy"])?;
        }
    }
    Ok(())
}

pub(super) fn with_labels() -> Options {
    let mut options = Options::default();
    options.labels = true;
    options
}

/// Saves it for the peers, and returns it as a picture.
pub(super) fn saved(case: &Case, mask: Array2<u8>) -> Result<Samples> {
    case.save_volume("mask.npy", &mask.clone().insert_axis(Axis(0)).into())?;
    Ok(mask.insert_axis(Axis(2)).into())
}
