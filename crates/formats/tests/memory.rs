//! Gzipped text takes memory for what it holds, not for its length. This is a program of its own,
//! since the peak that it looks at is the whole process's.

use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use gpuvision_formats::{Result, atoms, homography, list, mesh, numbers};

const FILLER_MB: usize = 64;

const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n\
                   property float z\n";
const GMSH: &str = "$Nodes\n1\n1 0 0 0\n$EndNodes\n$Elements\n1\n1 4 0 1 1 1 1\n$EndElements\n";
const VTK: &str = "POINTS 1 float 0 0 0\nCELLS 1 5 4 0 0 0 0\nCELL_TYPES 1 10\n";
const VTU: &str = r#"<UnstructuredGrid><Piece NumberOfPoints="1" NumberOfCells="1">
    <Points><DataArray>0 0 0</DataArray></Points><Cells>
    <DataArray Name="connectivity">0 0 0 0</DataArray><DataArray Name="offsets">4</DataArray>
    <DataArray Name="types">10</DataArray></Cells></Piece></UnstructuredGrid></VTKFile>"#;

/// How many points, numbers, names or tets a file has.
type Count = fn(&Path) -> Result<usize>;

/// The two halves of a file with one thing in it, in each format.
fn files() -> [(&'static str, &'static str, &'static str, Count); 11] {
    let tets: Count = |path| Ok(mesh::read(path)?.tets.len());
    let points: Count = |path| Ok(atoms::read(path, &Default::default())?.positions.len());
    [
        ("a.csv.gz", "x,y,z\n", "1,2,3\n", points),
        ("a.ply.gz", PLY, "end_header\n1 2 3\n", points),
        ("a.xyz.gz", "1\nProperties=pos:R:3\n", "1 2 3\n", |path| {
            let frames = atoms::Trajectory::open(path, &Default::default())?;
            frames.map(|frame| Ok(frame?.read()?.positions.len())).sum()
        }),
        ("weights.gz", "weight\n", "1\n", |path| Ok(numbers::read(path)?.len())),
        ("matrix.gz", "1 0 0\n", "0 1 0\n0 0 1\n", |path| homography::read(path).map(|_| 1)),
        ("list.gz", "", "a.png\n", |path| Ok(list::read(path)?.paths().count())),
        ("a.tet.gz", "1 vertices 1 tets\n0 0 0\n", "0 0 0 0\n", tets),
        (
            "a.mesh.gz",
            "MeshVersionFormatted 2\n",
            "Vertices 1 0 0 0 0 Tetrahedra 1 1 1 1 1 0",
            tets,
        ),
        ("a.msh.gz", "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n", GMSH, tets),
        ("a.vtk.gz", "# vtk DataFile\n\nASCII\nDATASET UNSTRUCTURED_GRID\n", VTK, tets),
        ("a.vtu.gz", "<VTKFile>", VTU, tets),
    ]
}

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn peak_mb() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let kilobytes = status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap();
    kilobytes.parse::<usize>().unwrap() / 1000
}

#[test]
fn blank_lines_are_passed_and_a_huge_line_is_refused_in_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    let filler = |megabyte: String| gzip(&megabyte).repeat(FILLER_MB);
    let blank_lines = filler((" ".repeat(99) + "\n").repeat(10_000));
    let huge_line = filler("x".repeat(1_000_000));
    for (name, head, tail, count) in files() {
        let read = |filler: &[u8]| {
            let path = folder.path().join(name);
            std::fs::write(&path, [&gzip(head), filler, &gzip(tail)].concat()).unwrap();
            count(&path)
        };
        assert_eq!(read(&blank_lines).expect(name), 1, "{name}");
        let refusal = read(&huge_line).expect_err(name).to_string();
        assert!(refusal.contains(" MB "), "{name}: {refusal}");
        assert!(peak_mb() < FILLER_MB / 2, "{name} took {} MB", peak_mb());
    }
}
