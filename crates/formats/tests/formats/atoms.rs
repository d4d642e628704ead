use gpuvision_formats::Result;
use gpuvision_formats::atoms::{self, Atoms, Columns, Labels, Trajectory, Wanted};
use gpuvision_formats::points::{self, Format};
use gpuvision_interface::{Cell, Kind};

use crate::{assert_refused, gzip, with_files};

const POINTS: [[f64; 3]; 2] = [[0.5, -1.0, 2.25], [3.0, 4.5, 5.0]];

/// Also checks that the file is a trajectory of that one frame, or of the same error.
pub(crate) fn read_as(name: &str, bytes: impl AsRef<[u8]>, wanted: &Wanted) -> Result<Atoms> {
    with_files(&[(name, bytes.as_ref())], |path| {
        let atoms = atoms::read(path, wanted);
        let frames: Result<Vec<_>> =
            Trajectory::open(path, wanted).and_then(|it| it.map(|frame| frame?.read()).collect());
        let expected = atoms.as_ref().map(|it| vec![it.clone()]).map_err(|it| it.to_string());
        assert_eq!(frames.map_err(|it| it.to_string()), expected);
        atoms
    })
}

pub(crate) fn wanted(columns: &str, radii: &str) -> Wanted {
    let radii = Some(radii.to_owned()).filter(|name| !name.is_empty());
    Wanted { columns: (!columns.is_empty()).then(|| columns.parse().unwrap()), radii }
}

/// Those of the first two rows.
pub(crate) fn cells(labels: &Option<Labels>) -> [Cell<'_>; 2] {
    [0, 1].map(|row| labels.as_ref().unwrap().cell(row))
}

#[test]
fn named_columns_are_read_from_a_file_of_any_name() {
    for (name, text) in [
        ("packing", "7 Cu ? 2.25 -1 0.5 0.1\n9 Fe ? 5 4.5 3 0\n"),
        ("a.dat", "\u{feff}Spheres of May\r\n# x y z\r\n7,Cu,,2.25,-1,0.5,0.1\r\n9,Fe,,5,4.5,3,0"),
        ("a.dump", "7;Cu;a b;2,25;-1;0,5;0,1\n9;Fe;c;5;4,5;3;0\n\n"),
        ("a.xyz", "2\n7 8 9\n7\tCu\t1\t2.25\t-1\t0.5\t0.1\n9\tFe\t1\t5\t4.5\t3\t0\n"),
    ] {
        let atoms = read_as(name, text, &wanted("id,species,-,z,y,x,r", "r")).expect(text);
        assert_eq!(atoms.positions, POINTS);
        assert_eq!(cells(&atoms.ids), [7, 9].map(Cell::Integer));
        assert_eq!(cells(&atoms.types), ["Cu", "Fe"].map(Cell::Text));
        assert_eq!(
            (atoms.radii, atoms.lattice, atoms.periodic),
            (Some(vec![0.1, 0.0]), None, None)
        );
    }
}

#[test]
fn rows_must_fit_the_named_columns() {
    let read = |text| read_as("a.txt", text, &wanted("id,x,y,z", ""));
    assert_refused(read("1 2 3\n4 5 6\n"), "line 1: it has 3 columns, but --columns has 4");
    assert_refused(read("1 2 3 4\n1 2 3 4 5\n"), "line 2: it has 5 columns");
    assert_refused(read("a NA NA NA\nb 1 2 3\n"), "line 1");
    assert_refused(read("a 1 2 3\n#b 1 2 3\n"), "line 2: it may be a comment");
    assert_refused(read("#a 1 2 3\nb 1 2 3\n"), "line 1: it may be a comment");
    assert_refused(read("a 1 2 3\nTotal 1 2 3\n"), "line 2: a row of totals");
    assert_refused(read("2\ntitle\na 1 2 3\n"), "line 1: the count is 2, but 1 rows");
    assert_refused(read("# nothing\n"), "no rows");
    for named in ["id,x,y,z\n1,2,3,4\n", "ITEM: TIMESTEP\n0\n", "1\nProperties=pos:R:3\n1 2 3\n"] {
        assert_refused(read(named), "leave out --columns");
    }
}

#[test]
fn columns_name_each_coordinate_and_nothing_twice() {
    assert!("-, X,y,-,z".parse::<Columns>().is_ok());
    for (list, cause) in [("x,y", "z is missing"), ("x,y,z,X", "twice"), ("x,,y,z", "empty")] {
        assert!(list.parse::<Columns>().unwrap_err().contains(cause), "{list}");
    }
}

#[test]
fn labels_are_integers_only_if_all_read_back_the_same() {
    let ids = |last: &str| {
        let text = "-9007199254740993 0 0 0\n".repeat(20_000) + last + " 0 0 0\n";
        read_as("a", text, &wanted("id,x,y,z", "")).unwrap().ids.unwrap()
    };
    let whole = ids("0");
    assert_eq!(whole.kind(), Kind::Integer);
    assert_eq!([19_999, 20_000].map(|row| whole.cell(row)), [-(1 << 53) - 1, 0].map(Cell::Integer));
    for word in ["007", "+7", "7.0", "é", "99999999999999999999"] {
        let words = ids(word);
        assert_eq!(words.kind(), Kind::Text);
        assert_eq!(
            [0, 20_000].map(|row| words.cell(row)),
            ["-9007199254740993", word].map(Cell::Text)
        );
    }
}

#[test]
fn radii_come_from_a_column_with_a_name() {
    let csv = "id,R,x,y,z\n7,0.1,0.5,-1,2.25\n9,2,3,4.5,5\n";
    let expected =
        Atoms { positions: POINTS.into(), radii: Some(vec![0.1, 2.0]), ..Atoms::default() };
    assert_eq!(read_as("a.csv", csv, &wanted("", "r")).unwrap(), expected);
    let unknown = "no column \"size\" for the radii, only";
    assert_refused(
        read_as("a.csv", csv, &wanted("", "size")),
        &format!("{unknown} id, R, x, y, z"),
    );
    assert_refused(
        read_as("a", "1 2 3 4", &wanted("x,y,z,-", "size")),
        &format!("{unknown} x, y, z"),
    );
    assert_refused(read_as("a", "1 2 3 4", &wanted("", "size")), "--columns");
    assert_refused(
        read_as("a", "1 2 3 -4", &wanted("x,y,z,r", "r")),
        "\"-4\" in column 4 is not a radius",
    );
}

#[test]
fn every_format_of_points_is_read_by_its_name_or_its_content() {
    let expected = Atoms { positions: POINTS.into(), ..Atoms::default() };
    for &(extension, format) in Format::EXTENSIONS {
        let (name, mut bytes) = (format!("a.{extension}"), Vec::new());
        points::write(&mut bytes, format, &POINTS).unwrap();
        assert_eq!(read_as(&name, &bytes, &Wanted::default()).unwrap(), expected);
        assert_eq!(read_as("a", gzip(&bytes), &Wanted::default()).unwrap(), expected);
        assert_refused(read_as(&name, &bytes, &wanted("", "size")), "size");
        assert!(atoms::is_sites_name(name.as_ref()) && !atoms::is_dump_name(name.as_ref()));
    }
    assert!(
        atoms::is_dump_name("a.LAMMPSTRJ.gz".as_ref()) && !atoms::is_sites_name("a.tet".as_ref())
    );
    assert_refused(read_as("a.dat", "1 2 3\n", &Wanted::default()), "not .dat");
    assert_refused(read_as("a.xyz", "", &Wanted::default()), "empty");
}
