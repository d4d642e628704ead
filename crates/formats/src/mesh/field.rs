//! The search for one scalar field among those that a mesh has on its points.

use crate::error::{Result, invalid};
use crate::numbers;

#[derive(Default)]
pub(super) struct FieldSearch<'a> {
    wanted: Option<&'a str>,
    /// The name of each field that was offered, and its number of components.
    seen: Vec<(String, usize)>,
    pub(super) values: Vec<f64>,
}

impl<'a> FieldSearch<'a> {
    pub(super) fn new(wanted: &'a str) -> Self {
        Self { wanted: Some(wanted), ..Self::default() }
    }

    /// If not, a reader need not understand the fields at all.
    pub(super) fn is_active(&self) -> bool {
        self.wanted.is_some()
    }

    /// Notes a field, and says whether its values are wanted.
    pub(super) fn offer(&mut self, name: &str, components: usize) -> bool {
        let field = (name.to_owned(), components);
        if !self.seen.contains(&field) {
            self.seen.push(field);
        }
        self.wanted == Some(name) && components == 1
    }

    pub(super) fn finish(self, vertex_count: usize) -> Result<Vec<f64>> {
        let name = self.wanted.unwrap_or_default();
        let scalars: Vec<_> =
            self.seen.iter().filter(|(_, components)| *components == 1).map(|it| &it.0).collect();
        if !scalars.iter().any(|scalar| *scalar == name) {
            let fault = match self.seen.iter().find(|(seen, _)| seen == name) {
                Some((_, count)) => format!("its point field {name:?} has {count} components"),
                None => format!("it has no point field {name:?}"),
            };
            let listed: Vec<_> = scalars.iter().map(|scalar| format!("{scalar:?}")).collect();
            return Err(match listed[..] {
                [] => invalid!("{fault}; it has no scalar point fields"),
                _ => invalid!("{fault}; its scalar point fields are {}", listed.join(", ")),
            });
        }
        if self.values.len() != vertex_count {
            let len = self.values.len();
            return Err(invalid!(
                "the field {name:?} has {len} values for {vertex_count} vertices"
            ));
        }
        numbers::check_finite(&self.values, 1, &format!("the field {name:?} at vertex"))?;
        Ok(self.values)
    }
}
