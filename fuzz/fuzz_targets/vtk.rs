//! Legacy VTK meshes.

#![no_main]

use gpuvision_fuzz::{read_mesh, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| with_files(&[("a.vtk", data)], read_mesh));
