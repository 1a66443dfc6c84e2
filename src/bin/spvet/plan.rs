//! How each file is checked: by the top of `spvet.toml`, then its overrides in order, then the flags.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use spvet::Checker;
use spvet::requirements::{Device, Profiles};

use crate::choices::ModuleChoices;
use crate::config::Config;
use crate::files;
use crate::globs::any_covers;
use crate::paths::printable;

pub struct Plan {
    pub checker: Checker,
    /// How many errors, and warnings, are shown. `checker` may keep more.
    pub shown: usize,
    /// Whether anyone chose the target, or a device that has one.
    pub has_target: bool,
}

/// What the output needs of a report, whatever the error limit.
#[derive(Clone, Copy)]
pub struct Needs {
    pub shows_first_only: bool,
    pub counts_all: bool,
    pub lists_requirements: bool,
}

pub struct Plans<'a> {
    config: Option<&'a Config>,
    flags: &'a ModuleChoices,
    needs: Needs,
    without_overrides: Arc<Plan>,
    /// By the numbers of the overrides that apply.
    with_overrides: Mutex<BTreeMap<Vec<usize>, Arc<Plan>>>,
}

impl<'a> Plans<'a> {
    /// Tries each override, so that a wrong device stops the run before it starts.
    pub fn new(config: Option<&'a Config>, flags: &'a ModuleChoices, needs: Needs) -> Result<Self, String> {
        let without_overrides = Plan::new(&layers(config, &[], flags), needs)?.into();
        let plans = Self { config, flags, needs, without_overrides, with_overrides: Mutex::default() };
        for (number, each) in config.iter().flat_map(|config| &config.overrides).enumerate() {
            if each.module.device.is_some() {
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
        let plan = Arc::new(Plan::new(&layers(self.config, &overrides, self.flags), self.needs)?);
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
    /// Each layer wins over those before it.
    fn new(layers: &[&ModuleChoices], needs: Needs) -> Result<Self, String> {
        let (mut checker, mut device, mut profile) = (Checker::new(), None, None);
        for layer in layers {
            layer.options.apply(&mut checker).map_err(|error| error.to_string())?;
            // A profile belongs to the device that it was chosen for.
            if let Some(path) = &layer.device {
                (device, profile) = (Some(path), None);
            }
            profile = layer.profile.as_deref().or(profile);
        }
        if let (None, Some(profile)) = (device, profile) {
            return Err(format!("the profile `{}` needs a `--device` file to come from", profile.escape_debug()));
        }
        let shown = if needs.shows_first_only { 1 } else { checker.options().error_limit };
        let kept = if needs.counts_all { 0 } else { shown };
        checker.set("error-limit", &kept.to_string()).map_err(|error| error.to_string())?;
        checker.list_requirements(needs.lists_requirements);
        if let Some(path) = device {
            checker.set_device(read_device(path, profile)?);
        }
        let has_target = device.is_some() || layers.iter().any(|layer| layer.options.has("target-env"));
        Ok(Self { checker, shown, has_target })
    }
}

fn read_device(path: &Path, profile: Option<&str>) -> Result<Device, String> {
    Profiles::parse(&files::read_text(path)?)
        .and_then(|profiles| profiles.with_parents_from(files::json_texts_beside(path)).device(profile))
        .map_err(|cause| format!("cannot take a device from {}: {cause}", printable(path)))
}
