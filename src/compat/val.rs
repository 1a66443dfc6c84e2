//! The validator, in the form of the `spirv-tools` crate.

use alloc::format;
use alloc::vec::Vec;

use super::error::{Diagnostic, Error, SpirvResult};
use super::target_env::TargetEnv;
use crate::options::Options;
use crate::output::classic_message;
use crate::target::Target;

/// A universal limit, numbered as in `libspirv.h`. [`Limits`](crate::Limits) describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum ValidatorLimits {
    /// [`Limits::struct_members`](crate::Limits::struct_members)
    StructMembers,
    /// [`Limits::struct_depth`](crate::Limits::struct_depth)
    StructDepth,
    /// [`Limits::local_variables`](crate::Limits::local_variables)
    LocalVariables,
    /// [`Limits::global_variables`](crate::Limits::global_variables)
    GlobalVariables,
    /// [`Limits::switch_branches`](crate::Limits::switch_branches)
    SwitchBranches,
    /// [`Limits::function_args`](crate::Limits::function_args)
    FunctionArgs,
    /// [`Limits::control_flow_nesting_depth`](crate::Limits::control_flow_nesting_depth)
    ControlFlowNestingDepth,
    /// [`Limits::access_chain_indexes`](crate::Limits::access_chain_indexes)
    AccessChainIndexes,
    /// [`Limits::id_bound`](crate::Limits::id_bound)
    IdBound,
}

/// The switches and limits of one call.
#[derive(Clone, Debug, Default)]
pub struct ValidatorOptions {
    /// [`Options::relax_struct_store`]
    pub relax_struct_store: bool,
    /// [`Options::relax_logical_pointer`]
    pub relax_logical_pointer: bool,
    /// [`Options::before_hlsl_legalization`]
    pub before_legalization: bool,
    /// [`Options::relax_block_layout`]
    pub relax_block_layout: Option<bool>,
    /// [`Options::uniform_buffer_standard_layout`]
    pub uniform_buffer_standard_layout: bool,
    /// [`Options::scalar_block_layout`]
    pub scalar_block_layout: bool,
    /// [`Options::skip_block_layout`]
    pub skip_block_layout: bool,
    /// The limits to change.
    pub max_limits: Vec<(ValidatorLimits, u32)>,
}

impl ValidatorOptions {
    fn for_target(self, target: Target) -> Options {
        let mut options = Options {
            relax_struct_store: self.relax_struct_store,
            relax_logical_pointer: self.relax_logical_pointer,
            before_hlsl_legalization: self.before_legalization,
            relax_block_layout: self.relax_block_layout.unwrap_or(false),
            uniform_buffer_standard_layout: self.uniform_buffer_standard_layout,
            scalar_block_layout: self.scalar_block_layout,
            skip_block_layout: self.skip_block_layout,
            ..Options::new(target)
        };
        for (limit, value) in self.max_limits {
            options.limits.by_number(limit as usize).into_iter().for_each(|limit| *limit = value);
        }
        options
    }
}

/// Validates modules for one environment.
pub trait Validator: Default {
    /// A validator for this environment.
    fn with_env(target_env: TargetEnv) -> Self;

    /// Validates a module. Warnings are left out.
    fn validate(&self, binary: impl AsRef<[u32]>, options: Option<ValidatorOptions>) -> Result<(), Error>;
}

/// A validator for an environment, or for SPIR-V 1.5.
pub fn create(te: Option<TargetEnv>) -> impl Validator {
    Spvet::with_env(te.unwrap_or_default())
}

#[derive(Default)]
struct Spvet(TargetEnv);

impl Validator for Spvet {
    fn with_env(target_env: TargetEnv) -> Self {
        Self(target_env)
    }

    fn validate(&self, binary: impl AsRef<[u32]>, options: Option<ValidatorOptions>) -> Result<(), Error> {
        let withdrawn =
            || Error { inner: SpirvResult::InvalidTable, diagnostic: Some(format!("{} is withdrawn", self.0).into()) };
        let options = options.unwrap_or_default().for_target(self.0.target().ok_or_else(withdrawn)?);
        let report = crate::validate(binary.as_ref(), &options);
        let Some(first) = report.errors().next() else { return Ok(()) };
        let diagnostic = Diagnostic {
            index: first.location.map_or(0, |location| location.instruction + 1),
            notes: report.errors().skip(1).map(classic_message).collect::<Vec<_>>().join("\n"),
            ..classic_message(first).into()
        };
        Err(Error { inner: first.rule.class().into(), diagnostic: Some(diagnostic) })
    }
}
