//! The checks: of words, of files and of a pipeline.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use spvet::input::Input;
use spvet::{Checked, Checker};
use spvet_c_common::{Failure, array, with_validator};

use crate::file::{self, File, RawFile};
use crate::report::Report;
use crate::status::{Status, attempt};

/// Where a report goes, if the caller wants one.
type Outlet<'a> = Option<&'a mut MaybeUninit<Option<Box<Report>>>>;

/// Runs a check, and hands over its verdict and its report.
fn conclude(
    checker: Option<&Checker>,
    outlet: Outlet,
    check: impl FnOnce(&Checker) -> Result<Vec<Checked>, Failure>,
) -> Status {
    let outcome = attempt(|| {
        let checker = checker.ok_or_else(|| Failure::null("the checker"))?;
        let modules = check(checker)?;
        let status = if modules.iter().all(|module| module.report().is_valid()) { Status::Ok } else { Status::Invalid };
        Ok((status, outlet.is_some().then(|| Box::new(Report::new(modules, checker.devices().len())))))
    });
    let (status, report) = outcome.unwrap_or_else(|status| (status, None));
    if let Some(outlet) = outlet {
        outlet.write(report);
    }
    status
}

fn largest(files: &[File]) -> usize {
    files.iter().map(|file| file.bytes.len()).max().unwrap_or(0)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvet_check_words(
    checker: Option<&Checker>,
    path: *const c_char,
    words: *const u32,
    count: usize,
    report: Outlet,
) -> Status {
    conclude(checker, report, |checker| {
        // SAFETY: the caller keeps the same contract.
        let (path, words) = unsafe { (file::path(path), array(words, count, "the module")?) };
        with_validator(size_of_val(words), |validator| vec![checker.check(validator, &path, &Input::from_words(words))])
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvet_check_files(
    checker: Option<&Checker>,
    files: *const RawFile,
    count: usize,
    report: Outlet,
) -> Status {
    conclude(checker, report, |checker| {
        // SAFETY: the caller keeps the same contract.
        let files = unsafe { file::files(files, count) }?;
        with_validator(largest(&files), |validator| {
            let mut modules = Vec::new();
            for File { path, bytes } in &files {
                let inputs = Input::split(bytes, checker.options().target);
                modules.extend(inputs.map(|input| checker.check(validator, path, &input)));
            }
            modules
        })
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvet_check_pipeline(
    checker: Option<&Checker>,
    files: *const RawFile,
    count: usize,
    entry_names: *const *const c_char,
    entry_count: usize,
    report: Outlet,
) -> Status {
    conclude(checker, report, |checker| {
        // SAFETY: the caller keeps the same contract.
        let (files, names) = unsafe { (file::files(files, count)?, file::entry_names(entry_names, entry_count)?) };
        let files: Vec<_> = files.iter().map(|file| (&*file.path, file.bytes)).collect();
        let names: Vec<_> = names.iter().map(|name| &**name).collect();
        checker.check_pipeline(&files, &names).map_err(Failure::wrong_value)
    })
}
