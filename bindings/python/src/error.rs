//! The facade's errors as Python's exceptions.

use noiseloom::Error;
use pyo3::exceptions::PyMemoryError;
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(noiseloom.errors, ArtifactError);
import_exception!(noiseloom.errors, CompileError);
import_exception!(noiseloom.errors, FileError);
import_exception!(noiseloom.errors, GraphError);
import_exception!(noiseloom.errors, RegionError);
import_exception!(noiseloom.errors, RequestError);

fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Graph(_) | Error::Build(_) | Error::Keyword(_) => GraphError::new_err(message),
        Error::File(error) => {
            let path = error.path().map(std::path::Path::to_owned);
            FileError::new_err((message, path, error.line(), error.column()))
        }
        Error::Artifact(_) => ArtifactError::new_err(message),
        Error::Compile(_) => CompileError::new_err(message),
        Error::Region(_) | Error::Projection(_) | Error::Range(_) => RegionError::new_err(message),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        _ => RequestError::new_err(message),
    }
}

/// A result whose error can be raised.
pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| exception(error.into()))
    }
}
