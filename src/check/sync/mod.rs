//! The sync family.

use super::Context;
use crate::grammar::*;
use crate::module::*;

#[derive(Default)]
pub struct Scratch {}

pub fn begin(_cx: &mut Context) {}

pub fn finish(_cx: &mut Context) {}

/// Runs for every operand of the kind IdScope, after the instruction's rows.
pub fn scope<'m>(_cx: &mut Context<'m>, _arg: Arg<'m>, _operand: &'static Operand) -> Checked {
    Ok(())
}

/// Runs for every operand of the kind IdMemorySemantics, after the instruction's rows.
pub fn semantics<'m>(_cx: &mut Context<'m>, _arg: Arg<'m>, _operand: &'static Operand) -> Checked {
    Ok(())
}
