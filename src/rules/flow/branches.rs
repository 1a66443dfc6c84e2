//! The operands of branches and merge instructions, each taken by itself.

use crate::engine::Context;
use crate::grammar::{LoopControl, Version};
use crate::module::{Arg, Inst};
use crate::report::{Checked, Level};
use crate::sorted::heap_sort;
use crate::wording::count;

pub fn conditional<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (label, weights) = (inst.arg(2), inst.args(3).len());
    ensure!(
        cx.version < Version::V1_6 || label.id() != inst.arg(1).id(),
        "branch-operands",
        label,
        "both labels of {inst} are {}, but from SPIR-V 1.6 on they must differ",
        label.def()
    );
    if weights == 0 {
        return Ok(());
    }
    ensure!(
        weights == 2,
        "branch-operands",
        inst.arg(3),
        "{inst} has {}, but takes two or none",
        count(weights, "weight")
    );
    let sum = inst.args(3).map(|arg| u64::from(arg.word())).sum();
    let cite = rule!("branch-operands").at_level(Level::Warn);
    let is_valid = (1..=u64::from(u32::MAX)).contains(&sum);
    ensure!(is_valid, cite, inst.arg(3), "the weights of {inst} add up to {sum}, which is not from 1 to {}", u32::MAX);
    Ok(())
}

pub fn switch<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let words = inst.number_words();
    let cases = inst.args(2).step_by(words + 1);
    let (found, limit) = (cases.len(), cx.options.limits.switch_branches as usize);
    ensure!(found <= limit, "limit-switch-branches", inst, "{inst} has {found} cases, but the limit is {limit}");
    let high = |case: Arg| if words > 1 { u64::from(case.plus(1).word()) << 32 } else { 0 };
    let values = &mut cx.scratch.sorted;
    values.clear();
    values.extend(cases.map(|case| (u64::from(case.word()) | high(case), case.place)));
    heap_sort(values);
    let Some(&[_, (value, place)]) = values.windows(2).find(|pair| pair[0].0 == pair[1].0) else { return Ok(()) };
    let cite = rule!("branch-operands").at_level(Level::Warn);
    fault!(cite, inst.at(place), "{inst} has two cases for the value {value}").emit()
}

pub fn loop_merge<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (hints, control) = (inst.arg(2), LoopControl(inst.arg(2).word()));
    if control.intersects(LoopControl::DontUnroll) {
        for other in [LoopControl::Unroll, LoopControl::PeelCount, LoopControl::PartialCount] {
            ensure!(!control.intersects(other), "loop-control", hints, "{inst} asks for both {other} and DontUnroll");
        }
    }
    if control.intersects(LoopControl::IterationMultiple) {
        let earlier = [LoopControl::DependencyLength, LoopControl::MinIterations, LoopControl::MaxIterations];
        let multiple = hints.plus(1 + earlier.into_iter().filter(|&hint| control.intersects(hint)).count());
        ensure!(multiple.word() != 0, "loop-control", multiple, "the IterationMultiple of {inst} must not be 0");
    }
    Ok(())
}
