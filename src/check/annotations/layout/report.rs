//! Puts layout faults into words, with a table of the struct and the flag that would allow it.

use core::fmt::{self, Display};

use super::Rules;
use super::measure::{Pass, ROW, Shape};
use super::members::{Member, straddles};
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Checked, Decorated, Site, Type};
use crate::report::Cite;

/// How many members a table shows on each side of the faulty one.
const SHOWN_AROUND: usize = 8;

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
    fn decoration(self) -> Option<Decorated<'m>> {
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
    fn cite(self, part: Type) -> Cite {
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

    fn describe(self, ty: Type, rules: Rules, out: &mut fmt::Formatter) -> fmt::Result {
        let subject = self.decoration().map(Decorated::bearer);
        let subject = fmt::from_fn(|out| subject.iter().try_for_each(|subject| subject.fmt(out)));
        match self {
            Self::NoArrayStride => write!(out, "the array {} needs an ArrayStride", ty.def()),
            Self::NoMemberLayout { index, lacks } => write!(out, "member {index} of {} needs {lacks}", ty.def()),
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
                    "{subject} is at offset {}, {place} member {}, which ends at {free}",
                    member.offset, before.index
                )
            }
            Self::AfterRuntimeArray { before, .. } => {
                write!(out, "{subject} lies after the runtime array at offset {}, which has no end", before.offset)
            }
        }
    }
}

impl Pass<'_, '_> {
    /// Reports a fault of a struct or an array. `members` are those of the struct, if they are all measured.
    #[cold]
    pub fn report(&self, ty: Type, fault: Fault, members: &[Member]) -> Checked {
        let (root, decoration) = (self.root, fault.decoration());
        let index = decoration.and_then(Decorated::member);
        let part = index.and_then(|index| ty.member(index as usize)).unwrap_or(ty.element());
        let cite = fault.cite(part).at_level(root.level());
        let site = decoration.map_or(Site::from(ty), Site::from);
        let message = |out: &mut fmt::Formatter| fault.describe(ty, root.rules, out);
        let mut finding = crate::module::Finding::new(cite, site, &message).cause(ty.id());
        if decoration.is_some() {
            finding = finding.see(ty, format_args!("{} is declared here", ty.def()));
        }
        if decoration.is_some_and(|decoration| decoration.kind() == Decoration::MatrixStride) {
            finding = finding.see(part.innermost(), "the matrix type is declared here");
        }
        finding = finding.see(
            self.cx.inst(root.user),
            format_args!("used in {} storage here, under the {}", root.storage, root.rules),
        );
        if let Some(place) = members.iter().position(|member| Some(member.index) == index) {
            finding = finding.note(self.table(ty, members, place));
        }
        if let Some((flag, feature)) = self.remedy(fault, part).filter(|_| self.cx.is_vulkan()) {
            finding = finding.help(format_args!("`--{flag}` allows this, for a device that has {feature} enabled"));
        }
        let name = self.cx.bare_name(ty.id());
        match fault {
            Fault::NoArrayStride => finding.help(format_args!("add `OpDecorate {name} ArrayStride BYTES`")),
            Fault::NoMemberLayout { index, .. } => {
                finding.help(format_args!("give it with an `OpMemberDecorate {name} {index}`"))
            }
            _ => finding,
        }
        .emit()
    }

    /// The mildest flag that lifts the fault, and the Vulkan feature that it stands for.
    fn remedy(&self, fault: Fault, part: Type) -> Option<(&'static str, &'static str)> {
        let (fits_base, fits_scalar) = match fault {
            Fault::Misaligned { decoration, value, shape } => {
                let fits = |rules| value % shape.alignment(rules) == 0;
                let is_vector_member = decoration.member().is_some() && part.is_vector();
                if is_vector_member && fits(Rules::Scalar) && !straddles(value, shape.size) {
                    return Some(("relax-block-layout", "VK_KHR_relaxed_block_layout"));
                }
                (fits(Rules::Base), fits(Rules::Scalar))
            }
            Fault::Straddle { .. } => (false, true),
            Fault::Overlap { member, before, .. } => {
                let padded = before.end().checked_next_multiple_of(before.shape.alignment(Rules::Base));
                (padded.is_some_and(|free| free <= member.offset), before.end() <= member.offset)
            }
            _ => return None,
        };
        match self.root.storage {
            _ if fits_base => Some(("uniform-buffer-standard-layout", "uniformBufferStandardLayout")),
            _ if !fits_scalar => None,
            StorageClass::Workgroup => {
                Some(("workgroup-scalar-block-layout", "workgroupMemoryExplicitLayoutScalarBlockLayout"))
            }
            _ => Some(("scalar-block-layout", "scalarBlockLayout")),
        }
    }

    fn table(&self, ty: Type, members: &[Member], faulty: usize) -> impl Display {
        fmt::from_fn(move |out| {
            write!(out, "the members of {} by offset:\n  member  offset    size   align  type", ty.def())?;
            let shown = faulty.saturating_sub(SHOWN_AROUND)..members.len().min(faulty + SHOWN_AROUND + 1);
            for (place, member) in shown.clone().zip(&members[shown.clone()]) {
                let (mark, alignment) =
                    (if place == faulty { '>' } else { ' ' }, member.shape.alignment(self.root.rules));
                write!(
                    out,
                    "\n{mark}{:>7} {:>7} {:>7} {alignment:>7}",
                    member.index, member.offset, member.shape.size
                )?;
                ty.member(member.index as usize).iter().try_for_each(|own| write!(out, "  {}", own.notation()))?;
            }
            if shown.len() < members.len() {
                write!(out, "\n  and {} more", members.len() - shown.len())
            } else {
                Ok(())
            }
        })
    }
}

impl Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Scalar => "scalar layout",
            Self::Base => "standard layout (std430)",
            Self::Extended => "extended layout (std140)",
        })
    }
}
