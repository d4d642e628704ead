//! What an algorithm tells a front end: its tables, its costs and a user's mistakes.
//!
//! Each algorithm's hidden module `front` speaks in these terms, so that the command and the Python
//! package hold no column, check or estimate of their own.

mod columns;
mod cost;
mod table;
mod words;

pub use columns::{Columns, Values};
pub use cost::{Cost, Needs};
pub use table::{Cell, Column, Kind, Table};
pub use words::{Mistake, Words, as_flags, counted, is_length, require};
