//! Zarr arrays and OME-Zarr images.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::{Geometry, Roi, Selection, Volume};
use gpuvision_formats::{Film, Input, Purpose, Result, read_volume};
use ndarray::{Array3, array};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};
use zarrs::array::Array;
use zarrs::filesystem::FilesystemStore;

use crate::assert_refused;
use crate::parts::{ROI, ramp, ramp_in_roi, read_part};

fn put(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

fn read(path: impl AsRef<Path>) -> Result<Volume> {
    read_volume(path.as_ref(), Selection::default())
}

fn version_2(shape: &[u64], chunks: &[u64], dtype: &str) -> Value {
    json!({
        "zarr_format": 2, "shape": shape, "chunks": chunks, "dtype": dtype, "order": "C",
        "compressor": null, "filters": null, "fill_value": 0,
    })
}

fn version_3(chunks: [u64; 3], codecs: Value) -> Value {
    json!({
        "zarr_format": 3, "node_type": "array", "shape": [5, 6, 9], "data_type": "uint16",
        "chunk_grid": { "name": "regular", "configuration": { "chunk_shape": chunks } },
        "chunk_key_encoding": { "name": "default" }, "fill_value": 0, "codecs": codecs,
    })
}

fn with(mut metadata: Value, key: &str, value: Value) -> Value {
    metadata[key] = value;
    metadata
}

/// The ramp, encoded as the metadata says.
fn encoded(metadata: Value) -> TempDir {
    let folder = tempdir().unwrap();
    let name = if metadata["zarr_format"] == 2 { ".zarray" } else { "zarr.json" };
    put(folder.path(), name, metadata.to_string());
    let array = Array::open(Arc::new(FilesystemStore::new(&folder).unwrap()), "/").unwrap();
    array.store_array_subset(&array.subset_all(), ramp().as_slice().unwrap()).unwrap();
    folder
}

/// An array of one chunk that counts from 0.
fn put_counting(folder: &Path, shape: &[u64]) {
    put(folder, ".zarray", version_2(shape, shape, "|u1").to_string());
    let values: Vec<_> = (0..shape.iter().product::<u64>() as u8).collect();
    put(folder, &vec!["0"; shape.len()].join("."), values);
}

fn put_group(folder: &Path, attributes: Value) {
    put(folder, ".zgroup", r#"{"zarr_format": 2}"#);
    put(folder, ".zattrs", attributes.to_string());
}

/// Two frames of two channels of 1 x 2 x 3 voxels, and a level with one voxel of each.
fn image() -> Value {
    let space = |name, unit| json!({ "name": name, "type": "space", "unit": unit });
    let level = |path, step: f64| {
        json!({ "path": path, "coordinateTransformations": [
            { "type": "scale", "scale": [1, 1, 2000, step, step] },
            { "type": "translation", "translation": [0, 0, 1000, 20, 30] },
        ] })
    };
    json!({
        "version": "0.4",
        "axes": [
            { "name": "when", "type": "time" }, { "name": "dye", "type": "channel" },
            space("z", "nanometer"), space("y", "micrometer"), space("x", "micrometer"),
        ],
        "datasets": [level("fine", 0.5), level("coarse", 1.0)],
        "coordinateTransformations": [{ "type": "scale", "scale": [1, 1, 1, 1, 2] }],
    })
}

fn put_image(folder: &Path, image: Value) {
    put_group(folder, json!({ "multiscales": [image] }));
    put_counting(&folder.join("fine"), &[2, 2, 1, 2, 3]);
    put_counting(&folder.join("coarse"), &[2, 2, 1, 1, 1]);
}

fn read_last(path: &Path, level: usize) -> Result<Volume> {
    read_volume(path, Selection { frame: Some(1), channel: Some(1), level, ..Selection::default() })
}

#[test]
fn chunks_are_put_together_and_a_missing_one_is_the_fill_value() {
    let folder = tempdir().unwrap();
    let metadata = with(version_2(&[3, 3], &[2, 2], ">i2"), "order", json!("F"));
    put(folder.path(), ".zarray", with(metadata, "fill_value", json!(-1)).to_string());
    put(folder.path(), "0.0", [0, 1, 0, 4, 0, 2, 0, 5]);
    put(folder.path(), "1.1", [1, 0, 9, 9, 9, 9, 9, 9]);
    let volume = read(&folder).unwrap();
    assert_eq!(volume.samples, array![[[1_i16, 2, -1], [4, 5, -1], [-1, -1, 256]]].into());
    assert_eq!(volume.geometry, Geometry::flat());
}

#[test]
fn every_encoding_gives_the_whole_and_a_part() {
    let compressed = |it| with(version_2(&[5, 6, 9], &[2, 4, 4], "<u2"), "compressor", it);
    let bytes = json!({ "name": "bytes", "configuration": { "endian": "little" } });
    let zstd = json!({ "name": "zstd", "configuration": { "level": 1, "checksum": true } });
    let turned = json!({ "name": "transpose", "configuration": { "order": [2, 0, 1] } });
    let shards = json!({ "name": "sharding_indexed", "configuration": {
        "chunk_shape": [2, 2, 4], "codecs": [bytes, zstd], "index_codecs": [bytes, { "name": "crc32c" }],
    } });
    for metadata in [
        compressed(json!({ "id": "blosc", "cname": "lz4", "clevel": 5, "shuffle": 1 })),
        compressed(json!({ "id": "zlib", "level": 1 })),
        compressed(json!({ "id": "gzip", "level": 1 })),
        version_3([2, 4, 4], json!([turned, bytes, zstd])),
        version_3([4, 4, 8], json!([shards])),
    ] {
        let folder = encoded(metadata);
        assert_eq!(read(&folder).unwrap().samples, ramp().into());
        assert_eq!(read_part(folder.path(), ROI).unwrap().samples, ramp_in_roi());
    }
}

#[test]
fn a_damaged_chunk_is_named_and_only_a_part_that_touches_it_fails() {
    for compressor in [json!(null), json!({ "id": "zstd", "level": 1 })] {
        let folder =
            encoded(with(version_2(&[5, 6, 9], &[2, 4, 4], "<u2"), "compressor", compressor));
        put(folder.path(), "2.1.2", "damaged");
        assert_refused(read(&folder), "chunk 2.1.2");
        assert_eq!(read_part(folder.path(), ROI).unwrap().samples, ramp_in_roi());
    }
}

#[test]
fn a_link_to_nothing_is_no_missing_chunk() {
    let folder = tempdir().unwrap();
    put(folder.path(), ".zarray", version_2(&[4, 4], &[2, 2], "|u1").to_string());
    std::os::unix::fs::symlink("unfetched", folder.path().join("1.0")).unwrap();
    assert_refused(read(&folder), "chunk 1.0");
}

#[test]
fn a_petabyte_gives_a_part() {
    let folder = tempdir().unwrap();
    put(folder.path(), ".zarray", version_2(&[100_000; 3], &[1, 1, 2], "|u1").to_string());
    put(folder.path(), "99999.5.7", [3, 4]);
    assert!(read(&folder).unwrap_err().is_too_large());
    let part = read_part(folder.path(), Roi::Solid { corner: [15, 5, 99_999], size: [2, 1, 1] });
    assert_eq!(part.unwrap().samples, array![[[4_u8, 0]]].into());
}

#[test]
fn metadata_that_cannot_be_used_is_refused_by_its_cause() {
    let plain = || version_2(&[4, 4], &[2, 2], "|u1");
    for (metadata, cause) in [
        (
            with(version_2(&[4, 4], &[2, 2], "<c8"), "fill_value", json!([0, 0])),
            "not a boolean, integer or float",
        ),
        (with(plain(), "compressor", json!({ "id": "lzma" })), "lzma"),
        (with(plain(), "chunks", json!([1 << 20, 1 << 20])), "too large"),
        (with(plain(), "shape", json!([0, 4])), "holds nothing"),
        (version_2(&[4], &[2], "|u1"), "not (z, y, x)"),
    ] {
        let folder = tempdir().unwrap();
        put(folder.path(), ".zarray", metadata.to_string());
        assert_refused(read(&folder), cause);
    }
}

#[test]
fn an_array_may_name_its_axes() {
    let folder = tempdir().unwrap();
    put_counting(folder.path(), &[3, 1, 2]);
    put(folder.path(), ".zattrs", r#"{"_ARRAY_DIMENSIONS": ["x", "y", "z"]}"#);
    assert_eq!(read(&folder).unwrap().samples, array![[[0_u8, 2, 4]], [[1, 3, 5]]].into());
    put(folder.path(), ".zattrs", r#"{"_ARRAY_DIMENSIONS": ["c", "y", "x"]}"#);
    let picture = Input::open(folder.path(), Purpose::Picture.of_whole()).unwrap().picture();
    assert_eq!(picture.unwrap().samples, array![[[0_u8, 2, 4], [1, 3, 5]]].into());
}

#[test]
fn a_level_has_its_own_scale_and_the_one_that_all_share() {
    let folder = tempdir().unwrap();
    put_image(folder.path(), image());
    let [fine, coarse] = [0, 1].map(|level| read_last(folder.path(), level).unwrap());
    assert_eq!(fine.samples, array![[[18_u8, 19, 20], [21, 22, 23]]].into());
    let expected = [[1.0, 0.0, 0.0, 60.0], [0.0, 0.5, 0.0, 20.0], [0.0, 0.0, 2.0, 1.0]];
    assert_eq!(fine.geometry.to_world(), Some(expected));
    assert_eq!(coarse.geometry.spacing(), [2.0, 1.0, 2.0]);
    assert_eq!(read_last(&folder.path().join("coarse"), 0).unwrap(), coarse);
    assert_refused(read_last(folder.path(), 2), "its levels are 0 to 1");
    assert_refused(read(&folder), "2 frames");
}

#[test]
fn time_runs_over_frames() {
    let folder = tempdir().unwrap();
    put_image(folder.path(), image());
    let mut request = Purpose::Intensities.of_whole();
    (request.selection.channel, request.selection.level) = (Some(1), 1);
    let frames = Film::open(folder.path(), request).unwrap();
    let frames: Vec<_> = frames.map(|frame| frame.unwrap().volume().unwrap().samples).collect();
    assert_eq!(frames, [array![[[1_u8]]].into(), array![[[3_u8]]].into()]);
}

#[test]
fn an_image_that_breaks_the_rules_is_refused() {
    let step = |step| with(image(), "coordinateTransformations", json!([step]));
    for (image, cause) in [
        (step(json!({ "type": "scale", "scale": [1, 1] })), "each of its 5 axes"),
        (step(json!({ "type": "rotation" })), "rotation"),
        (with(image(), "axes", json!(["t", "c", "x", "x", "x"])), "its axes are not"),
        (with(image(), "datasets", json!([{ "path": "../fine" }])), "inside the group"),
        (with(image(), "datasets", json!([{ "path": "gone" }])), "\"gone\" is missing"),
        (with(with(image(), "axes", json!(null)), "version", json!("0.6")), "OME-Zarr 0.6"),
    ] {
        let folder = tempdir().unwrap();
        put_image(folder.path(), image);
        assert_refused(read_last(folder.path(), 0), cause);
    }
}

#[test]
fn a_group_gives_its_only_image_or_says_what_to_name() {
    let folder = tempdir().unwrap();
    let root = folder.path();
    put_group(root, json!({ "bioformats2raw.layout": 3 }));
    put_group(&root.join("OME"), json!({}));
    assert_refused(read(root), "no array");
    put_image(&root.join("0"), image());
    assert_eq!(read_last(root, 1).unwrap().samples, array![[[3_u8]]].into());
    put_image(&root.join("1"), image());
    assert_refused(read(root), "2 members (0, 1)");
    put_group(root, json!({ "plate": { "wells": [{ "path": "B/3" }] } }));
    assert_refused(read(root), "B/3/0");
}

fn written(labels: &Array3<u32>, geometry: &Geometry) -> TempDir {
    let folder = tempdir().unwrap();
    let save = |name: &str, bytes: &[u8]| {
        put(folder.path(), name, bytes);
        Ok(())
    };
    labels::write_zarr(save, labels.view(), geometry).unwrap();
    folder
}

#[test]
fn labels_read_back_with_their_place_and_leave_out_empty_chunks() {
    let labels = Array3::from_shape_fn((70, 3, 130), |(z, y, x)| (z / 64 * (x + 1000 * y)) as u32);
    let geometry = Geometry::placed([1.0, -2.0, 3.0], 0.5);
    let folder = written(&labels, &geometry);
    let found = read(&folder).unwrap();
    assert_eq!((found.samples, found.geometry.to_world()), (labels.into(), geometry.to_world()));
    assert!(found.geometry.lies_on(&geometry) && Format::Zarr.caveat(&geometry).is_none());
    assert!(!found.geometry.lies_on(&Geometry::placed([0.0; 3], 0.5)));
    assert!(folder.path().join("0/c/1/0/1").exists() && !folder.path().join("0/c/0").exists());
}

#[test]
fn labels_are_ours_until_something_is_added() {
    let folder = written(&array![[[1, 2]]], &Geometry::flat());
    assert_eq!(read(&folder).unwrap().geometry, Geometry::flat());
    assert!(labels::is_our_zarr(folder.path()) && !labels::is_our_zarr(&folder.path().join("0")));
    put(folder.path(), "notes.txt", "mine");
    assert!(!labels::is_our_zarr(folder.path()));
}
