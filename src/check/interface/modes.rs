//! Execution modes: interprets the rows of `modes.rules`, and checks the operands that a row cannot.

use alloc::vec::Vec;
use core::fmt;

use super::entry_points::{are_missing, is_enabled, shader};
use super::tables::{MODE_GROUPS, ModeClause, ModeGroup, applies, mode_clauses};
use crate::check::Context;
use crate::grammar::{
    Category, Decoration, ExecutionMode, ExecutionModel, FPFastMathMode, Member, Models, Op, OperandKind,
};
use crate::module::{Checked, Decorated, Def, EntryPoint, Finding, FunctionIndex, Id, Inst, Offset, Reported};
use crate::rarely;
use crate::wording::any_of;

/// Modes that exclude each other for one width.
const RIVALS: [(ExecutionMode, ExecutionMode); 2] = [
    (ExecutionMode::DenormPreserve, ExecutionMode::DenormFlushToZero),
    (ExecutionMode::RoundingModeRTE, ExecutionMode::RoundingModeRTZ),
];

#[derive(Default)]
pub struct Scratch {
    /// The modes of one function that may come once for each operand: mode, operand and place.
    by_operand: Vec<(u32, u32, Offset)>,
}

pub fn declaration<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (target, mode) = (inst.arg(0), ExecutionMode(inst.arg(1).word()));
    let Some(models) = entry_models(cx, target.def()) else {
        // A missing entry point has its own error.
        if are_missing(cx) || cx.calls.has_lost_entry {
            return Err(Reported);
        }
        let function = target.def();
        return fault!("mode-target", target, "{mode} is given to {function}, which is not an entry point")
            .cause(function.id())
            .emit();
    };
    let operands = mode.entry().map_or(&[][..], |entry| entry.operands);
    let takes_ids = operands.iter().any(|operand| operand.category == Category::Id);
    let expected = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    ensure!(inst.op == expected, "mode-form", inst, "{mode} must be declared with {expected}, not {inst}");
    for clause in mode_clauses(mode) {
        if let ModeClause::In { models: allowed, when, cite } = *clause
            && let Some(model) = models.without(allowed).iter().find(|&model| is_enabled(cx, model))
            && applies(when, cx)
        {
            let is_culprit = |entry: &EntryPoint| entry.function() == target.def() && entry.model() == model;
            let message =
                |out: &mut fmt::Formatter| write!(out, "{} cannot have the execution mode {mode}", shader(model));
            let fault = Finding::new(cite, inst.arg(1).into(), &message);
            let entry = fault.is_shown().then(|| cx.entry_points().find(is_culprit)).flatten();
            entry
                .into_iter()
                .fold(fault, |fault, entry| fault.see(entry, "the entry point"))
                .note(format_args!("it is only for {allowed}"))
                .cause(target.id())
                .emit()?;
        }
    }
    Ok(())
}

/// Whether a model may have a mode on every target.
#[inline]
pub fn is_for(mode: ExecutionMode, model: ExecutionModel) -> bool {
    mode_clauses(mode).iter().all(|clause| !matches!(clause, ModeClause::In { models, .. } if !models.contains(model)))
}

/// The execution models of the entry points that name a function, if there are any.
#[inline]
pub fn entry_models(cx: &Context, function: Def) -> Option<Models> {
    Some(cx.calls.own_models(function.as_function()?)).filter(|models| !models.is_empty())
}

impl Scratch {
    /// Finds the modes that a function has twice.
    pub fn check(&mut self, cx: &Context) {
        if !rarely(cx.mode_count() > 1) {
            return;
        }
        for function in cx.functions.iter().filter(|function| entry_models(cx, cx.def(function.id)).is_some()) {
            self.repeats(cx, function.id);
        }
    }

