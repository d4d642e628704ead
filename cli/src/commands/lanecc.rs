//! `gpuvision lanecc`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gpuvision_formats::table::{self, Cell, Rows};
use gpuvision_formats::volume::Geometry;
use gpuvision_formats::{image, labels};
use gpuvision_lanecc::{Connectivity, Device, Labeler, Labeling, Options, Region, Samples};
use gpuvision_samples::{Sample, with_samples};
use ndarray::{Axis, s};
use serde_json::json;

use crate::args::{BatchArgs, RunArgs, TableArgs, region};
use crate::console::{Console, counted};
use crate::failure::About;
use crate::job::{Done, Job, Summary};
use crate::output::{Output, format_of};

/// Label and measure the connected components of a mask
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  gpuvision lanecc mask.png > components.csv
  gpuvision lanecc mask.png --connectivity 4 --roi 0,360,1280,360 --labels labels.tif
  gpuvision lanecc masks/*.png -o all.csv --preview 'previews/{stem}.png'")]
pub(super) struct Args {
    #[command(flatten)]
    batch: BatchArgs,

    /// Pixels touch at their sides (4), or at their corners too (8)
    #[arg(long, value_name = "4|8", default_value = "8", value_parser = connectivity)]
    connectivity: Connectivity,

    /// Label this rectangle only; coordinates stay those of the whole image
    #[arg(long, value_name = "X,Y,W,H", value_parser = region)]
    roi: Option<Region>,

    #[command(flatten)]
    table: TableArgs,

    /// The label image: .tif or .npy, or a 16-bit .png if the labels fit
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    labels: Option<PathBuf>,

    /// A picture of the components in colour
    #[arg(long, value_name = "FILE.png", help_heading = "Output")]
    preview: Option<PathBuf>,

    #[command(flatten)]
    run: RunArgs,
}

fn connectivity(text: &str) -> Result<Connectivity, &'static str> {
    match text {
        "4" => Ok(Connectivity::Four),
        "8" => Ok(Connectivity::Eight),
        _ => Err("expected 4 or 8"),
    }
}

#[rustfmt::skip]
const COLUMNS: [&str; 13] = [
    "file", "label", "value", "area", "x", "y", "width", "height",
    "centroid_x", "centroid_y", "orientation", "major_axis", "minor_axis",
];

#[derive(Clone, Copy)]
enum Product {
    Table(table::Format),
    Labels(labels::Format),
    Preview,
}

struct Lanecc {
    options: Options,
    outputs: Vec<Output<Product>>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let mut outputs = args.table.outputs(&COLUMNS, Product::Table)?;
    if let Some(path) = &args.labels {
        outputs.push(Output::file(
            path,
            Product::Labels(format_of(path, labels::Format::EXTENSIONS, "npy")?),
        ));
    }
    if let Some(path) = &args.preview {
        outputs.push(Output::preview(path, Product::Preview)?);
    }
    let mut options = Options::default();
    options.connectivity = args.connectivity;
    options.region = args.roi;
    options.labels = args.labels.is_some() || args.preview.is_some();
    crate::runner::run(&Lanecc { options, outputs }, args.batch.resolve()?, &args.run)
}

impl Job for Lanecc {
    type Product = Product;
    type Input = image::Image;
    type Engine = Labeler;
    type Outcome = Labeling;

    fn outputs(&self, _input: &Path) -> Vec<Output<Product>> {
        self.outputs.clone()
    }

    fn read(&self, path: &Path) -> Result<image::Image> {
        image::read(path).about(path)
    }

    fn core_seconds(&self, mask: &image::Image) -> f64 {
        let (height, width, _) = mask.samples.dim();
        1e-9 * (height * width) as f64
    }

    fn open(device: Device) -> Result<Labeler> {
        Ok(Labeler::new(device)?)
    }

    fn compute(
        &self,
        labeler: &mut Labeler,
        mask: &image::Image,
        _console: &Console,
    ) -> Result<Labeling> {
        Ok(labeler.run(&mask.samples, &self.options)?)
    }

    fn write(
        &self,
        product: Product,
        done: &Done<Self>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let labels = || {
            done.outcome
                .labels
                .as_ref()
                .map(|labels| labels.view())
                .context("no labels were asked for")
        };
        match product {
            Product::Table(format) => write_table(Rows::new(out, format, &COLUMNS), done)?,
            Product::Labels(format) => {
                labels::write(out, format, labels()?.insert_axis(Axis(0)), &Geometry::flat())?
            }
            Product::Preview => {
                image::write_png(out, gpuvision_preview::labels::regions(labels()?).view())?
            }
        }
        Ok(())
    }

    fn summary(&self, done: &Done<Self>) -> Summary {
        let count = done.outcome.components.len();
        let lossy = done
            .input
            .lossy
            .then(|| "lossy compression leaves specks that count as foreground".to_owned());
        Summary {
            found: counted(count, "component"),
            warnings: lossy.into_iter().collect(),
            figures: json!({ "components": count }),
        }
    }
}

fn write_table(mut rows: Rows<impl Write>, done: &Done<Lanecc>) -> std::io::Result<()> {
    let (file, mut colour) = (done.path.to_string_lossy(), String::new());
    for (label, component) in (1_u32..).zip(&done.outcome.components) {
        let (bounds, [x, y], ellipse) =
            (component.bounds(), component.centroid(), component.ellipse());
        rows.push(&[
            Cell::FileName(&file),
            label.into(),
            value_at(&done.input.samples, component.first_pixel(), &mut colour),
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
        ])?;
    }
    rows.finish()
}

/// A pixel's stored value. A colour is spelled `R,G,B`, in `text`.
fn value_at<'a>(mask: &Samples, [x, y]: [u32; 2], text: &'a mut String) -> Cell<'a> {
    with_samples!(mask, array => {
        let pixel = array.slice(s![y as usize, x as usize, ..]);
        if pixel.len() < 3 {
            return pixel[0].to_integer().map_or(Cell::Float(pixel[0].to_f64()), Cell::Integer);
        }
        *text = format!("{},{},{}", pixel[0], pixel[1], pixel[2]);
        Cell::Text(text)
    })
}
