//! `gpuvision watershed`.

mod args;
mod overlay;
mod scan;
mod summary;
mod table;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_formats::{image, labels, volume};
use gpuvision_samples::{Sample, Samples, with_samples};
use gpuvision_watershed::{Device, Error, Minima, Options, Progress, Segmentation, Segmenter};

pub(super) use self::args::Args;
use self::overlay::Overlay;
use self::scan::Scan;
use crate::companion::Companion;
use crate::console::Console;
use crate::failure::About;
use crate::job::{Done, Job, Summary};
use crate::memory::Needs;
use crate::output::{Output, check_format_is_used, format_of};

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
    mask: Companion<Overlay>,
    markers: Companion<Overlay>,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = Vec::new();
    check_format_is_used(args.format.as_deref(), &args.output)?;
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
    let options = args.options()?;
    let mask = Companion::new(args.mask.as_deref(), Overlay::read)?;
    let markers = Companion::new(args.markers.as_deref(), Overlay::read)?;
    let job = Watershed { args, options, mask, markers, outputs };
    crate::runner::run(&job, args.batch.resolve()?, &args.run)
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

/// The format of labels on standard output, where no extension names one.
fn suited_format(geometry: &volume::Geometry) -> labels::Format {
    if geometry.is_nifti() { labels::Format::NiftiGz } else { labels::Format::Tiff }
}

impl Watershed<'_> {
    fn is_guided(&self) -> bool {
        self.args.markers.is_some() || self.options.minima != Minima::All
    }

    /// What the input does not say of its geometry, and what each file of labels cannot.
    fn geometry_warnings(&self, input: &Path, scan: &Scan) -> Vec<String> {
        let geometry = &scan.volume.geometry;
        let step = (geometry.lacks_slice_step() && !scan.is_picture()).then(|| {
            "the size of a pixel is given but not the step between slices, so 1 was taken; \
             give all three with --spacing X,Y,Z"
                .to_owned()
        });
        let caveats = self.outputs(input).into_iter().filter_map(|output| {
            let Product::Labels(format) = output.product else { return None };
            let caveat = format.unwrap_or(suited_format(geometry)).caveat(geometry)?;
            Some(format!("{}: {caveat}", output.pattern.for_input(input).display()))
        });
        step.into_iter().chain(caveats).collect()
    }

    /// Refuses, before the flood, what only the input shows to be impossible or harmful.
    fn check_outputs(&self, input: &Path, scan: &Scan) -> Result<()> {
        for output in self.outputs(input) {
            let path = output.pattern.for_input(input);
            let is_png = matches!(output.product, Product::Labels(Some(labels::Format::Png)));
            ensure!(
                !is_png || scan.is_picture(),
                "{}: a PNG cannot hold a volume; use .tif or .nii.gz",
                path.display()
            );
            let folder =
                std::path::absolute(&path)?.parent().and_then(|folder| folder.canonicalize().ok());
            let joins_slices = volume::is_slice_name(&path)
                && folder.is_some()
                && folder == input.canonicalize().ok();
            ensure!(
                !joins_slices,
                "{}: it would become one of the input's slices; write it elsewhere",
                path.display()
            );
        }
        Ok(())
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
        let given: Vec<PathBuf> =
            [&self.mask, &self.markers].iter().filter_map(|it| it.path(input)).collect();
        given
            .iter()
            .map(PathBuf::as_path)
            .chain([input])
            .flat_map(volume::companions)
            .chain(given.clone())
            .collect()
    }

    fn read(&self, path: &Path) -> Result<Scan> {
        let scan = Scan::read(self, path)?;
        self.check_outputs(path, &scan).map(|()| scan)
    }

    fn core_seconds(&self, scan: &Scan) -> f64 {
        scan.voxels() as f64 * if self.is_guided() { 300e-9 } else { 80e-9 }
    }

    fn memory(&self, scan: &Scan) -> Needs {
        // On the CPU it depends on the plateaus too, which a flood from markers makes many of.
        let has_doubles = matches!(scan.volume.samples, Samples::F64(_));
        let extra = 8 * (u64::from(has_doubles) + u64::from(self.options.min_voxels > 1));
        let (voxels, on_cpu) = (scan.voxels(), if self.is_guided() { 40 } else { 20 });
        Needs {
            on_cpu: (on_cpu + extra) * voxels,
            on_gpu: (24 + extra) * voxels,
            beside_gpu: 4 * voxels,
        }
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
        match (
            segmenter.run_with_progress(&scan.as_volume(), &self.options, show),
            &scan.mask,
            &scan.markers,
        ) {
            (faulty @ Err(Error::Mask(_)), Some(file), _)
            | (faulty @ Err(Error::Markers(_)), _, Some(file)) => faulty.about(&file.path),
            (outcome, ..) => Ok(outcome?),
        }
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
                labels::write(out, format.unwrap_or(suited_format(geometry)), labels, geometry)?;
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
        let mut summary = summary::summary(self, done);
        summary.warnings.extend(self.geometry_warnings(done.path, &done.input));
        summary
    }
}
