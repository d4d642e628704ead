//! What the command and the Python package share: the words of the options, their checks, the
//! estimates, the warnings and the table.

use std::num::NonZeroU32;

use gpuvision_interface::Kind::{Float, Integer, Text};
use gpuvision_interface::{Cell, Column, Cost, Mistake, Needs, Table, require};
use gpuvision_regions::Neighbours;
use gpuvision_samples::{Sample, with_samples};
use ndarray::s;

use crate::{
    Body, Component, Connectivity, Foreground, LaneOptions, Options, Samples, Value, View,
    VolumeConnectivity,
};

const MAX_FRAME_SIDE: u32 = 1_000_000;

/// The most samples that share a GPU's launches.
pub(crate) const GROUP_SAMPLES: usize = 1 << 28;

/// How many frames of so many samples to gather for one call. Those that have to go up are taken a few
/// at a time, so that one call's copies overlap another's kernels.
pub fn frames_together(samples: u64, are_on_gpu: bool) -> usize {
    let fitting = |total: usize| (total / samples.max(1) as usize).max(1);
    if are_on_gpu {
        fitting(GROUP_SAMPLES).min(View::MOST_FRAMES)
    } else {
        fitting(1 << 24).min(64)
    }
}

/// Whether a mask is a picture or a volume.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `(y, x, channel)`.
    Picture,
    /// `(z, y, x)`.
    Volume,
}

/// Sets which pixels or voxels touch, and how many components are kept.
pub fn set_counts(
    options: &mut Options,
    form: Form,
    neighbours: Option<Neighbours>,
    largest: Option<u32>,
) -> Result<(), Mistake> {
    if let Some(neighbours) = neighbours {
        neighbours.check(form == Form::Picture)?;
        let by_faces = neighbours.connectivity == VolumeConnectivity::Faces;
        options.connectivity = if by_faces { Connectivity::Four } else { Connectivity::Eight };
        options.volume_connectivity = neighbours.connectivity;
    }
    options.largest = largest;
    require(largest != Some(0), "`largest` must be 1 or more")
}

/// A threshold as users give it.
#[derive(Clone, Copy)]
pub enum Threshold {
    Stored(f64),
    Percent(f64),
}

impl Threshold {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let threshold = match text.strip_suffix('%') {
            Some(share) => number(share).filter(|it| (0.0..=100.0).contains(it)).map(Self::Percent),
            None => number(text).map(Self::Stored),
        };
        threshold.ok_or("expected a number, or a percentage from 0% to 100%")
    }
}

/// The foreground of a mask in which `full_scale` is white.
pub fn foreground(
    background: Option<Value>,
    threshold: Option<Threshold>,
    full_scale: f64,
) -> Result<Foreground, Mistake> {
    require(
        background.is_none() || threshold.is_none(),
        "give `background` or `threshold`, not both",
    )?;
    Ok(match threshold {
        Some(Threshold::Stored(least)) => Foreground::AtLeast(least),
        Some(Threshold::Percent(share)) => Foreground::AtLeast(share * full_scale / 100.0),
        None => background.map(Foreground::AllBut).unwrap_or_default(),
    })
}

/// `rows` are the first, the last and the step; `frame_size` is the width and the height.
pub fn lane_options(
    rows: Option<[u32; 3]>,
    frame_size: Option<[u32; 2]>,
    extend: bool,
    nearest: Option<usize>,
    max_lanes: Option<usize>,
) -> Result<LaneOptions, Mistake> {
    require(nearest != Some(0), "`nearest` must be 1 or more")?;
    let mut options = LaneOptions { extend, nearest, max_lanes, ..LaneOptions::default() };
    if let Some([first, last, step]) = rows {
        require(first <= last, "the first of `rows` must not exceed the last")?;
        let too_short = || Mistake("the step of `rows` must be at least 1".to_owned());
        (options.rows, options.row_step) =
            (Some(first..=last), NonZeroU32::new(step).ok_or_else(too_short)?);
    }
    if let Some(sides) = frame_size {
        let are_sane = sides.iter().all(|side| (1..=MAX_FRAME_SIDE).contains(side));
        require(
            are_sane,
            &format!("each side of `frame_size` must be from 1 to {MAX_FRAME_SIDE}"),
        )?;
        options.frame_size = Some(sides.map(|side| NonZeroU32::new(side).expect("it is sane")));
    }
    options.check().map(|()| options).map_err(|error| Mistake(error.to_string()))
}

