//! Shows the way from a source of divergence to a fault.

use crate::facts::uniformity::{Divergence, StepKind};
use crate::limits::MOST_LABELS;
use crate::module::Module;
use crate::report::Finding;

/// How many steps get a label, besides the source. One label is left for a repeat of the fault.
const SHOWN_STEPS: usize = MOST_LABELS - 2;

/// Labels the source and the last steps, numbered in their order.
pub fn with_chain<'a>(fault: Finding<'a>, module: &Module, divergence: Divergence) -> Finding<'a> {
    let source = module.inst(divergence.source());
    let mut fault = fault.see(source, format_args!("1. {} may differ between invocations", source.result()));
    let shown = divergence.steps().take(SHOWN_STEPS).count();
    for (number, step) in (2..).zip((0..shown).rev().filter_map(|back| divergence.steps().nth(back))) {
        let text = match step.kind {
            StepKind::Branch => "so they may branch apart here",
            StepKind::Call => "that reaches the function called here",
            StepKind::Return => "that comes back from this call",
            _ => "so what is stored here may differ",
        };
        fault = fault.see(module.inst(step.at), format_args!("{number}. {text}"));
    }
    match divergence.steps().nth(SHOWN_STEPS) {
        Some(_) => fault.note("some steps between the first and the second are not shown"),
        None => fault,
    }
}
