//! The functions that `codegen/decoders.rs` makes for the common instructions.

#![allow(unused_parens, unused_variables, unused_mut, clippy::all)]

use super::context::Context;
use super::interpreter::interpret;
use super::reader::{Reader, Seen};
use super::rows;
use crate::grammar::{ExtSet, Op, OperandKind};
use crate::module::{Frame, Inst, Module, Offset, Traits};
use crate::report::Checked;

include!(generated!(path "decoders"));

/// Does what the interpreter would have done by the time it has judged these operands. Returns their traits.
#[inline]
fn accept(cx: &mut Context, offset: Offset, seen: Seen) -> Traits {
    if let Some(variable) = seen.global {
        cx.note_use(variable, offset);
    }
    seen.traits & cx.watched
}
