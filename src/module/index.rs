//! The first pass: frames the instructions and fills the tables.

use core::cell::Cell;

use super::brief::{Brief, Role};
use super::functions::mode_hash;
use super::ids::Definition;
use super::types::{TypeIndex, TypeRecord};
use super::{Block, BlockIndex, Call, Flags, Function, FunctionIndex, HEADER_WORDS, Id, Offset, Tables, Text, Traits};
use crate::grammar::{AddressingModel, Capability, ExtSet, MemoryModel, Op, Sort, StorageClass, Version};

/// The instruction at this offset has a word count of 0, or runs past the end of the module.
pub struct Misframed(pub Offset);

/// A module is renumbered if it defines an id that exceeds the number of its words by this much.
const SPARE_IDS: usize = 1 << 16;

struct Indexer<'a> {
    tables: &'a mut Tables,
    words: &'a [u32],
    /// The scope of the next definition.
    block: BlockIndex,
    /// A Bloom filter of the types that must be unique.
    type_hashes: [u64; 16],
}

impl Tables {
    /// Indexes a module in the host's byte order.
    pub fn index(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let header = |place: usize| words.get(place).copied().unwrap_or(0);
        (self.version, self.bound) = (Version::from_word(header(1)), header(3));
        self.renumbered.words.clear();
        let framing = self.fill(words, (self.bound as usize).min(words.len() + SPARE_IDS));
        if self.ids.has_overflowed { self.index_renumbered(words) } else { framing }
    }

    #[cold]
    fn index_renumbered(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let mut renumbered = core::mem::take(&mut self.renumbered);
        let bound = renumbered.fill(words);
        let framing = self.fill(&renumbered.words, bound);
        self.has_bad_result |= self.ids.definitions.iter().any(|known| renumbered.written(known.id) >= self.bound);
        self.renumbered = renumbered;
        framing
    }

    /// Has room for the ids below `bound`.
    fn fill(&mut self, words: &[u32], bound: usize) -> Result<(), Misframed> {
        self.reset(bound);
        let mut indexer = Indexer { tables: self, words, block: BlockIndex::MODULE, type_hashes: [0; _] };
        let mut start = HEADER_WORDS;
        while let Some(&head) = words.get(start)
            && let Some(inst @ [_, ..]) = words.get(start..start + (head >> 16) as usize)
        {
            indexer.instruction(Op(head as u16), inst, Offset(start as u32));
            start += inst.len();
        }
        indexer.close_function();
        self.ids.finish();
        self.decorations.finish(&mut self.ids);
        self.modes.sort_unstable();
        self.has_bad_result = self.ids.has_refused;
        if start < words.len() { Err(Misframed(Offset(start as u32))) } else { Ok(()) }
    }

    fn reset(&mut self, bound: usize) {
        (self.capabilities, self.extensions, self.models) = Default::default();
        (self.value_traits, self.computed_traits, self.may_repeat_type, self.has_local_aggregates) = Default::default();
        self.functions.clear();
        self.blocks.clear();
        self.blocks.push(Block::default());
        self.calls.clear();
        self.globals.clear();
        self.entry_points.clear();
        self.modes.clear();
        self.mode_hashes = 0;
        self.ids.reset(bound);
        self.types.clear();
        self.types.push(TypeRecord::default());
        self.aggregates.clear();
        self.decorations.reset();
    }
}

/// The id at a place in an instruction, or 0.
#[inline(always)]
fn id_at(inst: &[u32], place: usize) -> Id {
    Id(inst.get(place).copied().unwrap_or(0))
}

