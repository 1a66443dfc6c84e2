//! The generic checks of any instruction: that it fits the grammar, and that each id is defined, of the right sort,
//! and available where it is used.

use super::context::Context;
use crate::grammar::walk::{Visitor, walk};
use crate::grammar::{Category, Entry, Operand, Sort};
use crate::module::{BlockIndex, Def, Flags, Id, Inst, Offset, Traits};
use crate::report::{Checked, Reported};
use crate::rules::binary::operands::{bad_result, id_use, malformed};
use crate::rules::environment::availability;
use crate::rules::environment::availability::is_available;
use crate::rules::scratch::Nested;

struct Judge<'a, 'm> {
    cx: &'a mut Context<'m>,
    inst: Inst<'m>,
    flags: Flags,
    traits: Traits,
    /// The last enumerant or embedded instruction so far.
    owner: Option<&'static Entry>,
}

/// Whether an instruction at `user` may name this id as an operand of a sort. If not, the rules on ids decide.
#[inline]
pub fn is_plain_use(cx: &Context, def: Def, user: Offset, sort: Sort, may_be_later: bool) -> bool {
    def.sort().fits(sort)
        && match may_be_later {
            true => def.block() == BlockIndex::MODULE || cx.function.is_none() || cx.cfg.node(def.block()).is_some(),
            false if matches!(sort, Sort::Type) => def.offset() < user && def.block() == BlockIndex::MODULE,
            false => def.offset() < user && cx.cfg.dominates_current(def.block()),
        }
}

/// What an operand adds to the traits that `with any(...)` tests.
#[inline]
pub fn traits_as_operand(def: Def, sort: Sort) -> Traits {
    if matches!(sort, Sort::Type | Sort::Label) { Traits::empty() } else { def.traits() }
}

/// Returns the traits of the operands, and lists what has rules of its own in `Scratch::nested`. Fails if the rows of
/// the instruction cannot run.
pub fn judge<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Result<Traits, Reported> {
    if !is_available(cx, entry) {
        let _ = availability::check(inst.at(0), entry);
    }
    cx.scratch.nested.clear();
    let mut judge = Judge { cx, inst, flags: Flags::empty(), traits: Traits::empty(), owner: None };
    let walked = walk(entry, inst.words, inst.module, &mut judge);
    let is_troubled = judge.flags.intersects(Flags::BROKEN | Flags::SUSPECT);
    match walked {
        Ok(()) if is_troubled => inherit(inst, judge.flags)?,
        Ok(()) => {}
        Err(cause) => {
            mark_result(inst, Flags::BROKEN);
            // The length of a literal follows from a type, which may be what is wrong.
            if is_troubled { Err(Reported) } else { malformed(inst, cause, judge.owner) }?
        }
    }
    Ok(judge.traits)
}

impl Judge<'_, '_> {
    #[inline]
    fn note_role(&mut self, operand: &Operand, place: usize) {
        if let Some(role) = operand.role {
            self.cx.scratch.nested.push(Nested::Role { role, place, is_id: operand.category == Category::Id });
        }
    }
}

impl Visitor for Judge<'_, '_> {
    #[inline]
    fn id(&mut self, operand: &'static Operand, place: usize, word: u32) {
        let (def, offset) = (self.inst.module.def(Id(word)), self.inst.offset);
        self.flags |= def.flags();
        self.traits |= traits_as_operand(def, operand.sort);
        let may_be_later = operand.forward || operand.sort == Sort::Label;
        if !is_plain_use(self.cx, def, offset, operand.sort, may_be_later)
            && id_use(self.cx, self.inst.at(place), operand).is_err()
        {
            self.flags |= Flags::BROKEN;
        }
        if operand.sort != Sort::Type && def.marks().intersects(Flags::GLOBAL) {
            self.cx.note_use(def.id(), offset);
        }
        self.note_role(operand, place);
    }

    #[inline]
    fn literal(&mut self, operand: &'static Operand, place: usize, _: usize) {
        if operand.category == Category::ResultId && self.cx.has_bad_result {
            let (module, id) = (self.inst.module, Id(self.inst.word(place)));
            let is_in_bounds = module.number(id) < module.bound;
            if module.def(id).offset() != self.inst.offset || !is_in_bounds {
                let _ = bad_result(self.inst.at(place));
                self.flags |= if is_in_bounds { Flags::BROKEN } else { Flags::empty() };
            }
        }
        self.note_role(operand, place);
    }

    fn entry(&mut self, entry: &'static Entry, operand: &'static Operand, place: usize, next: usize) {
        self.owner = Some(entry).filter(|_| matches!(operand.category, Category::Enum | Category::Mask));
        if entry.stepped {
            self.cx.scratch.nested.push(Nested::Entry { entry, category: operand.category, next });
        }
        if !is_available(self.cx, entry) {
            let _ = availability::check(self.inst.at(place), entry);
        }
    }
}

/// Passes the state of the operands on to the result, as far as the result's type depends on them.
#[cold]
fn inherit(inst: Inst, flags: Flags) -> Checked {
    let result = inst.result();
    let source = match result.sort() {
        Sort::Type => flags,
        Sort::Value | Sort::Function if result.ty().is_known() => result.ty().def().flags(),
        Sort::Value | Sort::Function => Flags::BROKEN,
        _ => Flags::empty(),
    };
    mark_result(inst, source & (Flags::BROKEN | Flags::SUSPECT));
    if flags.intersects(Flags::BROKEN) { Err(Reported) } else { Ok(()) }
}

fn mark_result(inst: Inst, flags: Flags) {
    if inst.result().offset() == inst.offset {
        inst.result().mark(flags);
    }
}
