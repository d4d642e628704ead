//! Arrays that come in, as views.

use gpuvision_cuda::{Stream, View};
use gpuvision_memory::ADVICE;
use gpuvision_samples::{MAX_POINTS, Sample, SampleType};
use ndarray::{ArrayView3, Axis};
use numpy::{
    Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::failure::{raised, wrong_value};
use crate::keywords::Keywords;

/// A function of `gpuvision/_arrays.py`.
pub(crate) fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module =
        MODULE.get_or_try_init(py, || py.import("gpuvision._arrays").map(Bound::unbind))?;
    module.bind(py).getattr(name)
}

/// What an array must be.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// `(z, y, x)` or `(y, x)`.
    Volume,
    /// `(y, x, channel)` or `(y, x)`.
    Picture,
    /// `(z, y, x)`, or `(y, x)` as a picture of one channel.
    Mask,
    /// `(n, columns)`.
    Rows(usize),
    /// `(n,)`.
    List,
}

impl Form {
    /// Where to add axes of length 1 to make three, or else what the shape should be.
    fn new_axes(self, shape: &[usize]) -> Result<&'static [usize], String> {
        match (self, shape) {
            (Self::Volume | Self::Mask, [_, _, _]) | (Self::Picture, [_, _, 1..=4]) => Ok(&[]),
            (Self::Volume, [_, _]) => Ok(&[0]),
            (Self::Picture | Self::Mask, [_, _]) => Ok(&[2]),
            (Self::Rows(wanted), &[_, columns]) if columns == wanted => Ok(&[0]),
            (Self::List, [_]) => Ok(&[0, 0]),
            (Self::Volume | Self::Mask, _) => Err("(z, y, x) or (y, x)".to_owned()),
            (Self::Picture, _) => Err("(y, x), or (y, x, channel) with 1 to 4 channels".to_owned()),
            (Self::Rows(wanted), _) => Err(format!("(n, {wanted})")),
            (Self::List, _) => Err("(n,)".to_owned()),
        }
    }
}

/// An array that is borrowed for the length of a call.
pub(crate) struct Array<'py> {
    /// What the caller gave.
    pub(crate) given: Bound<'py, PyAny>,
    pub(crate) shape: Vec<usize>,
    is_boolean: bool,
    new_axes: &'static [usize],
    memory: Memory<'py>,
}

enum Memory<'py> {
    Host(Box<dyn HostArray + 'py>),
    Gpu(OnGpu<'py>, SampleType, Stream),
}

/// `OnGpu` in `_arrays.py`.
#[derive(FromPyObject)]
struct OnGpu<'py> {
    #[pyo3(attribute("owner"))]
    _owner: Bound<'py, PyAny>,
    address: u64,
    shape: Vec<usize>,
    strides: Vec<isize>,
    gpu: u32,
    stream: usize,
}

trait HostArray {
    fn view(&self, new_axes: &[usize]) -> View<'_>;
}

impl<T: Sample + Element> HostArray for PyReadonlyArrayDyn<'_, T> {
    fn view(&self, new_axes: &[usize]) -> View<'_> {
        let array =
            new_axes.iter().fold(self.as_array(), |array, &axis| array.insert_axis(Axis(axis)));
        let array: ArrayView3<T> = array.into_dimensionality().expect("the new axes make three");
        array.into()
    }
}

type Borrow = for<'py> fn(&Bound<'py, PyAny>) -> PyResult<Box<dyn HostArray + 'py>>;

fn borrow<'py, T: Sample + Element>(
    array: &Bound<'py, PyAny>,
) -> PyResult<Box<dyn HostArray + 'py>> {
    Ok(Box::new(array.cast::<PyArrayDyn<T>>()?.try_readonly()?))
}

/// The names that NumPy gives the types.
const TYPES: [(&str, SampleType, Borrow); 10] = [
    ("uint8", SampleType::U8, borrow::<u8>),
    ("int8", SampleType::I8, borrow::<i8>),
    ("uint16", SampleType::U16, borrow::<u16>),
    ("int16", SampleType::I16, borrow::<i16>),
    ("uint32", SampleType::U32, borrow::<u32>),
    ("int32", SampleType::I32, borrow::<i32>),
    ("uint64", SampleType::U64, borrow::<u64>),
    ("int64", SampleType::I64, borrow::<i64>),
    ("float32", SampleType::F32, borrow::<f32>),
    ("float64", SampleType::F64, borrow::<f64>),
];

