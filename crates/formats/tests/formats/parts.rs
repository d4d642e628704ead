//! A region of interest, in each way that volumes are stored.

use std::fs::File;
use std::path::Path;

use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::{Geometry, Roi, Selection, Volume};
use gpuvision_formats::{Result, read_volume};
use gpuvision_samples::{Rect, Samples};
use ndarray::{Array3, s};

use crate::{assert_refused, encode, gzip, with_files};

pub(crate) const ROI: Roi = Roi::Solid { corner: [3, 2, 1], size: [4, 3, 2] };

/// No two voxels are alike, and none is 0.
pub(crate) fn ramp() -> Array3<u16> {
    Array3::from_shape_fn((5, 6, 9), |(z, y, x)| (1 + 100 * z + 10 * y + x) as u16)
}

pub(crate) fn ramp_in_roi() -> Samples {
    ramp().slice(s![1..3, 2..5, 3..7]).to_owned().into()
}

pub(crate) fn read_part(path: &Path, roi: Roi) -> Result<Volume> {
    read_volume(path, Selection { roi: Some(roi), ..Selection::default() })
}

fn cut(bytes: &[u8], roi: Roi) -> Result<Volume> {
    with_files(&[("volume", bytes)], |path| read_part(path, roi))
}

fn npy_header(order: &str, shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '<u2', 'fortran_order': {order}, 'shape': ({shape})}}\n");
    [b"\x93NUMPY\x01\0", &(text.len() as u16).to_le_bytes()[..], text.as_bytes()].concat()
}

#[test]
fn every_format_gives_the_same_part() {
    let formats = [Format::Nifti, Format::NiftiGz, Format::Nrrd, Format::Tiff, Format::Npy];
    let mut files =
        formats.map(|it| encode(it, ramp(), &Geometry::from_spacing([1.0; 3]))).to_vec();
    let mut fortran = npy_header("True", "5, 6, 9");
    fortran.extend(ramp().t().iter().flat_map(|value| value.to_le_bytes()));
    files.extend([gzip(&fortran), fortran]);
    for file in files {
        let part = cut(&file, ROI).unwrap();
        assert_eq!(part.samples, ramp_in_roi());
        assert_eq!(
            (part.geometry.corner(), part.geometry.whole_dim()),
            ([3, 2, 1], Some((5, 6, 9)))
        );
        assert_refused(cut(&file, Roi::Solid { corner: [0, 0, 4], size: [1, 1, 2] }), "9x6x5");
    }
}

#[test]
fn a_folder_is_cut_without_its_other_slices() {
    let folder = tempfile::tempdir().unwrap();
    for z in 0..5 {
        let slice =
            encode(Format::Tiff, ramp().slice(s![z..=z, .., ..]).to_owned(), &Geometry::flat());
        let kept = if z < 3 { slice.len() } else { 9 };
        std::fs::write(folder.path().join(format!("{z}.tif")), &slice[..kept]).unwrap();
    }
    assert_eq!(read_part(folder.path(), ROI).unwrap().samples, ramp_in_roi());
}

#[test]
fn a_rectangle_is_for_a_picture() {
    let rectangle = Roi::Flat(Rect { x: 7, y: 4, width: 2, height: 1 });
    for format in [Format::Tiff, Format::Npy] {
        let picture = encode(format, ramp().slice(s![..1, .., ..]).to_owned(), &Geometry::flat());
        assert_eq!(
            cut(&picture, rectangle).unwrap().samples,
            ndarray::array![[[48_u16, 49]]].into()
        );
        assert_refused(cut(&encode(format, ramp(), &Geometry::flat()), rectangle), "six numbers");
    }
}

#[test]
fn a_raw_file_over_the_limit_gives_a_part() {
    let header = npy_header("False", "2000, 2000, 2000");
    with_files(&[("huge.npy", &header)], |path| {
        assert_refused(read_part(path, ROI), "cut short");
        let file = File::options().write(true).open(path).unwrap();
        let end = header.len() as u64 + 16_000_000_000;
        std::os::unix::fs::FileExt::write_all_at(&file, &[7, 0], end - 2).unwrap();
        assert!(read_volume(path, Selection::default()).unwrap_err().is_too_large());
        let last = read_part(path, Roi::Solid { corner: [1998, 1999, 1999], size: [2, 1, 1] });
        assert_eq!(last.unwrap().samples, ndarray::array![[[0_u16, 7]]].into());
    });
}

#[test]
fn the_labels_of_a_part_lie_where_it_does() {
    let place_in = |format, geometry: &Geometry| {
        let mut file = Vec::new();
        labels::write(&mut file, format, Array3::zeros((2, 3, 4)).view(), geometry).unwrap();
        crate::read_volume(&file).unwrap().geometry.to_world().unwrap().map(|row| row[3])
    };
    for format in [Format::Nifti, Format::Nrrd] {
        let placed = encode(format, ramp(), &Geometry::placed([10.0, 20.0, 30.0], 2.0));
        let part = cut(&placed, ROI).unwrap().geometry;
        assert_eq!(place_in(format, &part), [16.0, 24.0, 32.0]);
        assert_eq!(place_in(format, &part.with_spacing([1.0; 3])), [13.0, 22.0, 31.0]);
    }
    // A whole with no place lies at ITK's origin, and runs along LPS.
    for format in [Format::Nifti, Format::Tiff] {
        let unplaced = encode(format, ramp(), &Geometry::from_spacing([2.0; 3]));
        let part = cut(&unplaced, ROI).unwrap().geometry;
        assert_eq!(part.to_world(), None);
        assert_eq!(place_in(Format::Nifti, &part), [-6.0, -4.0, 2.0]);
        assert_eq!(place_in(Format::Nrrd, &part), [6.0, 4.0, 2.0]);
        assert!(Format::Tiff.caveat(&part).unwrap().contains("origin"));
    }
}
