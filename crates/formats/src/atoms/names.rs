//! The names of the columns, from a file or from the user.

use std::str::FromStr;

use crate::error::{Result, invalid};

/// The name of each column that has one of its own, and where that column is.
pub(super) struct Names<'a>(pub(super) Vec<(&'a str, usize)>);

impl<'a> Names<'a> {
    pub(super) fn in_order(names: impl IntoIterator<Item = &'a str>) -> Self {
        Self(names.into_iter().zip(0..).filter(|&(name, _)| !matches!(name, "" | "-")).collect())
    }

    /// The column of the first of these names that there is, in any letter case.
    pub(super) fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            let exact = self.0.iter().find(|(it, _)| it == name);
            Some(exact.or_else(|| self.0.iter().find(|(it, _)| it.eq_ignore_ascii_case(name)))?.1)
        })
    }

    pub(super) fn find_radii(&self, name: &str) -> Result<usize> {
        self.find(&[name]).ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|&(name, _)| name).collect();
            let others = if names.is_empty() { "the positions".into() } else { names.join(", ") };
            invalid!("it has no column {name:?} for the radii, only {others:.500}")
        })
    }
}

/// Names such as `id,type,x,y,z,radius`, with `-` for a column to skip.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Columns {
    pub(super) names: Vec<String>,
    pub(super) position: [usize; 3],
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let names: Vec<_> = list.split(',').map(str::trim).collect();
        if names.contains(&"") {
            return Err("a name is empty: write - for a column to skip".into());
        }
        let named = Names::in_order(names.iter().copied());
        for (index, (name, _)) in named.0.iter().enumerate() {
            if named.0[..index].iter().any(|(earlier, _)| earlier.eq_ignore_ascii_case(name)) {
                return Err(format!("{name} is named twice"));
            }
        }
        let [x, y, z] = ["x", "y", "z"].map(|axis| {
            named.find(&[axis]).ok_or_else(|| format!("{axis} is missing, as in id,type,x,y,z"))
        });
        Ok(Self { names: names.into_iter().map(String::from).collect(), position: [x?, y?, z?] })
    }
}
