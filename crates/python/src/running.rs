//! Where a call runs: its device, its stream and its threads, all without the GIL.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::Result;
use gpuvision_cuda::{Device, DeviceError, Stream};
use gpuvision_dispatch::{
    Choice, DEVICE_VARIABLE, Dispatcher, MAX_THREADS, device_error, gpu_advice,
};
use gpuvision_interface::Cost;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::arrays::Array;
use crate::failure::{raised, wrong_value};
use crate::keywords::Keywords;

/// How often a long call looks for Ctrl-C, and how long it then waits for the work to stop.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
const STOPPING_TIME: Duration = Duration::from_millis(500);

/// The keywords `device` and `threads`, resolved.
#[derive(Clone)]
pub(crate) struct Running {
    choice: Choice,
    /// `None` is rayon's global pool.
    pool: Option<Arc<ThreadPool>>,
}

/// Says whether a long call is still wanted.
pub(crate) struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.0.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Running {
    /// `auto` means the GPU of the first of the `arrays` that lies on one.
    pub(crate) fn new<'a>(
        keywords: &Keywords,
        arrays: impl IntoIterator<Item = &'a Array<'a>>,
    ) -> PyResult<Self> {
        let (name, text) = match keywords.object("device")? {
            given if given.is_none() => (DEVICE_VARIABLE, std::env::var(DEVICE_VARIABLE).ok()),
            // A `torch.device` prints as its name.
            given if given.hasattr("type")? => ("device", Some(given.str()?.to_string())),
            _ => ("device", keywords.get("device")?),
        };
        let text = text.filter(|text| !text.is_empty()).unwrap_or_else(|| "auto".to_owned());
        let choice =
            text.parse().map_err(|cause| wrong_value(name, format!("{cause}, not {text}")))?;
        let home = arrays.into_iter().find_map(Array::stream).map(Stream::device);
        let choice = home.filter(|_| choice == Choice::Auto).map_or(choice, Choice::Fixed);

        let threads: Option<u16> = keywords.get("threads")?;
        if threads.is_some_and(|count| !(1..=MAX_THREADS).contains(&count)) {
            return Err(wrong_value("threads", format!("it must be from 1 to {MAX_THREADS}")));
        }
        Ok(Self { choice, pool: pool(keywords.py(), threads)? })
    }

    /// Runs work that the call waits for.
    pub(crate) fn detached<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        py.detach(|| self.install(work)).map_err(raised)
    }

    /// Runs work that Ctrl-C may leave behind. It then ends by itself, at its next look at the
    /// [`Interrupt`].
    pub(crate) fn interruptible<T: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Self, &Interrupt) -> Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let (is_stopped, (sender, mut outcome)) =
            (Arc::new(AtomicBool::new(false)), mpsc::channel());
        let (running, interrupt) = (self.clone(), Interrupt(is_stopped.clone()));
        std::thread::Builder::new()
            .spawn(move || drop(sender.send(running.install(|| work(&running, &interrupt)))))?;
        let mut wait = |time| {
            let outcome = &mut outcome;
            py.detach(move || outcome.recv_timeout(time))
        };
        loop {
            match wait(SIGNAL_INTERVAL) {
                Ok(outcome) => return outcome.map_err(raised),
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(PyRuntimeError::new_err("the work has panicked"));
                }
                Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| {
                    is_stopped.store(true, Relaxed);
                    drop(wait(STOPPING_TIME));
                })?,
            }
        }
    }

    /// Runs `compute` on the device that suits it.
    pub(crate) fn dispatch<T>(
        &self,
        cost: Cost,
        compute: impl FnMut(Device) -> Result<T>,
    ) -> Result<T> {
        run(&Dispatcher::new(self.choice, 1), cost, compute)
    }

    /// Runs `compute` on so many frames, each of this cost, `together` at a time, and joins the results.
    pub(crate) fn dispatch_frames<T>(
        &self,
        frames: usize,
        together: usize,
        cost: Cost,
        mut compute: impl FnMut(Device, Range<usize>) -> Result<Vec<T>>,
    ) -> Result<Vec<T>> {
        let (dispatcher, mut results) = (Dispatcher::new(self.choice, frames), Vec::new());
        for first in (0..frames).step_by(together) {
            let group = first..frames.min(first + together);
            let cost = Cost::together(group.clone().map(|_| cost));
            let found = run(&dispatcher, cost, |device| compute(device, group.clone()));
            results.extend(match found {
                Err(error) if together == 1 && frames > 1 => {
                    Err(error.context(format!("frame {first}")))
                }
                found => found,
            }?);
        }
        Ok(results)
    }

    fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

fn run<T>(
    dispatcher: &Dispatcher,
    cost: Cost,
    compute: impl FnMut(Device) -> Result<T>,
) -> Result<T> {
    match dispatcher.run(cost, compute) {
        Ok((outcome, _)) => Ok(outcome),
        Err(error) if device_error(&error) == Some(&DeviceError::OutOfMemory) => {
            Err(anyhow::Error::from(DeviceError::OutOfMemory).context(gpu_advice(cost.needs)))
        }
        Err(error) => Err(error),
    }
}

/// An entry point on a device: on the caller's stream, if that is the device's.
pub(crate) fn open<Engine, Error>(
    device: Device,
    stream: Option<&Stream>,
    new: fn(Device) -> Result<Engine, Error>,
    on_stream: fn(&Stream) -> Engine,
) -> Result<Engine, Error> {
    stream
        .filter(|stream| stream.device() == device)
        .map_or_else(|| new(device), |stream| Ok(on_stream(stream)))
}

/// The latest pool is kept for the next call. A child of `fork` has none of its parent's threads, so
/// the global pool serves only the first process. The GIL keeps a fork from finding the lock taken.
fn pool(_gil: Python, threads: Option<u16>) -> PyResult<Option<Arc<ThreadPool>>> {
    /// With its process, and the threads that were asked for.
    type Kept = (u32, Option<u16>, Arc<ThreadPool>);
    static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();
    static LATEST: Mutex<Option<Kept>> = Mutex::new(None);

    let process = std::process::id();
    if threads.is_none() && *FIRST_PROCESS.get_or_init(|| process) == process {
        return Ok(None);
    }
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    // Ending a parent's pool would wait for locks that its threads held.
    std::mem::forget(latest.take_if(|(owner, ..)| *owner != process));
    if latest.as_ref().is_none_or(|&(_, count, _)| count != threads) {
        let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
        let pool = pool.map_err(|error| wrong_value("threads", error))?;
        *latest = Some((process, threads, Arc::new(pool)));
    }
    Ok(latest.as_ref().map(|(.., pool)| pool.clone()))
}
