//! `gpuvision watershed`.

mod args;
mod summary;
mod table;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_batch::Pattern;
use gpuvision_formats::volume::{self, Selection};
use gpuvision_formats::{image, labels};
use gpuvision_samples::{Sample, Samples, with_samples};
use gpuvision_watershed::{Device, Minima, Options, Progress, Segmentation, Segmenter, Volume};

pub(super) use self::args::Args;
use self::args::Spacing;
use crate::console::Console;
use crate::failure::{About, Usage};
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::{Output, format_of};

#[derive(Clone, Copy)]
enum Product {
    /// With no format, in the one that suits the input.
    Labels(Option<labels::Format>),
    Table(gpuvision_formats::table::Format),
    Preview,
}

struct Watershed<'a> {
    args: &'a Args,
    options: Options,
    outputs: Vec<Output<Product>>,
}

struct Scan {
    volume: volume::Volume,
    mask: Option<Samples>,
    markers: Option<Samples>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    for path in &args.output {
        let format = match format_of(
            path,
            labels::Format::EXTENSIONS,
            args.format.as_deref().unwrap_or_default(),
        ) {
            Err(_) if gpuvision_batch::is_stream(path) => None,
            format => Some(format?),
        };
        outputs.push(Output::file(path, Product::Labels(format)));
    }
    if let Some(path) = &args.table {
        outputs.push(Output::table(path, None, &table::COLUMNS, Product::Table)?);
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    crate::runner::run(
        &Watershed { args, options: args.options()?, outputs },
        args.batch.resolve()?,
        &args.run,
    )
}

/// The default labels' path, which must be known before the input is read, and so goes by its name.
fn default_output(input: &Path) -> Output<Product> {
    let name = input.to_string_lossy().to_lowercase();
    let is_nifti = [".nii", ".hdr", ".img"]
        .iter()
        .any(|extension| name.trim_end_matches(".gz").ends_with(extension));
    let (path, format) = match is_nifti {
        true => ("{stem}.labels.nii.gz", labels::Format::NiftiGz),
        false => ("{stem}.labels.tif", labels::Format::Tiff),
    };
    Output::file(Path::new(path), Product::Labels(Some(format)))
}

fn companion(pattern: Option<&PathBuf>, input: &Path) -> Option<PathBuf> {
    pattern.map(|pattern| Pattern::from(pattern).for_input(input))
}

/// A mask or markers, with a scale in the file applied: a converter may have stored 1 as 255.
fn read_companion(path: &Path) -> Result<Samples> {
    let volume::Volume { samples, scale, .. } = volume::read_labels(path).about(path)?;
    let Some(scale) = scale else { return Ok(samples) };
    Ok(
        with_samples!(samples, array => array.mapv(|stored| (stored.to_f64() * scale.slope + scale.intercept) as f32).into()),
    )
}

impl Watershed<'_> {
    fn read_volume(&self, path: &Path) -> Result<volume::Volume> {
        let mut volume =
            volume::read(path, Selection { frame: self.args.frame, channel: self.args.channel })?;
        let is_picture = volume.samples.dim().0 == 1;
        let needs_picture = |cause: &str| Usage(format!("this is a 3D volume: {cause}"));
        if let Some(Spacing { x, y, z }) = self.args.spacing {
            ensure!(z.is_some() || is_picture, needs_picture("--spacing takes three numbers"));
            let z = z.unwrap_or(volume.geometry.spacing()[2]);
            volume.geometry = volume.geometry.with_spacing([x, y, z]);
        }
        let only_in_pictures =
            self.args.connectivity.is_some_and(|neighbours| neighbours.only_in_pictures);
        ensure!(is_picture || !only_in_pictures, needs_picture("--connectivity is 6, 18 or 26"));
        Ok(volume)
    }
}

impl Scan {
    fn as_volume(&self) -> Volume<'_> {
        let mut volume = Volume::new(&self.volume.samples);
        if let Some(scale) = self.volume.scale {
            (volume.slope, volume.intercept) = (scale.slope, scale.intercept);
        }
        (volume.spacing, volume.mask, volume.markers) =
            (self.volume.geometry.spacing(), self.mask.as_ref(), self.markers.as_ref());
        volume
    }

    fn voxels(&self) -> u64 {
        with_samples!(&self.volume.samples, array => array.len() as u64)
    }
}

impl Job for Watershed<'_> {
    type Product = Product;
    type Input = Scan;
    type Engine = Segmenter;
    type Outcome = Segmentation;

    /// One being read, one flooded and one written.
    const INPUTS_AT_ONCE: usize = 3;

    fn outputs(&self, input: &Path) -> Vec<Output<Product>> {
        let default = self.args.output.is_empty().then(|| default_output(input));
        default.into_iter().chain(self.outputs.iter().cloned()).collect()
    }

    fn companions(&self, input: &Path) -> Vec<PathBuf> {
        [&self.args.mask, &self.args.markers]
            .into_iter()
            .filter_map(|pattern| companion(pattern.as_ref(), input))
            .collect()
    }

    fn read(&self, path: &Path) -> Result<Scan> {
        let read = |pattern: &Option<PathBuf>| {
            companion(pattern.as_ref(), path).map(|path| read_companion(&path)).transpose()
        };
        Ok(Scan {
            volume: self.read_volume(path).about(path)?,
            mask: read(&self.args.mask)?,
            markers: read(&self.args.markers)?,
        })
    }

    fn core_seconds(&self, scan: &Scan) -> f64 {
        let is_guided = scan.markers.is_some() || self.options.minima != Minima::All;
        scan.voxels() as f64 * if is_guided { 200e-9 } else { 80e-9 }
    }

    fn memory(&self, scan: &Scan) -> Needs {
        let voxels = scan.voxels();
        Needs { on_cpu: 32 * voxels, on_gpu: 24 * voxels, beside_gpu: 4 * voxels }
    }

    fn open(device: Device) -> Result<Segmenter> {
        Ok(Segmenter::new(device)?)
    }

    fn compute(
        &self,
        segmenter: &mut Segmenter,
        scan: &Scan,
        console: &Console,
    ) -> Result<Segmentation> {
        let show = |progress: Progress| {
            console.progress(progress.done, progress.total, progress.stage.to_owned())
        };
        Ok(segmenter.run_with_progress(&scan.as_volume(), &self.options, show)?)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (labels, geometry) = (done.outcome.labels.view(), &done.input.volume.geometry);
        match product {
            Product::Labels(format) => {
                let suited = if geometry.is_nifti() {
                    labels::Format::NiftiGz
                } else {
                    labels::Format::Tiff
                };
                labels::write(out, format.unwrap_or(suited), labels, geometry)?;
            }
            Product::Table(format) => table::write(out, format, done)?,
            Product::Preview => {
                let volume = done.input.as_volume();
                let value = |voxel: [usize; 3]| with_samples!(volume.samples, array => array[voxel].to_f64() * volume.slope);
                image::write_png(
                    out,
                    gpuvision_preview::slices::orthogonal(labels, value, volume.spacing).view(),
                )?;
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        summary::summary(self, done)
    }
}
