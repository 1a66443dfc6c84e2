//! Makes devices from a file's profiles, their blocks and their parents.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::{fmt, slice};

use serde::Deserialize;
use serde_json::Value;

use super::block::Block;
use crate::device::error::DeviceError;
use crate::device::model::Device;
use crate::device::offer::Offer;
use crate::grammar::Version;
use crate::wording::all_of;

#[derive(Deserialize)]
struct File {
    capabilities: BTreeMap<String, Block>,
    profiles: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
struct Entry {
    #[serde(rename = "api-version")]
    api_version: String,
    capabilities: Vec<Choice>,
    #[serde(default, rename = "profiles")]
    parents: Vec<String>,
}

/// The names of blocks, of which a device has at least one. A single name needs no list.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Choice(Vec<String>);

impl TryFrom<Value> for Choice {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let items = value.as_array().map_or(slice::from_ref(&value), Vec::as_slice);
        let names: Option<_> = items.iter().map(|item| item.as_str().map(String::from)).collect();
        names.map(Self).ok_or("a profile's capabilities must be names of blocks, or lists of such names")
    }
}

/// A profile without its parents. A fault in it matters only once it is used.
#[derive(Clone)]
struct Profile {
    api_version: String,
    own: Result<Offer, DeviceError>,
    parents: Vec<String>,
}

/// The profiles of a Vulkan Profiles file, as `vulkaninfo --json` writes it.
///
/// ```
/// use spvet::requirements::Profiles;
///
/// let file = r#"{"capabilities": {}, "profiles": {"new": {"api-version": "1.3.0", "capabilities": [], "profiles": ["old"]}}}"#;
/// let beside = r#"{"capabilities": {}, "profiles": {"old": {"api-version": "1.1.0", "capabilities": []}}}"#;
/// let profiles = Profiles::parse(file)?.with_parents_from([beside]);
/// for name in profiles.names() {
///     assert_eq!(profiles.device(Some(name))?.target(), spvet::Target::VULKAN_1_3);
/// }
/// # Ok::<(), spvet::requirements::DeviceError>(())
/// ```
#[derive(Clone)]
pub struct Profiles {
    own: BTreeMap<String, Profile>,
    /// Those of other files.
    others: BTreeMap<String, Profile>,
}

impl Device {
    /// Reads a Vulkan Profiles file, as `vulkaninfo --json` writes it. `profile` chooses one where it has several.
    /// [`Profiles`] also finds parents in other files.
    pub fn from_profiles(json: &str, profile: Option<&str>) -> Result<Self, DeviceError> {
        Profiles::parse(json)?.device(profile)
    }
}

impl Profiles {
    /// Reads a file that has at least one profile.
    pub fn parse(json: &str) -> Result<Self, DeviceError> {
        let parsed = serde_json::from_str(json.trim_start_matches('\u{feff}'));
        let File { capabilities, profiles } =
            parsed.map_err(|cause| DeviceError(format!("not a Vulkan Profiles file: {cause}")))?;
        if profiles.is_empty() {
            return Err(DeviceError("the file has no profile".into()));
        }
        let (mut blocks, mut own) = (BTreeMap::new(), BTreeMap::new());
        blocks.extend(capabilities.into_iter().map(|(name, block)| (name, block.offer())));
        for (name, Entry { api_version, capabilities, parents }) in profiles {
            let profile = Profile { api_version, own: offer_of_choices(&name, &capabilities, &blocks), parents };
            own.insert(name, profile);
        }
        Ok(Self { own, others: BTreeMap::new() })
    }

    /// Looks in the texts of other files for the parents that this one lacks. It takes texts only while one is missing,
    /// and passes over those that are not Vulkan Profiles files. Of two profiles with one name, the first counts.
    #[must_use]
    pub fn with_parents_from(mut self, files: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let mut files = files.into_iter().filter_map(|text| Self::parse(text.as_ref()).ok());
        let (mut pending, mut seen): (Vec<_>, _) = (self.own.keys().cloned().collect(), BTreeSet::new());
        while let Some(name) = pending.pop() {
            while self.find(&name).is_none() {
                let Some(file) = files.next() else { return self };
                file.own.into_iter().for_each(|(name, profile)| _ = self.others.entry(name).or_insert(profile));
            }
            if let Some(profile) = self.find(&name).filter(|_| seen.insert(name)) {
                pending.extend_from_slice(&profile.parents);
            }
        }
        self
    }

