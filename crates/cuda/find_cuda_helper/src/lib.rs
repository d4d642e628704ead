//! Stands in for the crate with which `cust` finds and links a CUDA toolkit.

/// Links nothing: `gpuvision-cuda` loads the driver when the program first needs it.
pub fn include_cuda() {}
