//! The attachments that tile images and subpass inputs read.

use alloc::vec::Vec;

use super::shape::is_subpass_input;
use crate::engine::Context;
use crate::grammar::{Decoration, Op, StorageClass};
use crate::module::{Def, EntryPoint, Id};
use crate::report::Cite;
use crate::sorted::heap_sort;

/// The attachments from `start` up to `end` that a variable takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    start: u64,
    variable: Id,
    end: u64,
}

impl Span {
    fn of(variable: Def, kind: Decoration) -> Option<Self> {
        let (start, length) =
            (u64::from(variable.decoration(kind)?.value()), variable.data_type().count().unwrap_or(1));
        Some(Self { start, variable: variable.id(), end: start + u64::from(length) })
    }
}

pub fn locations(cx: &Context, entry: EntryPoint, spans: &mut Vec<Span>) {
    spans.clear();
    let is_tile = |variable: &Def| variable.ty().storage() == Some(StorageClass::TileImageEXT);
    for variable in entry.interface().map(|arg| arg.def()).filter(is_tile) {
        let Some(span) = Span::of(variable, Decoration::Location) else {
            let _ = fault!("tile-image-location" @ 8723, variable, "the tile image {variable} has no Location")
                .help("decorate it with the index of its color attachment")
                .cause(variable.id())
                .emit();
            continue;
        };
        spans.push(span);
    }
    overlaps(cx, spans, Decoration::Location, rule!("tile-image-location" @ 8723));
}

#[cold]
pub fn unindexed_arrays(cx: &Context) {
    for variable in cx.globals().filter(|variable| !variable.has(Decoration::InputAttachmentIndex)) {
        let data = variable.data_type();
        if data.op() == Op::TypeArray && is_subpass_input(data.element()) {
            let cite = rule!("input-attachment-index" @ 9644);
            let _ =
                fault!(cite, variable, "{variable} is an array of subpass inputs, so it needs an InputAttachmentIndex")
                    .emit();
        }
    }
}

/// `used` is what one entry point uses.
#[cold]
pub fn shared_indices<'m>(cx: &Context, used: impl Iterator<Item = Def<'m>>, spans: &mut [Vec<Span>; 2]) {
    spans.iter_mut().for_each(Vec::clear);
    for variable in used {
        // Only the depth and the stencil of an attachment differ in this.
        let is_float = variable.data_type().innermost().element().is_float();
        spans[usize::from(is_float)].extend(Span::of(variable, Decoration::InputAttachmentIndex));
    }
    for aspect in spans {
        overlaps(cx, aspect, Decoration::InputAttachmentIndex, rule!("input-attachment-index" @ 8727));
    }
}

fn overlaps(cx: &Context, spans: &mut Vec<Span>, kind: Decoration, cite: Cite) {
    heap_sort(spans);
    spans.dedup();
    let mut furthest: Option<&Span> = None;
    for after in spans.iter() {
        let before = furthest.filter(|before| after.start < before.end);
        furthest = furthest.filter(|before| before.end >= after.end).or(Some(after));
        let Some(before) = before else { continue };
        let (first, second) = (cx.def(before.variable), cx.def(after.variable));
        let _ = fault!(cite, second, "{first} and {second} both take {kind} {}", after.start)
            .see(first, "the other one")
            .cause(second.id())
            .emit();
    }
}
