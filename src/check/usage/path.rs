//! Follows a pointer back through its access chains and copies. The first long path fills a table for all.

use crate::check::Context;
use crate::check::memory::chain_base;
use crate::grammar::{Decoration, Op};
use crate::module::{Arg, Decorated, Def, Id};

/// The most links, and the most indexes of one link, that are followed without the table.
const SHORT: usize = 8;
/// The universal limit.
const MOST_INDEXES: usize = 255;

/// What a search stops at before it reaches the root.
#[derive(Clone, Copy)]
pub enum Search {
    Root,
    NonReadable,
    BuiltIn,
}

/// The Base of an access chain, or the operand of a copy.
fn base(link: Def<'_>) -> Option<Arg<'_>> {
    if link.op() == Op::CopyObject { Some(link.inst().arg(0)) } else { chain_base(link.inst()) }
}

/// The variable, parameter or other pointer that the first link starts from.
pub fn root<'m>(cx: &mut Context<'m>, pointer: Def<'m>) -> Def<'m> {
    Search::Root.end(cx, pointer)
}

impl Search {
    /// The decoration on the pointer's root, or on a member on the way from there.
    pub fn find<'m>(self, cx: &mut Context<'m>, pointer: Def<'m>) -> Option<Decorated<'m>> {
        self.on_link(self.end(cx, pointer))
    }

    fn end<'m>(self, cx: &mut Context<'m>, pointer: Def<'m>) -> Def<'m> {
        let mut link = pointer;
        for _ in 0..SHORT {
            match base(link) {
                Some(base) if base.inst.arg_count() > SHORT => break,
                Some(base) if self.on_link(link).is_none() => link = base.def(),
                _ => return link,
            }
        }
        self.look_up(cx, pointer)
    }

    #[cold]
    fn look_up<'m>(self, cx: &mut Context<'m>, pointer: Def<'m>) -> Def<'m> {
        let (module, table) = (cx.module, &mut cx.scratch.usage.paths);
        if table.is_empty() {
            table.push([Id(0); 3]);
            for def in module.defs() {
                let before = base(def).and_then(|base| table.get(base.def().index()).copied());
                table.push([Self::Root, Self::NonReadable, Self::BuiltIn].map(|search| match before {
                    Some(ends) if search.on_link(def).is_none() => ends[search as usize],
                    _ => def.id(),
                }));
            }
        }
        table.get(pointer.index()).map_or(pointer, |ends| module.def(ends[self as usize]))
    }

    fn on_link(self, link: Def<'_>) -> Option<Decorated<'_>> {
        let kind = match self {
            Self::Root => return None,
            Self::NonReadable => Decoration::NonReadable,
            Self::BuiltIn => Decoration::BuiltIn,
        };
        link.decoration(kind).or_else(|| on_member(link.op(), base(link)?, kind))
    }
}

fn on_member(op: Op, base: Arg<'_>, kind: Decoration) -> Option<Decorated<'_>> {
    let (mut ty, skipped) = match op {
        Op::AccessChain | Op::InBoundsAccessChain => (base.ty().element(), 1),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => (base.ty().element(), 2),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => (base.inst.arg(0).as_type(), 1),
        _ => (base.inst.arg(0).as_type(), 2),
    };
    for index in base.plus(skipped).rest().take(MOST_INDEXES) {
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
