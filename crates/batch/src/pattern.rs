//! Paths that depend on the input.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use crate::Item;
use crate::paths::is_dash;

const STEM: &[u8] = b"{stem}";
const DIR: &[u8] = b"{dir}";
const FRAME: &[u8] = b"{frame}";

/// A path in which `{stem}` is an input's name without `.gz` and one extension, `{dir}` its
/// folder, and `{frame}` the frame's number in six digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(PathBuf);

impl<T: AsRef<OsStr> + ?Sized> From<&T> for Pattern {
    fn from(path: &T) -> Self {
        Self(path.into())
    }
}

impl Pattern {
    /// The pattern as it was given.
    pub fn as_path(&self) -> &Path {
        &self.0
    }

    /// Whether every item gives the same path.
    pub fn is_fixed(&self) -> bool {
        ![STEM, DIR, FRAME].iter().any(|name| self.has(name))
    }

    /// Whether each frame has a path of its own.
    pub fn has_frame(&self) -> bool {
        self.has(FRAME)
    }

    fn has(&self, name: &[u8]) -> bool {
        self.0.as_os_str().as_bytes().windows(name.len()).any(|window| window == name)
    }

    /// The path for one item.
    pub fn of<'a>(&self, item: impl Into<Item<'a>>) -> PathBuf {
        let Item { path: input, number, .. } = item.into();
        let (mut rest, mut path) = (self.0.as_os_str().as_bytes(), Vec::new());
        while let [first, ..] = *rest {
            let name = [STEM, DIR, FRAME].into_iter().find(|name| rest.starts_with(name));
            match name {
                Some(STEM) => path.extend(stem(input).as_bytes()),
                Some(DIR) => path.extend(folder(input).as_os_str().as_bytes()),
                Some(_) => path.extend(format!("{number:06}").as_bytes()),
                None => path.push(first),
            }
            rest = &rest[name.map_or(1, <[u8]>::len)..];
        }
        OsString::from_vec(path).into()
    }
}

fn folder(input: &Path) -> &Path {
    input.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn stem(input: &Path) -> OsString {
    if is_dash(input) {
        return "stdin".into();
    }
    let is_zarr = input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zarr"));
    if input.is_dir() && !is_zarr {
        // `.` and `..` have a name only once they are resolved.
        let resolved = input.canonicalize().unwrap_or_default();
        return input.file_name().or(resolved.file_name()).unwrap_or_default().to_owned();
    }
    let is_gzip = input.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let name = if is_gzip { input.file_stem().map(Path::new) } else { Some(input) };
    name.and_then(Path::file_stem).unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(pattern: &str, input: &str) -> PathBuf {
        Pattern::from(pattern).of(Path::new(input))
    }

    #[test]
    fn the_stem_drops_gz_and_one_extension() {
        for (input, stem) in
            [("a/b.c.nii.GZ", "b.c"), ("b.png", "b"), ("slices/", "slices"), ("-", "stdin")]
        {
            assert_eq!(expand("{stem}.csv", input), Path::new(&format!("{stem}.csv")));
        }
    }

    #[test]
    fn a_folder_keeps_its_whole_name() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join("scan.01/inner")).unwrap();
        for input in ["scan.01", "scan.01/inner/.."] {
            assert_eq!(
                Pattern::from("{stem}").of(&folder.path().join(input)),
                Path::new("scan.01")
            );
        }
    }

    #[test]
    fn a_zarr_loses_its_extension_as_a_file_does() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("scan.zarr")).unwrap();
        let stem = Pattern::from("{stem}").of(&folder.path().join("scan.zarr/"));
        assert_eq!(stem, Path::new("scan"));
    }

    #[test]
    fn an_input_without_a_folder_stays_relative() {
        assert_eq!(expand("{dir}/{stem}.csv", "b.png"), Path::new("./b.csv"));
    }

    #[test]
    fn a_frame_has_six_digits_or_more() {
        let path =
            |number| Pattern::from("{frame}.tif").of(Item { number, ..Path::new("a").into() });
        assert_eq!([path(42), path(1_234_567)], ["000042.tif", "1234567.tif"].map(PathBuf::from));
    }

    #[test]
    fn a_placeholder_in_an_inputs_name_is_plain_text() {
        assert_eq!(expand("{stem}.csv", "a/{dir}.png"), Path::new("{dir}.csv"));
    }
}
