//! libspvet: all of spvet for C, under names of its own.
//!
//! `../include/libspvet.h` documents each function and what it asks of its pointers. Each `repr(C)` type here is one
//! of that header's.

#![allow(clippy::missing_safety_doc, reason = "the header states each contract")]

mod arena;
mod check;
mod checker;
mod file;
mod need;
mod report;
mod status;
mod view;

use std::ffi::c_char;

#[unsafe(no_mangle)]
pub extern "C" fn spvet_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
