//! Judges the instructions in order, then each function, then the module.
//!
//! The [`screen`] clears most instructions of a valid module, so it must defer any that a new rule could object to.
//! Any other instruction first gets the generic checks of [`operands`]. Its rows, and the functions that they name, run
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
mod passes;
mod pattern;
mod per_type;
mod screen;
mod steps;
mod sync;
mod types;
mod usage;

use alloc::vec::Vec;

use crate::Options;
use crate::flow::{CallGraph, Cfg};
use crate::grammar::Models;
use crate::module::{BlockIndex, Findings, Module, Tables};
use crate::rarely;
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
    agenda: screen::Agenda,
    calls: CallGraph,
    global_uses: Vec<GlobalUse>,
    scratch: Scratch,
    annotations: annotations::Work,
    interface: interface::Work,
}

/// For a quick test that gives up unless something holds, as it nearly always does.
#[inline(always)]
fn demand(holds: bool) -> Option<()> {
    (!rarely(!holds)).then_some(())
}

impl Checker {
    /// Indexes a module through the [`screen`], unless that gives up.
    pub fn screen(&mut self, words: &[u32], options: &Options, findings: &Findings, tables: &mut Tables) -> Option<()> {
        screen::screen(words, options, findings, tables, &mut self.agenda)
    }

    /// Checks what the screen has left. The findings count only if this succeeds.
    pub fn check_deferred(&mut self, module: &Module) -> Option<()> {
        self.run(module, passes::check_deferred)?;
        demand(!module.has_errors())
    }

    /// Checks all of an indexed module.
    pub fn check_all(&mut self, module: &Module) {
        self.run(module, |cx, _| {
            passes::check_all(cx);
            Some(())
        });
    }

    fn run(&mut self, module: &Module, pass: fn(&mut Context, &screen::Agenda) -> Option<()>) -> Option<()> {
        self.calls.build(module);
        self.global_uses.clear();
        let cx = &mut Context {
            module,
            cfg: &mut self.cfg,
            calls: &self.calls,
            global_uses: &mut self.global_uses,
            scratch: &mut self.scratch,
            function: None,
            block: BlockIndex::MODULE,
            models: Models::default(),
            storage_only: types::storage_only(module),
        };
        annotations::begin(cx);
        control::begin(cx);
        extended::begin(cx);
        memory::begin(cx);
        types::begin(cx);
        usage::begin(cx);

        pass(cx, &self.agenda)?;

        control::finish(cx);
        types::finish(cx);
        memory::finish(cx);
        annotations::finish(cx, &mut self.annotations);
        self.interface.check(cx);
        images::finish(cx);
        extended::finish(cx);
        usage::finish(cx);
        Some(())
    }
}
