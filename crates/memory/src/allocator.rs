//! The system's allocator, with huge pages for large arrays.

use std::alloc::{GlobalAlloc, Layout, System};

use rustix::mm::{Advice, madvise};

use crate::fallible::is_attempt;

/// A block this large holds a whole huge page wherever it starts.
const HUGE_BYTES: usize = 4 << 20;

/// A global allocator for a front end.
pub struct Allocator {
    /// Called with the size of a refused request that nothing will handle, before Rust aborts. It
    /// must not allocate.
    pub when_full: fn(usize),
}

impl Allocator {
    /// What follows every request to the system.
    fn settled(&self, memory: *mut u8, bytes: usize) -> *mut u8 {
        if !memory.is_null() {
            prefer_huge_pages(memory, bytes);
        } else if !is_attempt() {
            (self.when_full)(bytes);
        }
        memory
    }
}

/// Faults on small pages take up to a third of a large job, and many systems give huge ones only
/// when asked.
pub fn prefer_huge_pages(memory: *mut u8, bytes: usize) {
    if bytes >= HUGE_BYTES {
        let lead = memory.addr() % rustix::param::page_size();
        let first_page = memory.wrapping_sub(lead).cast();
        // SAFETY: this advice leaves the content of any page alone.
        let _ = unsafe { madvise(first_page, lead + bytes, Advice::LinuxHugepage) };
    }
}

// SAFETY: every call goes to the system's allocator with the caller's own arguments.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        self.settled(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        self.settled(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: as above.
        self.settled(unsafe { System.realloc(memory, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// Has glibc keep freed blocks of a frame's size, which it would hand back to the system and fault in
/// again for every frame.
pub fn keep_freed_frames() {
    #[cfg(target_env = "gnu")]
    {
        use std::ffi::c_int;

        const M_TRIM_THRESHOLD: c_int = -1;
        const M_MMAP_THRESHOLD: c_int = -3;
        /// The most that the latter may be.
        const LARGEST_BLOCK: c_int = 32 << 20;

        unsafe extern "C" {
            safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
        }
        mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
        mallopt(M_TRIM_THRESHOLD, 8 * LARGEST_BLOCK);
    }
}

/// Has glibc hand back the freed pages between blocks that are still in use. Large arrays never
/// reuse those.
pub fn return_freed_pages() {
    #[cfg(target_env = "gnu")]
    {
        unsafe extern "C" {
            safe fn malloc_trim(spared: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
