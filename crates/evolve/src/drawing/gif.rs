//! GIFs: of the shapes appearing from the bottom up, and of a film.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use rayon::prelude::*;

use super::raster::straight;
use super::{Drawing, Look};

const MAX_STEPS: usize = 40;
const USUAL_SIZE: u32 = 640;
/// In hundredths of a second.
const DELAY: u16 = 10;
const LAST_DELAY: u16 = 300;
const FILM_DELAY: u16 = 4;
/// The palette is learnt from about this many pixels.
const PALETTE_SAMPLES: usize = 50_000;

impl Drawing {
    /// What follows the last frame.
    #[doc(hidden)]
    pub const GIF_END: &[u8] = b";";

    /// Writes a GIF that loops. It has no blur, which 256 colours would turn into bands.
    pub fn write_gif(&self, mut out: impl Write, look: Look) -> io::Result<()> {
        // The first shapes are large, so they come slowly.
        let mut counts: Vec<usize> = (0..=MAX_STEPS)
            .map(|step| (self.shapes.len() * step * step).div_ceil(MAX_STEPS * MAX_STEPS))
            .collect();
        counts.dedup();
        let frame = |&count: &usize| {
            self.gif_frame(count, look, if count == self.shapes.len() { LAST_DELAY } else { DELAY })
        };
        let frames: Vec<_> = counts.par_iter().map(frame).collect::<io::Result<_>>()?;
        out.write_all(&[&self.gif_start(look)?, &frames.concat(), Self::GIF_END].concat())
    }

    /// What precedes the frames of this size.
    #[doc(hidden)]
    pub fn gif_start(&self, look: Look) -> io::Result<Vec<u8>> {
        Ok(std::mem::take(encoder(self.gif_size(look))?.get_mut()))
    }

    /// It as one frame of a film.
    #[doc(hidden)]
    pub fn gif_frame_of_film(&self, look: Look) -> io::Result<Vec<u8>> {
        self.gif_frame(self.shapes.len(), look, FILM_DELAY)
    }

    fn gif_size(&self, look: Look) -> [u32; 2] {
        let usual = self.size[0].max(self.size[1]).min(USUAL_SIZE);
        self.size_with(look.size.map_or(usual, |longer| longer.get().into()))
    }

    /// Its first `count` shapes.
    fn gif_frame(&self, count: usize, look: Look, delay: u16) -> io::Result<Vec<u8>> {
        let size = self.gif_size(look);
        let mut svg = self.svg(size, 0.0);
        svg.shapes = &self.shapes[..count];
        // A GIF's pixel is opaque or clear.
        let shown = |pixel| Some(straight(pixel)).filter(|rgba| rgba[3] >= 128).unwrap_or([0; 4]);
        let pixmap = svg.render()?;
        let mut pixels: Vec<[u8; 4]> = pixmap.pixels().iter().map(shown).collect();
        let speed = (pixels.len() / PALETTE_SAMPLES).clamp(1, 30) as i32;
        let mut frame = Frame::from_rgba_speed(
            size[0] as u16,
            size[1] as u16,
            pixels.as_flattened_mut(),
            speed,
        );
        frame.delay = delay;
        frame.dispose = DisposalMethod::Background;

        let mut encoder = encoder(size)?;
        encoder.get_mut().clear();
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        Ok(std::mem::take(encoder.get_mut()))
    }
}

/// One that has written the start of a GIF that loops.
fn encoder([width, height]: [u32; 2]) -> io::Result<Encoder<Vec<u8>>> {
    let mut encoder =
        Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(io::Error::other)?;
    encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
    Ok(encoder)
}
