//! A `.tet` file, or the two files of TetGen.

#![no_main]

use gpuvision_fuzz::{read_mesh, split, with_files};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    match split(data) {
        Some((nodes, tets)) => with_files(&[("a.node", nodes), ("a.ele", tets)], read_mesh),
        None => with_files(&[("a.tet", data)], read_mesh),
    }
});
