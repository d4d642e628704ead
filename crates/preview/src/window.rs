//! The range of values that a preview shows.

/// This share of the values at each end is black or white, so that a few hot pixels do not count.
const CLIPPED: f64 = 0.002;

/// The values that are drawn black and white.
pub(crate) fn window(values: impl Iterator<Item = f64>) -> [f64; 2] {
    let mut finite: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    let Some(last) = finite.len().checked_sub(1) else { return [0.0; 2] };
    let mut clipping = |share: f64| {
        let rank = (share * last as f64) as usize;
        [rank, last - rank].map(|rank| *finite.select_nth_unstable_by(rank, f64::total_cmp).1)
    };
    match clipping(CLIPPED) {
        [black, white] if black < white => [black, white],
        // The few that differ are all there is to see.
        _ => clipping(0.0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hot_pixel_counts_only_on_a_blank_picture() {
        let with_hot_pixel =
            |value: fn(u32) -> u32| (0..2000).map(value).chain([60_000]).map(f64::from);
        assert_eq!(window(with_hot_pixel(|index| index % 10)), [0.0, 9.0]);
        assert_eq!(window(with_hot_pixel(|_| 7)), [7.0, 60_000.0]);
    }
}
