//! The files of lanes, and the ground that they are mapped to.

use std::time::Duration;

use gpuvision_lanecc::Homography;
use ndarray::{Array2, s};
use serde_json::{Value, json};

use crate::drawing::lanes;

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn each_format_is_as_its_readers_expect() {
    let mut mask = Array2::zeros((50, 40));
    mask.slice_mut(s![15..45, 10..13]).fill(1);
    let road = lanes(mask);
    assert_eq!(written(|out| road.write_culane(out)), "11.000 40 11.000 30 11.000 20\n");
    assert_eq!(
        written(|out| road.write_tusimple(out, "a/20.jpg", Duration::from_micros(1500))),
        r#"{"raw_file":"a/20.jpg","h_samples":[0,10,20,30,40],"lanes":[[-2,-2,11,11,11]],"run_time":1.5}"#
            .to_owned()
            + "\n"
    );

    // Half a metre a pixel, with x ahead and y to the left, as vehicles have it.
    let ground = Homography::new([[0.0, -1.0, 50.0], [-1.0, 0.0, 20.0], [0.0, 0.0, 2.0]]);
    let native: Value =
        written(|out| road.write_native(out, "a.png", ground.as_ref())).parse().unwrap();
    let lane = &native["lanes"][0];
    assert_eq!((&lane["position"], &lane["labels"]), (&json!("L0"), &json!([1])));
    assert_eq!(lane["ground"]["points"], json!([[5.0, 4.5], [10.0, 4.5], [15.0, 4.5]]));
    assert_eq!(lane["ground"]["variable"], "x");
    let constant = |polynomial: &Value| polynomial[0].as_f64().unwrap();
    assert!((constant(&lane["polynomial"]) - 11.0).abs() < 1e-9);
    assert!((constant(&lane["ground"]["polynomial"]) - 4.5).abs() < 1e-9);
}

#[test]
fn a_singular_homography_is_refused_at_any_scale() {
    for scale in [1e-9, 1.0, 1e9] {
        let scaled =
            |rows: [[f64; 3]; 3]| Homography::new(rows.map(|row| row.map(|it| it * scale)));
        assert!(scaled([[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9]]).is_none());
        assert!(scaled([[1e-3, 0.0, -0.64], [0.0, 0.0, 1500.0], [0.0, 1e-3, -0.25]]).is_some());
    }
    assert!(Homography::new([[0.0; 3]; 3]).is_none());
}
