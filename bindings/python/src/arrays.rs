//! NumPy arrays, borrowed as slices.

use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadwriteArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::error::RequestError;

/// Borrows an `out` argument, which must have this shape or be flat.
///
/// Until it is dropped, no other call can borrow the same memory, on any thread.
pub fn borrow_out<'py, T: Element>(
    out: &Bound<'py, PyAny>,
    shape: &[usize],
) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    let Ok(array) = out.cast::<PyArrayDyn<T>>() else {
        let found = match out.cast::<PyUntypedArray>() {
            Ok(array) => format!("one of {}", array.dtype()),
            Err(_) => format!("a {}", out.get_type().name()?),
        };
        let expected = T::get_dtype(out.py());
        return Err(PyTypeError::new_err(format!(
            "out must be an array of {expected}, not {found}"
        )));
    };
    if array.ndim() != 1 && array.shape() != shape {
        let found = array.shape();
        return Err(RequestError::new_err(format!(
            "out must have the shape {shape:?}, not {found:?}"
        )));
    }
    if !(array.is_c_contiguous() && array.is_aligned()) {
        return Err(RequestError::new_err("out must be contiguous in C order, and aligned"));
    }
    // Empty views of one array have one address, and would count as overlapping.
    let stand_in = array.is_empty().then(|| PyArrayDyn::zeros(out.py(), array.shape(), false));
    stand_in.as_ref().unwrap_or(array).try_readwrite().map_err(|error| {
        RequestError::new_err(format!("out must be writable, and in use nowhere else: {error}"))
    })
}

/// The memory of each borrowed array.
pub fn slices<'a, T: Element>(
    arrays: &'a mut [PyReadwriteArrayDyn<'_, T>],
) -> PyResult<Vec<&'a mut [T]>> {
    arrays.iter_mut().map(|array| Ok(array.as_slice_mut()?)).collect()
}

/// Borrows an input, unless another thread is writing to it.
pub fn borrow_input<'py, T: Element>(
    array: &Bound<'py, PyArrayDyn<T>>,
) -> PyResult<numpy::PyReadonlyArrayDyn<'py, T>> {
    array.try_readonly().map_err(|error| {
        RequestError::new_err(format!("an input must not be another call's out: {error}"))
    })
}
