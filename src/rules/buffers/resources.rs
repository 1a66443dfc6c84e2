//! The decorations that buffers, push constants and Workgroup blocks need.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::facts::pointers::heap_of;
use crate::grammar::{Capability, Decoration, Op, StorageClass, Version};
use crate::module::{Arg, Def, EntryPoint, FunctionIndex, Id};
use crate::report::{Checked, Level};
use crate::sorted::heap_sort;
use crate::wording::all_of;

pub fn check(cx: &Context, push_constants: &mut PushConstants) {
    let (mut pushed, mut has_workgroup_block) = (0, false);
    for variable in cx.globals() {
        let Some(storage) = variable.ty().storage() else { continue };
        pushed += usize::from(storage == StorageClass::PushConstant);
        has_workgroup_block |= storage == StorageClass::Workgroup && holds_block(variable);
        if cx.is_vulkan() {
            let _ = block(variable, storage).and_then(|()| binding(variable, storage));
        } else if storage == StorageClass::TileAttachmentQCOM {
            let _ = binding(variable, storage);
        }
    }
    let _ = one_kind_of_storage_buffer(cx);
    if has_workgroup_block {
        cx.entry_points().for_each(|entry| _ = workgroup_blocks(cx, entry));
    }
    if pushed > 1 && cx.is_vulkan() && !cx.has(Capability::PushConstantBanksNV) {
        push_constants.gather(cx);
        cx.entry_points().for_each(|entry| _ = push_constants.at_most_one(cx, entry));
    }
}

fn one_kind_of_storage_buffer(cx: &Context) -> Checked {
    let cite = rule!("resource-block").at_level(Level::Allow);
    if !cx.is_enabled(cite) {
        return Ok(());
    }
    let stored = |storage| cx.globals().filter(move |variable| variable.ty().storage() == Some(storage));
    let old = stored(StorageClass::Uniform).find(|old| old.data_type().innermost().has(Decoration::BufferBlock));
    let Some((old, new)) = old.zip(stored(StorageClass::StorageBuffer).next()) else { return Ok(()) };
    fault!(cite, old, "{old} is a BufferBlock, which cannot share a module with the StorageBuffer storage class")
        .see(new, "a StorageBuffer variable")
        .emit()
}

pub fn holds_block(variable: Def) -> bool {
    variable.data_type().has(Decoration::Block)
}

fn block(variable: Def, storage: StorageClass) -> Checked {
    let cite = match storage {
        StorageClass::Uniform => rule!("resource-block" @ 6676),
        StorageClass::StorageBuffer | StorageClass::PushConstant => rule!("resource-block" @ 6675),
        _ => return Ok(()),
    };
    let held = Some(variable.data_type().innermost());
    let Some(ty) = held.filter(|ty| ty.is_struct() && !ty.has(Decoration::Block)) else { return Ok(()) };
    let help = match ty.has(Decoration::BufferBlock) {
        true if storage == StorageClass::Uniform => return Ok(()),
        true => "replace BufferBlock, which is only for the Uniform storage class, with Block",
        false => "decorate the struct with Block",
    };
    fault!(cite, variable, "{variable} is in {storage} storage, but its struct {} is not decorated Block", ty.def())
        .see(ty, "the struct is declared here")
        .help(help)
        .cause(ty.id())
        .emit()
}

fn binding(variable: Def, storage: StorageClass) -> Checked {
    let cite = match storage {
        StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant => {
            rule!("resource-binding" @ 6677)
        }
        StorageClass::TileAttachmentQCOM => rule!("resource-binding" @ 10695),
        _ => return Ok(()),
    };
    let missing = [Decoration::DescriptorSet, Decoration::Binding].into_iter().filter(|&kind| !variable.has(kind));
    if variable.has(Decoration::DescriptorSet) && variable.has(Decoration::Binding) || heap_of(variable).is_some() {
        return Ok(());
    }
    fault!(cite, variable, "the {storage} variable {variable} lacks {}", all_of(missing.clone()))
        .help("give each resource a set and a binding, as `layout(set = 0, binding = 0)` does in GLSL")
        .emit()
}

