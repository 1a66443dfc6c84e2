//! The dataflow graphs of SPV_ARM_graph.

use crate::engine::Context;
use crate::grammar::{Op, StorageClass};
use crate::module::{Inst, Offset, Type};
use crate::report::{Checked, Cite, Reported};
use crate::rules::scratch::PortUse;
use crate::sorted::{heap_sort, sort_instructions};
use crate::wording::count;

pub fn graph_type<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (inputs, ports) = (inst.arg(0).word() as usize, inst.args(1).len());
    let (listed, declared) = (count(ports, "type"), count(inputs, "input"));
    ensure!(inputs < ports, "graph-type", inst.arg(0), "{inst} lists {listed}, too few for {declared} and an output");
    Ok(())
}

pub fn constant<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    cx.scratch.graphs.constants.push((inst.arg(0).word(), inst.offset));
    Ok(())
}

/// The OpTypeGraphARM of a graph, unless that has drawn an error.
fn signature(graph: Inst<'_>) -> Option<Inst<'_>> {
    Some(graph.ty()).filter(|ty| ty.op() == Op::TypeGraphARM && !ty.is_suspect()).map(Type::inst)
}

pub fn entry_point<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    cx.scratch.graphs.entry_points.push(inst.offset);
    let (cite, graph, interface) = (rule!("graph-entry-point"), inst.arg(0), inst.arg(1).after_text().rest());
    graph.must_be(graph.def().op() == Op::GraphARM, "an OpGraphARM", cite)?;
    let Some(ports) = signature(graph.def().inst()).map(|signature| signature.args(1)) else { return Ok(()) };
    let (listed, needed) = (count(interface.len(), "variable"), ports.len());
    ensure!(
        interface.len() == needed,
        cite,
        inst,
        "{inst} lists {listed}, but {} has {needed} inputs and outputs",
        graph.def()
    );
    for (variable, port) in interface.zip(ports.map(|port| port.as_type())) {
        let is_uniform = variable.ty().storage() == Some(StorageClass::UniformConstant);
        let fits = variable.def().op() == Op::Variable && is_uniform && variable.ty().pointee() == Some(port);
        variable.must_be(fits, text!("a UniformConstant variable that holds {port}"), cite)?;
    }
    Ok(())
}

pub fn input<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    match selected_port(cx, inst, rule!("graph-port" @ 9931))? {
        Some(ty) => inst.result_type().must_be(inst.ty() == ty, text!("{ty}, like the input"), rule!("graph-port")),
        None => Ok(()),
    }
}

pub fn output<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let value = inst.arg(0);
    match selected_port(cx, inst, rule!("graph-port" @ 9932))? {
        Some(ty) => value.must_be(value.ty() == ty, text!("{ty}, like the output"), rule!("graph-port")),
        None => Ok(()),
    }
}

/// Checks the indexes of an input or output instruction, and gives the type that they select if that is known.
fn selected_port<'m>(cx: &mut Context<'m>, inst: Inst<'m>, constancy: Cite) -> Result<Option<Type<'m>>, Reported> {
    let is_input = inst.op == Op::GraphInputARM;
    let (index, noun) = if is_input { (inst.arg(0), "input") } else { (inst.arg(1), "output") };
    if cx.is_vulkan() {
        index.rest().try_for_each(|index| index.must_be(index.def().is_constant(), "a constant", constancy))?;
    }
    let graph = cx.scratch.layout.graphs.open().unwrap_or_default();
    let signature = signature(cx.module.inst(graph));
    let (Some(signature), Some(number)) = (signature, index.integer()) else { return Ok(None) };
    let (inputs, ports) = (signature.arg(0).word() as usize, signature.args(1).len());
    let mut own = if is_input { 0..inputs } else { inputs..ports };
    let available = count(own.len(), noun);
    let Some(port) = own.nth(number as usize) else {
        return fault!("graph-port", index, "{inst} names {noun} {number}, but the graph has {available}")
            .emit()
            .map(|()| None);
    };
    let (mut ty, element) = (signature.arg(1 + port).as_type(), index.plus(1).present());
    if let Some(element) = element {
        ensure!(ty.is_array(), "graph-port", element, "{inst} names an element, but {noun} {number} is {ty}");
        if let (Some(value), Some(length)) = (element.integer(), ty.count()) {
            ensure!(value < length.into(), "graph-port", element, "{inst} names element {value} of {ty}");
        }
        ty = ty.element();
    }
    if element.is_none_or(|element| element.integer().is_some()) {
        let element = element.and_then(|element| element.integer());
        cx.scratch.graphs.uses.push(PortUse { graph, port, element, offset: inst.offset });
    }
    Ok(Some(ty))
}

pub fn finish(cx: &mut Context) {
    let (module, graphs) = (cx.module, &mut cx.scratch.graphs);
    if graphs.entry_points.is_empty() && !module.has_errors() {
        let _ = fault!("graph-entry-point", module, "the capability GraphARM needs an OpGraphEntryPointARM").emit();
    }
    let repeated = |cite: Cite, first: Offset, second: Offset, what: &str| {
        let (first, second) = (module.inst(first.min(second)), module.inst(first.max(second)));
        let _ =
            fault!(cite, second, "{second} has the same {what} as an earlier one").see(first, "the earlier one").emit();
    };
    heap_sort(&mut graphs.constants);
    for pair in graphs.constants.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        repeated(rule!("graph-constant-id"), pair[0].1, pair[1].1, "GraphConstantID");
    }
    let name = |&offset: &Offset| module.inst(offset).arg(1).text().bytes();
    sort_instructions(&mut graphs.entry_points, &|first, second| name(&first).cmp(name(&second)));
    for pair in graphs.entry_points.windows(2).filter(|pair| name(&pair[0]).eq(name(&pair[1]))) {
        repeated(rule!("graph-entry-point"), pair[0], pair[1], "name");
    }
    heap_sort(&mut graphs.uses);
    for pair in graphs.uses.windows(2).filter(|pair| (pair[0].graph, pair[0].port) == (pair[1].graph, pair[1].port)) {
        if pair[0].element.is_none() || pair[0].element == pair[1].element {
            repeated(rule!("graph-port"), pair[0].offset, pair[1].offset, "index");
        }
    }
}
