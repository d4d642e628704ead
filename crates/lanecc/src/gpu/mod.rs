//! The steps on a GPU: a union-find of the runs in 32-bit words, tile by tile.

mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, DeviceSamples, Gpu, Grid, RankedSet, Result, Scan};
use gpuvision_samples::{Region, Samples};

use self::kernels::{Kernels, RunsRef, TILE_COLUMNS, TILE_ROWS};
use crate::Connectivity;
use crate::component::Sums;
use crate::steps::Steps;

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
    scan: Scan,
}

pub(crate) struct Runs {
    words: Buffer<u32>,
    first_runs: Buffer<u32>,
    count: u32,
    width: u32,
    height: u32,
}

pub(crate) struct Joined {
    runs: Runs,
    /// For each run, its component's first.
    parents: Buffer<u32>,
    roots: RankedSet,
    count: u32,
}

impl Cuda {
    pub(crate) fn open(index: u32) -> Result<Self> {
        let gpu = Gpu::open(index)?;
        Ok(Self { kernels: Kernels::load(&gpu)?, scan: Scan::load(&gpu)?, gpu })
    }
}

impl Runs {
    fn as_argument(&self) -> RunsRef {
        let (words, first_runs) = (self.words.ptr(), self.first_runs.ptr());
        RunsRef { words, first_runs, rows: self.height, columns: self.width.div_ceil(32) }
    }

    fn tiles(&self) -> Grid {
        let tiles = self.width.div_ceil(32 * TILE_COLUMNS) * self.height.div_ceil(TILE_ROWS);
        Grid::new(tiles as usize, TILE_COLUMNS * TILE_ROWS)
    }
}

impl Steps for Cuda {
    type Mask<'a> = DeviceSamples;
    type Runs = Runs;
    type Joined = Joined;
    type Array<T> = Buffer<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn upload(&self, mask: &Samples) -> Result<DeviceSamples> {
        self.gpu.upload_samples(mask)
    }

    fn select(&self, mask: DeviceSamples) -> Result<Runs> {
        let (height, width, channels) = mask.dim();
        let word_count = height * width.div_ceil(32);
        let (mut words, mut first_runs) =
            (self.gpu.alloc(word_count)?, self.gpu.alloc(word_count)?);
        let (grid, width, height) = (Grid::covering(word_count), width as u32, height as u32);
        // SAFETY: the sizes are the mask's own, and both outputs have an entry for each word.
        unsafe {
            self.kernels.select_foreground(
                grid,
                mask.as_argument(),
                width,
                height,
                channels as u32,
                &mut words,
                &mut first_runs,
            )?;
        }
        let count = self.scan.exclusive_sum(&mut first_runs)?;
        Ok(Runs { words, first_runs, count, width, height })
    }

    fn connect(&self, runs: Runs, connectivity: Connectivity) -> Result<Joined> {
        let diagonals = u32::from(connectivity == Connectivity::Eight);
        let mut parents = self.gpu.alloc(runs.count as usize)?;
        let mut roots = RankedSet::new(&self.gpu, parents.len())?;
        // SAFETY: `parents` and `roots` cover the runs, and the first launch makes every parent a
        // run.
        unsafe {
            self.kernels.connect_in_tiles(
                runs.tiles(),
                runs.as_argument(),
                diagonals,
                &mut parents,
            )?;
            self.kernels.connect_across_tiles(
                runs.tiles(),
                runs.as_argument(),
                diagonals,
                &mut parents,
            )?;
            self.kernels.find_roots(
                Grid::covering(parents.len()),
                &mut parents,
                runs.count,
                roots.as_argument(),
            )?;
        }
        let count = roots.rank(&self.scan)?;
        Ok(Joined { runs, parents, roots, count })
    }

    fn measure(&self, joined: &Joined, region: Region) -> Result<Buffer<Sums>> {
        let Joined { runs, parents, roots, count } = joined;
        let mut sums = self.gpu.zeros(*count as usize)?;
        // SAFETY: every parent is a root, and a root's rank is under `count`.
        unsafe {
            self.kernels.measure_components(
                runs.tiles(),
                runs.as_argument(),
                parents,
                roots.as_argument(),
                region.x,
                region.y,
                &mut sums,
            )?;
        }
        Ok(sums)
    }

    fn paint(&self, joined: &Joined) -> Result<Buffer<u32>> {
        let Joined { runs, parents, roots, .. } = joined;
        let mut labels = self.gpu.alloc(runs.width as usize * runs.height as usize)?;
        // SAFETY: `labels` has an entry for each pixel.
        unsafe {
            self.kernels.paint_labels(
                Grid::covering(labels.len()),
                runs.as_argument(),
                parents,
                roots.as_argument(),
                runs.width,
                &mut labels,
            )?;
        }
        Ok(labels)
    }

    fn download<T: Pod>(&self, array: Buffer<T>) -> Result<Vec<T>> {
        array.download()
    }
}