    fn repeats(&mut self, cx: &Context, function: Id) {
        let repeated = |mode: ExecutionMode, first: Inst, second: Inst| {
            let _ = fault!("mode-repeated", second.arg(1), "{} has the execution mode {mode} twice", cx.def(function))
                .see(first, "first given here")
                .emit();
        };
        self.by_operand.clear();
        let mut previous = None;
        for (mode, inst) in cx.modes_of(function) {
            if mode_clauses(mode).iter().any(|clause| matches!(clause, ModeClause::PerOperand)) {
                self.by_operand.push((mode.0, inst.arg(2).word(), inst.offset));
            } else if let Some((_, first)) = previous.replace((mode, inst)).filter(|previous| previous.0 == mode) {
                repeated(mode, first, inst);
            }
        }
        self.by_operand.sort_unstable();
        for same in self.by_operand.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (mode, width, first) = (ExecutionMode(same[0].0), same[0].1, cx.inst(same[0].2));
            if let Some(second) = same.get(1) {
                repeated(mode, first, cx.inst(second.2));
            }
            if let Some(&(_, rival)) = RIVALS.iter().find(|pair| pair.0 == mode)
                && let Ok(place) = self.by_operand.binary_search_by_key(&(rival.0, width), |it| (it.0, it.1))
            {
                let (cite, other) = (rule!("mode-conflict").at_most_warn(), cx.inst(self.by_operand[place].2));
                let _ = fault!(cite, other, "{rival} and {mode} cannot both apply to {width}-bit numbers")
                    .see(first, "the other mode")
                    .emit();
            }
        }
    }
}

/// Whether some execution mode has been given to the wrong id, so that its entry point seems to lack it.
#[cold]
pub fn has_stray(cx: &Context) -> bool {
    let mut modes = cx.insts().filter(|inst| matches!(inst.op, Op::ExecutionMode | Op::ExecutionModeId));
    modes.any(|inst| entry_models(cx, inst.arg(0).def()).is_none())
}

/// Checks the modes that an entry point must have, and those that exclude each other.
pub fn groups(cx: &Context, entry: EntryPoint) {
    let Some(&[required, all]) = GROUPS_BY_MODEL.get(entry.model().place()) else { return };
    let mut left = if cx.mode_count() > 1 { all } else { required };
    while let Some(group) = MODE_GROUPS.get(left.trailing_zeros() as usize) {
        left &= left - 1;
        if applies(group.when, cx) {
            let _ = group.check(entry);
        }
    }
}

/// By model: a bit for each of the [`MODE_GROUPS`] that it requires, and for each that applies to it.
static GROUPS_BY_MODEL: [[u64; 2]; ExecutionModel::COUNT] = {
    assert!(MODE_GROUPS.len() <= 64);
    let (mut table, mut cell) = ([[0; 2]; _], 0);
    while cell < ExecutionModel::COUNT * MODE_GROUPS.len() {
        let (model, group) = (cell / MODE_GROUPS.len(), cell % MODE_GROUPS.len());
        let bit = (MODE_GROUPS[group].models.core_bits() >> model & 1) << group;
        table[model][0] |= if MODE_GROUPS[group].is_required { bit } else { 0 };
        table[model][1] |= bit;
        cell += 1;
    }
    table
};

impl ModeGroup {
    fn check(&self, entry: EntryPoint) -> Checked {
        let mut present = self.modes.iter().filter_map(|&mode| Some((mode, entry.mode(mode)?)));
        let cite = self.cite;
        match (present.next(), present.next()) {
            (None, _) if self.is_required => {
                let cite = rule!("mode-missing").at_level(cite.level);
                fault!(cite, entry, "{entry} needs the execution mode {}", any_of(self.modes))
                    .cause(entry.function().id())
                    .emit()
            }
            (Some((one, first)), Some((other, second))) => {
                fault!(cite, entry, "{entry} cannot have both the execution modes {one} and {other}")
                    .see(first, one)
                    .see(second, other)
                    .emit()
            }
            _ => Ok(()),
        }
    }
}

