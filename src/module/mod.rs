//! A module, indexed: its ids, types, decorations, functions and entry points.
//!
//! [`Tables::index`] reads the words once and judges nothing but their framing; the screen fills the same tables as it
//! goes. Checks then see the module through the small `Copy` handles [`Inst`], [`Arg`], [`Def`] and [`Type`]. Every
//! accessor is total: a word past the end of an instruction is 0, and an id that names nothing has a type that passes
//! no test.

#[macro_use]
mod findings;
mod brief;
mod declare;
mod decorations;
mod describe;
mod form;
mod framing;
mod functions;
mod ids;
mod index;
mod inst;
mod operands;
mod renumber;
mod table;
mod types;

use alloc::vec::Vec;
use core::cell::OnceCell;

use crate::grammar::{AddressingModel, Capabilities, Capability, Extension, Extensions, MemoryModel, Version};
use crate::{Api, Options};
pub use decorations::{Decorated, DecorationIndex};
pub use findings::{Checked, Finding, Findings, Reported, Site};
pub use form::Form;
pub use framing::{Frame, Frames, Misframed};
pub use functions::{Block, BlockIndex, Call, EntryPoint, Function, FunctionIndex};
pub use ids::{Def, Flags, Id};
pub use inst::{Arg, Inst, Offset, Text};
pub use operands::Item;
pub use table::Record;
pub use types::{Scalars, Traits, Type};

/// How many words the header takes.
pub const HEADER_WORDS: usize = 5;

/// The words of a module, swapped if its magic number is.
pub fn in_host_order(words: &[u32]) -> alloc::borrow::Cow<'_, [u32]> {
    let is_swapped = words.first() == Some(&crate::grammar::MAGIC.swap_bytes());
    if is_swapped { words.iter().map(|word| word.swap_bytes()).collect() } else { words.into() }
}

/// The names that ids have in the assembly text that a module came from.
pub trait IdNames {
    fn name(&self, id: Id) -> Option<&str>;
}

/// What is known of a module after one pass. The memory is kept from one module to the next.
#[derive(Default)]
pub struct Tables {
    pub version: Version,
    pub bound: u32,
    /// The declared capabilities and all that they imply.
    pub capabilities: Capabilities,
    pub extensions: Extensions,
    /// The first OpMemoryModel.
    pub models: Option<(AddressingModel, MemoryModel)>,
    /// Whether some result id is 0, defined twice or out of bounds.
    pub has_bad_result: bool,
    /// False only if no two types have the same opcode and operands, but for pointers, arrays and structs.
    pub may_repeat_type: bool,
    /// Whether some type points to an array or a struct in Function storage.
    pub has_local_aggregates: bool,
    /// The traits of all values together.
    pub value_traits: Traits,
    /// The same without the results of `pointer_makers`, and with the return types of functions.
    pub computed_traits: Traits,
    pub functions: Vec<Function>,
    /// The blocks of all functions in module order, after one that stands for the module's own scope.
    pub blocks: Vec<Block>,
    /// Every OpFunctionCall within a function, in module order.
    pub calls: Vec<Call>,
    /// The variables outside functions, in module order.
    pub globals: Vec<Id>,
    /// A bit for the storage class of the type of each; the last for all from 31 on.
    pub global_classes: u32,
    /// How many variables the functions have.
    pub locals: u32,
    pub entry_points: Vec<Offset>,
    /// Each execution mode with the function that it names, sorted.
    modes: Vec<(Id, u32, Offset)>,
    /// The hashes of all those modes together.
    mode_hashes: u64,
    pub ids: table::IdTable,
    /// While the tables are filled, the scope of the next definition.
    pub scope: BlockIndex,
    renumbered: renumber::Renumbered,
    /// By [`Type::index`].
    types: Vec<Id>,
    /// A Bloom filter of the types that must be unique.
    type_hashes: [u64; 16],
    has_forward_pointers: bool,
    /// The arrays and structs among the types, in order.
    aggregates: Vec<Id>,
    pub decorations: decorations::DecorationTable,
}

pub struct Module<'m> {
    /// Its words, with the ids renumbered if they were large.
    pub words: &'m [u32],
    /// Its words as they were given.
    pub written: &'m [u32],
    pub options: &'m Options,
    tables: &'m Tables,
    /// The parts of `tables` that every look-up reads, a pointer nearer.
    records: &'m [table::Record],
    undefined: &'m table::Record,
    findings: &'m Findings,
    text_names: Option<&'m dyn IdNames>,
    /// The OpName of each id, sorted. Built for the first message.
    names: OnceCell<Vec<describe::Name>>,
}

impl core::ops::Deref for Module<'_> {
    type Target = Tables;

    #[inline(always)]
    fn deref(&self) -> &Tables {
        self.tables
    }
}

impl<'m> Module<'m> {
    /// `tables` must have indexed `words`. Messages prefer `text_names` to the module's own.
    #[inline(always)]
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
            names: OnceCell::new(),
        }
    }

    /// The number that an id has in [`Self::written`].
    pub fn number(&self, id: Id) -> u32 {
        self.renumbered.written(id)
    }

    /// Whether the module declares this capability or one that implies it.
    #[inline(always)]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.contains(capability)
    }

    #[inline(always)]
    pub fn has_extension(&self, extension: Extension) -> bool {
        self.extensions.contains(extension)
    }

    #[inline(always)]
    pub fn addressing(&self) -> AddressingModel {
        self.models.map_or(AddressingModel::Logical, |(addressing, _)| addressing)
    }

    #[inline(always)]
    pub fn memory_model(&self) -> MemoryModel {
        self.models.map_or(MemoryModel::Simple, |(_, memory)| memory)
    }

    #[inline(always)]
    pub fn api(&self) -> Api {
        self.options.target.api()
    }

    #[inline(always)]
    pub fn is_vulkan(&self) -> bool {
        self.api() == Api::Vulkan
    }

    #[inline(always)]
    pub fn is_opencl(&self) -> bool {
        self.api() == Api::OpenCl
    }

    #[inline(always)]
    pub fn relaxes_logical_pointers(&self) -> bool {
        self.options.relax_logical_pointer || self.options.before_hlsl_legalization
    }

    /// The variables outside functions, in module order.
    pub fn globals(&self) -> impl ExactSizeIterator<Item = Def<'_>> + Clone {
        self.globals.iter().map(|&id| self.def(id))
    }
}
