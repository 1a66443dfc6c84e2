//! Reads Khronos's grammar files as JSON, and merges the fragments into them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::fragment::{self, CORE, SUFFIX, set_of};
use super::support::{Result, files, read};

/// Checks the form of one file by itself, while an error can still name its line.
type CheckForm = fn(&str) -> serde_json::Result<()>;

/// The core grammar or an instruction set.
pub struct Document {
    pub json: Value,
    pub path: PathBuf,
    /// By name, the last fragment that added or changed an entry.
    origins: BTreeMap<String, PathBuf>,
}

pub struct Documents {
    pub core: Document,
    /// By the middle of the file's name.
    pub sets: BTreeMap<String, Document>,
}

impl Document {
    fn new(json: Value, path: &Path) -> Self {
        Self { json, path: path.into(), origins: BTreeMap::new() }
    }

    /// An error about an entry, with the file that it comes from. An opcode may have lost its `Op`.
    pub fn blame(&self, name: &str, cause: &str) -> String {
        let origin = self.origins.get(name).or_else(|| self.origins.get(&format!("Op{name}")));
        format!("{}: {name}: {cause}", origin.unwrap_or(&self.path).display())
    }
}

impl Documents {
    pub fn load(khronos: &Path, later: &Path, extra: Option<&Path>, check: CheckForm) -> Result<Self> {
        let document = |path: &Path| parse(path, check).map(|json| Document::new(json, path));
        let mut documents = Self { core: document(&khronos.join(CORE))?, sets: BTreeMap::new() };
        for path in files(khronos, SUFFIX)? {
            if let Some(stem) = set_of(&path) {
                documents.sets.insert(stem.into(), document(&path)?);
            }
        }
        // Whoever brings a grammar of their own cannot edit the bundled fragments, so theirs wins.
        if later.is_dir() {
            documents.merge(later, check)?.iter().for_each(|disagreement| println!("cargo::warning={disagreement}"));
        }
        let disagreements = extra.map_or(Ok(Vec::new()), |extra| documents.merge(extra, check))?;
        if disagreements.is_empty() { Ok(documents) } else { Err(disagreements.join("\n")) }
    }

    /// Merges the fragments of a folder, and returns where they disagree with the grammar.
    fn merge(&mut self, folder: &Path, check: CheckForm) -> Result<Vec<String>> {
        let mut disagreements = Vec::new();
        for path in files(folder, SUFFIX)? {
            let document = match set_of(&path) {
                Some(stem) => self.sets.entry(stem.into()).or_insert_with(|| Document::new(Value::Null, &path)),
                None => &mut self.core,
            };
            let outcome = fragment::merge(&mut document.json, &parse(&path, check)?);
            document.origins.extend(outcome.changed.into_iter().map(|name| (name, path.clone())));
            disagreements.extend(outcome.disagreements.iter().map(|cause| format!("{}: {cause}", path.display())));
        }
        Ok(disagreements)
    }
}

fn parse(path: &Path, check: CheckForm) -> Result<Value> {
    let text = read(path)?;
    let text = text.trim_start_matches('\u{feff}');
    check(text).and_then(|()| serde_json::from_str(text)).map_err(|cause| format!("{}: {cause}", path.display()))
}
