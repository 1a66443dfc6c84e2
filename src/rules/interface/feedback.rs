//! Transform feedback: the outputs that carry an Offset, and the buffers that they go to.

use alloc::vec::Vec;

use crate::facts::interface::{Listed, Part};
use crate::facts::types::{TypeTable, holds_64_bits};
use crate::grammar::Decoration;
use crate::module::{Flags, Id, Module, Traits};
use crate::report::Checked;
use crate::sorted::heap_sort;

/// An output that names a buffer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Capture {
    buffer: u32,
    /// Its first byte and the one after its last, if it has an Offset.
    bytes: Option<(u64, u64)>,
    stride: Option<u32>,
    stream: u32,
    is_wide: bool,
    variable: Id,
}

#[derive(Default)]
pub struct Scratch {
    captures: Vec<Capture>,
}

fn value(part: Part, kind: Decoration) -> Option<u32> {
    part.inherited(kind).map(|decoration| decoration.value())
}

impl Scratch {
    pub fn check<'m>(&mut self, interface: impl Iterator<Item = Listed<'m>>, types: &TypeTable) {
        self.captures.clear();
        let mut module = None;
        for listed in interface {
            if !listed.is_input() && is_captured(listed) && !listed.variable.flags().intersects(Flags::SUSPECT) {
                module = Some(listed.variable.module);
                let _ = self.output(listed, types);
            }
        }
        let Some(module) = module else { return };
        heap_sort(&mut self.captures);
        for captures in self.captures.chunk_by(|a, b| a.buffer == b.buffer) {
            let _ = buffer(module, captures);
        }
    }

    fn output(&mut self, listed: Listed, types: &TypeTable) -> Checked {
        let (variable, mut block_buffer) = (listed.variable, None);
        // Elsewhere, only the core specification's rules on whole buffers apply.
        let is_vulkan = variable.module.is_vulkan();
        for part in listed.parts() {
            let size = u64::from(types.of(part.ty).captured_bytes);
            let offset = part.own(Decoration::Offset);
            let bytes = offset.map(|it| u64::from(it.value())).map(|start| (start, start + size));
            let (buffer, stride) = (value(part, Decoration::XfbBuffer), value(part, Decoration::XfbStride));
            if let Some((start, _)) = bytes.filter(|_| is_vulkan) {
                ensure!(
                    buffer.is_some() && stride.is_some(),
                    "xfb-capture" @ 4716,
                    variable,
                    "{part} has an Offset, so it needs both XfbBuffer and XfbStride"
                );
                captured(part, start)?;
            }
            let Some(buffer) = buffer else { continue };
            let first = *block_buffer.get_or_insert(buffer);
            ensure!(
                first == buffer || !is_vulkan,
                "xfb-buffer" @ 4697,
                variable,
                "{part} goes to buffer {buffer}, but the rest of its block to buffer {first}"
            );
            let stream = value(part, Decoration::Stream).unwrap_or(0);
            let is_wide = bytes.is_some() && holds_64_bits(part.ty);
            self.captures.push(Capture { buffer, bytes, stride, stream, is_wide, variable: variable.id() });
        }
        if is_vulkan { wide_block(listed, types) } else { Ok(()) }
    }
}

fn captured(part: Part, start: u64) -> Checked {
    let (variable, ty) = (part.variable, part.ty);
    let is_narrow = ty.contains(Traits::INT8 | Traits::INT16 | Traits::FLOAT16 | Traits::BFLOAT16 | Traits::FLOAT8);
    ensure!(
        !is_narrow,
        "xfb-capture" @ 4692,
        variable,
        "{part} is {ty}, but only 32-bit and 64-bit numbers can be captured"
    );
    let (alignment, cite) =
        if holds_64_bits(ty) { (8, rule!("xfb-capture" @ 4687)) } else { (4, rule!("xfb-capture" @ 4691)) };
    ensure!(
        start.is_multiple_of(alignment),
        cite,
        variable,
        "{part} is {ty}, so its Offset must be a multiple of {alignment}, not {start}"
    );
    Ok(())
}

/// A block that captures a 64-bit member starts and ends at multiples of 8.
fn wide_block(listed: Listed, types: &TypeTable) -> Checked {
    let captured = listed.members().filter_map(|part| Some((part.own(Decoration::Offset)?.value(), part.ty)));
    let (variable, block) = (listed.variable, listed.data.innermost());
    if !captured.clone().any(|(_, ty)| holds_64_bits(ty)) {
        return Ok(());
    }
    let start = captured.clone().next().map_or(0, |(offset, _)| offset);
    ensure!(
        start.is_multiple_of(8),
        "xfb-capture" @ 4690,
        block,
        "{variable} captures a 64-bit member, so its first Offset must be a multiple of 8, not {start}"
    );
    let end = captured.map(|(offset, ty)| offset.saturating_add(types.of(ty).captured_bytes)).max().unwrap_or(0);
    let size = value(listed.whole(), Decoration::XfbStride).unwrap_or(end);
    ensure!(
        size.is_multiple_of(8),
        "xfb-capture" @ 4689,
        block,
        "{variable} captures a 64-bit member, so it must take a multiple of 8 bytes, not {size}"
    );
    Ok(())
}

/// Checks all that goes to one buffer, sorted by offset.
fn buffer(module: &Module, captures: &[Capture]) -> Checked {
    let (mut strided, mut furthest) = (None, None::<(u64, Id)>);
    for capture in captures {
        let (buffer, variable) = (capture.buffer, module.def(capture.variable));
        if let Some(stride) = capture.stride
            && let (first, other) = *strided.get_or_insert((stride, capture.variable))
            && first != stride
        {
            return fault!(
                "xfb-buffer" @ 4693,
                variable,
                "{variable} gives buffer {buffer} the stride {stride}, but it has the stride {first} too"
            )
            .see(module.def(other), "the other stride")
            .emit();
        }
        if let Some(first) = captures.first().filter(|first| first.stream != capture.stream) {
            return fault!(
                "xfb-buffer" @ 4694,
                variable,
                "{variable} feeds buffer {buffer} from stream {}, but stream {} feeds it too",
                capture.stream,
                first.stream
            )
            .see(module.def(first.variable), "the other stream")
            .emit();
        }
        let Some((start, end)) = capture.bytes else { continue };
        if let Some((_, other)) = furthest.filter(|&(end, _)| start < end) {
            return fault!(
                "xfb-buffer" @ 4696,
                variable,
                "byte {start} of buffer {buffer} is captured twice, once from {variable}"
            )
            .see(module.def(other), "and once from this")
            .emit();
        }
        furthest = Some((end, capture.variable));
    }
    let Some((stride, variable)) = strided.map(|(stride, id)| (stride, module.def(id))) else { return Ok(()) };
    let (unit, cite) = (if captures.iter().any(|capture| capture.is_wide) { 8 } else { 4 }, rule!("xfb-buffer"));
    ensure!(
        stride.is_multiple_of(unit),
        cite,
        variable,
        "the XfbStride of {variable} must be a multiple of {unit}, not {stride}"
    );
    if let Some((end, last)) = furthest.map(|(end, id)| (end, module.def(id))) {
        ensure!(end <= stride.into(), cite, last, "{last} is captured up to byte {end}, but the XfbStride is {stride}");
    }
    Ok(())
}

fn is_captured(listed: Listed) -> bool {
    let has = |kind| listed.variable.has(kind) || listed.data.innermost().any_member_has(kind);
    (has(Decoration::Offset) || has(Decoration::XfbBuffer)) && !listed.is_per_task()
}
