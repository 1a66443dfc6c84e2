//! Undefined values, lifetimes, clocks, interlocks and other small instructions.

use crate::Api;
use crate::check::Context;
use crate::check::types::logical::logically_match;
use crate::grammar::{Capability, ExecutionMode, Op, Scope};
use crate::module::{Arg, Checked, EntryPoint, Finding, Inst, Traits};
use crate::report::{Cite, Level};
use crate::wording::any_of;

pub fn undefined_value<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (site, ty, cite) = (inst.result_type(), inst.ty(), rule!("undefined-value"));
    ensure!(!ty.is_void(), cite, site, "{inst} cannot make a value of type void");
    let small =
        [(Traits::INT8, Capability::Int8), (Traits::INT16, Capability::Int16), (Traits::FLOAT16, Capability::Float16)];
    for (traits, capability) in small {
        let is_stored_only = ty.contains(traits) && !cx.has(capability) && cx.has(Capability::Shader);
        ensure!(!is_stored_only, cite, site, "{inst} of type {ty} needs the capability {capability}");
    }
    let is_descriptor = matches!(
        ty.op(),
        Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage | Op::TypeAccelerationStructureKHR | Op::TypeTensorARM
    );
    if is_descriptor && cx.is_vulkan() && inst.op == Op::Undef {
        fault!("undefined-descriptor" @ 12464, site, "in Vulkan, {inst} cannot make a value of type {ty}").emit()?;
    }
    Ok(())
}

pub fn lifetime<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let size = inst.arg(1);
    if size.word() == 0 {
        return Ok(());
    }
    ensure!(cx.has(Capability::Addresses), "lifetime-size", size, "{size} must be 0 without the capability Addresses");
    // Compilers for OpenCL have no void pointers, and use pointers to bytes.
    let typed = inst.arg(0).ty().pointee().filter(|ty| !(ty.is_void() || ty.is_int() && ty.width() == 8));
    let (Some(pointee), cite) = (typed, rule!("lifetime-size").at_level(Level::Allow)) else { return Ok(()) };
    fault!(cite, size, "{size} must be 0 for a pointer to {pointee}, but it is {}", size.word()).emit()
}

pub fn abort<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (declared, message) = (inst.arg(0).as_type(), inst.arg(1));
    let matches = logically_match(cx, message.ty(), declared);
    message.must_be(matches, text!("{declared}, or differ from it only in layout"), rule!("operand-type"))
}

fn scope_among(scope: Arg, allowed: &[Scope], cite: Cite) -> Checked {
    let found = scope.integer().map(|value| Scope(value as u32)).filter(|found| !allowed.contains(found));
    let Some(found) = found else { return Ok(()) };
    fault!(cite, scope, "{scope} must be {}, but it is {found}", any_of(allowed)).emit()
}

pub fn clock_scope<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let allowed: &[_] = match cx.api() {
        Api::Vulkan => &[Scope::Subgroup, Scope::Device],
        Api::OpenCl => &[Scope::Subgroup, Scope::Workgroup, Scope::Device],
        _ => return Ok(()),
    };
    scope_among(inst.arg(0), allowed, rule!("clock-scope" @ 4652))
}

pub fn payload_visibility<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    scope_among(inst.arg(0), &[Scope::Invocation, Scope::Workgroup], rule!("node-payload"))
}

const INTERLOCK_MODES: [ExecutionMode; 6] = [
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

fn lacks_interlock(entry: EntryPoint) -> bool {
    !INTERLOCK_MODES.into_iter().any(|mode| entry.has_mode(mode))
}

pub fn interlock<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(function) = cx.function else { return Ok(()) };
    let Some(entry) = cx.reaching_entry(function, lacks_interlock) else { return Ok(()) };
    let report = |fault: Finding<'_>| cx.with_entry_path(fault, function, lacks_interlock).emit();
    report(
        fault!("interlock-mode", inst, "{inst} needs an interlock execution mode, but {entry} has none")
            .help(format_args!("add {}", any_of(INTERLOCK_MODES)))
            .cause(entry.inst.offset.0),
    )
}

/// OpConditionalCopyObjectINTEL: pairs of a condition and an object.
pub fn conditional_copy<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (cite, ty) = (rule!("operand-type").at_level(Level::Warn), inst.ty());
    ensure!(inst.arg_count().is_multiple_of(2), cite, inst, "the last condition of {inst} has no operand");
    for (condition, object) in inst.args(0).step_by(2).zip(inst.args(1).step_by(2)) {
        let is_condition = condition.def().is_constant() && condition.ty().is_bool();
        condition.must_be(is_condition, "a Boolean specialization constant", cite)?;
        object.must_be(object.ty() == ty, text!("{ty}, like the result"), cite)?;
    }
    Ok(())
}

pub fn size_of<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let is_function = matches!(inst.arg(0).def().op(), Op::Function | Op::TypeFunction);
    inst.arg(0).must_be(!is_function, "a pointer", rule!("operand-type"))?;
    let is_concrete =
        inst.arg(0).ty().pointee().is_some_and(|ty| !ty.contains(Traits::VOID | Traits::OPAQUE | Traits::BOOL));
    inst.arg(0).must_be(is_concrete, "a pointer to a type that has a size", rule!("operand-type").at_level(Level::Warn))
}
