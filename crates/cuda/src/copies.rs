//! Copies between the host and a GPU.
//!
//! The driver takes pageable memory through one thread's buffer, at a fifth of the bus's speed, and
//! pinning a whole array takes longer still. So several threads each take a share of a large array
//! through a lane of two small pinned pieces: the bus moves one while the thread copies the other.

use std::slice;
use std::sync::Mutex;

use cust::sys;
use rayon::prelude::*;

use crate::card::{Card, Handle, OnEachCard, locked};
use crate::error::{DeviceError, Result};
use crate::event::Event;
use crate::gpu::Gpu;

const PIECE_BYTES: usize = 2 << 20;
/// More gain little, and each takes time to pin.
const MOST_LANES: usize = 12;

static IDLE_LANES: OnEachCard<Mutex<Vec<Lane>>> = OnEachCard::new();

struct Lane([Piece; 2]);

struct Piece {
    start: Handle<u8>,
    /// After the latest copy to or from it.
    moved: Event,
}

impl Lane {
    /// Its memory is never freed, since lanes are kept for the next copy.
    fn new(card: &'static Card) -> Result<Self> {
        let mut start = std::ptr::null_mut();
        // SAFETY: the driver writes one address to a live local.
        card.call(|| unsafe { sys::cuMemHostAlloc(&mut start, 2 * PIECE_BYTES, 0) })?;
        let piece = |offset| -> Result<_> {
            let start = Handle(start.cast::<u8>().wrapping_add(offset));
            Ok(Piece { start, moved: Event::new(card, false)? })
        };
        Ok(Self([piece(0)?, piece(PIECE_BYTES)?]))
    }
}

fn lanes() -> usize {
    rayon::current_num_threads().min(MOST_LANES)
}

/// The bytes that each thread takes, unless the array is too small to share.
fn share_of(bytes: usize) -> Option<usize> {
    (bytes >= 2 * PIECE_BYTES).then(|| bytes.div_ceil(lanes()).next_multiple_of(PIECE_BYTES))
}

/// What one piece takes up, and where to.
struct Load<'a> {
    to: u64,
    parts: Vec<&'a [u8]>,
}

/// Every load but the last fills its piece.
fn loads<'a>(to: u64, arrays: &[&'a [u8]]) -> Vec<Load<'a>> {
    let (mut loads, mut offset) = (Vec::new(), 0);
    for mut rest in arrays.iter().copied() {
        while !rest.is_empty() {
            if offset % PIECE_BYTES == 0 {
                loads.push(Load { to: to + offset as u64, parts: Vec::new() });
            }
            let (part, later) = rest.split_at(rest.len().min(PIECE_BYTES - offset % PIECE_BYTES));
            loads[offset / PIECE_BYTES].parts.push(part);
            (offset, rest) = (offset + part.len(), later);
        }
    }
    loads
}

impl Gpu {
    /// Queues a copy of some arrays to the device, back to back. It has read them when it returns,
    /// unless they are small and pinned: those are read by the next wait.
    ///
    /// # Safety
    ///
    /// `to` must have room for them.
    pub(crate) unsafe fn copy_up(&self, to: u64, arrays: &[&[u8]]) -> Result<()> {
        let queue = |to: u64, from: *const u8, len| {
            // SAFETY: the caller vouches for the device's side, and `from` has `len` bytes.
            self.call(|stream| unsafe { sys::cuMemcpyHtoDAsync_v2(to, from.cast(), len, stream) })
        };
        match *arrays {
            // The driver refuses null addresses.
            [[]] => return Ok(()),
            [small] if share_of(small.len()).is_none() => {
                return queue(to, small.as_ptr(), small.len());
            }
            _ => {}
        }
        let loads = loads(to, arrays);
        loads.par_chunks(loads.len().div_ceil(lanes()).max(1)).try_for_each(|loads| {
            self.with_lane(|Lane(pieces)| {
                for (Piece { start, moved }, load) in pieces.iter().cycle().zip(loads) {
                    moved.wait()?;
                    let mut len = 0;
                    for bytes in &load.parts {
                        // SAFETY: the piece is large enough, and the bus is done with it.
                        unsafe {
                            start.0.add(len).copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
                        };
                        len += bytes.len();
                    }
                    queue(load.to, start.0, len)?;
                    moved.record(self)?;
                }
                Ok(())
            })
        })
    }

