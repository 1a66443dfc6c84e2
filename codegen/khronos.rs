//! The Khronos grammar files with their fragments, checked and normalised.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Deserializer};

use super::documents::{Document, Documents};
use super::fragment;
use super::support::{Result, read};

#[derive(Deserialize)]
struct File {
    magic_number: Option<Number>,
    major_version: Option<u8>,
    minor_version: Option<u8>,
    #[serde(default)]
    revision: u32,
    #[serde(default)]
    instructions: Vec<Entry>,
    #[serde(default)]
    operand_kinds: Vec<Kind>,
}

/// An instruction or an enumerant: the grammar describes both alike.
#[derive(Deserialize)]
pub struct Entry {
    /// For a core instruction, without its `Op`.
    #[serde(alias = "opname", alias = "enumerant")]
    pub name: String,
    #[serde(default)]
    pub aliases: Vec<String>,
    #[serde(alias = "opcode")]
    pub value: Number,
    #[serde(default)]
    pub class: String,
    /// Pairs are flattened into two repeating operands.
    #[serde(default, alias = "parameters")]
    pub operands: Vec<Operand>,
    #[serde(default)]
    pub capabilities: Vec<String>,
    #[serde(default)]
    pub extensions: Vec<String>,
    #[serde(default = "Version::first")]
    pub version: Version,
    #[serde(default, rename = "lastVersion")]
    pub last_version: Version,
    /// Numbers all entries of the grammar from 0.
    #[serde(skip)]
    pub serial: usize,
}

