//! Reports a layout fault, with a table of the struct and the flag that would allow it.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{self, Display};

use super::faults::Fault;
use super::measure::{Pass, Purpose};
use super::remedy::Remedy;
use super::shapes::Member;
use crate::grammar::Decoration;
use crate::module::{Decorated, Type};
use crate::report::{Checked, Finding, Site};

/// How many members a table shows on each side of the faulty one.
const SHOWN_AROUND: usize = 8;

impl Pass<'_, '_> {
    /// Reports a fault of a struct or an array. `members` are those of the struct, if they are all measured.
    #[cold]
    pub fn report(&self, ty: Type, fault: Fault, members: &[Member]) -> Checked {
        let (root, decoration) = (self.root, fault.decoration());
        if let Purpose::Trial(faulty) = self.sweep.purpose {
            faulty.borrow_mut().insert(root.user);
            return Ok(());
        }
        let index = decoration.and_then(Decorated::member);
        let part = index.and_then(|index| ty.member(index as usize)).unwrap_or(ty.element());
        let cite = fault.cite(part).at_level(root.level());
        let site = decoration.map_or(Site::from(ty), Site::from);
        let message = fmt::from_fn(|out| fault.describe(ty, root.rules, out));
        let mut finding = Finding::new(cite, site, &message).cause(ty.id()).wanting(index.unwrap_or(0));
        if decoration.is_some() {
            finding = finding.see(ty, format_args!("{} is declared here", ty.def()));
        }
        if decoration.is_some_and(|decoration| decoration.kind() == Decoration::MatrixStride) {
            finding = finding.see(part.innermost(), "the matrix type is declared here");
        }
        let (user, rules) = (self.cx.inst(root.user), root.rules);
        finding = match root.storage {
            Some(storage) => finding.see(user, format_args!("used in {storage} storage here, under the {rules}")),
            None => finding.see(user, format_args!("used as a message here, under the {rules}")),
        };
        if let Some(place) = members.iter().position(|member| Some(member.index) == index) {
            finding = finding.note(self.table(ty, members, place));
        }
        if self.cx.is_vulkan()
            && let Some(Remedy { flag, feature }) = self.remedy()
        {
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

    fn table(&self, ty: Type, members: &[Member], faulty: usize) -> impl Display {
        fmt::from_fn(move |out| {
            let shown = faulty.saturating_sub(SHOWN_AROUND)..members.len().min(faulty + SHOWN_AROUND + 1);
            let name_of = |member: &Member| self.cx.member_name(ty.id(), member.index).map(|name| name.to_string());
            let longest = members[shown.clone()].iter().filter_map(name_of).map(|name| name.chars().count()).max();
            // The column is left out if no member has a name.
            let name_column = |name: &str| {
                longest.map_or(String::new(), |longest| format!("  {name:width$}", width = longest.max("name".len())))
            };
            write!(out, "the members of {} by offset:", ty.def())?;
            write!(out, "\n  member  offset    size   align{}  type", name_column("name"))?;
            for (place, member) in shown.clone().zip(&members[shown.clone()]) {
                let (mark, alignment) =
                    (if place == faulty { '>' } else { ' ' }, member.shape.alignment(self.root.rules));
                write!(
                    out,
                    "\n{mark}{:>7} {:>7} {:>7} {alignment:>7}{}",
                    member.index,
                    member.offset,
                    member.shape.size,
                    name_column(&name_of(member).unwrap_or_default())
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
