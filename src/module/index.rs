//! The first pass: frames the instructions and fills the tables.

use super::framing::{Frame, Frames, Misframed};
use super::ids::{BlockIndex, FunctionIndex, Id, Offset};
use super::record::Record;
use super::tables::{Block, Call, Function, Tables, mode_hash};
use super::text::Text;
use super::traits::{Flags, Traits};
use crate::grammar::{AddressingModel, Capability, ExtSet, MemoryModel, Op, OpSet, Sort, Version};
use crate::limits;
use crate::sorted::heap_sort;

/// What an instruction adds to the tables.
#[derive(Clone, Copy)]
enum Part {
    Nothing,
    Value,
    /// A value of an instruction that may give a logical pointer.
    Pointer,
    /// One that may be derived from another pointer.
    Derived,
    Constant,
    Variable,
    Extended,
    Call,
    PointerType,
    OtherType,
    ForwardPointer,
    Function,
    FunctionEnd,
    Label,
    Merge,
    Terminator,
    Annotation,
    OtherResult,
    Preamble,
}

impl Part {
    const fn of(op: Op) -> Self {
        let Some(entry) = op.entry() else { return Self::Nothing };
        match (entry.result, op) {
            _ if op.is_extended() => Self::Extended,
            (_, Op::FunctionCall) => Self::Call,
            (_, Op::Variable | Op::UntypedVariableKHR) => Self::Variable,
            _ if op.base_place().is_some() => Self::Derived,
            (Sort::Value, _) if op.is(OpSet::CONSTANTS) => Self::Constant,
            (Sort::Value, _) if op.is(OpSet::POINTER_MAKERS) => Self::Pointer,
            (Sort::Value, _) => Self::Value,
            (_, Op::TypePointer | Op::TypeUntypedPointerKHR) => Self::PointerType,
            (Sort::Type, _) => Self::OtherType,
            (Sort::Label, _) => Self::Label,
            (Sort::Function, _) => Self::Function,
            (Sort::String | Sort::Any, _) => Self::OtherResult,
            (_, Op::TypeForwardPointer) => Self::ForwardPointer,
            (_, Op::FunctionEnd) => Self::FunctionEnd,
            (_, Op::SelectionMerge | Op::LoopMerge) => Self::Merge,
            _ if op.is(OpSet::TERMINATORS) => Self::Terminator,
            _ if op.is(OpSet::ANNOTATIONS) => Self::Annotation,
            _ if op.is(OpSet::PREAMBLE) => Self::Preamble,
            _ => Self::Nothing,
        }
    }
}

impl Op {
    /// Of an instruction that derives a pointer from another: the place of that, counted from the opcode.
    #[inline]
    pub(crate) const fn base_place(self) -> Option<usize> {
        match self {
            Self::CopyObject | Self::ImageTexelPointer | Self::RawAccessChainNV => Some(3),
            Self::AccessChain | Self::InBoundsAccessChain | Self::PtrAccessChain | Self::InBoundsPtrAccessChain => {
                Some(3)
            }
            Self::UntypedImageTexelPointerEXT
            | Self::UntypedAccessChainKHR
            | Self::UntypedInBoundsAccessChainKHR
            | Self::UntypedPtrAccessChainKHR
            | Self::UntypedInBoundsPtrAccessChainKHR => Some(4),
            _ => None,
        }
    }
}

impl Tables {
    /// Indexes a module in the host's byte order.
    pub fn index(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let word = |place: usize| words.get(place).copied().unwrap_or(0);
        (self.version, self.bound) = (Version::from_word(word(1)), word(3));
        self.renumbered.clear();
        self.lookups = Default::default();
        let framing = self.fill(words, (self.bound as usize).min(limits::largest_plain_id(words.len())));
        if self.ids.has_overflowed { self.index_renumbered(words) } else { framing }
    }

    #[cold]
    fn index_renumbered(&mut self, words: &[u32]) -> Result<(), Misframed> {
        let mut renumbered = core::mem::take(&mut self.renumbered);
        let bound = renumbered.fill(words);
        let framing = self.fill(&renumbered.words, bound);
        self.has_bad_result |= self.ids.defined().iter().any(|&id| renumbered.written(id) >= self.bound);
        self.renumbered = renumbered;
        framing
    }

