//! Builds the `spvet` command for the wheel. maturin takes a module or a program from a crate, but not both.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    if env::var_os("CARGO_FEATURE_COMMAND").is_none() {
        return Ok(());
    }
    // A missing file makes this run every time, and leaves it to the inner cargo to find what has changed.
    println!("cargo::rerun-if-changed=always");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let name = if env::var_os("CARGO_CFG_WINDOWS").is_some() { "spvet.exe" } else { "spvet" };
    let command = match env::var_os("SPVET_COMMAND") {
        Some(built) => built.into(),
        None => build_command(&out.join("target"))?.join(name),
    };
    let scripts = out.join(concat!("spvet-", env!("CARGO_PKG_VERSION"), ".data/scripts"));
    fs::create_dir_all(&scripts)?;
    fs::copy(&command, scripts.join(name)).map_err(|cause| format!("{}: {cause}", command.display()))?;
    Ok(())
}

/// Builds it for the wheel's platform and profile, and gives the folder that holds it.
fn build_command(target_folder: &Path) -> Result<PathBuf, Box<dyn Error>> {
    let (platform, profile) = (env::var("TARGET")?, env::var("PROFILE")?);
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--manifest-path", "../../Cargo.toml", "--bin", "spvet", "--target", &platform])
        .args((profile == "release").then_some("--release"))
        .arg("--target-dir")
        .arg(target_folder)
        .status()?;
    if status.success() {
        Ok(target_folder.join(platform).join(profile))
    } else {
        Err("the command failed to build".into())
    }
}
