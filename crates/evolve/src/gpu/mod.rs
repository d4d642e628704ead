//! The steps on a GPU. Until the end, only the totals of each measurement come back to the host.

mod kernels;

use gpuvision_cuda::{Buffer, Gpu, Grid, Result};

use self::kernels::{BREED_THREADS, Cell, Kernels, WARP_LANES};
use crate::price::Pixel;
use crate::round::{Round, Scene, Shape};
use crate::steps::{Steps, Totals};
use crate::target::Target;

/// The most blocks that share the rows of one table.
const BLOCKS_A_TABLE: i32 = 256;

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
}

pub(crate) struct State {
    target: Buffer<Pixel>,
    /// The genome, and room for a round's newborns. `kept` and `best` are as long.
    shapes: Buffer<Shape>,
    kept: Buffer<Shape>,
    best: Buffer<Shape>,
    ranks: Buffer<u32>,
    errors: Buffer<i32>,
    /// Room for a table of the whole frame for each visit of a round.
    tables: Buffer<Cell>,
}

impl Cuda {
    pub(crate) fn open(index: u32) -> Result<Self> {
        let gpu = Gpu::open(index)?;
        Ok(Self { kernels: Kernels::load(&gpu)?, gpu })
    }
}

impl Steps for Cuda {
    type State = State;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn upload(&self, target: &Target, shapes: u32, visits: u32) -> Result<State> {
        let room = (shapes + visits) as usize;
        let cells = ((target.frame.right + 1) * target.frame.bottom) as usize;
        Ok(State {
            target: self.gpu.upload(&target.pixels)?,
            shapes: self.gpu.zeros(room)?,
            kept: self.gpu.zeros(room)?,
            best: self.gpu.zeros(room)?,
            ranks: self.gpu.alloc(room)?,
            errors: self.gpu.alloc(target.pixels.len())?,
            tables: self.gpu.alloc(visits as usize * cells)?,
        })
    }

    fn measure(&self, state: &mut State, scene: Scene) -> Result<Totals> {
        let State { target, shapes, errors, .. } = state;
        let mut totals = self.gpu.zeros(1)?;
        let padded_width = (scene.frame.right as usize).next_multiple_of(WARP_LANES);
        let grid = Grid::covering(padded_width * scene.frame.bottom as usize);
        // SAFETY: the frame is the target's, `errors` is as long, and the living shapes are valid.
        unsafe { self.kernels.measure(grid, scene, shapes, target, errors, &mut totals)? };
        totals.get(0)
    }

    fn breed(&self, state: &mut State, round: &Round) -> Result<()> {
        let State { target, shapes, errors, tables, .. } = state;
        let visits = round.visits as usize;
        let rows = Grid::new(
            visits * round.scene.frame.bottom.min(BLOCKS_A_TABLE) as usize,
            Grid::BLOCK_THREADS,
        );
        // SAFETY: a round has no more visits than `upload` made room for, each writes a shape of
        // its own, windows lie in the frame, and the population is within `Options::POPULATION`.
        unsafe {
            self.kernels.tabulate(rows, *round, shapes, target, errors, tables)?;
            self.kernels.breed(Grid::new(visits, BREED_THREADS), *round, shapes, errors, tables)
        }
    }

    fn select(&self, state: &mut State, births: &Round, survivors: u32, favour: f32) -> Result<()> {
        let State { shapes, kept, ranks, .. } = state;
        let warps = Grid::covering((births.scene.living + births.visits) as usize * WARP_LANES);
        // SAFETY: all three buffers have room for the living and the newborn.
        unsafe {
            self.kernels.rank_shapes(warps, *births, shapes, favour, ranks)?;
            self.kernels.keep_survivors(warps, *births, shapes, ranks, survivors, kept)?;
        }
        std::mem::swap(shapes, kept);
        Ok(())
    }

    fn remember(&self, state: &mut State) -> Result<()> {
        state.best.copy_from(&state.shapes)
    }

    fn download(&self, state: State, count: u32) -> Result<Vec<Shape>> {
        state.best.download_first(count as usize)
    }
}
