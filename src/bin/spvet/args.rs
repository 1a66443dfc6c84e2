//! The command line: every option of `spirv-val`, and spvet's own.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{ArgMatches, ColorChoice, CommandFactory, FromArgMatches, Parser, ValueEnum, ValueHint};
use spvet::{DescriptorLayout, Level, LevelError, Levels, Limits, Options, SpecValue, Specialization, Target, grammar};

use crate::rules;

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
    /// The environment whose rules apply [default: spv1.6]
    #[arg(long, value_name = "ENV", value_parser = targets(), ignore_case = true)]
    pub target_env: Option<Target>,
    /// How many files to check at a time; 0 is one for each processor
    #[arg(short, long, value_name = "N", default_value_t = 0)]
    pub jobs: usize,

    /// The form of the report. JSON and SARIF go to standard output, the others to standard error [default: human]
    #[arg(long, help_heading = "Output")]
    pub format: Option<Format>,
    /// How many errors to show for each module; 0 shows all
    #[arg(long, value_name = "N", default_value_t = Options::default().error_limit, help_heading = "Output")]
    error_limit: usize,
    /// Whether to use colours
    #[arg(long, value_name = "WHEN", default_value = "auto", help_heading = "Output")]
    pub color: ColorChoice,
    /// Draw the function with the first control-flow error, as Graphviz DOT
    #[arg(long, value_name = "FILE", value_parser = graph_path(), help_heading = "Output")]
    pub graph: Option<PathBuf>,
    /// Print a completion script for a shell
    #[arg(long, value_name = "SHELL", help_heading = "Output")]
    pub completions: Option<clap_complete::Shell>,

    /// Turn a rule off, by its id or a VUID
    #[arg(short = 'A', long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    allow: Vec<String>,
    /// Make a rule a warning
    #[arg(short = 'W', long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    warn: Vec<String>,
    /// Make a rule an error; `--deny warnings` does so for all that warn
    #[arg(short = 'D', long, value_name = "RULE", value_delimiter = ',', help_heading = "Rules")]
    deny: Vec<String>,
    /// Make every rule an error, even those that are off because common compilers break them
    #[arg(long, help_heading = "Rules")]
    strict: bool,
    /// Describe a rule, by its id or a VUID
    #[arg(long, value_name = "RULE", value_parser = rules::named, help_heading = "Rules")]
    pub explain: Option<rules::Named>,
    /// List every rule with its default level
    #[arg(long, help_heading = "Rules")]
    pub list_rules: bool,

    /// Also check each module as it is once specialized, with this value for a SpecId: a number, `true` or `false`
    #[arg(long, value_name = "ID=VALUE", value_parser = spec_const, value_delimiter = ',', help_heading = "Specialization")]
    spec_const: Vec<(u32, SpecValue)>,
    /// Also check each module as it is once specialized with its default values
    #[arg(long, help_heading = "Specialization")]
    specialize: bool,

    /// Print the Vulkan version, extensions, features and properties that each module needs
    #[arg(long, help_heading = "Devices")]
    pub requirements: bool,
    /// Report each need that a device lacks. FILE is a Vulkan Profiles file, as `vulkaninfo --json` writes it
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Devices")]
    pub device: Option<PathBuf>,
    /// Choose one profile of a device file that has several
    #[arg(long, value_name = "NAME", requires = "device", help_heading = "Devices")]
    pub profile: Option<String>,

    #[command(flatten, next_help_heading = "Relaxations")]
    relaxations: Relaxations,
    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitArgs,
    #[command(flatten, next_help_heading = "Descriptor heaps")]
    descriptors: Descriptors,

    #[arg(skip)]
    levels: Levels,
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

