//! The command line: every option of `spirv-val`, and spvet's own.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueHint};
use spvet::compat::SPIRV_TOOLS_VERSION;
use spvet::grammar;

use crate::choices::{ModuleChoices, RunChoices};
use crate::paths::{STANDARD_INPUT, printable};
use crate::{rules, walk};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let (own, spirv, revision, release) =
        (env!("CARGO_PKG_VERSION"), grammar::VERSION, grammar::REVISION, grammar::RELEASE);
    format!("{own} (grammar: SPIR-V {spirv} revision {revision}, SPIRV-Headers {release})")
});

const AFTER_HELP: &str = "\
Examples:
  spvet --target-env vulkan1.3 shader.spv
  spvet --target-env vulkan1.3 --format sarif build/shaders > spvet.sarif
  spvet --target-env vulkan1.3 --pipeline lit.vert.spv lit.frag.spv
  spvet --project --statistics
  spvet --explain operand-type

Exit status: 0 if every module is valid, 1 if one is not, 2 for wrong usage or a file that cannot be read.";

/// Validates SPIR-V modules and reports every error at once.
#[derive(Parser)]
#[command(name = "spvet", version = VERSION.as_str(), args_override_self = true, after_help = AFTER_HELP)]
#[command(group = clap::ArgGroup::new("stages").args(["pipeline", "pipelines"]))]
pub struct Args {
    /// Binaries, hexadecimal text, C headers or assembly, or folders with .spv, .spirv and .spvasm files
    /// [default: standard input, `-`]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// The path that standard input has in reports, overrides and the baseline
    #[arg(long, value_name = "PATH", conflicts_with = "project")]
    pub stdin_filename: Option<PathBuf>,

    /// Check the files that `include` names in spvet.toml
    #[arg(long, conflicts_with_all = ["paths", "no_config"], help_heading = "Projects")]
    pub project: bool,
    /// Read this file, and not the spvet.toml of the working folder or the nearest above it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Projects")]
    pub config: Option<PathBuf>,
    /// Read no spvet.toml
    #[arg(long, overrides_with = "config", help_heading = "Projects")]
    pub no_config: bool,
    /// Record today's findings in this file, for `--baseline`
    #[arg(long, value_name = "FILE", value_parser = output_path("spvet-baseline.json"), help_heading = "Projects")]
    pub write_baseline: Option<PathBuf>,

    /// Also check the modules together, as the stages of one pipeline
    #[arg(long, conflicts_with = "project", help_heading = "Pipelines")]
    pub pipeline: bool,
    /// Take the entry point of this name where there are several for a stage; may be repeated
    #[arg(long, value_name = "NAME", requires = "stages", help_heading = "Pipelines")]
    pub entry: Vec<String>,

    #[command(flatten)]
    pub run: RunChoices,
    #[command(flatten)]
    pub module: ModuleChoices,

    /// Draw the function with the first control-flow error, as Graphviz DOT
    #[arg(long, value_name = "FILE", value_parser = output_path("flow.dot"), help_heading = "Output")]
    pub graph: Option<PathBuf>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", help_heading = "Output")]
    pub completions: Option<clap_complete::Shell>,

    /// Write what all the modules need as a Vulkan Profiles file
    #[arg(long, value_name = "FILE", value_parser = output_path("needs.json"), help_heading = "Devices")]
    pub write_profile: Option<PathBuf>,

    /// Describe a rule, by its id or a VUID
    #[arg(long, value_name = "RULE", value_parser = rules::named, help_heading = "Rules")]
    pub explain: Option<rules::Named>,
    /// List every rule with its default level
    #[arg(long, help_heading = "Rules")]
    pub list_rules: bool,

    /// Whether the program was run under the name `spirv-val`.
    #[arg(skip)]
    pub is_spirv_val: bool,
}

/// `--graph *.spv` must not overwrite the first module.
fn output_path(example: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| match walk::has_extension(&path, walk::EXTENSIONS) {
        true => Err(format!("this is the file to write, such as {example}, and not a module")),
        false => Ok(path),
    })
}

impl Args {
    /// Exits after `--help` and `--version`, and for wrong usage.
    pub fn from_command_line() -> Self {
        let program = std::env::args_os().next().unwrap_or_default();
        let is_spirv_val = Path::new(&program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("spirv-val"));
        let mut args = Self::try_parse().unwrap_or_else(|error| {
            if is_spirv_val && error.kind() == ErrorKind::DisplayVersion {
                // Build scripts look for this form.
                let _ = writeln!(std::io::stdout(), "SPIRV-Tools {SPIRV_TOOLS_VERSION} (as matched by spvet)");
            }
            error.exit()
        });
        args.is_spirv_val = is_spirv_val;
        if args.paths.is_empty() && !args.project {
            args.paths.push(STANDARD_INPUT.into());
        }
        if let Some(message) = args.conflict() {
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        args
    }

    fn conflict(&self) -> Option<String> {
        if self.stdin_filename.is_some() && !self.reads_standard_input() {
            return Some("`--stdin-filename` names standard input, which is not among the paths; add `-`".into());
        }
        let is_device = |path: &&PathBuf| {
            self.module.device.iter().chain(self.module.devices.iter().flatten()).any(|it| it == *path)
        };
        if let Some(path) = self.write_profile.iter().find(is_device) {
            return Some(format!("the output would overwrite the device {}", printable(path)));
        }
        let mut outputs = self.graph.iter().chain(&self.write_baseline).chain(&self.write_profile);
        let overwritten = outputs.find(|output| self.paths.contains(output))?;
        Some(format!("the output would overwrite the module {}", printable(overwritten)))
    }

    pub fn reads_standard_input(&self) -> bool {
        self.paths.iter().any(|path| path.as_os_str() == STANDARD_INPUT)
    }
}
