//! Scope operands, of whatever instruction.

use super::known_word;
use crate::check::Context;
use crate::grammar::{Capability, ExecutionModel as Model, MemoryModel, Models, Op, OpSet, Operand, Scope, Version};
use crate::module::{Arg, Checked};
use crate::report::{Cite, Level};
use crate::wording::any_of;

const GROUPS: &[Scope] = &[Scope::Workgroup, Scope::Subgroup];

const WITH_WORKGROUPS: &[Model] =
    &[Model::GLCompute, Model::TaskNV, Model::MeshNV, Model::TaskEXT, Model::MeshEXT, Model::TessellationControl];

const WITH_EARLY_BARRIERS: &[Model] =
    &[Model::GLCompute, Model::Kernel, Model::TaskNV, Model::MeshNV, Model::TessellationControl];

const RAY_TRACING: &[Model] = &[
    Model::RayGenerationKHR,
    Model::IntersectionKHR,
    Model::AnyHitKHR,
    Model::ClosestHitKHR,
    Model::MissKHR,
    Model::CallableKHR,
];

fn models<'a>(list: impl IntoIterator<Item = &'a Model>) -> Models {
    let mut models = Models::default();
    list.into_iter().for_each(|&model| models.insert(model));
    models
}

/// Runs for every operand of the kind IdScope, after the instruction's rows.
pub fn scope<'m>(cx: &mut Context<'m>, arg: Arg<'m>, operand: &'static Operand) -> Checked {
    let op = arg.inst.op;
    if matches!(op, Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV) {
        // The rows of these types check it, since it may be specialized.
        return Ok(());
    }
    let Some(scope) = known_word(cx, arg, rule!("scope-operand"))?.map(Scope) else { return Ok(()) };
    ensure!(scope.entry().is_some(), "scope-operand", arg, "{arg} is {}, which names no scope", scope.0);
    let given = Given { arg, scope };
    match op {
        Op::ReadClockKHR | Op::AllocateNodePayloadsAMDX => Ok(()),
        _ if operand.name() == "Execution" => given.execution(cx),
        Op::ControlBarrier if cx.version < Version::new(1, 3) => {
            given.memory(cx)?;
            cx.limit_models(
                arg.inst,
                "before SPIR-V 1.3, OpControlBarrier",
                models(WITH_EARLY_BARRIERS),
                rule!("scope-stage"),
            )
        }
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
        let is_uniform_group =
            !is_non_uniform && matches!(inst.entry().and_then(|entry| entry.class()), Some("Group" | "Pipe"));
        let level = |cite: Cite| cite.error_if(!is_uniform_group);
        let lenient = rule!("execution-scope").at_level(Level::Warn);
        if cx.is_vulkan() {
            self.among(GROUPS, "in Vulkan", level(rule!("execution-scope" @ 4636)))?;
            if self.scope == Scope::Workgroup {
                let cite = if inst.op == Op::ControlBarrier {
                    rule!("scope-stage" @ 4682)
                } else {
                    rule!("scope-stage" @ 4637)
                };
                self.only_in(cx, models(WITH_WORKGROUPS), "execution scope", level(cite))?;
            }
        } else if cx.is_opencl() {
            let allowed = match inst.op {
                Op::GroupNonUniformRotateKHR => &[Scope::Subgroup],
                _ if inst.is(OpSet::OPENCL_WORKGROUP_ONLY) => &[Scope::Workgroup],
                _ => GROUPS,
            };
            self.among(allowed, "in OpenCL", lenient)?;
        } else {
            self.enabled(cx, lenient)?;
        }
        Ok(())
    }

    /// Demands the capability that the scope needs in any role.
    fn enabled(self, cx: &Context, cite: Cite) -> Checked {
        match self.scope {
            Scope::QueueFamily => self.needs(cx, &[Capability::VulkanMemoryModel], cite),
            Scope::Device if cx.has(Capability::VulkanMemoryModel) => {
                self.needs(cx, &[Capability::VulkanMemoryModelDeviceScope], cite)
            }
            Scope::ShaderCallKHR if !cx.is_vulkan() => {
                self.needs(cx, &[Capability::RayTracingKHR], cite.at_level(Level::Warn))
            }
            _ => Ok(()),
        }
    }

    fn memory(self, cx: &Context) -> Checked {
        self.enabled(cx, rule!("memory-scope"))?;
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
                let enabling =
                    [Capability::GroupNonUniform, Capability::SubgroupBallotKHR, Capability::SubgroupVoteKHR];
                let cite = rule!("memory-scope" @ 7951);
                let is_first_version = cx.options.target.api_version() == Version::new(1, 0);
                self.needs(cx, &enabling, if is_first_version { cite } else { cite.at_level(Level::Allow) })
            }
            Scope::ShaderCallKHR => self.only_in(cx, models(RAY_TRACING), "memory scope", rule!("scope-stage" @ 4640)),
            Scope::Workgroup => {
                self.only_in(cx, models(WITH_WORKGROUPS), "memory scope", rule!("scope-stage" @ 7321))?;
                if cx.memory_model() != MemoryModel::GLSL450 {
                    return Ok(());
                }
                let others = WITH_WORKGROUPS.iter().filter(|&&model| model != Model::TessellationControl);
                self.only_in(
                    cx,
                    models(others),
                    "memory scope of the GLSL450 memory model",
                    rule!("scope-stage" @ 7320),
                )
            }
            _ => Ok(()),
        }
    }

    fn opencl_memory(self, cx: &Context) -> Checked {
        let is_atomic = self.arg.inst.is_atomic();
        let cite = rule!("memory-scope").at_level(Level::Allow);
        if cx.options.target.api_version() == Version::new(1, 2) {
            return self.among(if is_atomic { &[Scope::Device] } else { GROUPS }, "in OpenCL 1.2", cite);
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

    fn only_in(self, cx: &Context, allowed: Models, role: &str, cite: Cite) -> Checked {
        cx.limit_models(self.arg.inst, format_args!("the {} {role}", self.scope), allowed, cite)
    }
}
