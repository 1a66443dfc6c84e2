//! Refreshes `grammar/` and says what changed. It does not link spvet, so it runs even when spvet does not build.

#[path = "../../codegen/fragment.rs"]
mod fragment;
mod khronos;
mod later;
mod vulkan;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Refreshes spvet's grammar, and prints what is new, renamed or gone and what has no rule yet.
#[derive(Parser)]
struct Arguments {
    /// An installed SPIRV-Headers (its prefix), or a folder of *.grammar.json
    headers: PathBuf,
    /// The Vulkan registry: the folder with vk.xml and validusage.json
    registry: Option<PathBuf>,
    /// The release of SPIRV-Headers, for `spvet --version` [default: the grammar's version and revision]
    #[arg(long)]
    release: Option<String>,
    /// The checkout to update
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/.."))]
    project: PathBuf,
    /// Leave out the build that lists the instructions without rules
    #[arg(long)]
    no_build: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let grammar = arguments.project.join("grammar");
    let source = khronos::grammar_folder(&arguments.headers)?;
    // A disagreement must leave the checkout as it is.
    let fragments = later::compare(&grammar.join("later"), &source)?;
    khronos::update(&arguments.headers, &source, &grammar.join("khronos"), arguments.release)?;
    later::drop_covered(&fragments)?;
    if let Some(registry) = &arguments.registry {
        vulkan::update(registry, &grammar.join("vulkan"))?;
    }
    if !arguments.no_build {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "--quiet", "--no-default-features", "--example", "without_rules"])
            .current_dir(&arguments.project);
        ensure!(cargo.status()?.success(), "spvet does not build with the new grammar: see the message above");
    }
    Ok(())
}

/// The `*.grammar.json` files of a folder, sorted.
fn grammar_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.to_string_lossy().ends_with(fragment::SUFFIX));
    paths.sort();
    Ok(paths)
}

fn read(path: &Path) -> Result<String> {
    std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_json(path: &Path) -> Result<serde_json::Value> {
    serde_json::from_str(read(path)?.trim_start_matches('\u{feff}'))
        .with_context(|| format!("{} is not JSON", path.display()))
}
