//! Decodes the chunks that a box of an array touches, on all threads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gpuvision_samples::{MAX_POINTS, Samples};
use ndarray::{ArrayViewD, ArrayViewMut3, Axis, Ix3, Slice};
use serde_json::Value;
use zarrs::array::{
    Array, ArrayBytes, ArrayMetadata, ArrayShardedExt, ArrayShardedReadableExt,
    ArrayShardedReadableExtCache, CodecOptions,
};
use zarrs::filesystem::FilesystemStore;
use zarrs::plugin::ExtensionName;

use crate::error::{Error, Result, contain_panics, invalid, one_line};
use crate::raster::{self, Dim, Kind, SampleType};

/// A shard's index takes 16 bytes for each of its chunks.
const MAX_CHUNKS_IN_SHARD: u64 = 1 << 26;

/// A smaller volume is not worth asking the system about.
const SMALL_BYTES: u64 = 64 << 20;

/// An array of which only the metadata has been read.
pub(super) struct Chunks {
    folder: PathBuf,
    array: Array<FilesystemStore>,
    /// Of the pieces that are compressed one by one, which a shard holds several of.
    chunk_shape: Vec<usize>,
    pub(super) sample_type: SampleType,
    pub(super) is_boolean: bool,
}

/// The array's axis that z, y and x each run along. A picture has none for z.
pub(super) type Positions = [Option<usize>; 3];

impl Chunks {
    pub(super) fn open(folder: &Path, metadata: Value) -> Result<Self> {
        let storage = Arc::new(FilesystemStore::new(folder).map_err(unreadable)?);
        contain_panics(|| {
            let array = Array::new_with_metadata(storage, "/", parse(metadata)?);
            Self::new(folder, array.map_err(unreadable)?)
        })
    }

    fn new(folder: &Path, array: Array<FilesystemStore>) -> Result<Self> {
        let name = array.data_type().name_v3().unwrap_or_default();
        let kind = match name.trim_end_matches(|letter: char| letter.is_ascii_digit()) {
            "uint" | "bool" => Some(Kind::Unsigned),
            "int" => Some(Kind::Signed),
            "float" => Some(Kind::Float),
            _ => None,
        };
        let (kind, bytes) = (kind.zip(array.data_type().fixed_size()))
            .filter(|(_, bytes)| name == "bool" || name.ends_with(&(8 * bytes).to_string()))
            .ok_or_else(|| invalid!("its type, {name}, is not a boolean, integer or float"))?;

        let stored = array.chunk_shape_usize(&vec![0; array.dimensionality()]);
        let stored = stored.map_err(unreadable)?;
        let chunk_shape: Vec<_> = match array.effective_subchunk_shape() {
            Some(inner) => inner.iter().map(|len| len.get() as usize).collect(),
            None => stored.clone(),
        };
        let divides = |(shard, chunk): (&usize, &usize)| shard.is_multiple_of(*chunk);
        if stored.len() != chunk_shape.len() || !stored.iter().zip(&chunk_shape).all(divides) {
            return Err(invalid!(
                "its shards of {stored:?} are not whole chunks of {chunk_shape:?}"
            ));
        }
        let samples = raster::product(&chunk_shape);
        if samples > MAX_POINTS || raster::product(&stored) / samples > MAX_CHUNKS_IN_SHARD {
            return Err(invalid!("its chunks or shards, of {stored:?}, are too large"));
        }
        let (sample_type, is_boolean) = (SampleType::new(kind, bytes), name == "bool");
        Ok(Self { folder: folder.to_owned(), array, chunk_shape, sample_type, is_boolean })
    }

    pub(super) fn shape(&self) -> Vec<usize> {
        self.array.shape().iter().map(|&len| len as usize).collect()
    }

    /// The box of this size whose first sample has the indices `start`.
    pub(super) fn read(&self, start: &[usize], positions: Positions, dim: Dim) -> Result<Samples> {
        // No file's size vouches for the volume's, and the system would lend pages that it lacks.
        let bytes = raster::product(&[dim.0, dim.1, dim.2, self.sample_type.bytes]);
        if bytes > SMALL_BYTES {
            if bytes > gpuvision_memory::free_bytes() {
                return Err(Error::Memory(bytes));
            }
            // Each chunk passes through buffers of its own, as each frame of a video does.
            gpuvision_memory::keep_freed_frames();
        }
        let indices = ArrayShardedReadableExtCache::new(&self.array);
        let reader = Reader { chunks: self, positions, indices };
        self.sample_type.filled(dim, |zeros| match self.sample_type.bytes {
            1 => reader.fill(view_of::<1>(zeros, dim), start),
            2 => reader.fill(view_of::<2>(zeros, dim), start),
            4 => reader.fill(view_of::<4>(zeros, dim), start),
            _ => reader.fill(view_of::<8>(zeros, dim), start),
        })
    }
}

