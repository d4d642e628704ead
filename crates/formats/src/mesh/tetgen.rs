//! TetGen's pair of files: `.node` has the vertices and `.ele` the tets.

use std::path::{Path, PathBuf};

use super::cells::Mesh;
use super::numbering::Numbering;
use super::tet::{parse_alike, parse_vertex};
use crate::error::{Error, Result};
use crate::source::{self, Source};
use crate::text::{self, Lines, Row};

/// The other file of the pair, whose extension may be in either case, with or without `.gz`.
pub(super) fn companion(path: &Path) -> Option<PathBuf> {
    let other = match source::extension(path)?.as_str() {
        "node" => "ele",
        "ele" => "node",
        _ => return None,
    };
    let is_gzip = path.extension()?.eq_ignore_ascii_case("gz");
    let plain = if is_gzip { path.with_extension("") } else { path.to_owned() };
    let (lower, upper) = (other.to_owned(), other.to_uppercase());
    let extensions = [format!("{lower}.gz"), format!("{upper}.gz"), format!("{upper}.GZ")];
    let mut candidates: Vec<_> = [lower, upper].into_iter().chain(extensions).collect();
    candidates.sort_by_key(|extension| extension.contains('.') != is_gzip);
    let mut paths = candidates.iter().map(|extension| plain.with_extension(extension));
    paths.clone().find(|path| path.exists()).or_else(|| paths.next())
}

pub(super) fn read(path: &Path, source: &Source) -> Result<Mesh> {
    let other = companion(path).expect("the caller has matched the extension");
    let has_nodes = source::extension(path).as_deref() == Some("node");
    let pair = |is_given: bool| if is_given { Part::Given(source) } else { Part::Other(&other) };
    let (vertices, numbering) = pair(has_nodes).read(parse_nodes)?;
    let tets = pair(!has_nodes).read(|lines| parse_tets(lines, &numbering))?;
    Ok(Mesh { vertices, tets })
}

/// One file of the pair. Errors name the one that the caller does not know of.
enum Part<'a> {
    Given(&'a Source),
    Other(&'a Path),
}

impl Part<'_> {
    fn read<T>(self, parse: impl FnOnce(&mut Lines) -> Result<T>) -> Result<T> {
        match self {
            Self::Given(source) => text::read(source, parse),
            Self::Other(path) => Source::open(path)
                .and_then(|source| text::read(&source, parse))
                .map_err(|error| error.in_companion(path)),
        }
    }
}

/// Parses the rows under a header, which starts with their count. `check` is given its next number.
fn parse_rows<T: Send>(
    lines: &mut Lines,
    things: &str,
    check: impl FnOnce(u32) -> Result<(), String>,
    parse: impl Fn(&Row) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let header = lines.take()?.ok_or(Error::Cut)?;
    let header = header.split();
    let count = header.index(0)? as usize;
    if header.fields.len() > 1 {
        check(header.index(1)?).map_err(|cause| header.error(cause))?;
    }
    let mismatch =
        |found| header.error(format!("it declares {count} {things}, but {found} rows follow"));
    lines.counted(count, mismatch, |lines| parse_alike(lines, count, parse))
}

fn parse_nodes(lines: &mut Lines) -> Result<(Vec<[f64; 3]>, Numbering)> {
    let check = |dimensions| match dimensions {
        3 => Ok(()),
        _ => Err(format!("it has {dimensions} dimensions, not 3")),
    };
    let parse = |row: &Row| Ok((parse_vertex(row, 1)?, row.index(0)? as usize));
    let (vertices, numbers): (_, Vec<_>) =
        parse_rows(lines, "nodes", check, parse)?.into_iter().unzip();
    Ok((vertices, Numbering::new(&numbers)?))
}

fn parse_tets(lines: &mut Lines, numbering: &Numbering) -> Result<Vec<[u32; 4]>> {
    let check = |nodes| match nodes {
        4 | 10 => Ok(()),
        _ => Err(format!("its cells have {nodes} nodes, and a tet has 4 or 10")),
    };
    parse_rows(lines, "tets", check, |row| {
        let corner =
            |column| numbering.place(row.index(column)? as usize).map_err(|cause| row.error(cause));
        Ok([corner(1)?, corner(2)?, corner(3)?, corner(4)?])
    })
}
