//! The build step: reads the Khronos grammar and the rule files, checks one against the other, and emits tables.

mod asks;
mod catalogue;
mod decoders;
mod documents;
mod environment;
mod exports;
mod families;
mod fragment;
mod khronos;
mod names;
mod notation;
mod pool;
mod quick;
mod roles;
mod rows;
mod support;
mod tables;
mod vocabulary;
mod vulkan;

use std::env;
use std::path::{Path, PathBuf};

use catalogue::Catalogue;
use khronos::Grammar;
use notation::{Scope, Sources};
use pool::Pools;
use roles::Roles;
use rows::Rows;
use support::{Result, write};

pub fn run() -> Result<()> {
    println!("cargo::rerun-if-env-changed=SPVET_GRAMMAR_DIR");
    let khronos = env::var_os("SPVET_GRAMMAR_DIR").map_or_else(|| "grammar/khronos".into(), PathBuf::from);
    println!("cargo::rerun-if-changed=grammar");
    println!("cargo::rerun-if-changed={}", khronos.display());
    println!("cargo::rerun-if-env-changed=SPVET_EXTRA_DIR");
    let extra = env::var_os("SPVET_EXTRA_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    extra.iter().for_each(|folder| println!("cargo::rerun-if-changed={}", folder.display()));

    let mut grammar = Grammar::load(&khronos, Path::new("grammar/later"), extra.as_deref())?;
    let sources = &mut Sources::load([Path::new("grammar/rules")].into_iter().chain(extra.as_deref()))?;
    vocabulary::extend(&mut grammar, sources)?;
    let (catalogue, pools) = (Catalogue::parse(sources, Path::new("grammar/vulkan"))?, Pools::default());
    let registry = vulkan::Registry::load(Path::new("grammar/vulkan/spirv.json"))?;
    let scope = &Scope::new(&grammar, catalogue, &pools, sources)?;

    let asking = asks::statements(sources);
    let (device, requirements) = registry.emit(&grammar)?;
    write("device.rs", device)?;
    write("requirements.rs", requirements)?;
    write("environment.rs", environment::compile(scope, sources, &registry)?)?;
    write("decorations.rs", families::decorations(scope, sources)?)?;
    write("builtins.rs", families::builtins(scope, sources)?)?;
    write("modes.rs", families::modes(scope, sources)?)?;
    write("storage.rs", families::storage(scope, sources)?)?;
    exports::write(scope, sources)?;
    let roles = Roles::compile(scope, sources)?;
    write("roles.rs", roles.emit(scope))?;
    let (asks, asking) = asks::Asks { scope, names: &registry.device }.compile(asking, &roles)?;
    write("asks.rs", asks)?;
    let mut rows = Rows::compile(scope, sources)?;
    rows.asking = asking;
    write("rows.rs", rows.emit(scope))?;
    write("decoders.rs", decoders::emit(scope, &rows, &roles, sources)?)?;
    sources.finish()?;

    write("names.rs", names::emit(&grammar))?;
    write("tables.rs", tables::emit(scope, &rows, &roles))?;
    write("conditions.rs", scope.emit_conditions())?;
    write("rules.rs", scope.catalogue.emit_tables(&pools))?;
    write("rule_macro.rs", scope.catalogue.emit_macro())?;
    pools.write()
}
