//! What a caller asks about devices, and the answer that a pass gathers besides its findings.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt::Display;

use crate::device::{Device, Feature, Limit, Substitute, Way};
use crate::facts::reach::Uses;
use crate::grammar::{ExecutionModel, Models};
use crate::module::{FunctionIndex, Id, Offset};
use crate::report::Cite;

/// Devices to hold the needs of a module against, a wish for a list of those needs, or both.
#[derive(Default)]
pub struct Question {
    pub devices: Vec<Device>,
    pub lists_needs: bool,
    pub answer: RefCell<Answer>,
    /// The needs so far, while it is still open which entry points have them.
    noted: RefCell<BTreeMap<(Wanted, Owner), Reason>>,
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
        noted.entry((wanted, owner)).or_insert_with(|| Reason { cite, text: text.to_string() });
    }

    /// Hands each need to the entry points that have it. That of a function or variable which none reaches is common to
    /// all, since a device judges the whole module.
    pub fn finish(&self, uses: Uses) {
        if !self.lists_needs {
            return;
        }
        let Answer { common, entry_points, .. } = &mut *self.answer.borrow_mut();
        for entry in uses.module.entry_points() {
            entry_points.push(EntryNeeds { name: entry.name().to_string(), model: entry.model(), needs: Vec::new() });
        }
        let (mut search, mut previous) = (OwnerSearch::new(uses), None);
        for ((wanted, owner), reason) in &self.noted.take() {
            if previous.replace(wanted) != Some(wanted) {
                search.restart();
            }
            let need = || (wanted.clone(), reason.clone());
            let Some(places) = search.entry_points(*owner) else {
                common.push(need());
                continue;
            };
            for place in places {
                let needs = &mut entry_points[place].needs;
                if needs.last().is_none_or(|(last, _)| last != wanted) {
                    needs.push(need());
                }
            }
        }
    }
}

/// Goes up the calls from the owners of a need. So each need costs one walk, however many entry points share the calls.
struct OwnerSearch<'a> {
    uses: Uses<'a>,
    functions: Vec<Node>,
    /// By global variable: the functions that name it.
    users: Vec<Vec<FunctionIndex>>,
    visited: Vec<FunctionIndex>,
}

#[derive(Clone, Default)]
struct Node {
    callers: Vec<FunctionIndex>,
    /// The entry points that name the function, by their places among all, each with its model.
    entry_points: Vec<(usize, ExecutionModel)>,
    /// The models for which the search has come here since its restart.
    searched: Models,
}

impl<'a> OwnerSearch<'a> {
    fn new(uses: Uses<'a>) -> Self {
        let module = uses.module;
        let mut functions = vec![Node::default(); module.functions.len()];
        for call in &module.calls {
            if let Some(callee) = module.def(call.callee).as_function() {
                functions[callee.0 as usize].callers.push(call.caller);
            }
        }
        for (place, entry) in module.entry_points().enumerate() {
            if let Some(function) = entry.function().as_function() {
                functions[function.0 as usize].entry_points.push((place, entry.model()));
            }
        }
        let mut users = vec![Vec::new(); module.globals().len()];
        for used in uses.global_uses {
            if let Some(index) = module.def(used.variable).global_index() {
                users[index].push(used.function);
            }
        }
        Self { uses, functions, users, visited: Vec::new() }
    }

    fn restart(&mut self) {
        self.visited.drain(..).for_each(|function| self.functions[function.0 as usize].searched = Models::default());
    }

    /// The places of the entry points that an owner stands for, but for those that the search has found before.
    /// Nothing if it stands for none, or if the budget is spent.
    fn entry_points(&mut self, owner: Owner) -> Option<Vec<usize>> {
        let Uses { module, calls, .. } = self.uses;
        let (mut pending, models) = match owner {
            Owner::Module => return None,
            Owner::Entry(offset) => return Some(vec![module.entry_points.binary_search(&offset).ok()?]),
            Owner::Function(function, None) => (vec![function], calls.all_models),
            Owner::Function(function, Some(model)) => (vec![function], Models::of(ExecutionModel(model))),
            Owner::Variable(variable) => (self.users[module.def(variable).global_index()?].clone(), calls.all_models),
        };
        let reaching = |function| calls.models(function).intersection(models);
        if pending.iter().all(|&function| reaching(function).is_empty()) {
            return None;
        }
        let mut places = Vec::new();
        while let Some(function) = pending.pop() {
            let Node { callers, entry_points, searched } = &mut self.functions[function.0 as usize];
            let new = reaching(function).without(*searched);
            if new.is_empty() {
                continue;
            }
            if !module.affords(1 + callers.len() + entry_points.len(), module) {
                return None;
            }
            *searched = searched.union(new);
            self.visited.push(function);
            places.extend(entry_points.iter().filter(|(_, model)| new.contains(*model)).map(|(place, _)| place));
            pending.extend_from_slice(callers);
        }
        Some(places)
    }
}
