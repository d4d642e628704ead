//! The system's allocator, with huge pages for large arrays, and an error in place of an abort when
//! the memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{Cursor, Write};

use gpuvision_samples::fallible;
use rustix::mm::{Advice, madvise};

/// A block this large holds a whole huge page wherever it starts.
const HUGE_BYTES: usize = 4 << 20;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

struct Allocator;

/// What follows every request to the system.
fn settled(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && !fallible::is_attempt() {
        exit_for_want_of(bytes);
    }
    if !memory.is_null() && bytes >= HUGE_BYTES {
        prefer_huge_pages(memory, bytes);
    }
    memory
}

/// This allocates nothing, and takes no lock whose holder might.
fn exit_for_want_of(bytes: usize) -> ! {
    gpuvision_batch::discard_unfinished();
    let (mut line, megabytes) = (Cursor::new([0; 256]), bytes.div_ceil(1_000_000));
    let advice = crate::memory::ADVICE;
    let _ = writeln!(line, "error: out of memory, with {megabytes} MB more needed; {advice}");
    let _ = rustix::io::write(std::io::stderr(), &line.get_ref()[..line.position() as usize]);
    signal_hook::low_level::exit(1)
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
unsafe impl GlobalAlloc for Allocator {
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
