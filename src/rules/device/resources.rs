//! The descriptors that any pipeline layout must have for a stage.

use super::ask::{Asking, sum};
use super::interface::count_locations;
use super::stage::{Descriptor, Resource, Stage};
use crate::grammar::Decoration;

/// The descriptors of some kinds. Variables that alias a binding count once, and a runtime array as one descriptor.
fn descriptors(asking: &Asking, stage: Stage, is_counted: &dyn Fn(Descriptor) -> bool) -> i64 {
    let elements = |resource: &Resource| asking.elements(asking.cx.def(resource.variable).data_type());
    let bindings = stage.resources().chunk_by(|a, b| (a.kind, a.binding) == (b.kind, b.binding));
    sum(bindings.filter(|aliases| is_counted(aliases[0].kind)).filter_map(|aliases| aliases.iter().map(elements).max()))
}

/// Blames the last binding.
fn count(asking: &Asking, stage: Stage, is_counted: &dyn Fn(Descriptor) -> bool) {
    if let Some(last) = stage.resources().iter().rfind(|resource| is_counted(resource.kind)) {
        asking.amount(descriptors(asking, stage, is_counted), asking.cx.def(last.variable), stage.entry);
    }
}

fn count_kind(asking: &Asking, stage: Stage, wanted: Descriptor) {
    count(asking, stage, &|kind| kind == wanted);
}

pub fn samplers(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::Sampler);
}

pub fn sampled_images(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::SampledImage);
}

pub fn storage_images(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::StorageImage);
}

pub fn input_attachments(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::InputAttachment);
}

pub fn uniform_buffers(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::UniformBuffer);
}

pub fn storage_buffers(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::StorageBuffer);
}

pub fn acceleration_structures(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::AccelerationStructure);
}

pub fn tensors(asking: &Asking, stage: Stage) {
    count_kind(asking, stage, Descriptor::Tensor);
}

pub fn images_and_buffers(asking: &Asking, stage: Stage) {
    let is_other = |kind| matches!(kind, Descriptor::Sampler | Descriptor::AccelerationStructure | Descriptor::Tensor);
    count(asking, stage, &|kind| !is_other(kind));
}

pub fn fragment_outputs(asking: &Asking, stage: Stage) {
    let attachments =
        count_locations(stage, &|part| part.own(Decoration::Index).is_none_or(|index| index.value() == 0));
    let storage =
        descriptors(asking, stage, &|kind| matches!(kind, Descriptor::StorageBuffer | Descriptor::StorageImage));
    asking.amount(storage.saturating_add(attachments), stage.entry, stage.entry);
}

pub fn sets(asking: &Asking, stage: Stage) {
    if let Some(last) = stage.resources().iter().max_by_key(|resource| resource.binding.set) {
        let (variable, set) = (asking.cx.def(last.variable), last.binding.set);
        asking.amount(i64::from(set) + 1, variable, text!("{variable}, which is in set {set},"));
    }
}
