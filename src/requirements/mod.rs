//! What a module needs from a Vulkan device.
//!
//! [`Validator::requirements`] gives all of it, and [`Requirements::of`] only what the module declares.
//!
//! ```
//! use spvet::requirements::Requirements;
//!
//! let text = "OpCapability Shader\nOpCapability Float64";
//! let assembly = spvet::text::assemble(text, spvet::Target::SPV_1_3)?;
//! let requirements = Requirements::of(assembly.words());
//! assert_eq!(requirements.lowest_version().to_string(), "1.1");
//! assert_eq!(requirements.needs[1].to_string(), "capability Float64: VkPhysicalDeviceFeatures::shaderFloat64");
//! # Ok::<(), spvet::text::AssemblyError>(())
//! ```

mod device;
mod gather;
mod usage;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;

#[cfg(feature = "serde")]
pub use crate::device::Profiles;
use crate::device::Ways;
pub use crate::device::{Device, DeviceError, Needs};
use crate::grammar::{Capability, MAGIC, Op, Version};
use crate::module::Inst;
use crate::options::Options;
use crate::validator::Validator;
pub use usage::{EntryPointUsage, NeededFeature, NeededLimit, Usage};

include!(generated!(path "requirements"));

/// What a module asks of a device, by its declarations and by what it does.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Requirements {
    /// What it declares beyond plain Vulkan 1.0: the version first, then the capabilities, then the extensions.
    pub needs: Vec<Need>,
    /// What it uses whichever entry point runs.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub usage: Usage,
    /// What each entry point uses besides.
    pub entry_points: Vec<EntryPointUsage>,
}

/// One thing that a module declares, and the ways in which a device can offer it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Need {
    /// What sort of declaration it is.
    pub kind: NeedKind,
    /// The SPIR-V version, or the name of the capability or extension.
    pub name: String,
    /// Any one will do. With none, the registry knows no device that offers it.
    pub alternatives: &'static [Alternative],
}

/// What in a module gives rise to a [`Need`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
#[non_exhaustive]
pub enum NeedKind {
    /// The version in its header.
    Version,
    /// An OpCapability.
    Capability,
    /// An OpExtension.
    Extension,
}

/// One way to meet a [`Need`]. A device must have all of its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Alternative {
    /// The lowest Vulkan version; with an extension, the lowest under which that exists.
    pub version: Version,
    /// A device extension.
    pub extension: Option<&'static str>,
    /// A feature or property.
    pub member: Option<Member>,
}

/// A feature that must be enabled, or a property that must have a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Member {
    /// The Vulkan structure, such as `VkPhysicalDeviceFeatures`.
    pub structure: &'static str,
    /// The member's name.
    pub name: &'static str,
    /// For a property, `VK_TRUE` or a bit that must be set. A feature has none.
    pub value: Option<&'static str>,
}

const PLAIN_VULKAN: Alternative = Alternative { version: Version::V1_0, extension: None, member: None };

impl Requirements {
    /// Reads the declarations of a module in either byte order. It does not validate the module, and lists no usage.
    pub fn of(words: &[u32]) -> Self {
        let words = crate::module::in_host_order(words);
        let words = if words.first() == Some(&MAGIC) { &words[..] } else { &[] };
        let mut needs = Validator::new().inspect(words, &Options::default(), None, |module| {
            let version = Need {
                kind: NeedKind::Version,
                name: module.version.to_string(),
                alternatives: Ways::of_spirv_version(module.version).rows(&ALTERNATIVES),
            };
            module.insts().filter_map(Need::declared_by).chain([version]).collect::<Vec<_>>()
        });
        needs.retain(|need| !need.alternatives.contains(&PLAIN_VULKAN));
        needs.sort_by(Need::order);
        needs.dedup();
        Self { needs, ..Self::default() }
    }

    /// Adds what another module needs. The usage of its entry points joins [`usage`](Self::usage).
    pub fn merge(&mut self, other: &Self) {
        self.needs.extend_from_slice(&other.needs);
        self.needs.sort_by(Need::order);
        self.needs.dedup();
        let versions = self.needs.partition_point(|need| need.kind == NeedKind::Version);
        self.needs.drain(..versions.saturating_sub(1));
        other.usages().for_each(|usage| self.usage.merge(usage));
    }

    fn usages(&self) -> impl Iterator<Item = &Usage> {
        [&self.usage].into_iter().chain(self.entry_points.iter().map(|entry| &entry.usage))
    }

    /// The lowest Vulkan version under which a device with the right extensions can meet every need.
    pub fn lowest_version(&self) -> Version {
        let lowest = |need: &Need| need.alternatives.iter().map(|alternative| alternative.version).min();
        self.needs
            .iter()
            .filter_map(lowest)
            .chain(self.usages().filter_map(Usage::lowest_version))
            .max()
            .unwrap_or(Version::V1_0)
    }
}

impl Need {
    fn order(&self, other: &Self) -> Ordering {
        (self.kind, &self.name).cmp(&(other.kind, &other.name))
    }

    fn declared_by(inst: Inst) -> Option<Self> {
        let (kind, ways, name) = match inst.op {
            Op::Capability => {
                let capability = Capability(inst.arg(0).word());
                (NeedKind::Capability, Ways::of_capability(capability), capability.to_string())
            }
            Op::Extension => {
                let name = inst.arg(0).text().to_string();
                (NeedKind::Extension, Ways::of_spirv_extension(&name), name)
            }
            _ => return None,
        };
        Some(Self { kind, name, alternatives: ways.rows(&ALTERNATIVES) })
    }
}

/// The lowest version, then a line for each need. Those of an entry point stand under its name.
impl fmt::Display for Requirements {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Vulkan {} or later", self.lowest_version())?;
        self.needs.iter().try_for_each(|need| write!(out, "\n  {need}"))?;
        self.usage.write("  ", out)?;
        self.entry_points.iter().filter(|entry| entry.usage != Usage::default()).try_for_each(|entry| {
            write!(out, "\n  {} entry point \"{}\"", entry.model, entry.name)?;
            entry.usage.write("    ", out)
        })
    }
}

impl fmt::Display for Need {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let kind = match self.kind {
            NeedKind::Version => "SPIR-V",
            NeedKind::Capability => "capability",
            NeedKind::Extension => "extension",
        };
        write!(out, "{kind} {}: ", self.name)?;
        if self.alternatives.is_empty() {
            return write!(out, "not in the registry of Vulkan {REGISTRY_RELEASE}");
        }
        let separators = [""].into_iter().chain(core::iter::repeat(", or "));
        separators
            .zip(self.alternatives)
            .try_for_each(|(separator, alternative)| write!(out, "{separator}{alternative}"))
    }
}

impl fmt::Display for Alternative {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Member { structure, name, value }) = self.member {
            write!(out, "{structure}::{name}")?;
            value.filter(|&value| value != "VK_TRUE").map_or(Ok(()), |bit| write!(out, " has {bit}"))?;
            if self.extension.is_none() && self.version == Version::V1_0 {
                return Ok(());
            }
            out.write_str(" with ")?;
        }
        match self.extension {
            Some(extension) => out.write_str(extension),
            None => write!(out, "Vulkan {}", self.version),
        }
    }
}
