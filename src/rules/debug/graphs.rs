//! NonSemantic.Graph.DebugInfo.

use crate::engine::Context;
use crate::grammar::Op;
use crate::module::{Inst, Offset};
use crate::report::Checked;

/// The instructions of an operation lie within its graph.
pub fn operation<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (module, ends) = (cx.module, &mut cx.scratch.graph_ends);
    if ends.is_empty() {
        ends.extend(module.insts().filter(|inst| inst.op == Op::GraphEndARM).map(|end| end.offset));
        // Stands for the end of a graph that has none.
        ends.push(Offset(u32::MAX));
    }
    let graph = inst.arg(0).def().inst().arg(0).def();
    let end = ends.get(ends.partition_point(|&end| end < graph.offset()));
    inst.args(2).try_for_each(|arg| {
        let is_within = graph.offset() < arg.def().offset() && end.is_some_and(|&end| arg.def().offset() < end);
        ensure!(is_within, "debug-operand", arg, "{arg} is {}, which is not defined in the graph {graph}", arg.def());
        Ok(())
    })
}

/// An index picks a tensor out of a composite, and only there.
pub fn tensor<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (tensor, has_index) = (inst.arg(0), inst.arg(2).present().is_some());
    if tensor.ty().op() == Op::TypeTensorARM {
        ensure!(
            !has_index,
            "debug-operand",
            inst.arg(2),
            "{inst} has an Index, but {} is a single tensor",
            tensor.def()
        );
    } else {
        ensure!(has_index, "debug-operand", inst, "{inst} needs an Index to pick a tensor from {}", tensor.def());
    }
    Ok(())
}
