//! The build step: reads the Khronos grammar and the rule files, checks one against the other, and emits tables.

mod annotations;
mod catalogue;
mod documents;
mod environment;
mod fragment;
mod interface;
mod khronos;
mod memory;
mod notation;
mod rows;
mod tables;
mod vocabulary;
mod vulkan;

use std::path::{Path, PathBuf};
use std::{env, fs};

use catalogue::Catalogue;
use khronos::Grammar;
use notation::{Scope, Sources};
use proc_macro2::{Ident, TokenStream};

/// An error is a message that names its file and, for rule files, its line.
type Result<T> = std::result::Result<T, String>;

pub fn run() -> Result<()> {
    println!("cargo::rerun-if-env-changed=SPVET_GRAMMAR_DIR");
    let khronos = env::var_os("SPVET_GRAMMAR_DIR").map_or_else(|| "grammar/khronos".into(), PathBuf::from);
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed={}", khronos.display());
    println!("cargo::rerun-if-env-changed=SPVET_EXTRA_DIR");
    let extra = env::var_os("SPVET_EXTRA_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    extra.iter().for_each(|folder| println!("cargo::rerun-if-changed={}", folder.display()));

    let mut grammar = Grammar::load(&khronos, Path::new("grammar/later"), extra.as_deref())?;
    let mut sources = Sources::load(Path::new("grammar/rules"), extra.as_deref())?;
    vocabulary::extend(&mut grammar, &mut sources)?;
    let catalogue = Catalogue::parse(&mut sources, Path::new("grammar/vulkan"))?;
    let registry = vulkan::Registry::load(Path::new("grammar/vulkan/spirv.json"))?;
    let mut scope = Scope::new(&grammar, catalogue, &mut sources)?;

    write("annotations.rs", annotations::compile(&mut scope, &mut sources)?)?;
    write("environment.rs", environment::compile(&mut scope, &mut sources, &registry)?)?;
    let (device, requirements) = registry.emit(&grammar)?;
    write("device.rs", device)?;
    write("requirements.rs", requirements)?;
    write("interface.rs", interface::compile(&mut scope, &mut sources)?)?;
    write("memory.rs", memory::compile(&mut scope, &mut sources)?)?;
    let rows = rows::compile(&mut scope, &mut sources)?;
    write("rows.rs", rows.emit(&grammar))?;

    sources.finish()?;
    write("patterns.rs", scope.emit_patterns())?;
    write("grammar.rs", tables::emit(&grammar, &rows))?;
    write("rules.rs", scope.catalogue.emit_tables())?;
    write("rule_macro.rs", scope.catalogue.emit_macro())
}

fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).map_err(|cause| format!("{}: {cause}", path.display()))
}

/// The files of a folder whose names end in `suffix`, in a fixed order.
fn files(folder: &Path, suffix: &str) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(suffix));
    paths.sort();
    Ok(paths)
}

fn write(name: &str, code: TokenStream) -> Result<()> {
    let path = Path::new(&env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?).join(name);
    // One item a line keeps compiler messages about generated code readable.
    let text = code.to_string().replace(" ; #", " ;\n#").replace(" } , ", " } ,\n");
    fs::write(&path, text).map_err(|cause| format!("{}: {cause}", path.display()))
}

fn ident(name: &str) -> Ident {
    quote::format_ident!("{name}")
}

/// A perfect hash map from each name to the Rust expression beside it. The first of two equal names wins.
fn name_map<'a>(entries: impl IntoIterator<Item = (&'a str, String)>) -> TokenStream {
    let mut map = phf_codegen::Map::new();
    let mut seen = std::collections::BTreeSet::new();
    for (name, value) in entries.into_iter().filter(|(name, _)| seen.insert(*name)) {
        map.entry(name, value);
    }
    map.build().to_string().parse().expect("phf emits Rust")
}
