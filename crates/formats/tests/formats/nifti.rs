use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::{Geometry, Scale, Selection};
use ndarray::{Array3, array};
use nifti::{InMemNiftiObject, Intent, NiftiObject, RandomAccessNiftiVolume, Unit, XForm};

use crate::{assert_refused, encode, gzip, read_volume, select, with_files};

/// A big-endian NIfTI-1 file of `i16`, laid out by the offsets in `nifti1.h`.
pub(crate) struct File(pub(crate) Vec<u8>);

impl File {
    fn new(dim: &[i16], voxels: &[i16]) -> Self {
        Self(vec![0; 352 + 2 * voxels.len()])
            .shorts(2, &[348])
            .shorts(40, &[&[dim.len() as i16], dim].concat())
            .shorts(70, &[4, 16])
            .floats(108, &[352.0])
            .bytes(344, *b"n+1")
            .shorts(352, voxels)
    }

    pub(crate) fn pair_of_voxels() -> Self {
        Self::new(&[2, 1, 1], &[-2, 300])
    }

    pub(crate) fn bytes(mut self, offset: usize, bytes: impl IntoIterator<Item = u8>) -> Self {
        self.0[offset..].iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
        self
    }

    pub(crate) fn shorts(self, offset: usize, values: &[i16]) -> Self {
        self.bytes(offset, values.iter().flat_map(|value| value.to_be_bytes()))
    }

    pub(crate) fn floats(self, offset: usize, values: &[f32]) -> Self {
        self.bytes(offset, values.iter().flat_map(|value| value.to_be_bytes()))
    }

    /// With a left-handed qform that turns a third of the way round (1, 1, 1).
    pub(crate) fn placed(self) -> Self {
        self.floats(76, &[-1.0, 2.0, 3.0, 4.0])
            .bytes(123, [2 | 8])
            .shorts(252, &[1])
            .floats(256, &[0.5, 0.5, 0.5, 7.0, 8.0, 9.0])
    }
}

#[test]
fn scaling_is_reported_but_not_applied() {
    let read = |numbers| read_volume(&File::pair_of_voxels().floats(112, numbers).0).unwrap();
    let scaled = read(&[-2.0, 1.0]);
    assert_eq!(scaled.samples, array![[[-2_i16, 300]]].into());
    assert_eq!(scaled.scale, Some(Scale { slope: -2.0, intercept: 1.0 }));
    for numbers in [&[f32::NAN, f32::NAN], &[0.0, 5.0], &[1.0, 0.0]] {
        assert_eq!(read(numbers).scale, None);
    }
}

#[test]
fn padding_and_a_second_gzip_member_are_passed() {
    let bytes = File::new(&[1, 1, 1], &[0, 0, 77]).floats(108, &[356.0]).0;
    let members = [gzip(&bytes[..100]), gzip(&bytes[100..])].concat();
    assert_eq!(read_volume(&members).unwrap().samples, array![[[77_i16]]].into());
}

#[test]
fn a_wrong_checksum_is_noticed() {
    let mut bytes = gzip(&File::new(&[200, 200, 1], &[0; 40_000]).0);
    let checksum = bytes.len() - 8;
    bytes[checksum] ^= 1;
    assert_refused(read_volume(&bytes), "checksum");
}

#[test]
fn frames_and_channels_must_be_picked() {
    let bytes = File::new(&[1, 1, 1, 3, 2], &[0, 1, 2, 10, 11, 12]).0;
    assert_eq!(select(&bytes, Some(2), Some(1)).unwrap().samples, array![[[12_i16]]].into());
    assert_refused(select(&bytes, None, Some(1)), "--frame (0 to 2)");
    assert_refused(select(&bytes, Some(0), None), "--channel (0 to 1)");
    assert_refused(select(&bytes, Some(3), Some(0)), "--frame is 3");
}

#[test]
fn a_pair_is_read_by_either_name() {
    let header = File::new(&[1, 1, 1], &[]).floats(108, &[0.0]).bytes(344, *b"ni1").0;
    let (header, data) = (("A.HDR", &header[..348]), ("A.IMG", &[1, 2][..]));
    let read = |files: &[_]| {
        with_files(files, |path| gpuvision_formats::read_volume(path, Selection::default()))
    };
    assert_eq!(read(&[header, data]).unwrap().samples, array![[[258_i16]]].into());
    assert_eq!(read(&[data, header]).unwrap().samples, array![[[258_i16]]].into());
    assert_refused(read(&[header]), "A.img: cannot be read");
}

