//! The module as the checks see it, and the small handles to its parts. Other files give these their methods.

use super::ids::{Id, IdNames, Offset};
use super::record::Record;
use super::tables::Tables;
use crate::grammar::{AddressingModel, Capability, Extension, MemoryModel, Op, Version};
use crate::options::Options;
use crate::report::findings::Findings;
use crate::target::Api;

pub struct Module<'m> {
    /// Its words, with the ids renumbered if they were large.
    pub words: &'m [u32],
    /// Its words as they were given.
    pub written: &'m [u32],
    pub options: &'m Options,
    pub(super) tables: &'m Tables,
    /// The parts of `tables` that every look-up reads, a pointer nearer.
    pub(super) records: &'m [Record],
    pub(super) undefined: &'m Record,
    pub findings: &'m Findings,
    pub(super) text_names: Option<&'m dyn IdNames>,
}

impl core::ops::Deref for Module<'_> {
    type Target = Tables;

    #[inline]
    fn deref(&self) -> &Tables {
        self.tables
    }
}

impl<'m> Module<'m> {
    /// `tables` must have indexed `words`. Messages prefer `text_names` to the module's own.
    #[inline]
    pub fn new(
        words: &'m [u32],
        options: &'m Options,
        tables: &'m Tables,
        findings: &'m Findings,
        text_names: Option<&'m dyn IdNames>,
    ) -> Self {
        Self {
            words: if tables.renumbered.words.is_empty() { words } else { &tables.renumbered.words },
            written: words,
            options,
            tables,
            records: &tables.ids.records,
            undefined: tables.ids.get(Id(0)),
            findings,
            text_names,
        }
    }

    /// The number that an id has in [`Self::written`].
    pub fn number(&self, id: Id) -> u32 {
        self.renumbered.written(id)
    }

    /// Whether the module declares this capability or one that implies it.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    #[inline]
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    #[inline]
    pub fn addressing(&self) -> AddressingModel {
        self.models.map_or(AddressingModel::Logical, |(addressing, _)| addressing)
    }

    #[inline]
    pub fn memory_model(&self) -> MemoryModel {
        self.models.map_or(MemoryModel::Simple, |(_, memory)| memory)
    }

    #[inline]
    pub fn api(&self) -> Api {
        self.options.target.api()
    }

    #[inline]
    pub fn is_vulkan(&self) -> bool {
        self.api() == Api::Vulkan
    }

    #[inline]
    pub fn is_opencl(&self) -> bool {
        self.api() == Api::OpenCl
    }

    /// Whether the target is this version of an API or a later one.
    #[inline]
    pub fn targets(&self, api: Api, least: Version) -> bool {
        self.api() == api && self.options.target.api_version() >= least
    }

    #[inline]
    pub fn has_addressing(&self, model: AddressingModel) -> bool {
        self.addressing() == model
    }

    #[inline]
    pub fn has_memory_model(&self, model: MemoryModel) -> bool {
        self.memory_model() == model
    }

    /// The variables outside functions, in module order.
    pub fn globals(&self) -> impl ExactSizeIterator<Item = Def<'_>> + Clone {
        self.globals.iter().map(|&id| self.def(id))
    }
}

/// An instruction. Its arguments are the operands after the result type and id, counted in words from 0.
///
/// The arguments of an OpExtInst are those of the extended instruction.
#[derive(Clone, Copy)]
pub struct Inst<'m> {
    pub module: &'m Module<'m>,
    /// All its words, the opcode included.
    pub words: &'m [u32],
    pub offset: Offset,
    pub op: Op,
    /// The place of argument 0 in `words`.
    pub(super) first: u16,
}

/// An operand of an instruction: a word, and a place to blame.
#[derive(Clone, Copy)]
pub struct Arg<'m> {
    pub inst: Inst<'m>,
    /// Counts words from the opcode.
    pub place: usize,
}

/// An OpEntryPoint or OpConditionalEntryPointINTEL. It displays as its model and name.
#[derive(Clone, Copy)]
pub struct EntryPoint<'m> {
    /// Its arguments are those of OpEntryPoint.
    pub inst: Inst<'m>,
}

/// What an id names. It displays as its name.
#[derive(Clone, Copy)]
pub struct Def<'m> {
    pub module: &'m Module<'m>,
    pub(super) record: &'m Record,
}

/// A type. Two are equal if they are the same declaration. It displays in a short notation, such as `vec4<f32>`.
#[derive(Clone, Copy)]
pub struct Type<'m> {
    pub module: &'m Module<'m>,
    pub(super) record: &'m Record,
}
