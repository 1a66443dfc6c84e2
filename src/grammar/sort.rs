//! The sorts of ids. The build step includes this file too, so it uses nothing else.

/// The sort of thing that an id names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    /// An undefined id, or the result of an instruction that has none.
    #[default]
    None,
    /// The result of an instruction with a result type, other than a function.
    Value,
    Type,
    Label,
    Function,
    String,
    /// Of an operand: every sort will do. Of a result: none of the above.
    Any,
}

impl Sort {
    /// Whether an id of this sort will do where `wanted` is asked for.
    #[inline]
    pub fn fits(self, wanted: Self) -> bool {
        if matches!(wanted, Self::Any) { !matches!(self, Self::None) } else { self == wanted }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Value => "a value",
            Self::Type => "a type",
            Self::Label => "a block's label",
            Self::Function => "a function",
            Self::String => "an OpString",
            Self::None | Self::Any => "an id",
        }
    }
}
