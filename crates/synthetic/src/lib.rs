//! Seeded generators for the tests, the benchmark and `make testdata`. A seed always gives the same
//! data.

pub mod films;
pub mod masks;
pub mod scenes;
pub mod solids;
pub mod volumes;

use rand::SeedableRng;

/// The generator behind everything here.
fn seeded(seed: u64) -> rand_pcg::Pcg64Mcg {
    SeedableRng::seed_from_u64(seed)
}
