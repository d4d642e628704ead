//! The cell of each voxel.

use gpuvision_cuda::{Buffer, Gpu, Grid, Result, kernels};

use super::kernels::{SitesRef, SolidRef};
use super::trees::{Sites, Solid};
use crate::survey::{Detail, Survey};
use crate::tree::FAN;
use crate::voxels::Voxels;

/// The voxels of one warp along x, y and z. `TILE_X` and the next in `voxels.cu`.
const TILE: [u32; 3] = [8, 4, 4];

kernels! {
    "lloyd/voxels.ptx" {
        fn mark_inside(solid: SolidRef, voxels: Voxels, labels: &mut Buffer<u32>);
        fn name_voxels(sites: SitesRef, voxels: Voxels, is_box: u32, labels: &mut Buffer<u32>);
    }
}

pub(super) fn label(
    gpu: &Gpu,
    solid: &Solid,
    sites: &Sites,
    voxels: &Voxels,
) -> Result<Buffer<u32>> {
    let (kernels, mut labels) = (Kernels::on(gpu), gpu.zeros(voxels.len())?);
    let rows = if solid.is_box() { 0 } else { voxels.len() / voxels.counts[0] as usize };
    let tiles: usize =
        (0..3).map(|axis| voxels.counts[axis].div_ceil(TILE[axis]) as usize).product();
    let sites = sites.as_argument(Survey::of(Detail::None));
    // SAFETY: the trees outlive the launches, and there is a label for each voxel.
    unsafe {
        kernels.mark_inside(
            Grid::new(rows, FAN as u32),
            solid.as_argument(),
            *voxels,
            &mut labels,
        )?;
        kernels.name_voxels(
            Grid::new(tiles, FAN as u32),
            sites,
            *voxels,
            solid.is_box().into(),
            &mut labels,
        )?;
    }
    Ok(labels)
}
