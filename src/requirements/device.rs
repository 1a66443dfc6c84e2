//! Devices, from Vulkan Profiles files.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::Deserialize;
use serde_json::Value;

use super::{Alternative, Member, Need, Requirements};
use crate::grammar::Version;
use crate::wording::{all_of, inert};

#[derive(Deserialize)]
struct File {
    capabilities: BTreeMap<String, Block>,
    profiles: BTreeMap<String, Profile>,
}

/// A named part of what a profile offers.
#[derive(Clone, Debug, Deserialize)]
struct Block {
    #[serde(default)]
    extensions: BTreeMap<String, Value>,
    #[serde(default)]
    features: BTreeMap<String, BTreeMap<String, Value>>,
    #[serde(default)]
    properties: BTreeMap<String, BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
struct Profile {
    #[serde(rename = "api-version")]
    api_version: String,
    /// Names of blocks. A list in place of a name is a choice, which guarantees none of its blocks.
    capabilities: Vec<Value>,
    /// The profiles that it includes.
    #[serde(default)]
    profiles: Vec<String>,
}

/// What a device or a profile offers.
#[derive(Clone, Debug)]
pub struct Device {
    name: String,
    version: Version,
    blocks: Vec<Block>,
}

/// Why a file does not describe a device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceError(String);

impl fmt::Display for DeviceError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        inert(&self.0).fmt(out)
    }
}

impl core::error::Error for DeviceError {}

impl Device {
    /// Reads a Vulkan Profiles file, as `vulkaninfo --json` writes it. `profile` chooses one where it has several.
    pub fn from_profiles(json: &str, profile: Option<&str>) -> Result<Self, DeviceError> {
        let parsed = serde_json::from_str(json.trim_start_matches('\u{feff}'));
        let File { mut capabilities, profiles } =
            parsed.map_err(|cause| DeviceError(format!("not a Vulkan Profiles file: {cause}")))?;
        let mut fitting =
            profiles.iter().filter(|(name, _)| profile.is_none_or(|wanted| name.eq_ignore_ascii_case(wanted)));
        let (name, chosen) = match (fitting.next(), fitting.next()) {
            (Some(only), None) => only,
            _ if profiles.is_empty() => return Err(DeviceError("the file has no profile".into())),
            _ => return Err(DeviceError(format!("choose one of the file's profiles: {}", all_of(profiles.keys())))),
        };
        let mut numbers = chosen.api_version.split('.').map(|number| number.parse().ok());
        let (Some(Some(major)), Some(Some(minor))) = (numbers.next(), numbers.next()) else {
            return Err(DeviceError(format!("the api-version of {name} is `{}`, not a version", chosen.api_version)));
        };
        let (mut blocks, mut seen, mut pending) = (Vec::new(), BTreeSet::new(), Vec::from([name]));
        while let Some(next) = pending.pop() {
            let included = profiles
                .get(next)
                .ok_or_else(|| DeviceError(format!("{name} includes {next}, which the file lacks")))?;
            if seen.insert(next) {
                blocks.extend(included.capabilities.iter().filter_map(|block| capabilities.remove(block.as_str()?)));
                pending.extend(&included.profiles);
            }
        }
        Ok(Self { name: inert(name).to_string(), version: Version::new(major, minor), blocks })
    }

    /// The name of its profile.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its Vulkan version.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Whether it offers one of the need's alternatives.
    pub fn meets(&self, need: &Need) -> bool {
        need.alternatives.iter().any(|&Alternative { version, extension, member }| {
            self.version >= version
                && extension.is_none_or(|name| self.blocks.iter().any(|block| block.extensions.contains_key(name)))
                && member.is_none_or(|member| self.blocks.iter().any(|block| block.has(member)))
        })
    }
}

impl Block {
    /// Promotion moves members between structures, so any structure counts that is not one vendor's own.
    fn has(&self, member: Member) -> bool {
        let is_shared =
            |name: &str| name.ends_with("KHR") || name.ends_with("EXT") || !name.ends_with(char::is_uppercase);
        let counts = |name: &str| name == member.structure || is_shared(name) && is_shared(member.structure);
        let structures = if member.value.is_some() { &self.properties } else { &self.features };
        structures.iter().filter(|(name, _)| counts(name)).any(|(_, members)| match member.value {
            None | Some("VK_TRUE") => members.get(member.name) == Some(&Value::Bool(true)),
            Some(bit) => members.values().filter_map(Value::as_array).flatten().any(|value| value == bit),
        })
    }
}

impl Requirements {
    /// The needs that a device does not meet.
    pub fn unmet_by<'a>(&'a self, device: &'a Device) -> impl Iterator<Item = &'a Need> {
        self.needs.iter().filter(|need| !device.meets(need))
    }
}
