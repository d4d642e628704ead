//! PTX, which the driver compiles for a GPU and then keeps in its cache.

use std::ptr::null_mut;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, Builder};
use std::time::Duration;

use cust::sys;

use crate::card::{Card, Handle, OnEachCard};
use crate::driver::{cuLibraryGetModule, cuLibraryLoadData};
use crate::error::{Checked, Result};

/// A module comes from the driver's cache in less time than this, and none is compiled in as little.
const CACHED_WITHIN: Duration = Duration::from_millis(25);

/// One PTX file. It is loaded when one of its kernels is first launched.
/// [`kernels!`](crate::kernels) declares these.
pub struct Module {
    file: &'static str,
    ptx: &'static str,
    loaded: OnEachCard<Handle<sys::CUmod_st>>,
}

impl Module {
    /// One that is not loaded yet. The driver needs a NUL at the end of `ptx`.
    pub const fn new(file: &'static str, ptx: &'static str) -> Self {
        Self { file, ptx, loaded: OnEachCard::new() }
    }

    /// Loads one of an algorithm's modules. If the cache lacks it, it lacks the others too, which
    /// are compiled meanwhile.
    pub(crate) fn load(all: &'static [Self], file: &str, card: &Card) -> Result<sys::CUmodule> {
        let wanted = all.iter().find(|module| module.file == file).expect("it is declared");
        if wanted.loaded.has(card) {
            return wanted.load_alone(card);
        }
        let (loading, done) = mpsc::channel::<()>();
        thread::scope(|scope| {
            // Whatever fails on these threads fails again when it is needed.
            let _ = Builder::new().spawn_scoped(scope, move || {
                if done.recv_timeout(CACHED_WITHIN) == Err(RecvTimeoutError::Timeout) {
                    for module in all {
                        let _ =
                            Builder::new().spawn_scoped(scope, || module.load_alone(card).is_ok());
                    }
                }
            });
            let _until_done = loading;
            wanted.load_alone(card)
        })
    }

    /// As a library, which `cust` has no word for. `cuModuleLoadData` compiles for one thread at a
    /// time, and the linker makes slower code.
    fn load_alone(&self, card: &Card) -> Result<sys::CUmodule> {
        let load = || {
            let (ptx, mut library, mut module) = (self.ptx.as_ptr().cast(), null_mut(), null_mut());
            // SAFETY: the text ends in a NUL, there are no options, and the handles go to live locals.
            unsafe {
                cuLibraryLoadData(
                    &mut library,
                    ptx,
                    null_mut(),
                    null_mut(),
                    0,
                    null_mut(),
                    null_mut(),
                    0,
                )
                .checked()?;
                cuLibraryGetModule(&mut module, library).checked()?;
            }
            Ok(Handle(module.cast()))
        };
        self.loaded.get(card, load).map(|module| module.0)
    }
}
