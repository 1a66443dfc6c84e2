//! spvet as a WebAssembly module that imports nothing. `../src/engine.ts` is the other side.
//!
//! The host writes a request in JSON and then its files, each to a new `argument`, and reads JSON from `respond`.
//! Two exports are all that this takes, so a build needs no generator of bindings.

mod request;

use std::cell::RefCell;

thread_local! {
    static ARGUMENTS: RefCell<Vec<Vec<u8>>> = const { RefCell::new(Vec::new()) };
    /// Its length in four bytes, little-endian, and then its text.
    static RESPONSE: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Adds an argument of so many bytes, and returns where to write them.
#[unsafe(no_mangle)]
pub extern "C" fn argument(length: usize) -> *mut u8 {
    ARGUMENTS.with_borrow_mut(|arguments| arguments.push_mut(vec![0; length]).as_mut_ptr())
}

/// Consumes the arguments, and returns where the response is.
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> *const u8 {
    let answer = request::answer(&ARGUMENTS.take()).map_err(|cause| cause.to_string());
    let text = serde_json::to_vec(&answer).unwrap_or_default();
    RESPONSE.set([&(text.len() as u32).to_le_bytes()[..], &text].concat());
    RESPONSE.with_borrow(|response| response.as_ptr())
}
