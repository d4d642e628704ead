//! Samples that lie back to back along named axes, as in NIfTI, NRRD, NPY and Y4M.

use std::io::{Read, Seek};
use std::ops::Range;
use std::path::PathBuf;

use gpuvision_samples::{Samples, with_samples};
use ndarray::Array3;

use crate::error::{Error, Result};
use crate::model::{Axis, Geometry, Image, Part, Request, Scale, Unmixed, Volume, check_picture};
use crate::raster::{self, Dim, Kind, SampleType};
use crate::source::{Source, Stream};
use crate::wide_file::SHARED_READ_BYTES;

/// An array of which only the header has been read.
#[derive(Clone)]
pub(crate) struct Array {
    /// Slowest first.
    pub(crate) axes: Vec<(Axis, usize)>,
    /// The parts of a voxel's colour, which are faster still; 1 if it has none.
    pub(crate) components: usize,
    pub(crate) data: Data,
    pub(crate) scale: Option<Scale>,
    pub(crate) geometry: Geometry,
    /// The value of white, in a format that has one.
    pub(crate) full_scale: Option<f64>,
}

/// Where samples are, and how each is stored.
#[derive(Clone)]
pub(crate) struct Data {
    pub(crate) source: Source,
    pub(crate) start: u64,
    /// Whether gzip begins at `start`.
    pub(crate) gzipped: bool,
    /// The bytes from there to the first sample, once they are inflated.
    pub(crate) skip: u64,
    pub(crate) sample_type: SampleType,
    pub(crate) is_boolean: bool,
    pub(crate) big_endian: bool,
    /// The file, if it is not the header's.
    pub(crate) detached: Option<PathBuf>,
}

impl Data {
    /// Little-endian samples from the start of a source.
    pub(crate) fn new(source: Source, sample_type: SampleType) -> Self {
        let (gzipped, is_boolean, big_endian) = (false, false, false);
        Self {
            source,
            start: 0,
            gzipped,
            skip: 0,
            sample_type,
            is_boolean,
            big_endian,
            detached: None,
        }
    }

    pub(crate) fn of(samples: &Samples) -> Self {
        let bytes =
            with_samples!(samples, array => raster::little_endian(array.view()).into_owned());
        Self::new(bytes.into(), SampleType::of(samples))
    }

    /// Fills an array from the sample with this index on.
    pub(crate) fn read(&self, first: u64, dim: Dim) -> Result<Samples> {
        let len = raster::product(&[dim.0, dim.1, dim.2]);
        let is_like_video = self.sample_type == SampleType::new(Kind::Unsigned, 1)
            && len < SHARED_READ_BYTES as u64;
        let read = || {
            if is_like_video && !self.gzipped {
                let start = self.start.saturating_add(self.skip).saturating_add(first);
                let bytes = Array3::from_shape_vec(dim, self.source.part(start, len)?);
                return Ok(bytes.expect("the length is the shape's product").into());
            }
            let mut stream = self.stream(first)?;
            let len = raster::product(&[dim.0, dim.1, dim.2, self.sample_type.bytes]);
            raster::check_fits(len, stream.capacity)?;
            let samples = self.sample_type.read(&mut stream.reader, dim, self.big_endian)?;
            stream.finish().map(|()| samples)
        };
        let mut samples = read().map_err(|error| self.blamed(error))?;
        // Any byte but 0 is true, and an array from Pillow has 255.
        if let (true, Samples::U8(bytes)) = (self.is_boolean, &mut samples) {
            bytes.mapv_inplace(|byte| byte.min(1));
        }
        Ok(samples)
    }

    /// The samples within a range along each axis of an array of this shape, in memory.
    fn cut(&self, shape: &[usize], ranges: &[Range<usize>]) -> Result<Self> {
        let end = self.skip.saturating_add(self.bytes(raster::product(shape)));
        // The axes behind the last one that is cut lie back to back.
        let last = (0..shape.len()).rfind(|&axis| ranges[axis].len() < shape[axis]).unwrap_or(0);
        let step = |axis: usize| self.bytes(raster::product(&shape[axis + 1..]));
        let lens: Vec<_> = ranges.iter().map(Range::len).collect();
        let len = self.bytes(raster::product(&lens));
        let starts = ndarray::indices(&lens[..last]).into_iter().map(|index| {
            let at = |axis: usize| ranges[axis].start + if axis < last { index[axis] } else { 0 };
            (0..=last).map(|axis| at(axis) as u64 * step(axis)).sum::<u64>()
        });

        let mut stream = self.source.stream_from(self.start, self.gzipped)?;
        raster::check_fits(end, stream.capacity)?;
        let (mut bytes, mut file) = (raster::zeroed::<u8>(len)?, self.source.reader()?);
        let mut position = 0;
        file.seek_relative(self.start as i64)?;
        for (run, start) in bytes.chunks_mut(lens[last] * step(last) as usize).zip(starts) {
            let gap = self.skip + start - position;
            if self.gzipped {
                stream.skip(gap).and_then(|()| Ok(stream.reader.read_exact(run)?))?;
            } else {
                file.seek_relative(gap as i64).and_then(|()| file.read_exact(run))?;
            }
            position += gap + run.len() as u64;
        }
        stream.finish()?;
        Ok(Self { source: bytes.into(), start: 0, gzipped: false, skip: 0, ..self.clone() })
    }

