//! The steps on a GPU: a thread a pixel up to the centres, then a warp for each centre or proposal.

mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, DeviceSamples, Gpu, Grid, Result, View};

use self::kernels::{EDGE_TILE, EdgeMapRef, Kernels, ListRef, PIXEL_TILE, PlanesRef};
use crate::Circle;
use crate::noise::{BINS, SAMPLES_A_SIDE, Threshold};
use crate::outline::{Centre, DIRECTIONS, Fit, Outline};
use crate::pyramid::{Band, Size};
use crate::steps::Steps;

/// The first guess at how many centres there are. Few photographs have more.
const PIXELS_A_CENTRE: usize = 24;

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
}

pub(crate) struct Planes {
    values: Buffer<f32>,
    size: Size,
    channels: usize,
}

pub(crate) struct Edges {
    levels: Vec<EdgeMapRef>,
    levels_on_device: Buffer<EdgeMapRef>,
    directions: Buffer<[f32; 2]>,
    /// What `levels` point at.
    _words: Vec<Buffer<u32>>,
}

pub(crate) struct List<T> {
    items: Buffer<T>,
    len: usize,
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    /// For each circle in turn, [`Circle::mean_in_channel`] for each channel.
    pub(crate) fn means_inside(&self, picture: &View, circles: &[Circle]) -> Result<Vec<f64>> {
        let ((height, width, channels), samples) = (picture.dim(), self.gpu.load(picture)?);
        let circles: Vec<_> =
            circles.iter().map(|circle| [circle.x, circle.y, circle.radius]).collect();
        let (circles, mut means) =
            (self.gpu.upload(&circles)?, self.gpu.alloc(circles.len() * channels)?);
        let grid = Grid::new(circles.len(), Grid::BLOCK_THREADS).in_layers(channels as u32);
        let size = Size { width: width as u32, height: height as u32 };
        // SAFETY: there is a block and a mean for each circle and channel, and chords end at the frame.
        unsafe {
            self.kernels.find_means(grid, samples.as_argument(), size, &circles, &mut means)?
        };
        means.download()
    }

    fn planes(&self, size: Size, channels: usize) -> Result<Planes> {
        Ok(Planes { values: self.gpu.alloc(size.pixels() * channels)?, size, channels })
    }

    /// The items that `launch` pushes. If they are more than `capacity`, it runs again with room.
    fn gather<T: Pod>(
        &self,
        capacity: usize,
        launch: impl Fn(ListRef) -> Result<()>,
    ) -> Result<List<T>> {
        let (items, count) = (self.gpu.alloc::<T>(capacity)?, self.gpu.zeros(1)?);
        launch(ListRef {
            items: items.ptr().cast(),
            count: count.ptr(),
            capacity: capacity as u64,
        })?;
        let len = count.get(0)? as usize;
        if len <= capacity {
            return Ok(List { items, len });
        }
        drop(items);
        self.gather(len, launch)
    }
}

impl Planes {
    fn as_argument(&self) -> PlanesRef {
        PlanesRef { values: self.values.ptr(), size: self.size, channels: self.channels as u64 }
    }
}

impl<T> List<T> {
    /// A warp for each item.
    fn warps(&self) -> Grid {
        Grid::covering(self.len * 32)
    }
}

/// A block for each tile of a level.
fn tiles(size: Size, tile: Size) -> Grid {
    let (columns, rows) = (size.width.div_ceil(tile.width), size.height.div_ceil(tile.height));
    Grid::new(columns as usize * rows as usize, Grid::BLOCK_THREADS)
}

