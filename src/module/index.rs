//! The first pass: frames the instructions and fills the tables.

use core::cell::Cell;

use super::framing::{Frame, Frames, Misframed};
use super::functions::mode_hash;
use super::table::Record;
use super::{Block, BlockIndex, Call, Flags, Function, FunctionIndex, Id, Offset, Tables, Text, Traits};
use crate::grammar::{AddressingModel, Capability, ExtSet, MemoryModel, Op, OpSet, Sort, Version};

/// A module is renumbered if it defines an id that exceeds half the number of its words by this much.
const SPARE_IDS: usize = 1 << 15;

const PREFETCHED_LINES: usize = 24;

/// The word at a place in an instruction, or 0.
#[inline(always)]
pub(super) fn word_at(inst: &[u32], place: usize) -> u32 {
    inst.get(place).copied().unwrap_or(0)
}

impl Tables {
    /// Indexes a module in the host's byte order.
    pub fn index(&mut self, words: &[u32]) -> Result<(), Misframed> {
        self.begin(words);
        let framing = self.fill(words);
        if self.ids.has_overflowed { self.index_renumbered(words) } else { framing }
    }

    /// Empties the tables, for a caller that will [take](Self::take) each instruction, link the decorations and
    /// [finish](Self::finish).
    pub fn begin(&mut self, words: &[u32]) {
        let last = words.len().saturating_sub(1);
        // Asking for the first cache lines at once is quicker than meeting them one by one.
        core::hint::black_box((0..PREFETCHED_LINES).fold(0, |all, line| all | word_at(words, (line * 16).min(last))));
        (self.version, self.bound) = (Version::from_word(word_at(words, 1)), word_at(words, 3));
        self.renumbered.clear();
        self.reset((self.bound as usize).min(words.len() / 2 + SPARE_IDS));
    }

    #[cold]
    fn index_renumbered(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let mut renumbered = core::mem::take(&mut self.renumbered);
        self.reset(renumbered.fill(words));
        let framing = self.fill(&renumbered.words);
        self.has_bad_result |= self.ids.defined().iter().any(|&id| renumbered.written(id) >= self.bound);
        self.renumbered = renumbered;
        framing
    }

    fn fill(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let mut frames = Frames::of(words);
        frames.by_ref().for_each(|frame| self.take(frame));
        self.decorations.link(words, &mut self.ids, Record::is_defined);
        self.finish();
        frames.end()
    }

    #[inline]
    pub fn finish(&mut self) {
        self.close_function();
        if self.has_forward_pointers {
            self.withdraw_announcements();
        }
        self.modes.sort_unstable();
        self.has_bad_result = self.ids.has_refused;
    }

