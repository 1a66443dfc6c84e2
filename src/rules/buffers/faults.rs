//! The faults of a layout, and their words.

use core::fmt::{self, Display};

use super::shapes::{Member, ROW, Rules, Shape};
use crate::grammar::Op;
use crate::module::{Decorated, Type};
use crate::report::Cite;

#[derive(Clone, Copy)]
pub enum Fault<'m> {
    NoArrayStride,
    NoMemberLayout {
        index: u32,
        lacks: &'static str,
    },
    /// An offset or a stride.
    Misaligned {
        decoration: Decorated<'m>,
        value: u64,
        shape: Shape,
    },
    ShortStride {
        decoration: Decorated<'m>,
        stride: u64,
        size: u64,
    },
    /// `start` is where the struct starts in its row.
    Straddle {
        decoration: Decorated<'m>,
        member: Member,
        start: u64,
    },
    /// `free` is the first offset after `before` and its padding.
    Overlap {
        decoration: Decorated<'m>,
        member: Member,
        before: Member,
        free: u64,
    },
    AfterRuntimeArray {
        decoration: Decorated<'m>,
        before: Member,
    },
}

impl<'m> Fault<'m> {
    pub fn decoration(self) -> Option<Decorated<'m>> {
        match self {
            Self::NoArrayStride | Self::NoMemberLayout { .. } => None,
            Self::Misaligned { decoration, .. }
            | Self::ShortStride { decoration, .. }
            | Self::Straddle { decoration, .. }
            | Self::Overlap { decoration, .. }
            | Self::AfterRuntimeArray { decoration, .. } => Some(decoration),
        }
    }

    /// `part` is the type of the member or element.
    pub fn cite(self, part: Type) -> Cite {
        match self {
            Self::NoArrayStride | Self::NoMemberLayout { .. } => rule!("layout-missing"),
            Self::Misaligned { decoration, .. } => match part.op() {
                _ if decoration.member().is_none() => rule!("layout-alignment"),
                Op::TypeSampler => rule!("layout-alignment" @ 11476),
                Op::TypeImage => rule!("layout-alignment" @ 11477),
                Op::TypeBufferEXT => rule!("layout-alignment" @ 11478),
                Op::TypeAccelerationStructureKHR => rule!("layout-alignment" @ 11479),
                Op::TypeTensorARM => rule!("layout-alignment" @ 11480),
                _ => rule!("layout-alignment"),
            },
            Self::Straddle { .. } => rule!("layout-straddle"),
            Self::ShortStride { .. } | Self::Overlap { .. } => rule!("layout-overlap"),
            Self::AfterRuntimeArray { .. } => rule!("layout-runtime-array" @ 4680),
        }
    }

    pub fn describe(self, ty: Type, rules: Rules, out: &mut fmt::Formatter) -> fmt::Result {
        let subject = self.decoration().map(Decorated::bearer);
        let subject = fmt::from_fn(|out| subject.iter().try_for_each(|subject| subject.fmt(out)));
        match self {
            Self::NoArrayStride => write!(out, "the array {} needs an ArrayStride", ty.def()),
            Self::NoMemberLayout { index, lacks } => {
                write!(out, "{} of {} needs {lacks}", ty.member_label(index), ty.def())
            }
            Self::Misaligned { decoration, value, shape } => {
                write!(
                    out,
                    "the {decoration} of {subject} is {value}, but must be a multiple of {}",
                    shape.alignment(rules)
                )
            }
            Self::ShortStride { decoration, stride: 0, .. } => write!(out, "the {decoration} of {subject} cannot be 0"),
            Self::ShortStride { decoration, stride, size } => {
                write!(out, "the {decoration} of {subject} is {stride}, but each element takes {size} bytes")
            }
            Self::Straddle { member: Member { offset, shape, .. }, start, .. } => {
                write!(
                    out,
                    "{subject} is a vector of {} bytes at offset {offset}, so it straddles a {ROW}-byte boundary",
                    shape.size
                )?;
                if start == 0 { Ok(()) } else { write!(out, " where the struct starts {start} bytes past one") }
            }
            Self::Overlap { member, before, free, .. } => {
                let place = if member.offset < before.end() { "inside" } else { "in the padding after" };
                write!(
                    out,
                    "{subject} is at offset {}, {place} {}, which ends at {free}",
                    member.offset,
                    ty.member_label(before.index)
                )
            }
            Self::AfterRuntimeArray { before, .. } => {
                write!(out, "{subject} lies after the runtime array at offset {}, which has no end", before.offset)
            }
        }
    }
}
