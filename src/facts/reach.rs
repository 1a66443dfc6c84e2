//! Which global variables each entry point uses statically.
//!
//! Many entry points may share a long chain of calls, so each function gets a summary: the variables that it and its
//! callees use, with a link in place of any callee whose own summary is long or unfinished. The links are then
//! followed for 64 entry points at once, with a bit for each.

use alloc::collections::BinaryHeap;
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

/// Some of the entry points of a batch, with a bit for each.
type Members = u64;

const BATCH: usize = Members::BITS as usize;

#[derive(Clone, Copy, Default)]
struct Mark {
    pass: u32,
    met_by: Members,
}

/// Remembers the variables and functions that the current pass has met.
#[derive(Default)]
struct Marks {
    pass: u32,
    variables: Vec<Mark>,
    functions: Vec<Mark>,
}

impl Marks {
    /// Those of `members` that meet the item for the first time.
    fn meet(&mut self, item: Item, members: Members) -> Members {
        let mark = match item {
            Item::Use(variable, _) => &mut self.variables[variable as usize],
            Item::Link(function) => &mut self.functions[function.0 as usize],
        };
        let earlier = if mark.pass == self.pass { mark.met_by } else { 0 };
        *mark = Mark { pass: self.pass, met_by: earlier | members };
        members & !earlier
    }
}

#[derive(Default)]
pub struct Reach {
    nodes: Vec<Node>,
    items: Vec<Item>,
    marks: Marks,
    /// Functions, each with how many of its calls have been followed.
    stack: Vec<(FunctionIndex, usize)>,
    /// How many more items may be copied from summaries that are longer than [`LONGEST_COPIED`].
    credit: usize,
    /// The function of each entry point.
    roots: Vec<FunctionIndex>,
    /// The places of the roots whose uses are in `found`.
    batch: Range<usize>,
    found: Vec<Vec<GlobalUse>>,
    /// The start and end of summaries still to read, and for whom. Those of callers lie later, so they come first.
    waiting: BinaryHeap<((usize, usize), Members)>,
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
        (self.marks.pass, self.credit, self.batch) = (0, all.module.words.len(), 0..0);
        self.roots.clear();
        self.roots.extend(all.module.entry_points().filter_map(|entry| entry.function().as_function()));
        self.found.resize_with(BATCH, Vec::new);
        for (marks, length) in [
            (&mut self.marks.variables, all.module.globals().len()),
            (&mut self.marks.functions, all.module.functions.len()),
        ] {
            marks.clear();
            marks.resize(length, Mark::default());
        }
        let mut start = 0;
        for uses in all.global_uses.chunk_by(|a, b| a.function == b.function) {
            self.nodes[uses[0].function.0 as usize].uses = start..start + uses.len();
            start += uses.len();
        }
        for place in 0..self.roots.len() {
            self.enter(self.roots[place]);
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
        for callee in callees(all.module, function, 0).flatten() {
            let summary = self.nodes[callee.0 as usize].summary.clone();
            match summary.filter(|it| it.len() <= LONGEST_COPIED + self.credit) {
                Some(summary) => {
                    self.credit -= summary.len().saturating_sub(LONGEST_COPIED);
                    summary.for_each(|place| self.add(self.items[place]));
                }
                None => self.add(Item::Link(callee)),
            }
        }
        self.nodes[function.0 as usize].summary = Some(start..self.items.len());
    }

    fn add(&mut self, item: Item) {
        if self.marks.meet(item, 1) != 0 {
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

    /// It is quickest to ask for the entry points in their order.
    #[cold]
    fn gather(&mut self, all: Uses, root: FunctionIndex) -> &[GlobalUse] {
        let mut places = (self.batch.start..self.roots.len()).chain(0..self.batch.start);
        let Some(place) = places.find(|&place| self.roots[place] == root) else { return &[] };
        if !self.batch.contains(&place) {
            self.batch = place..self.roots.len().min(place + BATCH);
            self.search_batch(all.module, root);
        }
        &self.found[place - self.batch.start]
    }

    fn search_batch(&mut self, module: &Module, first: FunctionIndex) {
        self.found.iter_mut().for_each(Vec::clear);
        self.waiting.clear();
        self.marks.pass += 1;
        for (member, place) in self.batch.clone().enumerate() {
            self.follow(Item::Link(self.roots[place]), 1 << member);
        }
        while let Some((summary @ (start, end), mut members)) = self.waiting.pop() {
            while let Some(&(_, more)) = self.waiting.peek().filter(|next| next.0 == summary) {
                members |= more;
                self.waiting.pop();
            }
            let steps = (start..end).map(|place| 1 + self.follow(self.items[place], members)).sum();
            if !module.affords(steps, module.inst(module.functions[first.0 as usize].offset)) {
                return;
            }
        }
    }

    /// Takes these entry points to an item. Returns how many uses that finds.
    fn follow(&mut self, item: Item, members: Members) -> usize {
        let mut members = self.marks.meet(item, members);
        match item {
            Item::Use(_, used) => {
                let count = members.count_ones() as usize;
                while members != 0 {
                    self.found[members.trailing_zeros() as usize].push(used);
                    members &= members - 1;
                }
                count
            }
            Item::Link(function) => {
                let summary = self.nodes[function.0 as usize].summary.as_ref().filter(|_| members != 0);
                self.waiting.extend(summary.map(|summary| ((summary.start, summary.end), members)));
                0
            }
        }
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
