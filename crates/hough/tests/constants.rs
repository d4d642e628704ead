//! The kernels repeat the CPU's constants. This catches a change to one side where there is no GPU.

use std::fs;
use std::path::Path;

/// Each `NAME = number;` that follows `keyword` in the files under a folder.
fn constants(folder: &Path, keyword: &str) -> Vec<(String, f64)> {
    let constant = |line: &str| {
        let (declaration, value) = line.split_once(keyword)?.1.split_once(" = ")?;
        let name = declaration.split(':').next()?.rsplit(' ').next()?;
        Some((name.to_owned(), value.trim_end_matches([';', 'f']).parse().ok()?))
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let of_path = |path: &Path| match path.is_dir() {
        true => constants(path, keyword),
        false => fs::read_to_string(path).unwrap().lines().filter_map(constant).collect(),
    };
    paths.flat_map(|path| of_path(&path)).collect()
}

#[test]
fn a_constant_has_the_same_value_on_both_devices() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let host = constants(&root.join("src"), "const ");
    let device = constants(&root.join("../../kernels/hough"), "constexpr ");
    let mut compared = 0;
    for (name, value) in &device {
        for (_, expected) in host.iter().filter(|(other, _)| other == name) {
            assert_eq!(value, expected, "{name}");
            compared += 1;
        }
    }
    assert!(compared > 25, "only {compared} constants were recognised");
}
