//! SIGINT and SIGTERM: leave no half-written file, and exit with 128 plus the signal.

use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

static EXIT_CODE: OnceLock<u8> = OnceLock::new();
static LETS_FINISH: AtomicBool = AtomicBool::new(false);

/// From now on the first signal only sets [`exit_code`], so that the work can stop and write what it
/// has.
pub(crate) fn let_work_finish() {
    LETS_FINISH.store(true, Relaxed);
}

/// Ends the process on a signal.
pub(crate) fn watch() -> io::Result<()> {
    // With SIGXFSZ caught, a write past `ulimit -f` fails as one to a full disk does.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let code = 128 + signal as u8;
            if EXIT_CODE.set(code).is_err() || !LETS_FINISH.load(Relaxed) {
                exit_now(code);
            }
        }
    })?;
    Ok(())
}

/// Ends the process without waiting for its threads.
pub(crate) fn exit_now(code: u8) -> ! {
    gpuvision_batch::discard_unfinished();
    signal_hook::low_level::exit(code.into())
}

/// The code to exit with, once a signal has come.
pub(crate) fn exit_code() -> Option<u8> {
    EXIT_CODE.get().copied()
}
