//! Scope operands, of whatever instruction.

use core::fmt::Display;

use super::known_word;
use crate::check::Context;
use crate::grammar::{Capability, ExecutionModel, MemoryModel, Models, Op, OpSet, Operand, Scope, Version};
use crate::module::{Arg, Checked};
use crate::report::{Cite, Level};
use crate::wording::any_of;

const GROUPS: &[Scope] = &[Scope::Workgroup, Scope::Subgroup];

const WITH_WORKGROUPS: &[ExecutionModel] = &[
    ExecutionModel::GLCompute,
    ExecutionModel::TaskNV,
    ExecutionModel::MeshNV,
    ExecutionModel::TaskEXT,
    ExecutionModel::MeshEXT,
    ExecutionModel::TessellationControl,
];

const RAY_TRACING: &[ExecutionModel] = &[
    ExecutionModel::RayGenerationKHR,
    ExecutionModel::IntersectionKHR,
    ExecutionModel::AnyHitKHR,
    ExecutionModel::ClosestHitKHR,
    ExecutionModel::MissKHR,
    ExecutionModel::CallableKHR,
];

/// Runs for every operand of the kind IdScope, after the instruction's rows.
pub fn scope<'m>(cx: &mut Context<'m>, arg: Arg<'m>, operand: &'static Operand) -> Checked {
    let op = arg.inst.op;
    if matches!(op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV) {
        // The rows of these types demand a constant integer.
        let known = arg.integer().filter(|_| cx.is_vulkan() && op == Op::TypeCooperativeMatrixKHR);
        let cite = rule!("execution-scope" @ 12243);
        return known.map_or(Ok(()), |value| Given { arg, scope: Scope(value as u32) }.among(GROUPS, "in Vulkan", cite));
    }
    let Some(scope) = known_word(cx, arg, rule!("scope-operand"))?.map(Scope) else { return Ok(()) };
    ensure!(scope.entry().is_some(), "scope-operand", arg, "{arg} is {}, which names no scope", scope.0);
    let given = Given { arg, scope };
    match op {
        Op::ReadClockKHR if cx.is_vulkan() => {
            given.among(&[Scope::Subgroup, Scope::Device], "in Vulkan", rule!("execution-scope" @ 4652))
        }
        Op::ReadClockKHR if cx.is_opencl() => {
            given.among(&[Scope::Subgroup, Scope::Workgroup, Scope::Device], "in OpenCL", rule!("execution-scope"))
        }
        Op::ReadClockKHR | Op::AllocateNodePayloadsAMDX => Ok(()),
        _ if operand.name() == "Execution" => given.execution(cx),
        _ => given.memory(cx),
    }
}

/// A scope operand and its value.
#[derive(Clone, Copy)]
struct Given<'m> {
    arg: Arg<'m>,
    scope: Scope,
}

