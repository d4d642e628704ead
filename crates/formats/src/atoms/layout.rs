//! Which column holds what, and the rows that are read by it.

use super::Labels;
use super::names::Names;
use super::sites::{Atoms, Lattice, Wanted};
use crate::error::Result;
use crate::points::row::point;
use crate::scanner::parse_number;
use crate::text::{Dialect, Gathered, Lines, Row, is_gap, is_garbled, is_number};

pub(super) struct Layout {
    /// What has named the columns, and how many.
    namer: &'static str,
    width: usize,
    position: [usize; 3],
    id: Option<usize>,
    kind: Option<usize>,
    radius: Option<usize>,
    pub(super) may_be_wider: bool,
    /// The box of whose vectors the positions are fractions.
    pub(super) scale: Option<Lattice>,
}

impl Layout {
    pub(super) fn new(
        namer: &'static str,
        width: usize,
        position: [usize; 3],
        names: &Names,
        wanted: &Wanted,
    ) -> Result<Self> {
        let (id, kind) = (names.find(&["id"]), names.find(&["type", "element", "species"]));
        let radius = wanted.radii.as_deref().map(|name| names.find_radii(name)).transpose()?;
        Ok(Self { namer, width, position, id, kind, radius, may_be_wider: false, scale: None })
    }

    /// Whether a line is a whole row, and so no title.
    pub(super) fn fits(&self, row: &Row) -> bool {
        self.has_width(row) && self.position.iter().all(|&column| row.is_number(column))
    }

    /// Whether a line is a row with broken numbers, which would be lost unseen as a title.
    pub(super) fn nearly_fits(&self, row: &Row) -> bool {
        let is_value = |field: &&str| is_number(field) || is_gap(field) || is_garbled(field);
        let mut fields = self.position.iter().filter_map(|&column| row.fields.get(column));
        self.has_width(row) && fields.any(is_value)
    }

    fn has_width(&self, row: &Row) -> bool {
        row.cells >= self.width && (row.fields.len() <= self.width || self.may_be_wider)
    }

    pub(super) fn parse(
        &self,
        lines: &mut Lines,
        dialect: Dialect,
        check_comment: impl Fn(&Row) -> Result<()> + Sync,
    ) -> Result<Atoms> {
        let Rows { positions, ids, types, radii } =
            lines.gather(usize::MAX, dialect, |rows, row| {
                if row.is_comment() { check_comment(row) } else { self.add(rows, row) }
            })?;
        let (ids, types) = (ids.unless_empty(), types.unless_empty());
        Ok(Atoms { positions, ids, types, radii: self.radius.map(|_| radii), ..Atoms::default() })
    }

    fn add(&self, rows: &mut Rows, row: &Row) -> Result<()> {
        if !self.has_width(row) {
            let (found, Self { namer, width, .. }) = (row.fields.len(), self);
            return Err(row.error(format!("it has {found} columns, but {namer} has {width}")));
        }
        rows.positions.push(self.position(row)?);
        for (labels, column) in [(&mut rows.ids, self.id), (&mut rows.types, self.kind)] {
            if let Some(column) = column {
                labels.push(row.fields.get(column).unwrap_or(&""));
            }
        }
        rows.radii.extend(self.radius.map(|column| radius(row, column)).transpose()?);
        Ok(())
    }

    fn position(&self, row: &Row) -> Result<[f64; 3]> {
        let written =
            point(row, self.position).or_else(|error| self.in_fortran(row).ok_or(error))?;
        let placed = self.scale.map_or(written, |lattice| lattice.place(written));
        let is_finite = placed.iter().all(|coordinate| coordinate.is_finite());
        is_finite.then_some(placed).ok_or_else(|| row.error("its position is not finite"))
    }

    /// The position, if some of it is written like `1.5D+00`.
    fn in_fortran(&self, row: &Row) -> Option<[f64; 3]> {
        let [x, y, z] = self.position.map(|column| number(row.fields.get(column)?));
        self.position.iter().any(|&column| !row.is_number(column)).then_some([x?, y?, z?])
    }
}

/// A finite number, which may have Fortran's `D` for an `E`.
pub(super) fn number(text: &str) -> Option<f64> {
    parse_number(text.as_bytes()).filter(|number| number.is_finite())
}

pub(super) fn radius(row: &Row, column: usize) -> Result<f64> {
    let fortran = |error| row.fields.get(column).and_then(|field| number(field)).ok_or(error);
    let radius = row.number(column).or_else(fortran)?;
    if radius < 0.0 { Err(row.unfit(column, "a radius, which is 0 or more")) } else { Ok(radius) }
}

struct Rows {
    positions: Vec<[f64; 3]>,
    ids: Labels,
    types: Labels,
    radii: Vec<f64>,
}

impl Gathered for Rows {
    fn with_capacity(rows: usize) -> Self {
        let (ids, types) = (Labels::with_capacity(rows), Labels::with_capacity(rows));
        Self { positions: Vec::with_capacity(rows), ids, types, radii: Vec::new() }
    }

    fn add_later(&mut self, later: Self) -> Result<()> {
        self.positions.add_later(later.positions)?;
        self.ids.add_later(later.ids)?;
        self.types.add_later(later.types)?;
        self.radii.add_later(later.radii)
    }
}

/// How many rows a frame says it has.
#[derive(Clone, Copy)]
pub(super) struct Count {
    pub(super) rows: usize,
    pub(super) line: usize,
    /// Whether a line is the first of the next frame.
    pub(super) starts_next: fn(&[u8]) -> bool,
}

/// What a dump or an extended XYZ says of a frame.
pub(super) struct Description {
    pub(super) layout: Layout,
    pub(super) lattice: Option<Lattice>,
    pub(super) periodic: Option<[bool; 3]>,
}
