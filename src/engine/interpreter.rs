//! The checks of any one instruction, read from the tables.

use super::context::Context;
use super::operands::judge;
use super::rows::Rows;
use super::{roles, rows};
use crate::grammar::Category;
use crate::module::{Inst, Offset, Traits};
use crate::report::Checked;
use crate::rules::binary::operands::unknown_opcode;
use crate::rules::device;
use crate::rules::scratch::Nested;

#[inline(never)]
pub fn interpret<'m>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) -> Checked {
    let inst = Inst::of(cx.module, words, offset);
    let Some(entry) = inst.op.entry() else { return unknown_opcode(inst) };
    let traits = judge(cx, inst, entry)? & cx.watched;
    let (own, rows) = (inst.with_arguments_at(1 + usize::from(entry.leading)), Rows::of(entry));
    if let Some(asker) = cx.asker() {
        device::rows::check(cx, asker, own, entry);
    }
    rows::run_own(cx, own, rows.usual, traits)?;
    for place in 0..cx.scratch.nested.len() {
        match cx.scratch.nested[place] {
            Nested::Role { role, place, is_id } => roles::check(cx, inst.at(place), is_id, role)?,
            Nested::Entry { entry, category, next } => {
                let (inner, enumerant, traits) = match category {
                    Category::Opcode => (inst.embedded(), None, Traits::empty()),
                    Category::ExtendedInstruction => (inst, None, traits),
                    _ => (inst.with_arguments_at(next), Some(entry), Traits::empty()),
                };
                let rows = Rows::of(entry);
                rows::run(cx, inner, rows.usual, traits, enumerant)?;
                rows::run(cx, inner, rows.rare, traits, enumerant)?;
            }
        }
    }
    if traits.intersects(rows.watched) || cx.runs_optional_rules {
        rows::run_own(cx, own, rows.rare, traits)
    } else {
        Ok(())
    }
}
