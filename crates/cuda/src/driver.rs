//! The driver functions that `cust` calls, forwarded to `libcuda.so.1` on first use.
//!
//! Linking the driver would keep the program from starting on a machine without one.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::sync::{LazyLock, OnceLock};

use cust::sys::CUresult;
use libloading::Library;

const NO_DEVICE: u32 = CUresult::CUDA_ERROR_NO_DEVICE as u32;
const NOT_FOUND: u32 = CUresult::CUDA_ERROR_NOT_FOUND as u32;

// SAFETY: the driver's initialisers have no preconditions.
static DRIVER: LazyLock<Option<Library>> =
    LazyLock::new(|| unsafe { Library::new("libcuda.so.1") }.ok());

thread_local! {
    static LAST_FAILURE: Cell<u32> = const { Cell::new(0) };
}

pub(crate) fn is_installed() -> bool {
    DRIVER.is_some()
}

/// The code with which this thread's latest failed call ended.
pub(crate) fn last_failure() -> u32 {
    LAST_FAILURE.get()
}

/// The driver's own words for a code.
pub(crate) fn describe(code: u32) -> String {
    let mut text = std::ptr::null();
    // SAFETY: on success the driver leaves a pointer to a static C string in `text`.
    unsafe {
        match cuGetErrorString(code, &mut text) {
            CUresult::CUDA_SUCCESS => CStr::from_ptr(text).to_string_lossy().into_owned(),
            _ => "unknown error".to_owned(),
        }
    }
}

/// Newer drivers return codes that `CUresult` lacks, so the number is kept aside.
fn status(code: u32) -> CUresult {
    if code == 0 {
        return CUresult::CUDA_SUCCESS;
    }
    LAST_FAILURE.set(code);
    CUresult::CUDA_ERROR_UNKNOWN
}

macro_rules! forward {
    ($($visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?);)*) => {$(
        // In a shared library, an exported forwarder would serve other libraries or be replaced.
        std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

        #[unsafe(no_mangle)]
        $visibility unsafe extern "C" fn $name($($argument: $type),*) -> CUresult {
            type Signature = unsafe extern "C" fn($($type),*) -> u32;
            static FUNCTION: OnceLock<Result<Signature, u32>> = OnceLock::new();
            let function = FUNCTION.get_or_init(|| {
                let driver = DRIVER.as_ref().ok_or(NO_DEVICE)?;
                // SAFETY: the signature is that of cuda.h, and the library is never unloaded.
                let symbol = unsafe { driver.get::<Signature>(stringify!($name).as_bytes()) };
                symbol.map(|symbol| *symbol).map_err(|_| NOT_FOUND)
            });
            status(match function {
                // SAFETY: the caller keeps the contract of the driver's function.
                Ok(function) => unsafe { function($($argument),*) },
                Err(code) => *code,
            })
        }
    )*};
}

type Handle = *mut c_void;

forward! {
    fn cuInit(flags: c_uint);
    fn cuGetErrorString(code: u32, text: *mut *const c_char);
    fn cuDeviceGetCount(count: *mut c_int);
    fn cuDeviceGet(device: *mut c_int, ordinal: c_int);
    fn cuDeviceGetName(name: *mut c_char, length: c_int, device: c_int);
    fn cuDeviceGetAttribute(value: *mut c_int, attribute: c_uint, device: c_int);
    fn cuDeviceTotalMem_v2(bytes: *mut usize, device: c_int);
    fn cuDevicePrimaryCtxRetain(context: *mut Handle, device: c_int);
    fn cuDevicePrimaryCtxGetState(device: c_int, flags: *mut c_uint, active: *mut c_int);
    fn cuCtxGetCurrent(context: *mut Handle);
    fn cuCtxPushCurrent_v2(context: Handle);
    fn cuCtxPopCurrent_v2(context: *mut Handle);
    fn cuCtxSynchronize();
    fn cuMemPoolCreate(pool: *mut Handle, properties: *const c_void);
    fn cuMemPoolSetAttribute(pool: Handle, attribute: c_uint, value: *mut c_void);
    fn cuMemPoolTrimTo(pool: Handle, bytes_to_keep: usize);
    fn cuStreamCreate(stream: *mut Handle, flags: c_uint);
    fn cuStreamSynchronize(stream: Handle);
    fn cuEventCreate(event: *mut Handle, flags: c_uint);
    fn cuEventRecord(event: Handle, stream: Handle);
    fn cuEventSynchronize(event: Handle);
    fn cuEventElapsedTime(milliseconds: *mut f32, start: Handle, end: Handle);
    fn cuEventDestroy_v2(event: Handle);
    fn cuModuleLoadDataEx(
        module: *mut Handle, image: *const c_void, count: c_uint, options: *mut c_uint,
        values: *mut Handle,
    );
    pub(crate) fn cuLibraryLoadData(
        library: *mut Handle, code: *const c_void, jit_options: *mut c_uint,
        jit_values: *mut Handle, jit_count: c_uint, options: *mut c_uint, values: *mut Handle,
        count: c_uint,
    );
    pub(crate) fn cuLibraryGetModule(module: *mut Handle, library: Handle);
    fn cuModuleGetFunction(function: *mut Handle, module: Handle, name: *const c_char);
    fn cuModuleUnload(module: Handle);
    fn cuMemAlloc_v2(address: *mut u64, bytes: usize);
    fn cuMemFree_v2(address: u64);
    fn cuMemAllocFromPoolAsync(address: *mut u64, bytes: usize, pool: Handle, stream: Handle);
    fn cuMemFreeAsync(address: u64, stream: Handle);
    fn cuMemHostAlloc(start: *mut Handle, bytes: usize, flags: c_uint);
    fn cuMemsetD8Async(address: u64, value: u8, bytes: usize, stream: Handle);
    fn cuMemcpyHtoDAsync_v2(to: u64, from: *const c_void, bytes: usize, stream: Handle);
    fn cuMemcpyDtoHAsync_v2(to: *mut c_void, from: u64, bytes: usize, stream: Handle);
    fn cuMemcpyDtoDAsync_v2(to: u64, from: u64, bytes: usize, stream: Handle);
    fn cuLaunchKernel(
        function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint,
        block_y: c_uint, block_z: c_uint, shared_bytes: c_uint, stream: Handle,
        arguments: *mut Handle, extra: *mut Handle,
    );
    fn cuLaunchCooperativeKernel(
        function: Handle, grid_x: c_uint, grid_y: c_uint, grid_z: c_uint, block_x: c_uint,
        block_y: c_uint, block_z: c_uint, shared_bytes: c_uint, stream: Handle,
        arguments: *mut Handle,
    );
}
