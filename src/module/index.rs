//! The first pass: frames the instructions and fills the tables.

use core::cell::Cell;

use super::brief::{Brief, Role};
use super::functions::mode_hash;
use super::table::Record;
use super::{Block, BlockIndex, Call, Flags, Function, FunctionIndex, HEADER_WORDS, Id, Offset, Tables, Text, Traits};
use crate::grammar::{AddressingModel, Capability, ExtSet, MemoryModel, Op, Sort, Version};

/// The instruction at this offset has a word count of 0, or runs past the end of the module.
pub struct Misframed(pub Offset);

/// A module is renumbered if it defines an id that exceeds half the number of its words by this much.
const SPARE_IDS: usize = 1 << 15;

struct Indexer<'a> {
    tables: &'a mut Tables,
    words: &'a [u32],
    /// The scope of the next definition.
    block: BlockIndex,
}

impl Tables {
    /// Indexes a module in the host's byte order.
    pub fn index(&mut self, words: &[u32]) -> Result<(), Misframed> {
        // Asking for the first cache lines at once is quicker than meeting them one by one.
        core::hint::black_box(words.iter().step_by(16).take(32).fold(0, |all, word| all | word));
        let header = |place: usize| words.get(place).copied().unwrap_or(0);
        (self.version, self.bound) = (Version::from_word(header(1)), header(3));
        self.renumbered.clear();
        let framing = self.fill(words, (self.bound as usize).min(words.len() / 2 + SPARE_IDS));
        if self.ids.has_overflowed { self.index_renumbered(words) } else { framing }
    }

    #[cold]
    fn index_renumbered(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let mut renumbered = core::mem::take(&mut self.renumbered);
        let bound = renumbered.fill(words);
        let framing = self.fill(&renumbered.words, bound);
        self.has_bad_result |= self.ids.order.iter().any(|&id| renumbered.written(id) >= self.bound);
        self.renumbered = renumbered;
        framing
    }

    /// Has room for the ids below `bound`.
    fn fill(&mut self, words: &[u32], bound: usize) -> Result<(), Misframed> {
        self.reset(bound);
        let mut indexer = Indexer { tables: self, words, block: BlockIndex::MODULE };
        let decode =
            |start: usize| words.get(start).map_or((0, Role::None), |&head| (head, Brief::of(Op(head as u16)).role));
        let (mut start, (mut head, mut role)) = (HEADER_WORDS, decode(HEADER_WORDS));
        while let Some(inst @ [_, ..]) = words.get(start..start + (head >> 16) as usize) {
            // Decoding one ahead lets the processor see at once when it has guessed the wrong role.
            let next = decode(start + inst.len());
            indexer.instruction(role, Op(head as u16), inst, Offset(start as u32));
            (start, (head, role)) = (start + inst.len(), next);
        }
        indexer.close_function();
        if self.has_forward_pointers {
            self.withdraw_announcements();
        }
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
        (self.mode_hashes, self.type_hashes, self.has_forward_pointers) = Default::default();
        self.ids.reset(bound);
        self.types.clear();
        self.types.push(Id(0));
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
    fn instruction(&mut self, role: Role, op: Op, inst: &[u32], offset: Offset) {
        match role {
            Role::None => {}
            Role::Value => _ = self.value(op, inst, offset, Brief::of(op).flags, 0),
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
        let (ty, id, part) = match *inst {
            [_, ty, id, first, ..] => (Id(ty), Id(id), first),
            _ => (id_at(inst, 1), id_at(inst, 2), 0),
        };
        let (ty, traits) = tables.declared_type(ty);
        tables.value_traits = tables.value_traits | traits;
        tables.computed_traits.0 |= traits.0 & Brief::of(op).computed.0;
        let (flags, count) = (Cell::new(flags), tables.ids.order.len() as u32 + 1);
        tables.ids.define(Record {
            ty,
            block,
            link,
            traits,
            flags,
            part,
            count,
            ..Record::new(id, offset, op, Sort::Value)
        })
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
        self.tables
            .ids
            .define(Record { block: self.block, ..Record::new(id_at(inst, 1), offset, Op::Label, Sort::Label) });
    }

    #[inline(never)]
    fn function(&mut self, inst: &[u32], offset: Offset) {
        self.close_function();
        let tables = &mut *self.tables;
        let (id, (ty, traits), link) =
            (id_at(inst, 2), tables.declared_type(id_at(inst, 1)), tables.functions.len() as u32);
        let (block, call) = (tables.blocks.len() as u32, tables.calls.len() as u32);
        tables.functions.push(Function {
            id,
            offset,
            returned: id_at(inst, 1),
            signature: id_at(inst, 4),
            blocks: block..block,
            calls: call..call,
        });
        tables.computed_traits = tables.computed_traits | traits;
        self.block = BlockIndex(block);
        tables.ids.define(Record { ty, link, ..Record::new(id, offset, Op::Function, Sort::Function) });
    }

    #[inline(never)]
    fn other_result(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let (id, sort) = (id_at(inst, 1), if op == Op::String { Sort::String } else { Sort::Any });
        let mut definition = Record { block: self.block, ..Record::new(id, offset, op, sort) };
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
            (Op::TypeForwardPointer, &[_, id, storage]) => tables.announce_pointer(Id(id), storage),
            _ => {}
        }
    }

    /// The commonest types each get a copy of the code, which then has nothing left to choose.
    #[inline(never)]
    fn any_type(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let Self { ref mut tables, words, block } = *self;
        match op {
            Op::TypePointer => tables.declare_type(Op::TypePointer, inst, offset, block, words),
            Op::TypeVector => tables.declare_type(Op::TypeVector, inst, offset, block, words),
            _ => tables.declare_type(op, inst, offset, block, words),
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
    /// The id and the traits of a type; zeros for anything else.
    #[inline(always)]
    fn declared_type(&self, id: Id) -> (Id, Traits) {
        match self.ids.records.get(id.0 as usize) {
            Some(&Record { sort: Sort::Type, traits, .. }) => (id, traits),
            _ => Default::default(),
        }
    }
}
