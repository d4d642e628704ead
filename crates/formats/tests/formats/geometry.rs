//! Labels lie on their scan, or their format says why they may not. Where a rule is ITK's, the
//! numbers are those that ITK 5.4 reads.

use gpuvision_formats::labels::Format;
use gpuvision_formats::volume::Geometry;
use ndarray::Array3;

use crate::nifti::File;
use crate::nrrd::nrrd;
use crate::{encode, read_volume};

/// That of a NRRD of 2 x 2 x 2 voxels with these fields.
fn of_nrrd(fields: &str) -> Geometry {
    let fields = format!("type: uchar\ndimension: 3\nsizes: 2 2 2\nencoding: raw\n{fields}");
    read_volume(&nrrd(&fields, &[0; 8])).unwrap().geometry
}

fn of_nifti(file: File) -> Geometry {
    read_volume(&file.0).unwrap().geometry
}

fn written(format: Format, geometry: &Geometry) -> Vec<u8> {
    encode(format, Array3::<u32>::zeros((2, 2, 2)), geometry)
}

fn through(format: Format, geometry: &Geometry) -> Geometry {
    read_volume(&written(format, geometry)).unwrap().geometry
}

fn has_text(bytes: &[u8], text: &str) -> bool {
    String::from_utf8_lossy(bytes).contains(text)
}

fn diagonal([a, b, c]: [f64; 3], [x, y, z]: [f64; 3]) -> Option<[[f64; 4]; 3]> {
    Some([[a, 0.0, 0.0, x], [0.0, b, 0.0, y], [0.0, 0.0, c, z]])
}

#[track_caller]
fn assert_warns(format: Format, geometry: &Geometry, cause: &str) {
    let caveat = format.caveat(geometry).unwrap_or_default();
    assert!(caveat.contains(cause), "{caveat:?} does not say {cause:?}");
}

#[test]
fn a_nrrd_without_directions_still_has_a_place() {
    for (fields, steps, origin) in [
        ("spacings: 1 2 4\naxis mins: 10 20 30", [1.0, 2.0, 4.0], [10.5, 21.0, 32.0]),
        (
            "spacings: 1 2 4\naxismins: 10 20 30\ncenters: node node cell",
            [1.0, 2.0, 4.0],
            [10.0, 20.0, 32.0],
        ),
        ("spacings: 1 -2 4", [1.0, -2.0, 4.0], [0.0; 3]),
        ("space: LPS\nspace origin: (7,8,9)", [1.0; 3], [7.0, 8.0, 9.0]),
        ("space: RAS\nspace origin: (7,8,9)", [-1.0, -1.0, 1.0], [7.0, 8.0, 9.0]),
    ] {
        let scan = of_nrrd(fields);
        assert_eq!(scan.to_world(), diagonal(steps, origin), "{fields}");
        for format in [Format::Nrrd, Format::Nifti] {
            let labels = through(format, &scan);
            assert!(labels.to_world().is_some() && labels.lies_on(&scan), "{fields}");
            assert_eq!(format.caveat(&scan), None);
        }
    }
    assert_eq!(of_nrrd("spacings: 1 2 4\naxis mins: 10 20 nan").to_world(), None);
}

#[test]
fn a_range_or_a_second_unit_changes_the_spacing_though_not_in_itk() {
    for (fields, spacing) in [
        ("axis mins: 0 0 0\naxis maxs: 4 4 4\ncenterings: cell ??? node", [2.0, 2.0, 4.0]),
        ("spacings: 1 1 2\nunits: \"um\" \"um\" \"mm\"", [1.0, 1.0, 2000.0]),
    ] {
        let scan = of_nrrd(fields);
        assert_eq!(scan.spacing(), spacing);
        assert_warns(Format::Nrrd, &scan, "ITK does not give");
    }
}

#[test]
fn a_gantry_tilt_is_kept_and_nifti_warns_of_it() {
    let scan = of_nrrd("space: LPS\nspace directions: (1,0,0) (0,1,0) (0,0.5,2)");
    assert_eq!((through(Format::Nrrd, &scan), Format::Nrrd.caveat(&scan)), (scan.clone(), None));
    assert!(through(Format::Nifti, &scan).lies_on(&scan));
    assert_warns(Format::NiftiGz, &scan, "right angles");
}

#[test]
fn of_two_forms_nrrd_gets_the_one_that_itk_takes() {
    let both = |code, shear| {
        let sform = [2.0, 0.0, 0.0, 50.0, 0.0, 3.0, shear, 0.0, 0.0, 0.0, 4.0, 0.0];
        of_nifti(File::pair_of_voxels().placed().shorts(254, &[code]).floats(280, &sform))
    };
    for (scan, x) in [(both(1, 0.0), -50.0), (both(2, 0.0), -7.0), (both(1, 0.5), -7.0)] {
        let labels = through(Format::Nrrd, &scan);
        assert_eq!(labels.to_world().unwrap()[0][3], x);
        assert!(labels.lies_on(&scan));
        assert_eq!(Format::Nrrd.caveat(&scan).is_some(), x == -7.0);
        assert_eq!(Format::Nifti.caveat(&scan), None);
    }
    assert!(!both(2, 0.0).lies_on(&of_nifti(File::pair_of_voxels().placed())));
}

