//! Which global variables each entry point uses statically.
//!
//! Many entry points may share a long chain of calls, so each function gets a summary: the variables that it and its
//! callees use, with a link in place of any callee whose own summary is long or unfinished.

use alloc::vec::Vec;
use core::ops::Range;

use crate::facts::flow::CallGraph;
use crate::limits::{FEW_ENTRY_POINTS, LONGEST_COPIED};
use crate::module::{FunctionIndex, Id, Module, Offset};

#[derive(Clone, Copy)]
enum Item {
    /// A use of the global variable of this index.
    Use(u32, GlobalUse),
    Link(FunctionIndex),
}

#[derive(Clone, Default)]
struct Node {
    /// Its own places in [`Uses::global_uses`].
    uses: Range<usize>,
    summary: Option<Range<usize>>,
    is_entered: bool,
}

/// Remembers the variables and functions that the current pass has met.
#[derive(Default)]
struct Marks {
    pass: u32,
    variables: Vec<u32>,
    functions: Vec<u32>,
}

impl Marks {
    fn is_new(&mut self, item: Item) -> bool {
        let mark = match item {
            Item::Use(variable, _) => self.variables.get_mut(variable as usize),
            Item::Link(function) => self.functions.get_mut(function.0 as usize),
        };
        mark.is_some_and(|mark| core::mem::replace(mark, self.pass) != self.pass)
    }
}

#[derive(Default)]
pub struct Reach {
    nodes: Vec<Node>,
    items: Vec<Item>,
    marks: Marks,
    /// Functions, each with how many of its calls have been followed.
    stack: Vec<(FunctionIndex, usize)>,
    found: Vec<GlobalUse>,
}

/// The target of each call in a function, from the `skipped`th on.
pub fn callees<'m>(
    module: &'m Module,
    caller: FunctionIndex,
    skipped: usize,
) -> impl Iterator<Item = Option<FunctionIndex>> + 'm {
    let places = module.functions.get(caller.0 as usize).map_or(0..0, |function| function.calls.clone());
    let calls = module.calls.get(places.start as usize + skipped..places.end as usize).unwrap_or_default();
    calls.iter().map(|call| module.def(call.callee).as_function())
}

/// Whether each entry point can simply pick its uses from all that there are.
fn needs_no_summary(all: Uses) -> bool {
    all.global_uses.is_empty()
        || all.module.entry_points().len() <= if all.module.calls.is_empty() { FEW_ENTRY_POINTS } else { 1 }
}

impl Reach {
    #[inline]
    pub fn prepare(&mut self, all: Uses) {
        if !needs_no_summary(all) {
            self.summarize(all);
        }
    }

    #[cold]
    fn summarize(&mut self, all: Uses) {
        self.items.clear();
        self.nodes.clear();
        self.nodes.resize(all.module.functions.len(), Node::default());
        self.marks.pass = 0;
        for (marks, length) in [
            (&mut self.marks.variables, all.module.globals().len()),
            (&mut self.marks.functions, all.module.functions.len()),
        ] {
            marks.clear();
            marks.resize(length, 0);
        }
        let mut start = 0;
        for uses in all.global_uses.chunk_by(|a, b| a.function == b.function) {
            self.nodes[uses[0].function.0 as usize].uses = start..start + uses.len();
            start += uses.len();
        }
        for root in all.module.entry_points().filter_map(|entry| entry.function().as_function()) {
            self.enter(root);
            while let Some((function, followed)) = self.stack.pop() {
                match callees(all.module, function, followed).next() {
                    Some(callee) => {
                        self.stack.push((function, followed + 1));
                        callee.into_iter().for_each(|callee| self.enter(callee));
                    }
                    None => self.leave(all, function),
                }
            }
        }
    }

    fn enter(&mut self, function: FunctionIndex) {
        if !core::mem::replace(&mut self.nodes[function.0 as usize].is_entered, true) {
            self.stack.push((function, 0));
        }
    }

    fn leave(&mut self, all: Uses, function: FunctionIndex) {
        let start = self.items.len();
        self.marks.pass += 1;
        for place in self.nodes[function.0 as usize].uses.clone() {
            let used = all.global_uses[place];
            let variable = all.module.def(used.variable);
            if let Some(index) = variable.global_index() {
                self.add(Item::Use(index as u32, used));
            }
        }
        // Its own uses pay for longer copies.
        let mut credit = self.items.len() - start;
        for callee in callees(all.module, function, 0).flatten() {
            match self.nodes[callee.0 as usize].summary.clone().filter(|it| it.len() <= LONGEST_COPIED + credit) {
                Some(summary) => {
                    credit -= summary.len().saturating_sub(LONGEST_COPIED);
                    summary.for_each(|place| self.add(self.items[place]));
                }
                None => self.add(Item::Link(callee)),
            }
        }
        self.nodes[function.0 as usize].summary = Some(start..self.items.len());
    }

    fn add(&mut self, item: Item) {
        if self.marks.is_new(item) {
            self.items.push(item);
        }
    }

    /// At least one use of each variable that an entry point's function reaches.
    pub fn uses<'a>(&'a mut self, all: Uses<'a>, root: FunctionIndex) -> impl Iterator<Item = &'a GlobalUse> {
        let (is_summed, has_calls) = (!needs_no_summary(all), !all.module.calls.is_empty());
        let is_reached = move |function| function == root || has_calls && !all.calls.models(function).is_empty();
        let uses = if is_summed { self.gather(all, root) } else { all.global_uses };
        uses.iter().filter(move |used| is_summed || is_reached(used.function))
    }

    #[cold]
    fn gather(&mut self, all: Uses, root: FunctionIndex) -> &[GlobalUse] {
        self.found.clear();
        self.marks.pass += 1;
        self.stack.push((root, 0));
        while let Some((function, _)) = self.stack.pop() {
            let summary = self.nodes[function.0 as usize].summary.clone().unwrap_or_default();
            if !all.module.affords(summary.len(), all.module.inst(all.module.functions[root.0 as usize].offset)) {
                self.stack.clear();
                break;
            }
            for &item in self.items[summary].iter().filter(|&&item| self.marks.is_new(item)) {
                match item {
                    Item::Use(_, used) => self.found.push(used),
                    Item::Link(callee) => self.stack.push((callee, 0)),
                }
            }
        }
        &self.found
    }
}

/// An instruction in a function that names a global variable.
#[derive(Clone, Copy)]
pub struct GlobalUse {
    pub function: FunctionIndex,
    pub variable: Id,
    pub offset: Offset,
}

/// Every use of a global variable in a module.
#[derive(Clone, Copy)]
pub struct Uses<'a> {
    pub module: &'a Module<'a>,
    pub calls: &'a CallGraph,
    /// In module order.
    pub global_uses: &'a [GlobalUse],
}

impl<'a> Uses<'a> {
    /// Those in one function.
    pub fn within(self, function: FunctionIndex) -> &'a [GlobalUse] {
        let rest = &self.global_uses[self.global_uses.partition_point(|used| used.function < function)..];
        &rest[..rest.partition_point(|used| used.function == function)]
    }
}
