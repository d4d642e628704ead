//! Paints the label image.

use gpuvision_cuda::DeviceArray;
use gpuvision_samples::Rect;
use rayon::prelude::*;

use super::connect::Joined;

pub(super) fn paint(strips: &[Joined], roi: Rect, size: [u32; 2]) -> DeviceArray<u32> {
    let [width, height] = size.map(|side| side as usize);
    let mut labels = vec![0; width * height];
    let bands = labels[roi.y as usize * width..].par_chunks_mut(strips[0].strip.rows.len() * width);
    bands.zip(strips).for_each(|(band, joined)| {
        for (row, pixels) in (0..joined.strip.rows.len()).zip(band.chunks_mut(width)) {
            for ([start, end], label) in joined.row(row) {
                pixels[(roi.x + start) as usize..(roi.x + end) as usize].fill(label);
            }
        }
    });
    DeviceArray::on_host(labels, (height, width, 1))
}
