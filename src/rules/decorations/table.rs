//! Interprets the `decoration` statements of the rule files, for each decoration of each target.

use core::fmt::{self, Display};

use bitflags::bitflags;

use crate::engine::{Clause, Condition, Context};
use crate::facts::interface::{Listed, shader};
use crate::grammar::{Decoration, Decoration as D, List, Models, Op, Sort, StorageClasses, Str};
use crate::module::{Decorated, Def, Flags};
use crate::report::{Checked, Cite, Finding, Level};

include!(generated!(path "decorations"));

/// A group that spreads one of these to a wrong target is an error. With any other it is a warning.
const STRICT_IN_GROUPS: &[Decoration] = &[
    D::Block,
    D::BufferBlock,
    D::RelaxedPrecision,
    D::NoSignedWrap,
    D::NoUnsignedWrap,
    D::Uniform,
    D::Location,
    D::Component,
    D::NonWritable,
    D::NonReadable,
];

pub struct Rows {
    /// What holds for every target.
    declared: List<Clause<Demand>>,
    /// What holds for the inputs and outputs that an entry point lists.
    listed: List<Clause<Demand>>,
    repeats: bool,
}

pub enum Demand {
    /// The target is of one of these kinds, or the result of one of these opcodes.
    On {
        kinds: Targets,
        ops: List<u32>,
        words: Str,
    },
    In(Models),
    Storage(StorageClasses),
    Excludes(List<u32>),
    Needs(Condition),
    /// A place in [`FUNCTIONS`].
    Call(u16),
}

static FUNCTIONS: &[fn(&Context, Decorated) -> Checked] = &generated!(pool "decoration_functions");
pooled!(Clause<Demand>, "decoration_clauses");

bitflags! {
    /// Kinds of things that can be decorated.
    #[derive(Clone, Copy)]
    pub struct Targets: u16 {
        const MEMBER = 1;
        const ID = 1 << 1;
        const NONTYPE = 1 << 2;
        const VALUE = 1 << 3;
        const POINTER = 1 << 4;
        const CONSTANT = 1 << 5;
        const VARIABLE = 1 << 6;
        const GLOBAL = 1 << 7;
        /// A memory object declaration.
        const OBJECT = 1 << 8;
    }
}

impl Targets {
    fn of(def: Def) -> Self {
        let (mut kinds, ty) = (Self::ID, def.ty());
        if def.sort() == Sort::Type {
            return kinds;
        }
        let declares = matches!(def.op(), Op::FunctionParameter | Op::BufferPointerEXT | Op::RawAccessChainNV);
        kinds.set(Self::VALUE, ty.is_known() && !ty.is_void());
        kinds.set(Self::POINTER, ty.is_pointer());
        kinds.set(Self::CONSTANT, def.is_constant());
        kinds.set(Self::VARIABLE, def.is_variable());
        kinds.set(Self::GLOBAL, def.global_index().is_some());
        kinds.set(Self::OBJECT, def.is_variable() || declares && ty.is_pointer());
        kinds | Self::NONTYPE
    }
}

impl<'m> Decorated<'m> {
    /// Emits a finding about it, with a label on its target.
    pub fn report(self, fault: Finding) -> Checked {
        fault.see(self.target(), format_args!("{} is declared here", self.target())).emit()
    }

    /// Reports that it may decorate only `allowed`.
    #[cold]
    pub fn misplaced(self, allowed: impl Display, cite: Cite) -> Checked {
        let found = fmt::from_fn(|out| match self.member() {
            Some(_) => write!(out, "it is on {}", self.bearer()),
            None => self.target().description().fmt(out),
        });
        self.report(fault!(cite, self, "{self} can decorate only {allowed}, but {found}"))
    }

    fn is_from_group(self) -> bool {
        self.inst().at(1).id() != self.target().id()
    }

    /// The decoration of this kind on the same id or member.
    #[inline]
    pub fn sibling(self, kind: Decoration) -> Option<Decorated<'m>> {
        match self.member() {
            Some(member) => self.target().as_type().member_decoration(member, kind),
            None => self.target().decoration(kind),
        }
    }
}

pub fn check_all(cx: &Context) {
    for target in cx.decorated_ids().filter(|target| !target.marks().intersects(Flags::BROKEN)) {
        let (kinds, ty) = (Targets::of(target), target.as_type());
        let members = ty.count().filter(|_| ty.is_struct()).unwrap_or(0);
        let mut previous: Option<Decorated> = None;
        for decoration in target.all_decorations() {
            let (rows, member) = (rows(decoration.kind()), decoration.member());
            let first = previous.filter(|first| first.kind() == decoration.kind() && first.member() == member);
            previous = first.or(Some(decoration));
            let _ = match (first, member) {
                // The checks of the instruction itself report a member that does not exist.
                (_, Some(member)) if member >= members => Ok(()),
                (Some(first), _) if !rows.repeats => repeated(first, decoration),
                _ if target.op() == Op::DecorationGroup => in_group(cx, decoration, rows),
                _ => declared(cx, decoration, target, if member.is_some() { Targets::MEMBER } else { kinds }, rows),
            };
        }
    }
}

