//! The committed PTX belongs to the sources beside it. `make ptx` mends a failure here.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

fn kernels() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../kernels")
}

/// The `folder/stem` of each file with this extension, one folder below `root`.
fn stems(root: &Path, extension: &str) -> BTreeSet<PathBuf> {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    list(root)
        .filter(|path| path.is_dir())
        .flat_map(|folder| list(&folder))
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .map(|path| path.strip_prefix(root).unwrap().with_extension(""))
        .collect()
}

fn committed() -> Vec<(PathBuf, String)> {
    let root = kernels().join("ptx");
    let read = |stem: &Path| fs::read_to_string(root.join(stem).with_extension("ptx")).unwrap();
    stems(&root, "ptx").into_iter().map(|stem| (stem.clone(), read(&stem))).collect()
}

#[test]
fn no_ptx_is_missing_or_orphaned() {
    let sources = stems(&kernels(), "cu");
    assert!(!sources.is_empty());
    assert_eq!(sources, stems(&kernels().join("ptx"), "ptx"));
}

#[test]
fn no_ptx_is_stale() {
    for (stem, ptx) in committed() {
        let inputs: Vec<_> = ptx
            .lines()
            .filter_map(|line| line.strip_prefix("// sha256 ")?.split_once("  "))
            .collect();
        for required in [stem.with_extension("cu"), "nvcc.flags".into()] {
            assert!(
                inputs.iter().any(|(_, path)| required == Path::new(path)),
                "{stem:?} omits {required:?}"
            );
        }
        for (hash, path) in inputs {
            let current = Sha256::digest(fs::read(kernels().join(path)).unwrap());
            assert_eq!(
                format!("{current:x}"),
                hash,
                "{path} has changed since {stem:?} was compiled"
            );
        }
    }
}

#[test]
fn no_ptx_holds_line_information() {
    for (stem, ptx) in committed() {
        assert!(!ptx.contains("\t.file\t"), "{stem:?} embeds paths");
    }
}
