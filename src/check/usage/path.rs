//! Follows a pointer back through its access chains, for a bounded number of steps.

use crate::grammar::{Decoration, Op};
use crate::module::{Decorated, Def};

const MOST_LINKS: usize = 8;
const MOST_INDEXES: usize = 16;

/// The pointer itself, then each one that it is derived from.
fn links(pointer: Def<'_>) -> impl Iterator<Item = Def<'_>> {
    core::iter::successors(Some(pointer), |link| {
        let is_derived = matches!(
            link.op(),
            Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::PtrAccessChain
                | Op::InBoundsPtrAccessChain
                | Op::CopyObject
        );
        is_derived.then(|| link.inst().arg(0).def())
    })
    .take(MOST_LINKS)
}

/// The variable or parameter that a pointer is derived from, if it is near enough.
pub fn root(pointer: Def<'_>) -> Def<'_> {
    links(pointer).last().unwrap_or(pointer)
}

/// A decoration on the pointer's root, or on a member on the way from there.
pub fn decoration(pointer: Def<'_>, kind: Decoration) -> Option<Decorated<'_>> {
    links(pointer).find_map(|link| match link.op() {
        Op::AccessChain | Op::InBoundsAccessChain => on_member(link, kind),
        _ => link.decoration(kind),
    })
}

fn on_member(chain: Def<'_>, kind: Decoration) -> Option<Decorated<'_>> {
    let inst = chain.inst();
    let mut ty = inst.arg(0).ty().pointee()?;
    for index in inst.args(1).take(MOST_INDEXES) {
        if ty.is_struct() {
            let member = u32::try_from(index.integer()?).ok()?;
            if let Some(found) = ty.member_decoration(member, kind) {
                return Some(found);
            }
            ty = ty.member(member as usize)?;
        } else {
            ty = ty.element();
        }
    }
    None
}
