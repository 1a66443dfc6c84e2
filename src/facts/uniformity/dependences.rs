//! Draws the graph of dependences from the instructions and the control flow.
//!
//! The vertex of a variable stands for all that it ever holds, and that of a pointer for its address and what it points
//! to. So a load is an operation like any other, and a store is an edge to the variable.

use alloc::vec::Vec;

use super::control::{Control, Decider, Entry};
use super::graph::{Dependences, Divergence, StepKind, Vertex};
use super::sources::{self, Groups};
use crate::facts::flow::Node;
use crate::facts::pointers::Chain;
use crate::grammar::{Op, StorageClass};
use crate::module::{Arg, BlockIndex, Def, Function, Inst, Module};

/// The vertices of a block.
#[derive(Clone, Copy)]
enum Aspect {
    /// Whether an invocation comes to it.
    Reached,
    /// By which edge it comes, or from which iteration, among those that come.
    Joined,
}

/// What a function does with one of its variables or pointer parameters.
#[derive(Clone, Copy, Default)]
struct Local {
    /// A block that encloses all its reads.
    home: Option<Node>,
    is_written: bool,
}

#[derive(Default)]
pub struct Uniformity {
    graph: Dependences,
    control: Control,
    /// By [`Def::index`].
    locals: Vec<Local>,
}

/// Draws the edges of one function.
struct Drawer<'a> {
    module: &'a Module<'a>,
    graph: &'a mut Dependences,
    control: &'a Control,
    locals: &'a [Local],
}

/// That of a function stands for what it returns.
fn value(def: Def) -> Vertex {
    Vertex(def.index() as u32)
}

/// The first index of an access chain, as it is where the chain is computed.
fn first_index(chain: Def) -> Vertex {
    Vertex((value_count(chain.module) + chain.index()) as u32)
}

fn block_vertex(module: &Module, block: BlockIndex, aspect: Aspect) -> Vertex {
    Vertex(2 * (value_count(module) as u32 + block.0) + aspect as u32)
}

/// With one for the undefined ids.
fn value_count(module: &Module) -> usize {
    module.defs().len() + 1
}

/// The variable or parameter that an operand points into, if each invocation has its own.
fn own_memory(operand: Arg<'_>) -> Option<Def<'_>> {
    let is_own =
        matches!(operand.ty().storage()?, StorageClass::Function | StorageClass::Private | StorageClass::Output);
    is_own.then(|| operand.def().root())
}

fn derives_pointer(inst: Inst) -> bool {
    inst.result().is_defined() && inst.result().root() != inst.result()
}

fn may_write(inst: Inst, pointer: Arg) -> bool {
    match inst.op {
        Op::Load => false,
        Op::Store | Op::CopyMemory => pointer.place == inst.arg(0).place,
        _ => !derives_pointer(inst),
    }
}

fn may_read(inst: Inst, pointer: Arg) -> bool {
    !(derives_pointer(inst) || matches!(inst.op, Op::Store | Op::CopyMemory) && may_write(inst, pointer))
}

fn each_value<'m>(inst: Inst<'m>, mut visit: impl FnMut(Arg<'m>)) {
    let _ = inst.try_each_value(|operand| {
        visit(operand);
        Ok(())
    });
}

/// The instructions of a function that have an effect, each with its block.
fn instructions<'m>(module: &'m Module, function: &Function) -> impl Iterator<Item = (Node, Inst<'m>)> {
    let body = module.inst(function.offset).body().skip_while(|inst| inst.op != Op::Label);
    let numbered = body.scan(0, |labels: &mut Node, inst| {
        *labels += Node::from(inst.op == Op::Label);
        Some((*labels - 1, inst))
    });
    numbered.filter(|(_, inst)| inst.op != Op::Label && !inst.is_non_semantic())
}

