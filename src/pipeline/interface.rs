//! Matches each input with the outputs of the stage before.
//!
//! An input matches the output that starts where it does, if their types are equivalent. Only one that has no such
//! output is compared component by component, to tell what is wrong with it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::cell::LazyCell;

use super::faults::Faults;
use super::shapes::Row;
use super::summary::{Qualifiers, Stage, Varying};
use crate::device::{Device, Feature};
use crate::report::Cite;

/// One component of a location. Patches have their own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    location: u64,
    component: u32,
    is_patch: bool,
}

type Outputs<'a> = BTreeMap<Slot, &'a Varying>;

/// A slot of an input, and the output that it lies in.
#[derive(Clone, Copy)]
struct Overlap<'a> {
    slot: Slot,
    output: &'a Varying,
    given: Row,
    taken: Row,
}

struct Interface<'a, 'f> {
    producer: &'a Stage,
    consumer: &'a Stage,
    has_maintenance4: bool,
    faults: &'a mut Faults<'f>,
}

pub fn check(producer: &Stage, consumer: &Stage, has_maintenance4: bool, faults: &mut Faults) {
    let outputs = &producer.content.outputs.varyings;
    let by_start = first_in_each(outputs.iter().map(|output| (start(output), output)));
    let by_slot = LazyCell::new(|| {
        first_in_each(outputs.iter().flat_map(|output| slots(output).map(move |(slot, _)| (slot, output))))
    });
    let mut interface = Interface { producer, consumer, has_maintenance4, faults };
    for input in &consumer.content.inputs.varyings {
        match find(&by_start, start(input)).filter(|output| types_match(output, input, has_maintenance4)) {
            Some(output) => interface.matched(output, input),
            None => interface.unmatched(input, &by_slot),
        }
    }
}

/// Outputs for several streams can share a slot, and the first stays.
fn first_in_each<'a>(claims: impl Iterator<Item = (Slot, &'a Varying)>) -> Outputs<'a> {
    let mut outputs = Outputs::new();
    for (slot, output) in claims {
        outputs.entry(slot).or_insert(output);
    }
    outputs
}

fn start(varying: &Varying) -> Slot {
    let is_patch = varying.qualifiers.contains(Qualifiers::Patch);
    Slot { location: varying.location, component: varying.component, is_patch }
}

fn slots(varying: &Varying) -> impl Iterator<Item = (Slot, Row)> {
    let first = start(varying);
    varying.rows.iter().zip(first.location..).flat_map(move |(&row, location)| {
        let components = first.component..first.component.saturating_add(row.components.into());
        components.map(move |component| (Slot { location, component, ..first }, row))
    })
}

/// What is at a slot, or else at the one that differs from it in Patch.
fn find<'a>(outputs: &Outputs<'a>, slot: Slot) -> Option<&'a Varying> {
    outputs.get(&slot).or_else(|| outputs.get(&Slot { is_patch: !slot.is_patch, ..slot })).copied()
}

fn types_match(output: &Varying, input: &Varying, has_maintenance4: bool) -> bool {
    let (given, taken) = (output.declared.shape, input.declared.shape);
    let is_shorter_vector =
        given.component.is_some() && given.component == taken.component && given.packed_bytes > taken.packed_bytes;
    let may_be_specialized_alike = (given.is_open || taken.is_open)
        && output.rows.first().zip(input.rows.first()).is_some_and(|(given, taken)| given == taken);
    given.declaration == taken.declaration || has_maintenance4 && is_shorter_vector || may_be_specialized_alike
}

impl Overlap<'_> {
    fn differs_in_type(&self) -> bool {
        (self.given.is_float, self.given.width) != (self.taken.is_float, self.taken.width)
    }

    fn shortens_vector(&self) -> bool {
        !self.differs_in_type() && (2..self.given.length).contains(&self.taken.length)
    }
}

