//! Where each instruction may stand: the sections of a module, and the parts of a function and of a block.

use core::fmt;

use super::graph;
use crate::check::Context;
use crate::grammar::{Capability, Entry, ExtSet, Op, OpSet, StorageClass};
use crate::module::{Checked, Inst, Module, Offset};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    #[default]
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    SamplerAddressing,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Decorations,
    Globals,
    Declarations,
    Definitions,
    Graphs,
}

impl Section {
    /// The one section that can hold an instruction, if there is only one.
    fn of(op: Op, entry: &Entry) -> Option<Self> {
        Some(match op {
            _ if entry.is(OpSet::GLOBAL_DECLARATIONS) => Self::Globals,
            _ if entry.is(OpSet::ANNOTATIONS) => Self::Decorations,
            Op::DecorationGroup => Self::Decorations,
            Op::Name | Op::MemberName => Self::Names,
            Op::Capability | Op::ConditionalCapabilityINTEL => Self::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel => Self::MemoryModel,
            Op::SamplerImageAddressingModeNV => Self::SamplerAddressing,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::Modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::ModuleProcessed => Self::Processes,
            _ => return None,
        })
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Capabilities => "the capabilities",
            Self::Extensions => "the extensions",
            Self::Imports => "the imports of instruction sets",
            Self::MemoryModel => "the memory model",
            Self::SamplerAddressing => "the sampler addressing mode",
            Self::EntryPoints => "the entry points",
            Self::Modes => "the execution modes",
            Self::Sources => "the strings and sources",
            Self::Names => "the names",
            Self::Processes => "the OpModuleProcessed instructions",
            Self::Decorations => "the decorations",
            Self::Globals => "the types, constants and global variables",
            Self::Declarations => "the function declarations",
            Self::Definitions => "the function definitions",
            Self::Graphs => "the graphs",
        })
    }
}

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
    section: Section,
    /// By section: its first instruction.
    starts: [Offset; Section::Graphs as usize + 1],
    place: Place,
    /// The latest OpFunction, OpLabel or terminator.
    landmark: Offset,
    /// The first instruction of the block's body.
    body: Offset,
    /// Whether the current function's blocks are too malformed to judge their structure.
    pub has_broken_block: bool,
}

/// Checks where an instruction stands. It runs first, for every instruction.
#[inline(always)]
pub fn placement<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) {
    if cx.scratch.control.layout.place != Place::Body || entry.is(OpSet::PLACED) {
        let _ = place(cx, inst, entry);
    }
}

#[inline(never)]
fn place<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    let layout = &mut cx.scratch.control.layout;
    if let Some(section) = Section::of(inst.op, entry) {
        return layout.enter(section, inst);
    }
    if layout.place != Place::Outside {
        return layout.in_function(inst, entry);
    }
    match inst.op {
        Op::Function => layout.open_function(inst),
        Op::Variable | Op::UntypedVariableKHR | Op::Undef | Op::PoisonKHR | Op::ConstantPipeStorage => {
            layout.enter(Section::Globals, inst)
        }
        Op::Line | Op::NoLine => layout.enter(layout.section.max(Section::Globals), inst),
        // SPV_INTEL_memory_access_aliasing gives its declarations no section.
        Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => Ok(()),
        _ if inst.is_non_semantic() || is_early_debug_info(inst) => {
            layout.enter(layout.section.max(Section::Globals), inst)
        }
        _ if layout.section == Section::Graphs || entry.class() == Some("Graph") => {
            layout.enter(Section::Graphs, inst)?;
            graph::placement(cx, inst)
        }
        _ => fault!("outside-block", inst, "{inst} must be inside a function").cause(layout.landmark.0).emit(),
    }
}

/// Whether it is of a set of debug information that predates the `NonSemantic.` ones, and may stand where OpLine may.
fn is_early_debug_info(inst: Inst) -> bool {
    matches!(inst.extended(), Some((ExtSet::DebugInfo | ExtSet::OpenClDebug, _)))
}

impl Layout {
    #[inline]
    fn enter(&mut self, section: Section, inst: Inst) -> Checked {
        let start = &mut self.starts[section as usize];
        let first = *start;
        if first == Offset::NONE {
            *start = inst.offset;
        } else if matches!(section, Section::MemoryModel | Section::SamplerAddressing) {
            let is_model = section == Section::MemoryModel;
            let cite = if is_model { rule!("memory-model-count") } else { rule!("sampler-addressing-mode") };
            return fault!(cite, inst, "the module has a second {inst}")
                .see(inst.module.inst(first), "the first is here")
                .emit();
        }
        if section < self.section {
            return self.too_late(section, inst);
        }
        self.section = section;
        Ok(())
    }

    #[cold]
    fn too_late(&self, section: Section, inst: Inst) -> Checked {
        let (first, later) = (self.after(section, inst.module), self.section);
        fault!("section-order", inst, "{inst} belongs with {section}, which must come before {later}")
            .see(first, format_args!("this {first} ends the place for {section}"))
            .help(format_args!("move it before that {first}"))
            .cause(self.starts[later as usize].0)
            .emit()
    }

    fn open_function(&mut self, inst: Inst) -> Checked {
        (self.place, self.landmark, self.has_broken_block) = (Place::Parameters, inst.offset, false);
        let function = inst.result().as_function().and_then(|index| inst.module.functions.get(index.0 as usize));
        let is_declaration = function.is_some_and(|function| function.blocks.is_empty());
        self.enter(if is_declaration { Section::Declarations } else { Section::Definitions }, inst)
    }

