use gpuvision_formats::Result;
use gpuvision_formats::atoms::{Atoms, Lattice, Wanted};
use gpuvision_interface::Cell;

use crate::assert_refused;
use crate::atoms::{cells, read_as, wanted};

const VECTORS: [[f64; 3]; 3] = [[2.0, 0.0, 0.0], [0.5, 3.0, 0.0], [0.0, -1.0, 4.0]];
const LATTICE: &str = "Lattice=\"2 0 0 0.5 3 0 0 -1 4\"";

fn titled(title: &str) -> Result<Atoms> {
    read_as("a.xyz", format!("2\n{title}\nC 0.5 -1 2.25\nNa 3 4.5 5\n"), &Wanted::default())
}

#[test]
fn the_title_gives_the_box_and_the_columns() {
    let text = format!(
        "2\nTime=0.5 {LATTICE} Properties=forces:R:3:id:I:1:pos:R:3:species:S:1:r:R:1 \
         pbc=\"F T T\" Origin=\"-3 0.5 10\"\n9 8 7 100 0.5 -1 2.25 Fe 0.1\n9 8 7 99 3 0.45D+01 5 C 2d0\n"
    );
    let atoms = read_as("a.extxyz", &text, &wanted("", "r")).unwrap();
    assert_eq!(atoms.positions, [[0.5, -1.0, 2.25], [3.0, 4.5, 5.0]]);
    assert_eq!(atoms.lattice, Some(Lattice { origin: [-3.0, 0.5, 10.0], vectors: VECTORS }));
    assert_eq!(atoms.periodic, Some([false, true, true]));
    assert_eq!(cells(&atoms.ids), [100, 99].map(Cell::Integer));
    assert_eq!(cells(&atoms.types), ["Fe", "C"].map(Cell::Text));
    assert_eq!(atoms.radii.unwrap(), [0.1, 2.0]);
    assert_refused(read_as("a.xyz", text, &wanted("", "forces")), "only id, species, r");
}

#[test]
fn a_lattice_alone_wraps_and_may_be_spelt_in_many_ways() {
    let clean = titled(LATTICE).unwrap();
    assert_eq!(clean.lattice, Some(Lattice { origin: [0.0; 3], vectors: VECTORS }));
    assert_eq!(clean.periodic, Some([true; 3]));
    assert_eq!(cells(&clean.types), ["C", "Na"].map(Cell::Text));
    for title in [
        "Lattice = [[2, 0, 0], [0.5, 3, 0], [0, -1, 4]] pbc=[T, True, true]",
        "relaxed \"Lattice\"={2 0 0 .5 3 0 0 -1 4}\tProperties=\"species:S:1:pos:R:3\"",
        "note=\"a \\\" Lattice=1\" lattice='2 0 0 5d-1 3 0 0 -1 4' PBC=\"1 1 1\" empty=",
    ] {
        assert_eq!(titled(title).expect(title), clean);
    }
    let wide = format!("2\n{LATTICE}\nC 0.5 -1 2.25 7\nNa 3 4.5 5 7\n");
    assert_eq!(read_as("a", wide, &Wanted::default()).unwrap(), clean);
}

#[test]
fn properties_alone_give_no_box() {
    let atoms = titled("Properties=species:S:1:pos:R:3").unwrap();
    assert_eq!((atoms.lattice, atoms.periodic, atoms.types.is_some()), (None, None, true));
}

#[test]
fn a_broken_title_is_refused() {
    for (title, cause) in [
        ("Lattice=\"1 2 3 4\"", "line 2: Lattice needs nine"),
        ("Lattice=\"1 0 0 0 1 0 0 0 nan\"", "Lattice needs nine"),
        ("Lattice=\"1 0 0 0 1 0 0 0 1", "Lattice needs nine"),
        ("Lattice=\"1 1 1\" Origin=0", "Origin needs three"),
        ("Lattice=\"1 1 1\" pbc=\"T T\"", "pbc needs three"),
        ("Properties=species:S:1:pos:R", "Properties must be like"),
        ("Properties=a:R:18446744073709551615:pos:R:3", "Properties must be like"),
        ("Properties=species:S:1:place:R:3", "no pos"),
        ("Properties=pos:R:3", "line 3: it has 4 columns, but Properties has 3"),
        ("Properties=pos:R:3:a:R:999999999999", "line 3: it has 4 columns"),
        ("Alloy\nLattice=\"1 1 1\"", "line 3: only the count of atoms may come before"),
    ] {
        assert_refused(titled(title), cause);
    }
}
