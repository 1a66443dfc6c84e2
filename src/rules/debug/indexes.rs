//! The Indexes of DebugValue and DebugDeclare, which walk a debug type as those of an access chain walk a type.

use super::info::number;
use crate::engine::Context;
use crate::grammar::OpenClDebugOp as Debug;
use crate::module::{Arg, Inst};
use crate::report::{Checked, Level};

/// The place of the first member among the operands of DebugTypeComposite.
const MEMBERS: usize = 9;

/// The sets number these instructions alike.
fn kind(inst: Inst) -> Option<Debug> {
    inst.extended().map(|(_, number)| Debug(number))
}

fn below(index: Arg, length: Option<u64>, ty: Inst) -> Checked {
    // A runtime array has the length 0, and an opaque type no members.
    let length = length.filter(|&length| length != 0);
    let Some((value, length)) = index.integer().zip(length).filter(|(value, length)| value >= length) else {
        return Ok(());
    };
    let cite = rule!("debug-value").at_level(Level::Warn);
    fault!(cite, index, "{} has the index {value}, but {} ends at {}", index.inst, ty.result(), length - 1)
        .see(ty, "the type is described here")
        .cause(ty.result().id())
        .emit()
}

pub fn within_type<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if inst.arg(3).present().is_none() {
        return Ok(());
    }
    let mut ty = inst.arg(0).def().inst().arg(1).def().inst();
    let mut indexes = inst.args(3);
    while let Some(index) = indexes.next() {
        let part = match kind(ty) {
            Some(Debug::DebugTypeComposite) => {
                below(index, Some(ty.args(MEMBERS).len() as u64), ty)?;
                let member = index.integer().and_then(|value| ty.args(MEMBERS).nth(value.try_into().ok()?));
                match member.map(|member| member.def().inst()) {
                    Some(member) if kind(member) == Some(Debug::DebugTypeMember) => member.arg(1),
                    _ => break,
                }
            }
            Some(Debug::DebugTypeArray) => {
                for (length, index) in ty.args(1).zip([index].into_iter().chain(&mut indexes)) {
                    below(index, length.integer(), ty)?;
                }
                ty.arg(0)
            }
            Some(Debug::DebugTypeVector) => return below(index, number(ty.arg(1)), ty),
            _ => break,
        };
        ty = part.def().inst();
    }
    Ok(())
}
