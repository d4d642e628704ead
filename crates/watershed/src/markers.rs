//! Given markers, numbered without gaps so that a table can have an entry for each.

use std::collections::BTreeSet;

use gpuvision_samples::{Sample, Samples, raster_order, with_samples};
use rayon::prelude::*;

use crate::Error;

const CHUNK: usize = 1 << 16;

pub(crate) struct Markers {
    /// Each voxel's index in `names`.
    pub(crate) numbers: Vec<u32>,
    /// 0, then the labels that occur, rising.
    pub(crate) names: Vec<u32>,
}

impl Markers {
    pub(crate) fn new(samples: &Samples) -> Result<Self, Error> {
        with_samples!(samples, array => Self::number(&raster_order(array)))
    }

    fn number<T: Sample>(labels: &[T]) -> Result<Self, Error> {
        let as_label = |sample: &T| sample.to_f64() as u32;
        if let Some(bad) =
            labels.par_iter().find_first(|&sample| f64::from(as_label(sample)) != sample.to_f64())
        {
            return Err(Error::Markers(format!(
                "markers are whole numbers from 0 to {}, and one is {bad}",
                u32::MAX
            )));
        }
        let in_chunk = |chunk: &[T]| {
            chunk.chunk_by(T::eq).map(|run| as_label(&run[0])).collect::<BTreeSet<_>>()
        };
        let mut names: Vec<u32> =
            labels.par_chunks(CHUNK).flat_map_iter(in_chunk).chain([0]).collect();
        names.par_sort_unstable();
        names.dedup();

        let number =
            |label| if label == 0 { 0 } else { names.partition_point(|&name| name < label) as u32 };
        let numbers = labels.par_iter().map(as_label).map(number).collect();
        Ok(Self { numbers, names })
    }
}
