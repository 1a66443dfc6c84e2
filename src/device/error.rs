//! The one error of this module.

use alloc::string::String;
use core::fmt;

use crate::wording::inert;

/// Why a file does not describe a device, or why no device can meet some needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceError(pub(super) String);

impl fmt::Display for DeviceError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        inert(&self.0).fmt(out)
    }
}

impl core::error::Error for DeviceError {}
