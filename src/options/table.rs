//! The one table of options. Flags, `spvet.toml` and the bindings are all derived from it.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use super::fields::{DescriptorLayout, Limits, Options};
use super::specialization::SpecValue;
use crate::report::rule::Level;
use crate::target::Target;
use crate::wording::{inert, nearest};

/// An option that [`Options::set`] takes, described for a program that offers it to its own users.
///
/// ```
/// let setting = spvet::Setting::named("max-struct-depth")?;
/// assert_eq!(setting.kind(), spvet::ValueKind::Number);
/// assert_eq!(setting.default_value().as_deref(), Some("255"));
/// # Ok::<(), spvet::OptionError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    name: &'static str,
    field: Field,
    help: &'static str,
}

/// What the text of an option's value holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueKind {
    /// `true` or `false`.
    Switch,
    /// A decimal number, 0 or more.
    Number,
    /// One of the [choices](Setting::choices) if there are any, and otherwise the [form](Setting::value_name) named.
    Text,
    /// Items between commas. Setting the option again adds to them.
    List,
}

/// Why [`Options::set`] changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[non_exhaustive]
    Unknown {
        /// The name as given.
        name: String,
        /// The name that it most likely stands for.
        nearest: Option<&'static str>,
    },
    /// The option does not take this value.
    #[non_exhaustive]
    WrongValue {
        /// The option.
        name: &'static str,
        /// The value as given.
        value: String,
        /// What is wrong with it.
        cause: String,
    },
}

/// What an option changes.
#[derive(Clone, Copy, Debug)]
enum Field {
    Target,
    ErrorLimit,
    Level(Level),
    Strict,
    SpecConst,
    Specialize,
    Relaxation(fn(&mut Options) -> &mut bool),
    Limit(fn(&mut Limits) -> &mut u32),
    Layout(fn(&mut Options) -> &mut Option<DescriptorLayout>),
}

macro_rules! settings {
    ($($name:literal $field:expr, $help:literal;)*) => {{
        use Field::{ErrorLimit, Layout, Limit, Relaxation, SpecConst, Specialize, Strict};
        &[$(Setting { name: $name, field: $field, help: $help }),*]
    }};
}

