//! The drawing as pixels: its SVG, drawn by resvg.

use std::io::{self, Write};

use ndarray::Array3;
use resvg::tiny_skia::{Pixmap, PremultipliedColorU8, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::svg::Svg;
use super::{Drawing, Look};
use crate::price::Paint;
use crate::target::Target;

impl Svg<'_> {
    pub(super) fn render(&self) -> io::Result<Pixmap> {
        let tree = Tree::from_str(&self.to_string(), &Options::default(), &Resolvers::default())
            .map_err(io::Error::other)?;
        let pixmap = Pixmap::new(self.size[0], self.size[1]);
        let mut pixmap =
            pixmap.ok_or_else(|| io::Error::other("the picture is too wide to draw"))?;
        resvg::render(&tree, Transform::identity(), &mut pixmap.as_mut());
        Ok(pixmap)
    }
}

/// Red, green, blue and alpha, not premultiplied.
pub(super) fn straight(pixel: &PremultipliedColorU8) -> [u8; 4] {
    let pixel = pixel.demultiply();
    [pixel.red(), pixel.green(), pixel.blue(), pixel.alpha()]
}

impl Drawing {
    /// Writes a PNG.
    pub fn write_png(&self, out: impl Write, look: Look) -> io::Result<()> {
        let drawn = self.render_as(look)?;
        self.encode(out, [drawn.width(), drawn.height()], drawn.pixels())
    }

    /// Writes the PNG's pixels as a binary PPM, in which what is clear is black.
    pub fn write_ppm(&self, mut out: impl Write, look: Look) -> io::Result<()> {
        let drawn = self.render_as(look)?;
        let colours = drawn.pixels().iter().flat_map(|it| [it.red(), it.green(), it.blue()]);
        write!(out, "P6\n{} {}\n255\n", drawn.width(), drawn.height())?;
        out.write_all(&colours.collect::<Vec<_>>())
    }

    fn render_as(&self, look: Look) -> io::Result<Pixmap> {
        let size = look.size.map_or(self.size, |longer| self.size_with(longer.get().into()));
        self.svg(size, look.blur).render()
    }

    /// The PNG's pixels at the input's size as RGBA, indexed `(y, x, channel)`.
    #[doc(hidden)]
    pub fn render(&self, blur: f64) -> io::Result<Array3<u8>> {
        let least_alpha = if self.background == Paint::CLEAR { 0 } else { u8::MAX };
        let drawn = self.svg(self.size, blur).render()?;
        let pixels = drawn.pixels().iter().map(straight);
        let bytes =
            pixels.flat_map(|[red, green, blue, alpha]| [red, green, blue, alpha.max(least_alpha)]);
        let [width, height] = self.size.map(|side| side as usize);
        Ok(Array3::from_shape_vec((height, width, 4), bytes.collect()).expect("it has that size"))
    }

    /// Roughly the memory that [`Self::render`] takes: its result, and resvg's layers.
    #[doc(hidden)]
    pub fn bytes_to_render(&self) -> u64 {
        self.size.iter().fold(16, |bytes, &side| u64::from(side).saturating_mul(bytes))
    }

    /// The input's proportions with this longer side.
    pub(super) fn size_with(&self, longer: u32) -> [u32; 2] {
        let scale = f64::from(longer) / f64::from(self.size[0].max(self.size[1]));
        self.size.map(|side| ((f64::from(side) * scale).round() as u32).max(1))
    }

    pub(crate) fn write_beside(&self, out: impl Write, target: &Target) -> io::Result<()> {
        let drawn = self.render_at_working_size();
        let to_bytes = |levels: [f32; 4]| {
            bytemuck::cast(levels.map(|level| level.min(levels[3]).round() as u8))
        };
        let input: Vec<PremultipliedColorU8> = target.levels().map(to_bytes).collect();
        let width = drawn.width() as usize;
        let rows = input.chunks(width).zip(drawn.pixels().chunks(width));
        let both: Vec<_> = rows.flat_map(|(left, right)| [left, right].concat()).collect();
        self.encode(out, [2 * drawn.width(), drawn.height()], &both)
    }

    /// The root mean square errors of the colours, and of alpha.
    pub(crate) fn errors(&self, target: &Target) -> [f64; 2] {
        let (drawn, mut squares) = (self.render_at_working_size(), [0.0; 4]);
        for (wanted, found) in target.levels().zip(drawn.data().chunks(4)) {
            for ((sum, wanted), &found) in squares.iter_mut().zip(wanted).zip(found) {
                *sum += f64::from(wanted - f32::from(found)).powi(2);
            }
        }
        let [red, green, blue, alpha] = squares.map(|sum| sum / target.pixels.len() as f64);
        let is_clear = self.background == Paint::CLEAR;
        [((red + green + blue) / 3.0).sqrt(), if is_clear { alpha.sqrt() } else { 0.0 }]
    }

    fn render_at_working_size(&self) -> Pixmap {
        let svg = self.svg([self.frame.right as u32, self.frame.bottom as u32], 0.0);
        svg.render().expect("the SVG is our own, and the working size is small")
    }

    fn encode(
        &self,
        mut out: impl Write,
        [width, height]: [u32; 2],
        pixels: &[PremultipliedColorU8],
    ) -> io::Result<()> {
        let is_clear = self.background == Paint::CLEAR;
        let layout = if is_clear { png::ColorType::Rgba } else { png::ColorType::Rgb };
        let bytes: Vec<u8> = pixels
            .iter()
            .flat_map(|pixel| straight(pixel).into_iter().take(layout.samples()))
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
