//! The types family.

use super::Context;
use crate::grammar::*;
use crate::module::*;

#[derive(Default)]
pub struct Scratch {}

pub fn begin(_cx: &mut Context) {}

pub fn finish(_cx: &mut Context) {}

/// An instruction with a value operand of one of these traits goes to [`watched_operands`].
pub const WATCHED: Traits = Traits(0);

pub fn watched_operands<'m>(_cx: &mut Context<'m>, _inst: Inst<'m>, _traits: Traits) -> Checked {
    Ok(())
}