fn listed(entry: EntryPoint<'_>, storage: StorageClass) -> impl Iterator<Item = Arg<'_>> + Clone {
    entry.interface().filter(move |arg| arg.def().is_variable() && arg.ty().storage() == Some(storage))
}

#[cold]
fn workgroup_blocks(cx: &Context, entry: EntryPoint) -> Checked {
    let variables = listed(entry, StorageClass::Workgroup).map(Arg::def);
    let mut blocks = variables.clone().filter(|&variable| holds_block(variable));
    let Some(first) = blocks.clone().next() else { return Ok(()) };
    let report = |variable: Def, fault: &str| {
        fault!("workgroup-blocks", variable, "the Workgroup variable {variable} {fault}")
            .see(entry.function(), format_args!("in {entry}"))
            .wanting(fault)
            .cause(variable.id())
            .emit()
    };
    if !cx.has(Capability::WorkgroupMemoryExplicitLayoutKHR) {
        report(first, "is a Block, which needs the WorkgroupMemoryExplicitLayoutKHR capability")?;
    }
    if cx.has(Capability::UntypedPointersKHR) {
        return Ok(());
    }
    if let Some(plain) = variables.clone().find(|&variable| variable.op() == Op::Variable && !holds_block(variable)) {
        report(plain, "is not a Block, but another of the same entry point is")?;
    }
    let is_one_of_several = blocks.clone().any(|block| block != first);
    match blocks.find(|block| is_one_of_several && !block.has(Decoration::Aliased)) {
        Some(block) => report(block, "shares its memory with another Block, so it must be decorated Aliased"),
        None => Ok(()),
    }
}

/// The first two push-constant variables that each function uses, itself or through calls.
#[derive(Default)]
pub struct PushConstants {
    used: Vec<[Option<Id>; 2]>,
    /// Each callee with a caller, sorted.
    callers: Vec<(FunctionIndex, FunctionIndex)>,
    pending: Vec<(FunctionIndex, Id)>,
}

impl PushConstants {
    /// A function passes at most two variables on to its callers, so the work is linear in the calls.
    #[cold]
    fn gather(&mut self, cx: &Context) {
        self.used.clear();
        self.used.resize(cx.functions.len(), [None; 2]);
        self.callers.clear();
        let calls = cx.module.calls.iter();
        self.callers.extend(calls.filter_map(|call| Some((cx.def(call.callee).as_function()?, call.caller))));
        heap_sort(&mut self.callers);
        let is_pushed = |variable| cx.def(variable).ty().storage() == Some(StorageClass::PushConstant);
        let uses = cx.global_uses.iter().filter(|used| is_pushed(used.variable));
        self.pending.extend(uses.map(|used| (used.function, used.variable)));
        while let Some((function, variable)) = self.pending.pop() {
            let used = self.used.get_mut(function.0 as usize).filter(|used| !used.contains(&Some(variable)));
            if let Some(free) = used.and_then(|used| used.iter_mut().find(|slot| slot.is_none())) {
                *free = Some(variable);
                let callers = &self.callers[self.callers.partition_point(|call| call.0 < function)..];
                self.pending
                    .extend(callers.iter().take_while(|call| call.0 == function).map(|call| (call.1, variable)));
            }
        }
    }

    fn at_most_one(&self, cx: &Context, entry: EntryPoint) -> Checked {
        let mut listed = listed(entry, StorageClass::PushConstant).filter(|_| cx.version >= Version::V1_4);
        if let Some(first) = listed.next().map(Arg::def)
            && let Some(second) = listed.find(|arg| arg.def() != first)
        {
            let cite = rule!("push-constant-count" @ 6673);
            fault!(cite, second, "{entry} lists two push constants, {first} and {}", second.def())
                .help("merge them into one block")
                .emit()?;
        }
        let used = entry.function().as_function().and_then(|function| self.used.get(function.0 as usize));
        let Some(&[Some(a), Some(b)]) = used else { return Ok(()) };
        let (a, b) = (cx.def(a), cx.def(b));
        fault!("push-constant-count" @ 6674, entry, "{entry} uses two push constants, {b} and {a}")
            .see(b, "one is declared here")
            .see(a, "the other is declared here")
            .help("merge them into one block")
            .emit()
    }
}