/// The limits stand in the order of their numbers in `libspirv.h`.
static SETTINGS: &[Setting] = settings! {
    "target-env" Field::Target,
        "The environment whose rules apply; `vulkan` is the lowest Vulkan that takes each module's SPIR-V version";
    "error-limit" ErrorLimit, "How many errors to show for each module; 0 shows all";

    "allow" Field::Level(Level::Allow), "Turn a rule off, by its id or a VUID; `RULE:warnings` leaves its errors on, and `warnings` stands for all that warn";
    "warn" Field::Level(Level::Warn), "Make a rule a warning";
    "deny" Field::Level(Level::Error), "Make a rule an error; `warnings` stands for all that warn";
    "strict" Strict, "Make every rule an error, even those that are off because common compilers break them";

    "spec-const" SpecConst,
        "Also check each module as it is once specialized, with this value for a SpecId: a number, `true` or `false`";
    "specialize" Specialize, "Also check each module as it is once specialized with its default values";

    "relax-logical-pointer" Relaxation(|it| &mut it.relax_logical_pointer),
        "Let variables hold, and functions return, pointers under logical addressing";
    "relax-struct-store" Relaxation(|it| &mut it.relax_struct_store),
        "Let OpStore write a struct to another struct type of the same layout";
    "relax-block-layout" Relaxation(|it| &mut it.relax_block_layout),
        "Check blocks as VK_KHR_relaxed_block_layout does; Vulkan 1.1 and later always do";
    "uniform-buffer-standard-layout" Relaxation(|it| &mut it.uniform_buffer_standard_layout),
        "Check uniform buffers as VK_KHR_uniform_buffer_standard_layout does";
    "scalar-block-layout" Relaxation(|it| &mut it.scalar_block_layout),
        "Check blocks as VK_EXT_scalar_block_layout does";
    "workgroup-scalar-block-layout" Relaxation(|it| &mut it.workgroup_scalar_block_layout),
        "Check Workgroup blocks under the scalar layout";
    "skip-block-layout" Relaxation(|it| &mut it.skip_block_layout),
        "Leave the offsets and strides of blocks unchecked";
    "allow-localsizeid" Relaxation(|it| &mut it.allow_localsizeid),
        "Allow the LocalSizeId execution mode before Vulkan 1.3";
    "allow-offset-texture-operand" Relaxation(|it| &mut it.allow_offset_texture_operand),
        "Allow the Offset image operand outside gathers in Vulkan";
    "allow-vulkan-32-bit-bitwise" Relaxation(|it| &mut it.allow_vulkan_32_bit_bitwise),
        "Allow bit-field instructions on integers of any width in Vulkan";
    "before-hlsl-legalization" Relaxation(|it| &mut it.before_hlsl_legalization),
        "Allow what HLSL compilers emit before their legalization passes";

    "max-struct-members" Limit(|it| &mut it.struct_members), "Members of a struct";
    "max-struct-depth" Limit(|it| &mut it.struct_depth), "Nesting of structs";
    "max-local-variables" Limit(|it| &mut it.local_variables), "Variables in the Function storage class";
    "max-global-variables" Limit(|it| &mut it.global_variables), "Variables in other storage classes";
    "max-switch-branches" Limit(|it| &mut it.switch_branches), "Cases of an OpSwitch";
    "max-function-args" Limit(|it| &mut it.function_args), "Parameters of a function";
    "max-control-flow-nesting-depth" Limit(|it| &mut it.control_flow_nesting_depth),
        "Nesting of structured control flow";
    "max-access-chain-indexes" Limit(|it| &mut it.access_chain_indexes), "Indexes of an access chain";
    "max-id-bound" Limit(|it| &mut it.id_bound), "The id bound in the header";

    "buffer-descriptor-layout" Layout(|it| &mut it.buffer_descriptor_layout),
        "The layout of buffer and acceleration-structure descriptors, in bytes";
    "image-descriptor-layout" Layout(|it| &mut it.image_descriptor_layout), "The layout of image descriptors";
    "sampler-descriptor-layout" Layout(|it| &mut it.sampler_descriptor_layout), "The layout of sampler descriptors";
    "tensor-descriptor-layout" Layout(|it| &mut it.tensor_descriptor_layout), "The layout of tensor descriptors";
};

impl Options {
    /// Sets an option by the name of its flag, without the dashes in front. [`Setting::all`] lists them.
    ///
    /// ```
    /// let mut options = spvet::Options::default();
    /// options.set("target-env", "vulkan1.3")?;
    /// options.set("scalar-block-layout", "true")?;
    /// options.set("warn", "operand-type,dominance")?;
    ///
    /// let error = options.set("scalar-layout", "true").unwrap_err();
    /// assert_eq!(error.to_string(), "no option is named `scalar-layout`; did you mean `scalar-block-layout`?");
    /// # Ok::<(), spvet::OptionError>(())
    /// ```
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let setting = Setting::named(name)?;
        let wrong = |cause| OptionError::WrongValue { name: setting.name, value: value.into(), cause };
        setting.field.set(self, value).map_err(wrong)
    }
}

impl Limits {
    /// The limit that `libspirv.h` gives this number.
    pub fn by_number(&mut self, number: usize) -> Option<&mut u32> {
        let mut limits = Setting::all().filter_map(|setting| match setting.field {
            Field::Limit(limit) => Some(limit),
            _ => None,
        });
        limits.nth(number).map(|limit| limit(self))
    }
}

impl Setting {
    /// Every option, group by group.
    pub fn all() -> impl ExactSizeIterator<Item = Self> {
        SETTINGS.iter().copied()
    }

    /// Looks a name up.
    pub fn named(name: &str) -> Result<Self, OptionError> {
        let unknown =
            || OptionError::Unknown { name: name.into(), nearest: nearest(name, Self::all().map(Self::name)) };
        Self::all().find(|setting| setting.name == name).ok_or_else(unknown)
    }

