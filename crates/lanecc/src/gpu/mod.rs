//! The steps on a GPU: a union-find of the runs in 32-bit words, tile by tile.

mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{
    Buffer, DeviceArray, DeviceSamples, Gpu, Grid, Ptr, RankedSet, RankedSetRef, Result, View,
};
use gpuvision_samples::Rect;

use self::kernels::{BORDER_THREADS, Joins, Kernels, RuleRef, RunsRef, TILE_COLUMNS, TILE_ROWS};
use crate::component::{Least, Sums};
use crate::foreground::Rule;
use crate::steps::{Counts, Steps};
use crate::{Connectivity, Run};

/// The words that one thread counts the pixels of, so that few add to the total.
const COUNTED_WORDS: usize = 16;

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
}

pub(crate) struct Runs {
    words: Buffer<u32>,
    /// If only equal values join.
    joins: Option<Buffer<Joins>>,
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
    /// Which of the components are kept, once any may have been dropped.
    kept: Option<RankedSet>,
    count: u32,
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    /// Each run's label.
    fn labels(&self, Joined { runs, parents, roots, kept, .. }: &Joined) -> Result<Buffer<u32>> {
        let (grid, mut labels) = (Grid::covering(parents.len()), self.gpu.alloc(parents.len())?);
        let (roots, kept) =
            (roots.as_argument(), kept.as_ref().map_or(RankedSetRef::NONE, RankedSet::as_argument));
        // SAFETY: there is a label for each run, every parent is a root, and `kept` covers those.
        unsafe { self.kernels.label_runs(grid, parents, roots, kept, runs.count, &mut labels)? };
        Ok(labels)
    }

    /// The foreground's words. `first_runs` holds each one's number of runs.
    fn pack(&self, mask: &DeviceSamples, rule: &Rule) -> Result<Runs> {
        let (height, width, channels) = mask.dim();
        let word_count = height * width.div_ceil(32);
        let (mut words, mut counts) = (self.gpu.alloc(word_count)?, self.gpu.alloc(word_count)?);
        let (grid, samples) = (Grid::covering(word_count), mask.as_argument());
        let (width, height, channels) = (width as u32, height as u32, channels as u32);
        let is_plain = mask.are_aligned_bytes() && channels == 1 && width.is_multiple_of(32);
        if let Some(range) = rule.byte_range().filter(|_| is_plain) {
            let [low, high] = [range.start(), range.end()].map(|&byte| u32::from(byte));
            // SAFETY: the mask has 32 aligned bytes for each word, and both outputs an entry.
            unsafe {
                self.kernels.select_bytes(
                    grid,
                    samples,
                    word_count as u32,
                    low,
                    high - low,
                    &mut words,
                    &mut counts,
                )?;
            }
        } else {
            let excluded = self.gpu.upload(&rule.excluded)?;
            let rule = RuleRef {
                excluded: excluded.ptr(),
                excluded_count: excluded.len() as u64,
                least: rule.least,
            };
            // SAFETY: the sizes are the mask's own, and both outputs have an entry for each word.
            unsafe {
                self.kernels.select_foreground(
                    grid,
                    samples,
                    rule,
                    width,
                    height,
                    channels,
                    &mut words,
                    &mut counts,
                )?;
            }
        }
        Ok(Runs { words, joins: None, first_runs: counts, count: 0, width, height })
    }
}

impl Runs {
    fn as_argument(&self) -> RunsRef {
        let (words, first_runs) = (self.words.ptr(), self.first_runs.ptr());
        let joins = self.joins.as_ref().map_or(Ptr::NULL, Buffer::ptr);
        RunsRef { words, joins, first_runs, rows: self.height, columns: self.width.div_ceil(32) }
    }

    fn tile_count(&self) -> usize {
        (self.width.div_ceil(32 * TILE_COLUMNS) * self.height.div_ceil(TILE_ROWS)) as usize
    }

    fn tiles(&self) -> Grid {
        Grid::new(self.tile_count(), TILE_COLUMNS * TILE_ROWS)
    }
}

