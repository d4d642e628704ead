//! Tells a program's allocator which requests may fail. Rust aborts when any other does, so an
//! allocator that would rather report that must know the two apart.

use std::cell::Cell;

thread_local! {
    static IS_ATTEMPT: Cell<bool> = const { Cell::new(false) };
}

/// Runs a call, such as `try_reserve`, that asks for memory on this thread and handles a refusal.
pub fn attempt<T>(allocate: impl FnOnce() -> T) -> T {
    let outer = IS_ATTEMPT.replace(true);
    let outcome = allocate();
    IS_ATTEMPT.set(outer);
    outcome
}

/// Whether this thread is inside [`attempt`].
pub(crate) fn is_attempt() -> bool {
    IS_ATTEMPT.get()
}
