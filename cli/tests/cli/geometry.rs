//! The warnings about where labels lie.

use crate::sandbox::Sandbox;

fn with_scan(fields: &str) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    let header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 1 1 2\nencoding: text";
    sandbox.write("scan.nrrd", format!("{header}\n{fields}\n\n1 2\n"));
    sandbox
}

fn warnings(sandbox: &Sandbox, options: &str) -> Vec<String> {
    let said = sandbox.refusal(&format!("watershed scan.nrrd {options}"), 0);
    said.lines().filter(|line| line.starts_with("warning")).map(str::to_owned).collect()
}

#[test]
fn each_file_that_cannot_hold_the_geometry_is_named() {
    let sandbox = with_scan("space: LPS\nspace directions: (1,0,0) (0,1,0) (0,1,2)");
    let said = warnings(&sandbox, "-o a.nrrd -o b.nii.gz -o c.ome.tif");
    let [nifti, tiff] = &said[..] else { panic!("{said:?}") };
    assert!(nifti.contains("b.nii.gz") && tiff.contains("c.ome.tif"), "{said:?}");
    assert!(String::from_utf8_lossy(&sandbox.bytes("c.ome.tif")).contains("<OME"));
    assert!(warnings(&sandbox, "")[0].contains("scan.labels.tif"));
}

#[test]
fn a_missing_step_between_slices_asks_for_spacing() {
    let sandbox = with_scan("spacings: 0.4 0.4 nan");
    assert!(warnings(&sandbox, "")[0].contains("--spacing"));
    assert_eq!(warnings(&sandbox, "--spacing 0.4,0.4,4"), [""; 0]);
}

#[test]
fn labels_in_another_format_lie_on_their_scan() {
    let sandbox = with_scan("spacings: 1 2 3\naxis mins: 10 20 30");
    assert_eq!(warnings(&sandbox, "-o seeds.nii"), [""; 0]);
    assert_eq!(warnings(&sandbox, "--markers seeds.nii -o labels.nrrd"), [""; 0]);
}
