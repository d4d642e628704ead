//! Connected components: a union-find of the runs in 32-bit words, tile by tile and then plane to
//! plane.

use bytemuck::{Pod, Zeroable};
use gpuvision_cuda::{Buffer, DeviceSamples, Gpu, Grid, Ptr, RankedSet, RankedSetRef, Result};

use super::kernels::{ComponentsRef, Joins, Kernels, Numbering, RunsRef, over};
use crate::{Counts, Lattice};

/// `TILE_COLUMNS` (in words) and `TILE_ROWS` in `runs.cuh`.
const TILE_COLUMNS: u32 = 8;
const TILE_ROWS: u32 = 32;
/// `BORDER_THREADS` in `connect.cu`.
const BORDER_THREADS: u32 = 96;
/// The words that one thread counts the voxels of, so that few add to the total.
const COUNTED_WORDS: usize = 16;

/// `Packing` in `runs.cuh`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Packing {
    words: Ptr<u32>,
    run_counts: Ptr<u32>,
}

/// The components of a set of voxels, labelled from 1 in the order of their first voxels, and from 1
/// again in each frame.
pub struct Components {
    gpu: Gpu,
    runs: Runs,
    /// For each run, its component's first.
    parents: Buffer<u32>,
    roots: RankedSet,
    dropped: Option<RankedSet>,
    count: u32,
}

struct Runs {
    lattice: Lattice,
    words: Buffer<u32>,
    /// If only equal values join.
    joins: Option<Buffer<Joins>>,
    first_runs: Buffer<u32>,
}

impl Lattice {
    /// The 32-bit words that hold a set of its voxels, each row in its own.
    pub fn words(&self) -> usize {
        self.rows() * self.width.div_ceil(32) as usize
    }

    /// A block for each tile of words.
    pub fn word_tiles(&self) -> Grid {
        Grid::new(self.tiles(), TILE_COLUMNS * TILE_ROWS)
    }

    fn tiles(&self) -> usize {
        self.width.div_ceil(32 * TILE_COLUMNS) as usize * self.rows().div_ceil(TILE_ROWS as usize)
    }
}

impl Runs {
    fn as_argument(&self) -> RunsRef {
        let (words, first_runs, lattice) = (self.words.ptr(), self.first_runs.ptr(), self.lattice);
        let joins = self.joins.as_ref().map_or(Ptr::NULL, Buffer::ptr);
        let (rows, columns) = (lattice.rows() as u32, lattice.width.div_ceil(32));
        RunsRef { words, joins, first_runs, lattice, rows, columns }
    }

    /// Each run's parent in a forest with a tree for each component.
    fn connect(&mut self, gpu: &Gpu, values: Option<&DeviceSamples>) -> Result<Buffer<u32>> {
        let (kernels, lattice) = (Kernels::on(gpu), self.lattice);
        let words = Grid::covering(lattice.words());
        if let Some(values) = values {
            let (mut joins, runs) = (gpu.alloc(self.words.len())?, self.as_argument());
            let (channels, counts) =
                ((values.count() / lattice.count()) as u32, &mut self.first_runs);
            // SAFETY: a voxel is compared only with neighbours that are set, and so in the lattice.
            unsafe {
                kernels.join_equal_values(
                    Grid::covering(32 * lattice.words()),
                    values.as_argument(),
                    runs,
                    channels,
                    &mut joins,
                    counts,
                )?
            };
            self.joins = Some(joins);
        }

        let mut parents = gpu.alloc(gpu.exclusive_sum(&mut self.first_runs)? as usize)?;
        let (runs, diagonals) = (self.as_argument(), u32::from(lattice.has_diagonals()));
        let in_tiles = match values {
            Some(_) => Kernels::connect_values_in_tiles,
            None => Kernels::connect_in_tiles,
        };
        let borders = Grid::new(lattice.tiles(), BORDER_THREADS);
        // SAFETY: `parents` covers the runs, and the first launch makes every parent a run. It has
        // room for a run in each voxel if only equal values join.
        unsafe {
            in_tiles(&kernels, lattice.word_tiles(), runs, diagonals, &mut parents)?;
            kernels.connect_across_tiles(borders, runs, diagonals, &mut parents)?;
            match values {
                _ if lattice.depth as usize == lattice.frames() => {}
                Some(values) => kernels.connect_planes_by_value(
                    words,
                    values.as_argument(),
                    runs,
                    &mut parents,
                )?,
                None => kernels.connect_planes(words, runs, &mut parents)?,
            }
        }
        Ok(parents)
    }
}

