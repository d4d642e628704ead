//! Legacy `.vtk` files: those up to version 4.2, and 5.1, which gives its cells by offsets.

use super::{Cells, number_type};
use crate::error::{Error, Result, invalid};
use crate::mesh::cells::Mesh;
use crate::mesh::field::FieldSearch;
use crate::raster::{Kind, SampleType};
use crate::scanner::{Encoding, INT, Scanner, as_index};
use crate::window::Window;

const BYTE: SampleType = SampleType::new(Kind::Unsigned, 1);

pub(in crate::mesh) fn read(window: &mut Window, field: &mut FieldSearch) -> Result<Mesh> {
    let mut reader = Reader { scanner: open(window)?, field, tuples: 0, is_on_points: false };
    let (mut vertices, mut cells) = (Vec::new(), Cells::default());
    while let Some(word) = reader.scanner.next_keyword(|_| true)? {
        match word.to_uppercase().as_str() {
            "POINTS" => vertices = reader.read_points()?,
            "CELLS" => (cells.connectivity, cells.ends) = reader.read_cells()?,
            "CELL_TYPES" => {
                let count = reader.scanner.count()?;
                cells.types = reader.read_numbers(INT, count, "cell types")?;
            }
            "POINT_DATA" | "CELL_DATA" if !reader.field.is_active() && !cells.types.is_empty() => {
                break;
            }
            keyword @ ("POINT_DATA" | "CELL_DATA") => {
                reader.is_on_points = keyword == "POINT_DATA";
                reader.tuples = reader.scanner.count()?;
            }
            "FIELD" => reader.read_field_data()?,
            keyword => reader.read_attribute(keyword)?,
        }
    }
    Ok(Mesh { tets: cells.tets(vertices.len())?, vertices })
}

/// Reads the header.
fn open<'a, 'b>(window: &'a mut Window<'b>) -> Result<Scanner<'a, 'b>> {
    if !window.skip_to("DataFile")? {
        return Err(invalid!("not a legacy VTK file: it has no `# vtk DataFile` line"));
    }
    let mut scanner = Scanner::new(window, Encoding::Text);
    scanner.skip_line()?;
    // The title may be any text, or none, and may come after blank lines.
    scanner.skip_line()?;
    let mut encoding = scanner.word()?;
    if !["ASCII", "BINARY"].contains(&encoding.to_uppercase().as_str()) {
        scanner.skip_line()?;
        encoding = scanner.word()?;
    }
    let is_binary = encoding.eq_ignore_ascii_case("BINARY");
    if !is_binary && !encoding.eq_ignore_ascii_case("ASCII") {
        return Err(scanner.unexpected(&encoding, "ASCII"));
    }
    scanner.expect("DATASET")?;
    scanner.expect("UNSTRUCTURED_GRID")?;
    if is_binary {
        scanner.encoding = Encoding::BigEndian;
    }
    Ok(scanner)
}

struct Reader<'a, 'b, 'c> {
    scanner: Scanner<'a, 'b>,
    field: &'a mut FieldSearch<'c>,
    /// The length of the attributes that follow, and whether they are the points'.
    tuples: usize,
    is_on_points: bool,
}