#[derive(Clone, Deserialize)]
pub struct Operand {
    pub kind: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub quantifier: Quantifier,
    /// The place of `kind` in [`Grammar::kinds`].
    #[serde(skip)]
    pub kind_index: usize,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
pub enum Quantifier {
    #[default]
    #[serde(rename = "")]
    One,
    #[serde(rename = "?")]
    Optional,
    #[serde(rename = "*")]
    Repeated,
}

#[derive(Deserialize)]
pub struct Kind {
    #[serde(rename = "kind")]
    pub name: String,
    pub category: Category,
    #[serde(default)]
    pub enumerants: Vec<Entry>,
    #[serde(default)]
    bases: Vec<String>,
    /// The extended set that declares it, if it is not a core kind.
    #[serde(skip)]
    pub set: Option<usize>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub enum Category {
    BitEnum,
    ValueEnum,
    Id,
    Literal,
    Composite,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Number(pub u32);

/// Major and minor, or nothing where the grammar says `None`.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Version(pub Option<(u8, u8)>);

pub struct ExtSet {
    /// The middle of its file's name.
    pub stem: String,
    /// Its name in rule files and Rust, if an `import` gives one.
    pub short_name: Option<String>,
    /// What OpExtInstImport says. A closing `*` stands for a version.
    pub import: String,
    pub revision: u32,
    pub instructions: Vec<Entry>,
}

pub struct Grammar {
    pub magic: u32,
    pub version: (u8, u8),
    pub revision: u32,
    /// The release of SPIRV-Headers, where the folder has a `VERSION` file.
    pub release: String,
    pub instructions: Vec<Entry>,
    pub kinds: Vec<Kind>,
    pub sets: Vec<ExtSet>,
    pub extensions: BTreeSet<String>,
}

impl Grammar {
    /// Reads Khronos's `folder`, and adds the fragments of `later` and then those of a vendor's `extra` folder.
    pub fn load(folder: &Path, later: &Path, extra: Option<&Path>) -> Result<Self> {
        let documents = Documents::load(folder, later, extra, |text| serde_json::from_str::<File>(text).map(drop))?;
        let (mut core, path) = (File::of(&documents.core)?, &documents.core.path);
        let (Some(magic), Some(major), Some(minor)) = (core.magic_number, core.major_version, core.minor_version)
        else {
            return Err(format!("{}: the magic number or the version is missing", path.display()));
        };
        for instruction in &mut core.instructions {
            if instruction.value.0 > 0xFFFF {
                return Err(documents.core.blame(&instruction.name, "the opcode exceeds 16 bits"));
            }
            for name in std::iter::once(&mut instruction.name).chain(&mut instruction.aliases) {
                *name = name.strip_prefix("Op").unwrap_or(name).to_owned();
            }
        }
        let mut grammar = Self {
            magic: magic.0,
            version: (major, minor),
            revision: core.revision,
            release: read(&folder.join("VERSION")).map_or("custom".into(), |text| text.trim().into()),
            instructions: Vec::new(),
            kinds: Vec::new(),
            sets: Vec::new(),
            extensions: BTreeSet::new(),
        };
        grammar.instructions = grammar.adopt(core, None, &documents.core)?;
        // An import takes the first set that fits, so `NAME.100` must come before `NAME`, as its file does.
        let mut sets = Vec::from_iter(documents.sets);
        sets.sort_by(|(_, one), (_, other)| one.path.file_name().cmp(&other.path.file_name()));
        for (stem, document) in sets {
            let file = File::of(&document)?;
            let revision = file.revision;
            let instructions = grammar.adopt(file, Some(grammar.sets.len()), &document)?;
            grammar.sets.push(ExtSet { import: stem.clone(), stem, short_name: None, revision, instructions });
        }
        let extended = grammar.sets.iter_mut().flat_map(|set| &mut set.instructions);
        let enumerants = grammar.kinds.iter_mut().flat_map(|kind| &mut kind.enumerants);
        for (serial, entry) in grammar.instructions.iter_mut().chain(extended).chain(enumerants).enumerate() {
            entry.serial = serial;
            grammar.extensions.extend(entry.extensions.iter().cloned());
        }
        Ok(grammar)
    }

    /// Takes over a file's kinds and returns its instructions, with all names in both resolved.
    fn adopt(&mut self, mut file: File, set: Option<usize>, document: &Document) -> Result<Vec<Entry>> {
        let first = self.kinds.len();
        self.kinds.extend(file.operand_kinds.into_iter().map(|kind| Kind { set, ..kind }));
        let capabilities: BTreeSet<_> = self
            .kind("Capability")
            .iter()
            .flat_map(|kind| kind.enumerants.iter().flat_map(Entry::names).map(str::to_owned))
            .collect();
        let visible: BTreeMap<_, _> = (self.kinds.iter().enumerate())
            .filter(|(_, kind)| kind.set.is_none() || kind.set == set)
            .map(|(index, kind)| (kind.name.clone(), (index, kind.bases.clone())))
            .collect();
        let own_enumerants = self.kinds[first..].iter_mut().map(|kind| &mut kind.enumerants);
        for entries in own_enumerants.chain([&mut file.instructions]) {
            entries.sort_by_key(|entry| entry.value);
            merge_aliases(entries);
            for entry in entries {
                entry.resolve(&visible, &capabilities).map_err(|cause| document.blame(&entry.name, &cause))?;
            }
        }
        Ok(file.instructions)
    }

    /// Every entry, in the order of its serial number.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        let extended = self.sets.iter().flat_map(|set| &set.instructions);
        self.instructions.iter().chain(extended).chain(self.kinds.iter().flat_map(|kind| &kind.enumerants))
    }

    pub fn kind(&self, name: &str) -> Option<&Kind> {
        self.kinds.iter().find(|kind| kind.set.is_none() && kind.name == name)
    }

    /// The entries of a family: `Op`, a core operand kind, or an extended set by its short name.
    pub fn family(&self, family: &str) -> Option<&[Entry]> {
        if family == "Op" {
            return Some(&self.instructions);
        }
        let set = self.sets.iter().find(|set| set.short_name.as_deref() == Some(family));
        set.map(|set| &set.instructions[..]).or(self.kind(family).map(|kind| &kind.enumerants[..]))
    }

    /// Looks a name or alias up.
    pub fn find(&self, family: &str, name: &str) -> Result<&Entry> {
        let found = self.family(family).unwrap_or_default().iter().find(|entry| entry.names().any(|own| own == name));
        found.ok_or(format!("the grammar has no {family} named `{name}`"))
    }

    pub fn check_extensions(&self, names: &[String]) -> Result<()> {
        let unknown = names.iter().find(|name| !self.extensions.contains(*name));
        unknown.map_or(Ok(()), |name| Err(format!("unknown extension `{name}`: list it under `extensions`")))
    }

    /// The words of a bit set over a family, in which each entry has the bit of its place.
    pub fn bits<'a>(&self, family: &str, members: impl IntoIterator<Item = &'a Entry>) -> Vec<u64> {
        let all = self.family(family).unwrap_or_default();
        let mut words = vec![0; all.len().div_ceil(64)];
        for place in members.into_iter().map(|member| member.serial - all[0].serial) {
            words[place / 64] |= 1 << (place % 64);
        }
        words
    }
}

/// Older grammars give an alias an entry of its own.
fn merge_aliases(sorted: &mut Vec<Entry>) {
    sorted.dedup_by(|later, first| {
        let same = later.value == first.value;
        if same {
            first.aliases.push(later.name.clone());
        }
        same
    });
}

impl File {
    fn of(document: &Document) -> Result<Self> {
        Self::deserialize(&document.json).map_err(|cause| format!("{}: {cause}", document.path.display()))
    }
}

impl Entry {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    pub fn has(&self, kind: &str) -> bool {
        self.operands.iter().any(|operand| operand.kind == kind)
    }