#[derive(clap::Args)]
struct Relaxations {
    /// Let variables hold, and functions return, pointers under logical addressing
    #[arg(long)]
    relax_logical_pointer: bool,
    /// Let OpStore write a struct to another struct type of the same layout
    #[arg(long)]
    relax_struct_store: bool,
    /// Check blocks as VK_KHR_relaxed_block_layout does; Vulkan 1.1 and later always do
    #[arg(long)]
    relax_block_layout: bool,
    /// Check uniform buffers as VK_KHR_uniform_buffer_standard_layout does
    #[arg(long)]
    uniform_buffer_standard_layout: bool,
    /// Check blocks as VK_EXT_scalar_block_layout does
    #[arg(long)]
    scalar_block_layout: bool,
    /// Check Workgroup blocks under the scalar layout
    #[arg(long)]
    workgroup_scalar_block_layout: bool,
    /// Leave the offsets and strides of blocks unchecked
    #[arg(long)]
    skip_block_layout: bool,
    /// Allow the LocalSizeId execution mode before Vulkan 1.3
    #[arg(long)]
    allow_localsizeid: bool,
    /// Allow the Offset image operand outside gathers in Vulkan
    #[arg(long)]
    allow_offset_texture_operand: bool,
    /// Allow bit-field instructions on integers of any width in Vulkan
    #[arg(long)]
    allow_vulkan_32_bit_bitwise: bool,
    /// Allow what HLSL compilers emit before their legalization passes
    #[arg(long)]
    before_hlsl_legalization: bool,
}

#[derive(clap::Args)]
struct LimitArgs {
    /// Members of a struct
    #[arg(long, value_name = "N", default_value_t = Limits::default().struct_members)]
    max_struct_members: u32,
    /// Nesting of structs
    #[arg(long, value_name = "N", default_value_t = Limits::default().struct_depth)]
    max_struct_depth: u32,
    /// Variables in the Function storage class
    #[arg(long, value_name = "N", default_value_t = Limits::default().local_variables)]
    max_local_variables: u32,
    /// Variables in other storage classes
    #[arg(long, value_name = "N", default_value_t = Limits::default().global_variables)]
    max_global_variables: u32,
    /// Cases of an OpSwitch
    #[arg(long, value_name = "N", default_value_t = Limits::default().switch_branches)]
    max_switch_branches: u32,
    /// Parameters of a function
    #[arg(long, value_name = "N", default_value_t = Limits::default().function_args)]
    max_function_args: u32,
    /// Nesting of structured control flow
    #[arg(long, value_name = "N", default_value_t = Limits::default().control_flow_nesting_depth)]
    max_control_flow_nesting_depth: u32,
    /// Indexes of an access chain
    #[arg(long, value_name = "N", default_value_t = Limits::default().access_chain_indexes)]
    max_access_chain_indexes: u32,
    /// The id bound in the header
    #[arg(long, value_name = "N", default_value_t = Limits::default().id_bound)]
    max_id_bound: u32,
}

#[derive(clap::Args)]
struct Descriptors {
    /// The layout of buffer and acceleration-structure descriptors, in bytes
    #[arg(long = "buffer-descriptor-layout", value_name = "SIZE:ALIGN", value_parser = descriptor_layout)]
    buffer: Option<DescriptorLayout>,
    /// The layout of image descriptors
    #[arg(long = "image-descriptor-layout", value_name = "SIZE:ALIGN", value_parser = descriptor_layout)]
    image: Option<DescriptorLayout>,
    /// The layout of sampler descriptors
    #[arg(long = "sampler-descriptor-layout", value_name = "SIZE:ALIGN", value_parser = descriptor_layout)]
    sampler: Option<DescriptorLayout>,
    /// The layout of tensor descriptors
    #[arg(long = "tensor-descriptor-layout", value_name = "SIZE:ALIGN", value_parser = descriptor_layout)]
    tensor: Option<DescriptorLayout>,
}

fn targets() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name()))
        .try_map(|name| Target::from_name(&name).ok_or("no such environment"))
}

/// `--graph *.spv` must not overwrite the first module.
fn graph_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("spv" | "spvasm") => Err("this is the file to write, such as flow.dot, and not a module"),
        _ => Ok(path),
    })
}

fn spec_const(text: &str) -> Result<(u32, SpecValue), String> {
    let (id, value) = text.split_once(['=', ':']).ok_or("expected a SpecId and a value, such as 0=64")?;
    let id = id.trim().parse().map_err(|_| "expected the number of a SpecId before the `=`")?;
    Ok((id, value.trim().parse::<SpecValue>().map_err(|error| error.to_string())?))
}

fn descriptor_layout(text: &str) -> Result<DescriptorLayout, &'static str> {
    let positive = |digits: &str| digits.parse().ok().filter(|&number| number != 0);
    let layout = |(size, alignment)| Some(DescriptorLayout::new(positive(size)?, positive(alignment)?));
    text.split_once(':').and_then(layout).ok_or("expected two positive numbers, such as 32:16")
}

