//! Checks on what a caller passes. Each takes the argument's name, for its message.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::slice;

use crate::status::{
    Failure, NOISELOOM_STATUS_BAD_UTF8, NOISELOOM_STATUS_BUFFER_TOO_SMALL,
    NOISELOOM_STATUS_NULL_POINTER, NoiseloomStatus, Result, guard,
};

/// A pointer that must not be null.
#[inline(always)]
pub fn given<T>(pointer: Option<T>, name: &str) -> Result<T> {
    pointer.ok_or_else(|| null(name))
}

#[cold]
fn null(name: &str) -> Failure {
    Failure::new(NOISELOOM_STATUS_NULL_POINTER, format_args!("`{name}` is NULL"))
}

/// Runs the body of a call that has one result, and writes that to `out`.
#[inline(always)]
pub fn giving<T>(
    out: Option<&mut MaybeUninit<T>>,
    body: impl FnOnce() -> Result<T>,
) -> NoiseloomStatus {
    guard(|| {
        let out = given(out, "out")?;
        out.write(body()?);
        Ok(())
    })
}

/// The start of an array that could exist.
#[inline(always)]
fn start<T>(pointer: *const T, length: usize, name: &str) -> Result<NonNull<T>> {
    if length == 0 {
        return Ok(NonNull::dangling());
    }
    let start = given(NonNull::new(pointer.cast_mut()), name)?;
    if start.is_aligned() && length <= isize::MAX as usize / size_of::<T>() {
        return Ok(start);
    }
    Err(impossible(start, length, name))
}

#[cold]
fn impossible<T>(start: NonNull<T>, length: usize, name: &str) -> Failure {
    Failure::argument(match start.is_aligned() {
        true => format!("`{name}` cannot have {length} elements, which no memory holds"),
        false => format!("`{name}` must be aligned to {} bytes", align_of::<T>()),
    })
}

/// An array to read.
///
/// # Safety
///
/// Unless it is refused, `pointer` must lead to `length` elements that stay as they are.
#[inline(always)]
pub unsafe fn array<'a, T>(pointer: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts(start(pointer, length, name)?.as_ptr(), length) })
}

/// The first `needed` elements of an array to write.
///
/// # Safety
///
/// Unless it is refused, `pointer` must lead to `capacity` elements that nothing else uses.
#[inline(always)]
pub unsafe fn buffer<'a, T>(
    (pointer, capacity): (*mut T, usize),
    needed: usize,
    name: &str,
) -> Result<&'a mut [T]> {
    let start = start(pointer, capacity, name)?;
    if capacity < needed {
        return Err(too_small(capacity, needed, name));
    }
    // SAFETY: the caller's promise.
    Ok(unsafe { slice::from_raw_parts_mut(start.as_ptr(), needed) })
}

/// How much of an optional buffer is needed: none if it is null with a capacity of 0.
#[inline(always)]
pub fn if_wanted<T>((pointer, capacity): (*mut T, usize), needed: impl FnOnce() -> usize) -> usize {
    if pointer.is_null() && capacity == 0 { 0 } else { needed() }
}

#[cold]
fn too_small(capacity: usize, needed: usize, name: &str) -> Failure {
    let message = format!("`{name}` has room for {capacity} elements, but needs {needed}");
    Failure::new(NOISELOOM_STATUS_BUFFER_TOO_SMALL, message)
}

/// Refuses a buffer of results that shares memory with an array that is in use while it is written.
#[inline(always)]
pub fn check_apart<A, B>(
    (buffer, length, name): (*mut A, usize, &str),
    other: &[B],
    other_name: &str,
) -> Result<()> {
    let (start, other) = (buffer.addr(), other.as_ptr_range());
    let end = start.saturating_add(length.saturating_mul(size_of::<A>()));
    match start.max(other.start.addr()) < end.min(other.end.addr()) {
        true => Err(Failure::argument(format_args!("`{name}` overlaps `{other_name}`"))),
        false => Ok(()),
    }
}

/// The sum of lengths, which stops at one that no buffer has.
pub fn total(lengths: impl Iterator<Item = usize>) -> usize {
    lengths.fold(0, usize::saturating_add)
}

/// Cuts a buffer that holds the [`total`] of `lengths` into parts of those.
pub fn parts<T>(mut rest: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.map_while(|length| rest.split_off_mut(..length)).collect()
}

/// Bytes as text.
pub fn utf8<'a>(bytes: &'a [u8], name: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| {
        let message = format!("`{name}` is not UTF-8 at byte {}", error.valid_up_to());
        Failure::new(NOISELOOM_STATUS_BAD_UTF8, message)
    })
}

/// Text that ends with a zero byte.
///
/// # Safety
///
/// `pointer` must be null, or lead to bytes up to a zero that stay as they are.
pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    given(NonNull::new(pointer.cast_mut()), name)?;
    // SAFETY: the caller's promise.
    utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes(), name)
}

/// Text for C. A zero in it, which would cut it short, is spelt `\0`.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// Calls `body` with the constant `$D` set to a number of dimensions that is known at run time.
macro_rules! in_dimensions {
    ($dimensions:expr, |$D:ident| $body:expr) => {
        match $dimensions {
            2 => {
                const $D: usize = 2;
                $body
            }
            3 => {
                const $D: usize = 3;
                $body
            }
            other => Err($crate::status::Failure::argument(format_args!(
                "`dimensions` must be 2 or 3, not {other}"
            ))),
        }
    };
}
pub(crate) use in_dimensions;
