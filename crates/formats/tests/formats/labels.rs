use std::error::Error;
use std::io;

use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::Geometry;
use ndarray::{Array3, array};

use crate::{ClosedPipe, assert_refused, encode, read_volume};

const VOLUME_FORMATS: [Format; 6] =
    [Format::Nifti, Format::NiftiGz, Format::Tiff, Format::OmeTiff, Format::Nrrd, Format::Npy];

fn single_files() -> impl Iterator<Item = &'static (&'static str, Format)> {
    Format::EXTENSIONS.iter().filter(|(_, format)| *format != Format::Zarr)
}

#[test]
fn labels_and_spacing_come_back() {
    let labels = array![[[1, 2, 3]], [[4, 5, u32::MAX]]];
    for format in VOLUME_FORMATS {
        let geometry = Geometry::from_spacing([0.375, 0.5, 3.0]);
        let volume = read_volume(&encode(format, labels.clone(), &geometry)).unwrap();
        assert_eq!(volume.samples, labels.clone().into(), "{format:?}");
        let expected = if format == Format::Npy { [1.0; 3] } else { geometry.spacing() };
        assert_eq!((volume.geometry.spacing(), volume.geometry.to_world()), (expected, None));
    }
}

#[test]
fn a_picture_stays_flat() {
    for &(name, format) in single_files() {
        let mut bytes = Vec::new();
        labels::write(&mut bytes, format, array![[[1], [300]]].view(), &Geometry::flat()).unwrap();
        let volume = read_volume(&bytes).unwrap();
        assert_eq!((volume.samples.dim(), volume.geometry.is_flat()), ((1, 2, 1), true), "{name}");
    }
}

#[test]
fn what_a_png_cannot_hold_is_sent_to_other_formats() {
    for labels in [array![[[65_536]]], array![[[1]], [[2]]]] {
        let written = labels::write(io::sink(), Format::Png, labels.view(), &Geometry::flat());
        assert_refused(written, ".tif or .npy");
    }
}

#[test]
fn the_number_of_threads_does_not_change_the_bytes() {
    let labels = Array3::from_shape_fn((9, 300, 400), |(z, y, x)| (z + y / 7 * (x / 9)) as u32);
    for format in [Format::NiftiGz, Format::Tiff] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| encode(format, labels.clone(), &Geometry::flat()))
        });
        assert!(one == five && one.len() < labels.len());
        assert!(read_volume(&one).unwrap().samples == labels.clone().into());
    }
}

#[test]
fn a_closed_pipe_is_the_source_of_the_error() {
    for side in [1, 2000] {
        let labels = Array3::zeros((1, side, side));
        for &(name, format) in single_files() {
            let error =
                labels::write(ClosedPipe, format, labels.view(), &Geometry::flat()).unwrap_err();
            let source = error.source().and_then(|source| source.downcast_ref::<io::Error>());
            assert_eq!(source.map(io::Error::kind), Some(io::ErrorKind::BrokenPipe), "{name}");
        }
    }
}

#[test]
fn labels_that_arrive_in_pieces_give_the_same_file() {
    let labels =
        ndarray::Array3::from_shape_fn((3, 500, 401), |(z, y, x)| (z * y / (x + 1)) as u32);
    let (bytes, geometry) =
        (bytemuck::cast_slice(labels.as_slice().unwrap()), Geometry::from_spacing([1.0; 3]));
    for &(_, format) in Format::EXTENSIONS.iter().filter(|(_, format)| format.is_sequential()) {
        let (mut whole, mut pieced) = (Vec::new(), Vec::new());
        labels::write(&mut whole, format, labels.view(), &geometry).unwrap();
        let arrive = |out: &mut dyn std::io::Write| {
            bytes.chunks(700_001).try_for_each(|piece| out.write_all(piece))
        };
        labels::write_arriving(&mut pieced, format, labels.dim(), &geometry, arrive).unwrap();
        assert!(whole == pieced, "{format:?}");
    }
}
