//! What functions take and return.

use crate::engine::Context;
use crate::grammar::Op;
use crate::module::{Inst, Traits};
use crate::report::Checked;

pub fn return_type<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let result = inst.arg(0).as_type();
    let is_opaque = result.pointee().unwrap_or(result).contains(Traits::OPAQUE);
    ensure!(!is_opaque, "function-form", inst.arg(0), "a function cannot return the opaque type {result}");
    Ok(())
}

pub fn parameters<'m>(_: &mut Context<'m>, function: Inst<'m>) -> Checked {
    let mut rest = function.body().skip_while(|inst| inst.op == Op::FunctionParameter);
    match rest.find(|inst| !matches!(inst.op, Op::Line | Op::NoLine)) {
        Some(late) if late.op == Op::FunctionParameter => {
            fault!("function-form", late, "{late} must directly follow the OpFunction or another parameter").emit()
        }
        _ => Ok(()),
    }
}
