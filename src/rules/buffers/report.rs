//! Reports a layout fault, with a table of the struct and the flag that would allow it.

use core::fmt::{self, Display};

use super::faults::Fault;
use super::measure::Pass;
use super::shapes::{Member, Rules, straddles};
use crate::grammar::{Decoration, StorageClass};
use crate::module::{Decorated, Type};
use crate::report::{Checked, Finding, Site};

/// How many members a table shows on each side of the faulty one.
const SHOWN_AROUND: usize = 8;

impl Pass<'_, '_> {
    /// Reports a fault of a struct or an array. `members` are those of the struct, if they are all measured.
    #[cold]
    pub fn report(&self, ty: Type, fault: Fault, members: &[Member]) -> Checked {
        let (root, decoration) = (self.root, fault.decoration());
        let index = decoration.and_then(Decorated::member);
        let part = index.and_then(|index| ty.member(index as usize)).unwrap_or(ty.element());
        let cite = fault.cite(part).at_level(root.level());
        let site = decoration.map_or(Site::from(ty), Site::from);
        let message = fmt::from_fn(|out| fault.describe(ty, root.rules, out));
        let mut finding = Finding::new(cite, site, &message).cause(ty.id());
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
