//! Imports, their versions, and the line between semantic and non-semantic instructions.

use crate::engine::Context;
use crate::grammar::{ExtSet, Extension, MemoryModel, Version};
use crate::limits::VERSION_DIGITS;
use crate::module::{Def, Inst};
use crate::report::{Checked, Level};
use crate::wording::may_be_newer;

/// The first version of NonSemantic.Shader.DebugInfo. Later ones only add to it, so all of them are accepted.
const FIRST_SHADER_DEBUG_VERSION: u32 = 100;

pub fn import<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (import, name) = (inst.result(), inst.arg(0));
    let text = name.text();
    if import.is_non_semantic_import() {
        if cx.version < Version::V1_6 && !cx.has_extension(Extension::SPV_KHR_non_semantic_info) {
            fault!("non-semantic-import", name, "importing \"{text}\" needs SPV_KHR_non_semantic_info or SPIR-V 1.6")
                .help("add `OpExtension \"SPV_KHR_non_semantic_info\"`")
                .cause(0u8)
                .emit()?;
        }
    } else if import.ext_set().is_none() {
        fault!("unknown-import", name, "no extended instruction set is named \"{text}\"")
            .note(may_be_newer())
            .emit()?;
    }
    let fits = import.ext_set() != Some(ExtSet::OpenCl)
        || cx.memory_model() == MemoryModel::OpenCL
        || cx.module.models.is_none();
    let cite = rule!("instruction-needs").at_level(Level::Warn);
    ensure!(fits, cite, name, "\"{text}\" can be imported only with the OpenCL memory model");
    let (set, first, last) = match import.ext_set() {
        Some(set @ ExtSet::ShaderDebug) => (set, FIRST_SHADER_DEBUG_VERSION, None),
        Some(set) if [ExtSet::Clspv, ExtSet::GraphDebug, ExtSet::ArmMl].contains(&set) => {
            (set, 1, Some(set.revision()))
        }
        _ => return Ok(()),
    };
    if version(import).is_some_and(|version| first <= version && last.is_none_or(|last| version <= last)) {
        return Ok(());
    }
    let known = core::fmt::from_fn(|out| match last {
        Some(last) => write!(out, "from {first} to {last}"),
        None => write!(out, "of at least {first}"),
    });
    fault!("import-version", name, "\"{text}\" must end in a version {known}")
        .help(format_args!("import \"{}.{}\"", set.name(), last.unwrap_or(first)))
        .emit()
}

/// The number that follows the name of an imported set and a dot.
pub fn version(import: Def) -> Option<u32> {
    let name = import.inst().arg(0).last_text();
    let mut digits = name.bytes().skip(import.ext_set()?.name().len() + 1).peekable();
    digits.peek()?;
    // The limit keeps a run of zeros from being read anew for each instruction.
    let append = |number: u32, digit| number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)?);
    let number = digits.by_ref().take(VERSION_DIGITS).try_fold(0, append);
    number.filter(|_| digits.next().is_none())
}

pub fn forward_references<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let set = inst.at(3);
    if !inst.is_non_semantic() {
        let name = set.def().inst().arg(0).last_text();
        return fault!("extended-forward-references", set, "{} is only for non-semantic sets, not \"{name}\"", inst.op)
            .help("use OpExtInst")
            .emit();
    }
    if set.plus(2).rest().any(|arg| arg.def().offset() >= inst.offset) {
        return Ok(());
    }
    fault!("extended-forward-references", inst, "{} names no id that is defined later", inst.op)
        .help("use OpExtInst")
        .emit()
}

/// Runs for an instruction that names the result of a non-semantic instruction.
pub fn non_semantic_operands<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if inst.is_non_semantic() {
        return Ok(());
    }
    inst.try_each_id(|arg| {
        if !arg.def().inst().is_non_semantic() {
            return Ok(());
        }
        fault!("non-semantic-use", arg, "{arg} is {}, the result of a non-semantic instruction", arg.def())
            .see(arg.def(), "tools may remove this instruction")
            .emit()
    })
}
