//! TetGen's pair of files: `.node` has the vertices and `.ele` the tets.

use std::path::{Path, PathBuf};

use super::Mesh;
use super::numbering::Numbering;
use super::tet::parse_alike;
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
    fn read<T>(self, parse: impl FnOnce(Lines) -> Result<T>) -> Result<T> {
        match self {
            Self::Given(source) => text::read(source, parse),
            Self::Other(path) => Source::open(path)
                .and_then(|source| text::read(&source, parse))
                .map_err(|error| error.in_companion(path)),
        }
    }
}

/// Takes the first row, and checks the count that it starts with.
fn take_header<'a>(lines: &mut Lines<'a>, things: &str) -> Result<Row<'a>> {
    let header = lines.next().ok_or(Error::Cut)?.split();
    let (declared, found) = (header.index(0)? as usize, lines.clone().count());
    if declared != found {
        let cause = format!("it declares {declared} {things}, but {found} rows follow");
        return Err(header.line.error(cause));
    }
    Ok(header)
}

fn parse_nodes(mut lines: Lines) -> Result<(Vec<[f64; 3]>, Numbering)> {
    let header = take_header(&mut lines, "nodes")?;
    if header.fields.len() > 1 && header.index(1)? != 3 {
        return Err(header.line.error(format!("it has {} dimensions, not 3", header.fields[1])));
    }
    let nodes = parse_alike(lines, |row| {
        if row.separator == ',' && row.fields.len() > 4 && !row.line.content.contains('.') {
            return Err(row.line.error("its commas may be decimal commas or separators"));
        }
        Ok((row.point([1, 2, 3])?, row.index(0)? as usize))
    })?;
    let (vertices, numbers): (_, Vec<_>) = nodes.into_iter().unzip();
    Ok((vertices, Numbering::new(&numbers)?))
}

fn parse_tets(mut lines: Lines, numbering: &Numbering) -> Result<Vec<[u32; 4]>> {
    let header = take_header(&mut lines, "tets")?;
    if header.fields.len() > 1 && !matches!(header.index(1)?, 4 | 10) {
        let cause = format!("its cells have {} nodes, and a tet has 4 or 10", header.fields[1]);
        return Err(header.line.error(cause));
    }
    parse_alike(lines, |row| {
        let corner = |column| {
            numbering.place(row.index(column)? as usize).map_err(|cause| row.line.error(cause))
        };
        Ok([corner(1)?, corner(2)?, corner(3)?, corner(4)?])
    })
}
