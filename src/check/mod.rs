//! The second pass: judges each instruction in order, then each function, then the module.
//!
//! An instruction first gets the generic checks of [`operands`]. Its rows, and the functions that they name, run
//! only if those pass and no operand is poison. Such a function may therefore assume that the instruction fits the
//! grammar, and that each id names the sort of thing that its row says. It may assume nothing else: an earlier
//! rule may have been allowed.

mod annotations;
mod condition;
mod context;
mod control;
mod environment;
mod extended;
mod header;
mod images;
mod instructions;
mod interface;
mod memory;
mod operands;
mod pattern;
mod per_type;
mod steps;
mod sync;
mod types;
mod usage;

use alloc::vec::Vec;

use crate::flow::{CallGraph, Cfg, Scope};
use crate::grammar::Models;
use crate::module::{BlockIndex, FunctionIndex, Module, Traits};
pub(crate) use condition::Condition;
pub(crate) use context::{Context, GlobalUse};
pub(crate) use header::{header, misframed};
pub(crate) use pattern::Pattern;

/// What the families of checks keep between instructions. Each resets its own part in its `begin`.
#[derive(Default)]
pub(crate) struct Scratch {
    annotations: annotations::Scratch,
    control: control::Scratch,
    extended: extended::Scratch,
    images: images::Scratch,
    memory: memory::Scratch,
    types: types::Scratch,
    usage: usage::Scratch,
}

/// All memory of this pass, kept from one module to the next.
#[derive(Default)]
pub(crate) struct Checker {
    cfg: Cfg,
    scope: Scope,
    calls: CallGraph,
    global_uses: Vec<GlobalUse>,
    scratch: Scratch,
    annotations: annotations::Work,
    interface: interface::Work,
}

impl Checker {
    pub fn run(&mut self, module: &Module) {
        self.calls.build(module);
        self.global_uses.clear();
        self.scope.reset(module);
        let cx = &mut Context {
            module,
            cfg: &mut self.cfg,
            scope: &mut self.scope,
            calls: &self.calls,
            global_uses: &mut self.global_uses,
            scratch: &mut self.scratch,
            function: None,
            next_function: FunctionIndex(0),
            block: BlockIndex::MODULE,
            models: Models::default(),
            storage_only: types::storage_only(module),
            watched: Traits(0),
        };
        annotations::begin(cx);
        control::begin(cx);
        extended::begin(cx);
        memory::begin(cx);
        types::begin(cx);

        cx.watched = instructions::watched(cx);
        instructions::check_all(cx);

        control::finish(cx);
        types::finish(cx);
        memory::finish(cx);
        annotations::finish(cx, &mut self.annotations);
        self.interface.check(cx);
        images::finish(cx);
        extended::finish(cx);
        usage::finish(cx);
    }
}
