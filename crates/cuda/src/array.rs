//! A result that stays where it was computed.

use std::io::{self, Write};

use bytemuck::cast_slice;
use gpuvision_samples::{Dim, Sample};
use ndarray::{Array3, ArrayView3};

use crate::view::{OnGpu, Place};
use crate::{Buffer, Device, Result, Stream, View};

/// An array of three axes in raster order, on the device that computed it: a GPU, or the CPU.
pub struct DeviceArray<T> {
    values: Values<T>,
    dim: Dim,
}

enum Values<T> {
    Host(Vec<T>),
    Gpu(Buffer<T>),
}

impl<T: Sample> DeviceArray<T> {
    /// Panics unless `dim` spans the values.
    #[doc(hidden)]
    pub fn on_host(values: Vec<T>, dim: Dim) -> Self {
        assert_eq!(values.len(), dim.0 * dim.1 * dim.2);
        Self { values: Values::Host(values), dim }
    }

    /// Panics unless `dim` spans the values.
    #[doc(hidden)]
    pub fn on_gpu(values: Buffer<T>, dim: Dim) -> Self {
        assert_eq!(values.len(), dim.0 * dim.1 * dim.2);
        Self { values: Values::Gpu(values), dim }
    }

    /// The lengths of the three axes, slowest first.
    pub fn dim(&self) -> (usize, usize, usize) {
        self.dim
    }

    /// Where it lies.
    pub fn device(&self) -> Device {
        self.view().device()
    }

    /// The address of its first value, if that is on a GPU. It holds until the array is dropped,
    /// which frees the memory in the order of the stream that computed it.
    pub fn address(&self) -> Option<u64> {
        match &self.values {
            Values::Host(_) => None,
            Values::Gpu(buffer) => Some(buffer.ptr().address()),
        }
    }

    /// The array as the input of another run.
    pub fn view(&self) -> View<'_> {
        match &self.values {
            Values::Host(values) => {
                ArrayView3::from_shape(self.dim, values).expect("it spans them").into()
            }
            Values::Gpu(buffer) => View(Place::Gpu(OnGpu {
                gpu: buffer.gpu(),
                address: buffer.ptr().address(),
                sample_type: T::TYPE,
                dim: self.dim.into(),
                strides: OnGpu::raster_strides(self.dim.into()),
            })),
        }
    }

    /// The array on the host. One that is there already is not copied.
    pub fn download(self) -> Result<Array3<T>> {
        let values = match self.values {
            Values::Host(values) => values,
            Values::Gpu(buffer) => buffer.download()?,
        };
        Ok(Array3::from_shape_vec(self.dim, values).expect("it spans them"))
    }

    /// Copies the values to the host. Panics unless `to` is as long.
    #[doc(hidden)]
    pub fn copy_to(&self, to: &mut [T]) -> Result<()> {
        match &self.values {
            Values::Host(values) => {
                to.copy_from_slice(values);
                Ok(())
            }
            Values::Gpu(buffer) => {
                assert_eq!(buffer.len(), to.len());
                buffer.read(0, to)
            }
        }
    }

    /// The values, if they lie on the host.
    #[doc(hidden)]
    pub fn host_values(&self) -> Option<&[T]> {
        match &self.values {
            Values::Host(values) => Some(values),
            Values::Gpu(_) => None,
        }
    }

    /// Moves it to the host.
    #[doc(hidden)]
    pub fn bring_down(&mut self) -> Result<()> {
        if let Values::Gpu(buffer) = &self.values {
            self.values = Values::Host(buffer.download()?);
        }
        Ok(())
    }

    /// Writes the values' bytes. From a GPU, each piece is written while the next comes down, and
    /// the host never holds the whole.
    #[doc(hidden)]
    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        match &self.values {
            Values::Host(values) => out.write_all(cast_slice(values)),
            // SAFETY: the range is the buffer's.
            Values::Gpu(buffer) => unsafe {
                buffer.gpu().stream_down(buffer.ptr().address(), buffer.bytes(), |piece| {
                    out.write_all(piece)
                })
            },
        }
    }

    /// Puts the values in the stream's output, unless they were computed there. Panics if it has
    /// none of their size.
    #[doc(hidden)]
    pub fn into_output(self, Stream(gpu): &Stream) -> Result<()> {
        let (address, bytes) = gpu.output.expect("the stream has an output");
        assert_eq!(bytes, self.view().bytes());
        if self.address() == Some(address) {
            return Ok(());
        }
        let values = self.download()?.into_raw_vec_and_offset().0;
        // SAFETY: whoever gave the output vouches for it.
        unsafe { gpu.copy_up(address, &[cast_slice(&values)]) }.and(gpu.wait())
    }
}
