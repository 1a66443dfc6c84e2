//! A finding on its way into the report, and how one cause is kept to one diagnostic.
//!
//! - An error marks its instruction's result as suspect, and a finding that blames a suspect id is dropped.
//! - Findings of one rule with the same cause and the same mend are folded into the first, as labels.
//! - No message is formatted for a finding that is off, dropped or past the limit.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::diagnostic::{Diagnostic, Label, Location, Severity};
use super::findings::{Checked, Fingerprint, Reported};
use super::rule::{Cite, ErrorClass, Level};
use crate::grammar::{Op, Sort};
use crate::limits::{ECHOED_OPERANDS, LONGEST_ECHO, MOST_LABELS};
use crate::module::{Arg, Decorated, Def, EntryPoint, Flags, Inst, Module, Offset, Type};

/// Starts a [`Finding`]: `fault!("rule-id" @ vuid, site, "message", ...)`, ended by `.emit()`.
///
/// The VUID is optional, and a variable that holds a `Cite` may stand for both. The message takes copies of what it
/// names, so that a check which passes can keep those in registers.
macro_rules! fault {
    ($rule:tt $(@ $vuid:tt)?, $site:expr, $($message:tt)+) => {
        $crate::report::Finding::new(rule!($rule $(@ $vuid)?), $site.into(), &text!($($message)+))
    };
}

/// Reports a fault unless a condition holds, and returns from the check if that is an error.
macro_rules! ensure {
    ($condition:expr, $($fault:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            fault!($($fault)+).emit()?;
        }
    };
}

/// Like `format_args!`, but with copies of what it names, so that it costs nothing until it is shown.
macro_rules! text {
    ($($message:tt)+) => {
        core::fmt::from_fn(move |out| write!(out, $($message)+))
    };
}

/// What a finding points at: an operand, an instruction, or the whole module.
#[derive(Clone, Copy)]
pub struct Site<'m>(Arg<'m>);

impl<'m> From<Arg<'m>> for Site<'m> {
    #[inline]
    fn from(arg: Arg<'m>) -> Self {
        Self(if arg.present().is_some() { arg } else { arg.inst.at(0) })
    }
}

impl<'m> From<Inst<'m>> for Site<'m> {
    #[inline]
    fn from(inst: Inst<'m>) -> Self {
        Self(inst.at(0))
    }
}

/// These look an instruction up, which is too much code to repeat in each check.
macro_rules! sites {
    ($($from:ty: $value:ident => $inst:expr,)*) => {
        $(impl<'m> From<$from> for Site<'m> {
            #[inline(never)]
            fn from($value: $from) -> Self {
                Self($inst.at(0))
            }
        })*
    };
}

sites! {
    Def<'m>: def => def.inst(),
    Type<'m>: ty => ty.inst(),
    Decorated<'m>: decoration => decoration.inst(),
    EntryPoint<'m>: entry => entry.inst,
    &'m Module<'m>: module => module.inst(Offset::NONE),
}

impl Site<'_> {
    /// The instruction is numbered when the report is made.
    fn location(self) -> Option<Location> {
        let Arg { inst, place } = self.0;
        (inst.offset != Offset::NONE).then_some(Location {
            instruction: 0,
            offset: inst.offset.0 as usize,
            operand_word: place,
        })
    }

    fn is_unavailable(self) -> bool {
        self.0.place != 0 && self.0.inst.module.findings.0.borrow().unavailable == self.location()
    }

    /// Whether what it blames is known to be wrong already. Without a blamed operand, the first few count.
    fn is_echo(self) -> bool {
        let Arg { inst, place } = self.0;
        let is_suspect = |arg: Arg| arg.def().flags().intersects(Flags::SUSPECT | Flags::BROKEN) && arg.is_id();
        let blames_result = place == 0 || place == 1 && inst.result().sort() == Sort::Value;
        if inst.words.len() > LONGEST_ECHO {
            return false;
        }
        if blames_result { inst.at(1).rest().take(ECHOED_OPERANDS).any(is_suspect) } else { is_suspect(self.0) }
    }
}

impl Module<'_> {
    pub fn has_errors(&self) -> bool {
        self.findings.0.borrow().errors.found != 0
    }

    /// Whether a rule is reported at all. A costly check of a rule that is off by default asks this first.
    #[inline]
    pub fn is_enabled(&self, cite: Cite) -> bool {
        self.options.levels.of(cite) != Level::Allow
    }
}

