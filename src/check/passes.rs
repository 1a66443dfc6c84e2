//! The two ways through a module's instructions: all of them, or those that the screen has deferred.

use super::screen::{Agenda, Deferred};
use super::{Context, control, demand, instructions};
use crate::grammar::{Models, Op};
use crate::module::{BlockIndex, Frames, FunctionIndex, Inst, Offset};

/// The module must be framed.
pub fn check_all(cx: &mut Context) {
    let mut functions = (0..).map(FunctionIndex);
    for frame in Frames::of(cx.module.words) {
        match frame.op {
            Op::Function => {
                leave_function(cx);
                functions.next().into_iter().for_each(|index| enter_function(cx, index));
            }
            Op::Label if cx.function.is_some() => {
                let is_first = cx.blocks.get(cx.block.0 as usize).is_some_and(|block| block.label == frame.offset);
                cx.block.0 += u32::from(!is_first);
            }
            _ => {}
        }
        let _ = control::placement(cx, Inst::new(cx.module, frame.words, frame.offset, frame.op));
        instructions::check(cx, frame.op, frame.words, frame.offset);
        if frame.op == Op::FunctionEnd {
            leave_function(cx);
        }
    }
    leave_function(cx);
    control::end_of_module(cx);
}

/// Fails on an error, and on a fault that only [`check_all`] would report.
pub fn check_deferred(cx: &mut Context, agenda: &Agenda) -> Option<()> {
    let (mut deferred, mut loans) = (&agenda.deferred[..], &agenda.loans[..]);
    let screened_uses = cx.global_uses.len();
    for &index in &agenda.functions {
        let function = &cx.module.functions[index.0 as usize];
        check_while(cx, &mut deferred, |next| next.offset < function.offset)?;
        enter_function(cx, index);
        // The parameters of a declaration have a scope, but no block.
        let end = BlockIndex(function.blocks.end.max(function.blocks.start + 1));
        check_while(cx, &mut deferred, |next| next.block != BlockIndex::MODULE && next.block < end)?;
        while let Some(loan) = loans.split_off_first_if(|loan| loan.user < end) {
            let is_idle = || cx.cfg.node(loan.home).is_some() && !cx.cfg.is_reachable(loan.user);
            demand(cx.cfg.dominates(loan.home, loan.user) || is_idle())?;
        }
        demand(control::is_plainly_structured(cx) || control::control_flow(cx, index))?;
        (cx.function, cx.models) = (None, Models::default());
    }
    check_while(cx, &mut deferred, |_| true)?;
    if screened_uses != 0 && cx.global_uses.len() != screened_uses {
        cx.global_uses.sort_unstable_by_key(|used| (used.offset, used.variable));
    }
    demand(loans.is_empty() && !cx.has_errors())
}

#[inline(always)]
fn check_while(cx: &mut Context, deferred: &mut &[Deferred], test: impl Fn(&Deferred) -> bool) -> Option<()> {
    while let Some(&Deferred { offset, block }) = deferred.split_off_first_if(&test) {
        check_one(cx, offset, block)?;
    }
    Some(())
}

#[inline(never)]
fn check_one(cx: &mut Context, offset: Offset, block: BlockIndex) -> Option<()> {
    let inst = cx.module.inst(offset);
    cx.block = block;
    instructions::check(cx, inst.op, inst.words, offset);
    demand(!cx.has_errors())
}

trait SplitOffFirstIf<'a, T> {
    fn split_off_first_if(&mut self, test: impl FnOnce(&T) -> bool) -> Option<&'a T>;
}

impl<'a, T> SplitOffFirstIf<'a, T> for &'a [T] {
    #[inline(always)]
    fn split_off_first_if(&mut self, test: impl FnOnce(&T) -> bool) -> Option<&'a T> {
        self.first().is_some_and(test).then(|| self.split_off_first())?
    }
}

fn enter_function(cx: &mut Context, index: FunctionIndex) {
    let function = &cx.module.functions[index.0 as usize];
    (cx.function, cx.block, cx.models) = (Some(index), BlockIndex(function.blocks.start), cx.calls.models(index));
    cx.cfg.build(cx.module, function);
}

fn leave_function(cx: &mut Context) {
    let Some(index) = cx.function else { return };
    control::function(cx, index);
    (cx.function, cx.block, cx.models) = (None, BlockIndex::MODULE, Models::default());
}
