//! Variable pointers: logical pointers that are chosen at run time.
//!
//! What a pointer may point to flows along copies, choices, calls, and the variables that hold pointers. Each node
//! of that graph changes at most a few times, so the search is linear.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::facts::pointers::Chain;
use crate::facts::types::{Holds, is_block_array};
use crate::grammar::{Capability, Op, OpSet};
use crate::module::{Def, Id, Inst, Traits, Type};
use crate::report::Checked;
use crate::sorted::heap_sort;

/// A pointer, or the pointers that are kept where it points.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Node(u32);

impl Node {
    fn of(pointer: Def) -> Self {
        Self(2 * pointer.index() as u32)
    }

    fn behind(pointer: Def) -> Self {
        Self(2 * pointer.index() as u32 + 1)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Targets {
    is_variable: bool,
    /// An access chain into a matrix, or an untyped one to a matrix, that it may come from.
    matrix_part: Option<Id>,
    /// Up to two of the variables that it may point into.
    first: Option<Id>,
    second: Option<Id>,
}

impl Targets {
    fn join(self, other: Self) -> Self {
        let first = self.first.or(other.first);
        let second = [self.second, other.first, other.second].into_iter().flatten().find(|&id| Some(id) != first);
        Self {
            is_variable: self.is_variable || other.is_variable,
            matrix_part: self.matrix_part.or(other.matrix_part),
            first,
            second,
        }
    }
}

#[derive(Default)]
pub struct Flows {
    /// From and to.
    edges: Vec<(Node, Node)>,
    targets: Vec<Targets>,
    queue: Vec<Node>,
}

fn is_logical(def: Def) -> bool {
    def.ty().is_pointer() && def.ty().contains(Traits::POINTER)
}

impl Flows {
    fn at(&self, pointer: Def) -> Targets {
        self.targets[Node::of(pointer).0 as usize]
    }

    /// `to` may be `from`, so both see the same pointers behind them.
    fn alias(&mut self, from: Def, to: Def) {
        if is_logical(from) {
            let (behind, other) = (Node::behind(from), Node::behind(to));
            self.edges.extend([(Node::of(from), Node::of(to)), (behind, other), (other, behind)]);
        }
    }

    fn connect<'m>(&mut self, inst: Inst<'m>, function: Def<'m>) {
        let (result, arg) = (inst.result(), |index| inst.arg(index).def());
        match inst.op {
            Op::CopyObject | Op::Bitcast => self.alias(arg(0), result),
            Op::Select => inst.args(1).for_each(|choice| self.alias(choice.def(), result)),
            Op::Phi => inst.args(0).step_by(2).for_each(|choice| self.alias(choice.def(), result)),
            Op::ReturnValue => self.alias(arg(0), function),
            Op::FunctionCall => {
                self.alias(arg(0), result);
                let parameters = arg(0).inst().body().take_while(|parameter| parameter.op == Op::FunctionParameter);
                inst.args(1).zip(parameters).for_each(|(given, taken)| self.alias(given.def(), taken.result()));
            }
            Op::Load if is_logical(result) => self.edges.push((Node::behind(arg(0)), Node::of(result))),
            Op::Store if is_logical(arg(1)) => self.edges.push((Node::of(arg(1)), Node::behind(arg(0)))),
            Op::Variable if is_logical(arg(1)) => self.edges.push((Node::of(arg(1)), Node::behind(result))),
            Op::UntypedVariableKHR if is_logical(arg(2)) => self.edges.push((Node::of(arg(2)), Node::behind(result))),
            _ => Chain::of(inst).into_iter().for_each(|chain| self.alias(chain.base.def(), result)),
        }
    }

    pub fn check(&mut self, cx: &Context) {
        self.solve(cx);
        cx.insts().for_each(|inst| _ = result(cx, self, inst).and_then(|()| operand(cx, self, inst)));
    }

    fn solve(&mut self, cx: &Context) {
        self.edges.clear();
        self.targets.clear();
        self.targets.resize(2 * (cx.defs().len() + 1), Targets::default());
        let mut function = cx.def(Id(0));
        for inst in cx.insts() {
            function = if inst.op == Op::Function { inst.result() } else { function };
            self.connect(inst, function);
        }
        heap_sort(&mut self.edges);
        for def in cx.defs().filter(|&def| is_logical(def)) {
            let trail = cx.facts.pointers.of(def);
            let reaches_matrix = trail.is_in_matrix || trail.is_at_matrix && def.ty().pointee().is_none();
            self.targets[Node::of(def).0 as usize] = Targets {
                is_variable: def.op().is(OpSet::VARIABLE_POINTER_MAKERS),
                matrix_part: (reaches_matrix && def.op() != Op::CopyObject).then(|| def.id()),
                first: def.is_variable().then(|| def.id()),
                second: None,
            };
            self.queue.push(Node::of(def));
        }
        while let Some(from) = self.queue.pop() {
            let start = self.edges.partition_point(|edge| edge.0 < from);
            for &(_, to) in self.edges[start..].iter().take_while(|edge| edge.0 == from) {
                let joined = self.targets[to.0 as usize].join(self.targets[from.0 as usize]);
                if core::mem::replace(&mut self.targets[to.0 as usize], joined) != joined {
                    self.queue.push(to);
                }
            }
        }
    }
}

fn result(cx: &Context, flows: &Flows, inst: Inst) -> Checked {
    let (def, targets) = (inst.result(), flows.at(inst.result()));
    if !targets.is_variable || inst.op == Op::Function {
        return Ok(());
    }
    pointee(cx, inst, def, def.ty().element())?;
    if matches!(inst.op, Op::Select | Op::Phi) {
        let choices = inst.args(0).map(|choice| choice.def().data_type());
        choices.filter(|&data| is_block_array(data)).try_for_each(|data| pointee(cx, inst, def, data))?;
    }
    if let Some(chain) = targets.matrix_part {
        fault!("variable-pointer", inst, "the variable pointer {def} may point to a matrix, or into one")
            .help("choose between the loaded values instead")
            .see(cx.def(chain), "this reaches the matrix")
            .cause(chain)
            .emit()?;
    }
    if let (Some(first), Some(second), Op::Select | Op::Phi) = (targets.first, targets.second, inst.op)
        && !cx.has(Capability::VariablePointers)
    {
        let (first, second) = (cx.def(first), cx.def(second));
        fault!(
            "variable-pointer",
            inst,
            "{def} may point into {first} or {second}, which needs the VariablePointers capability"
        )
        .cause(0u8)
        .emit()?;
    }
    Ok(())
}

/// An untyped pointer gets its pointee from the instruction that uses it.
fn operand(cx: &Context, flows: &Flows, inst: Inst) -> Checked {
    let (pointer, data) = match (inst.op, Chain::of(inst)) {
        (Op::Load, _) => (inst.arg(0), inst.ty()),
        (Op::Store, _) => (inst.arg(0), inst.arg(1).ty()),
        (Op::ArrayLength | Op::UntypedArrayLengthKHR, _) => {
            let pointer = inst.arg(usize::from(inst.op != Op::ArrayLength));
            let is_fixed = !flows.at(pointer.def()).is_variable;
            ensure!(
                is_fixed,
                "variable-pointer",
                pointer,
                "{pointer} cannot be the variable pointer {}",
                pointer.def()
            );
            return Ok(());
        }
        (_, Some(chain)) => (chain.base, chain.start),
        _ => return Ok(()),
    };
    let is_untyped = pointer.ty().op() == Op::TypeUntypedPointerKHR;
    if is_untyped && flows.at(pointer.def()).is_variable { pointee(cx, inst, pointer.def(), data) } else { Ok(()) }
}

fn pointee(cx: &Context, inst: Inst, pointer: Def, data: Type) -> Checked {
    let what = match data.contains(Traits::MATRIX) {
        true => "a matrix",
        false if data.is_array() && cx.facts.types.holds(data, Holds::BLOCK_ARRAY) => "an array of blocks",
        false => return Ok(()),
    };
    fault!("variable-pointer", inst, "the variable pointer {pointer} points to {data}, which is or holds {what}")
        .cause(data.id())
        .emit()
}
