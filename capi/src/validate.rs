//! Validation, with working memory that each thread keeps between calls.

use std::cell::Cell;
use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use spvet::compat::SpirvResult;
use spvet::{Report, Target, Validator, output};

use crate::diagnostic::{Diagnostic, owned};
use crate::options::Options;

#[repr(C)]
pub struct Binary {
    code: *const u32,
    word_count: usize,
}

/// Where a diagnostic goes, if the caller wants one.
type Outlet<'a> = Option<&'a mut MaybeUninit<Option<Box<Diagnostic>>>>;

/// After a larger module the thread's working memory is freed, so that one outlier does not hold it for good.
const LARGEST_KEPT_WORDS: usize = 4 << 20;

#[derive(Default)]
struct Workspace {
    validator: Validator,
    /// The caller's options with the context's target.
    options: spvet::Options,
}

thread_local! {
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// Validates, and lets `render` word the report. Fails with a code and its cause if there is no report.
unsafe fn report<T>(
    target: Option<&Target>,
    options: Option<&Options>,
    binary: Option<&Binary>,
    render: impl FnOnce(&Report) -> T,
) -> Result<(SpirvResult, T), (SpirvResult, &'static str)> {
    let null = |cause| (SpirvResult::InvalidPointer, cause);
    let (&target, options) = (target.ok_or(null("the context is null"))?, options.ok_or(null("the options are null"))?);
    let binary = binary.filter(|binary| !binary.code.is_null()).ok_or(null("the binary is null"))?;
    if !binary.code.is_aligned() {
        return Err((SpirvResult::InvalidPointer, "the binary is not aligned to 4 bytes"));
    }
    // SAFETY: the header asks for `word_count` words. One past the limit is enough for the library to refuse them.
    let words =
        unsafe { std::slice::from_raw_parts(binary.code, binary.word_count.min(spvet::MAX_MODULE_BYTES / 4 + 1)) };
    let validate = AssertUnwindSafe(|| {
        let mut workspace = WORKSPACE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let Workspace { validator, options: targeted } = &mut *workspace;
        // The levels are copied into the memory of the last call's.
        let mut levels = std::mem::take(&mut targeted.levels);
        levels.clone_from(&options.levels);
        *targeted = options.switches.clone();
        (targeted.target, targeted.levels) = (target, levels);
        let report = validator.validate(words, targeted);
        if words.len() <= LARGEST_KEPT_WORDS {
            let _ = WORKSPACE.try_with(|kept| kept.set(Some(workspace)));
        }
        (code(&report), render(&report))
    });
    catch_unwind(validate).map_err(|_| (SpirvResult::InternalError, "spvet failed; please report this module"))
}

fn code(report: &Report) -> SpirvResult {
    report.errors().next().map_or(SpirvResult::Success, |error| error.rule.class().into())
}

export! {
    fn spvet_validate_with_options or spvValidateWithOptions(
        context: Option<&Target>, options: Option<&Options>, binary: Option<&Binary>, diagnostic: Outlet
    ) -> SpirvResult {
        let is_wanted = diagnostic.is_some();
        let first_error = |report: &Report| {
            let error = report.errors().next().filter(|_| is_wanted)?;
            Some(Diagnostic::new(error.location.map_or(0, |at| at.instruction + 1), &output::classic_message(error)))
        };
        // SAFETY: the caller keeps the same contract.
        let outcome = unsafe { report(context, options, binary, first_error) };
        let (code, first) = outcome.unwrap_or_else(|(code, cause)| (code, is_wanted.then(|| Diagnostic::new(0, cause))));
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
        // SAFETY: the caller keeps the same contract.
        let outcome = unsafe { report(context, options, binary, |report| owned(&output::json(report))) };
        let (code, text) = outcome.unwrap_or_else(|(code, _)| (code, std::ptr::null_mut()));
        json.write(text);
        code
    }
}
