//! What a Vulkan device offers, and what modules need of one. `docs/devices.md` gives the rules for loading a device.
//!
//! Whatever a device has or lacks is a [`Feature`], and each number that it gives is a [`Limit`]. Both are indexes into
//! tables that the build makes from `grammar/vulkan`.

// Only a file makes a device, and only serde reads one.
#![cfg_attr(not(feature = "serde"), allow(dead_code))]

mod error;
mod feature;
mod limit;
mod member;
mod model;
mod needs;
mod offer;
#[cfg(feature = "serde")]
mod profiles;
mod relax;
mod shape;
mod stage;
mod tables;
mod ways;

pub use error::DeviceError;
pub use model::Device;
pub(crate) use model::TARGETS;
pub use needs::Needs;
pub(crate) use needs::Substitute;
#[cfg(feature = "serde")]
pub use profiles::Profiles;
pub(crate) use relax::RELAXATIONS;
pub(crate) use tables::{Bound, Feature, Limit, Member, Way};
pub(crate) use ways::Ways;
