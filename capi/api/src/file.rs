//! The files and strings that a caller passes.

use std::borrow::Cow;
use std::ffi::{CStr, c_char};

use spvet_c_common::{Failure, array};

#[repr(C)]
pub struct RawFile {
    path: *const c_char,
    bytes: *const u8,
    size: usize,
}

pub struct File<'a> {
    pub path: Cow<'a, str>,
    pub bytes: &'a [u8],
}

/// What is not UTF-8 becomes U+FFFD.
pub unsafe fn string<'a>(string: *const c_char) -> Option<Cow<'a, str>> {
    // SAFETY: the header asks for null or a terminated string.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_string_lossy())
}

/// Null is the command's name for standard input.
pub unsafe fn path<'a>(path: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller keeps the same contract.
    unsafe { string(path) }.unwrap_or("-".into())
}

/// At least one file: none would be a verdict on nothing.
pub unsafe fn files<'a>(files: *const RawFile, count: usize) -> Result<Vec<File<'a>>, Failure> {
    if count == 0 {
        return Err(Failure::wrong_value("no file was given"));
    }
    // SAFETY: the header asks for `count` files, each with `size` bytes.
    unsafe {
        let file = |raw: &RawFile| {
            Ok(File { path: path(raw.path), bytes: array(raw.bytes, raw.size, "the content of a file")? })
        };
        array(files, count, "the list of files")?.iter().map(file).collect()
    }
}

pub unsafe fn entry_names<'a>(names: *const *const c_char, count: usize) -> Result<Vec<Cow<'a, str>>, Failure> {
    // SAFETY: the header asks for `count` strings.
    unsafe {
        let name = |&name| string(name).ok_or_else(|| Failure::null("the name of an entry point"));
        array(names, count, "the list of entry points")?.iter().map(name).collect()
    }
}
