//! The numbers that name things in a module.

/// How many words the header takes.
pub const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub u32);

/// The names that ids have in the assembly text that a module came from.
pub trait IdNames {
    fn name(&self, id: Id) -> Option<&str>;
}

impl From<Id> for u64 {
    fn from(id: Id) -> Self {
        id.0.into()
    }
}

/// Where an instruction starts, in words from the start of the module. 0 is no instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(pub u32);

impl Offset {
    pub const NONE: Self = Self(0);
}

/// A place in `Tables::functions`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FunctionIndex(pub u32);

/// A place in `Tables::blocks`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlockIndex(pub u32);

impl BlockIndex {
    /// The scope of everything outside functions.
    pub const MODULE: Self = Self(0);
}