impl Interface<'_, '_> {
    fn matched(&mut self, output: &Varying, input: &Varying) {
        if !self.qualifiers_agree(output, input) {
            return;
        }
        let Some(((given_index, given_count), (index, count))) = output.member.zip(input.member) else { return };
        if (given_index, index) == (0, 0) && given_count != count {
            self.not_equivalent(output, input, &format!("their structs have {count} and {given_count} members"));
        } else if (output.qualifiers ^ input.qualifiers).contains(Qualifiers::RelaxedPrecision) {
            self.not_equivalent(output, input, "only one of the two members is RelaxedPrecision");
        }
    }

    fn qualifiers_agree(&mut self, output: &Varying, input: &Varying) -> bool {
        let differing = (output.qualifiers ^ input.qualifiers) - Qualifiers::RelaxedPrecision;
        let Some((name, _)) = differing.iter_names().next() else { return true };
        let (producer, given, taken) = (self.producer, &output.declared, &input.declared);
        let message = text!("only one of the input {taken} and the output {given} of {producer} is decorated {name}");
        self.faults.report(&[rule!("pipeline-interface" @ 8746)], taken.at, message).compare(taken, given, producer);
        false
    }

    fn not_equivalent(&mut self, output: &Varying, input: &Varying, cause: &str) {
        let (producer, given, taken) = (self.producer, &output.declared, &input.declared);
        let message = text!("the input {taken} is not declared like the output {given} of {producer}");
        (self.faults.report(&[rule!("pipeline-equivalence")], taken.at, message))
            .compare(taken, given, producer)
            .note(cause);
    }

    fn unmatched(&mut self, input: &Varying, outputs: &Outputs) {
        let overlap = |(slot, taken): (Slot, Row)| {
            let output = find(outputs, slot)?;
            Some(Overlap { slot, output, given: output.rows[(slot.location - output.location) as usize], taken })
        };
        let overlaps: Vec<_> = slots(input).filter_map(overlap).collect();
        let missing = slots(input).map(|(slot, _)| slot).find(|&slot| find(outputs, slot).is_none());
        let Some(first) = overlaps.first() else { return self.without_output(input) };
        let mistyped = overlaps.iter().find(|overlap| overlap.differs_in_type());
        let shortened = overlaps.iter().find(|overlap| overlap.shortens_vector() && !self.has_maintenance4);
        let broken = [
            mistyped.map(|_| rule!("pipeline-interface" @ 7754)),
            missing.map(|_| rule!("pipeline-interface" @ 8743)),
            shortened.map(|_| rule!("pipeline-interface" @ 6817)),
        ];
        let cites: Vec<Cite> = broken.into_iter().flatten().collect();
        if cites.is_empty() {
            if self.qualifiers_agree(first.output, input) {
                self.not_equivalent(first.output, input, "their components agree, but their types or starts do not");
            }
            return;
        }
        let Overlap { slot, output, .. } = *mistyped.or(shortened).unwrap_or(first);
        let (producer, given, taken, location) = (self.producer, &output.declared, &input.declared, slot.location);
        let (ty, given_ty) = (&taken.ty, &given.ty);
        let message =
            text!("the input {taken} is {ty}, but at location {location} {producer} gives {given}, {given_ty}");
        let concerns = |device: &Device| mistyped.is_some() || missing.is_some() || !device.has(Feature::maintenance4);
        let mut fault = self.faults.report_on(&concerns, &cites, taken.at, &message).compare(taken, given, producer);
        if let Some(Slot { location, component, .. }) = missing {
            fault = fault.note(text!("no output has component {component} of location {location}"));
        }
        fault.help(match (mistyped, missing) {
            (None, None) => "give both the same length; a longer output needs the maintenance4 feature of Vulkan 1.3",
            _ => "give both the same type, Location and Component",
        });
    }

    fn without_output(&mut self, input: &Varying) {
        let (producer, consumer, taken) = (self.producer, self.consumer, &input.declared);
        let place = &match (input.location, input.component) {
            (location, 0) => format!("location {location}"),
            (location, component) => format!("location {location}, component {component}"),
        };
        let message = text!("{consumer} takes {taken} from {place}, but {producer} has no output there");
        (self.faults.report(&[rule!("pipeline-interface" @ 8743)], taken.at, message))
            .see(producer.at, text!("{producer} lists its outputs here"))
            .see_use(taken)
            .help(text!("add an output of {} at {place}, or remove the input", taken.ty));
    }
}
