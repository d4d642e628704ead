//! A volume with its mask and markers.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_batch::Pattern;
use gpuvision_formats::volume::{self, Geometry, Selection};
use gpuvision_samples::{Sample, Samples, with_samples};
use gpuvision_watershed::Volume;

use super::args::{Args, Spacing};
use crate::failure::{About, Usage};

pub(super) struct Scan {
    pub(super) volume: volume::Volume,
    pub(super) mask: Option<Companion>,
    pub(super) markers: Option<Companion>,
}

pub(super) struct Companion {
    pub(super) path: PathBuf,
    samples: Samples,
    /// Whether its own frame puts its voxels elsewhere than the volume's. They are matched by
    /// index.
    pub(super) lies_elsewhere: bool,
}

/// The paths of an input's mask and markers.
pub(super) fn companion_paths(args: &Args, input: &Path) -> [Option<PathBuf>; 2] {
    [&args.mask, &args.markers]
        .map(|pattern| pattern.as_ref().map(|pattern| Pattern::from(pattern).for_input(input)))
}

impl Scan {
    pub(super) fn read(args: &Args, path: &Path) -> Result<Self> {
        let volume = volume::read(path, Selection { frame: args.frame, channel: args.channel })
            .about(path)?;
        let [mask, markers] = companion_paths(args, path)
            .map(|path| path.map(|path| Companion::read(path, &volume.geometry)).transpose());
        let mut scan = Self { volume, mask: mask?, markers: markers? };

        let require_picture = |is_needed: bool, cause: &str| -> Result<()> {
            ensure!(
                !is_needed || scan.is_picture(),
                Usage::of(format!("{}: this is a 3D volume: {cause}", path.display()))
            );
            Ok(())
        };
        require_picture(
            args.spacing.is_some_and(|spacing| spacing.z.is_none()),
            "--spacing takes three numbers",
        )?;
        require_picture(
            args.connectivity.is_some_and(|neighbours| neighbours.only_in_pictures),
            "--connectivity is 6, 18 or 26",
        )?;
        if let Some(Spacing { x, y, z }) = args.spacing {
            let z = z.unwrap_or(scan.volume.geometry.spacing()[2]);
            scan.volume.geometry = scan.volume.geometry.with_spacing([x, y, z]);
        }
        Ok(scan)
    }

    pub(super) fn as_volume(&self) -> Volume<'_> {
        let mut volume = Volume::new(&self.volume.samples);
        if let Some(scale) = self.volume.scale {
            (volume.slope, volume.intercept) = (scale.slope, scale.intercept);
        }
        volume.spacing = self.volume.geometry.spacing();
        [volume.mask, volume.markers] =
            [&self.mask, &self.markers].map(|file| file.as_ref().map(|file| &file.samples));
        volume
    }

    pub(super) fn is_picture(&self) -> bool {
        self.volume.samples.dim().0 == 1
    }

    pub(super) fn voxels(&self) -> u64 {
        with_samples!(&self.volume.samples, array => array.len() as u64)
    }
}

impl Companion {
    fn read(path: PathBuf, frame: &Geometry) -> Result<Self> {
        let volume::Volume { mut samples, scale, geometry } =
            volume::read_labels(&path).about(&path)?;
        // A converter may have stored 1 as 255, with a slope in single precision.
        if let Some(volume::Scale { slope, intercept }) = scale {
            samples = with_samples!(samples, array => array.mapv(|stored| (stored.to_f64() * slope + intercept) as f32).into());
        }
        let tolerance = 0.05 * frame.spacing().into_iter().fold(f64::MAX, f64::min);
        let differs = |(own, other): ([[f64; 4]; 3], [[f64; 4]; 3])| {
            own.as_flattened()
                .iter()
                .zip(other.as_flattened())
                .any(|(a, b)| (a - b).abs() > tolerance)
        };
        Ok(Self {
            path,
            samples,
            lies_elsewhere: geometry.to_world().zip(frame.to_world()).is_some_and(differs),
        })
    }
}
