//! `.tet`: two counts, `x y z` rows, then `4 a b c d` or `a b c d` rows.

use std::io::{self, Write};

use super::cells::{Mesh, not_a_tet};
use crate::error::{Error, Result, invalid};
use crate::source::Source;
use crate::text::{self, Dialect, Lines, Row};

pub(super) fn read(source: &Source) -> Result<Mesh> {
    text::read(source, |lines| {
        let (vertex_count, tet_count) = read_counts(lines)?;
        let mismatch = |rows| {
            invalid!(
                "its header declares {vertex_count} vertices and {tet_count} tets, but {rows} rows \
                 follow"
            )
        };
        lines.counted(vertex_count.saturating_add(tet_count), mismatch, |lines| {
            let vertices = parse_alike(lines, vertex_count, |row| parse_vertex(row, 0))?;
            let tets = parse_alike(lines, tet_count, |row| parse_tet(row, vertex_count))?;
            Ok(Mesh { vertices, tets })
        })
    })
}

/// Reads `N vertices` and `M cells` or `M tets`, on one line or two.
fn read_counts(lines: &mut Lines) -> Result<(usize, usize)> {
    let (mut vertices, mut tets) = (None, None);
    loop {
        if let Some(counts) = vertices.zip(tets) {
            return Ok(counts);
        }
        let line = lines.take()?.ok_or(Error::Cut)?;
        let malformed =
            || line.error("expected `N vertices` and `M cells`, which open a .tet file");
        let separates = |character: char| character.is_whitespace() || ",;\"".contains(character);
        let text = Dialect::BLANKS.split(&line).text;
        let words: Vec<_> = text.split(separates).filter(|word| !word.is_empty()).collect();
        for pair in words.chunks(2) {
            let slot = match pair.get(1).map(|name| name.to_lowercase()).as_deref() {
                Some("vertices") if vertices.is_none() => &mut vertices,
                Some("cells" | "tets") if tets.is_none() => &mut tets,
                _ => return Err(malformed()),
            };
            *slot = Some(pair[0].parse().map_err(|_| malformed())?);
        }
    }
}

/// Parses rows that must all be as wide as the first: `4 a b c` would otherwise pass for a tet.
pub(super) fn parse_alike<T: Send>(
    lines: &mut Lines,
    count: usize,
    parse: impl Fn(&Row) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let sample = lines.sample(count)?;
    let dialect = Dialect::of(&sample, None);
    let Some(width) = sample.first().map(|first| dialect.split(first).width()) else {
        return Ok(Vec::new());
    };
    lines.parse(count, dialect, |row| {
        let parsed = parse(row)?;
        row.check_width(width).map(|()| Some(parsed))
    })
}

/// The coordinates that start at column `x`.
pub(super) fn parse_vertex(row: &Row, x: usize) -> Result<[f64; 3]> {
    if row.fields.len() > x + 3 && row.has_only_commas() {
        return Err(row.error("its commas may be decimal commas or separators"));
    }
    row.point([x, x + 1, x + 2])
}

fn parse_tet(row: &Row, vertex_count: usize) -> Result<[u32; 4]> {
    let start = match (row.fields.len(), row.index(0)?) {
        (4, _) => 0,
        (5, 4) => 1,
        (6, 5) => return Err(row.error(not_a_tet("pyramid"))),
        (7, 6) => return Err(row.error(not_a_tet("prism"))),
        (9, 8) => return Err(row.error(not_a_tet("hexahedron"))),
        _ => return Err(row.error("expected a tet, as `4 a b c d` or `a b c d`")),
    };
    let corner = |corner: usize| match row.index(start + corner)? {
        index if (index as usize) < vertex_count => Ok(index),
        index => Err(row.error(format!(
            "there is no vertex {index}: the {vertex_count} vertices are numbered from 0"
        ))),
    };
    Ok([corner(0)?, corner(1)?, corner(2)?, corner(3)?])
}

pub(super) fn write(mut out: impl Write, mesh: &Mesh) -> io::Result<()> {
    writeln!(out, "{} vertices\n{} cells", mesh.vertices.len(), mesh.tets.len())?;
    text::write_points(&mut out, &mesh.vertices, b' ')?;
    mesh.tets.iter().try_for_each(|[a, b, c, d]| writeln!(out, "4 {a} {b} {c} {d}"))
}
