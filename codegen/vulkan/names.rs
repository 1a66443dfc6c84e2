//! Numbers everything that a device can offer, and looks the names in rule files up.

#[path = "../../src/device/shape.rs"]
mod shape;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
pub use shape::Shape;

use super::extract::{Extract, Flag, StructureKind, core_version};
use crate::codegen::support::Result;

/// Something that a device has or lacks. In `quote!` it is the run-time `Feature`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature(pub u16);

/// A number that a device gives. In `quote!` it is the run-time `Limit`.
#[derive(Clone, Copy)]
pub struct Limit(pub u16);

impl ToTokens for Feature {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let index = self.0;
        tokens.extend(quote!(crate::device::Feature(#index)));
    }
}

impl ToTokens for Limit {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let index = self.0;
        tokens.extend(quote!(crate::device::Limit(#index)));
    }
}

/// A member of a structure, together with its twins in other structures.
pub struct Member {
    /// Its name, and its structure's vendor suffix if another member has that name too.
    pub key: String,
    pub kind: StructureKind,
    pub shape: Shape,
    pub type_name: String,
    /// The one to write first.
    pub places: Vec<Place>,
    /// Its features or its limits, as its shape says.
    pub indexes: Range<u16>,
}

pub struct Place {
    pub structure: String,
    pub name: String,
    /// A version or an extension.
    pub provider: String,
}

/// Features are numbered in this order: versions, extensions by name, members.
pub struct DeviceNames {
    pub extract: Extract,
    pub members: Vec<Member>,
}

impl Shape {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Number | Self::Array | Self::Extent)
    }
}

impl DeviceNames {
    pub fn new(extract: Extract) -> Self {
        let mut places = places(&extract);
        let mut names = Self { members: Vec::new(), extract };
        let (mut next_feature, mut next_limit) = (names.provider_count(), 0);
        for (structure_name, structure) in &names.extract.structures {
            for (name, declared) in &structure.members {
                let Some(places) = places.remove(&format!("{structure_name}::{name}")) else { continue };
                let (type_name, length) = declared.trim_end_matches(']').split_once('[').unwrap_or((declared, ""));
                let (shape, count) = match (type_name, length.parse()) {
                    ("VkBool32", _) => (Shape::Boolean, 1),
                    ("VkExtent2D", _) => (Shape::Extent, 2),
                    _ if names.extract.flags.contains_key(type_name) => (Shape::Flags, names.values(type_name).len()),
                    _ if names.extract.levels.contains_key(type_name) => (Shape::Level, names.values(type_name).len()),
                    (_, Ok(length)) => (Shape::Array, length),
                    (_, Err(_)) => (Shape::Number, 1),
                };
                let next = if shape.is_numeric() { &mut next_limit } else { &mut next_feature };
                let indexes = *next..*next + count as u16;
                *next = indexes.end;
                let (name, twins) = (&places[0].name, names.extract.structures.values());
                let namesakes = twins.filter_map(|other| other.members.get(name)).filter(|it| !it.contains("::"));
                let key = name.clone() + if namesakes.count() > 1 { vendor(structure_name) } else { "" };
                let type_name = type_name.into();
                names.members.push(Member { key, kind: structure.kind, shape, type_name, places, indexes });
            }
        }
        names
    }

    /// A feature or a Boolean property: `shaderFloat64`, `meshShaderEXT`, `VkPhysicalDeviceFeatures::shaderInt64`.
    pub fn feature(&self, name: &str) -> Result<Feature> {
        match self.member(name)? {
            Member { shape: Shape::Boolean, indexes, .. } => Ok(Feature(indexes.start)),
            _ => Err(format!("`{name}` is not yes or no, but has values")),
        }
    }

    /// A Boolean property, one bit of a property of flags, or the least value of an enumeration that will do.
    pub fn property(&self, name: &str, value: Option<&str>) -> Result<Feature> {
        let Some(value) = value.filter(|value| *value != "VK_TRUE") else { return self.feature(name) };
        let member = self.member(name)?;
        let own_name = match self.extract.flags.get(&member.type_name).and_then(|flags| flags.get(value)) {
            Some(Flag::Alias(other)) => other,
            _ => value,
        };
        let place = self.values(&member.type_name).iter().position(|(known, _)| *known == own_name);
        let place = place.ok_or_else(|| format!("`{value}` is not a single bit or a value of `{name}`"))?;
        Ok(Feature(member.indexes.start + place as u16))
    }

    /// A device extension, or a version such as `VK_VERSION_1_2`.
    pub fn extension(&self, name: &str) -> Result<Feature> {
        let place = self.extract.versions.iter().chain(self.extract.extensions.keys()).position(|known| known == name);
        place.map(|place| Feature(place as u16)).ok_or_else(|| unknown("device extension", name))
    }

    /// A limit. One that is an array or an extent needs its component.
    pub fn limit(&self, name: &str, component: Option<u32>) -> Result<Limit> {
        let Member { shape, indexes, .. } = self.member(name)?;
        match (shape, component) {
            _ if !shape.is_numeric() => Err(format!("`{name}` is not a limit")),
            (Shape::Number, None) => Ok(Limit(indexes.start)),
            (Shape::Number, Some(_)) => Err(format!("`{name}` has no components")),
            (_, Some(component)) if (component as usize) < indexes.len() => Ok(Limit(indexes.start + component as u16)),
            _ => Err(format!("`{name}` needs a component from [0] to [{}]", indexes.len() - 1)),
        }
    }

    pub fn member(&self, name: &str) -> Result<&Member> {
        let is_named = |place: &Place| match name.split_once("::") {
            Some((structure, member)) => place.structure == structure && place.name == member,
            None => place.name == name,
        };
        let mut fitting: Vec<_> = self.members.iter().filter(|member| member.key == name).collect();
        if fitting.is_empty() {
            fitting.extend(self.members.iter().filter(|member| member.places.iter().any(is_named)));
        }
        match fitting[..] {
            [] => Err(unknown("feature, property or limit", name)),
            [only] => Ok(only),
            _ => {
                let spelt = |Member { key, places, .. }: &&Member| {
                    format!("`{}::{}` (`{key}`)", places[0].structure, places[0].name)
                };
                let choices: Vec<_> = fitting.iter().map(spelt).collect();
                Err(format!("`{name}` is ambiguous: write {}", choices.join(" or ")))
            }
        }
    }

    /// The single bits of a type of flags, or the values of an enumeration, each with a bit of its own.
    pub fn values(&self, type_name: &str) -> Vec<(&str, u32)> {
        let flags = self.extract.flags.get(type_name).into_iter().flatten().filter_map(|(name, flag)| match flag {
            Flag::Mask(mask) if mask.is_power_of_two() => Some((name.as_str(), *mask)),
            _ => None,
        });
        let levels = self.extract.levels.get(type_name).into_iter().flatten().enumerate();
        let mut values: Vec<_> = flags.chain(levels.map(|(rank, name)| (name.as_str(), 1 << rank))).collect();
        values.sort_by_key(|(_, bit)| *bit);
        values
    }

    fn provider_count(&self) -> u16 {
        (self.extract.versions.len() + self.extract.extensions.len()) as u16
    }
}

fn unknown(what: &str, name: &str) -> String {
    format!("unknown {what} `{name}`: if Vulkan has it, add it to grammar/vulkan/wanted.txt and run update-grammar")
}

fn vendor(structure: &str) -> &str {
    &structure[structure.trim_end_matches(char::is_uppercase).len()..]
}

/// Where each member stands, by the `Structure::member` that the others repeat.
fn places(extract: &Extract) -> BTreeMap<String, Vec<Place>> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (structure_name, structure) in &extract.structures {
        for (name, declared) in &structure.members {
            let original = if declared.contains("::") { declared.clone() } else { format!("{structure_name}::{name}") };
            let spellings = structure.names.iter().filter_map(|spelling| spelling.split_once(" in "));
            all.entry(original).or_default().extend(spellings.map(|(structure, provider)| Place {
                structure: structure.into(),
                name: name.clone(),
                provider: provider.into(),
            }));
        }
    }
    // A version's own structure comes first, since Vulkan forbids using it together with those that it repeats. Of two
    // names, the longer one mends a slip in the shorter.
    let rank = |Place { structure, provider, .. }: &Place| {
        let is_of_extension = core_version(provider).is_none();
        let vendor_rank = ["", "KHR", "EXT"].iter().position(|known| *known == vendor(structure)).unwrap_or(usize::MAX);
        (!structure.starts_with("VkPhysicalDeviceVulkan1"), is_of_extension, vendor_rank, Reverse(structure.len()))
    };
    all.values_mut().for_each(|places| places.sort_by_key(rank));
    all
}
