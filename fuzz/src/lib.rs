//! What the fuzz targets share. A reader may give any error, but must not panic, hang or take
//! memory that the file does not account for.

use std::path::Path;

use gpuvision_formats::labels::{self, Format};
use gpuvision_formats::volume::{Roi, Selection};
use gpuvision_formats::{Film, Input, Purpose, Request, mesh, surface};

/// Parts an input into the two files of a format that has two.
const SEPARATOR: &[u8] = b"\n=====\n";

/// Saves files in a folder of their own, and has `read` read each.
pub fn with_files(files: &[(&str, &[u8])], mut read: impl FnMut(&Path)) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    files.iter().for_each(|(name, _)| read(&folder.path().join(name)));
}

/// The input's two files, if it has two.
pub fn split(data: &[u8]) -> Option<(&[u8], &[u8])> {
    let at = data.windows(SEPARATOR.len()).position(|window| window == SEPARATOR)?;
    Some((&data[..at], &data[at + SEPARATOR.len()..]))
}

/// Reads a mesh with and without a field, and checks what the algorithms rely on.
pub fn read_mesh(path: &Path) {
    let Ok(mesh) = mesh::read(path) else { return };
    check_corners(&mesh.vertices, mesh.tets.as_flattened());
    if let Ok((mesh, field)) = mesh::read_with_field(path, "density") {
        assert_eq!(field.len(), mesh.vertices.len());
        assert!(field.iter().all(|value| value.is_finite()));
    }
}

/// Reads a surface, and checks what the algorithms rely on.
pub fn read_surface(path: &Path) {
    let Ok(surface) = surface::read(path) else { return };
    check_corners(&surface.vertices, surface.triangles.as_flattened());
}

fn check_corners(vertices: &[[f64; 3]], corners: &[u32]) {
    assert!(vertices.as_flattened().iter().all(|value| value.is_finite()));
    assert!(!corners.is_empty() && corners.iter().all(|&at| (at as usize) < vertices.len()));
}

/// Reads a volume in each way, and carries its geometry into other formats.
pub fn read_volume(path: &Path) {
    // A NRRD header may name any file on the machine.
    if gpuvision_formats::companions(path).iter().any(|other| other.parent() != path.parent()) {
        return;
    }
    read_frames(path);
    read_part(path, Selection::default());
    let _ = Input::open(path, Purpose::Overlay.of_whole()).and_then(|it| it.volume());
    for (frame, channel) in [(Some(0), None), (None, Some(1)), (Some(1), Some(0))] {
        let Ok(found) = gpuvision_formats::read_volume(path, Selection { frame, channel, ..Selection::default() }) else { continue };
        let (depth, height, width) = found.samples.dim();
        assert!(depth * height * width > 0);
        let regions = ndarray::Array3::zeros((depth.min(2), 1, 1));
        for format in [Format::Nifti, Format::Tiff, Format::OmeTiff] {
            let _ = format.caveat(&found.geometry);
            let _ = labels::write(std::io::sink(), format, regions.view(), &found.geometry);
        }
    }
}

/// Reads a few voxels, and carries their place into other formats.
pub fn read_part(path: &Path, selection: Selection) {
    let roi = Some(Roi::Solid { corner: [1, 1, 0], size: [2, 1, 1] });
    let Ok(found) = gpuvision_formats::read_volume(path, Selection { roi, ..selection }) else { return };
    assert_eq!(found.samples.dim(), (1, 1, 2));
    let regions = ndarray::Array3::ones((1, 1, 2));
    labels::write(std::io::sink(), Format::Nifti, regions.view(), &found.geometry).unwrap();
    labels::write_zarr(|_, _| Ok(()), regions.view(), &found.geometry).unwrap();
}

/// Reads the first frames as pictures, masks and volumes, by the file's axes and by others.
pub fn read_frames(path: &Path) {
    let readers: [(_, fn(&Input)); 3] = [
        (Purpose::Picture, |frame| drop(frame.picture())),
        (Purpose::Mask, |frame| drop(frame.mask())),
        (Purpose::Channels, |frame| drop(frame.channels())),
    ];
    for axes in ["", "yxt", "ctyx"] {
        let selection = Selection { axes: axes.parse().ok(), ..Selection::default() };
        for (purpose, read) in readers {
            let film = Film::open(path, Request { selection, purpose });
            film.into_iter().flatten().flatten().take(3).for_each(|frame| read(&frame));
        }
    }
}