    /// The operands after the result type and id.
    pub fn arguments(&self) -> &[Operand] {
        &self.operands[self.operands.iter().take_while(|operand| operand.kind.starts_with("IdResult")).count()..]
    }

    fn resolve(
        &mut self,
        kinds: &BTreeMap<String, (usize, Vec<String>)>,
        capabilities: &BTreeSet<String>,
    ) -> Result<()> {
        if let Some(name) = self.names().find(|name| name.is_empty() || !name.bytes().all(is_name_byte)) {
            return Err(format!("`{name}` is not a valid name"));
        }
        if let Some(name) = self.capabilities.iter().find(|name| !capabilities.contains(*name)) {
            return Err(format!("unknown capability `{name}`"));
        }
        let lookup = |kind: &String| kinds.get(kind).ok_or(format!("unknown operand kind `{kind}`"));
        for operand in std::mem::take(&mut self.operands) {
            let bases = &lookup(&operand.kind)?.1;
            let parts = if bases.is_empty() { std::slice::from_ref(&operand.kind) } else { bases };
            let names = operand.name.replace('\'', "");
            let names: Vec<_> = names.split(',').map(str::trim).collect();
            for (part, kind) in parts.iter().enumerate() {
                let name = names.get(part).unwrap_or(&names[0]).to_string();
                self.operands.push(Operand { kind: kind.clone(), kind_index: lookup(kind)?.0, name, ..operand });
            }
        }
        Ok(())
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

impl Version {
    fn first() -> Self {
        Self(Some((1, 0)))
    }

    pub fn parse(text: &str) -> Option<(u8, u8)> {
        let (major, minor) = text.split_once('.')?;
        major.parse().ok().zip(minor.parse().ok())
    }
}

impl<'de> Deserialize<'de> for Version {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        match Self::parse(&text) {
            None if text != "None" => Err(serde::de::Error::custom(format!("`{text}` is not a version"))),
            version => Ok(Self(version)),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        let json = serde_json::Value::deserialize(input)?;
        let number = fragment::number(&json).map(Self);
        number.ok_or_else(|| serde::de::Error::custom(format!("{json} is not a 32-bit number")))
    }
}