fn parse(metadata: Value) -> Result<ArrayMetadata> {
    if metadata["zarr_format"] == 2 {
        return serde_json::from_value(metadata).map(ArrayMetadata::V2).map_err(unreadable);
    }
    let metadata: zarrs::array::ArrayMetadataV3 =
        serde_json::from_value(metadata).map_err(unreadable)?;
    let unknown = metadata.additional_fields.iter().find(|(_, field)| field.must_understand());
    match (unknown, metadata.chunk_grid.name()) {
        (Some((name, _)), _) => Err(invalid!("it needs the extension {name:?} to be understood")),
        (None, "regular") => Ok(ArrayMetadata::V3(metadata)),
        (None, grid) => Err(invalid!("its grid of chunks is {grid:?}, and not regular")),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    invalid!("not a readable Zarr array: {}", one_line(cause))
}

fn view_of<const N: usize>(bytes: &mut [u8], dim: Dim) -> ArrayViewMut3<'_, [u8; N]> {
    ArrayViewMut3::from_shape(dim, bytes.as_chunks_mut().0).expect("it was made for this shape")
}

struct Reader<'a> {
    chunks: &'a Chunks,
    positions: Positions,
    /// Those of the shards, so that each is read once.
    indices: ArrayShardedReadableExtCache,
}

impl Reader<'_> {
    /// Halves the box at the seams between chunks, until each piece lies in one.
    fn fill<const N: usize>(&self, out: ArrayViewMut3<[u8; N]>, start: &[usize]) -> Result<()> {
        let middle_seam = |axis: usize| {
            let at = self.positions[axis]?;
            let side = self.chunks.chunk_shape[at];
            let (first, last) = (start[at] / side, (start[at] + out.shape()[axis] - 1) / side);
            (first < last).then(|| (axis, at, (first + (last - first).div_ceil(2)) * side))
        };
        let Some((axis, at, seam)) = (0..3).find_map(middle_seam) else {
            return self.copy_chunk(out, start);
        };
        let (before, after) = out.split_at(Axis(axis), seam - start[at]);
        let mut later = start.to_vec();
        later[at] = seam;
        let (first, second) = rayon::join(|| self.fill(before, start), || self.fill(after, &later));
        first.and(second)
    }

    /// Decodes the whole chunk, since `zarrs` would inflate a Blosc block again for each row of a
    /// part.
    fn copy_chunk<const N: usize>(
        &self,
        mut out: ArrayViewMut3<[u8; N]>,
        start: &[usize],
    ) -> Result<()> {
        let Chunks { array, chunk_shape, .. } = self.chunks;
        let index: Vec<_> =
            start.iter().zip(chunk_shape).map(|(at, side)| (at / side) as u64).collect();
        let decoded = self.check_link(start).and_then(|()| contain_panics(|| self.decode(&index)));
        let Some(bytes) = decoded.map_err(|error| self.blamed(error, start))? else {
            let fill = array.fill_value().as_ne_bytes().as_chunks().0[0];
            // Pages that stay untouched take no memory.
            if fill != [0; N] {
                out.fill(fill);
            }
            return Ok(());
        };

        let chunk = ArrayViewD::from_shape(&chunk_shape[..], bytes.as_chunks().0);
        let mut chunk = chunk.map_err(|_| self.blamed(Error::Cut, start))?;
        chunk.slice_each_axis_inplace(|axis| {
            let at = axis.axis.index();
            let along = self.positions.iter().position(|&it| it == Some(at));
            let first = start[at] % chunk_shape[at];
            Slice::from(first..first + along.map_or(1, |axis| out.shape()[axis]))
        });
        // The axes of space go last, behind the others and a spare one, which all have one index.
        let mut order: Vec<_> = (0..=start.len()).collect();
        order.sort_by_key(|&at| self.positions.iter().position(|&it| it == Some(at)));
        let mut chunk = chunk.insert_axis(Axis(start.len())).permuted_axes(order);
        while chunk.ndim() > 3 {
            chunk.index_axis_inplace(Axis(0), 0);
        }
        out.assign(&chunk.into_dimensionality::<Ix3>().expect("three axes are left"));
        Ok(())
    }

    /// In native byte order. A chunk that has no file is `None`.
    fn decode(&self, index: &[u64]) -> Result<Option<Vec<u8>>> {
        let (array, options) = (&self.chunks.array, CodecOptions::default());
        let decoded: Result<Option<ArrayBytes>, _> = match array.is_sharded() {
            true => array.retrieve_subchunk_opt(&self.indices, index, &options).map(Some),
            false => array.retrieve_chunk_if_exists_opt(index, &options),
        };
        let damaged = |cause| invalid!("it cannot be decoded: {}", one_line(cause));
        let fixed = decoded.map_err(damaged)?.map(|bytes| bytes.into_fixed().map_err(unreadable));
        Ok(fixed.transpose()?.map(Into::into))
    }

    /// git-annex leaves such a link for a chunk that was not fetched, and `zarrs` takes it for none.
    fn check_link(&self, sample: &[usize]) -> Result<()> {
        match self.file_of(sample).map(|file| self.chunks.folder.join(file)) {
            Some(path) if path.is_symlink() && !path.exists() => {
                Err(invalid!("it is a link to a file that is missing"))
            }
            _ => Ok(()),
        }
    }

    fn blamed(&self, error: Error, sample: &[usize]) -> Error {
        match self.file_of(sample) {
            Some(file) => error.in_member(format!("chunk {file}")),
            None => error,
        }
    }

    fn file_of(&self, sample: &[usize]) -> Option<String> {
        let array = &self.chunks.array;
        let sample: Vec<_> = sample.iter().map(|&at| at as u64).collect();
        Some(array.chunk_key(&array.chunk_grid().chunk_indices(&sample).ok()??).to_string())
    }
}
