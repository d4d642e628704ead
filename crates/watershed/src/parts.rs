//! A volume that is flooded in chunks: what they cannot do, what each must see around it, and the
//! whole's threshold, from the chunks' extents and then their histograms.

use gpuvision_interface::{Mistake, require};
use gpuvision_regions::Lattice;

use crate::chain::{Chain, Result, Values};
use crate::front::Request;
use crate::steps::Steps;
use crate::{Minima, Options, Relief, Segmenter, Threshold, View, Volume, cpu, gaussian, otsu};

pub fn check(Request { options, has_markers, .. }: &Request) -> std::result::Result<(), Mistake> {
    require(
        options.auto.is_none(),
        "`auto` cannot be done by chunks; give the keywords that it chooses for a part",
    )?;
    require(
        !matches!(options.minima, Minima::Deepest(_)),
        "`regions` cannot be done by chunks; give `depth`",
    )?;
    // A marker's voxels may lie anywhere, and count together.
    require(
        !(*has_markers && options.min_voxels > 1),
        "`markers` with `min_voxels` cannot be done by chunks",
    )?;
    require(
        !(options.lines && options.clear_border),
        "`lines` with `clear_border` cannot be done by chunks",
    )
}

pub fn takes_otsu(request: &Request) -> bool {
    request.options.effective_threshold(request.has_mask) == Some(Threshold::Otsu)
}

/// How far a voxel's relief depends on the values around it, along an axis with this spacing.
pub fn reach(options: &Options, spacing: f64) -> u64 {
    let slope = u64::from(options.relief == Relief::Gradient);
    gaussian::radius(options.sigma / spacing).saturating_add(slope)
}

/// What a chunk's finite values are inside its mask, after smoothing.
#[derive(Default)]
pub struct Spread {
    /// The least and the greatest, as integers in the same order.
    pub extent: Option<[u64; 2]>,
    /// The value of each of Otsu's bins, and its count.
    pub centres: Vec<f64>,
    pub counts: Vec<u32>,
}

/// The histogram over the `whole` volume's extent, or else the chunk's extent.
pub fn spread(
    segmenter: &Segmenter,
    volume: &Volume<View>,
    options: &Options,
    whole: Option<[u64; 2]>,
) -> Result<Spread> {
    match &segmenter.gpu {
        Some(gpu) => spread_on(gpu, volume, options, whole),
        None => spread_on(&cpu::Cpu, volume, options, whole),
    }
}

fn spread_on(
    steps: &impl Steps,
    volume: &Volume<View>,
    options: &Options,
    whole: Option<[u64; 2]>,
) -> Result<Spread> {
    volume.check()?;
    let lattice = Lattice::new(volume.samples.dim(), options.connectivity);
    let chain = Chain { steps, lattice, spacing: volume.spacing, options };
    let input = Values::load(steps, volume)?;
    let values = chain.smoothed(&input, options.sigma)?.unwrap_or(input);
    let mask = volume.mask.map(|mask| steps.load(mask)).transpose()?;
    let mask = steps.mask(lattice, mask.as_ref())?;
    let Some(extent) = whole else {
        return Ok(Spread {
            extent: steps.extent(&values.samples, Some(&mask))?,
            ..Spread::default()
        });
    };
    let bins = chain.bins(&values, extent);
    let centres = (0..bins.count).map(|bin| bins.centre(bin)).collect();
    Ok(Spread { extent: whole, centres, counts: steps.histogram(&values.samples, &mask, bins)? })
}

/// The bin whose value is Otsu's threshold.
pub fn otsu_bin(counts: &[u64]) -> usize {
    otsu::last_of_lower_class(counts.iter().copied().enumerate())
}
