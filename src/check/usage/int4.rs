//! The limits on 4-bit integers.

use super::holdings;
use super::values::each_value;
use crate::check::Context;
use crate::grammar::{Op, OpSet, StorageClass};
use crate::module::{Checked, Inst};

#[cold]
pub fn check(cx: &mut Context) {
    for inst in cx.module.insts() {
        let _ = if inst.result().is_variable() { variable(cx, inst) } else { computation(cx, inst.embedded()) };
    }
}

fn variable(cx: &mut Context, inst: Inst) -> Checked {
    let (class, name) = (StorageClass(inst.arg(0).word()), inst.result());
    let data = if inst.op == Op::Variable { inst.ty().element() } else { inst.arg(1).as_type() };
    let fits = matches!(class, StorageClass::Function | StorageClass::Private) || !holdings::of(cx, data).unpaired_int4;
    ensure!(
        fits,
        "int4-use",
        inst,
        "{class} storage holds 4-bit integers only in vectors of an even length, but {name} is {data}"
    );
    Ok(())
}

fn computation(cx: &mut Context, inst: Inst) -> Checked {
    let is_debug_info = inst.entry().is_some_and(|entry| entry.name().starts_with("Debug"));
    if inst.is(OpSet::INT4_TAKERS) || inst.is_non_semantic() || is_debug_info {
        return Ok(());
    }
    let mut found = holdings::of(cx, inst.result().ty()).int4.then(|| (inst.result_type(), inst.ty()));
    each_value(inst, |arg| found = found.or_else(|| holdings::of(cx, arg.ty()).int4.then(|| (arg, arg.ty()))));
    let Some((site, ty)) = found else { return Ok(()) };
    fault!("int4-use", site, "{inst} cannot compute with {ty}").help("convert it to a wider integer first").emit()
}
