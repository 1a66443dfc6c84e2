//! The control family.

use super::Context;
use crate::grammar::*;
use crate::module::*;

#[derive(Default)]
pub struct Scratch {}

pub fn begin(_cx: &mut Context) {}

pub fn finish(_cx: &mut Context) {}

/// Checks where an instruction stands. It runs first, for every instruction.
#[inline(always)]
pub fn placement<'m>(_cx: &mut Context<'m>, _inst: Inst<'m>, _entry: &'static Entry) {}

/// Runs after the last instruction of each function, while `cx.cfg` is still its graph.
pub fn function(_cx: &mut Context, _index: FunctionIndex) {}

/// Whether an id of another sort may serve as this operand after all, as a function may with function pointers.
pub fn stands_for_value(_cx: &Context, _arg: Arg, _operand: &Operand, _def: Def) -> bool {
    false
}
