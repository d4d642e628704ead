//! Where a result goes, and in which format.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gpuvision_batch::{Pattern, is_dash, is_stream};
use gpuvision_formats::{labels, table};
use gpuvision_interface::Column;

use crate::failure::Usage;

/// One product and its path.
#[derive(Clone)]
pub(crate) struct Output<P> {
    pub(crate) pattern: Pattern,
    pub(crate) product: P,
    /// What precedes the rows, if the product is rows that several inputs can share a file for.
    pub(crate) header: Option<Vec<u8>>,
    /// Whether it is labels in a Zarr, which is a folder.
    pub(crate) is_zarr: bool,
}

impl<P> Output<P> {
    /// A file that holds one input's product.
    pub(crate) fn file(path: &Path, product: P) -> Self {
        Self { pattern: path.into(), product, header: None, is_zarr: false }
    }

    /// Labels in the format of their extension; on a stream, in the one named `on_stream`.
    pub(crate) fn labels(
        path: &Path,
        on_stream: &str,
        product: impl Fn(labels::Format) -> P,
    ) -> Result<Self> {
        // A shell completes the name of a folder with a slash.
        let bare = path.components().as_path();
        let path = if format_of(bare, &[("zarr", ())], "").is_ok() { bare } else { path };
        let format = format_of(path, labels::Format::EXTENSIONS, on_stream)?;
        let is_zarr = format == labels::Format::Zarr;
        ensure!(
            !(is_zarr && is_stream(path)),
            Usage::of(
                "a Zarr is a folder, and cannot go to a stream; give it a name, as in labels.zarr"
            )
        );
        Ok(Self { is_zarr, ..Self::file(path, product(format)) })
    }

    /// Rows after a header.
    pub(crate) fn rows(path: &Path, product: P, header: Vec<u8>) -> Self {
        Self { pattern: path.into(), product, header: Some(header), is_zarr: false }
    }

    /// A table in the format of its extension; on a stream, in `stream_format` or else CSV.
    pub(crate) fn table(
        path: &Path,
        stream_format: Option<&str>,
        origin: table::Origin,
        columns: &[Column],
        product: fn(table::Format) -> P,
    ) -> Result<Self> {
        let format = format_of(path, table::Format::EXTENSIONS, stream_format.unwrap_or("csv"))?;
        Ok(Self::rows(path, product(format), table::header(format, origin, columns)))
    }

    /// A PNG picture.
    pub(crate) fn preview(path: &Path, product: P) -> Result<Self> {
        format_of(path, &[("png", ())], "png").map(|()| Self::file(path, product))
    }

    /// Whose results one file holds, in a run that may go `by_frames`.
    pub(crate) fn scope(&self, by_frames: bool) -> Scope {
        match self.header {
            Some(_) if self.pattern.is_fixed() => Scope::Run,
            Some(_) if by_frames && !self.pattern.has_frame() => Scope::Film,
            _ => Scope::Item,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Every item appends its rows.
    Run,
    /// The frames of one input do.
    Film,
    Item,
}

/// The format that a path's extension names, in any letter case. A stream with no such extension,
/// such as `-`, has the format named `on_stream`.
pub(crate) fn format_of<F: Copy>(path: &Path, formats: &[(&str, F)], on_stream: &str) -> Result<F> {
    let find =
        |name: &str| formats.iter().find(|(extension, _)| name.ends_with(&format!(".{extension}")));
    let found = find(&path.to_string_lossy().to_lowercase());
    let found = found.or_else(|| find(&format!(".{on_stream}")).filter(|_| is_stream(path)));
    found.map(|&(_, format)| format).ok_or_else(|| {
        let known: Vec<String> =
            formats.iter().map(|(extension, _)| format!(".{extension}")).collect();
        Usage::of(format!("{}: this output is written as {}", path.display(), known.join(", ")))
    })
}

/// The paths given with `-o`, or else the default. Standard output is no default once one of the
/// `others` has asked for it.
pub(crate) fn main_paths<'a>(
    given: &[PathBuf],
    default: &str,
    others: impl IntoIterator<Item = &'a Path>,
) -> Vec<PathBuf> {
    let is_taken = is_dash(Path::new(default)) && others.into_iter().any(is_dash);
    if given.is_empty() && !is_taken { vec![default.into()] } else { given.to_vec() }
}

/// Refuses a `--format` that none of the main result's paths would be written in.
pub(crate) fn check_format_is_used(format: Option<&str>, paths: &[PathBuf]) -> Result<()> {
    let Some(format) = format else { return Ok(()) };
    ensure!(
        paths.iter().any(|path| format_of(path, &[(format, ())], format).is_ok()),
        Usage::of(format!(
            "--format {format} is for the main result on standard output; a file goes by its \
             extension. Add -o -, or -o NAME.{format}"
        ))
    );
    Ok(())
}

/// A parser for `--format` that accepts the extensions of these formats.
pub(crate) fn format_names<F>(
    formats: &'static [(&'static str, F)],
) -> clap::builder::PossibleValuesParser {
    formats.iter().map(|&(extension, _)| extension).into()
}