impl Uniformity {
    /// The module must have no errors.
    pub fn build(&mut self, module: &Module) {
        self.graph.reset(2 * (value_count(module) + module.blocks.len()));
        self.locals.clear();
        self.locals.resize(value_count(module), Local::default());
        self.control.cfg.reset(module);
        for variable in module.globals() {
            self.graph.add_source(value(variable), sources::of_variable(variable), variable.offset());
        }
        for inst in module.functions.iter().flat_map(|function| instructions(module, function)).map(|(_, inst)| inst) {
            each_value(inst, |operand| {
                let written = own_memory(operand).filter(|_| may_write(inst, operand));
                written.into_iter().for_each(|memory| self.locals[memory.index()].is_written = true);
            });
        }
        for function in module.functions.iter().filter(|function| !function.blocks.is_empty()) {
            self.control.build(module, function);
            self.find_homes(module, function);
            let mut drawer = Drawer { module, graph: &mut self.graph, control: &self.control, locals: &self.locals };
            drawer.function(function);
        }
    }

    fn find_homes(&mut self, module: &Module, function: &Function) {
        let reachable = instructions(module, function).filter(|it| self.control.cfg.dominators.is_reachable(it.0));
        for (node, inst) in reachable {
            each_value(inst, |operand| {
                if let Some(memory) = own_memory(operand).filter(|_| may_read(inst, operand)) {
                    let home = &mut self.locals[memory.index()].home;
                    let is_local = memory.is_variable() && memory.global_index().is_none();
                    *home = is_local.then(|| home.map_or(node, |home| self.control.enclosing(home, node)));
                }
            });
        }
    }

    /// Makes the next answers hold for one kind of group.
    pub fn search(&mut self, group: Groups) {
        self.graph.search(group);
    }

    /// Why the first index of an access chain may differ.
    pub fn of_first_index(&self, chain: Def) -> Option<Divergence<'_>> {
        self.graph.divergence(first_index(chain))
    }

    /// Why only some invocations of a group may come to a block.
    pub fn of_block(&self, module: &Module, block: BlockIndex) -> Option<Divergence<'_>> {
        self.graph.divergence(block_vertex(module, block, Aspect::Reached))
    }
}

