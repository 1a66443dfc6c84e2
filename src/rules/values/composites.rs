//! Builds composites and takes them apart.

use super::continued::is_continued;
use crate::engine::Context;
use crate::grammar::{Capability, Op};
use crate::module::{Arg, Inst, Type};
use crate::report::{Checked, Reported};
use crate::wording::count;

const MOST_INDEXES: usize = 255;
/// The component of OpVectorShuffle that has no source.
const UNDEFINED_COMPONENT: u32 = u32::MAX;

/// What the parts of a composite are called; nothing for another type.
fn part_noun(ty: Type) -> Option<&'static str> {
    match ty.op() {
        Op::TypeVector | Op::TypeVectorIdEXT | Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
            Some("component")
        }
        Op::TypeMatrix => Some("column"),
        Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => Some("element"),
        Op::TypeStruct => Some("member"),
        _ => None,
    }
}

#[inline(always)]
pub fn extract<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(part) = select(inst.arg(0))? else { return Ok(()) };
    inst.result_type().must_be(inst.ty() == part, text!("{part}, which the indexes select"), rule!("operand-type"))
}

pub fn insert<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (object, composite, cite) = (inst.arg(0), inst.arg(1), rule!("operand-type"));
    composite.must_be(composite.ty() == inst.ty(), text!("of the result type {}", inst.ty()), cite)?;
    let Some(part) = select(composite)? else { return Ok(()) };
    object.must_be(object.ty() == part, text!("{part}, which the indexes select"), cite)
}

/// The type that the indexes after `composite` lead to, unless it cannot be known.
#[inline(always)]
fn select(composite: Arg) -> Result<Option<Type>, Reported> {
    let (inst, indexes, mut ty) = (composite.inst, composite.plus(1).rest(), composite.ty());
    let found = indexes.len();
    ensure!(
        (1..=MOST_INDEXES).contains(&found),
        "composite-index",
        inst,
        "{inst} takes from 1 to {MOST_INDEXES} indexes, but it has {found}"
    );
    for arg in indexes {
        let index = arg.word();
        if part_noun(ty).is_none() || ty.count().is_some_and(|parts| index >= parts) {
            return no_such_part(inst.at(composite.place), inst.at(arg.place), ty).map(|()| None);
        }
        ty = if ty.is_struct() { ty.member(index as usize).unwrap_or(ty) } else { ty.element() };
    }
    Ok(Some(ty))
}

#[cold]
fn no_such_part(composite: Arg, index: Arg, ty: Type) -> Checked {
    let (inst, value) = (composite.inst, index.word());
    match part_noun(ty) {
        _ if composite.ty().is_suspect() && inst.module.has_errors() => Err(Reported),
        _ if is_continued(ty.inst()) => Ok(()),
        None if ty == composite.ty() => composite.must_be(false, "a composite", rule!("operand-type")),
        None => fault!("composite-index", index, "{inst} has an index left over at {ty}, which has no parts").emit(),
        Some(noun) => {
            let parts = count(ty.count().unwrap_or(0), noun);
            fault!("composite-index", index, "index {value} of {inst} is out of range: {ty} has {parts}").emit()
        }
    }
}

pub fn shuffle<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (ty, selected) = (inst.ty(), inst.args(2).len());
    let fits = ty.count().is_none_or(|components| components as usize == selected);
    ensure!(fits, "constituents", inst, "{inst} selects {}, which do not make up {ty}", count(selected, "component"));
    let (Some(first), Some(second)) = (inst.arg(0).ty().count(), inst.arg(1).ty().count()) else { return Ok(()) };
    let sources = first.saturating_add(second);
    match inst.args(2).find(|arg| arg.word() >= sources && arg.word() != UNDEFINED_COMPONENT) {
        Some(_) if inst.args(0).take(2).any(|vector| vector.ty().is_suspect()) => Ok(()),
        Some(arg) => fault!(
            "composite-index",
            arg,
            "component {} of {inst} is out of range: the two vectors have {sources} in all",
            arg.word()
        )
        .emit(),
        None => Ok(()),
    }
}

pub fn construct<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let ty = inst.ty();
    if !ty.is_vector() {
        return constituents(inst);
    }
    let (component, mut total) = (ty.element(), Some(0));
    for arg in inst.args(0) {
        let part = arg.ty();
        let is_plain = part.op() != Op::TypeVectorIdEXT || cx.has(Capability::LongVectorEXT);
        arg.must_be(
            part.lane() == component && is_plain,
            text!("{component} or a vector of it"),
            rule!("constituents"),
        )?;
        total = total.zip(part.count()).map(|(total, more)| total + u64::from(more));
    }
    if let Some(total) = total {
        constituent_count(inst, total, ty.count().map(u64::from), "component")?;
    }
    let joins = inst.arg_count() >= 2 || ty.op() == Op::TypeVectorIdEXT || cx.has(Capability::LongVectorEXT);
    ensure!(joins, "constituents", inst, "{inst} needs at least 2 constituents to build a vector");
    Ok(())
}

/// Demands a result type that can be built, and names its parts.
fn built_parts(inst: Inst) -> Result<&'static str, Reported> {
    let noun = part_noun(inst.ty()).filter(|_| inst.ty().op() != Op::TypeRuntimeArray);
    inst.result_type().must_be(noun.is_some(), "a vector, matrix, sized array or struct", rule!("constituents"))?;
    noun.ok_or(Reported)
}

/// Demands one constituent for each part of the result.
pub fn constituents(inst: Inst) -> Checked {
    let (ty, noun, found) = (inst.ty(), built_parts(inst)?, inst.arg_count());
    if ty.is_cooperative_matrix() {
        ensure!(
            found == 1,
            "constituents",
            inst,
            "a cooperative matrix is built from 1 constituent, but {inst} gives {found}"
        );
    }
    constituent_count(inst, found as u64, ty.count().map(u64::from), noun)?;
    if ty.is_struct() {
        inst.args(0).zip(ty.members()).try_for_each(|(arg, member)| constituent(arg, member, noun))
    } else {
        let element = ty.element();
        inst.args(0).try_for_each(|arg| constituent(arg, element, noun))
    }
}

pub fn constituent_count(inst: Inst, found: u64, expected: Option<u64>, noun: &str) -> Checked {
    match expected {
        Some(expected) if expected != found && !is_continued(inst) && !is_continued(inst.ty().inst()) => {
            fault!("constituents", inst, "{} has {}, but {inst} gives {found}", inst.ty(), count(expected, noun)).emit()
        }
        _ => Ok(()),
    }
}

#[inline(always)]
fn constituent(arg: Arg, expected: Type, noun: &str) -> Checked {
    let is_echo = || arg.inst.ty().is_suspect() && arg.inst.module.has_errors();
    arg.must_be(arg.ty() == expected || is_echo(), text!("of the {noun} type {expected}"), rule!("constituents"))
}

pub fn replicate<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (ty, value) = (inst.ty(), inst.arg(0));
    if ty.op() == Op::TypeTensorARM {
        return constituent(value, ty.element(), "element");
    }
    let noun = built_parts(inst)?;
    if !ty.is_struct() {
        return constituent(value, ty.element(), noun);
    }
    let is_uniform = !cx.facts.types.of(ty).has_mixed_members;
    inst.result_type().must_be(is_uniform, "a composite whose parts all have one type", rule!("constituents"))?;
    ty.member(0).map_or(Ok(()), |member| constituent(value, member, noun))
}
