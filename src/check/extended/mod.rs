//! The extended family.

use super::Context;
use crate::grammar::*;
use crate::module::*;

#[derive(Default)]
pub struct Scratch {}

pub fn begin(_cx: &mut Context) {}

pub fn finish(_cx: &mut Context) {}

/// Runs for an instruction that names a non-semantic import or the result of a non-semantic instruction.
pub fn non_semantic_operands<'m>(_cx: &mut Context<'m>, _inst: Inst<'m>) -> Checked {
    Ok(())
}

/// Whether an operand that no row marks `later` may name a later id all the same.
pub fn may_refer_forward(_arg: Arg) -> bool {
    false
}
