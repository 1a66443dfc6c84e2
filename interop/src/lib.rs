//! spvet as a WebAssembly module. `validate.mjs` calls it.

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Resizes the buffer that carries a module in and its report out, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Replaces the module in the buffer with its report as text, and returns the length of that.
#[unsafe(no_mangle)]
pub extern "C" fn validate() -> usize {
    let mut buffer = BUFFER.lock().unwrap();
    *buffer = spvet::validate_bytes(&buffer, &spvet::Options::default()).to_string().into_bytes();
    buffer.len()
}
