//! What a check can see besides its instruction, and the questions that many checks ask.

use alloc::vec::Vec;
use core::fmt::Display;

use super::clause::Clause;
use super::question::Question;
use crate::facts::Facts;
use crate::facts::flow::{CallGraph, Cfg};
use crate::facts::reach::{GlobalUse, Uses};
use crate::grammar::{ExecutionModel, Member, Models};
use crate::limits::SHOWN_CALLS;
use crate::module::{BlockIndex, EntryPoint, FunctionIndex, Id, Inst, Module, Offset, Traits};
use crate::report::{Checked, Cite, Finding, Level};
use crate::rules::scratch::Scratch;

/// How a module is checked. Both methods give the same report.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// With the decoders of common instructions, and the quick test of control flow.
    Quick,
    General,
}

pub struct Context<'m> {
    pub module: &'m Module<'m>,
    pub method: Method,
    /// Whether a rule that is off by default may be on.
    pub runs_optional_rules: bool,
    /// What the `with any(...)` clauses look for, of those whose conditions hold.
    pub watched: Traits,
    /// What the caller asks about devices, if anything.
    pub question: Option<&'m Question>,
    pub facts: &'m Facts,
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
}

impl<'m> core::ops::Deref for Context<'m> {
    type Target = Module<'m>;

    #[inline]
    fn deref(&self) -> &Module<'m> {
        self.module
    }
}

impl<'m> Context<'m> {
    /// Demands that only entry points of the `allowed` models reach the current function.
    #[inline]
    pub fn limit_models(&self, inst: Inst, what: impl Display, allowed: Models, cite: Cite) -> Checked {
        match (self.models.without(allowed).iter().next(), self.function) {
            (Some(model), Some(function)) => {
                let message = text!("{what} cannot be used in {model} shaders");
                let fault = Finding::new(cite, inst.into(), &message).note(format_args!("it is only for {allowed}"));
                self.with_model_path(fault, function, model)
                    .cause(u64::from(inst.op.0) << 32 | u64::from(model.0))
                    .emit()
            }
            _ => Ok(()),
        }
    }

    /// Whether the `when` of a clause holds, and its rule is not one that is off.
    #[inline]
    pub fn runs<D>(&self, clause: &Clause<D>) -> bool {
        (clause.cite.level != Level::Allow || self.runs_optional_rules && self.is_enabled(clause.cite))
            && clause.when.holds(self)
    }

    pub fn uses(&self) -> Uses<'_> {
        Uses { module: self.module, calls: self.calls, global_uses: self.global_uses }
    }

    /// Notes that the current instruction names a global variable.
    #[inline]
    pub fn note_use(&mut self, variable: Id, offset: Offset) {
        if let Some(function) = self.function {
            self.global_uses.push(GlobalUse { function, variable, offset });
        }
    }

    /// Labels an entry point of `model` that reaches `function`, and the calls on the way.
    pub fn with_model_path<'a>(
        &self,
        fault: Finding<'a>,
        function: FunctionIndex,
        model: ExecutionModel,
    ) -> Finding<'a> {
        // The other keys are the addresses of functions, which in WebAssembly are small numbers.
        let key = usize::MAX - model.place();
        self.with_path(fault, function, self.calls.witness(self.module, function, key, |entry| entry.model() == model))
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
}
