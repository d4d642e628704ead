//! Arrays that come in, as views.

use gpuvision_cuda::{Stream, View};
use gpuvision_memory::ADVICE;
use gpuvision_samples::Axis::Frame;
use gpuvision_samples::{Axes, MAX_POINTS, Sample, SampleType};
use ndarray::{ArrayView3, Axis};
use numpy::{
    Element, PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::failure::{raised, wrong_value};
use crate::keywords::Keywords;
use crate::layout::{Form, Layout};

/// A function of `gpuvision/_arrays.py`.
pub(crate) fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let module =
        MODULE.get_or_try_init(py, || py.import("gpuvision._arrays").map(Bound::unbind))?;
    module.bind(py).getattr(name)
}

/// An array that is borrowed for the length of a call.
pub(crate) struct Array<'py> {
    /// What the caller gave.
    pub(crate) given: Bound<'py, PyAny>,
    pub(crate) layout: Layout,
    is_boolean: bool,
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
    fn view(&self, layout: &Layout, frame: usize) -> View<'_>;
}

impl<T: Sample + Element> HostArray for PyReadonlyArrayDyn<'_, T> {
    fn view(&self, layout: &Layout, frame: usize) -> View<'_> {
        let mut array = self.as_array();
        layout.position(Frame).inspect(|&time| array.collapse_axis(Axis(time), frame));
        let viewed = layout.viewed().map(|axis| {
            layout.position(axis).unwrap_or_else(|| {
                array.insert_axis_inplace(Axis(array.ndim()));
                array.ndim() - 1
            })
        });
        let others = (0..array.ndim()).filter(|position| !viewed.contains(position));
        let mut array = array.permuted_axes(others.chain(viewed).collect::<Vec<_>>());
        (3..array.ndim()).for_each(|_| array.index_axis_inplace(Axis(0), 0));
        let array: ArrayView3<T> = array.into_dimensionality().expect("three are left");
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
        Self::laid_out(name, given, |shape| usual_layout(name, form, shape))
    }

    fn laid_out(
        name: &str,
        given: Bound<'py, PyAny>,
        lay_out: impl FnOnce(&[usize]) -> PyResult<Layout>,
    ) -> PyResult<Self> {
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
        let (shown, layout) = (|| shown(&shape), lay_out(&shape)?);
        match layout.points() {
            _ if shape.contains(&0) => {
                Err(wrong_value(name, format!("its shape is {}, which is empty", shown())))
            }
            ..=MAX_POINTS => Ok(Self { given, layout, is_boolean, memory }),
            _ => Err(PyMemoryError::new_err(format!(
                "`{name}`: {} is over 2^32 - 1 points; {ADVICE}",
                shown()
            ))),
        }
    }

    /// Another array, which is laid over this one and must have its shape, or that of one frame.
    pub(crate) fn overlay(&self, name: &str, given: Bound<'py, PyAny>) -> PyResult<Self> {
        Self::laid_out(name, given, |shape| {
            let layouts = [self.layout.clone(), self.layout.without(Frame)];
            layouts.into_iter().find(|layout| layout.shape() == shape).ok_or_else(|| {
                let (own, wanted) = (shown(shape), shown(&self.layout.shape()));
                wrong_value(
                    name,
                    format!("its shape is {own}, and the first argument's is {wanted}"),
                )
            })
        })
    }

    pub(crate) fn has_frames(&self) -> bool {
        self.layout.position(Frame).is_some()
    }

    /// Each frame; an array that has none is one.
    pub(crate) fn frames(&self) -> Vec<View<'_>> {
        (0..self.layout.len(Frame)).map(|frame| self.frame(frame)).collect()
    }

    pub(crate) fn view(&self) -> View<'_> {
        self.frame(0)
    }

    /// An array that has no frames serves for all. Panics if it has too few.
    pub(crate) fn frame(&self, frame: usize) -> View<'_> {
        let layout = &self.layout;
        match &self.memory {
            Memory::Host(array) => array.view(layout, frame),
            Memory::Gpu(array, sample_type, stream) => {
                assert!(!self.has_frames() || frame < layout.len(Frame));
                let stride =
                    |axis| layout.position(axis).map_or(0, |position| array.strides[position]);
                let offset = frame as isize * stride(Frame) * sample_type.size() as isize;
                let address = array.address.wrapping_add_signed(offset as i64);
                let (dim, strides) =
                    (layout.viewed().map(|it| layout.len(it)), layout.viewed().map(stride));
                // SAFETY: this is how its library describes it, and `_owner` keeps the memory.
                unsafe { View::on_gpu(stream, address, *sample_type, dim.into(), strides) }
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

fn usual_layout(name: &str, form: Form, shape: &[usize]) -> PyResult<Layout> {
    let unfit = |wanted| wrong_value(name, format!("its shape is {}, not {wanted}", shown(shape)));
    Layout::usual(form, shape).map_err(unfit)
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

    pub(crate) fn first_array(&self, name: &str, form: Form) -> PyResult<Array<'py>> {
        Array::laid_out(name, self.object(name)?, |shape| self.first_layout(name, form, shape))
    }

    /// That of a function's first argument, whose axes `axes` may name.
    pub(crate) fn first_layout(&self, name: &str, form: Form, shape: &[usize]) -> PyResult<Layout> {
        let Some(letters) = self.get::<Option<String>>("axes")? else {
            return usual_layout(name, form, shape);
        };
        let unfit = |cause: &str| wrong_value("axes", format!("{letters} will not do: {cause}"));
        let axes: Axes = letters.parse().map_err(unfit)?;
        Layout::named(form, &axes, shape).map_err(|cause| unfit(&cause))
    }

    pub(crate) fn array_if_given(&self, name: &str, form: Form) -> PyResult<Option<Array<'py>>> {
        self.optional(name, |keywords, name| keywords.array(name, form))
    }
}
