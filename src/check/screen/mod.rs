//! The screen: one quick pass that fills the index, and clears the usual instructions of a valid module as it goes.
//!
//! It reports nothing. An instruction that it cannot clear is *deferred* to the full checks, and a module that is
//! laid out in any unusual way makes it *give up*. It also assumes that the full checks will find no error. If they
//! do, or if it gives up, the module is checked again without it. A debug build always does so, and compares.

mod calls;
mod computations;
mod constants;
mod dispatch;
mod entry_points;
mod functions;
mod places;
mod pointers;
mod preamble;
mod types;

use alloc::vec::Vec;
use core::cell::Cell;

use super::control::Section;
use super::{GlobalUse, demand, instructions};
use crate::Options;
use crate::grammar::{Capability, ExtSet, Extension, MemoryModel, Op, Sort};
use crate::module::{
    BlockIndex, Def, Findings, Flags, Frame, FunctionIndex, Id, Module, Offset, Record, Tables, Traits,
};
use computations::Value;
use places::Place;

/// Marks a value that any instruction may name without more ado, given the right type.
const OPERAND: Traits = Traits(1 << 28);
/// These mark a pointer that has its origin, and one that may be loaded from or stored to.
const ROOTED: Traits = Traits(1 << 29);
const LOADABLE: Traits = Traits(1 << 30);
const STORABLE: Traits = Traits(1 << 31);

const POINTERS: Traits = Traits(Traits::POINTER.0 | Traits::DEVICE_POINTER.0);

/// An instruction for the full checks.
#[derive(Clone, Copy)]
pub struct Deferred {
    pub offset: Offset,
    pub block: BlockIndex,
}

/// A block uses a value of another one, which must turn out to dominate it.
#[derive(Clone, Copy)]
pub struct Loan {
    pub home: BlockIndex,
    pub user: BlockIndex,
}

/// What the screen leaves to do, all in module order.
#[derive(Default)]
pub struct Agenda {
    pub deferred: Vec<Deferred>,
    pub loans: Vec<Loan>,
    /// The functions that branch or have deferred instructions.
    pub functions: Vec<FunctionIndex>,
    /// The capabilities that may depend on an extension.
    capabilities: Vec<Capability>,
    /// Ids that are named before their definitions, each with one more than the index of a member, or with 0.
    mentions: Vec<(Id, u32)>,
    /// By block: the last block that is known to be free to use its values.
    horizons: Vec<BlockIndex>,
}

struct Screen<'a> {
    words: &'a [u32],
    options: &'a Options,
    findings: &'a Findings,
    tables: &'a mut Tables,
    agenda: &'a mut Agenda,
    global_uses: &'a mut Vec<GlobalUse>,
    /// The traits that keep a value from being an [`OPERAND`].
    unusual: Traits,
    /// Those of them that the module cannot even load as they are.
    unloadable: Traits,
    /// A bit for each core storage class in which no rule singles out a store.
    writable: u32,
    /// Whether a rule that is off by default may be on.
    may_raise: bool,
    section: Section,
    place: Place,
    current: functions::Current<'a>,
    /// The block of an operand that has just failed for want of a loan.
    wanted: Cell<Option<BlockIndex>>,
}

/// Indexes a module in the host's byte order and fills the agenda, unless it gives up.
pub fn screen(
    words: &[u32],
    options: &Options,
    findings: &Findings,
    tables: &mut Tables,
    agenda: &mut Agenda,
    global_uses: &mut Vec<GlobalUse>,
) -> Option<()> {
    demand(!options.levels.may_lower_errors())?;
    tables.begin(words);
    agenda.clear();
    global_uses.clear();
    let mut screen = Screen {
        words,
        options,
        findings,
        tables,
        agenda,
        global_uses,
        unusual: Traits(0),
        unloadable: Traits(0),
        writable: 0,
        may_raise: options.levels.may_raise(),
        section: Section::default(),
        place: Place::default(),
        current: functions::Current::default(),
        wanted: Cell::new(None),
    };
    let outcome = screen.run().and_then(|()| screen.finish());
    if outcome.is_none() {
        screen.unlink_decorations();
    }
    outcome
}

impl Agenda {
    fn clear(&mut self) {
        self.deferred.clear();
        self.loans.clear();
        self.functions.clear();
        self.capabilities.clear();
        self.mentions.clear();
        self.horizons.clear();
        self.horizons.push(BlockIndex(u32::MAX));
    }
}

