//! The system's allocator, with huge pages for large arrays, and an error in place of an abort when
//! an algorithm outgrows its estimate and the memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rustix::mm::{Advice, madvise};

/// A block this large holds a whole huge page wherever it starts.
const HUGE_BYTES: usize = 4 << 20;

/// How many computations run now. They borrow any thread, so this is not the thread's own.
static COMPUTING: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static IS_READING: Cell<bool> = const { Cell::new(false) };
}

#[global_allocator]
static ALLOCATOR: ExitIfFull = ExitIfFull;

struct ExitIfFull;

/// Runs a computation or a writer.
pub(crate) fn exit_if_full<T>(compute: impl FnOnce() -> T) -> T {
    COMPUTING.fetch_add(1, Relaxed);
    let outcome = compute();
    COMPUTING.fetch_sub(1, Relaxed);
    outcome
}

/// Runs a reader, which handles its own failures whatever is computed meanwhile.
pub(crate) fn fail_if_full<T>(read: impl FnOnce() -> T) -> T {
    let was_reading = IS_READING.replace(true);
    let input = read();
    IS_READING.set(was_reading);
    input
}

/// What follows every request to the system.
fn settled(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && COMPUTING.load(Relaxed) > 0 && !IS_READING.get() {
        let (mut stderr, megabytes) = (std::io::stderr().lock(), bytes.div_ceil(1_000_000));
        let _ = writeln!(
            stderr,
            "error: out of memory, with {megabytes} MB more needed; {}",
            crate::memory::ADVICE
        );
        gpuvision_batch::discard_unfinished();
        signal_hook::low_level::exit(1);
    }
    if !memory.is_null() && bytes >= HUGE_BYTES {
        prefer_huge_pages(memory, bytes);
    }
    memory
}

/// Faults on small pages take up to a third of a large job, and many systems give huge ones only
/// when asked.
fn prefer_huge_pages(memory: *mut u8, bytes: usize) {
    let lead = memory.addr() % rustix::param::page_size();
    // SAFETY: these pages are mapped, and this advice leaves their content alone.
    let _ =
        unsafe { madvise(memory.wrapping_sub(lead).cast(), lead + bytes, Advice::LinuxHugepage) };
}

// SAFETY: every call goes to the system's allocator with the caller's own arguments.
unsafe impl GlobalAlloc for ExitIfFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        settled(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        settled(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        settled(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}
