//! Numbers the given markers without gaps, by their ranks in a set with a bit for every label up to
//! the greatest.

use gpuvision_cuda::{Buffer, DeviceSamples, Grid, RankedSet, Result};

use super::kernels::Findings;
use super::{Cuda, Regions};
use crate::steps::Markers;

pub(super) fn number(cuda: &Cuda, samples: DeviceSamples) -> Result<Markers<Buffer<u32>>> {
    let (gpu, kernels, count) = (&cuda.gpu, &cuda.kernels, samples.count() as u32);
    let (mut labels, mut findings) = (gpu.alloc_output(samples.count())?, gpu.zeros(1)?);
    let grid = cuda.resident_grid();
    // SAFETY: there is a label for each sample.
    unsafe {
        kernels.read_markers(grid, samples.as_argument(), count, &mut labels, &mut findings)?
    };
    drop(samples);
    let Findings { greatest, not_first_invalid } = findings.get(0)?;
    if not_first_invalid != 0 {
        return Ok(Markers::Invalid(!not_first_invalid));
    }

    let mut present = RankedSet::empty(gpu, greatest as usize + 1)?;
    let (set, words) = (present.as_argument(), greatest / 32 + 1);
    // SAFETY: no label exceeds the greatest, and there is a name for each member of the set.
    unsafe {
        kernels.insert_markers(grid, &labels, count, set)?;
        kernels.count_markers(Grid::covering(words as usize), set, words)?;
        let mut names = gpu.zeros(present.rank()? as usize)?;
        kernels.number_markers(grid, set, count, &mut labels, &mut names)?;
        Ok(Markers::Numbered { markers: Regions { labels, count: names.len() as u32 - 1 }, names })
    }
}
