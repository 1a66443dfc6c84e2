//! The validator interface of the `spirv-tools` crate, version 0.13.
//!
//! A program that only validates changes one import. One that also optimizes keeps that crate, and converts its
//! [`TargetEnv`] by name: `env.to_string().parse()`.
//!
//! ```
//! use spvet::compat as spirv_tools;
//! use spirv_tools::val::{self, Validator};
//!
//! let validator = val::create(Some(spirv_tools::TargetEnv::Vulkan_1_2));
//! let error = validator.validate([0x0723_0203, 0x0001_0600, 0, 1, 0], None).unwrap_err();
//! assert_eq!(error.inner, spirv_tools::SpirvResult::WrongVersion);
//! ```
//!
//! These types are exhaustive where the originals are, so that struct literals and matches keep compiling. So
//! [`TargetEnv`] will never grow: a newer target needs [`Target`](crate::Target).

pub mod error;
mod target_env;
pub mod val;

pub use error::{Error, SpirvResult};
pub use target_env::TargetEnv;

/// The release of SPIRV-Tools whose validator spvet matches, in the form that it prints.
pub const SPIRV_TOOLS_VERSION: &str = "v2026.4";
