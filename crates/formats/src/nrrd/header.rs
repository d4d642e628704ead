//! The `field: value` lines that open a NRRD file.

use std::collections::HashMap;
use std::io::BufRead;
use std::str::FromStr;

use crate::error::{Result, invalid};
use crate::source::Source;

pub(super) struct Header {
    /// By name in lower case without spaces, since `data file` may be spelled `datafile`.
    fields: HashMap<String, String>,
    /// Where attached data starts.
    pub(super) len: u64,
}

fn key(name: &str) -> String {
    name.to_lowercase().replace(' ', "")
}

impl Header {
    pub(super) fn read(source: &Source) -> Result<Self> {
        let mut header = Self { fields: HashMap::new(), len: 0 };
        for (index, bytes) in source.reader()?.split(b'\n').enumerate() {
            let bytes = bytes?;
            header.len += bytes.len() as u64 + 1;
            let line = String::from_utf8_lossy(&bytes);
            match line.trim().split_once(':') {
                _ if index == 0 || line.starts_with('#') => {}
                Some((_, value)) if value.starts_with('=') => {}
                Some((name, value)) => drop(header.fields.insert(key(name), value.trim().into())),
                // File names follow `data file: LIST`.
                None if line.trim().is_empty() || header.text("data file").is_some() => break,
                None => return Err(invalid!("line {}: expected `field: value`", index + 1)),
            }
        }
        Ok(header)
    }

    pub(super) fn text(&self, name: &str) -> Option<&str> {
        self.fields.get(&key(name)).map(String::as_str)
    }

    pub(super) fn required(&self, name: &str) -> Result<&str> {
        self.text(name).ok_or_else(|| invalid!("the header has no `{name}` field"))
    }

    /// One of the quoted strings in a field, unless it is empty.
    pub(super) fn quoted(&self, name: &str, index: usize) -> Option<&str> {
        self.text(name)?.split('"').nth(2 * index + 1).filter(|text| !text.is_empty())
    }

    /// The numbers in a field, of which there must be `count`.
    pub(super) fn numbers<T: FromStr>(&self, name: &str, count: usize) -> Result<Option<Vec<T>>> {
        self.items(name, count, |word| word.parse().ok())
    }

    /// The vectors in a field, such as `none (1,0,0) (0,2,0)`, cut or padded to three components.
    pub(super) fn vectors(
        &self,
        name: &str,
        count: usize,
    ) -> Result<Option<Vec<Option<[f64; 3]>>>> {
        self.items(name, count, |item| {
            let Some(inner) = item.strip_prefix('(') else {
                return (item == "none").then_some(None);
            };
            let mut vector = [0.0_f64; 3];
            for (slot, number) in vector.iter_mut().zip(inner.split(',')) {
                *slot = number.trim().parse().ok()?;
            }
            Some(vector.iter().all(|component| component.is_finite()).then_some(vector))
        })
    }

    /// Parses a field's words, counting what is in brackets as one.
    pub(super) fn items<T>(
        &self,
        name: &str,
        count: usize,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<Vec<T>>> {
        let Some(text) = self.text(name) else { return Ok(None) };
        let mut in_brackets = false;
        let words = text.split(|character: char| {
            in_brackets = character == '(' || in_brackets && character != ')';
            character == ')' || character.is_whitespace() && !in_brackets
        });
        match words.filter(|word| !word.is_empty()).map(parse).collect::<Option<Vec<T>>>() {
            Some(items) if items.len() == count => Ok(Some(items)),
            _ => Err(invalid!("the field `{name}` should have {count} values, but is {text:?}")),
        }
    }
}
