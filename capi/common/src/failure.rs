//! How a call ends, in the result codes of `libspirv.h`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use spvet::Report;
use spvet::compat::SpirvResult;

/// Why a call gave no verdict.
#[derive(Debug, PartialEq)]
pub struct Failure {
    pub code: SpirvResult,
    pub cause: String,
}

impl Failure {
    pub fn null(subject: &str) -> Self {
        Self { code: SpirvResult::InvalidPointer, cause: format!("{subject} is null") }
    }

    pub fn wrong_value(cause: impl ToString) -> Self {
        Self { code: SpirvResult::InvalidValue, cause: cause.to_string() }
    }
}

/// Success, or the class of the first error.
pub fn result_code(report: &Report) -> SpirvResult {
    report.errors().next().map_or(SpirvResult::Success, |error| error.rule.class().into())
}

/// Turns a panic, which would abort the host, into a failure.
pub fn guard<T>(work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Failure {
        code: SpirvResult::InternalError,
        cause: "spvet failed; please report this input".into(),
    })
}
