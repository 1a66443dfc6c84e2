//! Interprets the `builtin` statements of the rule files, for one built-in.

use core::fmt;

use crate::engine::{Clause, Condition, Pattern};
use crate::facts::interface::{Listed, Part, shader};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, List, Models, StorageClass, StorageClasses};
use crate::module::{Decorated, EntryPoint, Module};
use crate::report::{Checked, Cite, Finding, Site};
use crate::target::Api;
use crate::wording::any_of;

include!(generated!(path "builtins"));

pub struct Rows {
    /// What holds whether or not the built-in is used.
    pub declared: List<Clause<Demand>>,
    /// What depends on the entry point that lists it.
    pub listed: List<Clause<Demand>>,
    /// What holds for each instruction that accesses it.
    pub accessed: List<Clause<Demand>>,
}

/// The head of `builtins.rules` describes each.
#[derive(Clone, Copy)]
pub enum Demand {
    In(Models),
    Storage(StorageClasses),
    Is(Pattern),
    Arrayed(Pattern),
    Element(Pattern),
    Variable,
    Sized(Form),
    Decorated(List<u32>),
    Mode(List<u32>),
    Needs(Condition),
    /// A place in [`FUNCTIONS`], or among the functions for accesses.
    Call(u16),
}

/// What a BuiltIn decoration is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Variable,
    Member,
}

static FUNCTIONS: &[fn(Held, EntryPoint, Cite) -> Checked] = &generated!(pool "builtin_functions");
pooled!(Clause<Demand>, "builtin_clauses");

impl Rows {
    #[inline]
    pub fn of(module: &Module, builtin: BuiltIn) -> &'static Self {
        const NONE: List<Clause<Demand>> = List::new(0, 0);
        match module.api() {
            Api::Vulkan => vulkan_rows(builtin),
            Api::OpenCl => opencl_rows(builtin),
            _ => &Self { declared: NONE, listed: NONE, accessed: NONE },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.declared.is_empty() && self.listed.is_empty() && self.accessed.is_empty()
    }
}

/// A built-in with what holds it. It displays as "the built-in Position".
#[derive(Clone, Copy)]
pub struct Held<'m> {
    pub decoration: Decorated<'m>,
    /// Until an entry point lists a struct, the struct stands in for its variable.
    pub part: Part<'m>,
    /// How an entry point comes by it.
    pub listed: Option<Listed<'m>>,
}

impl<'m> Held<'m> {
    pub fn builtin(self) -> BuiltIn {
        BuiltIn(self.decoration.value())
    }

    fn form(self) -> Form {
        if self.part.member.is_some() { Form::Member } else { Form::Variable }
    }

