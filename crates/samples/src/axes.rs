//! What the axes of an array run over.

use std::fmt;
use std::str::FromStr;

/// What an axis runs over, in the order in which the algorithms take them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Axis {
    /// Time.
    Frame,
    /// The slices.
    Z,
    /// The rows.
    Y,
    /// The columns.
    X,
    /// The values of one pixel.
    Channel,
}

/// Distinct axes, slowest first, among which are y and x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axes {
    axes: [Axis; 5],
    len: usize,
}

impl Axis {
    /// All of them, in order.
    pub const ALL: [Self; 5] = [Self::Frame, Self::Z, Self::Y, Self::X, Self::Channel];

    /// Its name in `--axes`.
    pub fn letter(self) -> char {
        ['t', 'z', 'y', 'x', 'c'][self as usize]
    }
}

impl std::ops::Deref for Axes {
    type Target = [Axis];

    fn deref(&self) -> &[Axis] {
        &self.axes[..self.len]
    }
}

impl FromStr for Axes {
    type Err = &'static str;

    fn from_str(letters: &str) -> Result<Self, Self::Err> {
        const RULE: &str = "expected y, x and any of t, z and c, each once, as in tyx";
        let mut found = Self { axes: Axis::ALL, len: 0 };
        for letter in letters.to_lowercase().chars() {
            let axis = Axis::ALL.into_iter().find(|axis| axis.letter() == letter);
            let axis = axis.filter(|axis| !found.contains(axis)).ok_or(RULE)?;
            found.axes[found.len] = axis;
            found.len += 1;
        }
        (found.contains(&Axis::Y) && found.contains(&Axis::X)).then_some(found).ok_or(RULE)
    }
}

impl fmt::Display for Axes {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.iter().map(|axis| axis.letter()).collect::<String>())
    }
}

#[test]
fn letters_name_distinct_axes_with_y_and_x_among_them() {
    assert_eq!(*"YXt".parse::<Axes>().unwrap(), [Axis::Y, Axis::X, Axis::Frame]);
    assert_eq!("tczyx".parse::<Axes>().unwrap().to_string(), "tczyx");
    for letters in ["", "tyy", "qyx", "tzy", "tczyxx"] {
        assert!(letters.parse::<Axes>().is_err(), "{letters}");
    }
}
