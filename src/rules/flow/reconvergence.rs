//! SPV_KHR_maximal_reconvergence.

use super::blocks::Flow;
use crate::engine::Context;
use crate::grammar::{ExecutionMode, Extension, Op};
use crate::module::{EntryPoint, FunctionIndex, Inst};
use crate::report::{Checked, Finding};

fn reconverges(entry: EntryPoint) -> bool {
    entry.has_mode(ExecutionMode::MaximallyReconvergesKHR)
}

/// Demands that paths join only where a construct says so.
pub fn joins(cx: &Context, flow: Flow, function: FunctionIndex) {
    if !cx.has_extension(Extension::SPV_KHR_maximal_reconvergence) || cx.reaching_entry(function, reconverges).is_none()
    {
        return;
    }
    let report = |fault: Finding<'_>| _ = cx.with_entry_path(fault, function, reconverges).emit();
    for node in flow.cfg.nodes() {
        let (role, block, branch) = (flow.structure.role(node), flow.label(node), flow.terminator(node));
        if branch.op == Op::BranchConditional && branch.arg(1).id() == branch.arg(2).id() {
            report(fault!(
                "maximal-reconvergence",
                branch.arg(2),
                "under MaximallyReconvergesKHR the two labels of {branch} must differ"
            ));
        }
        let may_join =
            role.is_loop_header() || role.merge_of.get().is_some() || role.is_continue_target || role.is_switch_target;
        if let &[first, .., last] = flow.cfg.predecessors.edges(node)
            && first != last
            && !may_join
        {
            report(
                fault!(
                    "maximal-reconvergence",
                    block,
                    "under MaximallyReconvergesKHR paths cannot join at {block}, which no construct declares"
                )
                .see(flow.terminator(first), "one path comes from here")
                .see(flow.terminator(last), "another comes from here"),
            );
        }
    }
}

/// An instruction that may move an invocation to another subgroup.
pub fn repack<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(function) = cx.function.filter(|&function| cx.reaching_entry(function, reconverges).is_some()) else {
        return Ok(());
    };
    let message = text!("{inst} may regroup invocations, which MaximallyReconvergesKHR forbids");
    let fault = Finding::new(rule!("reconvergence-repack" @ 9565), inst.into(), &message);
    cx.with_entry_path(fault, function, reconverges).emit()
}
