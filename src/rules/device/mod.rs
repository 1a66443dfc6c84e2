//! What a module needs of a device. These run only if a caller asks.

pub mod declarations;
