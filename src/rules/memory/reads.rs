//! Reads of what is decorated NonReadable.

use crate::engine::Context;
use crate::facts::pointers::loaded_from;
use crate::facts::types::Holds;
use crate::grammar::{Decoration, Op, OpSet, StorageClass};
use crate::module::{Arg, Def, Inst};
use crate::report::{Checked, Level};

/// A load, a copy or an atomic.
pub fn read<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match inst.op {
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
            if data.struct_depth() != 0
                && inst.op != Op::CopyMemorySized
                && cx.facts.types.holds(data, Holds::NON_READABLE)
            {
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
        Some(StorageClass::Image) => readable(cx, source, pointer),
        _ => Ok(()),
    }
}

pub fn read_image<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    loaded_from(inst.arg(0).def()).map_or(Ok(()), |pointer| readable(cx, inst.arg(0), pointer))
}

fn readable<'m>(cx: &mut Context<'m>, source: Arg, pointer: Def<'m>) -> Checked {
    let Some(decoration) = cx.facts.pointers.decoration(pointer, Decoration::NonReadable) else { return Ok(()) };
    let (inst, root) = (source.inst, pointer.root());
    // Compilers take atomics on write-only buffers.
    let cite = if inst.is(OpSet::ATOMICS) {
        rule!("non-readable-read").at_level(Level::Allow)
    } else {
        rule!("non-readable-read")
    };
    fault!(cite, source, "{inst} reads {}, which is decorated NonReadable", decoration.bearer_in(root))
        .see(decoration.inst(), "the decoration")
        .cause(root.id())
        .wanting(decoration.bearer())
        .emit()
}
