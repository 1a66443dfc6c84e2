//! `decoration-subject`: a decoration suits the type, the storage and the operation of its target.

use core::fmt::Display;

use crate::check::Context;
use crate::check::images::is_subpass_input;
use crate::check::interface::TOP_LEVEL;
use crate::check::memory::unarrayed;
use crate::check::usage::holdings;
use crate::grammar::{Capability, Decoration as D, ExtSet, GlslOp, Op, OpSet, OpenClOp, StorageClass, Version};
use crate::module::{Checked, Decorated, Def, Scalars, Traits, Type};

/// How many decorations of one target are compared with each other. A valid target has far fewer.
const MOST_COMPARED: usize = 64;

pub fn check(cx: &mut Context) {
    let module = cx.module;
    module.decorations().for_each(|decoration| _ = subject(cx, decoration));
    module.defs().filter(|def| def.op() == Op::Variable).for_each(|variable| _ = storage(cx, variable));
}

fn only_for(decoration: Decorated, fits: bool, allowed: impl Display) -> Checked {
    if fits {
        return Ok(());
    }
    fault!("decoration-subject", decoration, "{decoration} is only for {allowed}")
        .see(decoration.target(), format_args!("{} is declared here", decoration.target()))
        .emit()
}

fn subject(cx: &mut Context, decoration: Decorated) -> Checked {
    let (target, member) = (decoration.target(), decoration.member());
    let (inst, class) = (target.inst().embedded(), target.ty().storage());
    if target.op() == Op::DecorationGroup || !target.is_defined() {
        return Ok(());
    }
    match decoration.kind() {
        D::RelaxedPrecision => {
            let ty = member.and_then(|index| target.as_type().member(index as usize)).unwrap_or(target.ty());
            let (ty, other) = (ty.pointee().unwrap_or(ty), Traits::OPAQUE | Traits::UNTYPED_POINTER);
            let fits = ty.contains(other)
                || holdings::of(cx, ty).number32
                || inst.arg(0).ty().width() == 32 && ty.lane().is_bool();
            only_for(decoration, fits, "32-bit numbers, what is made of them, and operations on them")
        }
        D::NoContraction => {
            let fits =
                inst.op == Op::ExtInst || inst.op.entry().is_some_and(|entry| entry.class() == Some("Arithmetic"));
            only_for(decoration, fits, "arithmetic instructions")
        }
        D::FPFastMathMode => {
            let has_floats = |ty: Type| ty.is_made_of(Scalars::FLOAT) || ty.is_aggregate();
            let fits = has_floats(inst.ty()) || inst.args(0).take(8).any(|arg| has_floats(arg.ty()));
            only_for(decoration, fits, "instructions that take or give floats")?;
            let is_basic = matches!(inst.op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod);
            let is_listed = is_basic || cx.version >= Version::V1_6 && inst.is(OpSet::LATER_FAST_MATH);
            let allowed = "float arithmetic, and from SPIR-V 1.6 for negation, comparisons and OpExtInst";
            only_for(decoration, is_listed || !fits || cx.has(Capability::FloatControls2), allowed)
        }
        D::Restrict => only_for(decoration, member.is_none(), "variables and pointer parameters"),
        D::Invariant => {
            only_for(decoration, member.is_none() || target.has(D::Block), "variables and members of blocks")
        }
        D::Location if !cx.is_vulkan() => {
            use StorageClass as S;
            let has_none = matches!(
                class,
                Some(S::Private | S::Function | S::Workgroup | S::Uniform | S::StorageBuffer | S::PushConstant)
            );
            only_for(decoration, !has_none, "inputs, outputs, UniformConstant variables and the data of rays")
        }
        D::UserSemantic => {
            let fits = matches!(class, None | Some(StorageClass::Input | StorageClass::Output));
            only_for(decoration, fits, "inputs and outputs")?;
            // `decoration-repeated` reports the very same name.
            let is_alike = |other: Decorated| {
                let (a, b) = (decoration.parameter(0).last_text().bytes(), other.parameter(0).last_text().bytes());
                a.clone().ne(b.clone()) && a.map(|it| it.to_ascii_lowercase()).eq(b.map(|it| it.to_ascii_lowercase()))
            };
            let all = target.decorations().take(MOST_COMPARED).filter(|other| other.kind() == D::UserSemantic);
            let is_new = !all.filter(|other| other.inst().offset < decoration.inst().offset).any(is_alike);
            only_for(decoration, is_new, "a name that its target does not have yet, in any letter case")
        }
        D::NoSignedWrap | D::NoUnsignedWrap => {
            let is_abs = match inst.extended() {
                Some((ExtSet::Glsl, number)) => GlslOp(number) == GlslOp::SAbs,
                Some((ExtSet::OpenCl, number)) => OpenClOp(number) == OpenClOp::s_abs,
                _ => return Ok(()),
            };
            only_for(decoration, is_abs && decoration.kind() == D::NoSignedWrap, "extended instructions that say so")
        }
        _ => Ok(()),
    }
}

/// The decorations of a variable and of the members of its struct, against where and what it is.
fn storage(cx: &Context, variable: Def) -> Checked {
    use StorageClass as S;
    let (Some(class), data) = (variable.ty().storage(), unarrayed(variable.data_type())) else { return Ok(()) };
    let is_varying = matches!(class, S::Input | S::Output);
    let is_writable = match class {
        S::Uniform => !data.has(D::Block),
        S::UniformConstant => !is_subpass_input(data),
        _ => class == S::StorageBuffer,
    };
    // A pointer's decorations speak of what it points to.
    let is_memory = is_writable || data.is_pointer() || cx.has(Capability::Kernel);
    // The decorations, whether they fit here, and whether the variable is judged along with its members.
    let demands = [
        (&TOP_LEVEL[..], is_varying, false),
        (&[D::Coherent], is_memory, false),
        (&[D::NonReadable], is_memory, true),
        (&[D::Volatile], is_memory || class == S::Input, true),
        (&[D::NonWritable], is_memory || matches!(class, S::Private | S::Function | S::Uniform), true),
    ];
    for (kinds, _, is_for_variable_too) in demands.into_iter().filter(|demand| !demand.1) {
        if let Some(kind) =
            kinds.iter().find(|&&kind| data.any_member_has(kind) || is_for_variable_too && variable.has(kind))
        {
            return fault!(
                "decoration-subject",
                variable,
                "{variable} is {data} in {class} storage, so neither it nor a member can be {kind}"
            )
            .cause(data.id())
            .emit();
        }
    }
    Ok(())
}
