//! The rows of `builtins.rules` and `modes.rules`, whose heads describe each kind of clause.

use super::builtins::Held;
use crate::check::pattern::Number;
use crate::check::{Condition, Pattern};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, Models, StorageClasses};
use crate::module::{Checked, EntryPoint, Module};
use crate::report::Cite;

include!(concat!(env!("OUT_DIR"), "/interface.rs"));

pub struct BuiltinClause {
    pub demand: Demand,
    pub models: Option<Models>,
    pub when: Option<&'static Condition>,
    pub cite: Cite,
}

pub enum Demand {
    In(Models),
    Storage(StorageClasses),
    Is(Pattern),
    Arrayed(Pattern),
    Element(Pattern),
    Form(Form),
    Sized(Form),
    Decorated(Decoration),
    Mode(ExecutionMode),
    Needs(Condition),
    AccessNeeds(Condition),
    Meets(fn(Held, EntryPoint, Cite) -> Checked),
}

/// What a BuiltIn decoration is on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Variable,
    Member,
}

pub enum ModeClause {
    In { models: Models, when: Option<&'static Condition>, cite: Cite },
    PerOperand,
}

/// Modes of which an entry point has at most one.
pub struct ModeGroup {
    pub models: Models,
    pub modes: &'static [ExecutionMode],
    pub is_required: bool,
    pub when: Option<&'static Condition>,
    pub cite: Cite,
}

/// Whether a clause's `when` holds, if it has one.
#[inline]
pub fn applies(when: Option<&Condition>, module: &Module) -> bool {
    when.is_none_or(|condition| condition.holds(module))
}
