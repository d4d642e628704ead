//! `gpuvision watershed`.

mod args;
mod scan;
mod summary;

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use gpuvision_batch::{FolderSink, Item};
use gpuvision_formats::{Purpose, image, is_zarr, labels, table, volume};
use gpuvision_interface::Cost;
use gpuvision_samples::{Sample, with_samples};
use gpuvision_watershed::front::{self, Regions, Request};
use gpuvision_watershed::{
    Device, DeviceArray, Error, Progress, SampleType, Segmentation, Segmenter, View, Volume,
};

pub(super) use self::args::Args;
use self::scan::Scan;
use crate::console::Console;
use crate::failure::{About, Usage, flagged};
use crate::job::{Done, Job, Summary};
use crate::output::{Output, check_format_is_used};
use crate::parts::InWhole;
use crate::reading::{Reading, Source};
use crate::volumes;

#[derive(Clone, Copy)]
enum Product {
    /// With no format, in the one that suits the input.
    Labels(Option<labels::Format>),
    Table(table::Format),
    Preview,
}

struct Watershed<'a> {
    args: &'a Args,
    request: Request,
    reading: Reading,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    check_format_is_used(args.format.as_deref(), &args.output)?;
    for path in &args.output {
        let on_stream = args.format.as_deref().unwrap_or_default();
        outputs.push(match Output::labels(path, on_stream, |it| Product::Labels(Some(it))) {
            Err(_) if gpuvision_batch::is_stream(path) && on_stream.is_empty() => {
                Output::file(path, Product::Labels(None))
            }
            output => output?,
        });
    }
    if let Some(path) = &args.table {
        outputs.push(Output::table(
            path,
            None,
            args.frames.origin(),
            front::COLUMNS,
            Product::Table,
        )?);
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    let request = args.request().map_err(Usage::mistake)?;
    let reading = Reading::new(&args.frames, args.channel, Purpose::Intensities).of_part(args.part);
    let reading = reading.with_beside(args.mask.iter().chain(&args.markers), Purpose::Overlay)?;
    let job = Watershed { args, request, reading, outputs };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
}

/// The default labels' path, which must be known before the input is read, and so goes by a file's name.
fn default_output(item: Item) -> Output<Product> {
    let name = item.path.to_string_lossy().to_lowercase();
    let is_nifti = [".nii", ".hdr", ".img"]
        .iter()
        .any(|extension| name.trim_end_matches(".gz").ends_with(extension));
    let is_zarr = is_zarr(item.path);
    let (extension, format) = match (is_zarr, is_nifti) {
        (true, _) => ("zarr", labels::Format::Zarr),
        (_, true) => ("nii.gz", labels::Format::NiftiGz),
        _ => ("tif", labels::Format::Tiff),
    };
    let stem = if item.is_frame { "{stem}_{frame}" } else { "{stem}" };
    let path = format!("{stem}.labels.{extension}");
    Output { is_zarr, ..Output::file(Path::new(&path), Product::Labels(Some(format))) }
}

/// The format of labels on standard output, where no extension names one.
fn suited_format(geometry: &volume::Geometry) -> labels::Format {
    if geometry.is_nifti() { labels::Format::NiftiGz } else { labels::Format::Tiff }
}

impl Watershed<'_> {
    /// What the input does not say of its geometry, and what each file of labels cannot.
    fn geometry_warnings(&self, item: Item, scan: &Scan) -> Vec<String> {
        let geometry = &scan.volume.geometry;
        let step = volumes::missing_step(geometry, scan.slices());
        let caveats = self.outputs(item).into_iter().filter_map(|output| {
            let Product::Labels(format) = output.product else { return None };
            let format = format.unwrap_or(suited_format(geometry));
            volumes::caveat(&output.pattern.of(item), format, geometry)
        });
        step.into_iter().chain(caveats).collect()
    }
}

