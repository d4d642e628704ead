//! The gradient's magnitude, by central differences, and one-sided ones beside a face or a NaN.

use gpuvision_regions::cpu::{Stored, par_map};
use gpuvision_regions::{Axis, Connectivity, Lattice, Scale};

pub(super) fn gradient(stored: &dyn Stored, scale: Scale, axes: [Axis; 3]) -> Vec<f32> {
    let lattice = Lattice::new(axes.map(|axis| axis.length as usize).into(), Connectivity::Faces);
    let (width, mut magnitudes) = (lattice.width as usize, vec![0.0; lattice.count()]);
    par_map(lattice.tasks(&mut magnitudes), |rows| {
        let [mut own, mut before, mut after] = [const { Vec::new() }; 3];
        let (mut sums, mut padded) = (vec![0.0; width], vec![f64::NAN; width + 2]);
        let outside = vec![f64::NAN; width];
        for (row, magnitudes) in rows {
            let (start, own) = (row * width, stored.doubles(lattice.row(row), &mut own));
            sums.fill(0.0);
            for Axis { spacing, length, stride } in [axes[0], axes[1]] {
                let (length, stride) = (length as usize, stride as usize);
                let position = start / stride % length;
                let row_at = |start: Option<usize>, buffer| {
                    start.map_or(&outside[..], |start| stored.doubles(start..start + width, buffer))
                };
                let before = row_at((position > 0).then(|| start - stride), &mut before);
                let after = row_at((position + 1 < length).then(|| start + stride), &mut after);
                add_squared_slopes(&mut sums, [before, own, after], scale, spacing);
            }
            padded[1..=width].copy_from_slice(own);
            add_squared_slopes(&mut sums, [&padded, own, &padded[2..]], scale, axes[2].spacing);
            for ((magnitude, sum), own) in magnitudes.iter_mut().zip(&sums).zip(own) {
                *magnitude = if own.is_nan() { f32::NAN } else { sum.sqrt() as f32 };
            }
        }
    });
    magnitudes
}

fn add_squared_slopes(sums: &mut [f64], rows: [&[f64]; 3], scale: Scale, spacing: f64) {
    for (((sum, &before), &own), &after) in sums.iter_mut().zip(rows[0]).zip(rows[1]).zip(rows[2]) {
        let end = |sample: f64| if sample.is_nan() { (own, 0.0) } else { (sample, 1.0) };
        let [(before, back), (after, forth)] = [end(before), end(after)];
        let (before, after) = (scale.of(before), scale.of(after));
        let slope =
            if after == before { 0.0 } else { (after - before) / ((back + forth) * spacing) };
        *sum += slope * slope;
    }
}
