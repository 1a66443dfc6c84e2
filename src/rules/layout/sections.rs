//! The order of a module's sections, and those that it must have.

use core::fmt;

use crate::grammar::{Capability, Op, OpSet};
use crate::module::{Inst, Module, Offset};
use crate::report::Checked;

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
    /// Whether it holds at most one instruction.
    #[inline]
    pub const fn is_single(self) -> bool {
        matches!(self, Self::MemoryModel | Self::SamplerAddressing)
    }

    /// The one section that can hold an instruction, if there is only one.
    #[inline]
    pub fn of(op: Op) -> Option<Self> {
        static SECTIONS: [Option<Section>; Op::LIMIT] = by_opcode!(Section::holding);
        *SECTIONS.get(usize::from(op.0))?
    }

    pub const fn holding(op: Op) -> Option<Self> {
        Some(match op {
            _ if op.is(OpSet::GLOBAL_DECLARATIONS) => Self::Globals,
            _ if op.is(OpSet::ANNOTATIONS) => Self::Decorations,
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

#[derive(Default)]
pub struct Sections {
    pub current: Section,
    /// By section: its first instruction.
    starts: [Offset; Section::Graphs as usize + 1],
}

impl Sections {
    /// Takes an instruction that belongs to `section`.
    #[inline(always)]
    pub fn enter(&mut self, section: Section, inst: Inst) -> Checked {
        let (first, is_single) = (self.starts[section as usize], section.is_single());
        if section == self.current && !is_single {
            return Ok(());
        }
        if is_single && first != Offset::NONE {
            return repeated(inst.whole(), first);
        }
        // One instruction that interrupts the order is to blame, rather than all that follow it.
        let next = (section <= Section::Globals).then(|| Section::of(inst.next().op)).flatten();
        let resumed = next.filter(|resumed| (self.current..section).contains(resumed));
        if first == Offset::NONE && (is_single || resumed.is_none()) {
            self.starts[section as usize] = inst.offset;
        }
        if let Some(resumed) = resumed {
            return too_early(section, inst.whole(), resumed);
        }
        if section < self.current {
            return self.too_late(section, inst.whole());
        }
        self.current = section;
        Ok(())
    }

    #[cold]
    fn too_late(&self, section: Section, inst: Inst) -> Checked {
        let first = self.after(section, inst.module);
        fault!("section-order", inst, "{inst} comes after the place for {section}")
            .see(first, format_args!("move it before this {first}"))
            .cause(self.starts[self.current as usize].0)
            .emit()
    }

    /// The first instruction after the place for a section; one without words if there is none.
    fn after<'m>(&self, section: Section, module: &'m Module) -> Inst<'m> {
        let later = self.starts.iter().skip(section as usize + 1).filter(|&&start| start != Offset::NONE);
        module.inst(later.min().copied().unwrap_or_default())
    }

    pub fn finish(&self, module: &Module) {
        let lacks = |section: Section| self.starts[section as usize] == Offset::NONE;
        if lacks(Section::MemoryModel) {
            let _ = fault!("memory-model-count", module, "the module has no OpMemoryModel")
                .see(self.after(Section::MemoryModel, module), "it belongs before this")
                .emit();
        }
        if module.has(Capability::BindlessTextureNV) && lacks(Section::SamplerAddressing) {
            let _ =
                fault!("sampler-addressing-mode", module, "BindlessTextureNV needs an OpSamplerImageAddressingModeNV")
                    .see(self.after(Section::SamplerAddressing, module), "it belongs before this")
                    .emit();
        }
    }
}

#[cold]
fn repeated(inst: Inst, first: Offset) -> Checked {
    let cite = if inst.op == Op::MemoryModel { rule!("memory-model-count") } else { rule!("sampler-addressing-mode") };
    fault!(cite, inst, "the module has a second {inst}").see(inst.module.inst(first), "the first is here").emit()
}

#[cold]
fn too_early(section: Section, inst: Inst, resumed: Section) -> Checked {
    let next = inst.next();
    fault!("section-order", inst, "{inst} must come after {resumed}, but {next} follows it")
        .see(next, format_args!("this belongs before {section}"))
        .emit()
}