/// A finding on its way into the report, or nothing if its rule is off. See [`fault!`].
///
/// It is one word, so that each of the many checks that make one needs little code.
#[must_use = "call `emit`"]
pub struct Finding<'a>(Option<Box<Draft<'a>>>);

struct Draft<'a> {
    cite: Cite,
    site: Site<'a>,
    message: &'a dyn Display,
    severity: Severity,
    is_echo: bool,
    cause: Option<u64>,
    mend: Fingerprint,
    /// Present if the finding has a place in the report.
    details: Option<Details>,
    #[cfg(feature = "self-check")]
    reported_at: &'static core::panic::Location<'static>,
}

#[derive(Default)]
struct Details {
    related: Vec<Label>,
    notes: Vec<String>,
    help: Option<String>,
}

impl<'a> Finding<'a> {
    #[cold]
    #[cfg_attr(feature = "self-check", track_caller)]
    pub fn new(cite: Cite, site: Site<'a>, message: &'a dyn Display) -> Self {
        let (inst, module) = (site.0.inst, site.0.inst.module);
        let cite = Cite { vuid: if module.is_vulkan() { cite.vuid } else { 0 }, ..cite };
        let severity = match module.options.levels.of(cite) {
            Level::Allow => return Self(None),
            Level::Warn => Severity::Warning,
            Level::Error => Severity::Error,
        };
        let is_echo = !cite.rule.is_fatal() && module.has_errors() && (site.is_echo() || site.is_unavailable());
        let has_room = || {
            module.findings.0.borrow_mut().shelf(severity).has_room(
                inst.offset,
                inst.words.len(),
                module.options.error_limit,
            )
        };
        Self(Some(Box::new(Draft {
            cite,
            site,
            message,
            severity,
            is_echo,
            cause: None,
            mend: Fingerprint::default(),
            details: (!is_echo && has_room()).then(Details::default),
            #[cfg(feature = "self-check")]
            reported_at: core::panic::Location::caller(),
        })))
    }

    /// Whether anyone will read its details, for those that take work to find.
    pub fn is_shown(&self) -> bool {
        self.0.as_ref().is_some_and(|draft| draft.details.is_some())
    }

    /// Labels a related place.
    pub fn see<'b>(self, site: impl Into<Site<'b>>, text: impl Display) -> Self {
        self.with_text(Part::Label(site.into()), &text)
    }

    pub fn note(self, text: impl Display) -> Self {
        self.with_text(Part::Note, &text)
    }

    /// Says how to mend it.
    pub fn help(self, text: impl Display) -> Self {
        self.with_text(Part::Help, &text)
    }

    /// Keeps it from folding with findings that want something else of the same cause. The text is not shown.
    pub fn wanting(self, text: impl Display) -> Self {
        self.with_text(Part::Want, &text)
    }

    #[cold]
    #[inline(never)]
    fn with_text(mut self, part: Part, text: &dyn Display) -> Self {
        let Some(draft) = self.0.as_deref_mut().filter(|draft| !draft.is_echo) else { return self };
        if matches!(part, Part::Help | Part::Want) {
            draft.mend.add(text);
        }
        match (part, &mut draft.details) {
            (Part::Label(site), Some(details)) => {
                let label = |location| Label { location, text: text.to_string(), module: None };
                details.related.extend(site.location().map(label));
            }
            (Part::Note, Some(details)) => details.notes.push(text.to_string()),
            (Part::Help, Some(details)) => details.help = Some(text.to_string()),
            (Part::Want, _) | (_, None) => {}
        }
        self
    }

    /// Folds it with the other findings of its rule that give the same number, and have the same mend.
    pub fn cause(mut self, cause: impl Into<u64>) -> Self {
        if let Some(draft) = &mut self.0 {
            draft.cause = Some(cause.into());
        }
        self
    }

    #[cold]
    pub fn emit(self) -> Checked {
        let Some(draft) = self.0 else { return Ok(()) };
        let (inst, rule, is_error) = (draft.site.0.inst, draft.cite.rule, draft.severity == Severity::Error);
        if is_error && !rule.is_isolated() && inst.result().offset() == inst.offset {
            inst.result().mark(Flags::SUSPECT);
        }
        if is_error && matches!(rule.class(), ErrorClass::Capability | ErrorClass::Extension) {
            inst.module.findings.0.borrow_mut().unavailable = draft.site.location();
        }
        if !draft.is_echo {
            draft.record();
        }
        if is_error { Err(Reported) } else { Ok(()) }
    }
}

/// What a text is to a finding.
#[derive(Clone, Copy)]
enum Part<'m> {
    Label(Site<'m>),
    Note,
    Help,
    Want,
}

