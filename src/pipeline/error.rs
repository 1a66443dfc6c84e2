//! Why some modules are no pipeline.

use alloc::string::String;
use core::fmt;

/// The modules cannot form a pipeline, as when two are for one stage. It displays as the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PipelineError {
    pub(super) cause: String,
    pub(super) is_ambiguous: bool,
}

impl PipelineError {
    /// Whether there are two entry points for one stage, so that a name may settle it.
    pub fn is_ambiguous(&self) -> bool {
        self.is_ambiguous
    }
}

impl fmt::Display for PipelineError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.cause)
    }
}

impl core::error::Error for PipelineError {}
