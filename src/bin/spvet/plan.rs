//! How each file is checked: by the top of `spvet.toml`, then its overrides in order, then the flags.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use spvet::requirements::Device;
use spvet::{Checker, Report};

use crate::choices::ModuleChoices;
use crate::config::Config;
use crate::devices::{Choice, LoadedDevices};
use crate::globs::any_covers;

pub struct Plan {
    pub checker: Checker,
    /// How many errors, and warnings, are shown. `checker` may keep more.
    pub shown: usize,
    /// Whether anyone chose the target, or a device that has one.
    pub has_target: bool,
    /// Whether its devices come from `--devices`, and so have a row in the closing table.
    scores_devices: bool,
}

/// What the output needs of a report, whatever the error limit.
#[derive(Clone, Copy)]
pub struct OutputNeeds {
    pub shows_first_only: bool,
    pub counts_all: bool,
    pub lists_requirements: bool,
}

pub struct Plans<'a> {
    config: Option<&'a Config>,
    flags: &'a ModuleChoices,
    needs: OutputNeeds,
    without_overrides: Arc<Plan>,
    /// By the numbers of the overrides that apply.
    with_overrides: Mutex<BTreeMap<Vec<usize>, Arc<Plan>>>,
    devices: Mutex<LoadedDevices>,
}

impl<'a> Plans<'a> {
    /// Tries each override, so that a wrong device stops the run before it starts.
    pub fn new(config: Option<&'a Config>, flags: &'a ModuleChoices, needs: OutputNeeds) -> Result<Self, String> {
        let mut devices = LoadedDevices::default();
        let without_overrides = Plan::new(&layers(config, &[], flags), needs, &mut devices)?.into();
        let plans =
            Self { config, flags, needs, without_overrides, with_overrides: Mutex::default(), devices: devices.into() };
        for (number, each) in config.iter().flat_map(|config| &config.overrides).enumerate() {
            if each.module.chooses_devices() {
                plans.with(vec![number])?;
            }
        }
        Ok(plans)
    }

    pub fn of(&self, path: &Path) -> Result<Arc<Plan>, String> {
        let Some(config) = self.config.filter(|config| !config.overrides.is_empty()) else {
            return Ok(self.without_overrides.clone());
        };
        let relative = config.root.relative(path);
        let applying = config.overrides.iter().enumerate().filter(|(_, each)| any_covers(&each.files, &relative));
        self.with(applying.map(|(number, _)| number).collect())
    }

    fn with(&self, overrides: Vec<usize>) -> Result<Arc<Plan>, String> {
        if overrides.is_empty() {
            return Ok(self.without_overrides.clone());
        }
        let mut known = self.with_overrides.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(plan) = known.get(&overrides) {
            return Ok(plan.clone());
        }
        let devices = &mut self.devices.lock().unwrap_or_else(PoisonError::into_inner);
        let plan = Arc::new(Plan::new(&layers(self.config, &overrides, self.flags), self.needs, devices)?);
        known.insert(overrides, plan.clone());
        Ok(plan)
    }
}

fn layers<'a>(config: Option<&'a Config>, overrides: &[usize], flags: &'a ModuleChoices) -> Vec<&'a ModuleChoices> {
    let Some(config) = config else { return vec![flags] };
    let overrides = overrides.iter().map(|&number| &config.overrides[number].module);
    [&config.module].into_iter().chain(overrides).chain([flags]).collect()
}

impl Plan {
    /// Each device of the closing table, and whether it runs the module.
    pub fn runs(&self, report: &Report) -> Vec<(Device, bool)> {
        let devices = if self.scores_devices { self.checker.devices() } else { &[] };
        devices.iter().enumerate().map(|(number, device)| (device.clone(), report.runs_on(number))).collect()
    }

    /// Each layer wins over those before it.
    fn new(layers: &[&ModuleChoices], needs: OutputNeeds, devices: &mut LoadedDevices) -> Result<Self, String> {
        let (mut checker, mut choice) = (Checker::new(), Choice::default());
        for layer in layers {
            layer.options.apply(&mut checker).map_err(|error| error.to_string())?;
            // A profile belongs to the devices that it was chosen for.
            if layer.chooses_devices() {
                choice = Choice {
                    device: layer.device.last().map(PathBuf::as_path),
                    devices: layer.devices.as_deref().unwrap_or_default(),
                    profile: None,
                };
            }
            choice.profile = layer.profile.as_deref().or(choice.profile);
        }
        let shown = if needs.shows_first_only { 1 } else { checker.options().error_limit };
        let kept = if needs.counts_all { 0 } else { shown };
        checker.set("error-limit", &kept.to_string()).map_err(|error| error.to_string())?;
        checker.list_requirements(needs.lists_requirements);
        checker.set_devices(devices.load(&choice)?);
        let has_target = !checker.devices().is_empty() || layers.iter().any(|layer| layer.options.has("target-env"));
        Ok(Self { checker, shown, has_target, scores_devices: !choice.devices.is_empty() })
    }
}
