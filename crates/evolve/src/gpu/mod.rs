//! The steps on a GPU. Until the end, only the totals of each measurement come back to the host.

mod kernels;

use bytemuck::Pod;
use gpuvision_cuda::{Buffer, Gpu, Grid, Result};

use self::kernels::{BREED_THREADS, Cell, Gallery, Kernels, Mail, NARROW_THREADS, WARP_LANES};
use crate::Task;
use crate::outline::Rect;
use crate::price::Pixel;
use crate::round::{Round, Scene, Shape};
use crate::steps::{Steps, Totals};

/// The most blocks that share the rows of one table.
const BLOCKS_A_TABLE: i32 = 256;
/// The most blocks that share a visit.
const LARGEST_TEAM: usize = 16;

pub(crate) struct Cuda {
    gpu: Gpu,
    kernels: Kernels,
}

/// Each buffer has the same room for every picture.
pub(crate) struct State {
    /// A frame as wide as the widest picture's, and as high as the highest.
    frame: Rect,
    scenes: Buffer<Scene>,
    targets: Buffer<Pixel>,
    emphases: Buffer<f32>,
    errors: Buffer<i32>,
    /// The genomes, and room for a round's newborns. `kept` and `best` are as long.
    shapes: Buffer<Shape>,
    kept: Buffer<Shape>,
    best: Buffer<Shape>,
    ranks: Buffer<u32>,
    /// Room for a table of the whole frame for each visit of a round.
    tables: Buffer<Cell>,
    cells_a_table: usize,
    /// For each team of blocks, and the first stamp that no brood has had.
    mail: Buffer<Mail>,
    next_stamp: u32,
}

impl State {
    fn gallery(&self) -> Gallery {
        Gallery {
            scenes: self.scenes.ptr(),
            targets: self.targets.ptr(),
            emphases: self.emphases.ptr(),
            errors: self.errors.ptr(),
            pixels_each: (self.targets.len() / self.scenes.len()) as u32,
            shapes_each: (self.shapes.len() / self.scenes.len()) as u32,
            cells_a_table: self.cells_a_table as u32,
            padding: 0,
        }
    }

    fn for_each_picture(&self, grid: Grid) -> Grid {
        grid.in_layers(self.scenes.len() as u32)
    }
}

impl Cuda {
    pub(crate) fn new(gpu: Gpu) -> Self {
        Self { kernels: Kernels::on(&gpu), gpu }
    }

    fn multiprocessors(&self) -> usize {
        self.gpu.info().multiprocessors as usize
    }

    /// One part of each task, padded to `room`.
    fn upload_each<T: Pod>(
        &self,
        tasks: &[&Task],
        room: usize,
        part: fn(&Task) -> &[T],
    ) -> Result<Buffer<T>> {
        let mut all = bytemuck::zeroed_vec(tasks.len() * room);
        for (place, task) in all.chunks_mut(room).zip(tasks) {
            place[..part(task).len()].copy_from_slice(part(task));
        }
        self.gpu.upload(&all)
    }
}

impl Steps for Cuda {
    type State = State;

    fn gpu(&self) -> Option<&Gpu> {
        Some(&self.gpu)
    }

    fn upload(&self, tasks: &[&Task]) -> Result<State> {
        let plan = tasks[0].plan;
        let most = |size: fn(Rect) -> i32| {
            tasks.iter().map(|task| size(task.target.frame)).fold(0, i32::max)
        };
        let room = (plan.shapes.max(plan.resumed) + plan.max_visits) as usize;
        let pixels = most(|frame| frame.right * frame.bottom) as usize;
        let cells_a_table = most(|frame| (frame.right + 1) * frame.bottom) as usize;
        Ok(State {
            frame: Rect::of_size([most(Rect::width), most(Rect::height)]),
            scenes: self.gpu.zeros(tasks.len())?,
            targets: self.upload_each(tasks, pixels, |task| &task.target.pixels)?,
            emphases: self.upload_each(tasks, pixels, |task| &task.target.emphases)?,
            errors: self.gpu.alloc(tasks.len() * pixels)?,
            shapes: self.upload_each(tasks, room, |task| &task.start.shapes)?,
            kept: self.gpu.zeros(tasks.len() * room)?,
            best: self.gpu.zeros(tasks.len() * room)?,
            ranks: self.gpu.alloc(tasks.len() * room)?,
            tables: self.gpu.alloc(tasks.len() * plan.max_visits as usize * cells_a_table)?,
            cells_a_table,
            mail: self.gpu.zeros(self.multiprocessors())?,
            next_stamp: 1,
        })
    }