impl Screen<'_> {
    /// The module as far as it is indexed.
    #[inline(always)]
    fn module(&self) -> Module<'_> {
        Module::new(self.words, self.options, self.tables, self.findings, None)
    }

    /// Draws the conclusions from the preamble.
    fn prepare(&mut self) -> Option<()> {
        if !self.agenda.capabilities.is_empty() {
            self.capabilities_fit()?;
        }
        let module = self.module();
        let repeats_types = module.has_extension(Extension::SPV_VALIDATOR_ignore_type_decl_unique);
        demand(module.models.is_some() && !repeats_types && !module.has(Capability::BindlessTextureNV))?;
        let storage_only = super::types::storage_only(&module);
        let imports_opencl = |def: Def| def.ext_set() == Some(ExtSet::OpenCl);
        demand(module.memory_model() == MemoryModel::OpenCL || !module.defs().any(imports_opencl))?;
        self.writable = pointers::writable_classes(&module);
        let without_values = Traits::VOID | Traits::FUNCTION | Traits::RUNTIME_ARRAY;
        self.unloadable = without_values | storage_only;
        self.unusual = without_values
            | instructions::watched(storage_only)
            | Traits::OPAQUE
            | Traits::UNCOMMON
            | Traits::UNTYPED_POINTER;
        // Nothing that they decorate is defined yet.
        self.tables.decorations.link(&mut self.tables.ids, |_| true);
        Some(())
    }

    fn finish(&mut self) -> Option<()> {
        demand(matches!(self.place, Place::Globals | Place::BetweenFunctions))?;
        self.tables.finish();
        let ids = &self.tables.ids;
        let is_there = |all: bool, (id, members): (Id, u32)| {
            let record = ids.get(id);
            all & record.is_defined() & ((members == 0) | (record.op == Op::TypeStruct) & (members <= record.count))
        };
        let are_named = self.agenda.mentions.iter().copied().fold(true, is_there);
        demand(self.tables.decorations.targets().fold(are_named, is_there) && !self.tables.has_bad_result)?;
        self.entry_points_fit()?;
        self.calls_fit()
    }

    /// The next index resets only the records of ids that are defined or announced.
    #[cold]
    fn unlink_decorations(&mut self) {
        self.tables.finish();
        for (id, _) in self.tables.decorations.targets() {
            if let Some(record) = self.tables.ids.records.get_mut(id.0 as usize) {
                record.decorated = 0;
            }
        }
    }

    /// Indexes an instruction, and leaves it to the full checks.
    fn defer(&mut self, frame: Frame) {
        self.tables.take(frame);
        self.note(frame.offset);
        if let &[_, _, id, ..] = frame.words
            && let &Record { sort: Sort::Value, offset, traits, ref flags, .. } = self.tables.ids.get(Id(id))
            && offset == frame.offset
        {
            let is_ordinary = !flags.get().intersects(Flags::GLOBAL | Flags::NON_SEMANTIC);
            self.mark(Id(id), if is_ordinary { self.operand_mark(traits) } else { Traits(0) });
            if traits.intersects(POINTERS) {
                self.mark_root(Id(id));
            }
        }
    }

    /// The same, and quicker, for an instruction of a block that makes a value by no special means.
    #[inline(always)]
    fn defer_value(&mut self, frame: Frame) -> Option<()> {
        let &[_, ty, id, ..] = frame.words else { return None };
        let ty = self.ty(ty)?;
        demand(!ty.traits.intersects(POINTERS | Traits::FUNCTION))?;
        self.define(frame, Value::new(id, ty, self.operand_mark(ty.traits)));
        self.note(frame.offset);
        Some(())
    }

    /// Leaves an instruction that is already indexed to the full checks.
    #[inline(always)]
    fn note(&mut self, offset: Offset) {
        self.current.needs_graph = true;
        self.agenda.deferred.push(Deferred { offset, block: self.tables.scope });
    }

    #[inline(always)]
    fn operand_mark(&self, traits: Traits) -> Traits {
        core::hint::select_unpredictable(traits.intersects(self.unusual), Traits(0), OPERAND)
    }

    #[inline(always)]
    fn mark(&mut self, id: Id, marks: Traits) {
        if let Some(record @ Record { sort: Sort::Value, .. }) = self.tables.ids.records.get_mut(id.0 as usize) {
            record.traits = record.traits | marks;
        }
    }

    #[inline(always)]
    fn record(&self, id: u32) -> Option<&Record> {
        let record = self.tables.ids.records.get(id as usize);
        demand(record.is_some())?;
        record
    }

    /// A type that is already declared.
    #[inline(always)]
    fn ty(&self, id: u32) -> Option<&Record> {
        let record = self.record(id)?;
        demand(record.sort == Sort::Type).map(|()| record)
    }

    /// The same, if its values are [`OPERAND`]s and hold no pointers.
    #[inline(always)]
    fn usual_type(&self, id: u32) -> Option<&Record> {
        let record = self.ty(id)?;
        demand(!record.traits.intersects(self.unusual | POINTERS)).map(|()| record)
    }

    /// A value with a mark, which the current block may use.
    #[inline(always)]
    fn marked(&self, id: u32, mark: Traits) -> Option<&Record> {
        let record = self.record(id)?;
        demand(record.traits.intersects(mark))?;
        if *self.agenda.horizons.get(record.block.0 as usize)? < self.tables.scope {
            core::hint::cold_path();
            self.wanted.set(Some(record.block));
            return None;
        }
        Some(record)
    }

    /// Lets the current block use the block that an operand has wanted. Returns whether there was one.
    #[inline(always)]
    fn lend(&mut self) -> bool {
        let Some(home) = self.wanted.take() else { return false };
        self.agenda.horizons[home.0 as usize] = self.tables.scope;
        self.agenda.loans.push(Loan { home, user: self.tables.scope });
        true
    }
}