#[inline]
fn declared(cx: &Context, decoration: Decorated, target: Def, found: Targets, rows: &Rows) -> Checked {
    // One warning about the target is enough.
    let mut has_warned = false;
    for clause @ &Clause { ref demand, cite, .. } in rows.declared {
        let is_met = match *demand {
            Demand::On { kinds, ops, .. } => {
                kinds.intersects(found) || decoration.member().is_none() && ops.get().contains(&target.op().0.into())
            }
            Demand::Storage(allowed) => target.ty().storage().is_none_or(|storage| allowed.contains(storage)),
            Demand::Excludes(kinds) => kinds.iter().all(|&kind| decoration.sibling(Decoration(kind)).is_none()),
            Demand::Needs(condition) => condition.holds(cx),
            Demand::In(_) => true,
            Demand::Call(_) => false,
        };
        if is_met || !cx.runs(clause) || has_warned && cite.level != Level::Error {
            continue;
        }
        if let Demand::Call(function) = *demand {
            FUNCTIONS[usize::from(function)](cx, decoration)?;
        } else {
            demand.report(decoration, cite)?;
            has_warned |= matches!(demand, Demand::On { .. }) && cx.is_enabled(cite);
        }
    }
    Ok(())
}

/// What a decoration needs, it needs even in a group that has no target.
#[cold]
fn in_group(cx: &Context, decoration: Decorated, rows: &Rows) -> Checked {
    let mut clauses = rows.declared.in_force(cx);
    let unmet = clauses.find(|clause| matches!(clause.demand, Demand::Needs(condition) if !condition.holds(cx)));
    unmet.map_or(Ok(()), |clause| clause.demand.report(decoration, clause.cite))
}

/// A decoration of an input or output, or of one of its members. On a member, a fault is at most a warning.
#[inline]
pub fn check_listed(cx: &Context, listed: Listed, decoration: Decorated) -> Checked {
    let model = listed.entry.model();
    for clause in rows(decoration.kind()).listed {
        let is_met = match clause.demand {
            Demand::In(allowed) => allowed.contains(model),
            Demand::Storage(allowed) => allowed.contains(listed.storage),
            _ => false,
        };
        if is_met || !clause.is_for_any(Models::of(model)) || !cx.runs(clause) {
            continue;
        }
        let (variable, direction, cite) =
            (listed.variable, listed.direction(), clause.cite.error_if(decoration.member().is_none()));
        match clause.demand {
            Demand::Call(function) => FUNCTIONS[usize::from(function)](cx, decoration),
            Demand::Needs(condition) if condition.holds(cx) => Ok(()),
            Demand::Needs(_) => clause.demand.report(decoration, cite),
            _ => fault!(
                cite,
                decoration.inst(),
                "{variable} is an {direction} of {}, so it cannot be decorated {decoration}",
                shader(model)
            )
            .see(variable, "declared here")
            .see(listed.entry, "listed here")
            .wanting(decoration)
            .cause(variable.id())
            .emit(),
        }?;
    }
    Ok(())
}

impl Demand {
    #[cold]
    fn report(&self, decoration: Decorated, cite: Cite) -> Checked {
        let (target, bearer) = (decoration.target(), &decoration.bearer());
        match (self, target.ty().storage()) {
            (Self::On { words, .. }, _) => {
                let is_strict = !decoration.is_from_group() || STRICT_IN_GROUPS.contains(&decoration.kind());
                decoration.misplaced(words, cite.error_if(is_strict))
            }
            (Self::Storage(allowed), Some(storage)) => decoration.report(
                fault!(cite, decoration, "{decoration} cannot decorate {target}, which is in {storage} storage")
                    .help(format_args!("remove the decoration, or declare {target} in {allowed}")),
            ),
            (Self::Excludes(kinds), _) => {
                let Some(other) = kinds.iter().find_map(|&kind| decoration.sibling(Decoration(kind))) else {
                    return Ok(());
                };
                decoration.report(
                    fault!(cite, decoration, "{bearer} cannot be both {decoration} and {other}")
                        .see(other, format_args!("decorated {other} here")),
                )
            }
            (Self::Needs(condition), _) => decoration.report(
                fault!(cite, decoration, "the {decoration} decoration of {bearer} needs {condition}")
                    .wanting(condition)
                    .cause(decoration.kind().0),
            ),
            (Self::In(_) | Self::Storage(_) | Self::Call(_), _) => Ok(()),
        }
    }
}

#[cold]
fn repeated(first: Decorated, again: Decorated) -> Checked {
    let is_lenient = first.is_from_group() || again.is_from_group() || again.inst().op == Op::DecorateId;
    let cite = rule!("decoration-repeated").error_if(!is_lenient);
    again.report(
        fault!(cite, again, "{} is decorated {again} more than once", again.bearer())
            .see(first, "first here")
            .cause(first.inst().offset.0),
    )
}
