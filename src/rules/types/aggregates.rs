//! Declarations of arrays, structs and function types.

use crate::engine::Context;
use crate::facts::types::Holds;
use crate::grammar::{Capability, Decoration, Op};
use crate::module::{Arg, Inst, Traits, Type};
use crate::report::{Checked, Level};

pub fn array<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let element = inst.arg(0);
    let is_nested = cx.is_vulkan() && element.as_type().op() == Op::TypeRuntimeArray;
    ensure!(!is_nested, "runtime-array-nesting" @ 4680, element, "{element} cannot be a runtime array in Vulkan");
    let Some(length) = inst.arg(1).present() else { return Ok(()) };
    let (def, ty) = (length.def(), length.ty());
    length.must_be(def.is_constant() && ty.is_int(), "an integer constant", rule!("array-length"))?;
    let Some(bits) = def.default_integer().filter(|_| ty.width() <= 64) else { return Ok(()) };
    let unused = 64 - ty.width().max(1);
    let value = if ty.is_signed() { i128::from((bits << unused) as i64 >> unused) } else { bits.into() };
    // A default may be a placeholder that specialization replaces.
    let cite =
        if def.is_spec_constant() { rule!("array-length").at_level(Level::Allow) } else { rule!("array-length") };
    ensure!(value >= 1, cite, length, "{length} must be at least 1, but {def} is {value}");
    Ok(())
}

pub fn structure<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (def, ty, limits) = (inst.result(), inst.result().as_type(), &cx.module.options.limits);
    let (members, most) = (inst.arg_count(), limits.struct_members);
    ensure!(
        members <= most as usize,
        "limit-struct-members",
        inst,
        "{def} has {members} members, but the limit is {most}"
    );
    let (depth, most) = (ty.struct_depth(), limits.struct_depth);
    ensure!(depth <= most, "limit-struct-depth", inst, "structs nest {depth} deep in {def}, but the limit is {most}");
    if cx.is_vulkan() && ty.contains(Traits::RUNTIME_ARRAY) {
        runtime_array_members(inst, ty)?;
    }
    if cx.is_vulkan() && ty.contains(Traits::OPAQUE | Traits::TEXTURE) && !cx.options.before_hlsl_legalization {
        (0..).zip(inst.args(0)).try_for_each(|(index, member)| opaque_member(cx, index, member))?;
    }
    Ok(())
}

fn runtime_array_members(inst: Inst, ty: Type) -> Checked {
    let Some(index) = ty.members().position(|member| member.op() == Op::TypeRuntimeArray) else { return Ok(()) };
    let def = ty.def();
    ensure!(
        index + 1 == inst.arg_count(),
        "runtime-array-nesting" @ 4680,
        inst.arg(index),
        "{} of {def} is a runtime array, which only the last member can be",
        ty.member_label(index as u32)
    );
    ensure!(
        ty.has(Decoration::Block) || ty.has(Decoration::BufferBlock),
        "runtime-array-nesting" @ 4680,
        inst,
        "{def} ends in a runtime array, so it must be decorated Block or BufferBlock"
    );
    Ok(())
}

fn opaque_member(cx: &mut Context, index: u32, member: Arg) -> Checked {
    let ty = member.as_type();
    let (is_allowed, cite) = if cx.has(Capability::DescriptorHeapEXT) {
        (!cx.facts.types.holds(ty, Holds::HANDLE), rule!("opaque-member" @ 11482))
    } else if ty.contains(Traits::TEXTURE) {
        (cx.has(Capability::BindlessTextureNV), rule!("opaque-member" @ 4667))
    } else {
        (!ty.contains(Traits::OPAQUE), rule!("opaque-member" @ 4667).at_level(Level::Warn))
    };
    ensure!(
        is_allowed,
        cite,
        member,
        "a struct cannot hold an opaque type in Vulkan, but {} of {} is {ty}",
        member.inst.result().as_type().member_label(index),
        member.inst.result()
    );
    Ok(())
}
