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
    /// The sums of the `length` pixels from `(x, y)` rightward.
    #[inline]
    pub(crate) fn of_run(x: u32, y: u32, length: u32) -> Self {
        let (n, wide) = (u64::from(length), |a: u64, b: u64| u128::from(a) * u128::from(b));
        let steps = n * (n - 1) / 2;
        let (sum_x, sum_y) = (n * u64::from(x) + steps, n * u64::from(y));
        // Dividing a u128 is slow, and only a run of millions of pixels needs it.
        let squared_steps = steps
            .checked_mul(2 * n - 1)
            .map_or_else(|| wide(steps, 2 * n - 1) / 3, |p| (p / 3).into());
        let (xs, ys) = (u64::from(x), u64::from(y));
        let second =
            [wide(xs, sum_x) + wide(xs, steps) + squared_steps, wide(sum_x, ys), wide(sum_y, ys)];
        Self {
            sum_x,
            sum_y,
            second_low: second.map(|sum| sum as u64),
            second_high: second.map(|sum| (sum >> 64) as u32),
            area: length,
            first_x: x,
            top: y,
            not_left: !x,
            right: x + length - 1,
            bottom: y,
            padding: 0,
        }
    }

    /// Adds pixels that start later in raster order.
    #[inline]
    pub(crate) fn add(&mut self, later: &Self) {
        for i in 0..3 {
            self.set_second(i, self.second(i) + later.second(i));
        }
        self.area += later.area;
        self.sum_x += later.sum_x;
        self.sum_y += later.sum_y;
        self.not_left = self.not_left.max(later.not_left);
        self.right = self.right.max(later.right);
        self.bottom = self.bottom.max(later.bottom);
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

#[test]
fn raised_sums_are_those_of_the_pixels_higher_up() {
    let two_runs = |top| {
        let mut sums = Sums::of_run(7, top, 5);
        sums.add(&Sums::of_run(3, top + 1, 9));
        sums
    };
    assert_eq!(two_runs(4_000_000_002).raised(4_000_000_000), two_runs(2));
}
