//! Checkers: options by name, and devices.

use std::ffi::{CStr, c_char, c_int};
use std::sync::LazyLock;

use spvet::Checker;
use spvet::input::decode_text;
use spvet::requirements::Profiles;
use spvet_c_common::{Failure, TargetTexts};

use crate::file::{self, RawFile};
use crate::status::{Status, attempt};

fn change(checker: Option<&mut Checker>, change: impl FnOnce(&mut Checker) -> Result<(), Failure>) -> Status {
    attempt(|| change(checker.ok_or_else(|| Failure::null("the checker"))?)).err().unwrap_or(Status::Ok)
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_checker_create() -> Box<Checker> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_checker_copy(checker: Option<&Checker>) -> Option<Box<Checker>> {
    checker.cloned().map(Box::new)
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_checker_destroy(checker: Option<Box<Checker>>) {
    drop(checker);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvet_checker_set(
    checker: Option<&mut Checker>,
    name: *const c_char,
    value: *const c_char,
) -> Status {
    change(checker, |checker| {
        // SAFETY: the caller keeps the same contract.
        let (name, value) = unsafe { (file::string(name), file::string(value)) };
        let name = name.ok_or_else(|| Failure::null("the name of the option"))?;
        let value = value.ok_or_else(|| Failure::null("the value of the option"))?;
        checker.set(&name, &value).map_err(Failure::wrong_value)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_khronos_env_name(env: c_int) -> *const c_char {
    static NAMES: LazyLock<TargetTexts> = LazyLock::new(|| TargetTexts::new(|target| target.name().into()));
    NAMES.get(env).map_or(std::ptr::null(), CStr::as_ptr)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvet_checker_add_device(
    checker: Option<&mut Checker>,
    files: *const RawFile,
    count: usize,
    profile: *const c_char,
) -> Status {
    change(checker, |checker| {
        // SAFETY: the caller keeps the same contract.
        let (files, profile) = unsafe { (file::files(files, count)?, file::string(profile)) };
        let (own, parents) = (&files[0], files[1..].iter().map(|file| decode_text(file.bytes)));
        let device = Profiles::parse(&decode_text(own.bytes))
            .and_then(|profiles| profiles.with_parents_from(parents).device(profile.as_deref()))
            .map_err(|cause| Failure::wrong_value(format!("cannot take a device from `{}`: {cause}", own.path)))?;
        checker.set_devices([checker.devices(), &[device]].concat());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn spvet_checker_list_requirements(checker: Option<&mut Checker>) -> Status {
    change(checker, |checker| {
        checker.list_requirements(true);
        Ok(())
    })
}
