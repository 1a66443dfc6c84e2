//! The annotation instructions themselves, whatever their decoration.

use crate::engine::Context;
use crate::grammar::{Decoration, Op, OperandKind};
use crate::limits::GROUP_SEMANTICS;
use crate::module::{Arg, Def, Inst};
use crate::report::budget::give_up;
use crate::report::{Checked, Level};
use crate::sorted::heap_sort;
use crate::wording::count;

#[inline(always)]
pub fn decorate<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let target = inst.arg(0).def();
    if target.op() == Op::DecorationGroup {
        decorate_group(inst.whole(), target)?;
    }
    form(inst.arg(1))
}

fn decorate_group(inst: Inst, group: Def) -> Checked {
    ensure!(inst.op == Op::Decorate, "decoration-group", inst, "{inst} cannot decorate the group {group}");
    let late = rule!("decoration-group").at_level(Level::Warn);
    ensure!(inst.offset < group.offset(), late, inst, "{inst} must come before {group}, the group that collects it");
    Ok(())
}

#[inline(always)]
pub fn decorate_member<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    member(inst.arg(0))?;
    form(inst.arg(2))
}

/// The parameters of the decoration that `kind` names suit the opcode.
#[inline(always)]
fn form(kind: Arg) -> Checked {
    let (inst, is_plain) = (kind.inst, matches!(kind.inst.op, Op::Decorate | Op::MemberDecorate));
    let decoration = Decoration(kind.word());
    let first = decoration.entry().and_then(|entry| entry.operands().first()).map(|operand| operand.kind);
    // SPV_INTEL_function_variants puts its id in a plain OpDecorate.
    let has_ids =
        matches!(first, Some(OperandKind::IdRef | OperandKind::IdScope)) && decoration != Decoration::ConditionalINTEL;
    if !matches!(inst.op, Op::DecorateId | Op::MemberDecorateIdEXT) {
        let proper = if kind.place == 2 { Op::DecorateId } else { Op::MemberDecorateIdEXT };
        ensure!(!has_ids, "annotation-form", kind, "{decoration} takes an id, so it needs {proper}, not {inst}");
        let has_strings = first == Some(OperandKind::LiteralString) && decoration != Decoration::LinkageAttributes;
        ensure!(is_plain || has_strings, "annotation-form", kind, "{inst} is only for strings, not for {decoration}");
        return Ok(());
    }
    ensure!(has_ids, "annotation-form", kind, "{decoration} takes no id, so it cannot be in {inst}");
    let fits_member = inst.op == Op::DecorateId || decoration != Decoration::UniformId;
    ensure!(fits_member, "annotation-form", kind, "{decoration} cannot be in {inst}");
    let (target, parameter) = (inst.arg(0).def(), kind.plus(1));
    if parameter.def().offset() >= target.offset() {
        fault!(
            "annotation-form",
            parameter,
            "{} must be defined before {target}, whose {decoration} it gives",
            parameter.def()
        )
        .see(target, format_args!("{target} is defined here"))
        .emit()?;
    }
    Ok(())
}

/// `structure` and the word after it name a member.
#[inline(always)]
fn member(structure: Arg) -> Checked {
    let (ty, index) = (structure.as_type(), structure.plus(1));
    structure.must_be(ty.is_struct(), "a struct type", rule!("annotation-member"))?;
    let members = ty.count().unwrap_or(0);
    if index.word() >= members {
        fault!(
            "annotation-member",
            index,
            "{} has {}, so there is no member {}",
            ty.def(),
            count(members, "member"),
            index.word()
        )
        .see(ty, "the struct is declared here")
        .cause(ty.id())
        .emit()?;
    }
    Ok(())
}

/// Only the first few semantics of a group are copied to its targets.
pub fn group<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let mut semantics = inst.result().decorations().filter(|it| it.kind() == Decoration::UserSemantic);
    if let Some(surplus) = semantics.nth(GROUP_SEMANTICS) {
        let level = cx.options.levels.of(rule!("decoration-repeated").at_level(Level::Warn));
        give_up(level, surplus.into(), text!("{GROUP_SEMANTICS} UserSemantic decorations in a group"));
    }
    Ok(())
}

pub fn apply_group<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    if let Some(target) = inst.args(1).find(|target| target.def().op() == Op::DecorationGroup) {
        fault!("decoration-group", target, "a group cannot be applied to {}, which is a group itself", target.def())
            .emit()?;
    }
    let targets = &mut cx.scratch.sorted;
    targets.clear();
    targets.extend(inst.args(1).map(|target| (target.id().into(), target.place)));
    heap_sort(targets);
    if let Some([_, (_, place)]) = targets.array_windows().find(|[a, b]| a.0 == b.0) {
        fault!("decoration-group", inst.at(*place), "{inst} lists {} twice", inst.at(*place).def()).emit()?;
    }
    Ok(())
}

pub fn apply_group_to_members<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    inst.args(1).step_by(2).try_for_each(member)
}
