//! Codes and messages, and the guard that keeps panics on this side.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use noiseloom::Error;
use noiseloom::vulkan::GpuError;

use crate::argument::c_string;

/// How a call ended. A later release may add codes.
pub type NoiseloomStatus = u32;
/// It succeeded.
pub const NOISELOOM_STATUS_OK: NoiseloomStatus = 0;
/// A pointer is NULL.
pub const NOISELOOM_STATUS_NULL_POINTER: NoiseloomStatus = 1;
/// A buffer has too little room for the result.
pub const NOISELOOM_STATUS_BUFFER_TOO_SMALL: NoiseloomStatus = 2;
/// Text is not UTF-8.
pub const NOISELOOM_STATUS_BAD_UTF8: NoiseloomStatus = 3;
/// A constant is unknown, or a size, region, ray or other part of a request is not valid.
pub const NOISELOOM_STATUS_BAD_ARGUMENT: NoiseloomStatus = 4;
/// A node, a name, a parameter's value or data is wrong, or the graph cannot be compiled.
pub const NOISELOOM_STATUS_BAD_GRAPH: NoiseloomStatus = 5;
/// A stack file, an artifact or a brick payload cannot be read or written.
pub const NOISELOOM_STATUS_BAD_FILE: NoiseloomStatus = 6;
/// There is no memory for bricks, a mesh or scattered points.
pub const NOISELOOM_STATUS_OUT_OF_MEMORY: NoiseloomStatus = 7;
/// Vulkan has failed, or cannot take the request.
pub const NOISELOOM_STATUS_VULKAN: NoiseloomStatus = 8;
/// The Vulkan device was lost. Nothing that was made on it can be used again.
pub const NOISELOOM_STATUS_DEVICE_LOST: NoiseloomStatus = 9;
/// Noiseloom has a bug. The call's buffers may be partly written.
pub const NOISELOOM_STATUS_INTERNAL: NoiseloomStatus = 10;

/// Why a call fails. It is boxed so that results fit in registers.
pub(crate) struct Failure(Box<(NoiseloomStatus, String)>);

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    pub fn new(status: NoiseloomStatus, message: impl Display) -> Self {
        Self(Box::new((status, message.to_string())))
    }

    #[cold]
    pub fn argument(message: impl Display) -> Self {
        Self::new(NOISELOOM_STATUS_BAD_ARGUMENT, message)
    }

    /// The argument `name` has a value that is none of its type's constants.
    #[cold]
    pub fn constant(name: &str, type_name: &str, value: u32) -> Self {
        Self::argument(format_args!("`{name}` is {value}, which is no {type_name}"))
    }

    #[cold]
    fn of_panic(payload: &(dyn Any + Send)) -> Self {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(payload.downcast_ref().copied()).unwrap_or("a panic");
        Self::new(NOISELOOM_STATUS_INTERNAL, format_args!("Noiseloom has a bug: {cause}"))
    }

    #[cold]
    fn report(self) -> NoiseloomStatus {
        let (status, message) = *self.0;
        // A thread that is ending has no place for the message any more.
        LAST_ERROR.try_with(|last| last.replace(c_string(&message))).ok();
        status
    }
}

impl<E: Into<Error>> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        let error = error.into();
        let status = match error {
            Error::Graph(_) | Error::Build(_) | Error::Compile(_) => NOISELOOM_STATUS_BAD_GRAPH,
            Error::File(_) | Error::Artifact(_) | Error::Decode(_) => NOISELOOM_STATUS_BAD_FILE,
            Error::OutOfMemory { .. } => NOISELOOM_STATUS_OUT_OF_MEMORY,
            Error::Gpu(GpuError::DeviceLost) => NOISELOOM_STATUS_DEVICE_LOST,
            Error::Gpu(GpuError::TooSmall { .. }) => NOISELOOM_STATUS_BUFFER_TOO_SMALL,
            Error::Gpu(_) => NOISELOOM_STATUS_VULKAN,
            _ => NOISELOOM_STATUS_BAD_ARGUMENT,
        };
        Self::new(status, error)
    }
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of a call.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result<()>) -> NoiseloomStatus {
    // Handles are immutable, so a panic leaves none half changed.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => NOISELOOM_STATUS_OK,
        Ok(Err(failure)) => failure.report(),
        Err(payload) => Failure::of_panic(&*payload).report(),
    }
}

/// Frees a handle.
pub(crate) fn free<T>(handle: Option<Box<T>>) {
    guard(|| {
        drop(handle);
        Ok(())
    });
}

/// The message of this thread's last failed call, or "" if there was none. It lives until the next
/// call on this thread fails, or the thread ends.
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "1.0.0".
#[unsafe(no_mangle)]
pub extern "C" fn noiseloom_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_code_and_a_message() {
        let message = || LAST_ERROR.with_borrow(CString::clone);
        assert_eq!(guard(|| panic!("plain")), NOISELOOM_STATUS_INTERNAL);
        assert_eq!(message(), c"Noiseloom has a bug: plain");
        let index = std::hint::black_box(7);
        assert_eq!(guard(|| panic!("at {index}")), NOISELOOM_STATUS_INTERNAL);
        assert_eq!(message(), c"Noiseloom has a bug: at 7");
        assert_eq!(guard(|| std::panic::panic_any(index)), NOISELOOM_STATUS_INTERNAL);
    }
}
