//! A component's exact sums, and the measurements that follow from them.

use bytemuck::{Pod, Zeroable};
use gpuvision_samples::Rect;

/// One connected component. Coordinates have x to the right, y down and pixel centres at integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Component(Sums);

/// `Sums` in `kernels/lanecc/sums.cuh`. All zero is the empty component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sums {
    sum_x: u64,
    sum_y: u64,
    /// The sums of x², xy and y² take 96 bits in a very wide or tall image.
    second_low: [u64; 3],
    second_high: [u32; 3],
    area: u32,
    first_x: u32,
    top: u32,
    /// Inverted, so that it grows from zero as the other bounds do.
    not_left: u32,
    right: u32,
    bottom: u32,
    padding: u32,
}

/// The ellipse with a component's second moments, as scikit-image's `regionprops` defines it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ellipse {
    /// The direction of the major axis in degrees from +x toward +y, in (-90, 90].
    pub orientation: f64,
    /// The full length of the major axis.
    pub major_axis: f64,
    /// The full length of the minor axis.
    pub minor_axis: f64,
}

impl Component {
    pub(crate) fn new(sums: Sums) -> Self {
        Self(sums)
    }

    /// The number of its pixels.
    pub fn area(&self) -> u32 {
        self.0.area
    }

    /// The `[x, y]` of its first pixel in raster order.
    pub fn first_pixel(&self) -> [u32; 2] {
        [self.0.first_x, self.0.top]
    }

    /// The smallest rectangle around it.
    pub fn bounds(&self) -> Rect {
        let (x, y) = (!self.0.not_left, self.0.top);
        Rect { x, y, width: self.0.right - x + 1, height: self.0.bottom - y + 1 }
    }

    /// The mean `[x, y]` of its pixels.
    pub fn centroid(&self) -> [f64; 2] {
        [self.0.sum_x, self.0.sum_y].map(|sum| sum as f64 / f64::from(self.0.area))
    }

    /// The ellipse with its second moments.
    pub fn ellipse(&self) -> Ellipse {
        // Central moments times area², in integers: floats would cancel far from the origin.
        let (area, x, y) =
            (i128::from(self.0.area), i128::from(self.0.sum_x), i128::from(self.0.sum_y));
        let central = |i: usize, product: i128| (area * self.0.second(i) as i128 - product) as f64;
        let (xx, xy, yy) = (central(0, x * x), central(1, x * y), central(2, y * y));

        let major = (xx + yy) / 2.0 + ((xx - yy) / 2.0).hypot(xy);
        let minor = if major > 0.0 { (xx * yy - xy * xy).max(0.0) / major } else { 0.0 };
        let length = |eigenvalue: f64| 4.0 * eigenvalue.sqrt() / area as f64;
        let orientation = (2.0 * xy).atan2(xx - yy).to_degrees() / 2.0;
        Ellipse {
            orientation: if orientation > -90.0 { orientation } else { 90.0 },
            major_axis: length(major),
            minor_axis: length(minor),
        }
    }
}

impl Sums {
    /// No pixels, in the form that [`Self::add`] needs.
    pub(crate) const EMPTY: Self = Self {
        sum_x: 0,
        sum_y: 0,
        second_low: [0; 3],
        second_high: [0; 3],
        area: 0,
        first_x: u32::MAX,
        top: u32::MAX,
        not_left: 0,
        right: 0,
        bottom: 0,
        padding: 0,
    };

