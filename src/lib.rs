//! A SPIR-V validator that reports every error at once, for Vulkan, OpenCL and OpenGL.
//!
//! ```
//! use spvet::{Options, Target, Validator};
//!
//! let source = "OpCapability Shader
//!               OpCapability Linkage
//!               OpMemoryModel Logical GLSL450
//!     %double = OpTypeFloat 64";
//! let options = Options::new(Target::SPV_1_3);
//! let words = spvet::text::assemble(source, options.target)?.into_words();
//!
//! let report = Validator::new().validate(&words, &options);
//! assert!(!report.is_valid());
//! assert!(report.errors().any(|error| error.message.contains("Float64")));
//! # Ok::<(), spvet::text::AssemblyError>(())
//! ```
//!
//! [`validate`] and [`validate_bytes`] check one module; a [`Validator`] keeps its working memory for the next.
//! [`Options`] names the [`Target`]: the default applies only the rules of SPIR-V itself. A [`Report`] lists each
//! [`Diagnostic`] with its [`Rule`], and [`output`] formats it. [`compat`] has the interface of the `spirv-tools` crate.
//! [`Checker`] goes from a file's content to all that the command says of it.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `render` | Diagnostics with annotated snippets |
//! | `serde` | `Serialize` for reports, JSON and SARIF output, and device files |
//! | `cli` (default) | The `spvet` command, with both of the above |
//!
//! With `default-features = false` the crate is `no_std` with `alloc`, and depends only on `phf` and `bitflags` at
//! run time. It has no `unsafe` code. The minimum Rust version is 1.95.

#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

#[macro_use]
mod macros;
#[macro_use]
pub mod grammar;
#[macro_use]
mod report;

#[cfg(feature = "serde")]
mod checker;
pub mod compat;
mod device;
mod engine;
mod facts;
#[cfg(feature = "serde")]
mod fleet;
pub mod input;
mod limits;
mod module;
mod options;
pub mod output;
pub mod pipeline;
pub mod requirements;
mod rules;
mod sorted;
mod specialize;
mod target;
pub mod text;
mod validator;
mod wording;

#[cfg(feature = "serde")]
pub use checker::{Checked, Checker};
pub use limits::MAX_MODULE_BYTES;
pub use options::{
    DescriptorLayout, Limits, OptionError, Options, ParseSpecValueError, Setting, SpecValue, Specialization, ValueKind,
};
pub use report::{Diagnostic, ErrorClass, Label, Level, LevelError, Levels, Location, Report, Rule, Severity};
pub use target::{Api, Target};
pub use validator::{Validator, validate, validate_bytes};