impl Steps for Cuda {
    type Picture<'a> = DeviceSamples<'a>;
    type Pyramid<'a> = Vec<Planes>;
    type Edges = Edges;
    type List<T> = List<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn load<'a>(&self, picture: &'a View) -> Result<DeviceSamples<'a>> {
        self.gpu.load(picture)
    }

    fn shrink<'a>(&self, picture: Self::Picture<'a>, sizes: &[Size]) -> Result<Self::Pyramid<'a>> {
        let finest = self.planes(sizes[0], picture.dim().2)?;
        let grid = Grid::covering(finest.size.pixels());
        // SAFETY: the planes have the picture's size and channels.
        unsafe { self.kernels.split_channels(grid, picture.as_argument(), finest.as_argument())? };
        drop(picture);

        let mut pyramid = vec![finest];
        for level in 1..sizes.len() {
            let fine = &pyramid[level - 1];
            let mut coarse = self.planes(fine.size.halved(), fine.channels)?;
            let grid = tiles(coarse.size, PIXEL_TILE);
            // SAFETY: the coarse planes have the size that the kernel derives from the fine ones.
            unsafe { self.kernels.halve(grid, fine.as_argument(), &mut coarse.values)? };
            pyramid.push(coarse);
        }
        Ok(pyramid)
    }

    fn gradients(&self, pyramid: &Vec<Planes>) -> Result<Vec<u32>> {
        let mut histograms = self.gpu.zeros(pyramid.len() * BINS)?;
        for (level, planes) in (0..).zip(pyramid) {
            let grid = Grid::new(planes.size.height.min(SAMPLES_A_SIDE) as usize, SAMPLES_A_SIDE);
            // SAFETY: each level has a bin for every finite power.
            unsafe {
                self.kernels.count_gradients(grid, planes.as_argument(), level, &mut histograms)?;
            }
        }
        histograms.download()
    }

    fn edges(&self, pyramid: Vec<Planes>, thresholds: &[Threshold]) -> Result<Edges> {
        let (mut levels, mut all_words) = (Vec::new(), Vec::new());
        for (planes, &Threshold { power, leeway }) in pyramid.into_iter().zip(thresholds) {
            let (size, mut words) = (planes.size, self.gpu.alloc(planes.size.pixels())?);
            let grid = tiles(size, EDGE_TILE);
            // SAFETY: there is a word for each pixel.
            unsafe { self.kernels.find_edges(grid, planes.as_argument(), power, &mut words)? };
            levels.push(EdgeMapRef { words: words.ptr(), size, leeway, padding: 0 });
            all_words.push(words);
        }
        let (levels_on_device, directions) =
            (self.gpu.upload(&levels)?, self.gpu.upload(&DIRECTIONS)?);
        Ok(Edges { levels_on_device, directions, levels, _words: all_words })
    }

    fn centres(&self, edges: &Edges, bands: &[Band]) -> Result<List<Centre>> {
        self.gather(edges.levels[0].size.pixels() / PIXELS_A_CENTRE, |centres| {
            for (index, &band) in (0..).zip(bands) {
                let level = edges.levels[band.level as usize];
                let padded = level.size.padded();
                let mut votes = self.gpu.zeros(padded.pixels())?;
                let [pixels, cells] = [level.size, padded].map(|size| tiles(size, PIXEL_TILE));
                // SAFETY: no radius exceeds the padding, and the list checks its own capacity.
                unsafe {
                    self.kernels.cast_votes(pixels, level, band, &mut votes)?;
                    self.kernels.find_centres(
                        cells,
                        &votes,
                        padded,
                        band.min_votes,
                        index,
                        centres,
                    )?;
                }
            }
            Ok(())
        })
    }

    fn radii(&self, edges: &Edges, bands: &[Band], centres: List<Centre>) -> Result<List<Outline>> {
        let (levels, bands) = (&edges.levels_on_device, self.gpu.upload(bands)?);
        let (grid, count) = (centres.warps(), centres.len as u64);
        // SAFETY: each centre names one of the bands, and each band one of the levels.
        self.gather(2 * centres.len, |proposals| unsafe {
            self.kernels.find_radii(grid, levels, &bands, &centres.items, count, proposals)
        })
    }

    fn upload_proposals(&self, proposals: Vec<Outline>) -> Result<List<Outline>> {
        Ok(List { items: self.gpu.upload(&proposals)?, len: proposals.len() })
    }

    fn fit(&self, edges: &Edges, proposals: List<Outline>) -> Result<Vec<Fit>> {
        let (levels, directions) = (&edges.levels_on_device, &edges.directions);
        let (grid, count) = (proposals.warps(), proposals.len as u64);
        // SAFETY: each proposal names one of the levels, and the table has `MAX_RAYS` directions.
        let fits = self.gather(proposals.len, |fits| unsafe {
            self.kernels.fit_outlines(grid, levels, directions, &proposals.items, count, fits)
        })?;
        fits.items.download_first(fits.len)
    }
}
