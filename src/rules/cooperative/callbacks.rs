//! The functions that cooperative matrix instructions call for single elements.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::grammar::{Op, OpSet};
use crate::module::{Inst, Traits};
use crate::report::Checked;

/// An instruction or enumerant with an operand that names such a function.
pub fn note<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let place = match inst.op {
        Op::CooperativeMatrixReduceNV => 2,
        Op::CooperativeMatrixPerElementOpNV => 1,
        _ => 0,
    };
    cx.scratch.callbacks.push((inst.arg(place).id(), inst.offset));
    Ok(())
}

fn is_tangled(inst: Inst) -> bool {
    let has_matrix = || (inst.result().traits() | inst.arg(0).def().traits()).intersects(Traits::COOPERATIVE_MATRIX);
    inst.is(OpSet::TANGLED) || inst.is(OpSet::TANGLED_ON_MATRICES) && has_matrix()
}

/// `visited` is room for a mark on each function.
#[cold]
pub fn search(cx: &mut Context, visited: &mut Vec<bool>) {
    let (module, own) = (cx.module, &mut *cx.scratch);
    visited.clear();
    visited.resize(module.functions.len(), false);
    while let Some((id, offset)) = own.callbacks.pop() {
        let (function, user) = (module.def(id), module.inst(offset));
        if function.as_function().is_none_or(|index| core::mem::replace(&mut visited[index.0 as usize], true)) {
            continue;
        }
        for inst in function.inst().body() {
            if inst.op == Op::FunctionCall {
                own.callbacks.push((inst.arg(0).id(), offset));
            } else if is_tangled(inst) {
                let _ = fault!(
                    "callback-tangled",
                    inst,
                    "{inst} involves other invocations, but {user} calls {function} for single elements"
                )
                .see(user, "called from here")
                .emit();
            }
        }
    }
}
