//! Reads the devices that `--device` and `--devices` name, and counts the modules that each runs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use spvet::requirements::{Device, Profiles};

use crate::files;
use crate::paths::{printable, unquoted, unreadable};

/// The files that some modules are checked against.
#[derive(Default)]
pub struct Choice<'a> {
    /// It stands for one profile.
    pub device: Option<&'a Path>,
    /// Files and folders, which stand for all their profiles.
    pub devices: &'a [PathBuf],
    pub profile: Option<&'a str>,
}

/// The devices of a whole run, each under a name of its own.
#[derive(Default)]
pub struct LoadedDevices {
    /// By their file and profile.
    devices: BTreeMap<(PathBuf, String), Device>,
}

impl LoadedDevices {
    pub fn load(&mut self, choice: &Choice) -> Result<Vec<Device>, String> {
        let mut loaded = Vec::new();
        if let Some(path) = choice.device {
            loaded.push(self.add(path, &read(path)?, choice.profile)?);
        }
        let mut is_profile_found = choice.device.is_some();
        for path in choice.devices.iter().map(|path| files_of(path)).collect::<Result<Vec<_>, _>>()?.concat() {
            let profiles = read(&path)?;
            let picked = choice.profile.filter(|&it| profiles.names().any(|name| name.eq_ignore_ascii_case(it)));
            is_profile_found |= picked.is_some();
            for name in picked.map_or_else(|| profiles.names().collect(), |name| vec![name]) {
                let device = self.add(&path, &profiles, Some(name))?;
                if loaded.iter().all(|known| known.name() != device.name()) {
                    loaded.push(device);
                }
            }
        }
        match choice.profile.filter(|_| !is_profile_found).map(str::escape_debug) {
            Some(name) if loaded.is_empty() => {
                Err(format!("the profile `{name}` needs a `--device` file to come from"))
            }
            Some(name) => Err(format!("no file of `--devices` has the profile `{name}`")),
            None => Ok(loaded),
        }
    }

    /// A device whose name another has taken gets its file's path after it.
    fn add(&mut self, path: &Path, profiles: &Profiles, profile: Option<&str>) -> Result<Device, String> {
        let device = profiles.device(profile).map_err(|cause| unusable(path, cause))?;
        let key = (path.canonicalize().unwrap_or_else(|_| path.into()), device.name().to_owned());
        let is_taken = self.devices.values().any(|known| known.name() == device.name());
        let own = if is_taken { device.renamed(&format!("{} ({})", device.name(), unquoted(path))) } else { device };
        Ok(self.devices.entry(key).or_insert(own).clone())
    }
}

fn read(path: &Path) -> Result<Profiles, String> {
    let profiles = Profiles::parse(&files::read_text(path)?).map_err(|cause| unusable(path, cause))?;
    Ok(profiles.with_parents_from(files::json_texts_beside(path)))
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("cannot take a device from {}: {cause}", printable(path))
}

fn files_of(path: &Path) -> Result<Vec<PathBuf>, String> {
    if !path.is_dir() {
        return Ok(vec![path.into()]);
    }
    match files::json_files_in(path).map_err(|cause| unreadable(path, &cause))? {
        paths if paths.is_empty() => {
            Err(format!("the folder {} has no .json file to take a device from", printable(path)))
        }
        paths => Ok(paths),
    }
}

/// How many modules each device runs.
#[derive(Default)]
pub struct Scores {
    /// By name: how many it runs, and how many were checked against it.
    counts: BTreeMap<String, (usize, usize)>,
}

impl Scores {
    pub fn add(&mut self, device: &Device, runs: bool) {
        let (run, checked) = self.counts.entry(device.name().into()).or_default();
        *run += usize::from(runs);
        *checked += 1;
    }

    /// Empty if no module was checked against `--devices`.
    pub fn table(&self) -> String {
        let Some(digits) = self.counts.values().map(|(_, checked)| checked.to_string().len()).max() else {
            return String::new();
        };
        let width = "modules".len().max(2 * digits + " of ".len());
        let line = |count: &str, name: &str| format!("{count:>width$}  {name}\n");
        let rows =
            self.counts.iter().map(|(name, (run, checked))| line(&format!("{run:digits$} of {checked:digits$}"), name));
        line("modules", "run on") + &rows.collect::<String>()
    }
}
