//! The values that a caller gives to specialization constants.

use core::fmt;
use core::str::FromStr;

use crate::sorted::SortedMap;

/// The values of a module's specialization constants. One that is not set keeps its default.
///
/// ```
/// let mut specialization = spvet::Specialization::default();
/// specialization.set(0, 64u64.into());
/// specialization.set(1, "true".parse()?);
///
/// let mut options = spvet::Options::default();
/// options.specialization = Some(specialization);
/// # Ok::<(), spvet::ParseSpecValueError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Specialization {
    pub(crate) values: SortedMap<u32, SpecValue>,
}

impl Specialization {
    /// Gives a value to the constants with this SpecId, in place of any earlier one.
    pub fn set(&mut self, id: u32, value: SpecValue) {
        self.values.insert(id, value);
    }
}

/// A Boolean or a number. As text it is `true`, `false`, a decimal or `0x` integer, or a decimal fraction.
///
/// An integer suits an integer constant whose range holds it, a float constant, and as 0 or 1 a Boolean one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SpecValue(pub(crate) Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Bool(bool),
    Integer(i128),
    Float(f64),
}

macro_rules! conversions {
    ($($from:ty => $kind:ident,)*) => {
        $(impl From<$from> for SpecValue {
            fn from(value: $from) -> Self {
                Self(Kind::$kind(value.into()))
            }
        })*
    };
}

conversions! {
    bool => Bool,
    i32 => Integer,
    u32 => Integer,
    i64 => Integer,
    u64 => Integer,
    f32 => Float,
    f64 => Float,
}

impl FromStr for SpecValue {
    type Err = ParseSpecValueError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let hex = || u64::from_str_radix(text.strip_prefix("0x").or(text.strip_prefix("0X"))?, 16).ok();
        let integer = || text.parse().ok().or_else(|| hex().map(i128::from));
        let float = || text.parse().ok().filter(|value: &f64| value.is_finite());
        let kind = text.parse().ok().map(Kind::Bool).or_else(|| integer().map(Kind::Integer));
        kind.or_else(|| float().map(Kind::Float)).map(Self).ok_or(ParseSpecValueError)
    }
}

impl fmt::Display for SpecValue {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            Kind::Bool(value) => value.fmt(out),
            Kind::Integer(value) => value.fmt(out),
            Kind::Float(value) => write!(out, "{value:?}"),
        }
    }
}

/// A text is not a [`SpecValue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseSpecValueError;

impl fmt::Display for ParseSpecValueError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("expected `true`, `false` or a number")
    }
}

impl core::error::Error for ParseSpecValueError {}