    /// The sums of some pixels in two rows, a bit each from `[x, y]` rightward. Column x has one.
    #[inline]
    pub(crate) fn of_bits([x, y]: [u32; 2], rows: [u64; 2]) -> Self {
        let [upper, lower] = bit_sums(rows);
        let ([n, steps, squared_steps], [n_lower, steps_lower, _]) =
            (unpacked(upper + lower), unpacked(lower));
        let (xs, ys, wide) =
            (u64::from(x), u64::from(y), |a: u64, b: u64| u128::from(a) * u128::from(b));
        let (sum_x, sum_y) = (n * xs + steps, n * ys + n_lower);
        let second = [
            wide(xs, sum_x + steps) + u128::from(squared_steps),
            wide(ys, sum_x) + u128::from(n_lower * xs + steps_lower),
            wide(ys, sum_y + n_lower) + u128::from(n_lower),
        ];
        Self {
            sum_x,
            sum_y,
            second_low: second.map(|sum| sum as u64),
            second_high: second.map(|sum| (sum >> 64) as u32),
            area: n as u32,
            first_x: x + if rows[0] == 0 { 0 } else { rows[0].trailing_zeros() },
            top: y + u32::from(rows[0] == 0),
            not_left: !x,
            right: x + (rows[0] | rows[1] | 1).ilog2(),
            bottom: y + u32::from(rows[1] != 0),
            padding: 0,
        }
    }

    /// Adds other pixels.
    #[inline]
    pub(crate) fn add(&mut self, other: &Self) {
        let first = |sums: &Self| u64::from(sums.top) << 32 | u64::from(sums.first_x);
        let first = first(self).min(first(other));
        (self.top, self.first_x) = ((first >> 32) as u32, first as u32);
        for i in 0..3 {
            self.set_second(i, self.second(i) + other.second(i));
        }
        self.area += other.area;
        self.sum_x += other.sum_x;
        self.sum_y += other.sum_y;
        self.not_left = self.not_left.max(other.not_left);
        self.right = self.right.max(other.right);
        self.bottom = self.bottom.max(other.bottom);
    }

    /// The sums of the same pixels, so many rows higher.
    pub(crate) fn raised(mut self, rows: u32) -> Self {
        let (by, sum_y) = (u128::from(rows), self.sum_y - u64::from(rows) * u64::from(self.area));
        self.set_second(1, self.second(1) - by * u128::from(self.sum_x));
        self.set_second(2, self.second(2) - by * (u128::from(self.sum_y) + u128::from(sum_y)));
        Self { sum_y, top: self.top - rows, bottom: self.bottom - rows, ..self }
    }

    fn set_second(&mut self, i: usize, sum: u128) {
        (self.second_low[i], self.second_high[i]) = (sum as u64, (sum >> 64) as u32);
    }

    fn second(&self, i: usize) -> u128 {
        u128::from(self.second_high[i]) << 64 | u128::from(self.second_low[i])
    }
}

/// For each row: the number of its set bits, the sum of their places and that of their squares, packed.
#[inline]
fn bit_sums(mut rows: [u64; 2]) -> [u64; 2] {
    /// Those of each value of each byte of a row.
    static OF_BYTE: [[u64; 256]; 8] = {
        let (mut sums, mut entry) = ([[0; 256]; 8], 0_usize);
        while entry < 8 * 256 {
            let (byte, value) = (entry / 256, entry % 256);
            if value != 0 {
                let place = 8 * byte as u64 + value.trailing_zeros() as u64;
                sums[byte][value] =
                    sums[byte][value & (value - 1)] + (1 | place << 16 | (place * place) << 32);
            }
            entry += 1;
        }
        sums
    };
    let mut sums = [0; 2];
    for of_byte in &OF_BYTE {
        sums = [0, 1].map(|row| sums[row] + of_byte[rows[row] as usize % 256]);
        rows = rows.map(|row| row >> 8);
        if rows == [0; 2] {
            break;
        }
    }
    sums
}

#[inline]
fn unpacked(sums: u64) -> [u64; 3] {
    [sums & 0xffff, sums >> 16 & 0xffff, sums >> 32]
}

#[test]
fn raised_sums_are_those_of_the_pixels_higher_up() {
    let two_runs = |top| Sums::of_bits([3, top], [0x1f0, 0x1ff]);
    assert_eq!(two_runs(4_000_000_002).raised(4_000_000_000), two_runs(2));
}
