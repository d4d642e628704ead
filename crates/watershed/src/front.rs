//! What the command and the Python package share: the words of the options, their checks, the
//! estimates, the warnings and the table.

use gpuvision_interface::Kind::{Bool, Float, Integer};
use gpuvision_interface::{Cell, Column, Cost, Mistake, Needs, Table, Words, require};
use gpuvision_regions::Frame;

use crate::{Auto, Measurements, Minima, Options, Relief, SampleType, Segmentation, Threshold};

/// An unguided flood with more regions than this has most likely followed the noise.
const A_GREAT_MANY: u32 = 1000;

pub const RELIEFS: Words<Relief> = &[
    ("intensity", Relief::Intensity),
    ("inverted", Relief::Inverted),
    ("gradient", Relief::Gradient),
    ("distance", Relief::Distance),
];

pub fn threshold(text: &str) -> Result<Threshold, &'static str> {
    if text.eq_ignore_ascii_case("otsu") {
        return Ok(Threshold::Otsu);
    }
    let value = text.parse().ok().filter(|value: &f64| value.is_finite());
    value.map(Threshold::Value).ok_or("expected a number or otsu")
}

pub fn minima(depth: Option<f64>, regions: Option<u32>) -> Result<Minima, Mistake> {
    require(depth.is_none() || regions.is_none(), "give `depth` or `regions`, not both")?;
    Ok(depth.map(Minima::DeeperThan).or(regions.map(Minima::Deepest)).unwrap_or_default())
}

/// The options that `auto` would otherwise choose, where a user gave them.
pub struct Given {
    pub auto: bool,
    pub bright: bool,
    pub dark: bool,
    pub sigma: Option<f64>,
    pub relief: Option<Relief>,
    pub min_voxels: Option<u32>,
}

impl Given {
    pub fn options(self) -> Result<Options, Mistake> {
        let Self { auto, bright, dark, sigma, relief, min_voxels } = self;
        require(!bright || auto, "`bright` is for `auto`")?;
        require(!(bright && dark), "give `bright` or `dark`, not both")?;
        Ok(Options {
            auto: auto.then_some(Auto {
                dark: (bright || dark).then_some(dark),
                sigma,
                relief,
                min_voxels,
            }),
            sigma: sigma.unwrap_or_default(),
            dark,
            relief: relief.unwrap_or_default(),
            min_voxels: min_voxels.unwrap_or_default(),
            ..Options::default()
        })
    }
}

/// The options, and which arrays come with the volume.
pub struct Request {
    pub options: Options,
    pub has_mask: bool,
    pub has_markers: bool,
}

impl Request {
    /// Refuses what the library would, and options that would do nothing.
    pub fn check(&self) -> Result<(), Mistake> {
        let Options { auto, dark, fill_holes, .. } = self.options;
        let has_threshold =
            auto.is_some() || self.options.effective_threshold(self.has_mask).is_some();
        self.options.check(self.has_markers)?;
        require(
            !dark || has_threshold,
            r#"`dark` needs a `threshold`, such as `threshold="otsu"`"#,
        )?;
        require(
            !fill_holes || has_threshold || self.has_mask,
            "`fill_holes` needs a foreground: add `threshold` or `mask`",
        )
    }

    pub fn cost(&self, voxels: u64, sample_type: SampleType) -> Cost {
        let is_auto = self.options.auto.is_some();
        let is_guided = is_auto || self.has_markers || self.options.minima != Minima::All;
        // On the CPU it depends on the plateaus too, which a flood from markers makes many of.
        let (on_cpu, a_core, a_gpu) =
            if is_guided { (40, 140e-9, 0.25e-9) } else { (20, 80e-9, 0.04e-9) };
        let extra = 8
            * (u64::from(sample_type == SampleType::F64)
                + u64::from(is_auto || self.options.min_voxels > 1));
        Cost {
            core_seconds: a_core * voxels as f64,
            most_cores: usize::MAX,
            gpu_seconds: Cost::on_gpu(
                a_gpu * voxels as f64,
                (4 + sample_type.size() as u64) * voxels,
            ),
            needs: Needs {
                on_cpu: (on_cpu + extra) * voxels,
                on_gpu: (24 + extra) * voxels,
                beside_gpu: 4 * voxels,
            },
        }
    }

    pub fn warning<Labels>(&self, found: &Segmentation<Labels>) -> Option<String> {
        self.warning_of(found.sources, found.regions)
    }

    /// Where the flood from so many sources has left so many regions.
    pub fn warning_of(&self, sources: u32, regions: u32) -> Option<String> {
        let auto = self.options.auto.is_some();
        Some(match self.options.minima {
            _ if regions == 0 && auto && !self.has_markers => "no object was found".to_owned(),
            _ if sources == 0 => "nothing was flooded: the foreground is empty, or has no marker".to_owned(),
            Minima::Deepest(wanted) if sources > wanted => format!(
                "the foreground has {sources} separate pieces and each keeps a region, more than `regions={wanted}`"
            ),
            Minima::Deepest(wanted) if sources < wanted => {
                format!("the relief has only {sources} minima, fewer than `regions={wanted}`")
            }
            Minima::All if !auto && !self.has_markers && regions > A_GREAT_MANY => {
                r#"every small dip became a region; for fewer, try `depth`, `sigma` or `relief="distance"`"#
                    .to_owned()
            }
            _ => return None,
        })
    }
}

#[rustfmt::skip]
pub const COLUMNS: &[Column] = &[
    ("label", Integer), ("voxels", Integer), ("volume", Float),
    ("centroid_x", Float), ("centroid_y", Float), ("centroid_z", Float),
    ("min_x", Integer), ("min_y", Integer), ("min_z", Integer),
    ("max_x", Integer), ("max_y", Integer), ("max_z", Integer), ("touches_border", Bool),
    ("mean", Float), ("min", Float), ("max", Float), ("diameter", Float),
    ("world_x", Float), ("world_y", Float), ("world_z", Float),
];

/// The table of regions.
pub struct Regions<'a> {
    pub measurements: &'a [Measurements],
    /// The rows of the affine map from voxel indices to the volume's own frame, if it has one.
    pub to_world: Option<[[f64; 4]; 3]>,
}

impl Table for Regions<'_> {
    fn columns(&self) -> Vec<Column<'_>> {
        COLUMNS.to_vec()
    }

    fn rows(&self) -> usize {
        self.measurements.len()
    }

    fn row(&self, index: usize, take: &mut dyn FnMut(&[Cell])) {
        let region = &self.measurements[index];
        let world = self.to_world.map(|rows| Frame::in_world(rows, region.centroid));
        let mut row = Vec::with_capacity(COLUMNS.len());
        row.extend([region.label.into(), region.voxels.into(), Cell::Float(region.volume)]);
        row.extend(region.centroid.map(Cell::from));
        row.extend(region.lower.into_iter().chain(region.upper).map(Cell::from));
        row.push(region.touches_border.into());
        row.extend([region.mean, region.min, region.max, region.diameter].map(Cell::from));
        row.extend([0, 1, 2].map(|axis| Cell::from(world.map(|world| world[axis]))));
        take(&row);
    }
}
