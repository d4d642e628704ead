//! The project's own JSON Lines.

use std::io::{self, Write};

use serde_json::{Value, json};

use crate::lanes::simplest;
use crate::{Homography, Lane, Road};

impl Road {
    /// Writes one line of JSON with each lane's position, labels, points and polynomial, and with a
    /// homography, its points and polynomial on the ground.
    pub fn write_native(
        &self,
        out: impl Write,
        file: &str,
        homography: Option<&Homography>,
    ) -> io::Result<()> {
        self.write_native_of_frame(out, file, None, homography)
    }

    /// The same, with a frame's number after the file's name.
    #[doc(hidden)]
    pub fn write_native_of_frame(
        &self,
        mut out: impl Write,
        file: &str,
        frame: Option<usize>,
        homography: Option<&Homography>,
    ) -> io::Result<()> {
        let [width, height] = self.frame_size;
        let car = [f64::from(width - 1) / 2.0, f64::from(height - 1)];
        let describe = |lane: &Lane| {
            let mut described = json!({
                "position": lane.position.to_string(),
                "labels": lane.labels,
                "points": lane.points,
                "polynomial": lane.polynomial,
            });
            if let Some(homography) = homography {
                described["ground"] = on_ground(lane, homography, car);
            }
            described
        };
        let mut line = json!({ "file": file });
        frame.inspect(|&number| line["frame"] = number.into());
        (line["width"], line["height"]) = (width.into(), height.into());
        line["lanes"] = self.lanes.iter().map(describe).collect();
        writeln!(out, "{line}")
    }
}

/// Vehicles have x ahead and bird's-eye views y, so the polynomial's variable is whichever is.
fn on_ground(lane: &Lane, homography: &Homography, car: [f64; 2]) -> Value {
    let points: Vec<_> =
        lane.points.iter().filter_map(|&point| homography.to_ground(point, car)).collect();
    // What is straight in the frame is straight on the ground, where perspective magnifies its errors.
    let noise = if lane.polynomial[2..] == [0.0; 2] { f64::INFINITY } else { 0.0 };
    let (variable, polynomial) = if homography.looks_along_x(car) {
        ("x", simplest(&points.iter().map(|&[x, y]| [y, x]).collect::<Vec<_>>(), noise))
    } else {
        ("y", simplest(&points, noise))
    };
    let polynomial = (!points.is_empty()).then_some(polynomial);
    json!({ "points": points, "polynomial": polynomial, "variable": variable })
}
