//! Launching kernels through typed wrappers.

use std::ffi::{CString, c_void};

use bytemuck::Pod;
use cust::sys;

use crate::buffer::{Buffer, Ptr};
use crate::card::{Handle, OnEachCard};
use crate::error::{Checked, Result};
use crate::gpu::Gpu;
use crate::module::Module;

/// The blocks and threads of a launch. A grid of no blocks launches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    blocks: usize,
    layers: u32,
    threads: u32,
    is_cooperative: bool,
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
        Self { blocks, layers: 1, threads, is_cooperative: false }
    }

    /// This many copies of the row, up to 65,535, which `blockIdx.y` tells apart.
    pub fn in_layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// With blocks that may wait for each other: the driver runs all at once, or refuses the launch.
    pub fn cooperative(self) -> Self {
        Self { is_cooperative: true, ..self }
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

/// One entry of a [`Module`].
pub struct Kernel {
    modules: &'static [Module],
    file: &'static str,
    name: &'static str,
    function: OnEachCard<Handle<sys::CUfunc_st>>,
}

impl Kernel {
    /// One that is not looked up yet, in one file of an algorithm's modules.
    pub const fn new(modules: &'static [Module], file: &'static str, name: &'static str) -> Self {
        Self { modules, file, name, function: OnEachCard::new() }
    }

    /// Queues it.
    ///
    /// # Safety
    ///
    /// `arguments` must point to values of the kernel's parameter types, and the kernel must stay
    /// inside the buffers that they name.
    pub unsafe fn launch(
        &self,
        gpu: &Gpu,
        grid: Grid,
        arguments: &mut [*mut c_void],
    ) -> Result<()> {
        if grid.blocks == 0 {
            return Ok(());
        }
        let function = self.function.get(gpu.card(), || {
            let module = Module::load(self.modules, self.file, gpu.card())?;
            let (name, mut function) =
                (CString::new(self.name).expect("it is a name"), std::ptr::null_mut());
            // SAFETY: the module is never unloaded, and the handle goes to a live local.
            unsafe { sys::cuModuleGetFunction(&mut function, module, name.as_ptr()) }.checked()?;
            Ok(Handle(function))
        })?;
        // The driver refuses a grid that is too large, where a cast would shrink it.
        let blocks = u32::try_from(grid.blocks).unwrap_or(u32::MAX);
        let (Grid { layers, threads, .. }, no_extras) = (grid, std::ptr::null_mut());
        // SAFETY: the caller's obligation.
        gpu.call(|stream| unsafe {
            let arguments = arguments.as_mut_ptr();
            if grid.is_cooperative {
                return sys::cuLaunchCooperativeKernel(
                    function.0, blocks, layers, 1, threads, 1, 1, 0, stream, arguments,
                );
            }
            sys::cuLaunchKernel(
                function.0, blocks, layers, 1, threads, 1, 1, 0, stream, arguments, no_extras,
            )
        })
    }
}

/// Declares `Kernels`, which has a typed method for each kernel of some files of `kernels/ptx`.
///
/// A launch checks nothing, so this also writes a test that each file has exactly these entries,
/// with parameters of these sizes. The methods are `unsafe`: the caller vouches that the kernel
/// stays inside its buffers.
#[macro_export]
macro_rules! kernels {
    (@ptx $file:literal) => {
        concat!(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../kernels/ptx/", $file)), "\0")
    };
    ($($file:literal { $(fn $kernel:ident($($argument:ident: $type:ty),* $(,)?);)* })*) => {
        pub(super) struct Kernels($crate::Gpu);

        impl Kernels {
            pub(super) fn on(gpu: &$crate::Gpu) -> Self {
                Self(gpu.clone())
            }
        }

        static MODULES: [$crate::Module; [$($file),*].len()] =
            [$($crate::Module::new($file, $crate::kernels!(@ptx $file))),*];

        $(
            impl Kernels {$(
                #[allow(clippy::too_many_arguments)]
                pub(super) unsafe fn $kernel(&self, grid: $crate::Grid, $($argument: $type),*) -> $crate::Result<()> {
                    static KERNEL: $crate::Kernel = $crate::Kernel::new(&MODULES, $file, stringify!($kernel));
                    $(let mut $argument = $crate::Argument::raw($argument);)*
                    // SAFETY: the test below checks the types, and the caller the sizes.
                    unsafe { KERNEL.launch(&self.0, grid, &mut [$((&raw mut $argument).cast()),*]) }
                }
            )*}
        )*

        #[test]
        fn the_wrappers_match_the_ptx() {$(
            let wrappers = [$((stringify!($kernel), vec![$(size_of::<<$type as $crate::Argument>::Raw>()),*])),*];
            assert_eq!($crate::entries($crate::kernels!(@ptx $file)), wrappers.into());
        )*}
    };
}
