//! What a caller asks about devices, and the answer that a pass gathers besides its findings.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::Display;

use crate::device::{Device, Feature, Limit, Substitute, Way};
use crate::facts::reach::{Uses, callees};
use crate::grammar::ExecutionModel;
use crate::module::sorting::heap_sort;
use crate::module::{EntryPoint, FunctionIndex, Id, Offset};
use crate::report::Cite;

/// Devices to hold the needs of a module against, a wish for a list of those needs, or both.
#[derive(Default)]
pub struct Question {
    pub devices: Vec<Device>,
    pub lists_needs: bool,
    pub answer: RefCell<Answer>,
    /// The needs so far, while it is still open which entry points have them.
    noted: RefCell<BTreeMap<(Owner, Wanted), Reason>>,
}

#[derive(Default)]
pub struct Answer {
    /// By device: whether an unmet need was an error. Any other error counts for all devices.
    pub refuses: Vec<bool>,
    /// What the module needs whichever entry point runs.
    pub common: Vec<(Wanted, Reason)>,
    pub entry_points: Vec<EntryNeeds>,
}

/// What one entry point needs beyond [`Answer::common`]. A limit may come with several amounts.
pub struct EntryNeeds {
    pub name: String,
    pub model: ExecutionModel,
    pub needs: Vec<(Wanted, Reason)>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wanted {
    /// One of some ways, the most fitting first. Only a device that has `given` needs any.
    Features { ways: Vec<Way>, given: Option<Feature> },
    /// A limit that reaches an amount, unless its substitute does.
    Limit(Limit, i64, Option<Substitute>),
}

/// The first use that has a need.
#[derive(Clone)]
pub struct Reason {
    /// Its rule is `device-support` for a declaration. It warns if only some pipelines have the need.
    pub cite: Cite,
    /// A noun phrase for features, and a clause with the amount for a limit.
    pub text: String,
}

/// Which entry points have a need.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Module,
    /// The one that is declared here.
    Entry(Offset),
    /// Those that reach a function, perhaps only of one execution model.
    Function(FunctionIndex, Option<u32>),
    /// Those that use a global variable.
    Variable(Id),
}

impl Question {
    #[inline]
    pub fn is_asked(&self) -> bool {
        !self.devices.is_empty() || self.lists_needs
    }

    /// Itself with a blank answer, unless it asks nothing.
    pub fn start(&self) -> Option<&Self> {
        if !self.is_asked() {
            return None;
        }
        let Answer { refuses, common, entry_points } = &mut *self.answer.borrow_mut();
        refuses.clear();
        refuses.resize(self.devices.len(), false);
        common.clear();
        entry_points.clear();
        Some(self)
    }

    #[cold]
    pub(super) fn note(&self, owner: Owner, wanted: Wanted, cite: Cite, text: &dyn Display) {
        let mut noted = self.noted.borrow_mut();
        noted.entry((owner, wanted)).or_insert_with(|| Reason { cite, text: text.to_string() });
    }

    /// Hands each need to the entry points that have it. That of a function or variable which none reaches is common to all,
    /// since a device judges the whole module.
    pub fn finish(&self, uses: Uses) {
        if !self.lists_needs {
            return;
        }
        let module = uses.module;
        let mut by_owner: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ((owner, wanted), reason) in self.noted.take() {
            by_owner.entry(owner).or_default().push((wanted, reason));
        }
        let (mut answer, mut claimed) = (self.answer.borrow_mut(), BTreeSet::new());
        for entry in module.entry_points() {
            let mut needs = BTreeMap::new();
            for owner in owners_of(entry, uses) {
                let Some(own) = by_owner.get(&owner).filter(|own| module.affords(own.len(), entry)) else { continue };
                claimed.insert(owner);
                own.iter().cloned().for_each(|(wanted, reason)| _ = needs.entry(wanted).or_insert(reason));
            }
            let (name, needs) = (entry.name().to_string(), needs.into_iter().collect());
            answer.entry_points.push(EntryNeeds { name, model: entry.model(), needs });
        }
        by_owner.retain(|owner, _| !claimed.contains(owner));
        answer.common.extend(by_owner.into_values().flatten());
    }
}

/// An entry point, and the functions and variables that it reaches.
fn owners_of(entry: EntryPoint, uses: Uses) -> Vec<Owner> {
    let module = entry.inst.module;
    let (mut owners, mut seen) = (alloc::vec![Owner::Entry(entry.inst.offset)], BTreeSet::new());
    let mut pending = Vec::from_iter(entry.function().as_function());
    while let Some(function) = pending.pop().filter(|&function| module.affords(1 + uses.within(function).len(), entry))
    {
        if seen.insert(function.0) {
            owners.extend([None, Some(entry.model().0)].map(|model| Owner::Function(function, model)));
            owners.extend(uses.within(function).iter().map(|used| Owner::Variable(used.variable)));
            pending.extend(callees(module, function, 0).flatten());
        }
    }
    heap_sort(&mut owners);
    owners.dedup();
    owners
}
