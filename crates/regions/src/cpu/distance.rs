//! The exact Euclidean distance transform, an axis at a time, after Felzenszwalb and Huttenlocher
//! (2012): a line's squared distances are the lower envelope of a parabola on each of its voxels.

use gpuvision_samples::Sample;
use ndarray::{Array2, ArrayViewMut1, ArrayViewMut2, ArrayViewMut3};
use rayon::prelude::*;

use crate::lattice::Axis;

/// Lines across the rows are copied out this many at a time, so that each cache line is fetched
/// once.
const BUNDLE: usize = 16;

/// The square of each voxel's distance to the nearest that is 0; infinite if none is.
pub fn squared_distances<T: Sample>(foreground: &[T], axes: [Axis; 3]) -> Vec<f64> {
    let start = |&inside: &T| if inside == T::default() { 0.0 } else { f64::INFINITY };
    spread_along(foreground.par_iter().map(start).collect(), axes)
}

fn spread_along(mut squares: Vec<f64>, axes: [Axis; 3]) -> Vec<f64> {
    for Axis { spacing, length, stride } in axes.into_iter().filter(|axis| axis.length > 1) {
        let (length, stride) = (length as usize, stride as usize);
        let shape = (squares.len() / (length * stride), length, stride);
        let mut lines =
            ArrayViewMut3::from_shape(shape, &mut squares).expect("the axes span the volume");
        let bundles: Vec<ArrayViewMut2<f64>> = lines.outer_iter_mut().flat_map(bundles).collect();
        bundles.into_par_iter().for_each_init(Vec::new, |envelope, mut bundle| {
            let mut copy: Array2<f64> = bundle.as_standard_layout().into_owned();
            copy.columns_mut().into_iter().for_each(|line| spread(line, spacing, envelope));
            bundle.assign(&copy);
        });
    }
    squares
}

fn bundles(lines: ArrayViewMut2<f64>) -> impl Iterator<Item = ArrayViewMut2<f64>> {
    let mut rest = Some(lines);
    std::iter::from_fn(move || {
        let lines = rest.take().filter(|lines| lines.ncols() > 0)?;
        let count = lines.ncols().min(BUNDLE);
        let (bundle, others) = lines.split_at(ndarray::Axis(1), count);
        rest = Some(others);
        Some(bundle)
    })
}

#[derive(Clone, Copy)]
struct Parabola {
    position: f64,
    height: f64,
}

impl Parabola {
    fn at(self, position: f64, spacing: f64) -> f64 {
        let offset = (position - self.position) * spacing;
        self.height + offset * offset
    }
}

/// Whether `middle` is nowhere below both of the others.
fn is_hidden(first: Parabola, middle: Parabola, last: Parabola, spacing: f64) -> bool {
    let (a, b) = (middle.position - first.position, last.position - middle.position);
    let c = a + b;
    c * middle.height - b * first.height - a * last.height >= a * b * c * (spacing * spacing)
}

fn spread(mut line: ArrayViewMut1<f64>, spacing: f64, envelope: &mut Vec<Parabola>) {
    envelope.clear();
    for (position, &height) in line.iter().enumerate().filter(|(_, height)| height.is_finite()) {
        let next = Parabola { position: position as f64, height };
        while matches!(envelope[..], [.., below, top] if is_hidden(below, top, next, spacing)) {
            envelope.pop();
        }
        envelope.push(next);
    }

    let mut parabolas = envelope.iter().peekable();
    let Some(mut lowest) = parabolas.next() else { return };
    for (position, square) in line.iter_mut().enumerate() {
        let at = |parabola: &Parabola| parabola.at(position as f64, spacing);
        while let Some(next) = parabolas.next_if(|next| at(next) < at(lowest)) {
            lowest = next;
        }
        *square = at(lowest);
    }
}
