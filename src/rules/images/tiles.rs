//! The locations of tile images.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::grammar::{Decoration, StorageClass};
use crate::module::{Def, EntryPoint, Id};

/// The locations from `start` up to `end` that a variable takes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    start: u64,
    variable: Id,
    end: u64,
}

pub fn locations(cx: &Context, entry: EntryPoint, spans: &mut Vec<Span>) {
    spans.clear();
    let is_tile = |variable: &Def| variable.ty().storage() == Some(StorageClass::TileImageEXT);
    for variable in entry.interface().map(|arg| arg.def()).filter(is_tile) {
        let Some(location) = variable.decoration(Decoration::Location) else {
            let _ = fault!("tile-image-location" @ 8723, variable, "the tile image {variable} has no Location")
                .help("decorate it with the index of its color attachment")
                .cause(variable.id())
                .emit();
            continue;
        };
        let (start, length) = (u64::from(location.value()), variable.ty().element().count().unwrap_or(1));
        spans.push(Span { start, variable: variable.id(), end: start + u64::from(length) });
    }
    spans.sort_unstable();
    spans.dedup();
    let mut furthest: Option<&Span> = None;
    for after in spans.iter() {
        let before = furthest.filter(|before| after.start < before.end);
        furthest = furthest.filter(|before| before.end >= after.end).or(Some(after));
        let Some(before) = before else { continue };
        let (first, second) = (cx.def(before.variable), cx.def(after.variable));
        let _ = fault!(
            "tile-image-location" @ 8723,
            second,
            "the tile images {first} and {second} both take location {}",
            after.start
        )
        .see(first, "the other one")
        .cause(second.id())
        .emit();
    }
}
