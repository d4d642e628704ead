//! CULane's `.lines.txt`.

use std::io::{self, Write};

use crate::Road;

impl Road {
    /// Writes a line of `x y x y ...` for each lane, from the bottom up, and nothing for no lanes.
    ///
    /// A lane with one point is left out: the benchmark cannot draw it, and would count it as false.
    pub fn write_culane(&self, mut out: impl Write) -> io::Result<()> {
        for lane in self.lanes.iter().filter(|lane| lane.points.len() > 1) {
            let points: Vec<_> = lane.points.iter().map(|[x, y]| format!("{x:.3} {y}")).collect();
            writeln!(out, "{}", points.join(" "))?;
        }
        Ok(())
    }
}
