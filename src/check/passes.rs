//! The two ways through a module's instructions: all of them, or those that the screen has deferred.

use super::screen::{Agenda, Deferred, Loan};
use super::{Context, GlobalUse, control, demand, instructions};
use crate::grammar::{Models, Op};
use crate::module::{BlockIndex, Frames, FunctionIndex, Inst};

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
        let inst = Inst::new(cx.module, frame.words, frame.offset, frame.op);
        let _ = control::placement(cx, inst);
        let _ = instructions::check(cx, inst);
        if frame.op == Op::FunctionEnd {
            leave_function(cx);
        }
    }
    leave_function(cx);
    control::end_of_module(cx);
}

/// Fails on an error, and on a fault that only [`check_all`] would report.
pub fn check_deferred(cx: &mut Context, agenda: &Agenda) -> Option<()> {
    let (mut deferred, mut loans) = (agenda.deferred.iter().peekable(), agenda.loans.iter().peekable());
    let mut uses = &agenda.global_uses[..];
    for &index in &agenda.functions {
        let function = &cx.module.functions[index.0 as usize];
        while let Some(next) = deferred.next_if(|next| next.offset < function.offset) {
            check_one(cx, next, &mut uses)?;
        }
        enter_function(cx, index);
        // The parameters of a declaration have a scope, but no block.
        let end = BlockIndex(function.blocks.end.max(function.blocks.start + 1));
        while let Some(next) = deferred.next_if(|next| next.block != BlockIndex::MODULE && next.block < end) {
            check_one(cx, next, &mut uses)?;
        }
        while let Some(&Loan { home, user }) = loans.next_if(|loan| loan.user < end) {
            demand(cx.cfg.dominates(home, user) || cx.cfg.node(home).is_some() && !cx.cfg.is_reachable(user))?;
        }
        demand(control::is_plainly_structured(cx) || control::control_flow(cx, index))?;
        (cx.function, cx.models) = (None, Models::default());
    }
    deferred.try_for_each(|next| check_one(cx, next, &mut uses))?;
    cx.global_uses.extend_from_slice(uses);
    demand(loans.next().is_none() && !cx.has_errors())
}

/// First takes over the `uses` that come before it, which keeps all in module order.
#[inline(never)]
fn check_one(cx: &mut Context, deferred: &Deferred, uses: &mut &[GlobalUse]) -> Option<()> {
    let earlier = uses.iter().take_while(|used| used.offset < deferred.offset).count();
    cx.global_uses.extend_from_slice(uses.split_off(..earlier)?);
    cx.block = deferred.block;
    instructions::check(cx, cx.module.inst(deferred.offset)).ok()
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