pub fn fast_math_default<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let operand = inst.arg(1);
    let flags = FPFastMathMode(operand.integer().unwrap_or(0) as u32);
    let known = OperandKind::FPFastMathMode.enumerants().iter().fold(0, |all, bit| all | bit.value);
    let unknown = flags.0 & !known;
    ensure!(unknown == 0, "mode-operand", operand, "FPFastMathDefault has the bits {unknown:#x}, which are no flags");
    ensure!(
        !flags.intersects(FPFastMathMode::Fast),
        "mode-operand",
        operand,
        "FPFastMathDefault cannot have the flag Fast"
    );
    ensure!(
        !flags.intersects(FPFastMathMode::AllowTransform)
            || flags.intersects(FPFastMathMode::AllowContract) && flags.intersects(FPFastMathMode::AllowReassoc),
        "mode-operand",
        operand,
        "FPFastMathDefault has AllowTransform, so it needs both AllowContract and AllowReassoc"
    );
    Ok(())
}

/// Looks for NoContraction and Fast in all that an entry point with FPFastMathDefault reaches.
#[cold]
pub fn beside_default<'m>(cx: &Context<'m>) {
    let has_default = |entry: EntryPoint| entry.has_mode(ExecutionMode::FPFastMathDefault);
    let is_fast = |it: &Decorated| FPFastMathMode(it.value()).intersects(FPFastMathMode::Fast);
    let older = |def: Def<'m>| {
        def.decoration(Decoration::NoContraction).or_else(|| def.decoration(Decoration::FPFastMathMode).filter(is_fast))
    };
    if !cx
        .decorations()
        .any(|it| it.kind() == Decoration::NoContraction || it.kind() == Decoration::FPFastMathMode && is_fast(&it))
    {
        return;
    }
    for function in (0..cx.functions.len() as u32).map(FunctionIndex) {
        let Some(entry) = cx.reaching_entry(function, has_default) else { continue };
        for inst in cx.module.body_of(function) {
            let constant = || inst.find_id(|arg| arg.def().is_constant() && older(arg.def()).is_some());
            if let Some(decoration) = older(inst.result()).or_else(|| older(constant()?.def())) {
                let (target, flag) =
                    (decoration.target(), if decoration.kind() == Decoration::NoContraction { "" } else { " Fast" });
                let _ = fault!(
                    "fast-math-default",
                    inst,
                    "{target} is decorated {decoration}{flag}, but {entry} has FPFastMathDefault"
                )
                .see(decoration, "decorated here")
                .help("state the allowed optimizations one by one in an FPFastMathMode decoration")
                .cause(target.id())
                .emit();
            }
        }
    }
}

/// OriginLowerLeft or PixelCenterInteger.
pub fn opengl_convention<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let mode = ExecutionMode(inst.word(2));
    let (cite, help) = match mode {
        ExecutionMode::OriginLowerLeft => (rule!("mode-environment" @ 4653), "use OriginUpperLeft"),
        _ => (rule!("mode-environment" @ 4654), "remove it, and subtract 0.5 from FragCoord where that matters"),
    };
    fault!(cite, inst.at(2), "Vulkan does not have the execution mode {mode}").help(help).emit()
}

pub fn tile_rate<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    for rate in inst.args(0).take(2) {
        let value = rate.word();
        ensure!(
            value.is_power_of_two(),
            "mode-operand",
            rate,
            "TileShadingRateQCOM needs powers of two in x and y, not {value}"
        );
    }
    Ok(())
}

pub fn vector_hint<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    const LAST_DATA_TYPE: u16 = 6;
    let (cite, data_type) = (rule!("mode-operand").at_most_warn(), inst.arg(0).word() as u16);
    ensure!(
        data_type <= LAST_DATA_TYPE,
        cite,
        inst.arg(0),
        "VecTypeHint names the data type {data_type}, but the last is {LAST_DATA_TYPE}"
    );
    Ok(())
}
