//! The steps on a GPU: a block a tile up to the centres, then a warp for each centre or proposal.
//! Each frame has a layer of the former launches, and its number beside its items in the latter.

mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, DeviceSamples, Gpu, Grid, Result, View};

use self::kernels::{
    EDGE_TILE, EdgeMapRef, HALVE_TILE, Kernels, LevelsRef, ListRef, OfFrame, PlanesRef,
    SPLIT_PIXELS, VOTE_TILE,
};
use crate::Circle;
use crate::constants::SAMPLES_A_SIDE;
use crate::listing::Listing;
use crate::noise::{BINS, Threshold};
use crate::outline::{Centre, DIRECTIONS, Fit, Outline};
use crate::pyramid::{Band, Size};
use crate::steps::Steps;

/// The most samples that share a GPU's launches.
pub(crate) const GROUP_SAMPLES: usize = 1 << 27;

/// The first guess at how many centres there are. Few photographs have more.
const PIXELS_A_CENTRE: usize = 24;

/// The same for edges.
const PIXELS_AN_EDGE: usize = 4;

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
}

/// One level after another, each for all the frames.
pub(crate) struct Pyramid {
    values: Buffer<f32>,
    sizes: Vec<Size>,
    channels: usize,
    frames: usize,
}

pub(crate) struct Edges {
    sizes: Vec<Size>,
    frames: usize,
    /// The levels of one frame after another.
    maps: Buffer<EdgeMapRef>,
    directions: Buffer<[f32; 2]>,
    /// What `maps` point at.
    _words: Buffer<u32>,
}

pub(crate) struct List<T> {
    items: Buffer<OfFrame<T>>,
    len: usize,
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    /// For each frame's circles in turn, [`Circle::mean_in_channel`] for each channel.
    pub(crate) fn means_inside(
        &self,
        frames: &[View],
        found: &[Vec<Circle>],
    ) -> Result<Vec<Vec<f64>>> {
        let ((height, width, channels), mut all) = (frames[0].dim(), Vec::new());
        for frames in View::groups(frames, GROUP_SAMPLES) {
            let (samples, found) =
                (self.gpu.load_frames(frames)?, &found[all.len()..][..frames.len()]);
            let of_frame = |(frame, circles): (u64, &Vec<Circle>)| -> Vec<_> {
                circles.iter().map(|it| OfFrame { item: it.inner_chords(), frame }).collect()
            };
            let circles =
                self.gpu.upload(&(0..).zip(found).flat_map(of_frame).collect::<Vec<_>>())?;
            let mut means = self.gpu.alloc(circles.len() * channels)?;
            let grid = Grid::new(circles.len(), Grid::BLOCK_THREADS).in_layers(channels as u32);
            let size = Size { width: width as u32, height: height as u32 };
            // SAFETY: there is a block and a mean for each circle and channel, and chords end at
            // the frame.
            unsafe {
                self.kernels.find_means(grid, samples.as_argument(), size, &circles, &mut means)?
            };
            let mut means = means.download()?.into_iter();
            all.extend(found.iter().map(|it| means.by_ref().take(it.len() * channels).collect()));
        }
        Ok(all)
    }

    /// The items that `launch` pushes, and how many they are. If they are more than `capacity`, it
    /// runs again with room.
    fn gather<T: Pod>(
        &self,
        capacity: usize,
        mut launch: impl FnMut(ListRef) -> Result<()>,
    ) -> Result<(Buffer<T>, usize)> {
        let (items, count) = (self.gpu.alloc::<T>(capacity)?, self.gpu.zeros(1)?);
        launch(ListRef {
            items: items.ptr().cast(),
            count: count.ptr(),
            capacity: capacity as u64,
        })?;
        let len = count.get(0)? as usize;
        if len <= capacity {
            return Ok((items, len));
        }
        drop(items);
        self.gather(len, launch)
    }
}

impl Edges {
    fn as_argument(&self) -> LevelsRef {
        LevelsRef { maps: self.maps.ptr(), count: self.sizes.len() as u64 }
    }
}

impl Pyramid {
    fn level(&self, level: usize) -> PlanesRef {
        let start = self.frames * self.channels * pixels(&self.sizes[..level]);
        let (size, channels) = (self.sizes[level], self.channels as u64);
        PlanesRef { values: self.values.ptr().offset(start), size, channels }
    }
}

impl<T> List<T> {
    /// A warp for each item.
    fn warps(&self) -> Grid {
        Grid::covering(self.len * 32)
    }
}

fn pixels(sizes: &[Size]) -> usize {
    sizes.iter().map(|size| size.pixels()).sum()
}

/// A block for each tile of each of these sizes, in a layer for each frame.
fn tiles(sizes: impl IntoIterator<Item = Size>, tile: Size, frames: usize) -> Grid {
    let count = |Size { width, height }| {
        width.div_ceil(tile.width) as usize * height.div_ceil(tile.height) as usize
    };
    Grid::new(sizes.into_iter().map(count).sum(), Grid::BLOCK_THREADS).in_layers(frames as u32)
}

