use gpuvision_formats::Result;
use gpuvision_formats::points::{self, Format};

use crate::npy::npy;
use crate::{assert_refused, gzip, with_files};

const POINTS: [[f64; 3]; 2] = [[0.5, -1.0, 2.25], [3.0, 4.5, 5.0]];

fn read(text: impl AsRef<[u8]>) -> Result<Vec<[f64; 3]>> {
    with_files(&[("SITES.XYZ", text.as_ref())], points::read)
}

#[test]
fn every_way_of_saving_gives_the_same_points() {
    for text in [
        "2\n0.5 -1 2.25\n3 4.5 5\n",
        "\u{feff}0.5 -1 2.25\r\n3 4.5 5",
        "0.5 -1 2.25\r3 4.5 5\r",
        "# sites\n\n0.5\t-1\t2.25 # first\n  3   4.5 5e0\n\n",
        "0.5 -1 2.25 0 0 1\n3 4.5 5 0 1 0\n",
        "2\n-76.4 1 2 hartree\nC 0.5 -1 2.25\nNa 3 4.5 5\n",
        "2\n\nC 0.5 -1 2.25\nH 3 4.5 5\n",
        "0.5, -1, 2.25\n3, 4.5, 5\n,,\n",
        "Survey of May\nname,Z (mm),X (mm),Y (mm)\n\"a, b\",2.25,0.5,-1\nc d e,5,3,4.5\n",
        ",x,y,z,note\n0,0.5,-1,2.25,\n1,3,4.5,5,odd\n",
        "# id x y z\n7 0.5 -1 2.25\n9 3 4.5 5\n",
        "x;y;z\n0,5;-1;2,25\n3;4,5;5\n",
        "0,5\t-1\t2,25\n3 4,5 5\n",
        "\"0,5\",-1,\"2,25\"\n3,\"4,5\",5\n",
    ] {
        assert_eq!(read(text).expect(text), POINTS, "{text:?}");
    }
}

#[test]
fn gzip_and_utf16_are_decoded() {
    let text = "\u{feff}0.5 -1 2.25\n3 4.5 5\n";
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read(gzip(&utf16)).unwrap(), POINTS);
}

#[test]
fn a_broken_row_is_named_and_never_dropped() {
    assert_refused(read("3\n1 2 3\n4 5 6\n"), "line 1: the count is 3, but 2 points");
    assert_refused(read("1 2 3\r\n\r\n4 5\r\n"), "line 3: it has 2 columns");
    assert_refused(read("1 2 3\nnan 5 6\n"), "line 2: \"nan\"");
    assert_refused(read("l.5 2 3\n4 5 6\n"), "line 1: \"l.5\"");
    assert_refused(read("#DIV/0!,2,3\n4,5,6\n"), "line 1: \"#DIV/0!\"");
    assert_refused(read("id,x,y,z\na,1,2,3\nTotal,1,2,3\n"), "line 3: a row of totals");
    assert_refused(read("0\n"), "no rows");
}

#[test]
fn what_is_ambiguous_is_refused() {
    assert_refused(read("0,5,1,5,2,5\n"), "decimal commas");
    assert_refused(read("x,y,z\n0,5,1,5,2,5\n"), "decimal commas");
    assert_refused(read("1,234;0.5;1\n"), "thousands");
    assert_refused(read("1 .5 .5 .5\n2 .1 .1 .1\n3 .2 .2 .2\n"), "row number");
    assert_refused(read("2\nwater\n8 .5 .5 .5\n1 .1 .1 .1\n"), "atomic number");
    assert_refused(read("id,x,y\n7,.5,.5\n"), "each coordinate");
    assert_refused(read("id,east,north,up\n7,.5,.5,.5\n"), "which are the coordinates");
}

#[test]
fn written_points_read_back_exactly_and_in_order() {
    // Enough text for several blocks.
    let many: Vec<_> = (0..70_000).map(|n| [f64::from(n) / 3.0, -1e-300, 1e21]).collect();
    for &(_, format) in Format::EXTENSIONS {
        let mut bytes = Vec::new();
        points::write(&mut bytes, format, &many).unwrap();
        // Without an extension, as from a pipe.
        assert!(with_files(&[("sites", &bytes)], points::read).unwrap() == many);
        if matches!(format, Format::Xyz | Format::Csv) {
            bytes.extend(b"oops\n");
            assert_refused(read(bytes), "line 70002");
        }
    }
}

#[test]
fn an_array_gives_its_first_three_columns() {
    let read = |shape| {
        let bytes = npy("|u1", "True", shape, &[1, 2, 3, 4, 5, 6, 7, 8]);
        with_files(&[("a.npy", &bytes)], points::read)
    };
    assert_eq!(read("(2, 4)").unwrap(), [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]]);
    assert_refused(read("(4, 2)"), "not (n, 3)");
    assert_refused(read("(3, 100)"), "transpose");
}
