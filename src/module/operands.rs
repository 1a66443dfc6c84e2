//! The operands of an instruction, as the grammar lays them out.

use super::handles::{Arg, Inst, Module};
use super::ids::Id;
use crate::grammar::walk::{Surroundings, Visitor, walk};
use crate::grammar::{Category, Entry, ExtSet, Op, Operand, Sort};
use crate::report::findings::Checked;

#[derive(Clone, Copy)]
enum Item {
    /// An operand with its place.
    Operand(&'static Operand, usize),
    /// An enumerant or embedded instruction, whose own operands follow.
    Entry(&'static Entry),
}

impl Surroundings for Module<'_> {
    fn number_words(&self, typed: u32) -> usize {
        let def = self.def(Id(typed));
        let ty = if def.sort() == Sort::Type { def.as_type() } else { def.ty() };
        ty.width().div_ceil(32).max(1) as usize
    }

    fn ext_set(&self, import: u32) -> Option<ExtSet> {
        self.def(Id(import)).ext_set()
    }
}

struct Items<'a> {
    visit: &'a mut dyn FnMut(Item) -> Checked,
    outcome: Checked,
}

impl Items<'_> {
    fn pass_on(&mut self, item: Item) {
        if self.outcome.is_ok() {
            self.outcome = (self.visit)(item);
        }
    }
}

impl Visitor for Items<'_> {
    fn id(&mut self, operand: &'static Operand, place: usize, _: u32) {
        self.pass_on(Item::Operand(operand, place));
    }

    fn literal(&mut self, operand: &'static Operand, place: usize, _: usize) {
        self.pass_on(Item::Operand(operand, place));
    }

    fn entry(&mut self, entry: &'static Entry, _: &'static Operand, _: usize, _: usize) {
        self.pass_on(Item::Entry(entry));
    }
}

impl<'m> Inst<'m> {
    /// How many words a literal takes whose type word 1 names or has.
    pub fn number_words(self) -> usize {
        self.module.number_words(self.word(1))
    }

    /// Calls `visit` with each item in order, until it fails or the instruction stops fitting the grammar.
    fn try_each_item(self, visit: &mut dyn FnMut(Item) -> Checked) -> Checked {
        let mut items = Items { visit, outcome: Ok(()) };
        if let Some(entry) = Op(self.word(0) as u16).entry() {
            let _ = walk(entry, self.words, self.module, &mut items);
        }
        items.outcome
    }

    /// The same for the ids that it uses.
    pub fn try_each_id(self, mut visit: impl FnMut(Arg<'m>) -> Checked) -> Checked {
        self.visit_ids(&mut visit)
    }

    fn visit_ids(self, visit: &mut dyn FnMut(Arg<'m>) -> Checked) -> Checked {
        self.try_each_item(&mut |item| match item {
            Item::Operand(Operand { category: Category::Id, .. }, place) => visit(self.at(place)),
            _ => Ok(()),
        })
    }

    /// Calls `visit` with each operand that names a value, until it fails.
    pub fn try_each_value(self, mut visit: impl FnMut(Arg<'m>) -> Checked) -> Checked {
        self.try_each_id(|arg| if arg.def().sort() == Sort::Value { visit(arg) } else { Ok(()) })
    }

    /// The first argument that is an id and passes a test.
    pub fn find_id(self, test: impl Fn(Arg<'m>) -> bool) -> Option<Arg<'m>> {
        // This is quicker than the walk, and rules out most instructions.
        let (first, mut found) = (self.args(0).find(|&arg| test(arg))?.place, None);
        let _ = self.try_each_id(|arg| {
            found = found.or((arg.place >= first && test(arg)).then_some(arg));
            Ok(())
        });
        found
    }

    /// Calls `visit` with each operand, its place, and the enumerant or embedded instruction last named before it.
    pub fn each_operand(self, mut visit: impl FnMut(&'static Operand, usize, Option<&'static Entry>)) {
        let mut owner = None;
        let _ = self.try_each_item(&mut |item| {
            match item {
                Item::Operand(operand, place) => visit(operand, place, owner),
                Item::Entry(entry) => owner = Some(entry),
            }
            Ok(())
        });
    }
}

impl Arg<'_> {
    /// Its record in the grammar and its name. A nameless parameter takes the name of its enumerant.
    pub(super) fn locate(self) -> Option<(&'static Operand, &'static str)> {
        let mut found = None;
        self.inst.each_operand(|operand, place, owner| {
            if place == self.place {
                let owner = owner.filter(|owner| {
                    !operand.has_name() && owner.operands().as_ptr_range().contains(&&raw const *operand)
                });
                found = Some((
                    operand,
                    owner.filter(|_| operand.category == Category::Id).map_or(operand.name(), Entry::name),
                ));
            }
        });
        found
    }

    /// Whether the grammar makes it an id that the instruction uses.
    pub fn is_id(self) -> bool {
        self.locate().is_some_and(|(operand, _)| operand.category == Category::Id)
    }
}