impl Reader<'_, '_, '_> {
    fn number_type(&self, name: &str) -> Result<SampleType> {
        number_type(name).ok_or_else(|| self.scanner.unexpected(name, "a type of number"))
    }

    fn read_type(&mut self) -> Result<SampleType> {
        let name = self.scanner.word()?;
        self.number_type(&name)
    }

    fn start_data(&mut self) -> Result<()> {
        if self.scanner.encoding != Encoding::Text {
            self.scanner.skip_line()?;
        }
        Ok(())
    }

    fn read_numbers(&mut self, stored: SampleType, count: usize, things: &str) -> Result<Vec<f64>> {
        self.start_data()?;
        let numbers = self.scanner.numbers(stored, count)?;
        self.scanner.end_rows(count, things)?;
        self.skip_metadata(1)?;
        Ok(numbers)
    }

    /// Metadata ends at a blank line, which is also how a component without a name is written.
    fn skip_metadata(&mut self, components: usize) -> Result<()> {
        if !self.scanner.accept("METADATA")? {
            return Ok(());
        }
        self.scanner.skip_line()?;
        loop {
            match self.scanner.line()?.as_str() {
                "" => return Ok(()),
                "COMPONENT_NAMES" => (0..components).try_for_each(|_| self.skip_line())?,
                _ => {}
            }
        }
    }

    fn read_points(&mut self) -> Result<Vec<[f64; 3]>> {
        let (count, stored) = (self.scanner.count()?, self.read_type()?);
        self.start_data()?;
        let points = (0..count).map(|_| self.scanner.point(stored)).collect::<Result<_>>()?;
        self.scanner.end_rows(count, "points")?;
        self.skip_metadata(3)?;
        Ok(points)
    }

    /// The connectivity, and where each cell ends in it.
    fn read_cells(&mut self) -> Result<(Vec<f64>, Vec<f64>)> {
        let (count, size) = (self.scanner.count()?, self.scanner.count()?);
        let header = self.scanner.place();
        if self.scanner.accept("OFFSETS")? {
            let stored = self.read_type()?;
            let offsets = self.read_numbers(stored, count, "offsets")?;
            if offsets.first().is_some_and(|&first| first != 0.0) {
                return Err(header.error("the offsets do not start from 0"));
            }
            self.scanner.expect("CONNECTIVITY")?;
            let stored = self.read_type()?;
            let connectivity = self.read_numbers(stored, size, "corners")?;
            return Ok((connectivity, offsets.into_iter().skip(1).collect()));
        }

        let numbers = self.read_numbers(INT, size, "numbers of cells and corners")?;
        let mismatch = || header.error(format!("its {size} numbers do not make {count} cells"));
        let (mut rest, mut connectivity, mut ends) = (&numbers[..], Vec::new(), Vec::new());
        while let Some((&len, after)) = rest.split_first() {
            let cell;
            (cell, rest) =
                as_index(len).and_then(|len| after.split_at_checked(len)).ok_or_else(mismatch)?;
            connectivity.extend(cell);
            ends.push(connectivity.len() as f64);
        }
        if ends.len() == count { Ok((connectivity, ends)) } else { Err(mismatch()) }
    }

    fn read_field_data(&mut self) -> Result<()> {
        self.scanner.word()?;
        for _ in 0..self.scanner.count()? {
            let name = self.scanner.word()?;
            if name != "NULL_ARRAY" {
                let (components, tuples) = (self.scanner.count()?, self.scanner.count()?);
                let type_name = self.scanner.word()?;
                self.read_array(Some(&name), &type_name, components, tuples)?;
            }
        }
        Ok(())
    }

    fn read_attribute(&mut self, keyword: &str) -> Result<()> {
        let start = self.scanner.place();
        let scanner = &mut self.scanner;
        let colour_type = if scanner.encoding == Encoding::Text { "float" } else { "uint8" };
        let name = scanner.word()?;
        let (components, type_name) = match keyword {
            "SCALARS" => {
                let type_name = scanner.word()?;
                let components = if scanner.line_goes_on()? { scanner.count()? } else { 1 };
                if scanner.accept("LOOKUP_TABLE")? {
                    scanner.word()?;
                }
                (components, type_name)
            }
            "GLOBAL_IDS" | "PEDIGREE_IDS" | "EDGE_FLAGS" => (1, scanner.word()?),
            "VECTORS" | "NORMALS" => (3, scanner.word()?),
            "TENSORS6" => (6, scanner.word()?),
            "TENSORS" => (9, scanner.word()?),
            "TEXTURE_COORDINATES" => (scanner.count()?, scanner.word()?),
            // A colour is scaled in text and not in binary, so it is no field.
            "COLOR_SCALARS" => {
                let components = scanner.count()?;
                return self.read_array(None, colour_type, components, self.tuples);
            }
            "LOOKUP_TABLE" => {
                let colours = scanner.count()?;
                return self.read_array(None, colour_type, 4, colours);
            }
            _ => return Err(start.unexpected(keyword, "a keyword of an unstructured grid")),
        };
        self.read_array(Some(&name), &type_name, components, self.tuples)
    }

    /// Keeps an array if it is the wanted field, and otherwise passes over it.
    fn read_array(
        &mut self,
        name: Option<&str>,
        type_name: &str,
        components: usize,
        tuples: usize,
    ) -> Result<()> {
        let count = components.saturating_mul(tuples);
        let is_text = self.scanner.encoding == Encoding::Text;
        self.start_data()?;
        match type_name {
            "string" | "utf8_string" if is_text => {
                (0..=count).try_for_each(|_| self.skip_line())?;
            }
            "string" | "utf8_string" => (0..count).try_for_each(|_| self.skip_binary_string())?,
            "bit" => self.scanner.skip(BYTE, if is_text { count } else { count.div_ceil(8) })?,
            _ => {
                let stored = self.number_type(type_name)?;
                let name = name.filter(|_| self.is_on_points).map(unescape);
                if name.is_some_and(|name| self.field.offer(&name, components)) {
                    self.field.values.extend(self.scanner.numbers(stored, count)?);
                } else {
                    self.scanner.skip(stored, count)?;
                }
            }
        }
        self.skip_metadata(components)
    }

    fn skip_line(&mut self) -> Result<()> {
        self.scanner.window.fill(1)?.first().ok_or(Error::Cut)?;
        self.scanner.skip_line().map(drop)
    }

    /// A string follows its length, whose first two bits say how many bytes that length takes.
    fn skip_binary_string(&mut self) -> Result<()> {
        let first = self.scanner.take(1)?[0];
        let others = self.scanner.take((8 >> (first >> 6)) - 1)?;
        let len =
            others.iter().fold(usize::from(first & 63), |len, &it| len << 8 | usize::from(it));
        self.scanner.skip(BYTE, len)
    }
}

/// A name has its blanks and other odd bytes written as in `%20`.
fn unescape(name: &str) -> String {
    let mut parts = name.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&part.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(part.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