    /// Its name, such as `target-env`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What it does, in one line.
    pub fn help(self) -> &'static str {
        self.help
    }

    /// The heading that it stands under, such as `Limits`.
    pub fn group(self) -> &'static str {
        match self.field {
            Field::Target => "Environment",
            Field::ErrorLimit => "Output",
            Field::Level(_) | Field::Strict => "Rules",
            Field::SpecConst | Field::Specialize => "Specialization",
            Field::Relaxation(_) => "Relaxations",
            Field::Limit(_) => "Limits",
            Field::Layout(_) => "Descriptor heaps",
        }
    }

    /// What its value holds.
    pub fn kind(self) -> ValueKind {
        match self.field {
            Field::Strict | Field::Specialize | Field::Relaxation(_) => ValueKind::Switch,
            Field::ErrorLimit | Field::Limit(_) => ValueKind::Number,
            Field::Target | Field::Layout(_) => ValueKind::Text,
            Field::Level(_) | Field::SpecConst => ValueKind::List,
        }
    }

    /// What stands for its value, or for one item of it, in a line of usage: `N`, `SIZE:ALIGN`.
    pub fn value_name(self) -> &'static str {
        match self.field {
            Field::Strict | Field::Specialize | Field::Relaxation(_) => "BOOL",
            Field::ErrorLimit | Field::Limit(_) => "N",
            Field::Target => "ENV",
            Field::Layout(_) => "SIZE:ALIGN",
            Field::Level(_) => "RULE",
            Field::SpecConst => "ID=VALUE",
        }
    }

    /// The values that it takes, if they are a fixed list of names.
    pub fn choices(self) -> impl Iterator<Item = &'static str> {
        matches!(self.field, Field::Target).then(Target::names).into_iter().flatten()
    }

    /// Its value in [`Options::default`], if it has one there.
    pub fn default_value(self) -> Option<String> {
        let mut options = Options::default();
        Some(match self.field {
            Field::Target => options.target.to_string(),
            Field::ErrorLimit => options.error_limit.to_string(),
            Field::Strict => options.levels.strict.to_string(),
            Field::Specialize => options.specialization.is_some().to_string(),
            Field::Relaxation(switch) => switch(&mut options).to_string(),
            Field::Limit(limit) => limit(&mut options.limits).to_string(),
            Field::Level(_) | Field::SpecConst | Field::Layout(_) => return None,
        })
    }
}

impl Field {
    /// Changes nothing if the value is wrong.
    fn set(self, options: &mut Options, value: &str) -> Result<(), String> {
        let mut items = value.split(',').map(str::trim);
        match self {
            Self::Target => options.target = target(value)?,
            Self::ErrorLimit => options.error_limit = value.parse().map_err(|_| "expected a number, 0 or more")?,
            Self::Strict => options.levels.strict = switch(value)?,
            Self::Specialize => {
                options.specialization = switch(value)?.then(|| options.specialization.take().unwrap_or_default());
            }
            Self::Relaxation(field) => *field(options) = switch(value)?,
            Self::Limit(field) => {
                *field(&mut options.limits) = value.parse().map_err(|_| "expected a number from 0 to 4294967295")?;
            }
            Self::Layout(field) => *field(options) = Some(descriptor_layout(value)?),
            Self::Level(level) => {
                let mut levels = options.levels.clone();
                items.try_for_each(|name| levels.set_as_option(name, level))?;
                options.levels = levels;
            }
            Self::SpecConst => {
                let mut specialization = options.specialization.clone().unwrap_or_default();
                items.try_for_each(|item| spec_const(item).map(|(id, value)| specialization.set(id, value)))?;
                options.specialization = Some(specialization);
            }
        }
        Ok(())
    }
}

fn switch(text: &str) -> Result<bool, &'static str> {
    text.parse().map_err(|_| "expected `true` or `false`")
}

fn target(name: &str) -> Result<Target, String> {
    Target::from_name(name).ok_or_else(|| match nearest(name, Target::names()) {
        Some(known) => format!("no environment has this name; did you mean `{known}`?"),
        None => "expected an environment, such as `vulkan1.3`, `opencl3.0` or `spv1.6`".into(),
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

impl fmt::Display for OptionError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unknown { name, nearest } => {
                write!(out, "no option is named `{}`", inert(name))?;
                nearest.map_or(Ok(()), |known| write!(out, "; did you mean `{known}`?"))
            }
            Self::WrongValue { name, value, cause } => write!(out, "`{name}` cannot be `{}`: {cause}", inert(value)),
        }
    }
}

impl core::error::Error for OptionError {}