impl Drawer<'_> {
    fn function(&mut self, function: &Function) {
        let tree = &self.control.cfg.dominators;
        tree.top_down().for_each(|node| self.block(node));
        let reachable = || instructions(self.module, function).filter(|&(node, _)| tree.is_reachable(node));
        let has_many_results = reachable().filter(|(_, inst)| inst.op == Op::ReturnValue).nth(1).is_some();
        let returned = value(self.module.def(function.id));
        for (node, inst) in reachable() {
            match inst.op {
                Op::ReturnValue => {
                    self.operand(node, inst.arg(0), returned, StepKind::Plain);
                    if has_many_results {
                        self.deciders(node, 0, returned);
                    }
                }
                Op::FunctionCall => self.call(node, inst),
                _ => self.operation(node, inst),
            }
        }
    }

    fn vertex(&self, node: Node, aspect: Aspect) -> Vertex {
        block_vertex(self.module, self.control.cfg.block(node), aspect)
    }

    fn block(&mut self, node: Node) {
        let (control, reached, joined) =
            (self.control, self.vertex(node, Aspect::Reached), self.vertex(node, Aspect::Joined));
        match control.entry(node) {
            Entry::With(earlier) => self.graph.link(self.vertex(earlier, Aspect::Reached), reached),
            Entry::AfterLoop(header) => control.parents(header).for_each(|parent| self.edge_from(parent, reached)),
            Entry::Apart => control.parents(node).for_each(|parent| self.edge_from(parent, reached)),
        }
        control.latches(node).for_each(|latch| self.edge_from(latch, reached));
        let ended_loop = control.ended_loop(node);
        if let Some(home) = ended_loop.or(control.cfg.dominators.immediate(node))
            && (ended_loop.is_some() || control.parents(node).nth(1).is_some())
        {
            for parent in control.parents(node) {
                self.branch(parent, joined);
                self.deciders(parent, home, joined);
            }
        }
    }

    fn edge_from(&mut self, parent: Node, to: Vertex) {
        self.graph.link(self.vertex(parent, Aspect::Reached), to);
        self.branch(parent, to);
    }

    /// Makes `to` depend on the condition of a block's terminator, if that has a choice.
    fn branch(&mut self, node: Node, to: Vertex) {
        if self.control.cfg.successors.edges(node).len() > 1 {
            self.operand(node, self.control.cfg.terminator(self.module, node).arg(0), to, StepKind::Branch);
        }
    }

    fn decider(&mut self, decider: Decider, to: Vertex) {
        match decider {
            Decider::Branch(node) => self.branch(node, to),
            Decider::LoopExit(merge) => self.graph.link(self.vertex(merge, Aspect::Joined), to),
            Decider::Everything(node) => self.graph.link(self.vertex(node, Aspect::Reached), to),
        }
    }

    fn deciders(&mut self, node: Node, home: Node, to: Vertex) {
        self.control.deciders(node, home, |decider| self.decider(decider, to));
    }

    /// A value from within a loop also depends on the iteration in which each invocation has left that.
    fn operand(&mut self, node: Node, operand: Arg, to: Vertex, kind: StepKind) {
        self.graph.link_by(value(operand.def()), to, kind, operand.inst.offset);
        let Some(origin) = self.control.cfg.node(operand.def().block()) else { return };
        for merge in self.control.loops_left(origin, node) {
            self.graph.link_by(self.vertex(merge, Aspect::Joined), to, kind, operand.inst.offset);
        }
    }

    fn operation(&mut self, node: Node, inst: Inst) {
        let result = value(inst.result());
        self.graph.add_source(result, sources::of_result(inst), inst.offset);
        self.graph.guarantee(result, sources::guaranteed(inst));
        if inst.op == Op::Phi {
            self.graph.link(self.vertex(node, Aspect::Joined), result);
        }
        if let Some(chain) = Chain::of(inst) {
            self.operand(node, chain.indexes, first_index(inst.result()), StepKind::Plain);
        }
        let mut written = None;
        each_value(inst, |operand| {
            self.operand(node, operand, result, StepKind::Plain);
            written = written.or(own_memory(operand).filter(|_| may_write(inst, operand)));
        });
        if let Some(memory) = written {
            each_value(inst, |operand| self.operand(node, operand, value(memory), store_into(memory)));
            self.write(node, inst, memory);
        }
    }

    /// What memory holds depends on who has written it.
    fn write(&mut self, node: Node, inst: Inst, memory: Def) {
        let (to, home) = (value(memory), self.locals[memory.index()].home);
        match memory.global_index() {
            Some(_) => self.graph.link_by(self.vertex(node, Aspect::Reached), to, StepKind::GlobalStore, inst.offset),
            None => self.deciders(node, home.unwrap_or(0), to),
        }
    }

    /// Its result, and all that it writes through pointers, are taken to depend on every argument.
    fn call(&mut self, node: Node, inst: Inst) {
        let (callee, result) = (inst.arg(0).def(), value(inst.result()));
        let Some(function) = callee.as_function().map(|index| &self.module.functions[index.0 as usize]) else { return };
        if !function.blocks.is_empty() {
            let start = block_vertex(self.module, BlockIndex(function.blocks.start), Aspect::Reached);
            self.graph.link_by(self.vertex(node, Aspect::Reached), start, StepKind::Call, inst.offset);
        }
        self.graph.guarantee(result, sources::guaranteed(inst));
        self.graph.link_by(value(callee), result, StepKind::Return, inst.offset);
        let parameters = callee.module.defs_after(callee).take_while(|def| def.op() == Op::FunctionParameter);
        for (argument, parameter) in inst.args(1).zip(parameters) {
            self.operand(node, argument, result, StepKind::Plain);
            self.operand(node, argument, value(parameter), StepKind::Call);
            if let Some(memory) = own_memory(argument).filter(|_| self.locals[parameter.index()].is_written) {
                self.graph.link_by(value(parameter), value(memory), StepKind::Return, inst.offset);
                self.graph.link_by(result, value(memory), store_into(memory), inst.offset);
                self.write(node, inst, memory);
            }
        }
    }
}

fn store_into(memory: Def) -> StepKind {
    if memory.global_index().is_some() { StepKind::GlobalStore } else { StepKind::Store }
}
