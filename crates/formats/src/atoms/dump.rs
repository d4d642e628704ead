//! The items above the rows of a LAMMPS text dump.

use super::layout::{Count, Description, Layout};
use super::names::Names;
use super::sites::{Lattice, Wanted};
use crate::error::Result;
use crate::text::{Dialect, Line, Lines};

pub(super) const ITEM: &str = "ITEM:";

/// The names that each coordinate may have, as a length and as a fraction of the box.
const LENGTHS: [[&str; 2]; 3] = [["x", "xu"], ["y", "yu"], ["z", "zu"]];
const FRACTIONS: [[&str; 2]; 3] = [["xs", "xsu"], ["ys", "ysu"], ["zs", "zsu"]];

pub(super) fn is_item(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(ITEM.as_bytes())
}

/// A file that is cut within `ITEM:` has not spoilt the frame before.
fn starts_frame(line: &[u8]) -> bool {
    is_item(line) || ITEM.as_bytes().starts_with(line)
}

/// Takes the items up to `ATOMS`. Those that are not needed, such as the time, are passed.
pub(super) fn take_head(lines: &mut Lines, wanted: &Wanted) -> Result<(Count, Description)> {
    let (mut count, mut bounds) = (None, None);
    let mut line = lines.take()?.expect("an item has been seen");
    loop {
        let words: Vec<_> = line.text.split_whitespace().collect();
        match words[..] {
            [ITEM, "NUMBER", "OF", "ATOMS"] if count.is_some() => {
                return Err(line.error("the frame before this one has no ITEM: ATOMS"));
            }
            [ITEM, "NUMBER", "OF", "ATOMS"] => count = Some(parse_count(&below(&line, lines)?)?),
            [ITEM, "NUMBER", "OF", other] => {
                return Err(line.error(format!("this is a dump of {other:.30}, not of atoms")));
            }
            [ITEM, "BOX", "BOUNDS", ref flags @ ..] => {
                bounds = Some(take_box(&line, flags, lines)?)
            }
            [ITEM, "ATOMS", ref names @ ..] => {
                let missing = |item| line.error(format!("no ITEM: {item} comes before the atoms"));
                let count = count.ok_or_else(|| missing("NUMBER OF ATOMS"))?;
                let (lattice, periodic) = bounds.ok_or_else(|| missing("BOX BOUNDS"))?;
                let layout = layout(&line, names, lattice, wanted)?;
                let (lattice, periodic) = (Some(lattice), Some(periodic));
                return Ok((count, Description { layout, lattice, periodic }));
            }
            _ => {}
        }
        line = below(&line, lines)?;
    }
}

/// The next line that is not a comment.
fn below(above: &Line, lines: &mut Lines) -> Result<Line> {
    while let Some(line) = lines.take()? {
        if !line.is_comment() {
            return Ok(line);
        }
    }
    Err(above.error("the file is cut short: it ends before the frame's ITEM: ATOMS"))
}

fn parse_count(line: &Line) -> Result<Count> {
    let text = line.text.trim();
    let unfit = |_| line.error(format!("\"{text:.30}\" is not a count of atoms"));
    Ok(Count { rows: text.parse().map_err(unfit)?, line: line.number, starts_next: starts_frame })
}

fn take_box(item: &Line, words: &[&str], lines: &mut Lines) -> Result<(Lattice, [bool; 3])> {
    let (width, flags) = match words {
        ["abc", "origin", flags @ ..] => (4, flags),
        ["xy", "xz", "yz", flags @ ..] => (3, flags),
        flags => (2, flags),
    };
    let is_flag = |flag: &&str| flag.len() == 2 && flag.chars().all(|side| "pfsm".contains(side));
    let periodic = match *flags {
        [] => [true; 3],
        [x, y, z] if flags.iter().all(is_flag) => [x, y, z].map(|flag| flag == "pp"),
        _ => return Err(item.error("the box needs three flags such as pp, ff or sm, or none")),
    };

    let (mut rows, mut line) = ([[0.0; 4]; 3], item.clone());
    for numbers in &mut rows {
        line = below(&line, lines)?;
        let row = Dialect::BLANKS.split(&line);
        if row.fields.len() != width {
            let found = row.fields.len();
            return Err(row.error(format!("it has {found} columns, but this box needs {width}")));
        }
        for (column, number) in numbers[..width].iter_mut().enumerate() {
            *number = row.number(column)?;
        }
    }
    let lattice = match width {
        4 => Some(Lattice {
            origin: rows.map(|[.., origin]| origin),
            vectors: rows.map(|[x, y, z, _]| [x, y, z]),
        }),
        _ => within_bounds(rows),
    };
    Ok((lattice.ok_or_else(|| item.error("these bounds enclose no box"))?, periodic))
}

/// The tilted box that just fits the bounds in each row's first two columns.
fn within_bounds(rows: [[f64; 4]; 3]) -> Option<Lattice> {
    let [xy, xz, yz] = rows.map(|[_, _, tilt, _]| tilt);
    let (mut origin, mut vectors) = ([0.0; 3], [[0.0; 3], [xy, 0.0, 0.0], [xz, yz, 0.0]]);
    for (axis, [low, high, ..]) in rows.into_iter().enumerate() {
        let overhang = |side: fn(f64, f64) -> f64| -> f64 {
            vectors.iter().map(|vector| side(vector[axis], 0.0)).sum()
        };
        origin[axis] = low - overhang(f64::min);
        let length = high - overhang(f64::max) - origin[axis];
        vectors[axis][axis] = Some(length).filter(|it| (0.0..f64::INFINITY).contains(it))?;
    }
    Some(Lattice { origin, vectors })
}

fn layout(item: &Line, columns: &[&str], lattice: Lattice, wanted: &Wanted) -> Result<Layout> {
    let names = Names::in_order(columns.iter().copied());
    let find =
        |[x, y, z]: [[&str; 2]; 3]| Some([names.find(&x)?, names.find(&y)?, names.find(&z)?]);
    let (position, scale) = match (find(LENGTHS), find(FRACTIONS)) {
        (Some(lengths), _) => (lengths, None),
        (None, Some(fractions)) => (fractions, Some(lattice)),
        (None, None) => {
            return Err(item.error("it names no x y z, xs ys zs, xu yu zu or xsu ysu zsu"));
        }
    };
    let mut layout = Layout::new("ITEM: ATOMS", columns.len(), position, &names, wanted)?;
    layout.scale = scale;
    Ok(layout)
}
