//! Validation, with its result as a code and a first error, or as JSON.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use spvet::compat::SpirvResult;
use spvet::input::Input;
use spvet::{Options, Report, Target, Validator, output};
use spvet_c_common::{Failure, array, result_code, with_validator};

use crate::diagnostic::{Diagnostic, owned};

#[repr(C)]
pub struct Binary {
    code: *const u32,
    word_count: usize,
}

/// Where a diagnostic goes, if the caller wants one.
type Outlet<'a> = Option<&'a mut MaybeUninit<Option<Box<Diagnostic>>>>;

/// The path of a module in JSON: the command's for standard input.
const NO_PATH: &str = "-";

/// What the caller gets to see of a report.
#[derive(PartialEq)]
enum Shown {
    FirstError,
    Everything,
}

/// Validates, and lets `render` word the report.
unsafe fn report<T>(
    target: Option<&Target>,
    options: Option<&Options>,
    binary: Option<&Binary>,
    shown: Shown,
    render: impl FnOnce(&mut Validator, &Input, Report) -> T,
) -> Result<(SpirvResult, T), Failure> {
    let &target = target.ok_or_else(|| Failure::null("the context"))?;
    let options = options.ok_or_else(|| Failure::null("the options object"))?;
    let binary = binary.ok_or_else(|| Failure::null("the binary"))?;
    // SAFETY: the header asks for `word_count` words.
    let words = unsafe { array(binary.code, binary.word_count, "the binary") }?;
    with_validator(size_of_val(words), |validator| {
        let (input, mut options) = (Input::from_words(words), options.clone());
        options.target = target;
        options.levels.allow_warnings |= shown == Shown::FirstError;
        let report = validator.validate_input(&input, &options);
        (result_code(&report), render(validator, &input, report))
    })
}

export! {
    fn spvet_validate_with_options or spvValidateWithOptions(
        context: Option<&Target>, options: Option<&Options>, binary: Option<&Binary>, diagnostic: Outlet
    ) -> SpirvResult {
        let is_wanted = diagnostic.is_some();
        let first_error = |_: &mut Validator, _: &Input, report: Report| {
            let error = report.errors().next().filter(|_| is_wanted)?;
            Some(Diagnostic::new(error.location.map_or(0, |at| at.instruction + 1), &output::classic_message(error)))
        };
        // SAFETY: the caller keeps the same contract.
        let outcome = unsafe { report(context, options, binary, Shown::FirstError, first_error) };
        let (code, first) = outcome.unwrap_or_else(|Failure { code, cause }| (code, is_wanted.then(|| Diagnostic::new(0, &cause))));
        if let Some(diagnostic) = diagnostic {
            diagnostic.write(first);
        }
        code
    }

    fn spvet_validate or spvValidate(context: Option<&Target>, binary: Option<&Binary>, diagnostic: Outlet) -> SpirvResult {
        // SAFETY: the caller keeps the same contract.
        unsafe { spvet_validate_with_options(context, Some(&Options::default()), binary, diagnostic) }
    }

    fn spvet_validate_binary or spvValidateBinary(
        context: Option<&Target>, code: *const u32, word_count: usize, diagnostic: Outlet
    ) -> SpirvResult {
        // SAFETY: the caller keeps the same contract.
        unsafe { spvet_validate(context, Some(&Binary { code, word_count }), diagnostic) }
    }

    fn spvet_validate_json(
        context: Option<&Target>, options: Option<&Options>, binary: Option<&Binary>, json: Option<&mut MaybeUninit<*mut c_char>>
    ) -> SpirvResult {
        let Some(json) = json else { return SpirvResult::InvalidPointer };
        let located = |validator: &mut Validator, input: &Input, report| {
            owned(&output::json_located(&validator.locate(NO_PATH, input, report)))
        };
        // SAFETY: the caller keeps the same contract.
        let outcome = unsafe { report(context, options, binary, Shown::Everything, located) };
        let (code, text) = outcome.unwrap_or_else(|failure| (failure.code, std::ptr::null_mut()));
        json.write(text);
        code
    }
}
