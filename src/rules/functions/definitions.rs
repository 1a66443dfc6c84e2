//! Function definitions: their types, parameters and returns.

use crate::engine::{Condition, Context};
use crate::grammar::{AddressingModel, Capability, Op};
use crate::module::{Def, Flags, FunctionIndex, Inst, Traits, Type};
use crate::report::{Checked, Level};
use crate::wording::count;

/// The current function and its type, unless its OpFunction has drawn an error or there is none.
fn current<'m>(cx: &Context<'m>) -> Option<(Def<'m>, Type<'m>)> {
    let function = cx.module.functions.get(cx.function?.0 as usize)?;
    Some((cx.module.def(function.id), function.sound_signature(cx.module)?))
}

pub fn parameter_limit<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (found, limit) = (inst.arg_count().saturating_sub(1), cx.options.limits.function_args as usize);
    ensure!(found <= limit, "limit-function-args", inst, "{inst} has {found} parameters, but the limit is {limit}");
    Ok(())
}

pub fn function<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (cite, signature) = (rule!("function-signature"), inst.arg(1).as_type());
    inst.arg(1).must_be(signature.op() == Op::TypeFunction, "an OpTypeFunction", cite)?;
    let returned = signature.element();
    let expected = text!("{returned}, the return type of {}", signature.def());
    inst.result_type().must_be(inst.ty() == returned || signature.is_suspect(), expected, cite)
}

pub fn parameter<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let index = cx.scratch.parameters;
    cx.scratch.parameters += 1;
    let Some((function, signature)) = current(cx).filter(|(_, signature)| !signature.is_suspect()) else {
        return Ok(());
    };
    if signature.member(index) == Some(inst.ty()) {
        return Ok(());
    }
    let declared = count(signature.members().len(), "parameter");
    match signature.member(index) {
        Some(expected) => fault!(
            "function-signature",
            inst.result_type(),
            "parameter {index} of {function} must be {expected}, as its function type says, but it is {}",
            inst.ty()
        )
        .see(signature, "the function type")
        .emit(),
        None => fault!("function-signature", inst, "{function} has more than the {declared} of its function type")
            .see(signature, "the function type")
            .cause(function.id())
            .emit(),
    }
}

#[inline]
pub fn missing_parameters(cx: &Context, index: FunctionIndex) -> Checked {
    let (function, found) = (&cx.functions[index.0 as usize], cx.scratch.parameters);
    let signature = cx.def(function.signature).as_type();
    let expected = signature.count().unwrap_or(0) as usize;
    if found >= expected || signature.op() != Op::TypeFunction || cx.has_errors() {
        return Ok(());
    }
    let function = cx.inst(function.offset);
    let (cite, found) = (rule!("function-signature").at_level(Level::Warn), count(found, "parameter"));
    fault!(cite, function, "{} has {found}, but its function type has {expected}", function.result())
        .see(signature, "the function type")
        .emit()
}

pub fn plain_return<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some((function, signature)) = current(cx) else { return Ok(()) };
    let returned = signature.element();
    if returned.is_void() || returned.is_suspect() {
        return Ok(());
    }
    fault!("return-type", inst, "{inst} gives no value, but {function} returns {returned}")
        .see(function, "the return type is declared here")
        .help("use OpReturnValue")
        .emit()
}

pub fn return_value<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (value, Some((name, signature))) = (inst.arg(0), current(cx)) else { return Ok(()) };
    let returned = signature.element();
    if returned.is_void() {
        return fault!("return-type", value, "{inst} gives a value, but {name} returns void")
            .help("use OpReturn")
            .emit();
    }
    let expected = text!("{returned}, the return type of {name}");
    value.must_be(value.ty() == returned || returned.is_suspect(), expected, rule!("return-type"))?;
    let takes_pointers = cx.addressing() != AddressingModel::Logical
        || cx.has(Capability::VariablePointersStorageBuffer)
        || !Condition::STRICT_POINTERS.holds(cx);
    ensure!(
        takes_pointers || !returned.is_pointer(),
        "call-pointer",
        value,
        "under logical addressing, returning a pointer needs VariablePointers or VariablePointersStorageBuffer"
    );
    Ok(())
}

/// Finds the values of a function type that no rule of their own instruction has rejected.
#[cold]
pub fn function_values(cx: &Context) {
    for value in cx.defs().filter(|def| def.traits().intersects(Traits::FUNCTION)) {
        let has_free_type = value.inst().is_non_semantic() || value.op() == Op::AsmINTEL;
        let is_allowed =
            value.ty().op() != Op::TypeFunction || has_free_type || value.flags().intersects(Flags::SUSPECT);
        let _ = value.inst().result_type().must_be(is_allowed, "a type that has values", rule!("function-type-use"));
    }
}
