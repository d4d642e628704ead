//! Turns values into the relief's keys.

use gpuvision_regions::cpu::{Stored, par_filled};
use gpuvision_regions::values::Ordered;
use multiversion::multiversion;

use crate::keys::Encoding;

/// A key of 32 or 64 bits.
pub(super) trait Key: Copy + Ord + Default + Send + Sync + Into<u64> {
    const BACKGROUND: Self;

    /// The key's low bits, so that the wide background becomes this width's.
    fn narrowed(key: u64) -> Self;
}

impl Key for u32 {
    const BACKGROUND: Self = Self::MAX;

    fn narrowed(key: u64) -> Self {
        key as Self
    }
}

impl Key for u64 {
    const BACKGROUND: Self = Self::MAX;

    fn narrowed(key: u64) -> Self {
        key
    }
}

pub(super) enum Keys {
    Narrow(Vec<u32>),
    Wide(Vec<u64>),
}

pub(crate) struct Relief {
    pub(super) keys: Keys,
    pub(super) encoding: Encoding,
}

/// Evaluates an expression with a relief's keys, whatever their width.
macro_rules! with_keys {
    ($relief:expr, $keys:ident => $body:expr) => {
        match &$relief.keys {
            Keys::Narrow($keys) => $body,
            Keys::Wide($keys) => $body,
        }
    };
}
pub(super) use with_keys;

impl Relief {
    pub(super) fn encode(stored: &dyn Stored, inside: Option<&[u8]>, encoding: Encoding) -> Self {
        let keys = if encoding.is_wide() {
            Keys::Wide(encode(stored, inside, encoding))
        } else {
            Keys::Narrow(encode(stored, inside, encoding))
        };
        Self { keys, encoding }
    }
}

fn encode<K: Key>(stored: &dyn Stored, inside: Option<&[u8]>, encoding: Encoding) -> Vec<K> {
    par_filled(stored.count(), &|voxels, keys| {
        if stored.number().is_integer() {
            encode_chunk(stored.ordered(voxels.clone(), &mut Vec::new()), encoding, keys);
        } else {
            encode_chunk(stored.doubles(voxels.clone(), &mut Vec::new()), encoding, keys);
        }
        for (key, &inside) in keys.iter_mut().zip(inside.map_or(&[][..], |it| &it[voxels])) {
            *key = if inside == 0 { K::BACKGROUND } else { *key };
        }
    })
}

#[multiversion(targets("x86_64+avx2"))]
fn encode_chunk<T: Ordered, K: Key>(samples: &[T], encoding: Encoding, keys: &mut [K]) {
    for (key, &sample) in keys.iter_mut().zip(samples) {
        let is_nan = sample.to_f64().is_nan();
        *key = if is_nan { K::BACKGROUND } else { K::narrowed(encoding.key(sample)) };
    }
}
