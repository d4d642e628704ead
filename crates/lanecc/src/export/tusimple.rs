//! TuSimple's predictions.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::json;

use crate::{Lane, Road};

/// The benchmark's mark for a row that a lane does not cross.
const ABSENT: i64 = -2;

impl Road {
    /// Writes one line of JSON, in which each lane has a whole x for every sampled row.
    ///
    /// The benchmark finds the frame's true lanes by `raw_file`.
    pub fn write_tusimple(
        &self,
        mut out: impl Write,
        raw_file: &str,
        run_time: Duration,
    ) -> io::Result<()> {
        let columns = |lane: &Lane| -> Vec<i64> {
            let mut points = lane.points.iter().rev().peekable();
            let crossings =
                self.rows.iter().map(|&row| points.next_if(|[_, y]| *y == f64::from(row)));
            crossings.map(|point| point.map_or(ABSENT, |[x, _]| x.round() as i64)).collect()
        };
        let line = json!({
            "raw_file": raw_file,
            "h_samples": self.rows,
            "lanes": self.lanes.iter().map(columns).collect::<Vec<_>>(),
            "run_time": run_time.as_micros() as f64 / 1e3,
        });
        writeln!(out, "{line}")
    }
}
