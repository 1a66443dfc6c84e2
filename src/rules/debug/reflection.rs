//! NonSemantic.ClspvReflection.

use crate::engine::Context;
use crate::grammar::{ClspvOp, ExecutionModel, ExtSet};
use crate::module::{EntryPoint, Id, Inst};
use crate::report::{Checked, Cite};
use crate::rules::extended::imports::version;

/// The first instruction that each version adds, from version 2 on.
const ADDITIONS: [ClspvOp; 6] = [
    ClspvOp::SpecConstantSubgroupMaxSize,
    ClspvOp::ArgumentPointerPushConstant,
    ClspvOp::ArgumentStorageTexelBuffer,
    ClspvOp::ConstantDataPointerPushConstant,
    ClspvOp::NormalizedSamplerMaskPushConstant,
    ClspvOp::WorkgroupVariableSize,
];

/// The version that gives Kernel its optional operands.
const KERNEL_PROPERTIES: u32 = 5;

/// The instruction is in the imported version, and what it names comes from the same import.
pub fn import<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (import, number) = (inst.at(3), inst.word(4));
    let needed = 1 + ADDITIONS.iter().filter(|first| first.0 <= number).count() as u32;
    let cite = rule!("extended-instruction-version").error_if(number < ClspvOp::NormalizedSamplerMaskPushConstant.0);
    needs_version(inst, &inst, needed, cite)?;
    for arg in inst.args(0) {
        let named = arg.def().inst();
        if matches!(named.extended(), Some((ExtSet::Clspv, _))) && named.at(3).id() != import.id() {
            fault!("reflection-operand", arg, "{arg} is {}, which belongs to another import of the set", arg.def())
                .see(named, format_args!("this uses {} rather than {}", named.at(3).def(), import.def()))
                .emit()?;
        }
    }
    Ok(())
}

fn needs_version(inst: Inst, what: &dyn core::fmt::Display, needed: u32, cite: Cite) -> Checked {
    let import = inst.at(3).def();
    let Some(found) = version(import).filter(|found| (1..needed).contains(found)) else { return Ok(()) };
    fault!(cite, inst, "{what} needs version {needed} of its set, but the module imports version {found}")
        .see(import, "imported here")
        .emit()
}

/// Orders the entry points of a function so that those which are no compute shaders come first.
fn key<'m>(entry: EntryPoint<'m>, name_words: usize) -> (Id, bool, &'m [u32]) {
    let name = &entry.inst.arg(2).last_text().0[..name_words];
    (entry.function().id(), entry.model() == ExecutionModel::GLCompute, name)
}

pub fn kernel<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (module, sorted) = (cx.module, &mut cx.scratch.kernels);
    let key_at = |&(offset, name_words): &_| key(module.entry_point(offset), name_words);
    if sorted.is_empty() {
        sorted.extend(module.entry_points().map(|entry| (entry.inst.offset, entry.inst.arg(2).text().0.len())));
        sorted.sort_unstable_by_key(key_at);
    }
    let (kernel, name) = (inst.arg(0), inst.arg(1));
    let (function, text) = (kernel.def(), name.def().inst().arg(0).last_text());
    let first = sorted.get(sorted.partition_point(|kernel| key_at(kernel).0 < function.id()));
    let Some(entry) = first.map(|&(offset, _)| module.entry_point(offset)).filter(|entry| entry.function() == function)
    else {
        return fault!("reflection-kernel", kernel, "{kernel} is {function}, which is no entry point").emit();
    };
    if entry.model() != ExecutionModel::GLCompute {
        fault!("reflection-kernel", kernel, "{kernel} must be a GLCompute shader only, but {function} is {entry}")
            .see(entry, "declared here")
            .emit()?;
    }
    if module.affords(text.0.len(), inst)
        && sorted.binary_search_by_key(&(function.id(), true, text.0), key_at).is_err()
    {
        fault!("reflection-kernel", name, "{name} is \"{text}\", but no entry point of {function} has that name")
            .see(entry, format_args!("this one is named \"{}\"", entry.inst.arg(2).last_text()))
            .emit()?;
    }
    match inst.arg(2).present() {
        Some(property) => needs_version(inst, &property, KERNEL_PROPERTIES, rule!("extended-instruction-version")),
        None => Ok(()),
    }
}
