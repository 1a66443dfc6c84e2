//! OpMemberName, and the order of OpSource and its continuations.

use crate::engine::Context;
use crate::grammar::Op;
use crate::module::Inst;
use crate::report::Checked;
use crate::wording::count;

pub fn member_name<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (target, member) = (inst.arg(0), inst.arg(1));
    target.must_be(target.as_type().is_struct(), "a struct type", rule!("debug-instruction"))?;
    let (index, members) = (member.word(), target.as_type().count().unwrap_or(0));
    ensure!(
        index < members,
        "debug-instruction",
        member,
        "{inst} names member {index}, but {} has {}",
        target.def(),
        count(members, "member")
    );
    Ok(())
}

/// Notes where the text of an OpSource could go on.
pub fn source<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    cx.scratch.source_end = inst.next().offset;
    Ok(())
}

pub fn source_continued<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let expected = core::mem::replace(&mut cx.scratch.source_end, inst.next().offset);
    ensure!(
        expected == inst.offset,
        "debug-instruction",
        inst,
        "{inst} must come just after {} or another {inst}",
        Op::Source
    );
    Ok(())
}