    pub fn site(self) -> Site<'m> {
        self.part.site()
    }

    /// Where the entry point uses it, or else its declaration.
    fn use_site(self) -> Site<'m> {
        let used_at = self.listed.and_then(|listed| listed.used_at);
        used_at.map_or(self.site(), |offset| self.part.variable.module.inst(offset).into())
    }

    /// Labels the decoration and the entry point, and emits the finding once for each built-in of a variable or struct.
    pub fn report(self, fault: Finding) -> Checked {
        let fault = fault.see(self.decoration, format_args!("made {} here", self.builtin()));
        let fault = match self.listed {
            Some(listed) => fault.see(listed.entry, format_args!("listed by {}", listed.entry)),
            None => fault,
        };
        fault.cause(self.decoration.target().id()).wanting(self.builtin()).emit()
    }

    pub fn check_stage(self, listed: Listed) -> Checked {
        let (module, model) = (listed.variable.module, listed.entry.model());
        for clause in Rows::of(module, self.builtin()).listed {
            if clause.is_for_any(Models::of(model)) && clause.when.holds(module) {
                self.check(&clause.demand, clause.cite.error_if(listed.used_at.is_some()))?;
            }
        }
        Ok(())
    }

    pub fn check(self, demand: &Demand, cite: Cite) -> Checked {
        let (ty, is_member) = (self.part.ty, self.form() == Form::Member);
        let is_array_of = |pattern: &Pattern| ty.is_array() && pattern.accepts_type(ty.element());
        match (demand, self.listed) {
            (Demand::In(allowed), Some(listed)) if !allowed.contains(listed.entry.model()) => self.report(
                fault!(cite, self.use_site(), "{} cannot use {self}", shader(listed.entry.model()))
                    .note(format_args!("it is only for {allowed}")),
            ),
            (Demand::Storage(allowed), _) => match self.part.variable.ty().storage() {
                Some(storage) => self.storage(storage, *allowed, self.use_site(), cite),
                None => Ok(()),
            },
            (Demand::Is(pattern), _) => self.typed(pattern.accepts_type(ty), pattern, cite),
            (Demand::Arrayed(pattern), _) => {
                self.typed(pattern.accepts_type(ty) || !is_member && is_array_of(pattern), pattern, cite)
            }
            (Demand::Element(pattern), _) => match self.part.member {
                Some((block, _)) if !block.has(Decoration::Block) => {
                    self.report(fault!(cite, block, "the struct that holds {self} must be decorated Block"))
                }
                Some(_) => self.typed(pattern.accepts_type(ty), pattern, cite),
                None => self.typed(is_array_of(pattern), format_args!("an array, each element {pattern}"), cite),
            },
            (Demand::Variable, _) if is_member => {
                self.report(fault!(cite, self.site(), "{self} must be a variable of its own, not a member of a struct"))
            }
            (Demand::Sized(form), Some(listed)) if *form == self.form() => self.sized(listed, cite),
            (Demand::Decorated(kinds), _)
                if kinds.iter().all(|&kind| self.part.inherited(Decoration(kind)).is_none()) =>
            {
                self.report(fault!(
                    cite,
                    self.site(),
                    "{self} must be decorated {} too",
                    any_of(kinds.iter().map(|&kind| Decoration(kind)))
                ))
            }
            (Demand::Mode(modes), Some(listed)) => self.mode(listed, *modes, cite),
            (Demand::Needs(condition), None) if !condition.holds(ty.module) => {
                self.report(fault!(cite, self.site(), "{self} needs {condition}"))
            }
            (Demand::Needs(condition), Some(listed)) if !condition.holds(ty.module) => self.report(fault!(
                cite,
                self.use_site(),
                "in {}, {self} needs {condition}",
                shader(listed.entry.model())
            )),
            (Demand::Call(function), Some(listed)) if listed.used_at.is_some() => {
                FUNCTIONS[usize::from(*function)](self, listed.entry, cite)
            }
            _ => Ok(()),
        }
    }

    pub fn storage(self, storage: StorageClass, allowed: StorageClasses, site: Site, cite: Cite) -> Checked {
        if allowed.contains(storage) {
            return Ok(());
        }
        self.report(fault!(cite, site, "{self} must be in {allowed} storage{}, but it is in {storage}", self.stage()))
    }

    fn mode(self, listed: Listed, modes: List<u32>, cite: Cite) -> Checked {
        let (entry, modes) = (listed.entry, &modes.iter().map(|&mode| ExecutionMode(mode)));
        // DepthReplacing promises a write, so it is not for a depth that is only listed.
        let is_idle = listed.used_at.is_none() && listed.variable.inst().arg(1).present().is_none();
        if modes.clone().any(|mode| entry.has_mode(mode) || mode == ExecutionMode::DepthReplacing && is_idle) {
            return Ok(());
        }
        self.report(fault!(
            cite,
            self.site(),
            "{entry} has {self}, so it needs the execution mode {}",
            any_of(modes.clone())
        ))
    }

    fn typed(self, fits: bool, expected: impl fmt::Display, cite: Cite) -> Checked {
        let ty = self.part.ty;
        if fits || ty.is_suspect() {
            return Ok(());
        }
        let used = ty.module.inst(self.listed.and_then(|listed| listed.used_at).unwrap_or_default());
        self.report(
            fault!(cite, self.site(), "{self} must be {expected}{}, but it is {ty}", self.stage())
                .see(used, "used here"),
        )
    }

    fn sized(self, listed: Listed, cite: Cite) -> Checked {
        let length = listed.data.count().filter(|_| listed.data.is_array());
        let (Some(length), Some(mode)) = (length, listed.entry.mode(ExecutionMode::OutputPrimitivesEXT)) else {
            return Ok(());
        };
        let primitives = mode.arg(2).word();
        if length == primitives {
            return Ok(());
        }
        self.report(
            fault!(
                cite,
                self.site(),
                "the array for {self} has the length {length}, but OutputPrimitivesEXT is {primitives}"
            )
            .see(mode, "the execution mode"),
        )
    }

    /// " in a Vertex shader", for a demand that depends on the stage.
    fn stage(self) -> impl fmt::Display {
        let model = self.listed.map(|listed| listed.entry.model());
        fmt::from_fn(move |out| model.map_or(Ok(()), |model| write!(out, " in {}", shader(model))))
    }
}

impl fmt::Display for Held<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the built-in {}", self.builtin())
    }
}
