//! The drawing as pixels, from the rasteriser that resvg uses.

use std::io::{self, Write};

use tiny_skia::{Color, FillRule, PathBuilder, Pixmap, PremultipliedColorU8, Transform};

use super::Drawing;
use crate::outline::GRID;
use crate::price::Paint;

impl Drawing {
    /// Writes a PNG with the input's width and height.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let pixmap = self.render(self.target.full_size);
        let pixmap = pixmap.ok_or_else(|| io::Error::other("the picture is too wide to draw"))?;
        self.encode(out, self.target.full_size, pixmap.pixels())
    }

    /// Writes a PNG of the input and the drawing side by side, at the working size.
    pub fn write_preview(&self, out: impl Write) -> io::Result<()> {
        let drawn = self.render_at_working_size();
        let to_bytes = |levels: [f32; 4]| {
            bytemuck::cast(levels.map(|level| level.min(levels[3]).round() as u8))
        };
        let input: Vec<PremultipliedColorU8> = self.target.levels().map(to_bytes).collect();
        let width = drawn.width() as usize;
        let rows = input.chunks(width).zip(drawn.pixels().chunks(width));
        let both: Vec<_> = rows.flat_map(|(left, right)| [left, right].concat()).collect();
        self.encode(out, [2 * drawn.width(), drawn.height()], &both)
    }

    pub(crate) fn rmse(&self) -> f64 {
        let drawn = self.render_at_working_size();
        let errors =
            self.target.levels().zip(drawn.data().chunks(4)).flat_map(|(wanted, found)| {
                [0, 1, 2].map(|channel| f64::from(wanted[channel] - f32::from(found[channel])))
            });
        (errors.map(|error| error * error).sum::<f64>() / (3 * self.target.pixels.len()) as f64)
            .sqrt()
    }

    fn render_at_working_size(&self) -> Pixmap {
        let frame = self.target.frame;
        self.render([frame.right as u32, frame.bottom as u32]).expect("the working size is small")
    }

    fn render(&self, [width, height]: [u32; 2]) -> Option<Pixmap> {
        let mut pixmap = Pixmap::new(width, height)?;
        pixmap.fill(to_color(self.background));
        let frame = self.target.frame;
        let scale = Transform::from_scale(
            width as f32 / (frame.right * GRID) as f32,
            height as f32 / (frame.bottom * GRID) as f32,
        );
        for shape in &self.shapes {
            let mut path = PathBuilder::new();
            for &[x, y] in shape.outline.corners() {
                let add = if path.is_empty() { PathBuilder::move_to } else { PathBuilder::line_to };
                add(&mut path, x as f32, y as f32);
            }
            path.close();
            let mut paint = tiny_skia::Paint::default();
            paint.set_color(to_color(shape.paint));
            pixmap.fill_path(&path.finish()?, &paint, FillRule::Winding, scale, None);
        }
        Some(pixmap)
    }

    fn encode(
        &self,
        mut out: impl Write,
        [width, height]: [u32; 2],
        pixels: &[PremultipliedColorU8],
    ) -> io::Result<()> {
        let layout = if self.background == Paint::CLEAR {
            png::ColorType::Rgba
        } else {
            png::ColorType::Rgb
        };
        let straight = pixels.iter().map(PremultipliedColorU8::demultiply);
        let bytes: Vec<u8> = straight
            .flat_map(|pixel| {
                [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]
                    .into_iter()
                    .take(layout.samples())
            })
            .collect();
        // Through a buffer, since the encoder would hide the kind of a write error.
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        encoder.set_color(layout);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()?;
        out.write_all(&file)
    }
}

fn to_color(Paint([red, green, blue, opacity]): Paint) -> Color {
    Color::from_rgba8(red, green, blue, opacity)
}
