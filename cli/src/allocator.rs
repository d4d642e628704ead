//! Ends with an error, not an abort, when an algorithm outgrows its estimate and the memory runs
//! out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// At other times a failure goes back to the caller, since the readers handle theirs.
static COMPUTING: AtomicBool = AtomicBool::new(false);

#[global_allocator]
static ALLOCATOR: ExitIfFull = ExitIfFull;

struct ExitIfFull;

/// Runs one input's computation; only one runs at a time.
pub(crate) fn exit_if_full<T>(compute: impl FnOnce() -> T) -> T {
    COMPUTING.store(true, Relaxed);
    let outcome = compute();
    COMPUTING.store(false, Relaxed);
    outcome
}

fn checked(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && COMPUTING.load(Relaxed) {
        let (mut stderr, megabytes) = (std::io::stderr().lock(), bytes.div_ceil(1_000_000));
        let _ = writeln!(
            stderr,
            "error: out of memory, with {megabytes} MB more needed; {}",
            crate::memory::ADVICE
        );
        gpuvision_batch::discard_unfinished();
        signal_hook::low_level::exit(1);
    }
    memory
}

// SAFETY: every call goes to the system's allocator with the caller's own arguments.
unsafe impl GlobalAlloc for ExitIfFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        checked(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
