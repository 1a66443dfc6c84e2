//! Reads one block of a file's `capabilities`. What does not concern shaders is passed over.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::device::offer::Offer;
use crate::device::shape::Shape;
use crate::device::tables::{Feature, Member, VALUE_NAMES};

type Members = Map<String, Value>;

/// The structures that only wrap another, without a closing `KHR`: each with its member and that member's structure.
const WRAPPERS: [(&str, &str, &str); 3] = [
    ("VkPhysicalDeviceFeatures2", "features", "VkPhysicalDeviceFeatures"),
    ("VkPhysicalDeviceProperties2", "properties", "VkPhysicalDeviceProperties"),
    ("VkPhysicalDeviceProperties", "limits", "VkPhysicalDeviceLimits"),
];

#[derive(Deserialize)]
pub struct Block {
    #[serde(default)]
    extensions: Members,
    #[serde(default)]
    features: BTreeMap<String, Members>,
    #[serde(default)]
    properties: BTreeMap<String, Members>,
}

impl Block {
    /// An error names a member whose value makes no sense.
    pub fn offer(&self) -> Result<Offer, String> {
        let mut offer = Offer::default();
        offer.has.extend(self.extensions.keys().filter_map(|name| Feature::of_extension(name)));
        let structures = self.features.iter().chain(&self.properties);
        for (structure, members) in structures.filter_map(|(name, members)| unwrapped(name, members)) {
            for (name, value) in members {
                let Some(member) = Member::named(structure, name) else { continue };
                state(&mut offer, member, value)
                    .ok_or_else(|| format!("{structure}::{name} must be {}, not {value}", expected(member)))?;
            }
        }
        Ok(offer)
    }
}

fn unwrapped<'a>(mut structure: &'a str, mut members: &'a Members) -> Option<(&'a str, &'a Members)> {
    for (wrapper, member, inner) in WRAPPERS {
        if structure.trim_end_matches("KHR") == wrapper {
            (structure, members) = (inner, members.get(member)?.as_object()?);
        }
    }
    Some((structure, members))
}

fn expected(member: Member) -> String {
    match member.row().shape {
        Shape::Boolean => "true or false".into(),
        Shape::Flags => "a list of the names of flags".into(),
        Shape::Level => "the name of one of its values".into(),
        Shape::Number => "a whole number in the range of its type".into(),
        Shape::Array => format!("a list of {} whole numbers", member.limits().len()),
        Shape::Extent => "a width and a height".into(),
    }
}

fn state(offer: &mut Offer, member: Member, value: &Value) -> Option<()> {
    match member.row().shape {
        Shape::Boolean if boolean(value)? => offer.has.extend(member.features()),
        Shape::Boolean => offer.lacks.extend(member.features()),
        // A list denies nothing: Android's profiles list only the flags that they add to their version and parents.
        Shape::Flags => offer.has.extend(member.bits(flags(member, value)?)),
        Shape::Level => {
            let reached = mask(member, value.as_str()?)?;
            offer.has.extend(member.bits(reached));
            offer.lacks.extend(member.bits(!reached));
        }
        Shape::Number => state_limits(offer, member, [value].into_iter())?,
        Shape::Array => state_limits(offer, member, value.as_array()?.iter())?,
        Shape::Extent => state_limits(offer, member, [value.get("width")?, value.get("height")?].into_iter())?,
    }
    Some(())
}

fn state_limits<'a>(offer: &mut Offer, member: Member, values: impl ExactSizeIterator<Item = &'a Value>) -> Option<()> {
    if values.len() != member.limits().len() {
        return None;
    }
    for (limit, value) in member.limits().zip(values) {
        offer.limits.widen(limit, whole_number(value).filter(|number| limit.can_be(*number))?);
    }
    Some(())
}

/// A VkBool32 is a number, and some tools write it as one.
fn boolean(value: &Value) -> Option<bool> {
    value.as_bool().or_else(|| value.as_u64().filter(|number| *number <= 1).map(|number| number == 1))
}

/// One beyond `i64` saturates.
fn whole_number(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_f64().filter(|number| number % 1.0 == 0.0).map(|number| number as i64))
}

fn mask(member: Member, name: &str) -> Option<u32> {
    let known = member.row().value_names.of(&VALUE_NAMES);
    known.iter().find(|(known, _)| known.get().eq_ignore_ascii_case(name)).map(|(_, mask)| *mask)
}

/// A flag that is unknown may be newer than the registry, so it is passed over.
fn flags(member: Member, value: &Value) -> Option<u32> {
    if let Some(number) = value.as_u64() {
        return number.try_into().ok();
    }
    let names: Vec<_> = value.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
    let masks = names.iter().filter_map(|name| mask(member, name));
    let singles = masks.clone().filter(|mask| mask.is_power_of_two()).fold(0, |all, bit| all | bit);
    // Tools list a name such as VK_SHADER_STAGE_ALL as soon as one of its bits is set. So it counts only alone.
    Some(masks.filter(|mask| mask & singles == 0).fold(singles, |all, mask| all | mask))
}
