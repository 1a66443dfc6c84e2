//! The first pass: frames the instructions and fills the tables.

use core::cell::Cell;

use super::ids::Definition;
use super::types::{TypeIndex, TypeRecord};
use super::{Block, BlockIndex, Call, Flags, Function, FunctionIndex, HEADER_WORDS, Id, Offset, Tables, Text};
use crate::grammar::{AddressingModel, Capability, Entry, MemoryModel, Op, OpSet, Sort, StorageClass, Version};

/// The instruction at this offset has a word count of 0, or runs past the end of the module.
pub struct Misframed(pub Offset);

struct Indexer<'a> {
    tables: &'a mut Tables,
    words: &'a [u32],
    /// The scope of the next definition.
    block: BlockIndex,
}

impl Tables {
    /// Indexes a module in the host's byte order.
    pub fn index(&mut self, words: &[u32]) -> Result<(), Misframed> {
        self.reset(words);
        let mut indexer = Indexer { tables: self, words, block: BlockIndex::MODULE };
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(&head) = rest.first() {
            let offset = Offset((words.len() - rest.len()) as u32);
            let framed = rest.split_at_checked((head >> 16) as usize).filter(|(inst, _)| !inst.is_empty());
            let (inst, after) = framed.ok_or(Misframed(offset))?;
            if let Some(entry) = Op(head as u16).entry() {
                indexer.instruction(Op(head as u16), entry, inst, offset);
            }
            rest = after;
        }
        indexer.close_function();
        self.decorations.finish(&mut self.ids);
        self.modes.sort_unstable();
        self.has_bad_result = self.ids.has_bad_result(self.bound);
        Ok(())
    }

    fn reset(&mut self, words: &[u32]) {
        let header = |place: usize| words.get(place).copied().unwrap_or(0);
        (self.version, self.bound) = (Version::from_word(header(1)), header(3));
        (self.capabilities, self.extensions, self.models, self.value_traits) = Default::default();
        self.functions.clear();
        self.blocks.clear();
        self.blocks.push(Block::default());
        self.calls.clear();
        self.globals.clear();
        self.entry_points.clear();
        self.modes.clear();
        self.ids.reset(words, self.bound);
        self.types.clear();
        self.types.push(TypeRecord::default());
        self.decorations.reset();
    }
}