    fn stream(&self, first: u64) -> Result<Stream> {
        let before = self.skip.saturating_add(self.bytes(first));
        let (seek, skip) = if self.gzipped { (0, before) } else { (before, 0) };
        let mut stream = self.source.stream_from(self.start.saturating_add(seek), self.gzipped)?;
        stream.skip(skip).map(|()| stream)
    }

    fn bytes(&self, samples: u64) -> u64 {
        samples.saturating_mul(self.sample_type.bytes as u64)
    }

    fn blamed(&self, error: Error) -> Error {
        self.detached.iter().fold(error, |error, path| error.in_companion(path))
    }
}

impl Array {
    /// One whose voxels have no size and no place.
    pub(crate) fn plain(axes: Vec<(Axis, usize)>, data: Data, full_scale: f64) -> Self {
        let geometry = Geometry::new([1.0; 3], None, axes.iter().all(|&(axis, _)| axis != Axis::Z));
        Self { axes, components: 1, data, scale: None, geometry, full_scale: Some(full_scale) }
    }

    pub(crate) fn len(&self, wanted: Axis) -> usize {
        self.axes.iter().find(|&&(axis, _)| axis == wanted).map_or(1, |&(_, len)| len)
    }

    /// The lengths of z, y and x.
    fn dim(&self) -> Result<Dim> {
        let [x, y, z] = [Axis::X, Axis::Y, Axis::Z].map(|axis| self.len(axis));
        raster::check_points(&[x, y, z]).map(|()| (z, y, x))
    }

    /// The samples of one frame.
    pub(crate) fn frame_len(&self) -> u64 {
        let within = self.axes.iter().filter(|(axis, _)| *axis != Axis::Frame);
        raster::product(&within.map(|&(_, len)| len).chain([self.components]).collect::<Vec<_>>())
    }

    /// Whether a mask is a picture. In a format with no white, one slice is still a volume.
    pub(crate) fn is_picture(&self) -> bool {
        self.full_scale.is_some()
            && check_picture(self.len(Axis::Z), self.len(Axis::Channel)).is_ok()
    }

    pub(crate) fn picture(&self, request: Request) -> Result<Image> {
        let (slices, height, width) = self.dim()?;
        let channels = self.len(Axis::Channel).saturating_mul(self.components);
        let frame = request.frame(self.len(Axis::Frame))?;
        check_picture(slices, channels)?;
        let samples = self.part(Some(frame), None, (height, width, channels))?;
        let stored = Volume { samples, scale: self.scale, geometry: Geometry::flat() };
        let image = Image::new(stored.with_scale_applied().samples);
        Ok(Image { full_scale: self.full_scale.unwrap_or(image.full_scale), ..image })
    }

    pub(crate) fn unmixed(&self, mut request: Request) -> Result<Unmixed> {
        let whole = (self.len(Axis::Z), self.len(Axis::Y), self.len(Axis::X));
        let part = Part::new(whole, request.selection.roi)?;
        let (frame, mut channel) = (request.frame(self.len(Axis::Frame))?, 0);
        if self.components == 1 || self.len(Axis::Channel) != 1 {
            channel = request.channel(self.len(Axis::Channel))?;
            request.selection.channel = None;
        }
        let (depth, height, width) = part.dim();
        let dim = (depth, height * width, self.components);
        let pixels = match part.is_whole() {
            true => self.part(Some(frame), Some(channel), dim)?,
            false => self.cut(part, frame, channel)?.part(None, None, dim)?,
        };
        let pixels = request.pick_channel(pixels, true)?;
        Ok(Unmixed { scale: self.scale, ..part.holding(pixels, self.geometry.clone()) })
    }