impl Given<'_> {
    fn execution(self, cx: &Context) -> Checked {
        let inst = self.arg.inst;
        let is_non_uniform = inst.is(OpSet::GROUP_NON_UNIFORM);
        if matches!(inst.op, Op::ControlBarrierArriveINTEL | Op::ControlBarrierWaitINTEL) && cx.is_vulkan() {
            self.among(GROUPS, "in Vulkan", rule!("execution-scope" @ 13553))?;
        }
        if is_non_uniform && cx.is_vulkan() {
            self.among(&[Scope::Subgroup], "in Vulkan", rule!("execution-scope" @ 4642))?;
        } else if is_non_uniform {
            let allowed = if inst.op == Op::GroupNonUniformRotateKHR { GROUPS } else { &[Scope::Subgroup] };
            self.among(allowed, "for this instruction", rule!("execution-scope"))?;
        }
        let is_uniform_group = !is_non_uniform && matches!(inst.entry().and_then(|entry| entry.class()), Some("Group" | "Pipe"));
        let level = |cite: Cite| if is_uniform_group { cite.at_level(Level::Warn) } else { cite };
        let lenient = rule!("execution-scope").at_level(Level::Warn);
        if cx.is_vulkan() {
            self.among(GROUPS, "in Vulkan", level(rule!("execution-scope" @ 4636)))?;
            if self.scope == Scope::Workgroup {
                let cite = if inst.op == Op::ControlBarrier { rule!("scope-stage" @ 4682) } else { rule!("scope-stage" @ 4637) };
                self.only_in(cx, WITH_WORKGROUPS, "execution scope", level(cite))?;
            }
        } else if cx.is_opencl() && matches!(inst.op, Op::GroupAsyncCopy | Op::GroupWaitEvents) {
            self.among(&[Scope::Workgroup], "in OpenCL", lenient)?;
        } else if cx.is_opencl() {
            self.among(GROUPS, "in OpenCL", lenient)?;
        }
        Ok(())
    }

    fn memory(self, cx: &Context) -> Checked {
        let has_model = cx.has(Capability::VulkanMemoryModel);
        match self.scope {
            Scope::QueueFamily => self.needs(cx, &[Capability::VulkanMemoryModel], rule!("memory-scope"))?,
            Scope::Device if has_model => self.needs(cx, &[Capability::VulkanMemoryModelDeviceScope], rule!("memory-scope"))?,
            _ => {}
        }
        if cx.is_opencl() {
            return self.opencl_memory(cx);
        }
        match self.scope {
            _ if !cx.is_vulkan() => Ok(()),
            Scope::CrossDevice => {
                let arg = self.arg;
                fault!("memory-scope" @ 4638, arg, "{arg} is CrossDevice, which Vulkan does not have")
                    .help("the widest scope in Vulkan is Device")
                    .cause(arg.id())
                    .emit()
            }
            Scope::Subgroup => {
                let enabling = [Capability::GroupNonUniform, Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR];
                let cite = rule!("memory-scope" @ 7951);
                let is_first_version = cx.options.target.api_version() == Version::new(1, 0);
                self.needs(cx, &enabling, if is_first_version { cite } else { cite.at_level(Level::Allow) })
            }
            Scope::ShaderCallKHR => self.only_in(cx, RAY_TRACING, "memory scope", rule!("scope-stage" @ 4640)),
            Scope::Workgroup => {
                self.only_in(cx, WITH_WORKGROUPS, "memory scope", rule!("scope-stage" @ 7321))?;
                if cx.memory_model() != MemoryModel::GLSL450 {
                    return Ok(());
                }
                let others = WITH_WORKGROUPS.iter().filter(|&&model| model != ExecutionModel::TessellationControl);
                self.only_in(cx, others, "memory scope of the GLSL450 memory model", rule!("scope-stage" @ 7320))
            }
            _ => Ok(()),
        }
    }

    fn opencl_memory(self, cx: &Context) -> Checked {
        let is_atomic = self.arg.inst.entry().and_then(|entry| entry.class()) == Some("Atomic");
        let cite = rule!("memory-scope").at_level(Level::Allow);
        if cx.options.target.api_version() == Version::new(1, 2) {
            return self.among(&[if is_atomic { Scope::Device } else { Scope::Workgroup }], "in OpenCL 1.2", cite);
        }
        let all = [Scope::CrossDevice, Scope::Device, Scope::Workgroup, Scope::Subgroup, Scope::Invocation];
        self.among(&all[..all.len() - usize::from(is_atomic)], "in OpenCL", cite)
    }

    fn among(self, allowed: &[Scope], place: &str, cite: Cite) -> Checked {
        let Self { arg, scope } = self;
        if allowed.contains(&scope) {
            return Ok(());
        }
        fault!(cite, arg, "{arg} must be {} {place}, but it is {scope}", any_of(allowed)).cause(arg.id()).emit()
    }

    /// Demands one of these capabilities.
    fn needs(self, cx: &Context, enabling: &[Capability], cite: Cite) -> Checked {
        let Self { arg, scope } = self;
        if enabling.iter().any(|&capability| cx.has(capability)) {
            return Ok(());
        }
        fault!(cite, arg, "{arg} is {scope}, which needs the {} capability", any_of(enabling)).cause(scope.0).emit()
    }

    fn only_in<'a>(self, cx: &Context, allowed: impl IntoIterator<Item = &'a ExecutionModel>, role: impl Display, cite: Cite) -> Checked {
        let mut models = Models::default();
        allowed.into_iter().for_each(|&model| models.insert(model));
        cx.limit_models(self.arg.inst, format_args!("the {} {role}", self.scope), models, cite)
    }
}
