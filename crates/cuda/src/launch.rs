//! Loading PTX and launching its kernels through typed wrappers.

use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::c_void;
use std::sync::{Mutex, PoisonError};

use bytemuck::Pod;

use crate::buffer::{Buffer, Ptr};
use crate::error::{Checked, Result};
use crate::gpu::Gpu;

/// The blocks and threads of a launch. A grid of no blocks launches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    blocks: usize,
    layers: u32,
    threads: u32,
}

impl Grid {
    /// The block size of [`Grid::covering`]: `BLOCK_THREADS` in `kernels/common/grid.cuh`.
    pub const BLOCK_THREADS: u32 = 256;

    /// At least a thread for each item.
    pub fn covering(items: usize) -> Self {
        Self::new(items.div_ceil(Self::BLOCK_THREADS as usize), Self::BLOCK_THREADS)
    }

    /// A row of blocks. Only this axis reaches 2^31 - 1, so kernels split the index themselves.
    pub fn new(blocks: usize, threads: u32) -> Self {
        Self { blocks, layers: 1, threads }
    }

    /// This many copies of the row, up to 65,535, which `blockIdx.y` tells apart.
    pub fn in_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }
}

/// A value that a kernel can take: plain data, or a buffer as its address.
pub trait Argument {
    /// What the kernel receives.
    type Raw;

    /// The value as the kernel receives it.
    fn raw(self) -> Self::Raw;
}

impl<T: Pod> Argument for T {
    type Raw = T;

    fn raw(self) -> T {
        self
    }
}

impl<T> Argument for &Buffer<T> {
    type Raw = Ptr<T>;

    fn raw(self) -> Ptr<T> {
        self.ptr()
    }
}

impl<T> Argument for &mut Buffer<T> {
    type Raw = Ptr<T>;

    fn raw(self) -> Ptr<T> {
        self.ptr()
    }
}

/// One PTX file, loaded on a GPU. [`kernels!`](crate::kernels) wraps it.
pub struct Module {
    module: &'static cust::module::Module,
    gpu: Gpu,
}

impl Module {
    /// Has the driver compile the PTX, or take it from its cache. That takes milliseconds, so all
    /// streams on a GPU share the result until the process ends.
    pub fn load(gpu: &Gpu, ptx: &'static str) -> Result<Self> {
        static LOADED: Mutex<BTreeMap<(u32, &str), &cust::module::Module>> =
            Mutex::new(BTreeMap::new());

        gpu.stream()?;
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        let module = match loaded.entry((gpu.info().index, ptx)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(place) => {
                let module = cust::module::Module::from_ptx(ptx, &[]).checked()?;
                *place.insert(Box::leak(Box::new(module)))
            }
        };
        Ok(Self { module, gpu: gpu.clone() })
    }

    /// Queues a kernel.
    ///
    /// # Safety
    ///
    /// `arguments` must point to values of the kernel's parameter types, and the kernel must stay
    /// inside the buffers that they name.
    pub unsafe fn launch(&self, name: &str, grid: Grid, arguments: &[*mut c_void]) -> Result<()> {
        if grid.blocks == 0 {
            return Ok(());
        }
        let stream = self.gpu.stream()?;
        let function = self.module.get_function(name).checked()?;
        // The driver refuses a grid that is too large, where a cast would shrink it.
        let blocks = u32::try_from(grid.blocks).unwrap_or(u32::MAX);
        // SAFETY: the caller's obligation.
        unsafe { stream.launch(&function, (blocks, grid.layers), grid.threads, 0, arguments) }
            .checked()
    }
}

/// Declares `Kernels`, which loads some files of `kernels/ptx` and has a typed method for each
/// kernel.
///
/// A launch checks nothing, so this also writes a test that each file has exactly these entries,
/// with parameters of these sizes. The methods are `unsafe`: the caller vouches that the kernel
/// stays inside its buffers.
#[macro_export]
macro_rules! kernels {
    (@ptx $file:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../kernels/ptx/", $file))
    };
    ($($file:literal { $(fn $kernel:ident($($argument:ident: $type:ty),* $(,)?);)* })*) => {
        pub(super) struct Kernels(std::collections::BTreeMap<&'static str, $crate::Module>);

        impl Kernels {
            pub(super) fn load(gpu: &$crate::Gpu) -> $crate::Result<Self> {
                Ok(Self([$(($file, $crate::Module::load(gpu, $crate::kernels!(@ptx $file))?)),*].into()))
            }

            $($(
                #[allow(clippy::too_many_arguments)]
                pub(super) unsafe fn $kernel(&self, grid: $crate::Grid, $($argument: $type),*) -> $crate::Result<()> {
                    $(let mut $argument = $crate::Argument::raw($argument);)*
                    // SAFETY: the test below checks the types, and the caller the sizes.
                    unsafe { self.0[$file].launch(stringify!($kernel), grid, &[$((&raw mut $argument).cast()),*]) }
                }
            )*)*
        }

        #[test]
        fn the_wrappers_match_the_ptx() {$(
            let wrappers = [$((stringify!($kernel), vec![$(size_of::<<$type as $crate::Argument>::Raw>()),*])),*];
            assert_eq!($crate::entries($crate::kernels!(@ptx $file)), wrappers.into());
        )*}
    };
}