impl Job for Watershed<'_> {
    type Product = Product;
    type Input = Scan;
    type Outcome = Segmentation<DeviceArray<u32>>;

    const TAKES_PARTS: bool = true;

    /// One being read, one flooded and one written.
    fn inputs_at_once(&self) -> usize {
        3
    }

    fn reading(&self) -> Option<&Reading> {
        Some(&self.reading)
    }

    fn outputs(&self, item: Item) -> Vec<Output<Product>> {
        let default = self.args.output.is_empty().then(|| default_output(item));
        default.into_iter().chain(self.outputs.iter().cloned()).collect()
    }

    fn read(&self, source: Source) -> Result<Scan> {
        let item = source.item;
        let mut scan = Scan::read(item, self.reading.open(source)?, self.args)?;
        for Output { pattern, product, .. } in self.outputs(item) {
            let format = if let Product::Labels(format) = product { format } else { None };
            volumes::check_output(&pattern.of(item), format, item.path, scan.slices())?;
            scan.needs_all_labels |= match product {
                Product::Labels(_) => {
                    !format.unwrap_or(suited_format(&scan.volume.geometry)).is_sequential()
                }
                Product::Table(_) => false,
                Product::Preview => true,
            };
        }
        Ok(scan)
    }

    fn cost(&self, scan: &Scan) -> Cost {
        self.request.cost(scan.voxels(), View::from(&scan.volume.samples).sample_type())
    }

    /// Few volumes take more than four bytes a voxel.
    fn least_cost(&self, file_bytes: u64) -> Option<Cost> {
        Some(self.request.cost(file_bytes / 4, SampleType::F32))
    }

    fn compute(&self, device: Device, scan: &Scan, console: &Console) -> Result<Self::Outcome> {
        let samples = View::from(&scan.volume.samples);
        let [mask, markers] = [&scan.mask, &scan.markers]
            .map(|file| Some(View::from(&file.as_ref()?.channels[0].samples)));
        let mut volume = Volume::of_view(&samples);
        (volume.mask, volume.markers) = (mask.as_ref(), markers.as_ref());
        volume.spacing = scan.volume.geometry.spacing();
        if let Some(scale) = scan.volume.scale {
            (volume.slope, volume.intercept) = (scale.slope, scale.intercept);
        }
        let show = |progress: Progress| {
            console.progress(progress.done, progress.total, progress.stage.to_owned())
        };
        let found = Segmenter::new(device)?.run_view(&volume, &self.request.options, show);
        let mut found = match (found, &scan.mask, &scan.markers) {
            (faulty @ Err(Error::Mask(_)), Some(file), _)
            | (faulty @ Err(Error::Markers(_)), _, Some(file)) => faulty.about(&file.path)?,
            (Err(Error::Invalid(cause)), ..) => return Err(flagged(cause)),
            (outcome, ..) => outcome?,
        };
        crate::labels::settle(&mut found.labels, self.cost(scan).needs, scan.needs_all_labels)?;
        Ok(found)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (labels, volume::Volume { samples, scale, geometry }) =
            (&done.outcome.labels, &done.input.volume);
        match product {
            Product::Labels(format) => {
                let format = format.unwrap_or(suited_format(geometry));
                crate::labels::write(out, format, labels, labels.dim(), geometry)?;
            }
            Product::Table(format) => {
                let measurements = done.outcome.measurements.as_deref().unwrap_or_default();
                let regions = Regions { measurements, to_world: geometry.to_world() };
                done.write_rows(out, format, &InWhole::new(&regions, geometry))?;
            }
            Product::Preview => {
                let labels = crate::labels::whole(labels, labels.dim())
                    .context("the labels are on the GPU")?;
                let slope = scale.map_or(1.0, |scale| scale.slope);
                let value = |voxel: [usize; 3]| with_samples!(samples, array => array[voxel].to_f64() * slope);
                let slices =
                    gpuvision_preview::slices::orthogonal(labels, value, geometry.spacing());
                image::write_png(out, slices.view())?;
            }
        }
        Ok(())
    }

    fn write_zarr(&self, done: &Done<Self>, out: &FolderSink) -> Result<()> {
        let labels = &done.outcome.labels;
        crate::labels::write_zarr(out, labels, labels.dim(), &done.input.volume.geometry)
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let mut summary = summary::summary(&self.request, &done.input, &done.outcome);
        summary.warnings.extend(self.geometry_warnings(done.item, &done.input));
        summary
    }
}
