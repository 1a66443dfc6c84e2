//! The formats of one line for each diagnostic.

use alloc::format;
use alloc::string::String;

use crate::Diagnostic;

/// A message as `spirv-val` forms it: `[VUID-...] message`.
pub fn classic_message(diagnostic: &Diagnostic) -> String {
    diagnostic.vuids.iter().map(|vuid| format!("[{vuid}] ")).chain([diagnostic.message.clone()]).collect()
}