impl Indexer<'_> {
    #[inline(always)]
    fn instruction(&mut self, op: Op, entry: &Entry, inst: &[u32], offset: Offset) {
        let word = |place: usize| inst.get(place).copied().unwrap_or(0);
        match entry.result {
            Sort::None => self.declaration(op, entry, inst, offset),
            Sort::Value => self.value(op, entry, [word(1), word(2), word(3)].map(Id), offset),
            sort => self.other_result(
                Definition {
                    id: Id(word(entry.leading.into())),
                    offset,
                    op,
                    sort,
                    block: self.block,
                    ..Definition::default()
                },
                inst,
            ),
        }
    }

    /// `first` is the operand after the result.
    #[inline(always)]
    fn value(&mut self, op: Op, entry: &Entry, [ty, id, first]: [Id; 3], offset: Offset) {
        let (ty, block) = (self.tables.declared_type(ty), self.block);
        let traits = self.tables.types[ty.0 as usize].traits;
        self.tables.value_traits = self.tables.value_traits | traits;
        let flags = match op {
            Op::Variable | Op::UntypedVariableKHR if block == BlockIndex::MODULE => Flags::GLOBAL,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                Flags(self.tables.ids.get(first).flags.get().0 & Flags::NON_SEMANTIC.0)
            }
            _ if entry.is(OpSet::CONSTANTS) => Flags::CONSTANT,
            _ => Flags(0),
        };
        if op == Op::FunctionCall {
            self.call(offset, first);
        }
        let link = self.tables.globals.len() as u32;
        let definition = Definition {
            id,
            offset,
            ty,
            block,
            link,
            decorated: 0,
            traits,
            op,
            sort: Sort::Value,
            flags: Cell::new(flags),
        };
        if self.tables.ids.define(definition, self.words) && flags == Flags::GLOBAL {
            self.tables.globals.push(id);
        }
    }

    #[inline(always)]
    fn other_result(&mut self, mut definition: Definition, inst: &[u32]) {
        let Definition { id, offset, op, .. } = definition;
        match definition.sort {
            Sort::Type => return self.declare_type(definition, inst),
            Sort::Label => definition.block = self.open_block(offset),
            Sort::Function => {
                (definition.ty, definition.block) =
                    (self.tables.declared_type(Id(inst.get(1).copied().unwrap_or(0))), BlockIndex::MODULE);
                definition.link = self.open_function(id, offset).0;
            }
            _ if op == Op::ExtInstImport => {
                let name = Text::at_start_of(inst.get(2..).unwrap_or_default());
                definition.link = name.ext_set().map_or(u32::MAX, |set| set.0.into());
                definition.flags =
                    Cell::new(if name.starts_with("NonSemantic.") { Flags::NON_SEMANTIC } else { Flags(0) });
            }
            _ => {}
        }
        self.tables.ids.define(definition, self.words);
    }

    /// An instruction without a result.
    #[inline(always)]
    fn declaration(&mut self, op: Op, entry: &Entry, inst: &[u32], offset: Offset) {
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
                tables.modes.push((Id(function), mode, offset))
            }
            (Op::TypeForwardPointer, &[_, id, storage]) if tables.ids.index(Id(id)) == 0 => {
                let index = tables.reserve_pointer(Id(id), StorageClass(storage));
                tables.ids.announce(Id(id), index, self.words);
            }
            (Op::FunctionEnd, _) => self.close_function(),
            _ if entry.is(OpSet::ANNOTATIONS) => tables.decorations.add(op, inst, offset),
            _ => {
                let open = tables.blocks.get_mut(self.block.0 as usize).filter(|_| self.block != BlockIndex::MODULE);
                match open.filter(|block| block.terminator == Offset::NONE) {
                    Some(block) if matches!(op, Op::SelectionMerge | Op::LoopMerge) => block.merge = offset,
                    Some(block) if entry.is(OpSet::TERMINATORS) => block.terminator = offset,
                    _ => {}
                }
            }
        }
    }

    #[inline(never)]
    fn declare_type(&mut self, mut definition: Definition, inst: &[u32]) {
        let tables = &mut *self.tables;
        let is_pointer = matches!(definition.op, Op::TypePointer | Op::TypeUntypedPointerKHR);
        let reserved = tables.ids.announced(definition.id).filter(|_| is_pointer);
        let index = reserved.unwrap_or(TypeIndex(tables.types.len() as u32));
        let record = tables.type_record(inst, index, self.words, |id| match tables.declared_type(id) {
            TypeIndex(0) => tables.ids.announced(id).unwrap_or_default(),
            known => known,
        });
        definition.link = index.0;
        definition.flags = Cell::new(if reserved.is_some() { Flags::FORWARD } else { Flags(0) });
        if tables.ids.define(definition, self.words) {
            match tables.types.get_mut(index.0 as usize) {
                Some(held) => *held = record,
                None => tables.types.push(record),
            }
        }
    }

    fn call(&mut self, offset: Offset, callee: Id) {
        if self.block != BlockIndex::MODULE {
            let caller = FunctionIndex(self.tables.functions.len() as u32 - 1);
            self.tables.calls.push(Call { offset, caller, callee });
        }
    }

    fn open_function(&mut self, id: Id, offset: Offset) -> FunctionIndex {
        self.close_function();
        let (block, call) = (self.tables.blocks.len() as u32, self.tables.calls.len() as u32);
        self.tables.functions.push(Function { id, offset, blocks: block..block, calls: call..call });
        self.block = BlockIndex(block);
        FunctionIndex(self.tables.functions.len() as u32 - 1)
    }

    fn open_block(&mut self, label: Offset) -> BlockIndex {
        if self.block != BlockIndex::MODULE {
            self.block = BlockIndex(self.tables.blocks.len() as u32);
            self.tables.blocks.push(Block { label, ..Block::default() });
        }
        self.block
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
    #[inline]
    fn declared_type(&self, id: Id) -> TypeIndex {
        let definition = self.ids.get(id);
        TypeIndex(if definition.sort == Sort::Type { definition.link } else { 0 })
    }
}
