//! An error in place of an abort when the memory runs out.

use std::io::{Cursor, Write};

use gpuvision_memory::{ADVICE, Allocator};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { when_full: exit_for_want_of };

/// This allocates nothing, and takes no lock whose holder might.
fn exit_for_want_of(bytes: usize) {
    gpuvision_batch::discard_unfinished();
    let (mut line, megabytes) = (Cursor::new([0; 256]), bytes.div_ceil(1_000_000));
    let _ = writeln!(line, "error: out of memory, with {megabytes} MB more needed; {ADVICE}");
    let _ = rustix::io::write(std::io::stderr(), &line.get_ref()[..line.position() as usize]);
    signal_hook::low_level::exit(1)
}