    fn in_function(&mut self, inst: Inst, entry: &Entry) -> Checked {
        let before = self.place;
        match inst.op {
            Op::Line | Op::NoLine => Ok(()),
            Op::Label => {
                let ended = self.end_block(inst);
                self.place = if before == Place::Parameters { Place::Variables } else { Place::Phis };
                (self.landmark, self.body) = (inst.offset, Offset::NONE);
                ended
            }
            Op::FunctionEnd => {
                let ended = self.end_block(inst);
                (self.place, self.landmark) = (Place::Outside, inst.offset);
                ended
            }
            Op::Function => {
                let _ = self.open_function(inst);
                fault!("function-layout", inst, "{} starts inside another function", inst.result())
                    .help("end the function before it with OpFunctionEnd")
                    .emit()
            }
            Op::FunctionParameter if before == Place::Parameters => Ok(()),
            Op::FunctionParameter => {
                fault!("function-layout", inst, "{inst} must come before the function's first block").emit()
            }
            _ if is_early_debug_info(inst) => Ok(()),
            // A scope or a line may be set just before a block starts.
            _ if !self.is_in_block()
                && matches!(inst.extended(), Some((ExtSet::ShaderDebug100 | ExtSet::ShaderDebug, _))) =>
            {
                Ok(())
            }
            _ => self.in_block(inst, entry),
        }
    }

    fn is_in_block(&self) -> bool {
        matches!(self.place, Place::Variables | Place::Phis | Place::Body)
    }

    fn end_block(&self, next: Inst) -> Checked {
        if !self.is_in_block() {
            return Ok(());
        }
        let label = next.module.inst(self.landmark);
        fault!("unterminated-block", next, "the block {} has no terminator before this {next}", label.result())
            .see(label, "the block starts here")
            .help("end it with a branch, OpReturn or OpUnreachable")
            .emit()
    }

    fn in_block(&mut self, inst: Inst, entry: &Entry) -> Checked {
        match inst.op {
            _ if !self.is_in_block() => return self.outside_block(inst),
            _ if entry.is(OpSet::TERMINATORS) => {
                (self.place, self.landmark) = (Place::BetweenBlocks, inst.offset);
                return Ok(());
            }
            Op::Phi if self.place == Place::Phis => return Ok(()),
            Op::Phi => return self.not_at_start(inst, "a block other than the function's first"),
            Op::Variable | Op::UntypedVariableKHR => {
                // Another storage class is a fault of the variable itself.
                let is_local = StorageClass(inst.arg(0).word()) == StorageClass::Function;
                let is_misplaced = is_local && self.place != Place::Variables;
                return if is_misplaced { self.not_at_start(inst, "the function's first block") } else { Ok(()) };
            }
            _ if self.place != Place::Body => (self.place, self.body) = (Place::Body, inst.offset),
            _ => {}
        }
        match inst.op {
            Op::SelectionMerge => self.before_branch(inst, [Op::BranchConditional, Op::Switch]),
            Op::LoopMerge => self.before_branch(inst, [Op::Branch, Op::BranchConditional]),
            Op::GraphARM | Op::GraphEntryPointARM | Op::GraphInputARM | Op::GraphSetOutputARM | Op::GraphEndARM => {
                fault!("graph-layout", inst, "{inst} cannot be inside a function").emit()
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn outside_block(&mut self, inst: Inst) -> Checked {
        self.has_broken_block = true;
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

    fn before_branch(&mut self, merge: Inst, branches @ [first, second]: [Op; 2]) -> Checked {
        let next = merge.next();
        // A missing terminator has its own rule.
        if branches.contains(&next.op) || next.op == Op::Label || next.words.is_empty() {
            return Ok(());
        }
        self.has_broken_block = true;
        fault!("position-in-block", merge, "{merge} must come just before {first} or {second}, but {next} follows it")
            .emit()
    }

    /// The first instruction after the place for a section; one without words if there is none.
    fn after<'m>(&self, section: Section, module: &'m Module) -> Inst<'m> {
        let later = self.starts.iter().skip(section as usize + 1).filter(|&&start| start != Offset::NONE);
        module.inst(later.min().copied().unwrap_or_default())
    }
}

pub fn sampler_addressing_mode<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let width = inst.arg(0);
    let bits = width.word();
    ensure!(matches!(bits, 32 | 64), "sampler-addressing-mode", width, "{width} must be 32 or 64, but it is {bits}");
    Ok(())
}

pub fn finish(cx: &Context) {
    let layout = &cx.scratch.control.layout;
    let lacks = |section: Section| layout.starts[section as usize] == Offset::NONE;
    if lacks(Section::MemoryModel) {
        let _ = fault!("memory-model-count", cx.module, "the module has no OpMemoryModel")
            .see(layout.after(Section::MemoryModel, cx.module), "it belongs before this")
            .emit();
    }
    if cx.has(Capability::BindlessTextureNV) && lacks(Section::SamplerAddressing) {
        let _ =
            fault!("sampler-addressing-mode", cx.module, "BindlessTextureNV needs an OpSamplerImageAddressingModeNV")
                .see(layout.after(Section::SamplerAddressing, cx.module), "it belongs before this")
                .emit();
    }
    if let Some(function) = cx.functions.last().filter(|_| layout.place != Place::Outside) {
        let start = cx.inst(function.offset);
        let _ = fault!("function-layout", start, "the module ends inside the function {}", start.result())
            .help("end the function with OpFunctionEnd")
            .emit();
    }
}