impl Components {
    /// With `values`, only equal ones join. Those of a picture may have several channels.
    ///
    /// # Safety
    ///
    /// `pack` must store every word of the lattice, with no bit beyond a row's end.
    pub unsafe fn find(
        gpu: &Gpu,
        lattice: Lattice,
        values: Option<&DeviceSamples>,
        pack: impl FnOnce(Packing) -> Result<()>,
    ) -> Result<Self> {
        let (words, first_runs) = (gpu.alloc(lattice.words())?, gpu.alloc(lattice.words())?);
        pack(Packing { words: words.ptr(), run_counts: first_runs.ptr() })?;
        let mut runs = Runs { lattice, words, joins: None, first_runs };
        let mut parents = runs.connect(gpu, values)?;

        let ((grid, run_count), mut roots) =
            (over(parents.len()), RankedSet::new(gpu, parents.len())?);
        // SAFETY: the set covers the runs.
        unsafe { Kernels::on(gpu).find_roots(grid, &mut parents, run_count, roots.as_argument())? };
        Ok(Self { gpu: gpu.clone(), count: roots.rank()?, runs, parents, roots, dropped: None })
    }

    /// The number of those that have not been dropped.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The voxels that they lie among.
    pub fn lattice(&self) -> Lattice {
        self.runs.lattice
    }

    /// What a kernel takes. It counts the components as they were found, from 0.
    pub fn as_argument(&self) -> ComponentsRef {
        let (parents, roots) = (self.parents.ptr(), self.roots.as_argument());
        ComponentsRef { runs: self.runs.as_argument(), parents, roots }
    }

    /// Drops the members of a set that covers the components, and labels the others from 1 again.
    /// It may be done once.
    pub fn drop_all(&mut self, mut dropped: RankedSet) -> Result<()> {
        self.count -= dropped.rank()?;
        self.dropped = Some(dropped);
        Ok(())
    }

    fn numbering(&self) -> Numbering {
        let frames = self.lattice().frames();
        Numbering {
            components: self.as_argument(),
            dropped: self.dropped.as_ref().map_or(RankedSetRef::NONE, RankedSet::as_argument),
            runs: self.parents.len() as u32,
            kept: self.count,
            frames: frames as u32,
            frame_words: (self.runs.words.len() / frames) as u32,
        }
    }

    /// Each run's label, or 0.
    pub fn run_labels(&self) -> Result<Buffer<u32>> {
        let (grid, mut labels) =
            (Grid::covering(self.parents.len()), self.gpu.alloc(self.parents.len())?);
        // SAFETY: there is a label for each run, every parent is a root, and `dropped` covers those.
        unsafe { Kernels::on(&self.gpu).label_runs(grid, self.numbering(), &mut labels)? };
        Ok(labels)
    }

    /// Writes each voxel's label into an image of as many planes, whose rows are `pitch` apart, from
    /// index `first` of each plane.
    pub fn paint(&self, image: &mut Buffer<u32>, first: u32, pitch: u32) -> Result<()> {
        let (lattice, labels) = (self.lattice(), self.run_labels()?);
        let plane_pitch = image.len() / lattice.depth as usize;
        let last_row = first as usize + (lattice.height - 1) as usize * pitch as usize;
        assert!(last_row + lattice.width as usize <= plane_pitch);
        let (grid, runs) = (Grid::covering(lattice.words()), self.runs.as_argument());
        // SAFETY: the rows lie inside the image.
        unsafe {
            Kernels::on(&self.gpu).paint(
                grid,
                runs,
                &labels,
                first,
                pitch,
                plane_pitch as u32,
                image,
            )
        }
    }

    /// Each voxel's label, in the place of a run's output.
    pub fn labels(&self) -> Result<Buffer<u32>> {
        let mut labels = self.gpu.alloc_output(self.lattice().count())?;
        self.paint(&mut labels, 0, self.lattice().width).map(|()| labels)
    }

    /// What each frame has.
    pub fn counts(&self) -> Result<Vec<Counts>> {
        let numbering = self.numbering();
        let grid = Grid::covering((numbering.frame_words as usize).div_ceil(COUNTED_WORDS));
        let mut counts = self.gpu.zeros(numbering.frames as usize)?;
        // SAFETY: there is a layer and an entry for each frame.
        unsafe {
            Kernels::on(&self.gpu).count_frames(
                grid.in_layers(numbering.frames),
                numbering,
                &mut counts,
            )?
        };
        counts.download()
    }
}
