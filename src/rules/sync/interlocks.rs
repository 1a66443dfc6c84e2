//! The critical sections of fragment shaders.

use crate::engine::Context;
use crate::grammar::ExecutionMode;
use crate::module::{EntryPoint, Inst};
use crate::report::{Checked, Finding};
use crate::wording::any_of;

const INTERLOCK_MODES: [ExecutionMode; 6] = [
    ExecutionMode::PixelInterlockOrderedEXT,
    ExecutionMode::PixelInterlockUnorderedEXT,
    ExecutionMode::SampleInterlockOrderedEXT,
    ExecutionMode::SampleInterlockUnorderedEXT,
    ExecutionMode::ShadingRateInterlockOrderedEXT,
    ExecutionMode::ShadingRateInterlockUnorderedEXT,
];

fn lacks_interlock(entry: EntryPoint) -> bool {
    !INTERLOCK_MODES.into_iter().any(|mode| entry.has_mode(mode))
}

pub fn interlock<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(function) = cx.function else { return Ok(()) };
    let Some(entry) = cx.reaching_entry(function, lacks_interlock) else { return Ok(()) };
    let report = |fault: Finding<'_>| cx.with_entry_path(fault, function, lacks_interlock).emit();
    report(
        fault!("interlock-mode", inst, "{inst} needs an interlock execution mode, but {entry} has none")
            .help(format_args!("add {}", any_of(INTERLOCK_MODES)))
            .cause(entry.inst.offset.0),
    )
}
