//! What the stages share from outside: descriptors, push constants and specialization constants.
//!
//! Each is compared with the first stage that has it, so the work is linear in the stages.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::faults::Faults;
use super::summary::{Field, Resource, Source, Stage};
use crate::facts::descriptors::DescriptorTypes;
use crate::sorted::sort_by_key;
use crate::wording::any_of;

/// A stage with its variables at one binding, of which there is at least one.
type User<'a> = (&'a Stage, &'a [Resource]);

pub fn check(stages: &[Stage], faults: &mut Faults) {
    let mut stages: Vec<_> = stages.iter().collect();
    sort_by_key(&mut stages, |stage| stage.model.0);
    let mut users: BTreeMap<Source, Vec<User>> = BTreeMap::new();
    for &stage in &stages {
        for (&source, aliases) in &stage.content.resources {
            users.entry(source).or_default().push((stage, aliases));
        }
    }
    for (&source, users) in users.iter().filter(|(_, users)| users.len() > 1) {
        if has_descriptor_type(source, users, faults) {
            layouts(source, users, faults);
        }
    }
    constants(&stages, faults);
}

/// The types that serve any of the variables: a stage that aliases a binding may leave some of them unused at run time.
fn serving(aliases: &[Resource]) -> DescriptorTypes {
    aliases.iter().map(|alias| alias.descriptors).collect()
}

fn has_descriptor_type(source: Source, users: &[User], faults: &mut Faults) -> bool {
    let (mut fitting, mut narrowest) = (DescriptorTypes::all(), users[0]);
    for &(stage, aliases) in users {
        let own = serving(aliases);
        if !own.intersects(fitting) {
            let (earlier, resource, other) = (narrowest.0, &aliases[0].declared, &narrowest.1[0].declared);
            let message = text!("no descriptor at {source} fits both {resource} in {stage} and {other} in {earlier}");
            let (own, fitting) = (&any_of(own.names()), &any_of(fitting.names()));
            (faults.report(&[rule!("pipeline-descriptor")], resource.at, message))
                .compare(resource, other, earlier)
                .note(text!("the first needs {own}, and the second {fitting}"))
                .help("give one of them another Binding");
            return false;
        }
        if !own.contains(fitting) {
            (fitting, narrowest) = (fitting & own, (stage, aliases));
        }
    }
    true
}

/// A stage that declares one buffer in several ways means to, and is left alone.
fn layouts(source: Source, users: &[User], faults: &mut Faults) {
    let mut plain = users.iter().filter(|(_, aliases)| aliases.len() == 1).map(|(stage, it)| (stage, &it[0].fields));
    let Some((earlier, known)) = plain.next() else { return };
    let mut by_name = BTreeMap::new();
    by_name.extend(known.iter().filter(|it| !it.source_name.is_empty()).map(|field| (&field.source_name, field)));
    for (stage, fields) in plain {
        let moved = |field: &Field| by_name.get(&field.source_name).copied().filter(|it| it.offset != field.offset);
        let clashes = fields.iter().filter_map(|field| Some((field, moved(field).or_else(|| clash(field, known))?)));
        for (field, other) in clashes.take(1) {
            let (own, given) = (&field.declared, &other.declared);
            let message = text!("{stage} and {earlier} disagree on the layout of {source}");
            let fault = (faults.report(&[rule!("pipeline-layout")], own.at, message))
                .compare(own, given, earlier)
                .note(text!("{own} is at offset {}, and the other stage has {given} at {}", field.offset, other.offset))
                .help("declare the block once, in a file that both stages include");
            if field.offset == other.offset && own.ty == given.ty {
                fault.note("they differ in their members, their strides or the order of a matrix");
            }
        }
    }
}

/// A member of `known` that shares bytes with `field`, and holds something else.
fn clash<'a>(field: &Field, known: &'a [Field]) -> Option<&'a Field> {
    let end = |field: &Field| field.offset.saturating_add(field.declared.shape.packed_bytes);
    let (before, after) = known.split_at(known.partition_point(|other| other.offset <= field.offset));
    let overlapping = before.last().into_iter().chain(after.first());
    overlapping.filter(|other| other.offset < end(field) && field.offset < end(other)).find(|other| {
        let (own, given) = (field.declared.shape, other.declared.shape);
        let is_strided_alike = field.matrix_layout == other.matrix_layout;
        // Scalars and vectors of one kind of number can be cut anywhere.
        own.layout != given.layout || !is_strided_alike || field.offset != other.offset && !own.is_numbers
    })
}

fn constants(stages: &[&Stage], faults: &mut Faults) {
    let mut first = BTreeMap::new();
    for &stage in stages {
        for (id, constant) in stage.content.constants.entries() {
            let &mut (earlier, other) = first.entry(id).or_insert((stage, constant));
            if constant.shape.declaration != other.shape.declaration {
                let message = text!("SpecId {id} is {} in {stage}, but {} in {earlier}", constant.ty, other.ty);
                faults.report(&[rule!("pipeline-constant")], constant.at, message).compare(constant, other, earlier);
            }
        }
    }
}