/// The runs and the table come on top of the memory, and are not known before the work.
pub fn cost(mask: &View, form: Form, options: &Options) -> Cost {
    let (a, b, c) = mask.dim();
    let (pixels, a_core) = if form == Form::Volume { (a * b * c, 1e-9) } else { (a * b, 5e-10) };
    let pixels = pixels as u64;
    let labels = if options.labels || form == Form::Volume { 4 * pixels } else { 0 };
    Cost {
        core_seconds: a_core * (pixels + labels) as f64,
        most_cores: usize::MAX,
        gpu_seconds: Cost::on_gpu(1e-11 * pixels as f64, mask.bytes() as u64 + labels),
        needs: Needs { on_cpu: labels, on_gpu: 4 * pixels + labels, beside_gpu: labels },
    }
}

/// `is_lossy` says that compression has changed the mask's values.
pub fn warnings(
    mask: &View,
    form: Form,
    is_lossy: bool,
    options: &Options,
    foreground_share: f64,
) -> Vec<String> {
    let has_threshold = matches!(options.foreground, Foreground::AtLeast(_));
    let (is_float, percent) = (mask.sample_type().is_float(), 100.0 * foreground_share);
    let remedy = match has_threshold {
        true => r#"a share is written as in `threshold="50%"`"#,
        false => "see `background`",
    };
    let warnings = [
        (
            is_lossy && !has_threshold,
            "lossy compression leaves specks that count as foreground; see `threshold`",
        ),
        (
            is_float && !has_threshold,
            "in this map of floats, even the faintest value is foreground; see `threshold`",
        ),
        (percent > 50.0, &format!("{percent:.0}% of the image is foreground; {remedy}")),
        (has_threshold && percent == 0.0, "no value reaches the threshold"),
        (
            is_float && form == Form::Picture && mask.dim().2 == 2,
            "the second channel counts as opacity; take one class's map alone",
        ),
    ];
    warnings.into_iter().filter(|&(holds, _)| holds).map(|(_, text)| text.to_owned()).collect()
}

#[rustfmt::skip]
pub const COLUMNS: &[Column] = &[
    ("label", Integer), ("value", Text), ("area", Integer),
    ("x", Integer), ("y", Integer), ("width", Integer), ("height", Integer),
    ("centroid_x", Float), ("centroid_y", Float),
    ("orientation", Float), ("major_axis", Float), ("minor_axis", Float),
];

/// The table of a mask's components.
pub struct Components<'a>(pub &'a Samples, pub &'a [Component]);

impl Table for Components<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        COLUMNS.to_vec()
    }

    fn rows(&self) -> usize {
        self.1.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let (mask, component) = (self.0, &self.1[index]);
        let (bounds, [x, y], ellipse) =
            (component.bounds(), component.centroid(), component.ellipse());
        take(&[
            (index + 1).into(),
            value_at(mask, component.first_pixel(), &mut String::new()),
            component.area().into(),
            bounds.x.into(),
            bounds.y.into(),
            bounds.width.into(),
            bounds.height.into(),
            x.into(),
            y.into(),
            ellipse.orientation.into(),
            ellipse.major_axis.into(),
            ellipse.minor_axis.into(),
        ]);
    }
}

#[rustfmt::skip]
pub const VOLUME_COLUMNS: &[Column] = &[
    ("label", Integer), ("value", Text), ("voxels", Integer),
    ("centroid_x", Float), ("centroid_y", Float), ("centroid_z", Float),
    ("min_x", Integer), ("min_y", Integer), ("min_z", Integer),
    ("max_x", Integer), ("max_y", Integer), ("max_z", Integer),
];

/// The table of a volume's components.
pub struct BodyTable<'a>(pub &'a Samples, pub &'a [Body]);

impl Table for BodyTable<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        VOLUME_COLUMNS.to_vec()
    }

    fn rows(&self) -> usize {
        self.1.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let body = &self.1[index];
        let [x, y, z] = body.first_voxel.map(|at| at as usize);
        let value = with_samples!(self.0, array => cell(array[[z, y, x]]));
        let mut row = vec![(index + 1).into(), value, body.voxels.into()];
        row.extend(body.centroid.map(Cell::from));
        row.extend(body.lower.into_iter().chain(body.upper).map(Cell::from));
        take(&row);
    }
}

fn cell(sample: impl Sample) -> Cell<'static> {
    sample.to_integer().map_or(Cell::Float(sample.to_f64()), Cell::Integer)
}

/// A pixel's stored value. A colour is spelled `R,G,B`, in `text`.
fn value_at<'a>(mask: &Samples, [x, y]: [u32; 2], text: &'a mut String) -> Cell<'a> {
    with_samples!(mask, array => {
        let pixel = array.slice(s![y as usize, x as usize, ..]);
        if pixel.len() < 3 {
            return cell(pixel[0]);
        }
        *text = format!("{},{},{}", pixel[0], pixel[1], pixel[2]);
        Cell::Text(text)
    })
}
