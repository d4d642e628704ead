//! One picture or volume, opened now and read on any thread.

use std::path::{Path, PathBuf};

use gpuvision_samples::{MAX_POINTS, Samples, with_samples};

use crate::content::{Content, Opened, read_picture};
use crate::error::{Result, invalid};
use crate::folder::{self, Folder};
use crate::model::{Axis, Geometry, Image, Purpose, Request, Selection, Volume};
use crate::raster::{self, SampleType};
use crate::zarr::{self, is_zarr};
use crate::{nifti, nrrd};

/// A file, a Zarr, a folder of slices or one frame of any. Each method is for the [`Purpose`] that it
/// names.
pub struct Input {
    pub(crate) place: Place,
    pub(crate) request: Request,
}

pub(crate) enum Place {
    File(Content),
    Slices(Vec<PathBuf>),
    /// One frame of a folder.
    Member(PathBuf),
}

/// Stored values, of which some are foreground.
pub struct Mask {
    /// Its samples are indexed `(z, y, x)` in a volume, where a colour is `0xRRGGBB`.
    pub image: Image,
    /// Whether the file has more than one slice.
    pub is_volume: bool,
    /// Whether its samples stand for colours in that way, and so have no order.
    pub has_colour_codes: bool,
    /// Where the voxels lie.
    pub geometry: Geometry,
}

/// Reads a volume of [`Purpose::Intensities`].
pub fn read_volume(path: &Path, selection: Selection) -> Result<Volume> {
    Input::open(path, Request { selection, purpose: Purpose::Intensities })?.volume()
}

/// The other files that are opened for this path.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    if is_folder(path) && is_zarr(path) {
        return zarr::enclosing(path);
    }
    folder::list_slices(path).unwrap_or_else(|_| {
        nifti::companion(path).or_else(|| nrrd::companion(path)).into_iter().collect()
    })
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path != Path::new("-") && path.is_dir()
}

impl Input {
    /// Recognises a file by its content. If it has several frames, the request must pick one.
    pub fn open(path: &Path, request: Request) -> Result<Self> {
        if !is_folder(path) {
            let (content, request) = Opened::new(path, request)?.select(request)?;
            return Ok(Self { place: Place::File(content), request });
        }
        let place = match Folder::open(path, request)? {
            Folder::Whole(content) => Place::File(content),
            Folder::Slices(paths) => Place::Slices(paths),
            Folder::Frames(mut paths) => {
                Place::Member(paths.swap_remove(request.frame(paths.len())?))
            }
        };
        Ok(Self { place, request })
    }

    /// How many samples it has, if its header has told.
    pub fn samples(&self) -> Option<u64> {
        match &self.place {
            Place::File(Content::Picture(encoded)) => encoded.samples,
            Place::File(Content::Array(array)) => Some(array.frame_len()),
            Place::File(Content::Stack(stack)) => Some(stack.frame_len()),
            Place::File(Content::Store(store)) => {
                let (depth, height, width) = store.part(self.request).ok()?.dim();
                Some(raster::product(&[depth, height, width, store.len(Axis::Channel)]))
            }
            Place::Slices(_) | Place::Member(_) => None,
        }
    }

    /// [`Purpose::Picture`].
    pub fn picture(&self) -> Result<Image> {
        match &self.place {
            Place::File(content) => content.picture(self.request).map(|(image, _)| image),
            Place::Slices(_) => Err(invalid!("a folder of slices is not a picture")),
            Place::Member(path) => in_member(path, self.request, Self::picture),
        }
    }

    /// [`Purpose::Intensities`], where colour becomes luma unless a channel is selected; or labels,
    /// with any scale applied, where palette indices stay indices and a colour becomes `0xRRGGBB`.
    pub fn volume(&self) -> Result<Volume> {
        let volume = self.read(self.request)?;
        Ok(if self.request.wants_names() { volume.with_scale_applied() } else { volume })
    }

    /// [`Purpose::Channels`]. A colour has three, and alpha is one more.
    pub fn channels(&self) -> Result<Vec<Volume>> {
        let read = |channel| {
            let selection = Selection { channel, ..self.request.selection };
            self.read(Request { selection, ..self.request })
        };
        read(None).map(|only| vec![only]).or_else(|error| match error.channels() {
            Some(count) => (0..count).map(Some).map(read).collect(),
            None => Err(error),
        })
    }

    /// [`Purpose::Mask`].
    pub fn mask(&self) -> Result<Mask> {
        // White is given where a file may have other bits than its samples' type.
        let (is_picture, full_scale, geometry) = match &self.place {
            Place::File(Content::Picture(_)) => (true, None, Geometry::flat()),
            Place::File(Content::Array(array)) => {
                // A picture is read whole before it is cut, and a volume of one slice is not.
                let is_huge_part =
                    self.request.selection.roi.is_some() && array.frame_len() > MAX_POINTS;
                (array.is_picture() && !is_huge_part, array.full_scale, Geometry::flat())
            }
            Place::File(Content::Stack(stack)) => {
                (stack.is_picture(), stack.full_scale(), stack.geometry())
            }
            Place::File(Content::Store(store)) => {
                (store.is_picture(), Some(store.full_scale()), Geometry::flat())
            }
            Place::Slices(paths) => (
                false,
                read_picture(&paths[0]).ok().map(|slice| slice.full_scale),
                Geometry::flat(),
            ),
            Place::Member(path) => return in_member(path, self.request, Self::mask),
        };
        if let (Place::File(content), true) =
            (&self.place, is_picture && self.request.prefers_picture())
        {
            let (image, part) = content.picture(self.request)?;
            let geometry = geometry.of_part(part);
            return Ok(Mask { image, is_volume: false, has_colour_codes: false, geometry });
        }

        let volume = self.read(self.request)?;
        let full_scale = full_scale.filter(|_| volume.scale.is_none());
        let Volume { mut samples, geometry, .. } = volume.with_scale_applied();
        let (depth, height, width) = samples.dim();
        let is_volume = geometry.whole_dim().map_or(depth, |(slices, ..)| slices) > 1;
        if !is_volume {
            samples = with_samples!(samples, array => raster::into_raster_order(array, (height, width, 1))?);
        }
        let of_type = SampleType::of(&samples).full_scale();
        let has_colour_codes = full_scale == Some(255.0) && matches!(samples, Samples::U32(_));
        let image = Image {
            full_scale: full_scale.map_or(of_type, |white| white.min(of_type)),
            ..Image::new(samples)
        };
        Ok(Mask { image, is_volume, has_colour_codes, geometry })
    }

    fn read(&self, request: Request) -> Result<Volume> {
        match &self.place {
            Place::File(content) => request.mix(content.unmixed(request)?),
            Place::Slices(paths) => request.mix(folder::read_slices(paths, request)?),
            Place::Member(path) => in_member(path, request, |it| it.read(it.request)),
        }
    }
}

/// Reads one picture of a folder as if it had been named.
fn in_member<T>(path: &Path, request: Request, read: impl Fn(&Input) -> Result<T>) -> Result<T> {
    let selection = Selection { frame: None, axes: None, ..request.selection };
    let member = Input::open(path, Request { selection, ..request });
    member.and_then(|member| read(&member)).map_err(|error| error.in_companion(path))
}
