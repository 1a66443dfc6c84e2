//! Reports as text, JSON and SARIF.

#[cfg(feature = "serde")]
mod json;
mod lines;

#[cfg(feature = "serde")]
pub use json::json;
pub use lines::classic_message;
