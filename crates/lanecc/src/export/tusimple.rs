//! TuSimple's predictions.

use std::io::{self, Write};
use std::time::Duration;

use serde::Serialize;

use crate::{Lane, Road};

/// The benchmark's mark for a row that a lane does not cross.
const ABSENT: i64 = -2;

/// Not a `json!` value, whose every number takes nine times the memory.
#[derive(Serialize)]
struct Prediction<'a> {
    raw_file: &'a str,
    h_samples: &'a [u32],
    lanes: Vec<Vec<i64>>,
    /// In milliseconds.
    run_time: f64,
}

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
        let prediction = Prediction {
            raw_file,
            h_samples: &self.rows,
            lanes: self.lanes.iter().map(columns).collect(),
            run_time: run_time.as_micros() as f64 / 1e3,
        };
        serde_json::to_writer(&mut out, &prediction)?;
        writeln!(out)
    }
}
