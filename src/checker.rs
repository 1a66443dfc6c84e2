//! What the command does to one file, for programs that offer spvet to their own users.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use crate::fleet::Fleet;
use crate::grammar::Version;
use crate::input::Input;
use crate::options::{OptionError, Options};
use crate::output::Located;
use crate::pipeline::{Pipeline, PipelineError};
use crate::report::Report;
use crate::requirements::{Device, Requirements};
use crate::validator::Validator;

/// Checks files as the command does, with options set by name and perhaps devices. Threads can share one.
///
/// The Python and JavaScript packages and the C library stand on it.
///
/// ```
/// use spvet::{Checker, requirements::Device};
///
/// let profile = r#"{"capabilities": {}, "profiles": {"phone": {"api-version": "1.1.0", "capabilities": []}}}"#;
/// let mut checker = Checker::new();
/// checker.set("error-limit", "5")?;
/// checker.set_device(Device::from_profiles(profile, None)?);
///
/// for checked in checker.check_file("a.spvasm", b"OpCapability Shader\nOpCapability Float64") {
///     assert!(!checked.report().is_valid());
///     assert!(checked.json().contains(r#""line":2,"column":14,"text":"OpCapability Float64""#));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Checker {
    options: Options,
    is_target_chosen: bool,
    fleet: Option<Fleet>,
    lists_requirements: bool,
}

impl Checker {
    /// Has the default options and no device.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option, as [`Options::set`] does.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(name, value)?;
        self.is_target_chosen |= name == "target-env";
        self.set_devices(self.devices().to_vec());
        Ok(())
    }

    /// Also checks each module against a device. Unless `target-env` is set, before or after, the device decides that.
    pub fn set_device(&mut self, device: Device) {
        self.set_devices([device].into());
    }

    /// The same for several devices, in place of any before. Each has its own target and relaxations. A fault is
    /// reported once and names the devices that it affects, and [`Report::runs_on`] tells which run the module.
    pub fn set_devices(&mut self, devices: Vec<Device>) {
        if !self.is_target_chosen {
            // Assembly without a version gets one that all of them take.
            let oldest = devices.iter().map(Device::target).min_by_key(|target| target.spirv_version());
            self.options.target = oldest.unwrap_or_default();
        }
        self.fleet = (!devices.is_empty()).then(|| Fleet::new(devices, &self.options, !self.is_target_chosen));
    }

    /// Those that modules are checked against.
    pub fn devices(&self) -> &[Device] {
        self.fleet.as_ref().map_or(&[], Fleet::devices)
    }

    /// Whether each result has the module's [requirements](Checked::requirements).
    pub fn list_requirements(&mut self, is_wanted: bool) {
        self.lists_requirements = is_wanted;
    }

    /// The options as they were set, with the target in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Checks the content of a file in any [form](crate::input), and gives a result for each of its modules: at least
    /// one. `path` is only a name for it.
    pub fn check_file(&self, path: &str, bytes: &[u8]) -> Vec<Checked> {
        let mut validator = Validator::new();
        Input::split(bytes, self.options.target).map(|input| self.check(&mut validator, path, &input)).collect()
    }

    /// Checks files, each a path and its content, by themselves and as the stages of one [pipeline](crate::pipeline).
    ///
    /// Gives a result for each module, in order. `entry_names` pick among several entry points for a stage.
    pub fn check_pipeline(&self, files: &[(&str, &[u8])], entry_names: &[&str]) -> Result<Vec<Checked>, PipelineError> {
        let split = |&(path, bytes)| Input::split(bytes, self.options.target).map(move |input| (path, input));
        let inputs: Vec<(&str, Input)> = files.iter().flat_map(split).collect();
        let modules: Vec<_> = inputs.iter().map(|(path, input)| (*path, input)).collect();
        let (mut validator, mut pipeline) = (Validator::new(), Pipeline::new(entry_names));
        for &(path, input) in &modules {
            let report = self.validate(&mut validator, input);
            pipeline.add(&mut validator, path, input, report);
        }
        self.finish_pipeline(&mut validator, pipeline, &modules)
    }

    /// The second half of [`check_pipeline`](Self::check_pipeline), for a caller whose modules differ in their options.
    /// `modules` are those that were added to `pipeline`.
    pub fn finish_pipeline(
        &self,
        validator: &mut Validator,
        pipeline: Pipeline,
        modules: &[(&str, &Input)],
    ) -> Result<Vec<Checked>, PipelineError> {
        let located = validator.locate_pipeline(modules, pipeline.finish(&self.options, self.devices())?);
        Ok(located
            .into_iter()
            .zip(modules)
            .map(|(located, (_, input))| self.complete(validator, located, input))
            .collect())
    }

    /// Checks one module, in the working memory of `validator`.
    pub fn check(&self, validator: &mut Validator, path: &str, input: &Input) -> Checked {
        let report = self.validate(validator, input);
        self.describe(validator, path, input, report)
    }

    /// The first half of [`check`](Self::check), for a caller that has nothing to say of a clean module.
    pub fn validate(&self, validator: &mut Validator, input: &Input) -> Report {
        match &self.fleet {
            Some(fleet) => fleet.validate(validator, input),
            None => validator.validate_input(input, &self.options),
        }
    }

    /// The second half of [`check`](Self::check): finds the lines of a report, and the requirements if they are wanted.
    pub fn describe(&self, validator: &mut Validator, path: &str, input: &Input, report: Report) -> Checked {
        let located = validator.locate(path, input, report);
        self.complete(validator, located, input)
    }

    fn complete(&self, validator: &mut Validator, located: Located, input: &Input) -> Checked {
        let requirements = self.lists_requirements.then(|| validator.requirements(input, &self.options)).flatten();
        Checked { located, requirements }
    }
}

/// All that the command says of one module.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The findings and their lines, for any format of [`output`](crate::output).
    pub located: Located,
    /// What it needs from a device, if that was [asked for](Checker::list_requirements) and the input held a module.
    pub requirements: Option<Requirements>,
}

impl Checked {
    /// The verdict and the findings.
    pub fn report(&self) -> &Report {
        self.located.report()
    }

    /// The line that `--format json` prints, without its line break.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Row<'a> {
            #[serde(flatten)]
            located: &'a Located,
            #[serde(skip_serializing_if = "Option::is_none")]
            requirements: Option<RequirementsRow<'a>>,
        }
        #[derive(Serialize)]
        struct RequirementsRow<'a> {
            lowest_version: Version,
            #[serde(flatten)]
            requirements: &'a Requirements,
        }
        let requirements = (self.requirements.as_ref())
            .map(|it| RequirementsRow { lowest_version: it.lowest_version(), requirements: it });
        serde_json::to_string(&Row { located: &self.located, requirements }).unwrap_or_default()
    }

    /// The lines that `--requirements` prints, if there are requirements.
    pub fn requirements_text(&self) -> Option<String> {
        Some(format!("{}: {}\n", self.located.printable_path(), self.requirements.as_ref()?))
    }

    /// What the command prints by default: the requirements, then the findings. It is empty if there are neither.
    #[cfg(feature = "render")]
    pub fn text(&self) -> String {
        self.requirements_text().unwrap_or_default() + &crate::output::human(&self.located)
    }
}
