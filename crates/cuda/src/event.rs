//! Marks in a stream, which the host can wait for and time.

use std::time::Duration;

use cust::sys;

use crate::card::{Card, Handle};
use crate::error::Result;
use crate::gpu::Gpu;

pub(crate) struct Event {
    card: &'static Card,
    handle: Handle<sys::CUevent_st>,
}

impl Event {
    /// One that is not in any stream yet, and counts as reached.
    pub(crate) fn new(card: &'static Card, is_timed: bool) -> Result<Self> {
        let flags = if is_timed { 0 } else { sys::CUevent_flags::CU_EVENT_DISABLE_TIMING as u32 };
        let mut handle = std::ptr::null_mut();
        // SAFETY: the driver writes one handle to a live local.
        card.call(|| unsafe { sys::cuEventCreate(&mut handle, flags) })?;
        Ok(Self { card, handle: Handle(handle) })
    }

    /// Moves it to the end of a stream.
    pub(crate) fn record(&self, gpu: &Gpu) -> Result<()> {
        // SAFETY: here and below, the handles are alive.
        gpu.call(|stream| unsafe { sys::cuEventRecord(self.handle.0, stream) })
    }

    pub(crate) fn wait(&self) -> Result<()> {
        // SAFETY: as above.
        self.card.call(|| unsafe { sys::cuEventSynchronize(self.handle.0) })
    }

    /// Both must be timed and reached.
    pub(crate) fn since(&self, earlier: &Self) -> Result<Duration> {
        let (mut milliseconds, start, end) = (0.0, earlier.handle.0, self.handle.0);
        // SAFETY: as above.
        self.card.call(|| unsafe { sys::cuEventElapsedTime(&mut milliseconds, start, end) })?;
        Ok(Duration::from_secs_f32(milliseconds.max(0.0) / 1e3))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: nothing else holds the handle.
        let _ = self.card.call(|| unsafe { sys::cuEventDestroy_v2(self.handle.0) });
    }
}
