use gpuvision_formats::Result;
use gpuvision_formats::atoms::{Atoms, Lattice, Wanted};
use gpuvision_interface::Cell;

use crate::atoms::{cells, read_as, wanted};
use crate::{assert_refused, gzip};

pub(crate) const DUMP: &str = "\
ITEM: TIMESTEP
500
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS pp fs pp
-1 3
0 2
1e1 11
ITEM: ATOMS element type x y z c_r[1] id
Cu 2 0.5 0.25 1 0.125 8589934593
Fe 1 0 1.5 -1 0.25 4
";
const BOUNDS: &str = "pp fs pp\n-1 3\n0 2\n1e1 11";

fn read(text: impl AsRef<[u8]>) -> Result<Atoms> {
    read_as("a.dump", text, &Wanted::default())
}

#[test]
fn a_dump_gives_its_box_labels_and_radii() {
    let atoms = read_as("a.lammpstrj", DUMP, &wanted("", "c_r[1]")).unwrap();
    assert_eq!(atoms.positions, [[0.5, 0.25, 1.0], [0.0, 1.5, -1.0]]);
    let vectors = [[4.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 1.0]];
    assert_eq!(atoms.lattice, Some(Lattice { origin: [-1.0, 0.0, 10.0], vectors }));
    assert_eq!(atoms.periodic, Some([true, false, true]));
    assert_eq!(cells(&atoms.ids), [(1 << 33) + 1, 4].map(Cell::Integer));
    assert_eq!(cells(&atoms.types), [2, 1].map(Cell::Integer));
    assert_eq!(atoms.radii.unwrap(), [0.125, 0.25]);

    let bare = read(DUMP.replace(" pp fs pp", "").replace("type", "q").replace(" id", " mol"));
    let bare = bare.unwrap();
    assert_eq!(cells(&bare.types), ["Cu", "Fe"].map(Cell::Text));
    assert_eq!((bare.periodic, bare.ids, bare.radii), (Some([true; 3]), None, None));
}

#[test]
fn scaled_coordinates_are_fractions_of_a_tilted_box() {
    let vectors = [[4.0, 0.0, 0.0], [-1.0, 2.0, 0.0], [0.5, -0.25, 1.0]];
    for bounds in [
        "xy xz yz pp pp ff\n-2 3.5 -1\n-0.25 2 0.5\n10 11 -0.25",
        "abc origin pp pp ff\n4 0 0 -1\n-1 2 0 0\n0.5 -0.25 1 10",
    ] {
        for names in ["xs ys zs", "xsu ysu zsu", "xsu ysu zs"] {
            let atoms = read(DUMP.replace(BOUNDS, bounds).replace("x y z", names)).unwrap();
            assert_eq!(atoms.lattice, Some(Lattice { origin: [-1.0, 0.0, 10.0], vectors }));
            assert_eq!(atoms.periodic, Some([true, true, false]));
            assert_eq!(atoms.positions, [[1.25, 0.25, 11.0], [-3.0, 3.25, 9.0]]);
        }
    }
}

#[test]
fn every_way_of_saving_gives_the_same_atoms() {
    let clean = read(DUMP).unwrap();
    for text in [
        format!("ITEM: UNITS\nmetal\nITEM: TIME\n0.5\n{DUMP}"),
        format!("\u{feff}{}\r\n\r\n", DUMP.replace('\n', " \r\n")),
        format!("# melt\n\n{}# the end", DUMP.replace('\n', "\n\n# note\n")),
        DUMP.replace('\n', "\r").replace(' ', "\t"),
        DUMP.replace("x y z", "xu yu zu").trim_end().into(),
    ] {
        assert_eq!(read(&text).expect(&text), clean);
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{DUMP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for name in ["a.dump.gz", "melt", "dump.melt", "a.txt"] {
        assert_eq!(read_as(name, gzip(&utf16), &Wanted::default()).expect(name), clean);
    }
}

#[test]
fn a_broken_dump_is_refused_with_the_line() {
    for (old, new, cause) in [
        ("\n2\n", "\n3\n", "line 4: the count is 3, but 2 rows follow"),
        ("\n2\n", "\n1\n", "line 4: the count is 1, but 2 rows follow"),
        ("\n2\n", "\n18446744073709551615\n", "but 2 rows follow"),
        ("\n2\n", "\n-2\n", "line 4: \"-2\" is not a count"),
        ("OF ATOMS", "OF ENTRIES", "line 3: this is a dump of ENTRIES"),
        ("ITEM: NUMBER OF ATOMS\n", "", "line 8: no ITEM: NUMBER OF ATOMS"),
        ("BOX BOUNDS", "BOX", "line 9: no ITEM: BOX BOUNDS"),
        ("pp fs pp", "pp pp", "line 5: the box needs three flags"),
        ("pp fs pp", "xy xz yz", "line 6: it has 2 columns, but this box needs 3"),
        ("-1 3", "3 -1", "line 5: these bounds enclose no box"),
        ("-1 3", "-1e308 1e308", "line 5: these bounds enclose no box"),
        ("0 2\n", "0 nan\n", "line 7: \"nan\""),
        ("x y z", "x y vz", "line 9: it names no x y z"),
        ("1.5", "-nan", "line 11: \"-nan\" in column 4"),
        ("0.25 4", "4", "line 11: it has 6 columns, but ITEM: ATOMS has 7"),
        ("ITEM: TIMESTEP", "melt", "no LAMMPS text dump"),
    ] {
        assert_refused(read(DUMP.replace(old, new)), cause);
    }
    assert_refused(read(DUMP.replace("x y z", "xs ys zs").replace("1.5", "1e308")), "not finite");
    let head = DUMP.split("Cu").next().unwrap();
    assert_refused(read(head.replace("\n2\n", "\n0\n")), "line 4: the frame has no atoms");
    let columns = "only element, type, x, y, z, c_r[1], id";
    assert_refused(read_as("a.dump", DUMP, &wanted("", "radius")), columns);
}
