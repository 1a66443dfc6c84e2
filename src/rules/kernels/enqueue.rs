//! The functions that device-side enqueue names.

use crate::engine::Context;
use crate::grammar::{Op, StorageClass};
use crate::module::{Inst, Type};
use crate::report::Checked;
use crate::wording::count;

pub fn invoke<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(invoke) = inst.args(0).find(|arg| arg.def().op() == Op::Function) else { return Ok(()) };
    let signature = invoke.def().inst().arg(1).as_type();
    let is_byte = |ty: Type| ty.is_int() && ty.width() == 8;
    let takes_block = signature.member(0).is_some_and(|ty| ty.is_pointer() && ty.pointee().is_none_or(is_byte));
    let mut locals = signature.members().skip(1);
    let wanted = locals.len();
    let most = cx.options.limits.function_args as usize;
    let fits = signature.element().is_void()
        && takes_block
        && (wanted > most || locals.all(|ty| ty.storage() == Some(StorageClass::Workgroup)));
    let expected = "return void and take a pointer to bytes, then only Workgroup pointers";
    ensure!(fits, "enqueue-invoke", invoke, "{invoke} must {expected}, but its type is {signature}");
    if inst.op == Op::EnqueueKernel {
        let sizes = invoke.plus(4).rest().len();
        let (given, function) = (count(sizes, "local size"), invoke.def());
        ensure!(
            sizes == wanted,
            "enqueue-invoke",
            inst,
            "{inst} gives {given}, but {function} takes {}",
            count(wanted, "Workgroup pointer")
        );
    }
    Ok(())
}
