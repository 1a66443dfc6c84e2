//! Where each instruction may stand: in a section of the module, or in a part of a function or of a block.

use super::graph;
use super::sections::{Section, Sections};
use crate::check::Context;
use crate::grammar::{Entry, ExtSet, Op, OpSet, StorageClass};
use crate::module::{Checked, Function, Inst, Module, Offset};

/// Where the next instruction falls within a function.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Outside,
    Parameters,
    /// At the start of the first block.
    Variables,
    /// At the start of another block.
    Phis,
    Body,
    BetweenBlocks,
}

#[derive(Default)]
pub struct Layout {
    sections: Sections,
    place: Place,
    /// The latest OpFunction, OpLabel or terminator.
    landmark: Offset,
    /// The first instruction of the block's body.
    body: Offset,
    /// Whether the current function's blocks are too malformed to judge their structure.
    pub has_broken_block: bool,
    /// Whether an error has been reported for a terminator outside any block.
    has_stray_terminator: bool,
}

/// Checks where an instruction stands. It runs first, for every instruction.
pub fn placement<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(entry) = inst.op.entry() else { return Ok(()) };
    let layout = &mut cx.scratch.control.layout;
    if let Some(section) = Section::of(inst.op) {
        return layout.sections.enter(section, inst);
    }
    if layout.place != Place::Outside {
        return if layout.follows(inst, entry) { Ok(()) } else { layout.in_function(inst) };
    }
    match inst.op {
        Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::PoisonKHR | Op::ConstantPipeStorage => {
            layout.sections.enter(Section::Globals, inst)
        }
        Op::Function => layout.open_function(inst),
        Op::Line | Op::NoLine => layout.sections.pass_preamble(inst),
        // SPV_INTEL_memory_access_aliasing gives its declarations no section. Those before the decorations are closed.
        Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
            layout.sections.enter(layout.sections.current.max(Section::Decorations), inst)
        }
        _ if inst.is_non_semantic() || is_early_debug_info(inst) => layout.sections.pass_preamble(inst),
        _ if layout.sections.current == Section::Graphs || entry.class() == Some("Graph") => {
            layout.sections.enter(Section::Graphs, inst)?;
            graph::placement(cx, inst)
        }
        _ => fault!("outside-block", inst, "{inst} must be inside a function").cause(layout.landmark.0).emit(),
    }
}

/// Whether it is of a set of debug information that predates the `NonSemantic.` ones, and may stand where OpLine may.
#[inline(always)]
pub fn is_early_debug_info(inst: Inst) -> bool {
    matches!(inst.extended(), Some((ExtSet::DebugInfo | ExtSet::OpenClDebug, _)))
}

/// What may follow a merge instruction.
#[inline(always)]
fn branches_after(op: Op) -> Option<[Op; 2]> {
    match op {
        Op::SelectionMerge => Some([Op::BranchConditional, Op::Switch]),
        Op::LoopMerge => Some([Op::Branch, Op::BranchConditional]),
        _ => None,
    }
}

impl Function {
    /// Whether it has no body: not even instructions that lack their OpLabel.
    #[inline]
    pub(crate) fn is_declaration(&self, module: &Module) -> bool {
        let is_heading = |inst: &Inst| {
            matches!(
                inst.op,
                Op::FunctionParameter | Op::Line | Op::NoLine | Op::ExtInst | Op::ExtInstWithForwardRefsKHR
            )
        };
        let first_in_body = || module.insts_from(self.offset).skip(1).find(|inst| !is_heading(inst));
        self.blocks.is_empty() && first_in_body().is_none_or(|inst| inst.op == Op::FunctionEnd)
    }
}

impl Layout {
    fn open_function(&mut self, inst: Inst) -> Checked {
        (self.place, self.landmark) = (Place::Parameters, inst.offset);
        (self.has_broken_block, self.has_stray_terminator) = (false, false);
        let function = inst.result().as_function().and_then(|index| inst.module.functions.get(index.0 as usize));
        let is_declaration =
            function.is_some_and(|function| function.offset == inst.offset && function.is_declaration(inst.module));
        self.sections.enter(if is_declaration { Section::Declarations } else { Section::Definitions }, inst)
    }

    /// Within a function, goes on to an instruction that is in its place, and returns whether it is.
    fn follows(&mut self, inst: Inst, entry: &Entry) -> bool {
        match (inst.op, self.place) {
            (Op::Function, _) => return false,
            (Op::Line | Op::NoLine, _) | (Op::FunctionParameter, Place::Parameters) | (Op::Phi, Place::Phis) => {}
            (Op::Variable | Op::UntypedVariableKHR, Place::Variables) => {}
            (Op::Label | Op::FunctionEnd, Place::Parameters | Place::BetweenBlocks) => self.pass_landmark(inst),
            (Op::Label | Op::FunctionEnd | Op::FunctionParameter | Op::Phi, _) => return false,
            (Op::Variable | Op::UntypedVariableKHR, _) | (_, Place::Parameters | Place::BetweenBlocks) => return false,
            _ if entry.is(OpSet::TERMINATORS) => (self.place, self.landmark) = (Place::BetweenBlocks, inst.offset),
            _ if self.place != Place::Body && is_early_debug_info(inst) => {}
            _ => {
                if self.place != Place::Body {
                    (self.place, self.body) = (Place::Body, inst.offset);
                }
                return match branches_after(inst.op) {
                    Some(branches) => branches.contains(&inst.next().op),
                    None => !entry.is(OpSet::GRAPH_PARTS),
                };
            }
        }
        true
    }

