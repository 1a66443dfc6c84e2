//! Reads of what is decorated NonReadable.

use super::holdings;
use super::path::{self, Search};
use crate::check::Context;
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Arg, Checked, Def, Inst};
use crate::report::Level;

/// A load, a copy or an atomic.
pub fn read<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
        _ if !cx.may_use(Decoration::NonReadable) => Ok(()),
        Op::CopyMemory | Op::CopyMemorySized => read_source(cx, inst.arg(1)),
        Op::CooperativeVectorMatrixMulNV => read_source(cx, inst.arg(2)),
        Op::CooperativeVectorMatrixMulAddNV => read_source(cx, inst.arg(2)).and_then(|()| read_source(cx, inst.arg(5))),
        _ => read_source(cx, inst.arg(0)),
    }
}

fn read_source<'m>(cx: &mut Context<'m>, source: Arg<'m>) -> Checked {
    let (inst, pointer) = (source.inst, source.def());
    match source.ty().storage() {
        Some(StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::PhysicalStorageBuffer) => {
            let data = if inst.op == Op::Load { inst.ty() } else { source.ty().element() };
            if data.struct_depth() != 0 && inst.op != Op::CopyMemorySized && holdings::of(cx, data).non_readable {
                return fault!(
                    "non-readable-read",
                    source,
                    "{inst} reads all of {data}, which has a NonReadable member"
                )
                .cause(data.id())
                .emit();
            }
            readable(cx, source, pointer)
        }
        Some(StorageClass::Image) if pointer.op() == Op::ImageTexelPointer => {
            readable(cx, source, pointer.inst().arg(0).def())
        }
        _ => Ok(()),
    }
}

pub fn read_image<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let image = inst.arg(0).def();
    if image.op() == Op::Load { readable(cx, inst.arg(0), image.inst().arg(0).def()) } else { Ok(()) }
}

fn readable<'m>(cx: &mut Context<'m>, source: Arg, pointer: Def<'m>) -> Checked {
    let Some(decoration) = Search::NonReadable.find(cx, pointer) else { return Ok(()) };
    let (inst, root) = (source.inst, path::root(cx, pointer));
    let part = if decoration.member().is_some() { "a member of " } else { "" };
    // Compilers take atomics on write-only buffers.
    let cite =
        if inst.is_atomic() { rule!("non-readable-read").at_level(Level::Allow) } else { rule!("non-readable-read") };
    fault!(cite, source, "{inst} reads {part}{root}, which is decorated NonReadable")
        .see(decoration.inst(), "the decoration")
        .cause(root.id())
        .emit()
}
