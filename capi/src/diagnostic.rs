//! Diagnostics and strings that the caller owns.

use std::ffi::{CStr, CString, c_char};
use std::io::Write;

use spvet::compat::SpirvResult;
use spvet_c_common::{c_string, text};

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Position {
    line: usize,
    column: usize,
    /// Counts instructions from 1; 0 for the whole module.
    index: usize,
}

#[repr(C)]
pub struct Diagnostic {
    position: Position,
    error: *mut c_char,
    is_text_source: bool,
}

impl Diagnostic {
    /// What stands before the message when it is printed. A position in text counts from 0, and is printed from 1.
    fn place(&self) -> String {
        match self.position {
            Position { line, column, .. } if self.is_text_source => {
                format!("{}: {}: ", line.wrapping_add(1), column.wrapping_add(1))
            }
            Position { index: 0, .. } => String::new(),
            Position { index, .. } => format!("{index}: "),
        }
    }

    pub fn new(index: usize, message: &str) -> Box<Self> {
        Box::new(Self {
            position: Position { index, ..Position::default() },
            error: owned(message),
            is_text_source: false,
        })
    }
}

/// A C string for `spvet_string_destroy` to free.
pub fn owned(text: &str) -> *mut c_char {
    c_string(text).into_raw()
}

export! {
    fn spvet_string_destroy(string: *mut c_char) {
        if !string.is_null() {
            // SAFETY: the header asks for a string from this library, which `owned` made.
            drop(unsafe { CString::from_raw(string) });
        }
    }

    fn spvet_diagnostic_create or spvDiagnosticCreate(position: Option<&Position>, message: *const c_char) -> Option<Box<Diagnostic>> {
        let position = *position.filter(|_| !message.is_null())?;
        // SAFETY: the header asks for null or a terminated string.
        let error = unsafe { CStr::from_ptr(message) }.to_owned().into_raw();
        Some(Box::new(Diagnostic { position, error, is_text_source: false }))
    }

    fn spvet_diagnostic_destroy or spvDiagnosticDestroy(diagnostic: Option<Box<Diagnostic>>) {
        if let Some(diagnostic) = diagnostic {
            // SAFETY: this library made the diagnostic and its string.
            unsafe { spvet_string_destroy(diagnostic.error) }
        }
    }

    fn spvet_diagnostic_print or spvDiagnosticPrint(diagnostic: Option<&Diagnostic>) -> SpirvResult {
        let Some(diagnostic) = diagnostic else { return SpirvResult::InvalidDiagnostic };
        // SAFETY: this library made the diagnostic and its string.
        let message = unsafe { text(diagnostic.error) }.unwrap_or_default();
        let place = diagnostic.place();
        writeln!(std::io::stderr(), "error: {place}{message}").map_or(SpirvResult::InternalError, |()| SpirvResult::Success)
    }
}
