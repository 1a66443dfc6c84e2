//! The command line: every option of `spirv-val`, and spvet's own.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{ColorChoice, CommandFactory, Parser, ValueEnum, ValueHint};
use spvet::grammar;

use crate::flags::Flags;
use crate::{files, rules};

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let (own, spirv, revision, release) =
        (env!("CARGO_PKG_VERSION"), grammar::VERSION, grammar::REVISION, grammar::RELEASE);
    format!("{own} (grammar: SPIR-V {spirv} revision {revision}, SPIRV-Headers {release})")
});

const AFTER_HELP: &str = "\
Examples:
  spvet --target-env vulkan1.3 shader.spv
  spvet --target-env vulkan1.3 --format sarif build/shaders > spvet.sarif
  spvet --explain operand-type

Exit status: 0 if every module is valid, 1 if one is not, 2 for wrong usage or a file that cannot be read.";

/// Validates SPIR-V modules and reports every error at once.
#[derive(Parser)]
#[command(name = "spvet", version = VERSION.as_str(), args_override_self = true, after_help = AFTER_HELP)]
pub struct Args {
    /// Binaries, hexadecimal text or assembly, or folders with .spv and .spvasm files [default: standard input, `-`]
    #[arg(value_name = "PATH", value_hint = ValueHint::AnyPath)]
    pub paths: Vec<PathBuf>,
    /// How many files to check at a time; 0 is one for each processor
    #[arg(short, long, value_name = "N", default_value_t = 0)]
    pub jobs: usize,

    #[command(flatten)]
    pub flags: Flags,

    /// The form of the report. JSON and SARIF go to standard output, the others to standard error [default: human]
    #[arg(long, help_heading = "Output")]
    pub format: Option<Format>,
    /// Whether to use colours
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    pub color: ColorChoice,
    /// Draw the function with the first control-flow error, as Graphviz DOT
    #[arg(long, value_name = "FILE", value_parser = graph_path(), help_heading = "Output")]
    pub graph: Option<PathBuf>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", help_heading = "Output")]
    pub completions: Option<clap_complete::Shell>,

    /// Describe a rule, by its id or a VUID
    #[arg(long, value_name = "RULE", value_parser = rules::named, help_heading = "Rules")]
    pub explain: Option<rules::Named>,
    /// List every rule with its default level
    #[arg(long, help_heading = "Rules")]
    pub list_rules: bool,

    /// Print the Vulkan version, extensions, features and properties that each module needs
    #[arg(long, help_heading = "Devices")]
    pub requirements: bool,
    /// Report each need that a device lacks. FILE is a Vulkan Profiles file, as `vulkaninfo --json` writes it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Devices")]
    pub device: Option<PathBuf>,
    /// Choose one profile of a device file that has several
    #[arg(long, value_name = "NAME", requires = "device", help_heading = "Devices")]
    pub profile: Option<String>,

    /// Whether the program was run under the name `spirv-val`.
    #[arg(skip)]
    pub is_spirv_val: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Human,
    Short,
    Json,
    Sarif,
    Classic,
}

/// `--graph *.spv` must not overwrite the first module.
fn graph_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("spv" | "spvasm") => Err("this is the file to write, such as flow.dot, and not a module"),
        _ => Ok(path),
    })
}

impl Args {
    /// Exits after `--help` and `--version`, and for wrong usage.
    pub fn from_command_line() -> Self {
        let mut args = Self::parse();
        if args.requirements && args.format == Some(Format::Sarif) {
            let message = "SARIF has no place for `--requirements`; use `--format json`";
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        let program = std::env::args_os().next().unwrap_or_default();
        args.is_spirv_val = Path::new(&program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("spirv-val"));
        if args.paths.is_empty() {
            args.paths.push(files::STANDARD_INPUT.into());
        }
        args
    }

    pub fn format(&self) -> Format {
        self.format.unwrap_or(if self.is_spirv_val { Format::Classic } else { Format::Human })
    }

    pub fn modules(&self) -> impl Iterator<Item = files::Entry> + Send {
        files::walk(&self.paths, if self.is_spirv_val { &["spv"] } else { &["spv", "spvasm"] })
    }
}
