//! What the command line and `spvet.toml` can both say. Each flag here is a key there.

use std::path::PathBuf;

use clap::{ColorChoice, ValueEnum, ValueHint};

use crate::flags::{Flags, Switch};

/// The choices that hold for a whole run.
#[derive(clap::Args, Default)]
pub struct RunChoices {
    /// How many files to check at a time; 0 is one for each processor [default: 0]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<usize>,
    /// The form of the report. JSON, SARIF and GitHub's annotations go to standard output, the others to standard error
    /// [default: human]
    #[arg(long, help_heading = "Output")]
    pub format: Option<Format>,
    /// Whether to use colours [default: auto]
    #[arg(long, value_name = "WHEN", help_heading = "Output")]
    pub color: Option<ColorChoice>,
    /// End with the number of findings of each rule, and a total
    #[arg(long, switch(), help_heading = "Output")]
    pub statistics: Option<bool>,
    /// Report only the findings that this file does not record
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Projects")]
    pub baseline: Option<PathBuf>,
    /// Also check together the modules whose names differ only in the stage, as lit.vert.spv and lit.frag.spv do
    #[arg(long, switch(), help_heading = "Pipelines")]
    pub pipelines: Option<bool>,
    /// Print the Vulkan version, extensions, features and limits that each module needs, and their union
    #[arg(long, switch(), help_heading = "Devices")]
    pub requirements: Option<bool>,
}

/// The choices that an `[[override]]` can make for some modules.
#[derive(clap::Args, Default)]
pub struct ModuleChoices {
    #[command(flatten)]
    pub options: Flags,
    /// Report each need that a device lacks. FILE is a Vulkan Profiles file, as `vulkaninfo --json` writes it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Devices")]
    pub device: Vec<PathBuf>,
    /// Check against every profile of a file, or of a folder's .json files, and count what each runs. Repeatable
    #[arg(long, value_name = "PATH", value_hint = ValueHint::AnyPath, help_heading = "Devices")]
    pub devices: Option<Vec<PathBuf>>,
    /// Choose one profile of a device file that has several
    #[arg(long, value_name = "NAME", help_heading = "Devices")]
    pub profile: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Short,
    Json,
    Sarif,
    Github,
    Classic,
}

impl ModuleChoices {
    pub fn chooses_devices(&self) -> bool {
        !self.device.is_empty() || self.devices.is_some()
    }
}

impl RunChoices {
    /// These, and those of `fallback` where there are none.
    pub fn or(&self, fallback: &Self) -> Self {
        Self {
            jobs: self.jobs.or(fallback.jobs),
            format: self.format.or(fallback.format),
            color: self.color.or(fallback.color),
            statistics: self.statistics.or(fallback.statistics),
            pipelines: self.pipelines.or(fallback.pipelines),
            baseline: self.baseline.clone().or_else(|| fallback.baseline.clone()),
            requirements: self.requirements.or(fallback.requirements),
        }
    }
}
