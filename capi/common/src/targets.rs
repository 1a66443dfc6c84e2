//! Targets by their numbers in C.

use std::ffi::{CStr, CString, c_int};

use spvet::Target;
use spvet::compat::TargetEnv;

use crate::c_string;

/// The targets that `libspirv.h` lacks, numbered far above its own.
const OWN_TARGETS: [(c_int, Target); 2] = [(0x1_0000, Target::OPENCL_3_0), (0x1_0001, Target::OPENCL_3_0_EMBEDDED)];

/// Each target with its value of `spv_target_env`.
pub fn numbered_targets() -> impl Iterator<Item = (c_int, Target)> {
    TargetEnv::ALL.iter().filter_map(|&env| Some((env as c_int, env.target()?))).chain(OWN_TARGETS)
}

/// A C string for each target.
pub struct TargetTexts(Vec<(c_int, CString)>);

impl TargetTexts {
    pub fn new(text: fn(Target) -> String) -> Self {
        Self(numbered_targets().map(|(number, target)| (number, c_string(&text(target)))).collect())
    }

    pub fn get(&self, env: c_int) -> Option<&CStr> {
        self.0.iter().find(|(number, _)| *number == env).map(|(_, text)| text.as_c_str())
    }
}
