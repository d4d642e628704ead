//! Drawings as JSON, and as pictures.

use gpuvision_evolve::{Drawing, Look};
use ndarray::s;

use crate::{json, pixels};

/// Written by the releases that brought them. They must never be written again.
const VERSION_1: &str = include_str!("drawing-version-1.json");
const VERSION_2: &str = include_str!("drawing-version-2.json");

#[test]
fn a_file_of_version_1_opens_whole() {
    let drawing = Drawing::from_json(VERSION_1).unwrap();
    assert_eq!(json(&drawing), VERSION_1);
    let drawn = pixels(&drawing, Look::default());
    let at = |x, y| drawn.slice(s![y, x, ..]).to_vec();
    assert_eq!(drawn.dim(), (40, 80, 3));
    assert_eq!(
        [at(78, 38), at(4, 4), at(40, 20), at(66, 10)],
        [[0, 0, 200], [255, 0, 0], [0, 128, 100], [255; 3]]
    );
}

#[test]
fn a_later_or_damaged_file_is_refused_with_its_cause() {
    for (old, new, cause) in [
        (r#""version":1"#, r#""version":3"#, "version 3"),
        (r#""shape":"mixed""#, r#""shape":"line""#, "version 1 has no"),
        (r#""version":1,"#, "", "missing field `version`"),
        (r##""background":"#0000c8","##, "", "missing field `background`"),
        ("[40,20]", "[40,0]", "a size is 0"),
        ("#ff0000", "red", "shape 1 has a fill"),
        ("[[0.0,0.0],", "[[1e99,0.0],", "shape 1 lies too far"),
        ("[[0.0,0.0],", "[", "shape 1 does not have 3 to 6"),
        ("[[0.0,0.0],", "[[0.0,0.0],[9,9],", "shape 1 crosses itself"),
        (r#""fill""#, r#""opacity":1,"fill""#, "unknown field `opacity`"),
        (r#""size":40"#, r#""size":0"#, "its options"),
        ("ellipse", "star", "unknown variant `star`"),
        ("]}\n", "", "EOF"),
    ] {
        let message = Drawing::from_json(&VERSION_1.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_blur_softens_edges_and_leaves_the_border_its_colour() {
    let mut look = Look::default();
    (look.blur, look.size) = (3.0, 160.try_into().ok());
    let drawn = pixels(&Drawing::from_json(VERSION_1).unwrap(), look);
    assert_eq!(drawn.dim(), (80, 160, 3));
    assert!(drawn[(79, 159, 2)].abs_diff(200) <= 3 && drawn[(0, 0, 0)] > 245);
    // One deviation outside the triangle's long side.
    assert!((25..55).contains(&drawn[(25, 24, 0)]), "{}", drawn[(25, 24, 0)]);

    look.blur = 10_000.0;
    let flat = pixels(&Drawing::from_json(VERSION_1).unwrap(), look);
    assert!((150..200).contains(&flat[(40, 80, 2)]), "{}", flat[(40, 80, 2)]);
}

#[test]
fn a_file_of_version_2_opens_whole() {
    let drawing = Drawing::from_json(VERSION_2).unwrap();
    assert_eq!(json(&drawing), VERSION_2);
    let drawn = pixels(&drawing, Look::default());
    let at = |x, y| drawn.slice(s![y, x, ..]).to_vec();
    assert_eq!(
        [at(10, 10), at(40, 35), at(50, 15), at(50, 25)],
        [[255, 0, 0], [0; 3], [255, 127, 127], [255; 3]]
    );
}

#[test]
fn damaged_strokes_and_palettes_are_refused_with_their_cause() {
    for (old, new, cause) in [
        (r#""radius":3.5"#, r#""radius":-3.5"#, "shape 1 crosses itself or has no area"),
        (r#""radius":3.5"#, r#""radius":1e99"#, "shape 1 lies too far"),
        (r#""width":1.5"#, r#""width":0"#, "shape 2 has a width"),
        ("[38.0,17.5]", "[2.0,17.5]", "shape 2 is under a pixel"),
        ("[25.0,5.0]", "[25.0,-30.0]", "shape 3 is under a pixel long, or bends"),
        ("[25.0,5.0]", "[-1e99,1e99]", "shape 3 lies too far"),
        (r#""stroke_width":3.0"#, r#""stroke_width":0"#, "stroke_width"),
        (r##"["#000000""##, r##"["#00000080""##, "its palette"),
    ] {
        let message = Drawing::from_json(&VERSION_2.replace(old, new)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_blur_fades_a_clear_drawing_only_where_it_ends() {
    let half = r##"{"version": 1, "size": [80, 40], "working_size": [40, 20], "background": null,
        "options": {"shapes": 1, "shape": "polygon", "alpha": null, "keep_background": false, "size": 40},
        "shapes": [{"kind": "polygon", "fill": "#ff0000", "corners": [[0, 0], [20, 0], [20, 20], [0, 20]]}]}"##;
    let mut look = Look::default();
    look.blur = 5.0;
    let drawn = pixels(&Drawing::from_json(half).unwrap(), look);
    assert!(drawn.slice(s![.., ..20, 3]).iter().all(|&alpha| alpha > 250));
    assert!(drawn.slice(s![.., 40, 3]).iter().all(|alpha| (105..130).contains(alpha)));
    assert!(drawn.slice(s![.., 60.., 3]).iter().all(|&alpha| alpha == 0));
}
