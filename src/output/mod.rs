//! Reports as text, JSON, SARIF and GitHub's annotations.
//!
//! A [`Report`] knows instructions by their numbers. [`Validator::locate`] finds their lines in the input and in the
//! shader's source, and each format is written from the result.
//!
//! ```
//! use spvet::input::Input;
//! use spvet::{Options, Validator, output};
//!
//! let (mut validator, options) = (Validator::new(), Options::default());
//! let input = Input::new(b"OpCapability Shaderr", options.target);
//! let report = validator.validate_input(&input, &options);
//! let located = validator.locate("a.spvasm", &input, report);
//! assert!(output::short(&located).starts_with("a.spvasm:1:14: error[assembly-syntax]: "));
//! ```
//!
//! [`Report`]: crate::Report
//! [`Validator::locate`]: crate::Validator::locate

mod debug_info;
mod dot;
mod excerpt;
mod github;
#[cfg(feature = "render")]
mod human;
#[cfg(feature = "serde")]
mod json;
mod lines;
mod listing;
mod locate;
#[cfg(feature = "serde")]
mod sarif;
mod source;
mod subject;

pub use excerpt::Excerpt;
pub use github::{github, github_failure};
#[cfg(feature = "render")]
pub use human::{human, human_colored};
#[cfg(feature = "serde")]
pub use json::{json, json_located};
pub use lines::{classic, classic_message, classic_with_path, short};
pub use locate::Located;
#[cfg(feature = "serde")]
pub use sarif::{SarifLog, sarif};
pub use source::SourceLine;