impl Steps for Cuda {
    type Mask<'a> = DeviceSamples<'a>;
    type Runs = Runs;
    type Joined = Joined;
    type Array<T> = Buffer<T>;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn load<'a>(&self, mask: &'a View) -> Result<DeviceSamples<'a>> {
        self.gpu.load(mask)
    }

    fn select(&self, mask: DeviceSamples, rule: &Rule) -> Result<Runs> {
        let mut runs = self.pack(&mask, rule)?;
        if rule.by_value {
            let mut joins = self.gpu.alloc(runs.words.len())?;
            // SAFETY: a pixel is compared only with neighbours that are set, and so in the mask.
            unsafe {
                self.kernels.join_equal_values(
                    Grid::covering(32 * joins.len()),
                    mask.as_argument(),
                    runs.as_argument(),
                    runs.width,
                    mask.dim().2 as u32,
                    &mut joins,
                    &mut runs.first_runs,
                )?;
            }
            runs.joins = Some(joins);
        }
        runs.count = self.gpu.exclusive_sum(&mut runs.first_runs)?;
        Ok(runs)
    }

    fn connect(&self, runs: Runs, connectivity: Connectivity) -> Result<Joined> {
        let diagonals = u32::from(connectivity == Connectivity::Eight);
        let mut parents = self.gpu.alloc(runs.count as usize)?;
        let mut roots = RankedSet::new(&self.gpu, parents.len())?;
        let in_tiles = match runs.joins {
            Some(_) => Kernels::connect_values_in_tiles,
            None => Kernels::connect_in_tiles,
        };
        let borders = Grid::new(runs.tile_count(), BORDER_THREADS);
        // SAFETY: `parents` and `roots` cover the runs, and the first launch makes every parent a
        // run. It has room for a run in each pixel if only equal values join.
        unsafe {
            in_tiles(&self.kernels, runs.tiles(), runs.as_argument(), diagonals, &mut parents)?;
            self.kernels.connect_across_tiles(
                borders,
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
        let count = roots.rank()?;
        Ok(Joined { runs, parents, roots, kept: None, count })
    }

    fn measure(&self, joined: &Joined, roi: Rect) -> Result<Buffer<Sums>> {
        let Joined { runs, parents, roots, count, .. } = joined;
        let mut sums = self.gpu.zeros(*count as usize)?;
        // SAFETY: every parent is a root, and a root's rank is under `count`.
        unsafe {
            self.kernels.measure_components(
                runs.tiles(),
                runs.as_argument(),
                parents,
                roots.as_argument(),
                roi.x,
                roi.y,
                &mut sums,
            )?;
        }
        Ok(sums)
    }

    fn drop_small(&self, joined: &mut Joined, sums: &mut Buffer<Sums>, least: Least) -> Result<()> {
        let (grid, count) = (Grid::covering(sums.len()), joined.count);
        let kept = joined.kept.insert(RankedSet::new(&self.gpu, sums.len())?);
        // SAFETY: the set covers the components, and `large` has an entry for each of its members.
        unsafe {
            self.kernels.record_large(grid, sums, count, least, kept.as_argument())?;
            let mut large = self.gpu.alloc(kept.rank()? as usize)?;
            self.kernels.gather_large(grid, sums, count, kept.as_argument(), &mut large)?;
            (joined.count, *sums) = (large.len() as u32, large);
        }
        Ok(())
    }

    fn list(&self, joined: &Joined, roi: Rect) -> Result<Buffer<Run>> {
        let (runs, labels) = (&joined.runs, self.labels(joined)?);
        let mut list = self.gpu.alloc(labels.len())?;
        // SAFETY: `list` has an entry for each run.
        unsafe {
            self.kernels.list_runs(
                runs.tiles(),
                runs.as_argument(),
                &labels,
                roi.x,
                roi.y,
                &mut list,
            )?
        };
        Ok(list)
    }

    fn paint(
        &self,
        joined: &Joined,
        roi: Rect,
        [width, height]: [u32; 2],
    ) -> Result<DeviceArray<u32>> {
        let (runs, labels) = (&joined.runs, self.labels(joined)?);
        let mut image = self.gpu.alloc_output(width as usize * height as usize)?;
        if [roi.width, roi.height] != [width, height] {
            image.fill(0)?;
        }
        let (grid, first) = (Grid::covering(runs.words.len()), roi.y * width + roi.x);
        // SAFETY: the region lies inside the image.
        unsafe {
            self.kernels.paint(
                grid,
                runs.as_argument(),
                &labels,
                roi.width,
                first,
                width,
                &mut image,
            )?
        };
        Ok(DeviceArray::on_gpu(image, (height as usize, width as usize, 1)))
    }

    fn count(&self, joined: &Joined) -> Result<Counts> {
        let (words, mut pixels) = (&joined.runs.words, self.gpu.zeros(1)?);
        let grid = Grid::covering(words.len().div_ceil(COUNTED_WORDS));
        // SAFETY: the count is the words' own.
        unsafe { self.kernels.count_pixels(grid, words, words.len() as u32, &mut pixels)? };
        Ok(Counts { components: joined.count, pixels: pixels.get(0)? })
    }

    fn download<T: Pod>(&self, array: Buffer<T>) -> Result<Vec<T>> {
        array.download()
    }
}