impl Args {
    /// Exits after `--help` and `--version`, and for wrong usage.
    pub fn from_command_line() -> Self {
        let matches = Self::command().get_matches();
        let mut args = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if let Err(message) = args.set_levels(&matches) {
            Self::command().error(ErrorKind::InvalidValue, message).exit();
        }
        if args.requirements && args.format == Some(Format::Sarif) {
            let message = "SARIF has no place for `--requirements`; use `--format json`";
            Self::command().error(ErrorKind::ArgumentConflict, message).exit();
        }
        let program = std::env::args_os().next().unwrap_or_default();
        args.is_spirv_val = Path::new(&program).file_stem().is_some_and(|name| name.eq_ignore_ascii_case("spirv-val"));
        if args.paths.is_empty() {
            args.paths.push(crate::files::STANDARD_INPUT.into());
        }
        args
    }

    /// In the order of the command line, so that the last setting of a rule counts.
    fn set_levels(&mut self, matches: &ArgMatches) -> Result<(), String> {
        let mut settings = Vec::new();
        for (option, names, level) in [
            ("allow", &self.allow, Level::Allow),
            ("warn", &self.warn, Level::Warn),
            ("deny", &self.deny, Level::Error),
        ] {
            let places = matches.indices_of(option).into_iter().flatten();
            settings.extend(places.zip(names).map(|(place, name)| (place, name.trim(), level)));
        }
        settings.sort_unstable();
        self.levels.strict = self.strict;
        for (_, name, level) in settings {
            match (name, level) {
                ("warnings", Level::Error) => self.levels.deny_warnings = true,
                ("warnings", _) => return Err("`warnings` goes only with `--deny`; name the rules instead".into()),
                _ => self.levels.set(name, level).map_err(|error| match error {
                    LevelError::Unknown(_) => rules::unknown(name),
                    other => other.to_string(),
                })?,
            }
        }
        Ok(())
    }

    pub fn format(&self) -> Format {
        self.format.unwrap_or(if self.is_spirv_val { Format::Classic } else { Format::Human })
    }

    pub fn options(&self) -> Options {
        let mut options = Options::new(self.target_env.unwrap_or_default());
        options.levels = self.levels.clone();
        options.error_limit = if self.format() == Format::Classic { 1 } else { self.error_limit };
        if self.specialize || !self.spec_const.is_empty() {
            let specialization = options.specialization.insert(Specialization::default());
            self.spec_const.iter().for_each(|&(id, value)| specialization.set(id, value));
        }

        let Self { relaxations, limits, descriptors, .. } = self;
        options.relax_logical_pointer = relaxations.relax_logical_pointer;
        options.relax_struct_store = relaxations.relax_struct_store;
        options.relax_block_layout = relaxations.relax_block_layout;
        options.uniform_buffer_standard_layout = relaxations.uniform_buffer_standard_layout;
        options.scalar_block_layout = relaxations.scalar_block_layout;
        options.workgroup_scalar_block_layout = relaxations.workgroup_scalar_block_layout;
        options.skip_block_layout = relaxations.skip_block_layout;
        options.allow_localsizeid = relaxations.allow_localsizeid;
        options.allow_offset_texture_operand = relaxations.allow_offset_texture_operand;
        options.allow_vulkan_32_bit_bitwise = relaxations.allow_vulkan_32_bit_bitwise;
        options.before_hlsl_legalization = relaxations.before_hlsl_legalization;

        options.limits.struct_members = limits.max_struct_members;
        options.limits.struct_depth = limits.max_struct_depth;
        options.limits.local_variables = limits.max_local_variables;
        options.limits.global_variables = limits.max_global_variables;
        options.limits.switch_branches = limits.max_switch_branches;
        options.limits.function_args = limits.max_function_args;
        options.limits.control_flow_nesting_depth = limits.max_control_flow_nesting_depth;
        options.limits.access_chain_indexes = limits.max_access_chain_indexes;
        options.limits.id_bound = limits.max_id_bound;

        options.buffer_descriptor_layout = descriptors.buffer;
        options.image_descriptor_layout = descriptors.image;
        options.sampler_descriptor_layout = descriptors.sampler;
        options.tensor_descriptor_layout = descriptors.tensor;
        options
    }
}