#[test]
fn the_qform_places_voxels_unless_there_is_an_sform() {
    let to_world = |file: File| read_volume(&file.0).unwrap().geometry.to_world();
    assert_eq!(to_world(File::pair_of_voxels()), None);
    assert_eq!(
        to_world(File::pair_of_voxels().placed()),
        Some([[0.0, 0.0, -4.0, 7.0], [2.0, 0.0, 0.0, 8.0], [0.0, 3.0, 0.0, 9.0]])
    );
    let both = File::pair_of_voxels().placed().shorts(254, &[2]).floats(280, &[5.0; 12]);
    assert_eq!(to_world(both), Some([[5.0; 4]; 3]));
}

#[test]
fn labels_keep_both_forms_and_the_units() {
    let file = File::pair_of_voxels().placed().shorts(254, &[4]).floats(280, &[0.1; 12]);
    let geometry = read_volume(&file.0).unwrap().geometry;
    let labels = encode(Format::Nifti, array![[[1_u32, 2]]], &geometry);
    assert_eq!(read_volume(&labels).unwrap().geometry, geometry);
    assert_eq!(labels[123], 2 | 8);
}

#[test]
fn a_long_side_is_written_as_nifti2() {
    let row = Array3::from_shape_fn((1, 1, 32_768), |(.., x)| x as f32);
    let bytes = encode(Format::Nifti, row.clone(), &Geometry::from_spacing([0.1; 3]));
    assert_eq!(&bytes[..8], b"\x1c\x02\0\0n+2\0");
    let volume = read_volume(&bytes).unwrap();
    assert!(volume.samples == row.into() && volume.geometry.spacing() == [0.1; 3]);
}

#[test]
fn impossible_headers_are_refused() {
    assert_refused(read_volume(&gzip(&File::new(&[1600; 3], &[0]).0)), "8192000000 bytes");
    assert_refused(read_volume(&File::new(&[2000; 3], &[0]).0), "over the limit");
    assert_refused(read_volume(&File::new(&[1, -1], &[0]).0), "dim[2] is -1");
    assert_refused(read_volume(&File::pair_of_voxels().shorts(70, &[32]).0), "datatype 32");
    assert_refused(read_volume(&File::pair_of_voxels().0[..200]), "cut short");
}

#[test]
fn the_nifti_crate_reads_our_labels() {
    let geometry = read_volume(&File::pair_of_voxels().placed().0).unwrap().geometry;
    let regions = array![[[1, 2, 3]], [[4, 5, u32::MAX]]];
    for (name, format) in [("a.nii", Format::Nifti), ("a.nii.gz", Format::NiftiGz)] {
        let mut bytes = Vec::new();
        labels::write(&mut bytes, format, regions.view(), &geometry).unwrap();
        let file: InMemNiftiObject =
            with_files(&[(name, &bytes)], |path| nifti::ReaderOptions::new().read_file(path))
                .unwrap();
        let header = file.header();
        assert_eq!(header.dim().unwrap(), [3, 1, 2]);
        assert_eq!(header.intent().unwrap(), Intent::Label);
        assert_eq!(header.xyzt_units().unwrap(), (Unit::Mm, Unit::Sec));
        assert_eq!(header.qform().unwrap(), XForm::ScannerAnat);
        assert_eq!(header.pixdim[..4], [-1.0, 2.0, 3.0, 4.0]);
        assert_eq!([header.quatern_b, header.quatern_x, header.quatern_z], [0.5, 7.0, 9.0]);
        for ((z, y, x), &label) in regions.indexed_iter() {
            assert_eq!(file.volume().get_u32(&[x, y, z].map(|at| at as u16)).unwrap(), label);
        }
    }
}

#[test]
fn measurements_have_no_label_intent() {
    let bytes = encode(Format::Nifti, array![[[0.5_f32]]], &Geometry::flat());
    let header = nifti::NiftiHeader::from_reader(&bytes[..]).unwrap();
    assert_eq!(header.intent().unwrap(), Intent::None);
}

#[test]
fn analyze_has_a_spacing_but_no_place() {
    let header = File::pair_of_voxels().placed().floats(108, &[0.0]).bytes(344, [0; 3]).0;
    let files = [("a.hdr", &header[..348]), ("a.img", &[0, 1, 1, 0])];
    let volume =
        with_files(&files, |path| gpuvision_formats::read_volume(path, Selection::default()))
            .unwrap();
    assert_eq!(volume.samples, array![[[1_i16, 256]]].into());
    assert_eq!((volume.geometry.spacing(), volume.geometry.to_world()), ([2.0, 3.0, 4.0], None));
}
