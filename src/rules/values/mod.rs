//! Constants, composites, conversions and arithmetic.

pub mod composites;
pub mod constants;
pub mod continued;
pub mod conversions;
pub mod copies;
pub mod int4;
pub mod narrow;
pub mod products;
pub mod restricted;