    /// Makes room for the ids below `bound`.
    fn fill(&mut self, words: &[u32], bound: usize) -> Result<(), Misframed> {
        self.reset(bound);
        let mut frames = Frames::of(words);
        for frame in &mut frames {
            self.take(frame);
        }
        self.decorations.link(words, &mut self.ids);
        self.close_function(Offset(words.len() as u32));
        if self.has_forward_pointers {
            self.withdraw_announcements();
        }
        heap_sort(&mut self.modes);
        self.has_bad_result = self.ids.has_refused;
        frames.end()
    }

    #[inline]
    fn take(&mut self, frame: Frame) {
        static PARTS: [Part; Op::LIMIT] = by_opcode!(Part::of);
        match PARTS.get(usize::from(frame.op.0)).copied().unwrap_or(Part::Nothing) {
            Part::Nothing => {}
            Part::Value => self.computed(self.value(frame)),
            Part::Pointer => _ = self.define_value(self.value(frame)),
            Part::Derived => self.derived(frame),
            Part::Constant => self.constant(frame),
            Part::Variable => self.variable(frame),
            Part::Extended => self.extended(frame),
            Part::Call => self.call(frame),
            Part::PointerType => self.pointer_type(frame),
            Part::OtherType => self.other_type(frame),
            Part::ForwardPointer => self.forward_pointer(frame),
            Part::Function => self.function(frame),
            Part::FunctionEnd => self.close_function(frame.end()),
            Part::Label => self.label(frame),
            Part::Merge => self.open_block().into_iter().for_each(|block| block.merge = frame.offset),
            Part::Terminator => self.open_block().into_iter().for_each(|block| block.terminator = frame.offset),
            Part::Annotation => self.decorations.add(frame),
            Part::OtherResult => self.other_result(frame),
            Part::Preamble => self.preamble(frame),
        }
    }

