//! How a call ends, and the cause of each thread's last failure.

use std::cell::RefCell;
use std::ffi::{CString, c_char};

use spvet::compat::SpirvResult;
use spvet_c_common::{Failure, c_string, guard};

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Status {
    Ok = 0,
    Invalid = 1,
    BadPointer = -1,
    BadValue = -2,
    InternalError = -3,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function under the guard against panics, and notes the cause if it fails.
pub fn attempt<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Status> {
    guard(work).flatten().map_err(|Failure { code, cause }| {
        let _ = LAST_ERROR.try_with(|last| last.replace(c_string(&cause)));
        match code {
            SpirvResult::InvalidPointer => Status::BadPointer,
            SpirvResult::InternalError => Status::InternalError,
            _ => Status::BadValue,
        }
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
