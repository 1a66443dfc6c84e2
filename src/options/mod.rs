//! What a caller can set.

mod fields;
pub(crate) mod specialization;
mod table;

pub use fields::{DescriptorLayout, Limits, Options};
pub use specialization::{ParseSpecValueError, SpecValue, Specialization};
pub use table::{OptionError, Setting, ValueKind};