    /// An OpLabel or an OpFunctionEnd.
    fn pass_landmark(&mut self, inst: Inst) {
        self.place = match (inst.op, self.place) {
            (Op::FunctionEnd, _) => Place::Outside,
            (_, Place::Parameters) => Place::Variables,
            _ => Place::Phis,
        };
        (self.landmark, self.body) = (inst.offset, Offset::NONE);
    }

    /// An instruction within a function that [`Self::follows`] has refused.
    #[cold]
    fn in_function(&mut self, inst: Inst) -> Checked {
        match inst.op {
            Op::Label | Op::FunctionEnd => {
                let ended = self.end_block(inst);
                self.pass_landmark(inst);
                ended
            }
            Op::Function => {
                let _ = self.open_function(inst);
                fault!("function-layout", inst, "{} starts inside another function", inst.result())
                    .help("end the function before it with OpFunctionEnd")
                    .emit()
            }
            Op::FunctionParameter => {
                fault!("function-layout", inst, "{inst} must come before the function's first block").emit()
            }
            // A scope or a line may be set just before a block starts.
            _ if is_early_debug_info(inst) => Ok(()),
            _ if matches!(inst.extended(), Some((ExtSet::ShaderDebug100 | ExtSet::ShaderDebug, _))) => Ok(()),
            _ if !self.is_in_block() => self.outside_block(inst),
            Op::Phi => self.not_at_start(inst, "a block other than the function's first"),
            // Another storage class is a fault of the variable itself.
            Op::Variable | Op::UntypedVariableKHR => match StorageClass(inst.arg(0).word()) {
                StorageClass::Function => self.not_at_start(inst, "the function's first block"),
                _ => Ok(()),
            },
            op => match branches_after(op) {
                Some(branches) => self.before_branch(inst, branches),
                None => fault!("graph-layout", inst, "{inst} cannot be inside a function").emit(),
            },
        }
    }

    fn is_in_block(&self) -> bool {
        matches!(self.place, Place::Variables | Place::Phis | Place::Body)
    }

    fn end_block(&self, next: Inst) -> Checked {
        // A terminator that stood too early and a label that is written twice have their own errors.
        if self.has_stray_terminator || next.op == Op::Label && next.result().offset() != next.offset {
            return Ok(());
        }
        let label = next.module.inst(self.landmark);
        fault!("unterminated-block", next, "the block {} has no terminator before this {next}", label.result())
            .see(label, "the block starts here")
            .help("end it with a branch, OpReturn or OpUnreachable")
            .emit()
    }

    #[cold]
    fn outside_block(&mut self, inst: Inst) -> Checked {
        self.has_broken_block = true;
        self.has_stray_terminator |= inst.is(OpSet::TERMINATORS);
        let landmark = inst.module.inst(self.landmark);
        let is_first = self.place == Place::Parameters;
        let place = if is_first { "before the function's first OpLabel" } else { "after the end of a block" };
        fault!("outside-block", inst, "{inst} must be in a block, but it comes {place}")
            .see(landmark, if is_first { "the function starts here" } else { "this ends the block" })
            .help("start a block with OpLabel")
            .cause(self.landmark.0)
            .emit()
    }

    #[cold]
    fn not_at_start(&self, inst: Inst, block: &str) -> Checked {
        fault!("position-in-block", inst, "{inst} must be at the start of {block}")
            .see(inst.module.inst(self.body), "the body of its block starts here")
            .cause(self.landmark.0)
            .emit()
    }

    fn before_branch(&mut self, merge: Inst, [first, second]: [Op; 2]) -> Checked {
        let next = merge.next();
        // A missing terminator has its own rule.
        if next.op == Op::Label || next.words.is_empty() {
            return Ok(());
        }
        self.has_broken_block = true;
        fault!("position-in-block", merge, "{merge} must come just before {first} or {second}, but {next} follows it")
            .emit()
    }
}

pub fn end_of_module(cx: &Context) {
    let layout = &cx.scratch.control.layout;
    layout.sections.finish(cx.module);
    if let Some(function) = cx.functions.last().filter(|_| layout.place != Place::Outside) {
        let start = cx.inst(function.offset);
        let _ = fault!("function-layout", start, "the module ends inside the function {}", start.result())
            .help("end the function with OpFunctionEnd")
            .emit();
    }
}
