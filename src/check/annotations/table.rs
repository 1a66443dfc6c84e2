//! Interprets the `decoration` statements of the rule files, for each decoration of each target.

use core::fmt::{self, Display};

use crate::Level;
use crate::check::{Condition, Context};
use crate::grammar::{Decoration, Op, Sort, StorageClasses};
use crate::module::{Checked, Decorated, Def, Finding, Flags, Reported};
use crate::report::Cite;
use crate::wording::any_of;

include!(concat!(env!("OUT_DIR"), "/annotations.rs"));

/// Repeats a statement.
macro_rules! four_times {
    ($($statement:tt)*) => {
        $($statement)* $($statement)* $($statement)* $($statement)*
    };
}

/// A loop whose first rounds are written out. Over a constant table, it folds into the code that the table describes.
macro_rules! unrolled {
    (for $item:pat in ($items:expr) $body:block) => {
        let mut rest: &[_] = $items;
        four_times! {
            if let [$item, later @ ..] = rest {
                rest = later;
                $body
            }
        }
        for $item in rest $body
    };
}

/// A group that spreads one of these to a wrong target is an error. With any other it is a warning.
const STRICT_IN_GROUPS: &[Decoration] = {
    use Decoration as D;
    &[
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
    ]
};

struct Clause {
    when: Option<&'static Condition>,
    demand: Demand,
    cite: Cite,
}

enum Demand {
    On(&'static [Target]),
    Stored(StorageClasses),
    Excludes(&'static [Decoration]),
    Needs(&'static Condition),
    Call(fn(&Context, Decorated) -> Checked),
}

/// A kind of thing that can be decorated.
#[derive(Clone, Copy, PartialEq)]
enum Target {
    Member,
    Id,
    Nontype,
    Value,
    Pointer,
    Constant,
    Variable,
    Global,
    /// A memory object declaration.
    Object,
    Op(Op),
}

impl Target {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn matches(self, decoration: Decorated, def: Def) -> bool {
        match self {
            Self::Member => decoration.member().is_some(),
            _ if decoration.member().is_some() => false,
            Self::Id => true,
            Self::Nontype => def.sort() != Sort::Type,
            Self::Value => def.ty().is_known() && !def.ty().is_void(),
            Self::Pointer => def.ty().is_pointer(),
            Self::Constant => def.is_constant(),
            Self::Variable => def.is_variable(),
            Self::Global => def.global_index().is_some(),
            Self::Object => {
                let declares = matches!(def.op(), Op::FunctionParameter | Op::BufferPointerEXT | Op::RawAccessChainNV);
                def.is_variable() || declares && def.ty().is_pointer()
            }
            Self::Op(op) => def.op() == op,
        }
    }
}

impl Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Member => "a struct member",
            Self::Id => "a whole id",
            Self::Nontype => "an id that is not a type",
            Self::Value => "a value",
            Self::Pointer => "a pointer",
            Self::Constant => "a constant",
            Self::Variable => "a variable",
            Self::Global => "a global variable",
            Self::Object => "a variable, a pointer parameter",
            Self::Op(op) => return op.fmt(out),
        })
    }
}

impl<'m> Decorated<'m> {
    /// "`%name`" or "member 2 of `%name`".
    pub(super) fn bearer(self) -> impl Display {
        fmt::from_fn(move |out| match self.member() {
            Some(member) => write!(out, "member {member} of {}", self.target()),
            None => self.target().fmt(out),
        })
    }

    /// Emits a finding about it, with a label on its target.
    pub(super) fn report(self, fault: Finding) -> Checked {
        fault.see(self.target(), format_args!("{} is declared here", self.target())).emit()
    }

    /// Reports that it may decorate only `allowed`.
    #[cold]
    pub(super) fn misplaced(self, allowed: impl Display, cite: Cite) -> Checked {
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
    fn sibling(self, kind: Decoration) -> Option<Decorated<'m>> {
        match self.member() {
            Some(member) => self.target().as_type().member_decoration(member, kind),
            None => self.target().decoration(kind),
        }
    }
}

pub fn check_all(cx: &Context) {
    let mut previous: Option<Decorated> = None;
    for decoration in cx.module.decorations() {
        let target = decoration.target();
        let first = previous.filter(|first| {
            first.kind() == decoration.kind() && first.member() == decoration.member() && first.target() == target
        });
        previous = first.or(Some(decoration));
        // The checks of the instruction itself report a member that does not exist.
        let exists = |member| target.op() == Op::TypeStruct && Some(member) < target.as_type().count();
        if target.flags().intersects(Flags::BROKEN) || !decoration.member().is_none_or(exists) {
            continue;
        }
        let _ = match first {
            Some(first) if !REPEATABLE.contains(&decoration.kind()) => repeated(first, decoration),
            _ if target.op() == Op::DecorationGroup => Ok(()),
            _ => check_any(cx, decoration, target),
        };
    }
}

