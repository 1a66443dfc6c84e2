//! The limits on 4-bit integers.

use super::holdings;
use crate::check::Context;
use crate::grammar::{OpSet, Sort, StorageClass};
use crate::module::{Arg, Checked, Inst, Type};

#[cold]
pub fn check(cx: &mut Context) {
    for inst in cx.module.insts() {
        let _ = if inst.result().is_variable() { variable(cx, inst) } else { computation(cx, inst.embedded()) };
    }
}

fn variable(cx: &mut Context, inst: Inst) -> Checked {
    let (class, name) = (StorageClass(inst.arg(0).word()), inst.result());
    let data = name.data_type();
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
    let mut operand = |site: Arg, ty: Type| {
        if !holdings::of(cx, ty).int4 {
            return Ok(());
        }
        fault!("int4-use", site, "{inst} cannot compute with {ty}").help("convert it to a wider integer first").emit()
    };
    operand(inst.result_type(), inst.result().ty())?;
    inst.try_each_id(|arg| if arg.def().sort() == Sort::Value { operand(arg, arg.ty()) } else { Ok(()) })
}
