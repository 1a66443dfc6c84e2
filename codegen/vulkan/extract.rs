//! `grammar/vulkan/device.json`, as `update-grammar` writes it.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct Extract {
    /// `VK_VERSION_1_0` and the later ones, in order.
    pub versions: Vec<String>,
    pub extensions: BTreeMap<String, Extension>,
    pub structures: BTreeMap<String, Structure>,
    /// By type, the names of its flags.
    pub flags: BTreeMap<String, BTreeMap<String, Flag>>,
    /// By type, its values from the one that offers least.
    pub levels: BTreeMap<String, Vec<String>>,
    /// By a condition such as `A+B`, the features that it requires.
    pub required: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
pub struct Extension {
    /// The lowest version under which it exists.
    pub lowest: String,
    /// The device extensions that it depends on under that version.
    pub needs: Vec<String>,
    /// The version that absorbed it.
    pub promoted: Option<String>,
    /// Whether a device of that version may still lack its function.
    #[serde(default)]
    pub optional: bool,
}

#[derive(Deserialize)]
pub struct Structure {
    pub kind: StructureKind,
    /// Each is `NAME in PROVIDER`: its name or an alias, and a version or extension that has it under that name.
    pub names: Vec<String>,
    /// Each with its type, or with the `Structure::member` that it repeats.
    pub members: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum StructureKind {
    Features,
    Properties,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Flag {
    Mask(u32),
    Alias(String),
}

/// The numbers of a name such as `VK_VERSION_1_2`.
pub fn core_version(name: &str) -> Option<(u8, u8)> {
    let (major, minor) = name.strip_prefix("VK_VERSION_")?.split_once('_')?;
    major.parse().ok().zip(minor.parse().ok())
}
