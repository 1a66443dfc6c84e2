//! C's strings and arrays.

use std::ffi::{CStr, CString, c_char};

use spvet::MAX_MODULE_BYTES;
use spvet::compat::SpirvResult;

use crate::Failure;

/// The text of a C string, unless it is null or not UTF-8.
///
/// # Safety
///
/// `string` is null or terminated.
pub unsafe fn text<'a>(string: *const c_char) -> Option<&'a str> {
    // SAFETY: as above.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) })?.to_str().ok()
}

/// A null character becomes `\0`, so that it does not cut the text short.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

/// The caller's array, which may be null if it is empty. One item past [`MAX_MODULE_BYTES`] is enough for the validator
/// to refuse it, so no more are taken.
///
/// # Safety
///
/// `start` is null or points to `count` items.
pub unsafe fn array<'a, T>(start: *const T, count: usize, subject: &str) -> Result<&'a [T], Failure> {
    if count == 0 {
        Ok(&[])
    } else if start.is_null() {
        Err(Failure::null(subject))
    } else if !start.is_aligned() {
        let cause = format!("{subject} is not aligned to {} bytes", align_of::<T>());
        Err(Failure { code: SpirvResult::InvalidPointer, cause })
    } else {
        // SAFETY: as above.
        Ok(unsafe { std::slice::from_raw_parts(start, count.min(MAX_MODULE_BYTES / size_of::<T>() + 1)) })
    }
}
