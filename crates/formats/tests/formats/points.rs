use gpuvision_formats::Result;
use gpuvision_formats::atoms::{Atoms, Wanted};
use gpuvision_formats::points::{self, Format};

use crate::atoms::read_as;
use crate::npy::npy;
use crate::{assert_refused, gzip};

const POINTS: [[f64; 3]; 2] = [[0.5, -1.0, 2.25], [3.0, 4.5, 5.0]];

pub(crate) fn read_named(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<[f64; 3]>> {
    let atoms = read_as(name, bytes, &Wanted::default())?;
    let bare = Atoms { positions: atoms.positions.clone(), ..Atoms::default() };
    assert_eq!(atoms, bare);
    Ok(bare.positions)
}

fn read(text: impl AsRef<[u8]>) -> Result<Vec<[f64; 3]>> {
    read_named("SITES.XYZ", text)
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
        "2\n7\nC 0.5 -1 2.25\nH 3 4.5 5\n",
        "2\nlattice=5.43 pbc=\"T T T\" 'tis a Lattice\nC 0.5 -1 2.25\nH 3 4.5 5\n",
        "# sites\n2,,,\nSurvey\nid,x,y,z\n7,0.5,-1,2.25\n# a gap\n9,3,4.5,5\n# the end\n",
        "2\nname x y z\n#1 0.5 -1 2.25\n#2 3 4.5 5\n",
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
fn names_and_notes_do_not_change_the_columns() {
    for text in [
        "# by hand\nname,x,y,z\n#1,0.5,-1,2.25\n# b,7,7,7\nc,3,4.5,5\n#the end\n",
        "name x y z\n#1 0.5 -1 2.25\n#2 3 4.5 5\n",
        "colour;x;y;z\n#ff0000;0,5;-1;2,25\n#00ff00;3;4,5;5\n",
        "name,x,y,z\n\"#a\",0.5,-1,2.25\nwell #2,3,4.5,5 # was 7,7,\"7\n",
        "x y name z\n0.5 -1 #1 2.25\n3 4.5 #2 5 #last\n",
        "Site #,x,y,z\n1,0.5,-1,2.25\n#2,7,7,7\n3,3,4.5,5\n",
        "x,y,z\n0.5,-1,2.25\n#7,7,7\n3,4.5,5\n",
        "note,x,y,z\nred; round; ripe,0.5,-1,2.25\n7 7 7 7,3,4.5,5\n",
        "note,\"x\r\n(mm)\",y,z\r\n\"two\r\n\r\n# \"\"lines\"\"\",0.5,-1,2.25\r\n,3,4.5,5\r\n",
        "x,y,z,note\n0.5,-1,2.25,5\" nail\n3,4.5,5,3\" nail\n",
        "x,y,z,note\n0.5,-1,2.25,\"open\n3,4.5,5\n",
        "id, name, x, y, z\n1, \"Smith, J\", 0.5, -1, 2.25\n2, b, 3, 4.5, 5\n",
        "\tname\tx\ty\tz\n0\twell 7\t0.5\t-1\t2.25\n1\t\t3\t4.5\t5\n",
        "name\t\tx\ty\tz\na b c d e f\t0.5\t-1\t2.25\nb\t\t3\t4.5\t5\n",
        "well 7\t0.5\t-1\t2.25\nwell 8\t3\t4.5\t5\n",
        "x,\ty,\tz,\tnote\n0.5,\t-1,\t2.25,\t\"a, b\"\n3,\t4.5,\t5,\tc\n",
        "x y z\n0.5 , -1 , 2.25\n3 , 4.5 , 5\n",
        "# z y x\n# units: mm\n#\n2.25 -1 0.5\n5 4.5 3\n",
        "# x y z\n0.5,-1,2.25\n3,4.5,5\n",
        "Positions of x, y and z\nC 0.5 -1 2.25\n#N 7 7 7\nH 3 4.5 5\n",
    ] {
        assert_eq!(read(text).expect(text), POINTS, "{text:?}");
    }
}

#[test]
fn a_cell_of_two_lines_may_lie_anywhere_in_a_long_file() {
    let text = "note,x,y,z\n".to_owned() + &"\"a\nb\",1,2,3\n".repeat(100_000);
    assert!(read(&text).unwrap() == [[1.0, 2.0, 3.0]; 100_000]);
    assert_refused(read(text + "c,1,2,?\n"), "line 200002");
}

#[test]
fn a_row_that_could_vanish_is_refused() {
    assert_refused(read("NA,NA,NA\n1,2,3\n"), "line 1: \"NA\"");
    for first in ["#N/A,#N/A,#N/A", "−1.5,−2.5,3.5", "1.0D+00,2.0D+00,3.0D+00", "****,****,****"]
    {
        assert_refused(read(format!("{first}\n4,5,6\n")), "line 1");
    }
    assert_refused(read("1,200.5\t1,300.5\t3.5\n400.5\t500.5\t6.5\n"), "line 1");
    assert_refused(read("name,x,y,z\n#1,1,2,3\n#2,4,NA,6\n"), "line 3: \"NA\"");
    assert_refused(read("Survey\n- - -\n1 2 3\n"), "line 2: \"-\"");
    assert_refused(read(",,3\n1,2,3\n"), "line 1: \"\"");
    assert_refused(read("a,NA,NA,NA\nb,1,2,3\n"), "line 1: \"NA\"");
    assert_refused(read("C l.5 2 3\nH 1 2 3\n"), "line 1: \"l.5\"");
    assert_refused(read("x;y;z\n#WERT!;2;3\n1;2;3\n"), "line 2: \"#WERT!\"");
    assert_refused(read("name,x,y,z\na,1,2,3\n#b,4,5,6\n"), "line 3: it may be a comment");
    assert_refused(read("#1 1 2 3\nb 4 5 6\n"), "line 1: it may be a comment");
    assert_refused(read("x,y,z,note\n1,2,3,\"\n4,5,6,\"\n"), "line 2: a quote that opens here");
}

#[test]
fn a_row_that_could_shift_is_refused() {
    assert_refused(read("x,y,z,r\n1,2,3,9\n4,6,9\n"), "line 3: it has 3 columns");
    assert_refused(read("name\tx\ty\tz\na\t1\t2\t3\nwell 7\t\t2\t3\n"), "line 3: \"\"");
    assert_refused(read("0,25 0,5 0,5\n0,75 0,25 0,5\n0,1,1\n"), "line 3: it has 1 columns");
    assert_refused(read("1.5,2,3\n".repeat(200) + "4 5 6\n"), "same separator");
    assert_refused(read("3 1 .5 .5 .5\n1 1 .1 .1 .1\n7 2 .2 .2 .2\n"), "row number");
    assert_refused(read("30 5 6 7\n10 5 6 8\n20 4 6 7\n"), "row number");
    assert_refused(read("1 .5 .5 .5\n1 .1 .1 .1\n2 .2 .2 .2\n"), "x or a type");
    assert_refused(read("C 6.0 .5 .5 .5\nC 6.0 .1 .1 .1\n"), "x or a type");
}

#[test]
fn a_lattice_may_have_further_columns() {
    let points = read("0 0 0 .5\n0 0 1 .5\n1 0 0 .25\n").unwrap();
    assert_eq!(points, [[0.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]]);
}

#[test]
fn commas_that_could_all_mark_thousands_need_a_sign_that_they_do_not() {
    assert_eq!(read("1,250;2;3,500\n").unwrap(), [[1.25, 2.0, 3.5]]);
    assert_eq!(read("0,250\t2,000\t3,500\n").unwrap(), [[0.25, 2.0, 3.5]]);
    assert_refused(read("1,250\t2,000\t3,500\n"), "mark thousands");
    assert_refused(read("1,250\t999\t3,500\n"), "mark thousands");
    assert_refused(read("\"1,250\",\"2,000\",\"3,500\"\n"), "mark thousands");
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
    assert_refused(read("1\n1 2 3\n4 5 6\n"), "line 1: the count is 1, but 2 points");
    assert_refused(read("1 2 3\r\n\r\n4 5\r\n"), "line 3: it has 2 columns");
    assert_refused(read("1 2 3\nnan 5 6\n"), "line 2: \"nan\"");
    assert_refused(read("l.5 2 3\n4 5 6\n"), "line 1: \"l.5\"");
    assert_refused(read("#DIV/0!,2,3\n4,5,6\n"), "line 1: \"#DIV/0!\"");
    assert_refused(read("id,x,y,z\na,1,2,3\nTotal,1,2,3\n"), "line 3: a row of totals");
    assert_refused(read("a 1 2 3\nSum 1 2 3\n"), "line 2: a row of totals");
    assert_refused(read("0\n"), "no rows");
}

#[test]
fn what_is_ambiguous_is_refused() {
    assert_refused(read("0,5,1,5,2,5\n"), "decimal commas");
    assert_refused(read("x,y,z\n0,5,1,5,2,5\n"), "decimal commas");
    assert_refused(read("1,234;0.5;1\n"), "thousands");
    assert_refused(read("1 .5 .5 .5\n2 .1 .1 .1\n3 .2 .2 .2\n"), "row number");
    assert_refused(read("2\nwater\n8 .5 .5 .5\n1 .1 .1 .1\n"), "atomic number");
    assert_refused(read("0,1,2\n.5,.5,.5\n"), "the columns' numbers");
    assert_refused(read("id,x,y\n7,.5,.5\n"), "each coordinate");
    assert_refused(read("mass px py pz\n20.5 .5 .5 .5\n"), "which are the coordinates");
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
        assert!(read_named("sites", &bytes).unwrap() == many);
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
        read_named("a.npy", bytes)
    };
    assert_eq!(read("(2, 4)").unwrap(), [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]]);
    assert_refused(read("(4, 2)"), "not (n, 3)");
    assert_refused(read("(3, 100)"), "transpose");
}
