//! What the command and the Python package share: the checks, the estimates and the empty tables.

use gpuvision_interface::{Cost, Mistake, Needs};
use gpuvision_regions::{Connectivity, Frame, Lattice};

use crate::columns::{Facts, Need, Selection};
use crate::{Columns, Labelled, Options, contact};

/// The tables of the regions and of the contacts with no rows, where an image has one channel. It
/// refuses a column that no number of channels would give.
pub fn empty_tables(options: &Options, has_image: bool) -> Result<[Columns; 2], Mistake> {
    let channels = match (has_image, &options.columns) {
        (true, Some(_)) => usize::MAX,
        _ => has_image.into(),
    };
    let frame =
        Frame { lattice: Lattice::new((1, 1, 1), Connectivity::Corners), spacing: [1.0; 3] };
    let regions = Selection::new(options.columns.as_deref(), channels)?.table(&Facts::new(
        frame,
        None,
        vec![0],
    ));
    Ok([regions, contact::table(&[], frame, true)])
}

/// The tables come on top of the memory, and are not known before the work.
pub fn cost(input: &Labelled, options: &Options) -> Cost {
    let (depth, height, width) = input.labels.dim();
    let voxels = (depth * height * width) as u64;
    let selection = Selection::new(options.columns.as_deref(), input.channels.len());
    let needs = |need| selection.as_ref().is_ok_and(|selection| selection.needs(need));
    let distances = u64::from(options.contacts || needs(Need::Depth));
    let walks =
        u64::from(needs(Need::Surface)) + u64::from(options.contacts || needs(Need::Neighbors));
    let passes = (1 + input.channels.len() as u64 + walks + 5 * distances) * voxels;

    let images = input.channels.iter().map(|channel| channel.samples.bytes() as u64);
    let (copied, largest) = (images.clone().sum::<u64>(), images.max().unwrap_or(0));
    let labels = input.labels.bytes() as u64;
    Cost {
        core_seconds: 6e-9 * passes as f64,
        most_cores: usize::MAX,
        gpu_seconds: Cost::on_gpu(3e-11 * passes as f64, labels + copied),
        needs: Needs {
            on_cpu: (4 + 8 * distances) * voxels,
            on_gpu: 4 * voxels + labels.max(largest).max(20 * distances * voxels),
            beside_gpu: 0,
        },
    }
}