#[test]
fn a_negative_pixdim_stays_negative() {
    let scan = of_nifti(File::pair_of_voxels().floats(80, &[-2.0, 3.0, 4.0]));
    assert_eq!(scan.spacing(), [2.0, 3.0, 4.0]);
    let header = nifti::NiftiHeader::from_reader(&written(Format::Nifti, &scan)[..]).unwrap();
    assert_eq!(header.pixdim[1..4], [-2.0, 3.0, 4.0]);
    assert_eq!(through(Format::Nrrd, &scan).to_world(), diagonal([-2.0, 3.0, 4.0], [0.0; 3]));
}

#[test]
fn a_niftis_metres_and_micrometres_become_millimetres_in_nrrd() {
    for (code, factor) in [(1, 1e3), (2, 1.0), (3, 1e-3)] {
        let scan = of_nifti(File::pair_of_voxels().placed().bytes(123, [code]));
        let labels = through(Format::Nrrd, &scan);
        assert_eq!(labels.to_world().unwrap()[2], [0.0, 3.0 * factor, 0.0, 9.0 * factor]);
        assert!(has_text(&written(Format::Nrrd, &scan), r#"space units: "mm" "mm" "mm""#));
        assert!(labels.lies_on(&scan) && Format::Nrrd.caveat(&scan).is_none());
    }
}

#[test]
fn units_are_written_in_ascii_or_warned_of() {
    let in_unit =
        |unit| of_nrrd(&format!("spacings: 1 1 2\nunits: \"{unit}\" \"{unit}\" \"{unit}\""));
    for spelling in ["\u{b5}m", "\u{3bc}m", "Microns"] {
        let scan = in_unit(spelling);
        assert!(has_text(&written(Format::Nrrd, &scan), r#"units: "um" "um" "um""#));
        assert!(has_text(&written(Format::Tiff, &scan), "\nunit=um\n"));
        assert_warns(Format::Nifti, &scan, "converts um to mm");
        assert_eq!(Format::Nifti.caveat(&through(Format::Tiff, &scan)), None);
    }
    assert_warns(Format::Nifti, &in_unit("nm"), "no code for the unit nm");
    assert_warns(Format::OmeTiff, &in_unit("furlong"), "unit");
}

#[test]
fn formats_with_no_place_warn_only_where_there_is_one_to_lose() {
    let (placed, spaced) = (of_nifti(File::pair_of_voxels().placed()), of_nrrd("spacings: 1 1 2"));
    let plain = of_nrrd("space: LPS\nspace directions: (1,0,0) (0,1,0) (0,0,1)");
    for format in [Format::Tiff, Format::OmeTiff, Format::Npy, Format::Png] {
        assert_warns(format, &placed, "origin and orientation");
        assert_eq!(format.caveat(&plain), None);
    }
    assert_eq!(Format::Tiff.caveat(&spaced), None);
    assert_warns(Format::Npy, &spaced, "spacing");
}

#[test]
fn the_same_numbers_in_another_frame_are_another_place() {
    let scan =
        |space| of_nrrd(&format!("space: {space}\nspace directions: (1,0,0) (0,1,0) (0,0,1)"));
    assert!(!scan("RAS").lies_on(&scan("LPS")));
}

#[test]
fn a_missing_step_between_slices_is_noticed() {
    let scan = of_nrrd("spacings: 0.5 0.5 nan");
    assert!(scan.lacks_slice_step() && !scan.with_spacing([0.5; 3]).lacks_slice_step());
    assert!(of_nifti(File::pair_of_voxels().floats(80, &[2.0, 2.0, 0.0])).lacks_slice_step());
    assert!(!of_nrrd("content: no spacing").lacks_slice_step());
}

#[test]
fn placed_voxels_keep_their_numbers_even_as_one_slice() {
    let placed = Geometry::placed([1.5, -2.0, 5.0], 0.25);
    for format in [Format::Nifti, Format::Nrrd, Format::Tiff, Format::OmeTiff] {
        let file = encode(format, Array3::<u32>::zeros((1, 2, 2)), &placed);
        let found = read_volume(&file).unwrap().geometry;
        assert_eq!(found.spacing(), [0.25; 3], "{format:?}");
        if format.caveat(&placed).is_none() {
            assert_eq!(found.to_world(), diagonal([0.25; 3], [1.5, -2.0, 5.0]), "{format:?}");
            assert!(found.lies_on(&placed) && !found.is_flat(), "{format:?}");
        }
    }
    assert_eq!([Format::Nifti, Format::Nrrd].map(|it| it.caveat(&placed)), [None, None]);
}
