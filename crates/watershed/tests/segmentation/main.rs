//! The CPU's regions against literal cases and brute-force definitions, and the GPU's against the
//! CPU's.

mod auto;
mod cases;
mod definition;
mod gpu;
mod properties;

use gpuvision_watershed::{Connectivity, Device, Options, Segmentation, Segmenter, Volume};

const CONNECTIVITIES: [Connectivity; 3] =
    [Connectivity::Faces, Connectivity::Edges, Connectivity::Corners];

fn options(set: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    set(&mut options);
    options
}

fn segment(volume: &Volume, options: &Options) -> Segmentation {
    Segmenter::new(Device::Cpu).unwrap().run(volume, options).unwrap()
}
