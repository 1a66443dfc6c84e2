//! What a check can see besides its instruction, and the questions that many checks ask.

use alloc::vec::Vec;
use core::fmt::Display;

use super::{Condition, Pattern, Scratch};
use crate::flow::{CallGraph, Cfg};
use crate::grammar::{ExecutionModel, Member, Models};
use crate::module::{Arg, BlockIndex, Checked, EntryPoint, Finding, FunctionIndex, Id, Inst, Module, Offset, Traits};
use crate::report::Cite;

/// An instruction in a function that names a global variable.
#[derive(Clone, Copy)]
pub struct GlobalUse {
    pub function: FunctionIndex,
    pub variable: Id,
    pub offset: Offset,
}

pub struct Context<'m> {
    pub module: &'m Module<'m>,
    /// The graph of the current function.
    pub cfg: &'m mut Cfg,
    pub calls: &'m CallGraph,
    /// In module order; complete once all instructions are checked.
    pub global_uses: &'m mut Vec<GlobalUse>,
    pub scratch: &'m mut Scratch,
    pub function: Option<FunctionIndex>,
    pub block: BlockIndex,
    /// The execution models of the entry points that reach the current function.
    pub models: Models,
    /// The narrow numbers that the module can store but not compute with.
    pub storage_only: Traits,
}

impl<'m> core::ops::Deref for Context<'m> {
    type Target = Module<'m>;

    #[inline]
    fn deref(&self) -> &Module<'m> {
        self.module
    }
}

/// How many calls between an entry point and a fault get a label.
const SHOWN_CALLS: usize = 4;

impl<'m> Context<'m> {
    /// Demands that only entry points of the `allowed` models reach the current function.
    #[inline]
    pub fn limit_models(&self, inst: Inst, what: impl Display, allowed: Models, cite: Cite) -> Checked {
        match (self.models.without(allowed).iter().next(), self.function) {
            (Some(model), Some(function)) => {
                let message = |out: &mut core::fmt::Formatter| write!(out, "{what} cannot be used in {model} shaders");
                let fault = Finding::new(cite, inst.into(), &message).note(format_args!("it is only for {allowed}"));
                self.with_model_path(fault, function, model)
                    .cause(u64::from(inst.op.0) << 32 | u64::from(model.0))
                    .emit()
            }
            _ => Ok(()),
        }
    }

    /// Labels an entry point of `model` that reaches `function`, and the calls on the way.
    pub fn with_model_path<'a>(
        &self,
        fault: Finding<'a>,
        function: FunctionIndex,
        model: ExecutionModel,
    ) -> Finding<'a> {
        self.with_path(
            fault,
            function,
            self.calls.witness(self.module, function, model.place(), |entry| entry.model() == model),
        )
    }

    /// An entry point that passes `test` and reaches `function`. The search runs once a module for each test.
    pub fn reaching_entry(&self, function: FunctionIndex, test: fn(EntryPoint) -> bool) -> Option<EntryPoint<'m>> {
        self.calls.witness(self.module, function, test as usize, test).map(|(entry, _)| entry)
    }

    /// Labels what [`Self::reaching_entry`] finds, and the calls on the way.
    pub fn with_entry_path<'a>(
        &self,
        fault: Finding<'a>,
        function: FunctionIndex,
        test: fn(EntryPoint) -> bool,
    ) -> Finding<'a> {
        self.with_path(fault, function, self.calls.witness(self.module, function, test as usize, test))
    }

    fn with_path<'a>(
        &self,
        fault: Finding<'a>,
        function: FunctionIndex,
        path: Option<(EntryPoint, impl Iterator<Item = Offset>)>,
    ) -> Finding<'a> {
        let Some((entry, calls)) = path else { return fault };
        let fault = fault.see(entry, format_args!("reached from {entry}"));
        let function = self.def(self.functions[function.0 as usize].id);
        let fault = fault.see(function, format_args!("in the function {function}"));
        calls.take(SHOWN_CALLS).fold(fault, |fault, call| fault.see(self.inst(call), "through this call"))
    }

    /// True only if the current block may use what this block defines.
    #[inline(always)]
    pub fn is_in_scope(&self, home: BlockIndex) -> bool {
        (home == BlockIndex::MODULE) | (home == self.block) || self.cfg.dominates(home, self.block)
    }

    #[inline]
    pub fn holds(&self, condition: &Condition) -> bool {
        condition.holds(self.module)
    }
}

impl Arg<'_> {
    /// Unless `holds`, reports "X of OpY must be `expected`, but `%z` is ...".
    #[inline(always)]
    pub(crate) fn must_be(self, holds: bool, expected: impl Display, cite: Cite) -> Checked {
        if holds {
            return Ok(());
        }
        // Only this path puts the two into memory.
        let (arg, expected) = &(self, expected);
        arg.mismatch(expected, cite)
    }

    /// Demands a pattern that a rule file exports.
    #[inline]
    pub(crate) fn must_match(self, pattern: &'static Pattern, cite: Cite) -> Checked {
        self.must_be(pattern.accepts(self.def()), pattern, cite)
    }

    #[cold]
    fn mismatch(&self, expected: &dyn Display, cite: Cite) -> Checked {
        let (&arg, def) = (self, self.def());
        let is_result_type = self.place == 1 && self.inst.op.entry().is_some_and(|entry| entry.leading == 2);
        if is_result_type {
            return fault!(cite, arg, "{arg} must be {expected}, but it is {}", def.as_type()).emit();
        }
        fault!(cite, arg, "{arg} must be {expected}, but {}", def.description()).cause(def.id()).emit()
    }
}
