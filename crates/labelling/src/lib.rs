//! Connected pieces on the CPU: rows as runs, the contacts between two rows, and a union-find.
//!
//! ```
//! use gpuvision_labelling::{RunRows, UnionFind, for_each_contact};
//!
//! let mut rows = RunRows::default();
//! [b"#.#.#", b"###.."].iter().for_each(|row| rows.push(*row, |&pixel| pixel == b'#'));
//! let (above, below) = rows.runs().split_at(rows.row(1).start);
//!
//! let mut pieces = UnionFind::new(rows.runs().len());
//! for_each_contact(above, below, 0, |a, b| pieces.unite(a as u32, (above.len() + b) as u32));
//! assert_eq!(pieces.into_numbers(), (vec![0, 0, 1, 0], 2));
//! ```

mod runs;
mod union_find;

pub use runs::{Run, RunRows, for_each_contact, for_each_contact_of_split};
pub use union_find::UnionFind;
