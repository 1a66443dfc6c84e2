//! The forms of a member's value. The build step includes this file too, so it uses nothing else.

/// How a profile writes a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Boolean,
    /// A list of names.
    Flags,
    /// One name, of an enumeration in which each value offers all that the one before does.
    Level,
    Number,
    Array,
    /// A width and a height.
    Extent,
}