    fn reset(&mut self, bound: usize) {
        (self.capabilities, self.extensions, self.models, self.locals) = Default::default();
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

    #[inline]
    fn value(&self, frame: Frame) -> Record {
        let (ty, id) = if let &[_, ty, id, ..] = frame.words { (ty, id) } else { (0, 0) };
        let mut record = Record::new(Id(id), frame.offset, frame.op, Sort::Value, self.scope);
        record.set_value(self.ids.declared_type(Id(ty)), self.ids.next_index());
        record
    }

    /// Returns whether it is the first definition of its id.
    #[inline]
    fn define_value(&mut self, record: Record) -> bool {
        self.value_traits |= record.traits;
        self.ids.define(record)
    }

    /// A value that is not made by one of the `pointer_makers`.
    #[inline]
    fn computed(&mut self, record: Record) {
        self.computed_traits |= record.traits;
        self.define_value(record);
    }

    /// Gives it the root of the pointer that the word at `place` names, if that is defined.
    #[inline]
    fn inherit_root(&self, record: &mut Record, frame: Frame, place: Option<usize>) {
        if let Some(base) = place.map(|place| self.ids.get(Id(frame.word(place)))).filter(|base| base.is_defined()) {
            record.set_root(base.root());
        }
    }

    #[inline]
    fn derived(&mut self, frame: Frame) {
        let mut record = self.value(frame);
        self.inherit_root(&mut record, frame, frame.op.base_place());
        record.traits.set(Traits::RAW_CHAIN, frame.op == Op::RawAccessChainNV);
        if frame.op.is(OpSet::POINTER_MAKERS) { _ = self.define_value(record) } else { self.computed(record) }
    }

    #[inline]
    fn constant(&mut self, frame: Frame) {
        let mut record = self.value(frame);
        record.flags.set(Flags::CONSTANT);
        record.set_literal(frame.word(3), frame.word(4));
        if frame.op == Op::SpecConstantOp {
            self.inherit_root(&mut record, frame, Op(frame.word(3) as u16).base_place().map(|place| place + 1));
        }
        self.computed(record);
    }

    #[inline]
    fn variable(&mut self, frame: Frame) {
        let (mut record, is_global) = (self.value(frame), self.scope == BlockIndex::MODULE);
        let id = record.id;
        record.set_index(if is_global { self.globals.len() } else { self.locals });
        record.flags.set(if is_global { Flags::GLOBAL } else { Flags::empty() });
        match self.define_value(record) {
            true if is_global => self.globals.push(id),
            is_first => self.locals += usize::from(is_first),
        }
    }

    #[inline]
    fn extended(&mut self, frame: Frame) {
        let mut record = self.value(frame);
        record
            .traits
            .set(Traits::NON_SEMANTIC, self.ids.get(Id(frame.word(3))).flags.get().contains(Flags::NON_SEMANTIC));
        self.computed(record);
    }

    #[inline]
    fn call(&mut self, frame: Frame) {
        self.computed(self.value(frame));
        if self.scope != BlockIndex::MODULE {
            let caller = FunctionIndex(self.functions.len() as u32 - 1);
            self.calls.push(Call { offset: frame.offset, caller, callee: Id(frame.word(3)) });
        }
    }

    fn function(&mut self, frame: Frame) {
        self.close_function(frame.offset);
        let ([returned, id, signature], offset) = ([1, 2, 4].map(|place| Id(frame.word(place))), frame.offset);
        let (mut record, ty) = (
            Record::new(id, offset, Op::Function, Sort::Function, BlockIndex::MODULE),
            self.ids.declared_type(returned),
        );
        (record.ty, self.computed_traits) = (ty.id, self.computed_traits | ty.traits);
        record.set_index(self.functions.len());
        self.ids.define(record);
        let (block, call) = (self.blocks.len() as u32, self.calls.len() as u32);
        self.scope = BlockIndex(block);
        self.functions.push(Function {
            id,
            offset,
            end: offset,
            returned,
            signature,
            blocks: block..block,
            calls: call..call,
        });
    }

    #[inline]
    fn close_function(&mut self, end: Offset) {
        if core::mem::replace(&mut self.scope, BlockIndex::MODULE) != BlockIndex::MODULE
            && let Some(function) = self.functions.last_mut()
        {
            (function.blocks.end, function.calls.end) = (self.blocks.len() as u32, self.calls.len() as u32);
            function.end = end;
            if function.blocks.is_empty() {
                // The parameters of a declaration need a scope of their own.
                self.blocks.push(Block::default());
            }
        }
    }

    #[inline]
    fn label(&mut self, frame: Frame) {
        if self.scope != BlockIndex::MODULE {
            self.scope = BlockIndex(self.blocks.len() as u32);
            self.blocks.push(Block { label: frame.offset, ..Block::default() });
        }
        self.ids.define(Record::new(Id(frame.word(1)), frame.offset, Op::Label, Sort::Label, self.scope));
    }

    /// The current block, until it has a terminator.
    #[inline]
    fn open_block(&mut self) -> Option<&mut Block> {
        let current = self.blocks.get_mut(self.scope.0 as usize).filter(|_| self.scope != BlockIndex::MODULE);
        current.filter(|block| block.terminator == Offset::NONE)
    }

    fn other_result(&mut self, frame: Frame) {
        let sort = if frame.op == Op::String { Sort::String } else { Sort::Any };
        let mut record = Record::new(Id(frame.word(1)), frame.offset, frame.op, sort, self.scope);
        if frame.op == Op::ExtInstImport {
            let (name, room) = (Text::at_start_of(frame.words.get(2..).unwrap_or_default()), &mut [0; _]);
            let name = name.head(room);
            record.set_ext_set(ExtSet::from_bytes(name));
            record.flags.set(if name.starts_with(b"NonSemantic.") { Flags::NON_SEMANTIC } else { Flags::empty() });
        }
        self.ids.define(record);
    }

    fn preamble(&mut self, Frame { op, words, offset }: Frame) {
        match (op, words) {
            (Op::Capability | Op::ConditionalCapabilityINTEL, &[_, .., capability]) => {
                self.capabilities = self.capabilities.union(Capability(capability).closure());
            }
            (Op::Extension, [_, name @ ..]) | (Op::ConditionalExtensionINTEL, [_, _, name @ ..]) => {
                Text::at_start_of(name).extension().into_iter().for_each(|extension| self.extensions.insert(extension));
            }
            (Op::MemoryModel, &[_, addressing, memory]) => {
                self.models.get_or_insert((AddressingModel(addressing), MemoryModel(memory)));
            }
            (Op::EntryPoint | Op::ConditionalEntryPointINTEL, _) => self.entry_points.push(offset),
            (Op::ExecutionMode | Op::ExecutionModeId, &[_, function, mode, ..]) => {
                self.mode_hashes |= mode_hash(mode);
                self.modes.push((Id(function), mode, offset));
            }
            _ => {}
        }
    }
}
