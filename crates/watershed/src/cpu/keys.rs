//! Turns values into the relief's keys.

use rayon::prelude::*;

use crate::keys::Encoding;
use gpuvision_regions::values::Ordered;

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
    pub(super) fn encode<T: Ordered>(
        stored: &[T],
        foreground: Option<&[u8]>,
        encoding: Encoding,
    ) -> Self {
        let keys = stored.par_iter().enumerate().map(|(voxel, &sample)| {
            let is_flooded = foreground.is_none_or(|foreground| foreground[voxel] != 0)
                && !sample.to_f64().is_nan();
            if is_flooded { encoding.key(sample) } else { u64::BACKGROUND }
        });
        let keys = if encoding.is_wide() {
            Keys::Wide(keys.collect())
        } else {
            Keys::Narrow(keys.map(u32::narrowed).collect())
        };
        Self { keys, encoding }
    }
}
