//! The interface list of an entry point: what it must and must not hold, and its inputs and outputs for other checks.

use alloc::vec::Vec;

use crate::facts::interface::{Listed, is_varying, must_be_listed};
use crate::facts::reach::GlobalUse;
use crate::grammar::{Decoration, Sort, StorageClass, Version};
use crate::limits::FREE_PARTS;
use crate::module::{Arg, Def, EntryPoint, Flags, Id, Module, Offset};
use crate::report::{Checked, Cite};

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The last entry point that lists the variable, and the last that uses it.
    listed_by: Offset,
    used_by: Offset,
    used_at: Offset,
    /// The last entry point with a wide variable whose inputs and outputs were checked with this one among them.
    checked_for: Offset,
}

#[derive(Default)]
pub struct Interface {
    /// By global variable.
    marks: Vec<Mark>,
    /// The inputs and outputs of the current entry point.
    variables: Vec<Id>,
    /// Whether one of them is or holds a built-in.
    pub has_builtin: bool,
    /// Whether one of them is no built-in.
    pub has_own: bool,
    /// Whether they were all checked together for an earlier entry point of the same stage.
    pub is_repeated: bool,
    /// The members and decorations of those that have more than [`FREE_PARTS`].
    wide_parts: usize,
}

/// The storage classes of which an entry point lists at most one variable, each with a number below 4.
fn single(module: &Module, storage: StorageClass) -> Option<(usize, Cite)> {
    Some(match storage {
        StorageClass::TaskPayloadWorkgroupEXT => (0, rule!("interface-single")),
        _ if !module.is_vulkan() => return None,
        StorageClass::IncomingRayPayloadKHR => (1, rule!("interface-single" @ 4700)),
        StorageClass::HitAttributeKHR => (2, rule!("interface-single" @ 4702)),
        StorageClass::IncomingCallableDataKHR => (3, rule!("interface-single" @ 4706)),
        _ => return None,
    })
}

impl Interface {
    pub fn reset(&mut self, module: &Module) {
        self.marks.clear();
        self.marks.resize(module.globals().len(), Mark::default());
    }

    /// Makes `entry` the current entry point.
    pub fn read(&mut self, entry: EntryPoint) {
        self.variables.clear();
        (self.has_builtin, self.has_own) = (false, false);
        (self.is_repeated, self.wide_parts) = (false, 0);
        let mut singles = [None; 4];
        for arg in entry.interface().filter(|arg| arg.def().sort() == Sort::Value) {
            let _ = self.add(entry, arg, &mut singles);
        }
        if self.wide_parts != 0 {
            self.pay_for_wide(entry);
        }
    }

    /// Many entry points may share a wide variable. Only those that give it a new stage or new company pay for it.
    #[cold]
    fn pay_for_wide(&mut self, entry: EntryPoint) {
        let module = entry.inst.module;
        let indexes = self.variables.iter().filter_map(|&id| module.def(id).global_index());
        let mut earlier = indexes.clone().map(|index| self.marks[index].checked_for);
        self.is_repeated = earlier.next().is_some_and(|first| {
            first != Offset::NONE && module.entry_point(first).model() == entry.model() && earlier.all(|it| it == first)
        });
        if self.is_repeated {
            return;
        }
        if module.affords(self.wide_parts, entry) {
            indexes.for_each(|index| self.marks[index].checked_for = entry.inst.offset);
        } else {
            self.variables.clear();
        }
    }

    fn add<'m>(&mut self, entry: EntryPoint, arg: Arg<'m>, singles: &mut [Option<Def<'m>>; 4]) -> Checked {
        let (module, variable) = (arg.inst.module, arg.def());
        let Some(mark) = variable.global_index().and_then(|index| self.marks.get_mut(index)) else {
            let found = variable.description();
            return fault!("interface-list", arg, "{entry} can list only global variables, but {found}").emit();
        };
        if core::mem::replace(&mut mark.listed_by, entry.inst.offset) == entry.inst.offset {
            ensure!(module.version < Version::V1_4, "interface-list", arg, "{entry} lists {variable} twice");
            return Ok(());
        }
        let Some(storage) = variable.ty().storage().filter(|_| !variable.flags().intersects(Flags::BROKEN)) else {
            return Ok(());
        };
        if is_varying(storage) {
            let block = variable.data_type().innermost();
            let is_builtin = variable.has(Decoration::BuiltIn) || block.any_member_has(Decoration::BuiltIn);
            self.has_builtin |= is_builtin;
            self.has_own |= !variable.has(Decoration::BuiltIn);
            let parts = block.members().len() + block.member_decorations().len() + variable.decorations().len();
            if parts > FREE_PARTS {
                // The rules of built-ins depend on what each entry point uses, so they always run.
                if is_builtin && !module.affords(parts, arg) {
                    return Ok(());
                }
                self.wide_parts += parts;
            }
            self.variables.push(variable.id());
        } else if module.version < Version::V1_4 {
            return fault!("interface-list", arg, "{entry} lists {variable}, which is in {storage} storage")
                .note("before SPIR-V 1.4, an interface lists only Input and Output variables")
                .cause(0u8)
                .emit();
        } else if let Some((slot, cite)) = single(module, storage)
            && let Some(first) = singles[slot].replace(variable)
        {
            return fault!(cite, arg, "{entry} lists two {storage} variables, {first} and {variable}")
                .see(first, "the first")
                .emit();
        }
        Ok(())
    }

    /// Takes the uses that the current entry point reaches. The first of each variable counts.
    pub fn note_uses<'a>(&mut self, entry: EntryPoint, uses: impl Iterator<Item = &'a GlobalUse>) {
        let module = entry.inst.module;
        for used in uses {
            let variable = module.def(used.variable);
            let Some(mark) = variable.global_index().and_then(|index| self.marks.get_mut(index)) else { continue };
            if mark.used_by == entry.inst.offset || !must_be_listed(variable) {
                continue;
            }
            (mark.used_by, mark.used_at) = (entry.inst.offset, used.offset);
            if mark.listed_by != entry.inst.offset {
                let _ = fault!("interface-unlisted", variable, "{entry} uses {variable}, but does not list it")
                    .see(module.inst(used.offset), "used here")
                    .see(entry, "the entry point")
                    .help(format_args!("add {variable} to the operands of the OpEntryPoint"))
                    .cause(variable.id())
                    .emit();
            }
        }
    }

    pub fn listed<'m>(&self, entry: EntryPoint<'m>) -> impl Iterator<Item = Listed<'m>> + Clone {
        self.variables.iter().filter_map(move |&id| {
            let variable = entry.inst.module.def(id);
            let (mark, storage) = (self.marks.get(variable.global_index()?)?, variable.ty().storage()?);
            let used_at = (mark.used_by == entry.inst.offset).then_some(mark.used_at);
            Some(Listed { entry, variable, storage, data: variable.data_type(), used_at })
        })
    }
}
