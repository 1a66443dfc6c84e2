//! How many locations the inputs and outputs of a stage take.

use super::ask::{Asking, sum};
use super::stage::Stage;
use crate::facts::interface::{Listed, Part};
use crate::grammar::{Decoration, ExecutionMode};

const COMPONENTS_PER_LOCATION: i64 = 4;
const BYTES_PER_COMPONENT: i64 = 4;

/// Each part that has a Location, with its first location and their number.
fn located<'m>(stage: Stage<'_, 'm>, listed: Listed<'m>) -> impl Iterator<Item = (Part<'m>, i64, i64)> {
    let parts = [Part { ty: listed.unarrayed(), ..listed.whole() }].into_iter().chain(listed.members());
    parts.filter_map(move |part| {
        Some((part, part.own(Decoration::Location)?.value().into(), stage.cx.facts.types.of(part.ty).locations.into()))
    })
}

fn highest(asking: &Asking, stage: Stage, is_input: bool, per_location: i64) {
    let interface = stage.interface().filter(|listed| listed.is_input() == is_input && !listed.is_builtin());
    let ends = interface.flat_map(|listed| located(stage, listed)).map(|(part, first, count)| (part, first + count));
    if let Some((part, end)) = ends.max_by_key(|(_, end)| *end) {
        asking.amount(end * per_location, part.variable, text!("{part}, which ends at location {},", end - 1));
    }
}

pub fn input_locations(asking: &Asking, stage: Stage) {
    highest(asking, stage, true, 1);
}

pub fn output_locations(asking: &Asking, stage: Stage) {
    highest(asking, stage, false, 1);
}

pub fn input_components(asking: &Asking, stage: Stage) {
    highest(asking, stage, true, COMPONENTS_PER_LOCATION);
}

pub fn output_components(asking: &Asking, stage: Stage) {
    highest(asking, stage, false, COMPONENTS_PER_LOCATION);
}

/// How many locations the outputs take that pass a test. One that several of them share counts once.
pub fn count_locations(stage: Stage, test: &dyn Fn(Part) -> bool) -> i64 {
    let starts_location = |part: Part| part.own(Decoration::Component).is_none_or(|component| component.value() == 0);
    let parts = stage.outputs().flat_map(|listed| located(stage, listed));
    sum(parts.filter(|&(part, ..)| starts_location(part) && test(part)).map(|(.., count)| count))
}

/// For one view, before a device rounds the counts up to its granularity.
pub fn mesh_output_bytes(stage: Stage) -> i64 {
    let locations = |mode, is_per_primitive| {
        let is_counted = |part: Part| part.inherited(Decoration::PerPrimitiveEXT).is_some() == is_per_primitive;
        count_locations(stage, &is_counted).saturating_mul(stage.literal(mode))
    };
    let of_vertices = locations(ExecutionMode::OutputVertices, false);
    let of_primitives = locations(ExecutionMode::OutputPrimitivesEXT, true);
    of_vertices.saturating_add(of_primitives).saturating_mul(COMPONENTS_PER_LOCATION * BYTES_PER_COMPONENT)
}

pub fn mesh_outputs(asking: &Asking, stage: Stage) {
    asking.amount(mesh_output_bytes(stage), stage.entry, stage.entry);
}

/// The components of its own outputs, in all the vertices that it may emit.
pub fn geometry_total(asking: &Asking, stage: Stage) {
    let Some(mode) = stage.entry.mode(ExecutionMode::OutputVertices) else { return };
    let own = stage.outputs().filter(|listed| !listed.is_builtin());
    let components = sum(own.map(|listed| asking.bytes(listed.data))) / BYTES_PER_COMPONENT;
    asking.amount(components.saturating_mul(stage.literal(ExecutionMode::OutputVertices)), mode, stage.entry);
}