    /// The names of the file's own profiles, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.own.keys().map(String::as_str)
    }

    /// The device of the profile with this name, in either letter case, or else of the file's only profile.
    pub fn device(&self, name: Option<&str>) -> Result<Device, DeviceError> {
        let (name, profile) = self.choose(name)?;
        let mut numbers = profile.api_version.trim().split('.').map(|number| number.parse().ok());
        let (Some(Some(major @ 1..)), Some(Some(minor))) = (numbers.next(), numbers.next()) else {
            return Err(DeviceError(format!("the api-version of {name} is `{}`, not a version", profile.api_version)));
        };
        let own = profile.own.as_ref().map_err(Clone::clone)?;
        Ok(Device::new(name, Version::new(major, minor), own, &self.inherited(name, profile)?))
    }

    fn find(&self, name: &str) -> Option<&Profile> {
        self.own.get(name).or_else(|| self.others.get(name))
    }

    fn choose(&self, wanted: Option<&str>) -> Result<(&String, &Profile), DeviceError> {
        if let Some(exact) = wanted.and_then(|wanted| self.own.get_key_value(wanted)) {
            return Ok(exact);
        }
        let mut fitting = self.own.iter().filter(|(name, _)| wanted.is_none_or(|it| name.eq_ignore_ascii_case(it)));
        match (fitting.next(), fitting.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(DeviceError(format!("choose one of the file's profiles: {}", all_of(self.names())))),
        }
    }

    /// The best of what a profile's parents offer. It works each ancestor out once, after that one's own parents.
    fn inherited(&self, name: &str, profile: &Profile) -> Result<Offer, DeviceError> {
        // An ancestor that is on the path has no offer yet.
        let mut offers = BTreeMap::new();
        offers.insert(name, None);
        let mut path = Vec::from([(name, profile, profile.parents.iter())]);
        let mut inherited = Offer::default();
        while let Some((child, profile, parents_left)) = path.last_mut() {
            let Some(parent) = parents_left.next() else {
                let of_parents = profile.parents.iter().filter_map(|parent| offers.get(parent.as_str())?.as_ref());
                inherited = of_parents.fold(Offer::default(), Offer::and);
                offers.insert(child, Some(profile.own.as_ref().map_err(Clone::clone)?.over(&inherited)));
                path.pop();
                continue;
            };
            match (offers.get(parent.as_str()), self.find(parent)) {
                (Some(Some(_)), _) => {}
                (Some(None), _) => return Err(DeviceError(format!("{parent} includes itself"))),
                (None, None) => {
                    return Err(DeviceError(format!("{child} includes {parent}, which no file at hand has")));
                }
                (None, Some(profile)) => {
                    offers.insert(parent, None);
                    path.push((parent, profile, profile.parents.iter()));
                }
            }
        }
        Ok(inherited)
    }
}

fn offer_of_choices(
    profile: &str,
    choices: &[Choice],
    blocks: &BTreeMap<String, Result<Offer, String>>,
) -> Result<Offer, DeviceError> {
    let block = |name: &String| match blocks.get(name) {
        Some(Ok(offer)) => Ok(offer),
        Some(Err(cause)) => Err(DeviceError(format!("in the block {name}, {cause:.300}"))),
        None => Err(DeviceError(format!("{profile} names the block {name}, which its file lacks"))),
    };
    choices.iter().try_fold(Offer::default(), |all, Choice(names)| {
        let Some((first, rest)) = names.split_first() else { return Ok(all) };
        let common = rest.iter().try_fold(block(first)?.clone(), |common, name| Ok(common.or(block(name)?)))?;
        Ok(all.and(&common))
    })
}

impl fmt::Debug for Profiles {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_set().entries(self.names()).finish()
    }
}