    fn stage(&self, state: &mut State, scenes: &[Scene]) -> Result<()> {
        state.scenes = self.gpu.upload(scenes)?;
        let gallery = state.gallery();
        let grid = state.for_each_picture(Grid::covering(gallery.shapes_each as usize));
        // SAFETY: both buffers have the gallery's room for each scene.
        unsafe { self.kernels.remember(grid, gallery, &state.shapes, &mut state.best) }
    }

    fn measure(&self, state: &mut State, living: u32) -> Result<Vec<Totals>> {
        let mut totals = self.gpu.zeros(state.scenes.len())?;
        let padded_width =
            (state.frame.right as usize).next_multiple_of(Grid::BLOCK_THREADS as usize);
        let grid =
            state.for_each_picture(Grid::covering(padded_width * state.frame.bottom as usize));
        // SAFETY: each scene's frame is its target's, and the living shapes are valid.
        unsafe { self.kernels.measure(grid, state.gallery(), &state.shapes, living, &mut totals)? };
        totals.download()
    }

    fn breed(&self, state: &mut State, round: &Round) -> Result<()> {
        let (gallery, visits) = (state.gallery(), round.visits as usize);
        let rows = visits * state.frame.bottom.min(BLOCKS_A_TABLE) as usize;
        let idle = self.multiprocessors() / (visits * state.scenes.len());
        let team = idle.clamp(1, LARGEST_TEAM.min(round.population as usize));
        let stamp = state.next_stamp;
        state.next_stamp = stamp.wrapping_add(round.broods);
        let [wide, narrow, broods] =
            [(rows, Grid::BLOCK_THREADS), (rows, NARROW_THREADS), (visits * team, BREED_THREADS)]
                .map(|(blocks, threads)| state.for_each_picture(Grid::new(blocks, threads)));
        let broods = if team > 1 { broods.cooperative() } else { broods };
        let State { scenes, shapes, tables, mail, .. } = state;
        // SAFETY: a round has no more visits than `upload` made room for, each writes a shape of
        // its own, windows lie in the frame, and the population is within `Options::POPULATION`.
        // Teams have a mail each, and fit on the GPU together.
        unsafe {
            if scenes.len() == 1 {
                self.kernels.tabulate(wide, *round, gallery, shapes, tables)?;
            } else {
                self.kernels.tabulate_narrowly(narrow, *round, gallery, shapes, tables)?;
            }
            self.kernels.breed(broods, *round, gallery, shapes, tables, mail, stamp)
        }
    }

    fn select(&self, state: &mut State, births: &Round, survivors: u32, favour: f32) -> Result<()> {
        let warps = Grid::covering((births.living + births.visits) as usize * WARP_LANES);
        let (gallery, warps) = (state.gallery(), state.for_each_picture(warps));
        let State { shapes, kept, ranks, .. } = state;
        // SAFETY: all three buffers have room for the living and the newborn.
        unsafe {
            self.kernels.rank_shapes(warps, *births, gallery, shapes, favour, ranks)?;
            self.kernels.keep_survivors(warps, *births, gallery, shapes, ranks, survivors, kept)?;
        }
        std::mem::swap(shapes, kept);
        Ok(())
    }

    fn download(&self, state: State) -> Result<Vec<Vec<Shape>>> {
        let room = state.gallery().shapes_each as usize;
        Ok(state.best.download()?.chunks(room).map(<[Shape]>::to_vec).collect())
    }
}
