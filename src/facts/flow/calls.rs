//! Which entry points reach each function.

use alloc::vec::Vec;
use core::cell::RefCell;

use crate::grammar::Models;
use crate::module::{EntryPoint, FunctionIndex, Module, Offset};

/// How a search from some entry points came to a function.
#[derive(Clone, Copy, Default)]
struct Arrival {
    /// No offset if it never came.
    entry: Offset,
    /// The last call on the way, as a place among the module's calls.
    call: Option<u32>,
}

/// The searches made in this module, by key, with an arrival for each function.
#[derive(Default)]
struct Searches {
    keys: Vec<usize>,
    arrivals: Vec<Arrival>,
    queue: Vec<FunctionIndex>,
}

#[derive(Clone, Copy, Default)]
struct Stages {
    /// The execution models of the entry points that name a function, and of all that reach it.
    own: Models,
    reaching: Models,
}

#[derive(Default)]
pub struct CallGraph {
    /// By function.
    models: Vec<Stages>,
    /// The models of all entry points.
    pub all_models: Models,
    /// Whether some entry point names no function.
    pub has_lost_entry: bool,
    searches: RefCell<Searches>,
}

/// The calls in a function, as places among the module's calls, each with its callee.
fn callees<'m>(module: &'m Module, caller: FunctionIndex) -> impl Iterator<Item = (u32, FunctionIndex)> + 'm {
    let calls = module.functions[caller.0 as usize].calls.clone();
    calls.filter_map(|call| Some((call, module.def(module.calls[call as usize].callee).as_function()?)))
}

impl CallGraph {
    /// A function is revisited only when it gains a model, so the work is linear in the calls.
    pub fn build(&mut self, module: &Module) {
        let Searches { keys, arrivals, queue } = self.searches.get_mut();
        keys.clear();
        arrivals.clear();
        queue.clear();
        self.models.clear();
        self.models.resize(module.functions.len(), Stages::default());
        (self.all_models, self.has_lost_entry) = Default::default();
        for entry in module.entry_points() {
            let model = Models::of(entry.model());
            self.all_models = self.all_models.union(model);
            let Some(root) = entry.function().as_function() else {
                self.has_lost_entry = true;
                continue;
            };
            let own = &mut self.models[root.0 as usize].own;
            *own = own.union(model);
            let mut first = Some(root);
            while let Some(function) = first.take().or_else(|| queue.pop()) {
                let known = &mut self.models[function.0 as usize].reaching;
                if !model.without(*known).is_empty() {
                    *known = known.union(model);
                    callees(module, function).for_each(|(_, callee)| queue.push(callee));
                }
            }
        }
    }

    /// The execution models of the entry points that reach a function.
    #[inline]
    pub fn models(&self, function: FunctionIndex) -> Models {
        self.models.get(function.0 as usize).copied().unwrap_or_default().reaching
    }

    /// The execution models of the entry points that name it.
    #[inline]
    pub fn own_models(&self, function: FunctionIndex) -> Models {
        self.models.get(function.0 as usize).copied().unwrap_or_default().own
    }

    /// An entry point that passes `test` and reaches `function`, and the calls from `function` back to it.
    ///
    /// The search runs once a module for each `key`, so equal keys must come with equal tests.
    pub fn witness<'m>(
        &'m self,
        module: &'m Module,
        function: FunctionIndex,
        key: usize,
        test: impl Fn(EntryPoint) -> bool,
    ) -> Option<(EntryPoint<'m>, impl Iterator<Item = Offset> + 'm)> {
        let start = self.searches.borrow_mut().run(module, key, test);
        let arrival = move |function: FunctionIndex| self.searches.borrow().arrivals[start + function.0 as usize];
        let call_into = move |function| arrival(function).call.map(|call| module.calls[call as usize]);
        let calls = core::iter::successors(call_into(function), move |call| call_into(call.caller));
        let entry = Some(arrival(function).entry).filter(|&entry| entry != Offset::NONE)?;
        Some((module.entry_point(entry), calls.map(|call| call.offset)))
    }
}

impl Searches {
    /// Searches breadth first, and returns where the arrivals start.
    fn run(&mut self, module: &Module, key: usize, test: impl Fn(EntryPoint) -> bool) -> usize {
        if let Some(number) = self.keys.iter().position(|&known| known == key) {
            return number * module.functions.len();
        }
        let start = self.arrivals.len();
        self.keys.push(key);
        self.arrivals.resize(start + module.functions.len(), Arrival::default());
        self.queue.clear();
        for entry in module.entry_points().filter(|&entry| test(entry)) {
            if let Some(function) = entry.function().as_function() {
                self.arrive(start, function, Arrival { entry: entry.inst.offset, call: None });
            }
        }
        let mut next = 0;
        while let Some(&caller) = self.queue.get(next) {
            let entry = self.arrivals[start + caller.0 as usize].entry;
            callees(module, caller)
                .for_each(|(call, callee)| self.arrive(start, callee, Arrival { entry, call: Some(call) }));
            next += 1;
        }
        start
    }

    fn arrive(&mut self, start: usize, function: FunctionIndex, arrival: Arrival) {
        let slot = &mut self.arrivals[start + function.0 as usize];
        if slot.entry == Offset::NONE {
            *slot = arrival;
            self.queue.push(function);
        }
    }
}
