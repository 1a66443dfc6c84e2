//! Copies the grammar files of SPIRV-Headers, and compares their names with the old ones.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::fragment::{CORE, elements, set_of};
use crate::{grammar_files, read_json};

/// The name and then the aliases of each entry, by its family and value.
type Names = BTreeMap<(String, String), Vec<String>>;

/// Where the grammar files are in a checkout or an installed prefix, or else the folder itself.
pub fn grammar_folder(headers: &Path) -> Result<PathBuf> {
    let installed = headers.join("include/spirv/unified1");
    let source = if installed.is_dir() { installed } else { headers.into() };
    ensure!(source.join(CORE).is_file(), "{} has no {CORE}", source.display());
    Ok(source)
}

pub fn update(headers: &Path, source: &Path, destination: &Path, release: Option<String>) -> Result<()> {
    let (old, new) = (names(destination)?, names(source)?);
    let core = read_json(&source.join(CORE))?;
    let copies: Vec<_> =
        grammar_files(source)?.into_iter().map(|path| Ok((fs::read(&path)?, path))).collect::<Result<_>>()?;

    grammar_files(destination)?.iter().try_for_each(fs::remove_file)?;
    for (bytes, path) in copies {
        fs::write(destination.join(path.file_name().unwrap_or_default()), bytes)?;
    }
    if let Ok(licence) = fs::read(headers.join("LICENSE")) {
        fs::write(destination.join("LICENSE"), licence)?;
    }
    let revision = || format!("{}.{} revision {}", core["major_version"], core["minor_version"], core["revision"]);
    fs::write(destination.join("VERSION"), release.unwrap_or_else(revision) + "\n")?;
    print_changes(&old, &new);
    Ok(())
}

fn names(folder: &Path) -> Result<Names> {
    let mut names = Names::new();
    for path in grammar_files(folder)? {
        let (grammar, set) = (read_json(&path)?, set_of(&path));
        let mut add = |family: String, entry: &Value, name: &str, value: &str| {
            let own = [&entry[name]].into_iter().chain(elements(&entry["aliases"])).filter_map(Value::as_str);
            names.entry((family, entry[value].to_string())).or_default().extend(own.map(String::from));
        };
        for instruction in elements(&grammar["instructions"]) {
            add(set.unwrap_or("opcode").into(), instruction, "opname", "opcode");
        }
        for kind in elements(&grammar["operand_kinds"]) {
            let family = set.into_iter().chain(kind["kind"].as_str()).collect::<Vec<_>>().join(" ");
            for enumerant in elements(&kind["enumerants"]) {
                add(family.clone(), enumerant, "enumerant", "value");
            }
        }
    }
    Ok(names)
}

fn print_changes(old: &Names, new: &Names) {
    for (key @ (family, _), names) in new {
        match (old.get(key).and_then(|names| names.first()), names.first()) {
            (None, Some(name)) => println!("new      {family} {name}"),
            (Some(before), Some(name)) if before != name => println!("renamed  {family} {before} -> {name}"),
            _ => {}
        }
    }
    for (key @ (family, _), names) in old {
        let gone = names.iter().filter(|name| new.get(key).is_none_or(|kept| !kept.contains(name)));
        gone.for_each(|name| println!("gone     {family} {name}"));
    }
}