/// The commonest decorations each get their own copy of the checks, in which the compiler folds their clauses.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_any(cx: &Context, decoration: Decorated, target: Def) -> Checked {
    macro_rules! fold {
        ($($common:ident)*) => {
            match decoration.kind() {
                $(Decoration::$common if passes(cx, decoration, target, const { clauses(Decoration::$common) })? => Ok(()),)*
                kind => check(cx, decoration, target, clauses(kind)),
            }
        };
    }
    fold!(Offset DescriptorSet Binding Location BuiltIn Block ArrayStride MatrixStride RelaxedPrecision NonWritable NonReadable SpecId Flat Alignment)
}

/// Runs the functions of clauses whose other demands are all met, and returns whether they are.
#[cfg_attr(not(debug_assertions), inline(always))]
fn passes(cx: &Context, decoration: Decorated, target: Def, clauses: &[Clause]) -> Result<bool, Reported> {
    unrolled! {
        for clause in (clauses) {
            if !clause.demand.is_met(cx, decoration, target) && clause.is_in_force(cx) {
                return Ok(false);
            }
        }
    }
    unrolled! {
        for clause in (clauses) {
            if let Demand::Call(function) = clause.demand
                && clause.is_in_force(cx)
            {
                function(cx, decoration)?;
            }
        }
    }
    Ok(true)
}

#[inline(never)]
fn check(cx: &Context, decoration: Decorated, target: Def, clauses: &[Clause]) -> Checked {
    let mut has_warned = false;
    for clause @ &Clause { ref demand, cite, .. } in clauses {
        if !clause.is_in_force(cx) || has_warned && cite.level != Level::Error {
            continue;
        }
        if let Demand::Call(function) = demand {
            function(cx, decoration)?;
        } else if !demand.is_met(cx, decoration, target) {
            let is_target = matches!(demand, Demand::On(_));
            let is_lenient = is_target && decoration.is_from_group() && !STRICT_IN_GROUPS.contains(&decoration.kind());
            demand.report(decoration, cite.error_if(!is_lenient))?;
            if is_target {
                has_warned = cx.is_enabled(cite);
            }
        }
    }
    Ok(())
}

impl Clause {
    #[inline(always)]
    fn is_in_force(&self, cx: &Context) -> bool {
        self.when.is_none() || self.when.is_some_and(|condition| cx.holds(condition))
    }
}

impl Demand {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_met(&self, cx: &Context, decoration: Decorated, target: Def) -> bool {
        match *self {
            Self::On(allowed) => {
                unrolled! {
                    for kind in (allowed) {
                        if kind.matches(decoration, target) {
                            return true;
                        }
                    }
                }
                false
            }
            Self::Stored(allowed) => target.ty().storage().is_none_or(|storage| allowed.contains(storage)),
            Self::Excludes(kinds) => kinds.iter().all(|&kind| decoration.sibling(kind).is_none()),
            Self::Needs(condition) => cx.holds(condition),
            Self::Call(_) => true,
        }
    }

    #[cold]
    fn report(&self, decoration: Decorated, cite: Cite) -> Checked {
        let (target, kind) = (decoration.target(), decoration.kind().0);
        match (self, target.ty().storage()) {
            (Self::On(allowed), _) => decoration.misplaced(any_of(*allowed), cite),
            (Self::Stored(allowed), Some(storage)) => decoration.report(
                fault!(cite, decoration, "{decoration} cannot decorate {target}, which is in {storage} storage")
                    .help(format_args!("remove the decoration, or declare {target} in {allowed}")),
            ),
            (Self::Excludes(kinds), _) => {
                let Some(other) = kinds.iter().find_map(|&kind| decoration.sibling(kind)) else { return Ok(()) };
                decoration.report(
                    fault!(cite, decoration, "{} cannot be both {decoration} and {other}", decoration.bearer())
                        .see(other, format_args!("decorated {other} here")),
                )
            }
            (Self::Needs(Condition::Not(cause)), _) => decoration.report(
                fault!(cite, decoration, "{} cannot be decorated {decoration} with {cause}", decoration.bearer())
                    .cause(kind),
            ),
            (Self::Needs(condition), _) => decoration.report(
                fault!(cite, decoration, "the {decoration} decoration of {} needs {condition}", decoration.bearer())
                    .cause(kind),
            ),
            (Self::Stored(_) | Self::Call(_), _) => Ok(()),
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
