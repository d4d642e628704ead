//! Each format, through the public interface and small literal files.

mod atoms;
mod dumps;
mod extended_xyz;
mod films;
mod geometry;
mod gmsh;
mod homography;
mod images;
mod labels;
mod lists;
mod medit;
mod meshes;
mod nifti;
mod npy;
mod nrrd;
mod numbers;
mod ome;
mod ply;
mod points;
mod polygons;
mod slices;
mod tables;
mod tetgen;
mod tiff;
mod tiff_storage;
mod trajectories;
mod vtk;
mod vtu;

use std::fmt::Debug;
use std::io::{self, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use gpuvision_formats::Result;
use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::{self, Geometry, Selection, Volume};
use gpuvision_samples::Samples;

/// Saves files in a folder of their own, and has `read` read the first.
fn with_files<T>(files: &[(&str, &[u8])], read: impl FnOnce(&Path) -> T) -> T {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    read(&folder.path().join(files[0].0))
}

fn select(bytes: &[u8], frame: Option<usize>, channel: Option<usize>) -> Result<Volume> {
    with_files(&[("volume", bytes)], |path| {
        gpuvision_formats::read_volume(path, Selection { frame, channel, axes: None })
    })
}

fn read_volume(bytes: &[u8]) -> Result<Volume> {
    select(bytes, None, None)
}

fn encode(format: Format, samples: impl Into<Samples>, geometry: &Geometry) -> Vec<u8> {
    let mut bytes = Vec::new();
    volume::write(&mut bytes, format, &samples.into(), geometry).unwrap();
    bytes
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn assert_refused(outcome: Result<impl Debug>, cause: &str) {
    let message = outcome.unwrap_err().to_string();
    assert!(message.contains(cause), "{message:?} does not say {cause:?}");
}

struct ClosedPipe;

impl Write for ClosedPipe {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