    /// Takes the next instruction into the tables.
    #[inline(never)]
    pub fn take(&mut self, Frame { op, words: inst, offset }: Frame) {
        let Some(entry) = op.entry() else { return };
        match (entry.result, op) {
            (_, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => self.extended(inst, offset),
            (_, Op::FunctionCall) => self.call(inst, offset),
            (_, Op::Variable | Op::UntypedVariableKHR) => self.variable(inst, offset),
            (Sort::Value, _) if entry.is(OpSet::CONSTANTS) => self.constant(inst, offset),
            (Sort::Value, _) => _ = self.define_value(inst, offset, Flags(0), 0, !entry.is(OpSet::POINTER_MAKERS)),
            (Sort::Type, _) => self.declare_type(op, inst, offset),
            (Sort::Label, _) => self.label(inst, offset),
            (Sort::Function, _) => self.function(inst, offset),
            (Sort::String | Sort::Any, _) => self.other_result(op, inst, offset),
            (_, Op::FunctionEnd) => self.close_function(),
            (_, Op::SelectionMerge | Op::LoopMerge) => self.merge(offset),
            _ if entry.is(OpSet::TERMINATORS) => self.terminator(offset),
            _ if entry.is(OpSet::ANNOTATIONS) => self.decorations.add(op, inst, offset),
            (_, Op::Capability | Op::ConditionalCapabilityINTEL) => self.capability(inst),
            (_, Op::Extension | Op::ConditionalExtensionINTEL) => self.extension(op, inst),
            (_, Op::MemoryModel) => self.memory_model(inst),
            (_, Op::EntryPoint | Op::ConditionalEntryPointINTEL) => self.entry_points.push(offset),
            (_, Op::ExecutionMode | Op::ExecutionModeId) => self.mode(inst, offset),
            (_, Op::TypeForwardPointer) => self.forward_pointer(inst),
            _ => {}
        }
    }

    /// Has room for the ids below `bound`.
    fn reset(&mut self, bound: usize) {
        (self.capabilities, self.extensions, self.models, self.locals, self.global_classes) = Default::default();
        (self.value_traits, self.computed_traits, self.may_repeat_type, self.has_local_aggregates) = Default::default();
        self.functions.clear();
        self.blocks.clear();
        self.blocks.push(Block::default());
        self.calls.clear();
        self.globals.clear();
        self.entry_points.clear();
        self.modes.clear();
        (self.mode_hashes, self.type_hashes, self.has_forward_pointers) = Default::default();
        self.scope = BlockIndex::MODULE;
        self.ids.reset(bound);
        self.types.clear();
        self.types.push(Id(0));
        self.aggregates.clear();
        self.decorations.reset();
    }

    /// Takes the traits of a value that is not made by one of the `pointer_makers`.
    #[inline(always)]
    pub fn count_computed(&mut self, traits: Traits) {
        (self.value_traits, self.computed_traits) = (self.value_traits | traits, self.computed_traits | traits);
    }

    /// Returns whether it is the first definition of its id.
    #[inline(always)]
    pub fn define_value(&mut self, inst: &[u32], offset: Offset, flags: Flags, link: u32, computes: bool) -> bool {
        let &[head, ty, id, ..] = inst else { return self.ids.refuse(Id(0)) };
        let &Record { id: ty, traits, form, .. } = self.ids.declared_type(Id(ty));
        if computes {
            self.count_computed(traits);
        } else {
            self.value_traits = self.value_traits | traits;
        }
        self.ids.define(Record {
            ty,
            block: self.scope,
            link,
            traits,
            flags: Cell::new(flags),
            part: word_at(inst, 3),
            count: self.ids.next_index(),
            form,
            ..Record::new(Id(id), offset, Op(head as u16), Sort::Value)
        })
    }

    fn constant(&mut self, inst: &[u32], offset: Offset) {
        self.define_value(inst, offset, Flags::CONSTANT, word_at(inst, 4), true);
    }

    #[inline(always)]
    pub fn variable(&mut self, inst: &[u32], offset: Offset) {
        if self.scope != BlockIndex::MODULE {
            self.locals += u32::from(self.define_value(inst, offset, Flags(0), self.locals, false));
        } else if self.define_value(inst, offset, Flags::GLOBAL, self.globals.len() as u32, false) {
            self.global_classes |= 1 << self.ids.get(Id(word_at(inst, 1))).detail.get().min(31);
            self.globals.push(Id(word_at(inst, 2)));
        }
    }

    fn extended(&mut self, inst: &[u32], offset: Offset) {
        let flags = Flags(self.ids.get(Id(word_at(inst, 3))).flags.get().0 & Flags::NON_SEMANTIC.0);
        self.define_value(inst, offset, flags, 0, true);
    }

    #[inline(always)]
    pub fn call(&mut self, inst: &[u32], offset: Offset) {
        self.define_value(inst, offset, Flags(0), 0, true);
        if self.scope != BlockIndex::MODULE {
            let caller = FunctionIndex(self.functions.len() as u32 - 1);
            self.calls.push(Call { offset, caller, callee: Id(word_at(inst, 3)) });
        }
    }

    #[inline(always)]
    pub fn function(&mut self, inst: &[u32], offset: Offset) {
        self.close_function();
        let [returned, id, signature] = [1, 2, 4].map(|place| Id(word_at(inst, place)));
        let &Record { id: ty, traits, .. } = self.ids.declared_type(returned);
        let link = self.functions.len() as u32;
        self.ids.define(Record { ty, link, ..Record::new(id, offset, Op::Function, Sort::Function) });
        let (block, call) = (self.blocks.len() as u32, self.calls.len() as u32);
        (self.computed_traits, self.scope) = (self.computed_traits | traits, BlockIndex(block));
        self.functions.push(Function { id, offset, returned, signature, blocks: block..block, calls: call..call });
    }

    #[inline(always)]
    pub fn close_function(&mut self) {
        if core::mem::replace(&mut self.scope, BlockIndex::MODULE) != BlockIndex::MODULE
            && let Some(function) = self.functions.last_mut()
        {
            (function.blocks.end, function.calls.end) = (self.blocks.len() as u32, self.calls.len() as u32);
            if function.blocks.is_empty() {
                // The parameters of a declaration need a scope of their own.
                self.blocks.push(Block::default());
            }
        }
    }

    #[inline(always)]
    pub fn label(&mut self, inst: &[u32], offset: Offset) {
        let is_in_function = self.scope != BlockIndex::MODULE;
        if is_in_function {
            self.scope = BlockIndex(self.blocks.len() as u32);
        }
        let record = Record::new(Id(word_at(inst, 1)), offset, Op::Label, Sort::Label);
        self.ids.define(Record { block: self.scope, ..record });
        if is_in_function {
            self.blocks.push(Block { label: offset, ..Block::default() });
        }
    }

    /// The current block, until it has a terminator.
    #[inline(always)]
    fn open_block(&mut self) -> Option<&mut Block> {
        let current = self.blocks.get_mut(self.scope.0 as usize).filter(|_| self.scope != BlockIndex::MODULE);
        current.filter(|block| block.terminator == Offset::NONE)
    }

    #[inline(always)]
    pub fn merge(&mut self, offset: Offset) {
        if let Some(block) = self.open_block() {
            block.merge = offset;
        }
    }

    #[inline(always)]
    pub fn terminator(&mut self, offset: Offset) {
        if let Some(block) = self.open_block() {
            block.terminator = offset;
        }
    }

    fn other_result(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let id = Id(word_at(inst, 1));
        let sort = if op == Op::String { Sort::String } else { Sort::Any };
        let mut definition = Record { block: self.scope, ..Record::new(id, offset, op, sort) };
        if op == Op::ExtInstImport {
            let (name, room) = (Text::at_start_of(inst.get(2..).unwrap_or_default()), &mut [0; _]);
            let name = name.head(room);
            definition.link = ExtSet::from_bytes(name).map_or(u32::MAX, |set| set.0.into());
            definition.flags.set(if name.starts_with(b"NonSemantic.") { Flags::NON_SEMANTIC } else { Flags(0) });
        }
        self.ids.define(definition);
    }

    #[inline(always)]
    pub fn capability(&mut self, inst: &[u32]) {
        if let &[_, .., capability] = inst {
            self.capabilities = self.capabilities.union(Capability(capability).closure());
        }
    }

    fn extension(&mut self, op: Op, inst: &[u32]) {
        let name = inst.get(if op == Op::Extension { 1 } else { 2 }..).unwrap_or_default();
        if let Some(extension) = Text::at_start_of(name).extension() {
            self.extensions.insert(extension);
        }
    }

    #[inline(always)]
    pub fn memory_model(&mut self, inst: &[u32]) {
        if let &[_, addressing, memory] = inst {
            self.models.get_or_insert((AddressingModel(addressing), MemoryModel(memory)));
        }
    }

    #[inline(always)]
    pub fn mode(&mut self, inst: &[u32], offset: Offset) {
        if let &[_, function, mode, ..] = inst {
            self.mode_hashes |= mode_hash(mode);
            self.modes.push((Id(function), mode, offset));
        }
    }
}