impl Steps for Cuda {
    type Picture<'a> = DeviceSamples<'a>;
    type Pyramid<'a> = Pyramid;
    type Edges = Edges;
    type List<T> = List<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn load<'a>(&self, frames: &'a [View]) -> Result<DeviceSamples<'a>> {
        self.gpu.load_frames(frames)
    }

    fn shrink<'a>(&self, picture: Self::Picture<'a>, sizes: &[Size]) -> Result<Self::Pyramid<'a>> {
        let (frames, channels) = (picture.dim().0 / sizes[0].height as usize, picture.dim().2);
        let values = self.gpu.alloc(frames * channels * pixels(sizes))?;
        let pyramid = Pyramid { values, sizes: sizes.to_vec(), channels, frames };
        let grid =
            Grid::covering(sizes[0].pixels().div_ceil(SPLIT_PIXELS)).in_layers(frames as u32);
        // SAFETY: the finest level has the picture's size, channels and frames.
        unsafe { self.kernels.split_channels(grid, picture.as_argument(), pyramid.level(0))? };
        for (fine, &coarse) in sizes[1..].iter().enumerate() {
            // SAFETY: the next level has the size that the kernel derives from this one.
            unsafe {
                self.kernels.halve(tiles([coarse], HALVE_TILE, frames), pyramid.level(fine))?
            };
        }
        Ok(pyramid)
    }

    fn gradients(&self, pyramid: &Pyramid) -> Result<Vec<u32>> {
        let (levels, frames) = (pyramid.sizes.len(), pyramid.frames);
        let mut histograms = self.gpu.zeros(frames * levels * BINS)?;
        let grid =
            Grid::new(levels * SAMPLES_A_SIDE as usize, SAMPLES_A_SIDE).in_layers(frames as u32);
        // SAFETY: each level of each frame has a bin for every finite power.
        unsafe { self.kernels.count_gradients(grid, pyramid.level(0), &mut histograms)? };
        histograms.download()
    }

    fn edges(&self, pyramid: Pyramid, thresholds: &[Threshold]) -> Result<Edges> {
        let (frames, sizes) = (pyramid.frames, pyramid.sizes.clone());
        let words: Buffer<u32> = self.gpu.alloc(frames * pixels(&sizes))?;
        let map = |(index, &Threshold { power, leeway }): (usize, _)| {
            let (frame, level) = (index / sizes.len(), index % sizes.len());
            let words = words.ptr().offset(frame * pixels(&sizes) + pixels(&sizes[..level]));
            EdgeMapRef { words, size: sizes[level], leeway, threshold: power }
        };
        let maps = self.gpu.upload(&thresholds.iter().enumerate().map(map).collect::<Vec<_>>())?;
        let grid = tiles(sizes.iter().copied(), EDGE_TILE, frames);
        let levels = LevelsRef { maps: maps.ptr(), count: sizes.len() as u64 };
        // SAFETY: each map has a word for each pixel.
        unsafe { self.kernels.find_edges(grid, pyramid.level(0), levels)? };
        Ok(Edges { sizes, frames, maps, directions: self.gpu.upload(&DIRECTIONS)?, _words: words })
    }

    fn list(&self, edges: Edges) -> Result<Listing> {
        let rows_a_frame: u32 = edges.sizes.iter().map(|size| size.height).sum();
        let mut rows = self.gpu.alloc(edges.frames * rows_a_frame as usize)?;
        let grid = Grid::covering(rows_a_frame as usize * 32).in_layers(edges.frames as u32);
        let guess = edges.frames * edges.sizes[0].pixels() / PIXELS_AN_EDGE;
        // SAFETY: each row of each level has its range, and the list checks its own capacity.
        let (items, len) = self.gather(guess, |items| unsafe {
            self.kernels.list_edges(grid, edges.as_argument(), rows_a_frame, &mut rows, items)
        })?;
        Ok(Listing { rows: rows.download()?, items: items.download_first(len)? })
    }

    fn centres(&self, edges: &Edges, bands: &[Band]) -> Result<List<Centre>> {
        let accumulators = bands.iter().map(|band| edges.sizes[band.level as usize].padded());
        let (grid, bands) = (tiles(accumulators, VOTE_TILE, edges.frames), self.gpu.upload(bands)?);
        let guess = edges.frames * edges.sizes[0].pixels() / PIXELS_A_CENTRE;
        // SAFETY: each block finds its band, each band names a level, and the list checks its own
        // capacity.
        let (items, len) = self.gather(guess, |centres| unsafe {
            self.kernels.find_centres(grid, edges.as_argument(), &bands, centres)
        })?;
        Ok(List { items, len })
    }

    fn radii(&self, edges: &Edges, bands: &[Band], centres: List<Centre>) -> Result<List<Outline>> {
        let (levels, bands) = (edges.as_argument(), self.gpu.upload(bands)?);
        let (grid, count) = (centres.warps(), centres.len as u64);
        // SAFETY: each centre names one of the frames and bands, and each band one of the levels.
        let (items, len) = self.gather(2 * centres.len, |proposals| unsafe {
            self.kernels.find_radii(grid, levels, &bands, &centres.items, count, proposals)
        })?;
        Ok(List { items, len })
    }

    fn upload_proposals(&self, proposals: Vec<Vec<Outline>>) -> Result<List<Outline>> {
        let of_frame =
            |(frame, all): (u32, Vec<_>)| all.into_iter().map(move |item| OfFrame { item, frame });
        let all: Vec<_> = (0..).zip(proposals).flat_map(of_frame).collect();
        Ok(List { items: self.gpu.upload(&all)?, len: all.len() })
    }

    fn fit(&self, edges: &Edges, proposals: List<Outline>) -> Result<Vec<Vec<Fit>>> {
        let (levels, directions) = (edges.as_argument(), &edges.directions);
        let (grid, count) = (proposals.warps(), proposals.len as u64);
        // SAFETY: each proposal names one of the frames and levels, and the table has `MAX_RAYS`
        // directions.
        let (fits, len) = self.gather::<OfFrame<Fit, u64>>(proposals.len, |fits| unsafe {
            self.kernels.fit_outlines(grid, levels, directions, &proposals.items, count, fits)
        })?;
        let mut by_frame = vec![Vec::new(); edges.frames];
        fits.download_first(len)?
            .into_iter()
            .for_each(|fit| by_frame[fit.frame as usize].push(fit.item));
        Ok(by_frame)
    }
}
