//! Rows that are stored as differences, which compress better.

use tiff::tags::Predictor;

use crate::raster;

/// Turns a stored row into native-endian samples, of which `channels` make a pixel.
pub(super) fn restore(
    row: &mut [u8],
    predictor: Predictor,
    sample_len: usize,
    channels: usize,
    big_endian: bool,
) {
    if predictor == Predictor::FloatingPoint {
        // The row has the highest byte of every sample, then the next, in any file's byte order.
        accumulate::<1>(row, channels);
        let planes = row.to_vec();
        for (byte, plane) in planes.rchunks(row.len() / sample_len).enumerate() {
            row[byte..].iter_mut().step_by(sample_len).zip(plane).for_each(|(to, by)| *to = *by);
        }
    } else if big_endian {
        raster::swap_bytes(row, sample_len);
    }
    match (predictor, sample_len) {
        (Predictor::Horizontal, 1) => accumulate::<1>(row, channels),
        (Predictor::Horizontal, 2) => accumulate::<2>(row, channels),
        (Predictor::Horizontal, 4) => accumulate::<4>(row, channels),
        (Predictor::Horizontal, 8) => accumulate::<8>(row, channels),
        _ => {}
    }
    if cfg!(target_endian = "big") {
        raster::swap_bytes(row, sample_len);
    }
}

/// Replaces little-endian integers of `N` bytes by the running sum of their channel.
fn accumulate<const N: usize>(row: &mut [u8], channels: usize) {
    for channel in 0..channels {
        let mut sum = 0_u64;
        for sample in row.as_chunks_mut::<N>().0[channel..].iter_mut().step_by(channels) {
            sum = sum.wrapping_add(raster::unsigned(sample, false));
            sample.copy_from_slice(&sum.to_le_bytes()[..N]);
        }
    }
}