    /// Fills `bytes` from the device, once the work queued so far is done.
    ///
    /// # Safety
    ///
    /// `from` must have as many.
    pub(crate) unsafe fn copy_down(&self, from: u64, bytes: &mut [u8]) -> Result<()> {
        let Some(share) = share_of(bytes.len()) else {
            // SAFETY: the caller's obligation; `bytes` is borrowed until the wait ends.
            return unsafe { self.queue_down(from, bytes.as_mut_ptr(), bytes.len()) }
                .and(self.wait());
        };
        gpuvision_memory::prefer_huge_pages(bytes.as_mut_ptr(), bytes.len());
        bytes.par_chunks_mut(share).enumerate().try_for_each(|(index, bytes)| {
            let (len, mut places) = (bytes.len(), bytes.chunks_mut(PIECE_BYTES));
            let place = |piece: &[u8]| {
                places.next().expect("both are cut alike").copy_from_slice(piece);
                Ok(())
            };
            // SAFETY: the caller's obligation.
            unsafe { self.stream_down(from + (index * share) as u64, len, place) }
        })
    }

    /// Hands `take` one piece after another of `len` bytes on the device, while the next comes down.
    ///
    /// # Safety
    ///
    /// `from` must have as many.
    pub(crate) unsafe fn stream_down<E: From<DeviceError>>(
        &self,
        from: u64,
        len: usize,
        mut take: impl FnMut(&[u8]) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let len_of = |turn: usize| len.saturating_sub(turn * PIECE_BYTES).min(PIECE_BYTES);
        self.with_lane(|Lane(pieces)| {
            let fetch = |turn: usize| {
                let Piece { start, moved } = &pieces[turn % 2];
                moved.wait()?;
                // SAFETY: the piece is large enough, and neither the bus nor `take` is using it.
                unsafe {
                    self.queue_down(from + (turn * PIECE_BYTES) as u64, start.0, len_of(turn))?
                };
                moved.record(self)
            };
            fetch(0)?;
            for turn in 0..len.div_ceil(PIECE_BYTES) {
                fetch(turn + 1)?;
                let Piece { start, moved } = &pieces[turn % 2];
                moved.wait()?;
                // SAFETY: the copy has filled it.
                take(unsafe { slice::from_raw_parts(start.0, len_of(turn)) })?;
            }
            Ok(())
        })
    }

    /// # Safety
    ///
    /// Both sides must have `len` bytes until the stream has passed this copy.
    unsafe fn queue_down(&self, from: u64, to: *mut u8, len: usize) -> Result<()> {
        if len == 0 {
            return Ok(());
        }
        // SAFETY: the caller's obligation.
        self.call(|stream| unsafe { sys::cuMemcpyDtoHAsync_v2(to.cast(), from, len, stream) })
    }

    /// There are never more lanes than threads that have copied at once.
    fn with_lane<E: From<DeviceError>>(
        &self,
        copy: impl FnOnce(&Lane) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let idle_lanes = IDLE_LANES.get(self.card(), || Ok(Mutex::default()))?;
        let idle = locked(idle_lanes).pop();
        let lane = idle.map_or_else(|| Lane::new(self.card()), Ok)?;
        let outcome = copy(&lane);
        locked(idle_lanes).push(lane);
        outcome
    }
}

#[test]
fn loads_fill_their_pieces_across_the_ends_of_arrays() {
    let (small, large) = (vec![1; 5], vec![2; 2 * PIECE_BYTES]);
    let loads = loads(100, &[&small, &[], &large, &small]);
    let lengths =
        |load: &Load| (load.to as usize, load.parts.iter().map(|part| part.len()).collect());
    let expected = [
        (100, vec![5, PIECE_BYTES - 5]),
        (100 + PIECE_BYTES, vec![PIECE_BYTES]),
        (100 + 2 * PIECE_BYTES, vec![5, 5]),
    ];
    assert_eq!(loads.iter().map(lengths).collect::<Vec<_>>(), expected);
}