impl Draft<'_> {
    fn record(mut self) {
        let (inst, module, severity) = (self.site.0.inst, self.site.0.inst.module, self.severity);
        let cause = self.cause.map(|cause| (self.cite.rule, self.cite.vuid, cause, self.mend));
        let first = cause.and_then(|cause| module.findings.0.borrow().causes.get(&cause).copied());
        if let Some((severity, key)) = first.filter(|first| first.0 == severity) {
            if let Some(first) = module.findings.0.borrow_mut().shelf(severity).kept.get_mut(&key) {
                first.add_repeat(self.site.location());
            }
            return;
        }
        let diagnostic = self.details.take().map(|details| self.diagnostic(details));
        let mut state = module.findings.0.borrow_mut();
        let shelf = state.shelf(severity);
        let key = (inst.offset, shelf.found);
        shelf.found += 1;
        shelf.kept.extend(diagnostic.map(|diagnostic| (key, diagnostic)));
        if shelf.kept.len() > module.options.error_limit && module.options.error_limit != 0 {
            shelf.kept.pop_last();
        }
        state.causes.extend(cause.map(|cause| (cause, (severity, key))));
    }

    fn diagnostic(&self, Details { mut related, notes, help }: Details) -> Diagnostic {
        let (arg, rule) = (self.site.0, self.cite.rule);
        let blamed = (arg.place != 0 && arg.is_id()).then(|| arg.def()).filter(|def| def.is_defined());
        if let Some(def) = blamed.filter(|def| def.sort() != Sort::Type && def.offset() != arg.inst.offset)
            && let Some(location) = Site::from(def).location()
            && related.iter().all(|label| label.location.offset != location.offset)
        {
            related.push(Label { location, text: format!("{def} is defined here"), module: None });
        }
        Diagnostic {
            rule,
            severity: self.severity,
            message: self.message.to_string(),
            location: self.site.location(),
            found: blamed
                .filter(|def| rule.is_fatal() || !matches!(def.sort(), Sort::Label | Sort::Function))
                .map(|def| def.description().to_string()),
            related,
            notes,
            help,
            specification: rule.specification().map_or_else(|| specification_of(arg.inst), String::from),
            vuids: self.cite.vuid_name().into_iter().collect(),
            #[cfg(feature = "self-check")]
            reported_at: self.reported_at,
        }
    }
}

impl Diagnostic {
    fn add_repeat(&mut self, location: Option<Location>) {
        let is_new = |location: &Location| {
            self.related
                .iter()
                .map(|label| label.location)
                .chain(self.location)
                .all(|known| known.offset != location.offset)
        };
        if let Some(location) = location.filter(|location| self.related.len() < MOST_LABELS && is_new(location)) {
            self.related.push(Label { location, text: "also here".into(), module: None });
        }
    }
}

/// Where an instruction is described: its extended set, its extension, or the core specification.
fn specification_of(inst: Inst) -> String {
    let (version, entry) = (crate::grammar::VERSION, inst.entry());
    match (inst.extended(), entry) {
        (Some((set, _)), Some(entry)) => format!("{}, {entry}", set.name()),
        (_, Some(entry)) if entry.first_version().is_none() && inst.op != Op::Nop => {
            let enabling = entry.capabilities().iter().filter_map(|capability| capability.entry());
            let extension =
                entry.extensions().iter().chain(enabling.flat_map(|capability| capability.extensions())).next();
            extension.map_or_else(|| format!("SPIR-V {version}, {entry}"), |extension| format!("{extension}, {entry}"))
        }
        _ => format!("SPIR-V {version}, {}", inst.op),
    }
}

impl Arg<'_> {
    /// Unless `holds`, reports "X of OpY must be `expected`, but `%z` is ...".
    #[inline]
    #[cfg_attr(feature = "self-check", track_caller)]
    pub fn must_be(self, holds: bool, expected: impl Display, cite: Cite) -> Checked {
        // A fresh copy lets the caller keep its own in registers.
        if holds { Ok(()) } else { self.inst.at(self.place).mismatch(&expected, cite) }
    }

    #[cold]
    #[cfg_attr(feature = "self-check", track_caller)]
    fn mismatch(self, expected: &dyn Display, cite: Cite) -> Checked {
        let def = self.def();
        if self.is_result_type() {
            return fault!(cite, self, "{self} must be {expected}, but it is {}", def.as_type()).emit();
        }
        fault!(cite, self, "{self} must be {expected}, but {}", def.description())
            .cause(def.id())
            .wanting(expected)
            .emit()
    }
}
