//! Where each instruction may stand: in a section of the module, or in a part of a function or of a block.

use super::graphs::GraphPlace;
use super::sections::{Section, Sections};
use crate::grammar::{Capability, ExtSet, Op, OpSet, StorageClass};
use crate::module::{Function, Inst, Module, Offset};
use crate::report::Checked;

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
    pub graphs: GraphPlace,
    place: Place,
    /// The bit of the section or the place that the last instruction has left.
    spot: Spots,
    /// The latest OpFunction, OpLabel or terminator.
    landmark: Offset,
    /// The first instruction of the block's body.
    body: Offset,
    /// Whether the current function's blocks are too malformed to judge their structure.
    pub has_broken_block: bool,
    /// Whether an error has been reported for a terminator outside any block.
    has_stray_terminator: bool,
}

/// A bit for each section up to the types, and for each of four places in a function.
type Spots = u16;

impl Place {
    const fn spot(self, section: Section) -> Spots {
        match self {
            Self::Outside if section as u8 <= Section::Globals as u8 && !section.is_single() => 1 << section as u8,
            Self::Outside | Self::BetweenBlocks => 0,
            within => 1 << (Section::Globals as u8 + within as u8),
        }
    }
}

/// Where an instruction can stand without changing what may follow it.
const fn spots(op: Op) -> Spots {
    const GLOBALS: Spots = Place::Outside.spot(Section::Globals);
    const fn of(place: Place) -> Spots {
        place.spot(Section::Definitions)
    }
    if let Some(section) = Section::holding(op) {
        return Place::Outside.spot(section);
    }
    match op {
        Op::Variable | Op::UntypedVariableKHR => GLOBALS | of(Place::Variables),
        Op::Undef | Op::PoisonKHR | Op::ConstantPipeStorage => GLOBALS | of(Place::Body),
        Op::Line | Op::NoLine => {
            GLOBALS | of(Place::Parameters) | of(Place::Variables) | of(Place::Phis) | of(Place::Body)
        }
        Op::FunctionParameter => of(Place::Parameters),
        Op::Phi => of(Place::Phis),
        Op::Function | Op::FunctionEnd | Op::Label | Op::SelectionMerge | Op::LoopMerge => 0,
        _ if op.is(OpSet::TERMINATORS) || op.is(OpSet::GRAPH_PARTS) => 0,
        _ => of(Place::Body),
    }
}

/// Whether it is of a set of debug information that predates the `NonSemantic.` ones, and may stand where OpLine may.
#[inline]
fn is_early_debug_info(inst: Inst) -> bool {
    matches!(inst.extended(), Some((ExtSet::DebugInfo | ExtSet::OpenClDebug, _)))
}

/// What may follow a merge instruction.
#[inline]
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
    /// Whether an instruction is in its place and changes nothing. Any other goes to [`Self::take`].
    #[inline]
    pub fn goes_on_with(&self, op: Op) -> bool {
        static SPOTS: [Spots; Op::LIMIT] = by_opcode!(spots);
        SPOTS.get(usize::from(op.0)).is_some_and(|spots| spots & self.spot != 0)
    }

    #[inline(always)]
    pub fn take(&mut self, inst: Inst) -> Checked {
        let outcome = match Section::of(inst.op) {
            Some(section) => self.sections.enter(section, inst),
            None if inst.op.entry().is_none() => Ok(()),
            None if self.place == Place::Outside => self.outside_functions(inst.whole()),
            None if self.follows(inst) => Ok(()),
            None => self.in_function(inst.whole()),
        };
        self.spot = self.place.spot(self.sections.current);
        outcome
    }

    fn outside_functions(&mut self, inst: Inst) -> Checked {
        let current = self.sections.current;
        let section = match inst.op {
            Op::Function => self.open_function(inst),
            Op::Line | Op::NoLine => current.max(Section::Globals),
            op if spots(op) & Place::Outside.spot(Section::Globals) != 0 => Section::Globals,
            // SPV_INTEL_memory_access_aliasing gives these no section, so they may come from the decorations on.
            Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
                current.max(Section::Decorations)
            }
            _ if inst.is_non_semantic() || is_early_debug_info(inst) => current.max(Section::Globals),
            _ if current == Section::Graphs || inst.is(OpSet::GRAPH_PARTS) => {
                self.sections.enter(Section::Graphs, inst)?;
                return self.graphs.take(inst);
            }
            _ => {
                return fault!("outside-block", inst, "{inst} must be inside a function").cause(self.landmark.0).emit();
            }
        };
        self.sections.enter(section, inst)
    }

    pub fn finish(&self, module: &Module) {
        self.sections.finish(module);
        if let Some(function) = module.functions.last().filter(|_| self.place != Place::Outside) {
            let start = module.inst(function.offset);
            let _ = fault!("function-layout", start, "the module ends inside the function {}", start.result())
                .help("end the function with OpFunctionEnd")
                .emit();
        }
        if let Some(graph) = self.graphs.open().filter(|_| module.has(Capability::GraphARM)) {
            let _ =
                fault!("graph-layout", module.inst(graph), "the module ends before this graph's OpGraphEndARM").emit();
        }
    }

    /// Returns its section.
    fn open_function(&mut self, inst: Inst) -> Section {
        (self.place, self.landmark) = (Place::Parameters, inst.offset);
        (self.has_broken_block, self.has_stray_terminator) = (false, false);
        let function = inst.result().as_function().and_then(|index| inst.module.functions.get(index.0 as usize));
        let is_declaration =
            function.is_some_and(|function| function.offset == inst.offset && function.is_declaration(inst.module));
        if is_declaration { Section::Declarations } else { Section::Definitions }
    }

    /// Within a function, goes on to an instruction that is in its place, and returns whether it is.
    #[inline(always)]
    fn follows(&mut self, inst: Inst) -> bool {
        match (inst.op, self.place) {
            (Op::Function, _) => return false,
            (Op::Line | Op::NoLine, _) => {}
            (Op::Label | Op::FunctionEnd, Place::Parameters | Place::BetweenBlocks) => self.pass_landmark(inst),
            (Op::Label | Op::FunctionEnd | Op::FunctionParameter | Op::Phi, _) => return false,
            (Op::Variable | Op::UntypedVariableKHR, _) | (_, Place::Parameters | Place::BetweenBlocks) => return false,
            _ if inst.is(OpSet::TERMINATORS) => (self.place, self.landmark) = (Place::BetweenBlocks, inst.offset),
            _ if self.place != Place::Body && is_early_debug_info(inst) => {}
            _ => {
                if self.place != Place::Body {
                    (self.place, self.body) = (Place::Body, inst.offset);
                }
                return match branches_after(inst.op) {
                    Some(branches) => branches.contains(&inst.next().op),
                    None => !inst.is(OpSet::GRAPH_PARTS),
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
                let section = self.open_function(inst);
                let _ = self.sections.enter(section, inst);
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
