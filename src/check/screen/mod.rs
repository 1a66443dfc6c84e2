//! The screen: one quick pass that fills the index, and clears the usual instructions of a valid module as it goes.
//!
//! It reports nothing. An instruction that it cannot clear is *deferred* to the full checks. It *gives up* on a module
//! that is laid out in an unusual way, and when the options lower an error: it assumes that the full checks will find
//! none. If they do, or if it gives up, the module is checked again without it. A debug build always does so, and
//! compares.

mod agenda;
mod calls;
mod computations;
mod constants;
mod dispatch;
mod entry_points;
mod functions;
mod operands;
mod places;
mod pointers;
mod preamble;
#[cfg(test)]
mod tests;
mod types;

use core::cell::Cell;

use super::control::Section;
use super::{demand, instructions};
use crate::Options;
use crate::grammar::{Capability, ExtSet, Extension, MemoryModel, Op, Sort};
use crate::module::{BlockIndex, Def, Findings, Flags, Frame, Id, Module, Offset, Record, Tables, Traits};
pub use agenda::{Agenda, Deferred, Loan};
use computations::Value;
use operands::{LOADABLE, OPERAND, ROOTED, STORABLE};
use places::Place;

struct Screen<'a> {
    words: &'a [u32],
    options: &'a Options,
    findings: &'a Findings,
    tables: &'a mut Tables,
    agenda: &'a mut Agenda,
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
) -> Option<()> {
    demand(!options.levels.may_lower_errors())?;
    tables.begin(words);
    agenda.clear();
    let mut screen = Screen {
        words,
        options,
        findings,
        tables,
        agenda,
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
        self.tables.decorations.link(self.words, &mut self.tables.ids, |_| true);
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
        self.defer_indexed(frame.offset);
        if let &[_, _, id, ..] = frame.words
            && let &Record { sort: Sort::Value, offset, traits, ref flags, .. } = self.tables.ids.get(Id(id))
            && offset == frame.offset
        {
            let is_special = flags.get().intersects(Flags::GLOBAL | Flags::NON_SEMANTIC);
            // A rule looks at each use of a raw access chain.
            if !is_special && frame.op != Op::RawAccessChainNV {
                self.mark(Id(id), self.operand_mark(traits));
            }
            if traits.intersects(Traits::POINTERS) {
                self.mark_root(Id(id));
            }
        }
    }

    /// The same, and quicker, for an instruction of a block that makes a value by no special means.
    #[inline(always)]
    fn defer_value(&mut self, frame: Frame) -> Option<()> {
        let &[_, ty, id, ..] = frame.words else { return None };
        let ty = self.ty(ty)?;
        demand(!ty.traits.intersects(Traits::POINTERS | Traits::FUNCTION))?;
        self.define(frame, Value::new(id, ty, self.operand_mark(ty.traits)));
        self.defer_indexed(frame.offset);
        Some(())
    }

    /// Leaves an instruction that is already indexed to the full checks.
    #[inline(always)]
    fn defer_indexed(&mut self, offset: Offset) {
        self.current.needs_graph = true;
        self.agenda.deferred.push(Deferred { offset, block: self.tables.scope });
    }
}
