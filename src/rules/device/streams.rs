//! Transform feedback, and the vertex streams of a geometry shader.

use alloc::vec::Vec;

use super::ask::{Asking, sum};
use super::stage::Stage;
use crate::facts::interface::Part;
use crate::grammar::{Decoration, ExecutionMode, Op};
use crate::sorted::heap_sort;

/// An output that goes to a buffer.
struct Capture<'m> {
    part: Part<'m>,
    stream: u32,
    buffer: u32,
    /// The byte after its last.
    end: i64,
}

fn captures<'m>(stage: Stage<'_, 'm>) -> impl Iterator<Item = Capture<'m>> {
    stage.outputs().flat_map(|listed| listed.parts()).filter_map(move |part| {
        let (offset, buffer) = (part.own(Decoration::Offset)?.value(), part.inherited(Decoration::XfbBuffer)?.value());
        let stream = part.inherited(Decoration::Stream).map_or(0, |stream| stream.value());
        let end = i64::from(offset) + i64::from(stage.cx.facts.types.of(part.ty).captured_bytes);
        Some(Capture { part, stream, buffer, end })
    })
}

pub fn buffer_data(asking: &Asking, stage: Stage) {
    if let Some(Capture { part, end, .. }) = captures(stage).max_by_key(|capture| capture.end) {
        asking.amount(end, part.variable, part);
    }
}

pub fn stream_data(asking: &Asking, stage: Stage) {
    let mut ends: Vec<_> = captures(stage).map(|capture| (capture.stream, capture.buffer, capture.end)).collect();
    heap_sort(&mut ends);
    for of_stream in ends.chunk_by(|a, b| a.0 == b.0) {
        let sizes = of_stream.chunk_by(|a, b| a.1 == b.1).filter_map(|of_buffer| Some(of_buffer.last()?.2));
        asking.amount(sum(sizes), stage.entry, text!("stream {} of {}", of_stream[0].0, stage.entry));
    }
}

pub fn several_beyond_points(asking: &Asking, stage: Stage) {
    if stage.entry.has_mode(ExecutionMode::OutputPoints) {
        return;
    }
    let mut emitted = stage.instructions().filter_map(|inst| match inst.op {
        Op::EmitVertex => Some((0, inst)),
        Op::EmitStreamVertex => Some((asking.integer(inst.arg(0).def())?, inst)),
        _ => None,
    });
    if let Some((_, other)) = emitted.next().and_then(|(first, _)| emitted.find(|(stream, _)| *stream != first)) {
        asking.at(other, stage.entry);
    }
}
