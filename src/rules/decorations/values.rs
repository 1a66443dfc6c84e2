//! The parameters of decorations.

use crate::engine::Context;
use crate::grammar::{Decoration, FPFastMathMode, FunctionParameterAttribute as Attribute, Models, Op, Scope};
use crate::module::{Arg, Decorated, FunctionIndex};
use crate::report::{Checked, Cite, Finding, Level};

const LENIENT_VALUE: Cite = rule!("decoration-value").at_level(Level::Warn);

pub fn alignment(_: &Context, decoration: Decorated) -> Checked {
    let parameter = decoration.parameter(0);
    let value =
        if decoration.kind() == Decoration::Alignment { Some(parameter.word().into()) } else { parameter.integer() };
    match value.filter(|value| !value.is_power_of_two()) {
        Some(value) => {
            fault!(LENIENT_VALUE, parameter, "an alignment must be a power of two, but this is {value}").emit()
        }
        None => Ok(()),
    }
}

pub fn fast_math(_: &Context, decoration: Decorated) -> Checked {
    transform_flags(decoration.parameter(0), FPFastMathMode(decoration.value()), rule!("decoration-value"))
}

/// The `flags` that an operand gives, of a decoration or an execution mode.
pub fn transform_flags(operand: Arg, flags: FPFastMathMode, cite: Cite) -> Checked {
    let has = |flag| flags.intersects(flag);
    ensure!(
        !has(FPFastMathMode::AllowTransform) || has(FPFastMathMode::AllowContract) && has(FPFastMathMode::AllowReassoc),
        cite,
        operand,
        "the fast-math flag AllowTransform needs both AllowContract and AllowReassoc"
    );
    Ok(())
}

/// The decorations of the same kind and target that come before this one, for a check that reports `cite`.
pub fn earlier(decoration: Decorated, cite: Cite) -> impl Iterator<Item = Decorated> {
    let all = decoration.target().decorations();
    let is_afforded = decoration.target().module.affords_for(cite, all.len(), decoration);
    let all = all.take_while(move |_| is_afforded);
    all.filter(move |other| other.kind() == decoration.kind() && other.inst().offset < decoration.inst().offset)
}

/// A decoration that may repeat, but not with the same first parameter.
pub fn once_for_each_key<'m>(_: &Context, decoration: Decorated<'m>) -> Checked {
    let key = match decoration.kind() {
        Decoration::UserSemantic => |other: Decorated<'m>| other.parameter(0).last_text().0,
        _ => |other: Decorated<'m>| other.inst().words.get(3..4).unwrap_or_default(),
    };
    let (cite, target) = (rule!("decoration-repeated").at_level(Level::Warn), decoration.target());
    let Some(first) = earlier(decoration, cite).find(|&other| key(other) == key(decoration)) else { return Ok(()) };
    fault!(cite, decoration, "{target} already has a {decoration} with this value").see(first, "first here").emit()
}

pub fn parameter_attribute(cx: &Context, decoration: Decorated) -> Checked {
    once_for_each_key(cx, decoration)?;
    let (attribute, target) = (Attribute(decoration.value()), decoration.target());
    let is_pointer_parameter = target.op() == Op::FunctionParameter && target.ty().is_pointer();
    let (fits, allowed) = match attribute {
        Attribute::Zext | Attribute::Sext => {
            let opposite = if attribute == Attribute::Zext { Attribute::Sext } else { Attribute::Zext };
            let cite = rule!("decoration-conflict").at_level(Level::Warn);
            let is_alone = earlier(decoration, cite).all(|other| other.value() != opposite.0);
            ensure!(is_alone, cite, decoration, "{target} cannot be both Zext and Sext");
            return Ok(());
        }
        Attribute::Sret => {
            let function = cx.functions.partition_point(|function| function.offset < target.offset()).checked_sub(1);
            let first = function.map(|index| cx.inst(cx.functions[index].offset).next().offset);
            (is_pointer_parameter && first == Some(target.offset()), "a pointer that is the first parameter")
        }
        _ => (is_pointer_parameter, "a pointer parameter"),
    };
    // LLVM marks opaque parameters and returned pointers in the same way.
    let cite = rule!("decoration-target").at_level(Level::Allow);
    if fits { Ok(()) } else { decoration.misplaced(format_args!("{allowed} as {attribute}"), cite) }
}

/// A value is uniform over a workgroup only in the stages that have one.
pub fn uniform_scope(cx: &Context, decoration: Decorated) -> Checked {
    let (target, scope) = (decoration.target(), decoration.parameter(0));
    let started = cx.functions.partition_point(|function| function.offset <= target.offset());
    let Some(function) = started.checked_sub(1).map(|index| FunctionIndex(index as u32)) else { return Ok(()) };
    let lacking = cx.calls.models(function).without(Models::WORKGROUP_OWNERS).iter().next();
    let Some(model) = lacking.filter(|_| scope.integer() == Some(Scope::Workgroup.0.into())) else { return Ok(()) };
    let message = text!("{target} cannot be uniform over a workgroup in {model} shaders, which have none");
    let fault = Finding::new(rule!("scope-stage" @ 4637), decoration.into(), &message);
    decoration.report(cx.with_model_path(fault, function, model))
}
