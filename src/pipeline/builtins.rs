//! The built-ins that pass from one stage to the next.

use super::faults::Faults;
use super::summary::Stage;
use crate::grammar::{BuiltIn, ExecutionModel as Model};
use crate::report::{Cite, Level};
use crate::wording::all_of;

/// The inputs that hold what the stage before has written, in any stage but the fragment shader.
const HANDED_ON: [BuiltIn; 6] = [
    BuiltIn::Position,
    BuiltIn::PointSize,
    BuiltIn::ClipDistance,
    BuiltIn::CullDistance,
    BuiltIn::TessLevelOuter,
    BuiltIn::TessLevelInner,
];

pub fn check(producer: &Stage, consumer: &Stage, faults: &mut Faults) {
    if consumer.model == Model::Fragment {
        let cites: &[Cite] = match producer.model {
            Model::Geometry => &[rule!("pipeline-builtins" @ 4331)],
            Model::MeshEXT | Model::MeshNV => &[rule!("pipeline-builtins" @ 4332), rule!("pipeline-builtins" @ 6264)],
            _ => &[],
        };
        is_written(BuiltIn::PrimitiveId, producer, consumer, cites, faults);
    } else if blocks_agree(producer, consumer, faults) {
        let warning = [rule!("pipeline-builtins").at_level(Level::Warn)];
        HANDED_ON.into_iter().for_each(|kind| is_written(kind, producer, consumer, &warning, faults));
    }
}

fn blocks_agree(producer: &Stage, consumer: &Stage, faults: &mut Faults) -> bool {
    let blocks = producer.content.outputs.builtin_block.as_ref().zip(consumer.content.inputs.builtin_block.as_ref());
    let Some(((output, given), (input, taken))) = blocks.filter(|(a, b)| a.1 != b.1) else { return true };
    let message = text!("the block of built-ins that {consumer} takes differs from the one that {producer} gives");
    (faults.report(&[rule!("pipeline-builtins" @ 8746)], *input, message))
        .see(*output, text!("the output has {}", all_of(given)))
        .note(text!("the input has {}", all_of(taken)))
        .help("declare the same members in the same order; in GLSL, redeclare `gl_PerVertex` alike in both");
    false
}

fn is_written(kind: BuiltIn, producer: &Stage, consumer: &Stage, cites: &[Cite], faults: &mut Faults) {
    let (inputs, outputs) = (&consumer.content.inputs, &producer.content.outputs);
    if let (Some(read), None) = (inputs.access(kind), outputs.access(kind)) {
        let declared = outputs.builtin(kind).map_or(producer.at, |output| output.at);
        (faults.report(cites, read, text!("{consumer} reads the built-in {kind}, but {producer} does not write it")))
            .see(declared, text!("{kind} is never written"));
    }
}
