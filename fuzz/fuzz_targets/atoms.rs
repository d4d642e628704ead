//! Dumps, XYZ and named columns, as one frame and as a trajectory.

#![no_main]

use gpuvision_formats::atoms::{self, Atoms, Trajectory, Wanted};
use gpuvision_fuzz::with_files;

fn check(atoms: Atoms) {
    let last = atoms.positions.len() - 1;
    assert!(atoms.positions.as_flattened().iter().all(|value| value.is_finite()));
    assert!(atoms.radii.is_none_or(|radii| radii.len() == last + 1));
    for labels in atoms.ids.iter().chain(&atoms.types) {
        labels.cell(last);
    }
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    with_files(&[("a", data)], |path| {
        for (columns, radii) in [("", None), ("", Some("r")), ("id,x,y,z,r", Some("r"))] {
            let wanted = Wanted { columns: columns.parse().ok(), radii: radii.map(String::from) };
            let _ = atoms::read(path, &wanted).map(check);
            let frames = Trajectory::open(path, &wanted).into_iter().flatten().flatten();
            frames.flat_map(|frame| frame.read()).for_each(check);
        }
    });
});
