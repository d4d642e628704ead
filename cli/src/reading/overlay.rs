//! What was read of a mask, markers or an image.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use gpuvision_formats::volume::{Geometry, Volume};

/// A mask or markers have one channel.
pub(crate) struct Overlay {
    pub(crate) path: PathBuf,
    pub(crate) channels: Vec<Volume>,
}

impl Overlay {
    /// Refuses one whose part was cut from another size than the input's, which the parts hide.
    pub(crate) fn check_cut_like(&self, input: &Volume) -> Result<()> {
        let whole = |it: &Volume| it.geometry.whole_dim().unwrap_or(it.samples.dim());
        let is_cut = |it: &Volume| it.geometry.whole_dim().is_some();
        let (own @ (z, y, x), (depth, height, width)) = (whole(&self.channels[0]), whole(input));
        ensure!(
            own == whole(input) || !(is_cut(input) || is_cut(&self.channels[0])),
            "{}: it is {x}x{y}x{z} and the input {width}x{height}x{depth}; resample one to the \
             other's grid",
            self.path.display()
        );
        Ok(())
    }

    /// A warning if its own frame puts its voxels elsewhere than this one does.
    pub(crate) fn misplaced_in(&self, frame: &Geometry) -> Option<String> {
        (!self.channels[0].geometry.lies_on(frame)).then(|| {
            format!(
                "{} has another orientation, origin or spacing, and was applied voxel by voxel; \
                 resample it if that is wrong",
                self.path.display()
            )
        })
    }
}
