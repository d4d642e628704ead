//! Labels as an OME-Zarr 0.5 image of one level.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::Arc;

use ndarray::{Array3, ArrayView3, Slice};
use rayon::prelude::*;
use serde_json::{Value, json};
use zarrs::array::codec::ZstdCodec;
use zarrs::array::{ArrayBuilder, ArrayToBytesCodecTraits, CodecOptions, data_type};
use zarrs::storage::store::MemoryStore;

use super::node::{Node, VERSION_3};
use crate::error::{Error, Result};
use crate::model::{Geometry, unit};
use crate::raster;

/// The attribute by which we know our own labels.
const MARK: &str = "gpuvision";
const LEVEL: &str = "0";

/// Both hold 4 MB.
const VOLUME_CHUNK: [usize; 3] = [64, 128, 128];
const PICTURE_CHUNK: [usize; 3] = [1, 1024, 1024];
const ZSTD_LEVEL: i32 = 1;

/// Writes labels indexed `(z, y, x)`. `put` gets each file's path in the folder and its bytes, on
/// any thread.
pub fn write_zarr(
    put: impl Fn(&str, &[u8]) -> io::Result<()> + Sync,
    labels: ArrayView3<u32>,
    geometry: &Geometry,
) -> Result<()> {
    raster::check_points(labels.shape())?;
    write(put, labels, geometry).map_err(Error::Write)
}

fn write(
    put: impl Fn(&str, &[u8]) -> io::Result<()> + Sync,
    labels: ArrayView3<u32>,
    geometry: &Geometry,
) -> io::Result<()> {
    // A picture's labels leave out z.
    let first = 3 - geometry.stored_shape(labels.dim()).len();
    let stored = |all: &[usize]| all[first..].iter().map(|&it| it as u64).collect::<Vec<_>>();
    let most = if labels.dim().0 == 1 { PICTURE_CHUNK } else { VOLUME_CHUNK };
    let sides = [0, 1, 2].map(|axis| most[axis].min(labels.shape()[axis]));
    let array =
        ArrayBuilder::new(stored(labels.shape()), stored(&sides), data_type::uint32(), 0_u32)
            .bytes_to_bytes_codecs(vec![Arc::new(ZstdCodec::new(ZSTD_LEVEL, true))])
            .dimension_names(Some(["z", "y", "x"].into_iter().skip(first)))
            .build(Arc::new(MemoryStore::new()), "/")
            .map_err(io::Error::other)?;

    let counts = [0, 1, 2].map(|axis| labels.shape()[axis].div_ceil(sides[axis]));
    let places: Vec<_> = ndarray::indices(counts).into_iter().map(<[usize; 3]>::from).collect();
    places.into_par_iter().try_for_each(|place| {
        let piece = labels.slice_each_axis(|axis| {
            let (start, side) = (place[axis.axis.0] * sides[axis.axis.0], sides[axis.axis.0]);
            Slice::from(start..axis.len.min(start + side))
        });
        // A chunk with no file is background.
        if piece.rows().into_iter().all(|row| row.iter().all(|&label| label == 0)) {
            return Ok(());
        }
        let mut chunk = Array3::zeros(sides);
        chunk.slice_each_axis_mut(|axis| Slice::from(..piece.len_of(axis.axis))).assign(&piece);
        let bytes: &[u8] = bytemuck::cast_slice::<u32, _>(chunk.as_slice().expect("it is new"));
        let (index, options) = (stored(&place), CodecOptions::default());
        let shape = array.chunk_shape(&index).map_err(io::Error::other)?;
        let encoded = (array.codecs()).encode(
            bytes.into(),
            &shape,
            array.data_type(),
            array.fill_value(),
            &options,
        );
        put(&format!("{LEVEL}/{}", array.chunk_key(&index)), &encoded.map_err(io::Error::other)?)
    })?;
    put(&format!("{LEVEL}/{VERSION_3}"), &serde_json::to_vec_pretty(array.metadata())?)?;
    put(VERSION_3, &serde_json::to_vec_pretty(&group(geometry, first))?)
}

/// The root's metadata, with the axes of z, y and x from `first` on.
fn group(geometry: &Geometry, first: usize) -> Value {
    let axis = |name| match &geometry.unit {
        Some(own) => json!({ "name": name, "type": "space", "unit": unit::in_words(own) }),
        None => json!({ "name": name, "type": "space" }),
    };
    let map = geometry.along_world_axes();
    let axes = || [2, 1, 0].into_iter().skip(first);
    let transformations = json!([
        { "type": "scale", "scale": axes().map(|axis| map[axis][axis]).collect::<Vec<_>>() },
        { "type": "translation", "translation": axes().map(|axis| map[axis][3]).collect::<Vec<_>>() },
    ]);
    let image = json!({
        "name": "labels",
        "axes": axes().map(|at| axis(["x", "y", "z"][at])).collect::<Vec<_>>(),
        "datasets": [{ "path": LEVEL, "coordinateTransformations": transformations }],
    });
    json!({
        "zarr_format": 3,
        "node_type": "group",
        "attributes": {
            "ome": { "version": "0.5", "multiscales": [image], "image-label": {} },
            MARK: { "version": env!("CARGO_PKG_VERSION") },
        },
    })
}

/// Whether this folder holds labels that [`write_zarr`] wrote, with nothing added beside them.
pub fn is_our_zarr(folder: &Path) -> bool {
    let holds_only = |folder: &Path, member: &str| {
        // Finder leaves the last in any folder that it has shown.
        let is_known = |entry: fs::DirEntry| {
            [VERSION_3, member, ".DS_Store"].iter().any(|name| entry.file_name() == *name)
        };
        fs::read_dir(folder).is_ok_and(|mut all| all.all(|entry| entry.is_ok_and(is_known)))
    };
    Node::open(folder).is_ok_and(|root| root.attributes.get(MARK).is_some())
        && holds_only(folder, LEVEL)
        && holds_only(&folder.join(LEVEL), "c")
}

/// What OME-Zarr cannot say of this geometry.
pub(crate) fn caveat(geometry: &Geometry) -> Option<String> {
    geometry.is_turned().then(|| {
        "OME-Zarr cannot hold the input's orientation, so its origin is left out too; .nrrd can"
            .into()
    })
}