impl Indexer<'_> {
    #[inline(always)]
    fn instruction(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let brief = Brief::of(op);
        match brief.role {
            Role::None => {}
            Role::Value => _ = self.value(op, inst, offset, brief.flags, 0),
            Role::Variable => self.variable(op, inst, offset),
            Role::Invocation => self.invocation(op, inst, offset),
            Role::Type => self.any_type(op, inst, offset),
            Role::Label => self.label(inst, offset),
            Role::Function => self.function(inst, offset),
            Role::FunctionEnd => self.close_function(),
            Role::Definition => self.other_result(op, inst, offset),
            Role::Annotation => self.tables.decorations.add(op, inst, offset),
            Role::Merge => self.open_block().into_iter().for_each(|block| block.merge = offset),
            Role::Terminator => self.open_block().into_iter().for_each(|block| block.terminator = offset),
            Role::Declaration => self.declaration(op, inst, offset),
        }
    }

    /// Returns whether it is the first definition of its id.
    #[inline(always)]
    fn value(&mut self, op: Op, inst: &[u32], offset: Offset, flags: Flags, link: u32) -> bool {
        let (tables, block) = (&mut *self.tables, self.block);
        let (id, ty) = (id_at(inst, 2), tables.declared_type(id_at(inst, 1)));
        let traits = tables.traits(ty);
        tables.value_traits = tables.value_traits | traits;
        tables.computed_traits.0 |= traits.0 & Brief::of(op).computed.0;
        let (sort, flags) = (Sort::Value, Cell::new(flags));
        tables.ids.define(Definition { id, offset, ty, block, link, decorated: 0, traits, op, sort, flags })
    }

    #[inline(never)]
    fn variable(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let is_global = self.block == BlockIndex::MODULE;
        let flags = if is_global { Flags::GLOBAL } else { Flags(0) };
        if self.value(op, inst, offset, flags, self.tables.globals.len() as u32) && is_global {
            self.tables.globals.push(id_at(inst, 2));
        }
    }

    #[inline(never)]
    fn invocation(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let mut flags = Flags(0);
        if op == Op::FunctionCall {
            self.call(offset, id_at(inst, 3));
        } else {
            flags.0 = self.tables.ids.get(id_at(inst, 3)).flags.get().0 & Flags::NON_SEMANTIC.0;
        }
        self.value(op, inst, offset, flags, 0);
    }

    #[inline(never)]
    fn label(&mut self, inst: &[u32], offset: Offset) {
        if self.block != BlockIndex::MODULE {
            self.block = BlockIndex(self.tables.blocks.len() as u32);
            self.tables.blocks.push(Block { label: offset, ..Block::default() });
        }
        let (id, op, sort, block) = (id_at(inst, 1), Op::Label, Sort::Label, self.block);
        self.tables.ids.define(Definition { id, offset, op, sort, block, ..Definition::default() });
    }

    #[inline(never)]
    fn function(&mut self, inst: &[u32], offset: Offset) {
        self.close_function();
        let tables = &mut *self.tables;
        let (id, ty, link) = (id_at(inst, 2), tables.declared_type(id_at(inst, 1)), tables.functions.len() as u32);
        let (block, call) = (tables.blocks.len() as u32, tables.calls.len() as u32);
        tables.functions.push(Function {
            id,
            offset,
            returned: id_at(inst, 1),
            signature: id_at(inst, 4),
            blocks: block..block,
            calls: call..call,
        });
        tables.computed_traits = tables.computed_traits | tables.traits(ty);
        self.block = BlockIndex(block);
        let (op, sort) = (Op::Function, Sort::Function);
        tables.ids.define(Definition { id, offset, ty, link, op, sort, ..Definition::default() });
    }

    #[inline(never)]
    fn other_result(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let (id, sort) = (id_at(inst, 1), if op == Op::String { Sort::String } else { Sort::Any });
        let mut definition = Definition { id, offset, op, sort, block: self.block, ..Definition::default() };
        if op == Op::ExtInstImport {
            let (name, room) = (Text::at_start_of(inst.get(2..).unwrap_or_default()), &mut [0; _]);
            let name = name.head(room);
            definition.link = ExtSet::from_bytes(name).map_or(u32::MAX, |set| set.0.into());
            definition.flags.set(if name.starts_with(b"NonSemantic.") { Flags::NON_SEMANTIC } else { Flags(0) });
        }
        self.tables.ids.define(definition);
    }

    #[inline(never)]
    fn declaration(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let tables = &mut *self.tables;
        match (op, inst) {
            (Op::Capability | Op::ConditionalCapabilityINTEL, &[_, .., capability]) => {
                tables.capabilities = tables.capabilities.union(Capability(capability).closure());
            }
            (Op::Extension, [_, name @ ..]) | (Op::ConditionalExtensionINTEL, [_, _, name @ ..]) => {
                if let Some(extension) = Text::at_start_of(name).extension() {
                    tables.extensions.insert(extension);
                }
            }
            (Op::MemoryModel, &[_, addressing, memory]) => {
                tables.models.get_or_insert((AddressingModel(addressing), MemoryModel(memory)));
            }
            (Op::EntryPoint | Op::ConditionalEntryPointINTEL, _) => tables.entry_points.push(offset),
            (Op::ExecutionMode | Op::ExecutionModeId, &[_, function, mode, ..]) => {
                tables.modes.push((Id(function), mode, offset));
                tables.mode_hashes |= mode_hash(mode);
            }
            (Op::TypeForwardPointer, &[_, id, storage]) if tables.ids.index(Id(id)) == 0 => {
                let index = tables.reserve_pointer(Id(id), StorageClass(storage));
                tables.ids.announce(Id(id), index);
            }
            _ => {}
        }
    }

    /// The commonest types each get a copy of the code, which then has nothing left to choose.
    #[inline(never)]
    fn any_type(&mut self, op: Op, inst: &[u32], offset: Offset) {
        match op {
            Op::TypePointer => self.declare_type(Op::TypePointer, inst, offset),
            Op::TypeVector => self.declare_type(Op::TypeVector, inst, offset),
            _ => self.declare_type(op, inst, offset),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn declare_type(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let (tables, id, block) = (&mut *self.tables, id_at(inst, 1), self.block);
        let reserved = tables.ids.announced(id).filter(|_| matches!(op, Op::TypePointer | Op::TypeUntypedPointerKHR));
        let index = reserved.unwrap_or(TypeIndex(tables.types.len() as u32));
        let record = tables.type_record(op, inst, offset, index, self.words);
        let (link, flags) = (index.0, Cell::new(if reserved.is_some() { Flags::FORWARD } else { Flags(0) }));
        let definition = Definition { id, offset, op, sort: Sort::Type, block, link, flags, ..Definition::default() };
        if !tables.ids.define(definition) {
            return;
        }
        match tables.types.get_mut(index.0 as usize) {
            Some(held) => *held = record,
            None => tables.types.push(record),
        }
        match op {
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeStruct => tables.aggregates.push(index),
            Op::TypePointer => tables.has_local_aggregates |= tables.is_local_aggregate(&record),
            _ => {
                let mix = |hash: u32, word: &u32| (hash.rotate_left(7) ^ word).wrapping_mul(0x9e37_79b9);
                let hash = inst.iter().skip(2).fold(mix(0, &op.0.into()), mix) >> 22;
                let (word, bit) = (&mut self.type_hashes[hash as usize / 64], 1 << (hash % 64));
                tables.may_repeat_type |= *word & bit != 0;
                *word |= bit;
            }
        }
    }

    fn call(&mut self, offset: Offset, callee: Id) {
        if self.block != BlockIndex::MODULE {
            let caller = FunctionIndex(self.tables.functions.len() as u32 - 1);
            self.tables.calls.push(Call { offset, caller, callee });
        }
    }

    /// The current block, until it has a terminator.
    #[inline(always)]
    fn open_block(&mut self) -> Option<&mut Block> {
        let current = self.tables.blocks.get_mut(self.block.0 as usize).filter(|_| self.block != BlockIndex::MODULE);
        current.filter(|block| block.terminator == Offset::NONE)
    }

    fn close_function(&mut self) {
        let tables = &mut *self.tables;
        if let Some(function) = tables.functions.last_mut().filter(|_| self.block != BlockIndex::MODULE) {
            (function.blocks.end, function.calls.end) = (tables.blocks.len() as u32, tables.calls.len() as u32);
            if function.blocks.is_empty() {
                // The parameters of a declaration need a scope of their own.
                tables.blocks.push(Block::default());
            }
        }
        self.block = BlockIndex::MODULE;
    }
}

impl Tables {
    #[inline(always)]
    fn declared_type(&self, id: Id) -> TypeIndex {
        let definition = self.ids.find(id).filter(|definition| definition.sort == Sort::Type);
        TypeIndex(definition.map_or(0, |definition| definition.link))
    }

    #[inline(always)]
    fn traits(&self, ty: TypeIndex) -> Traits {
        self.types.get(ty.0 as usize).map_or(Traits(0), |record| record.traits)
    }
}
