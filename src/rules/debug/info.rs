//! The debug information sets: where their instructions stand, and the values that they give.

use crate::engine::Context;
use crate::grammar::{Capability, ExtSet, FPEncoding, Op, OpenClDebugOp};
use crate::module::{Arg, Inst};
use crate::report::{Checked, Level};
use crate::sorted::heap_sort;

pub fn local<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    ensure!(cx.function.is_some(), "debug-placement", inst, "{inst} must be within a function");
    Ok(())
}

pub fn global<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(first) = cx.functions.first().filter(|first| first.offset < inst.offset) else { return Ok(()) };
    fault!("debug-placement", inst, "{inst} must come before the first function")
        .see(cx.inst(first.offset), "the functions start here")
        .emit()
}

/// An instruction that a shader set lacks may be one of a later version, unless that version is known.
pub fn later_instruction<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some((set @ (ExtSet::ShaderDebug100 | ExtSet::ShaderDebug), number)) = inst.extended() else { return Ok(()) };
    if set.instruction(number).is_some() {
        return Ok(());
    }
    if let Some(later) = ExtSet::ShaderDebug.instruction(number) {
        fault!("extended-instruction-version", inst.at(4), "{later} needs a later version of its set than 100")
            .see(inst.at(3).def(), "imported here")
            .emit()?;
    }
    global(cx, inst)
}

/// A number that is a literal in OpenCL.DebugInfo.100 and a constant in the shader sets.
pub fn number(arg: Arg) -> Option<u64> {
    if arg.inst.is_non_semantic() { arg.integer() } else { Some(arg.word().into()) }
}

/// The name of the enumerant that an operand gives, which both sets number alike.
fn enumerant(arg: Arg, instruction: OpenClDebugOp, index: usize) -> Option<&'static str> {
    let kind = ExtSet::OpenClDebug.instruction(instruction.0)?.arguments().get(index)?.kind;
    Some(kind.enumerant(number(arg)?.try_into().ok()?)?.name())
}

/// The components of a vector, or the vectors of a matrix.
pub fn dimension<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let has_long_vectors = cx.has(Capability::Vector16) || cx.has(Capability::LongVectorEXT);
    let (count, most) = (inst.arg(1), if has_long_vectors { u64::MAX } else { 4 });
    let Some(found) = number(count) else { return Ok(()) };
    ensure!(found != 0, "debug-value", count, "{count} must be at least 1, but it is 0");
    ensure!(found <= most, "debug-value", count, "{count} must be at most {most}, but it is {found}");
    Ok(())
}

pub fn enumeration_size<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let size = inst.arg(6);
    let is_positive = size.ty().is_int() && size.integer() != Some(0);
    size.must_be(is_positive, "a positive integer", rule!("debug-value"))
}

/// Only the shader sets have arrays of length 0, for runtime arrays. A variable length is an unsigned integer.
pub fn array_lengths<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    for length in inst.args(1) {
        if length.def().is_constant() {
            let is_empty = length.integer() == Some(0) && !inst.is_non_semantic();
            ensure!(!is_empty, "debug-value", length, "{length} must be at least 1, but it is 0");
            continue;
        }
        let ty = length.def().inst().arg(1).def().inst();
        let is_unsigned = ty.extended().is_some_and(|(_, number)| number == OpenClDebugOp::DebugTypeBasic.0)
            && matches!(ty.arg(1).integer(), Some(32 | 64))
            && enumerant(ty.arg(2), OpenClDebugOp::DebugTypeBasic, 2) == Some("Unsigned");
        if !is_unsigned {
            fault!("debug-operand", length, "{length} is a variable whose type is no 32- or 64-bit unsigned integer")
                .see(ty, "its type")
                .emit()?;
        }
    }
    Ok(())
}

pub fn inheritance<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    for arg in [inst.arg(0), inst.arg(1)] {
        let is_union = enumerant(arg.def().inst().arg(1), OpenClDebugOp::DebugTypeComposite, 1) == Some("Union");
        ensure!(!is_union, "debug-operand", arg, "{arg} must be a class or a structure, but {} is a union", arg.def());
    }
    Ok(())
}

pub fn float_encoding<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(encoding) = inst.arg(4).integer().map(|number| FPEncoding(number as u32)) else { return Ok(()) };
    let width = match encoding {
        FPEncoding::BFloat16KHR => 16,
        FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT => 8,
        _ => return Ok(()),
    };
    let (size, cite) = (inst.arg(1), rule!("debug-value").at_level(Level::Warn));
    ensure!(size.integer() == Some(width), cite, size, "{size} must be {width} for the encoding {encoding}");
    Ok(())
}

pub fn build_identifier<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    const SHORTEST: usize = 32;
    let (arg, cite) = (inst.arg(0), rule!("debug-value").at_level(Level::Warn));
    let text = arg.def().inst().at(2).last_text();
    if !inst.module.affords_for(cite, text.0.len(), inst) {
        return Ok(());
    }
    let mut digits = text.bytes();
    let fits = digits.clone().count() >= SHORTEST && digits.all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'));
    ensure!(fits, cite, arg, "{arg} must be at least {SHORTEST} lower-case hexadecimal digits");
    Ok(())
}

pub fn function_definition<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(function) = cx.function.and_then(|index| cx.module.functions.get(index.0 as usize)) else { return Ok(()) };
    let (named, own) = (inst.arg(1), cx.module.def(function.id));
    let is_first = cx.block.0 == function.blocks.start;
    ensure!(is_first, "debug-function-definition", inst, "{inst} must be in the entry block of {own}");
    ensure!(named.def() == own, "debug-function-definition", named, "{named} is {}, but it is in {own}", named.def());
    cx.scratch.definitions.extend([inst.arg(0).id(), own.id()].map(|id| (id, inst.offset)));
    Ok(())
}

pub fn repeated_definitions(cx: &mut Context) {
    let (module, definitions) = (cx.module, &mut cx.scratch.definitions);
    if definitions.len() < 2 {
        return;
    }
    heap_sort(definitions);
    for (&(id, first), &(_, second)) in definitions.iter().zip(definitions.iter().skip(1)).filter(|(a, b)| a.0 == b.0) {
        // Inlining and cloning leave several functions with one description.
        let level = if module.def(id).op() == Op::Function { Level::Warn } else { Level::Allow };
        let cite = rule!("debug-function-definition").at_level(level);
        let _ = fault!(cite, module.inst(second), "{} has a second DebugFunctionDefinition", module.def(id))
            .see(module.inst(first), "the first is here")
            .emit();
    }
}
