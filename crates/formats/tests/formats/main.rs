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
mod lines;
mod lists;
mod medit;
mod meshes;
mod nifti;
mod npy;
mod nrrd;
mod numbers;
mod ome;
mod parts;
mod ply;
mod points;
mod polygons;
mod slices;
mod surfaces;
mod tables;
mod tetgen;
mod tiff;
mod tiff_storage;
mod trajectories;
mod triangulation;
mod vtk;
mod vtu;
mod zarr;

use std::fmt::Debug;
use std::io::{self, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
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
        gpuvision_formats::read_volume(path, Selection { frame, channel, ..Selection::default() })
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

/// The values of an array in a `.vtu` that we have written, which must follow their length in bytes.
fn vtu_array<T: bytemuck::Pod>(file: &[u8], name: &str) -> Vec<T> {
    let document = roxmltree::Document::parse(str::from_utf8(file).unwrap()).unwrap();
    let node = document.descendants().find(|node| node.attribute("Name") == Some(name)).unwrap();
    let bytes = BASE64_STANDARD.decode(node.text().unwrap().trim()).unwrap();
    assert_eq!(bytes[..8], (bytes.len() as u64 - 8).to_ne_bytes());
    bytemuck::pod_collect_to_vec(&bytes[8..])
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
