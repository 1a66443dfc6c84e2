//! A SPIR-V validator.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

include!(concat!(env!("OUT_DIR"), "/rule_macro.rs"));

#[macro_use]
mod module;
mod check;
pub mod compat;
mod flow;
pub mod grammar;
mod options;
pub mod output;
mod report;
pub mod requirements;
mod specialize;
mod target;
pub mod text;
mod validator;
mod wording;

pub use options::{DescriptorLayout, Limits, Options};
pub use report::{Diagnostic, ErrorClass, Label, Level, LevelError, Levels, Location, Report, Rule, Severity};
pub use specialize::{ParseSpecValueError, SpecValue, Specialization};
pub use target::{Api, Target};
pub use validator::{MAX_MODULE_BYTES, Validator, validate, validate_bytes};

pub mod input;