    /// A part of one channel of one frame, for which no more memory is taken than it needs.
    fn cut(&self, part: Part, frame: usize, channel: usize) -> Result<Self> {
        let range = |axis| {
            let index = if axis == Axis::Frame { frame } else { channel };
            part.range(axis).unwrap_or(index..index + 1)
        };
        let axes = self.axes.iter().map(|&(axis, len)| (len, range(axis)));
        let (shape, ranges): (Vec<_>, Vec<_>) =
            axes.chain([(self.components, 0..self.components)]).unzip();
        let data = self.data.cut(&shape, &ranges).map_err(|error| self.data.blamed(error))?;
        let axes = self.axes.iter().map(|&(axis, _)| (axis, range(axis).len())).collect();
        Ok(Self { axes, data, ..self.clone() })
    }

    /// The samples of one frame or all and one channel or all, in the order of [`Axis`], as `dim`.
    /// Only what the slowest axes leave is read.
    fn part(&self, frame: Option<usize>, channel: Option<usize>, dim: Dim) -> Result<Samples> {
        let picked = |&(axis, len): &(Axis, usize)| match axis {
            _ if len == 1 => Some(0),
            Axis::Frame => frame,
            Axis::Channel => channel,
            _ => None,
        };
        let outer = self.axes.iter().map_while(|axis| Some((picked(axis)?, axis.1)));
        let (passed, block) = outer.fold((0, 0_u64), |(passed, block), (index, len)| {
            (passed + 1, block.saturating_mul(len as u64).saturating_add(index as u64))
        });
        let inner = [&self.axes[passed..], &[(Axis::Channel, self.components)]].concat();
        let shape: Vec<_> = inner.iter().map(|&(_, len)| len).collect();
        let mut order: Vec<_> = (0..inner.len()).collect();
        order.sort_by_key(|&position| inner[position].0);

        let len = raster::product(&shape);
        let row = self.data.read(block.saturating_mul(len), (1, 1, len as usize))?;
        with_samples!(row, row => {
            let mut all = row.into_shape_with_order(shape).expect("the row has the shape's product");
            for (position, axis) in self.axes[passed..].iter().enumerate() {
                picked(axis).inspect(|&index| all.collapse_axis(ndarray::Axis(position), index));
            }
            raster::into_raster_order(all.permuted_axes(order), dim)
        })
    }

    /// Each frame as an array of its own.
    pub(crate) fn into_frames(mut self) -> Result<Frames> {
        let count = self.len(Axis::Frame);
        let is_slowest = self.axes.iter().find(|(_, len)| *len != 1) == Some(&(Axis::Frame, count));
        match self.dim() {
            // A part may be cut from a frame that stays in its file.
            Err(Error::Points(_)) if is_slowest && !self.data.gzipped => {}
            checked => checked.map(drop)?,
        }
        if !is_slowest {
            let dim = (count, 1, self.frame_len() as usize);
            self.data = Data::of(&self.part(None, None, dim)?);
            self.axes.sort();
        }
        self.axes.retain(|&(axis, _)| axis != Axis::Frame);
        let inflating = self.data.gzipped.then(|| self.data.stream(0)).transpose()?;
        Ok(Frames { first: self, inflating, next: 0, count })
    }
}

/// The frames of an array whose slowest axis is time.
pub(crate) struct Frames {
    first: Array,
    /// Gzip has to be read in order.
    inflating: Option<Stream>,
    next: usize,
    pub(crate) count: usize,
}

impl Frames {
    pub(crate) fn has_more(&self) -> bool {
        self.next < self.count
    }

    pub(crate) fn next(&mut self) -> Result<Option<Array>> {
        let data = self.has_more().then(|| self.next_data()).transpose();
        let data = data.map_err(|error| self.first.data.blamed(error))?;
        Ok(data.map(|data| Array { data, ..self.first.clone() }))
    }

    fn next_data(&mut self) -> Result<Data> {
        self.next += 1;
        let whole = self.first.data.clone();
        let len = whole.bytes(self.first.frame_len());
        let Some(stream) = &mut self.inflating else {
            let end = whole.skip.saturating_add(len.saturating_mul(self.next as u64));
            let is_there = whole.start.saturating_add(end) <= whole.source.len();
            return is_there.then(|| Data { skip: end - len, ..whole }).ok_or(Error::Cut);
        };
        let source = stream.split_off(len)?;
        self.inflating.take_if(|_| self.next == self.count).map_or(Ok(()), Stream::finish)?;
        Ok(Data { source, start: 0, gzipped: false, skip: 0, ..whole })
    }
}
