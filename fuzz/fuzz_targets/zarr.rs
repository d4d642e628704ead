//! The metadata of a Zarr array, alone or after that of the group around it.

#![no_main]

use std::fs;

use gpuvision_formats::volume::Selection;
use gpuvision_fuzz::{read_part, split};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let folder = tempfile::tempdir().unwrap();
    let (root, level) = (folder.path(), folder.path().join("0"));
    let (group, array) = split(data).unwrap_or((br#"{"node_type": "group"}"#, data));
    fs::create_dir(&level).unwrap();
    // The content tells the version.
    fs::write(root.join("zarr.json"), group).unwrap();
    fs::write(level.join("zarr.json"), array).unwrap();
    fs::write(level.join("0.0.0"), [1; 8]).unwrap();
    // A few bytes may rightly declare gigabytes of the fill value, so the whole is not read.
    read_part(root, Selection::default());
    read_part(&level, Selection { frame: Some(0), channel: Some(1), ..Selection::default() });
});