impl<'py> Array<'py> {
    pub(crate) fn take(name: &str, given: Bound<'py, PyAny>, form: Form) -> PyResult<Self> {
        let py = given.py();
        let (taken, dtype): (Bound<PyAny>, String) =
            helper(py, "take")?.call1((name, &given))?.extract()?;
        let is_boolean = dtype == "bool";
        let known =
            TYPES.iter().find(|(known, ..)| *known == if is_boolean { "uint8" } else { &dtype });
        let not_real =
            || PyTypeError::new_err(format!("`{name}`: {dtype} is not a real or boolean type"));
        let &(_, sample_type, borrow) = known.ok_or_else(not_real)?;

        let (shape, memory) = match taken.cast::<PyUntypedArray>() {
            Ok(array) => (array.shape().to_vec(), Memory::Host(borrow(&taken)?)),
            Err(_) => {
                let array: OnGpu = taken.extract()?;
                let (gpu, handle) = (array.gpu, array.stream);
                // SAFETY: it is the current stream of the array's library, which holds it meanwhile.
                let stream =
                    py.detach(|| unsafe { Stream::from_raw(gpu, handle as _) }).map_err(raised)?;
                if !array.address.is_multiple_of(sample_type.size() as u64) {
                    return Err(wrong_value(name, "its samples are not aligned; copy it"));
                }
                (array.shape.clone(), Memory::Gpu(array, sample_type, stream))
            }
        };
        let shown = || shown(&shape);
        let new_axes = form.new_axes(&shape);
        let new_axes = new_axes.map_err(|wanted| {
            wrong_value(name, format!("its shape is {}, not {wanted}", shown()))
        })?;
        let axes = if matches!(form, Form::Volume | Form::Mask) { 3 } else { 2 };
        match shape.iter().take(axes).map(|&length| length as u64).product() {
            0 => Err(wrong_value(name, format!("its shape is {}, which is empty", shown()))),
            1..=MAX_POINTS => Ok(Self { given, shape, is_boolean, new_axes, memory }),
            _ => Err(PyMemoryError::new_err(format!(
                "`{name}`: {} is over 2^32 - 1 points; {ADVICE}",
                shown()
            ))),
        }
    }

    /// Another array, which is laid over this volume or picture and must have its shape.
    pub(crate) fn overlay(&self, name: &str, given: Bound<'py, PyAny>) -> PyResult<Self> {
        let array = Self::take(name, given, Form::Volume)?;
        if array.shape != self.shape {
            let (own, wanted) = (shown(&array.shape), shown(&self.shape));
            return Err(wrong_value(
                name,
                format!("its shape is {own}, and the first argument's is {wanted}"),
            ));
        }
        Ok(array)
    }

    pub(crate) fn view(&self) -> View<'_> {
        match &self.memory {
            Memory::Host(array) => array.view(self.new_axes),
            Memory::Gpu(array, sample_type, stream) => {
                let (mut shape, mut strides) = (array.shape.clone(), array.strides.clone());
                for &axis in self.new_axes {
                    shape.insert(axis, 1);
                    strides.insert(axis, 0);
                }
                let (dim, strides) =
                    ((shape[0], shape[1], shape[2]), [0, 1, 2].map(|axis| strides[axis]));
                // SAFETY: this is how its library describes it, and `_owner` keeps the memory.
                unsafe { View::on_gpu(stream, array.address, *sample_type, dim, strides) }
            }
        }
    }

    /// The stream in which it is ready, if it lies on a GPU.
    pub(crate) fn stream(&self) -> Option<&Stream> {
        match &self.memory {
            Memory::Host(_) => None,
            Memory::Gpu(.., stream) => Some(stream),
        }
    }

    /// The value of white.
    pub(crate) fn full_scale(&self) -> f64 {
        if self.is_boolean { 1.0 } else { self.view().sample_type().full_scale() }
    }
}

/// A shape as Python prints it.
fn shown(shape: &[usize]) -> String {
    let lengths: Vec<_> = shape.iter().map(usize::to_string).collect();
    format!("({}{})", lengths.join(", "), if shape.len() == 1 { "," } else { "" })
}

impl<'py> Keywords<'py> {
    pub(crate) fn array(&self, name: &str, form: Form) -> PyResult<Array<'py>> {
        Array::take(name, self.object(name)?, form)
    }

    pub(crate) fn array_if_given(&self, name: &str, form: Form) -> PyResult<Option<Array<'py>>> {
        self.optional(name, |keywords, name| keywords.array(name, form))
    }
}
