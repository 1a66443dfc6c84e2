//! The limits on 4-bit integers.

use crate::engine::Context;
use crate::facts::types::Holds;
use crate::grammar::{OpSet, StorageClass};
use crate::module::{Arg, Inst, Type};
use crate::report::Checked;

#[cold]
pub fn check(cx: &Context) {
    for inst in cx.module.insts() {
        let _ = if inst.result().is_variable() { variable(cx, inst) } else { computation(cx, inst.embedded()) };
    }
}

fn variable(cx: &Context, inst: Inst) -> Checked {
    let (class, name) = (StorageClass(inst.arg(0).word()), inst.result());
    let data = name.data_type();
    let fits = matches!(class, StorageClass::Function | StorageClass::Private)
        || !cx.facts.types.holds(data, Holds::UNPAIRED_INT4);
    ensure!(
        fits,
        "int4-use",
        inst,
        "{class} storage holds 4-bit integers only in vectors of an even length, but {name} is {data}"
    );
    Ok(())
}

fn computation(cx: &Context, inst: Inst) -> Checked {
    let is_debug_info = inst.entry().is_some_and(|entry| entry.name().starts_with("Debug"));
    if inst.is(OpSet::INT4_TAKERS) || inst.is_non_semantic() || is_debug_info {
        return Ok(());
    }
    let operand = |site: Arg, ty: Type| {
        if !cx.facts.types.holds(ty, Holds::INT4) {
            return Ok(());
        }
        fault!("int4-use", site, "{inst} cannot compute with {ty}").help("convert it to a wider integer first").emit()
    };
    operand(inst.result_type(), inst.result().ty())?;
    inst.try_each_value(|arg| operand(arg, arg.ty()))
}
