//! Finds the lines of text that a report's locations stand for.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;
use alloc::{format, vec};

use super::excerpt::{Cursor, Excerpt, first_line};
use super::source::{self, SourceLine};
use super::{dot, subject};
use crate::input::Input;
use crate::module::{Module, Offset};
use crate::options::Options;
use crate::report::{Diagnostic, ErrorClass, Label, Level, Location, Report, Severity};
use crate::sorted::{Key, SortedMap, sort_by_key};
use crate::text;
use crate::validator::Validator;
use crate::wording::inert;

/// A report with the name of its file and the lines that it points at. It borrows nothing from the module.
#[derive(Clone, Debug)]
pub struct Located {
    path: String,
    name: Option<String>,
    report: Report,
    is_text: bool,
    excerpts: SortedMap<Location, Excerpt>,
    /// By the offset of the instruction.
    sources: SortedMap<usize, SourceLine>,
    subjects: SortedMap<Location, String>,
    /// Where text that never became a module is wrong.
    mistake: Option<Excerpt>,
    /// In a pipeline: the lines of other modules that its labels point at, by [`Label::module`].
    peers: Option<SortedMap<usize, Arc<Located>>>,
}

impl Key for Location {
    fn number(self) -> u64 {
        (self.offset, self.operand_word).number()
    }
}

impl Validator {
    /// Finds the lines that the `report` of `input` points at. `path` is only a name for the input.
    ///
    /// The help of a warning that shares its rule with errors gains the option that silences it alone.
    pub fn locate(&mut self, path: impl Into<String>, input: &Input, report: Report) -> Located {
        let labelled = labels(&report).filter(|label| label.module.is_none()).map(|label| label.location);
        let locations = labelled.chain(report.diagnostics().iter().filter_map(|it| it.location)).collect();
        self.find_lines(path.into(), input, report, locations)
    }

    /// The same for the reports of a [pipeline](crate::pipeline), given the path and input of each of its modules.
    pub fn locate_pipeline(&mut self, modules: &[(&str, &Input)], reports: Vec<Report>) -> Vec<Located> {
        let mut labelled = vec![Vec::new(); modules.len()];
        for label in reports.iter().flat_map(labels) {
            if let Some(locations) = label.module.and_then(|module| labelled.get_mut(module)) {
                locations.push(label.location);
            }
        }
        let peer = |(&(path, input), locations): (&(&str, &Input), _)| {
            Arc::new(self.find_lines(path.into(), input, Report::default(), locations))
        };
        let all: Vec<_> = modules.iter().zip(labelled).map(peer).collect();
        let peers_of = |report: &Report| {
            labels(report).filter_map(|label| Some((label.module?, all.get(label.module?)?.clone()))).collect()
        };
        let located = modules.iter().zip(reports).map(|(&(path, input), report)| self.locate(path, input, report));
        located.map(|located| Located { peers: Some(peers_of(&located.report)), ..located }).collect()
    }

    fn find_lines(&mut self, path: String, input: &Input, mut report: Report, mut locations: Vec<Location>) -> Located {
        sort_by_key(&mut locations, |&location| location);
        locations.dedup();
        let (mut excerpts, mut sources, mut subjects) = Default::default();
        if let Some(words) = input.words().filter(|_| !locations.is_empty()) {
            self.inspect(words, &Options::default(), input.names(), |module| {
                excerpts = find_excerpts(module, input, &locations);
                sources = source::find(module, &locations);
                subjects = subject::find(module, report.diagnostics());
            });
        }
        report.diagnostics.iter_mut().for_each(tell_apart_from_errors);
        let mistake = input.mistake().map(|span| Cursor::new(input.text()).excerpt(span));
        let is_text = !input.text().is_empty();
        let name = input.name().map(String::from);
        Located { path, name, report, is_text, excerpts, sources, subjects, mistake, peers: None }
    }

    /// Draws the function with the report's first control-flow error, if it has one, in the DOT language of Graphviz.
    pub fn graph(&mut self, input: &Input, report: &Report) -> Option<String> {
        let errors = || report.errors().filter(|error| error.location.is_some());
        let follows_edges =
            |error: &&Diagnostic| [rule!("dominance").rule, rule!("phi-parents").rule].contains(&error.rule);
        let error = errors().find(|error| error.rule.class() == ErrorClass::Cfg).or(errors().find(follows_edges))?;
        self.inspect(input.words()?, &Options::default(), input.names(), |module| dot::control_flow_dot(module, error))
    }
}

fn labels(report: &Report) -> impl Iterator<Item = &Label> {
    report.diagnostics().iter().flat_map(|diagnostic| &diagnostic.related)
}

fn tell_apart_from_errors(diagnostic: &mut Diagnostic) {
    let rule = diagnostic.rule;
    if diagnostic.severity == Severity::Warning && rule.default_level() == Level::Error {
        let mend = diagnostic.help.take().map(|help| help + "; ").unwrap_or_default();
        let advice = format!("this rule also has errors, and `--allow {rule}:warnings` silences only its warnings");
        diagnostic.help = Some(mend + &advice);
    }
}

fn find_excerpts(module: &Module, input: &Input, locations: &[Location]) -> SortedMap<Location, Excerpt> {
    let Some(assembly) = input.assembly() else {
        return locations.iter().map(|&location| (location, disassembled(module, location))).collect();
    };
    let span = |at: &Location| assembly.span(at.offset, at.operand_word).or_else(|| assembly.span(at.offset, 0));
    let mut spans: Vec<_> = locations.iter().filter_map(|location| Some((*location, span(location)?))).collect();
    sort_by_key(&mut spans, |(_, span)| span.start);
    let mut cursor = Cursor::new(input.text());
    spans.into_iter().map(|(location, span)| (location, cursor.excerpt(span))).collect()
}

fn disassembled(module: &Module, location: Location) -> Excerpt {
    let (inst, line) = (module.inst(Offset(location.offset as u32)), location.instruction + 1);
    if inst.words.is_empty() {
        return Excerpt { line, column: 1, ..Excerpt::default() };
    }
    let (text, span) = text::line(inst, location.operand_word);
    let column = 1 + text.get(..span.start).map_or(0, |before| before.chars().count());
    let next = Some(inst.next()).filter(|next| !next.words.is_empty()).map(|next| first_line(&text::line(next, 0).0));
    Excerpt { next: next.unwrap_or_default(), ..Excerpt::new(&text, span, line, column) }
}

impl Located {
    /// The name of the input, as it was given.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// The [name](Input::name) of the module, if its file holds several.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The report.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether the lines of excerpts are those of the file, as in assembly, and not numbers of instructions.
    pub fn is_text(&self) -> bool {
        self.is_text
    }

    /// A place in the input: the user's own line of assembly, or else the instruction disassembled.
    pub fn excerpt(&self, location: Location) -> Option<&Excerpt> {
        self.excerpts.get(location)
    }

    /// The place in the shader's source that an instruction came from.
    pub fn source(&self, location: Location) -> Option<&SourceLine> {
        self.sources.get(location.offset)
    }

    /// What has the path and the lines of a label: itself, or another module of its pipeline.
    pub fn home_of(&self, label: &Label) -> Option<&Self> {
        label.module.map_or(Some(self), |module| self.peers.as_ref()?.get(module).map(Arc::as_ref))
    }

    #[cfg(any(feature = "render", feature = "serde"))]
    pub(super) fn is_in_pipeline(&self) -> bool {
        self.peers.is_some()
    }

    /// What a diagnostic is about, by opcode and source names, as in `OpFMul tinted half in main`. It is empty for the
    /// whole module.
    ///
    /// It holds no id or offset, so it outlasts a new compilation and edits elsewhere. Diagnostics may share one.
    pub fn subject(&self, diagnostic: &Diagnostic) -> &str {
        subject_in(&self.subjects, diagnostic)
    }

    /// Drops each diagnostic for which `keep` is false, given it and its [subject](Self::subject).
    pub fn retain(&mut self, mut keep: impl FnMut(&Diagnostic, &str) -> bool) {
        self.report.diagnostics.retain(|diagnostic| keep(diagnostic, subject_in(&self.subjects, diagnostic)));
    }

    /// Adds what the same module has drawn in a further pipeline, without the diagnostics that it has already.
    pub fn merge(&mut self, mut other: Self) {
        let known: BTreeSet<_> = self.report.diagnostics.iter().map(|it| self.identity(it)).collect();
        let mut news = core::mem::take(&mut other.report.diagnostics);
        news.retain(|diagnostic| !known.contains(&other.identity(diagnostic)));
        let peers = self.peers.get_or_insert_default();
        let shift = peers.entries().last().map_or(0, |(last, _)| last + 1);
        let further = other.peers.iter().flat_map(SortedMap::entries);
        peers.append(further.map(|(module, peer)| (module + shift, peer.clone())).collect());
        for label in news.iter_mut().flat_map(|diagnostic| &mut diagnostic.related) {
            label.module = label.module.map(|module| module + shift);
        }
        self.excerpts.append(other.excerpts);
        self.sources.append(other.sources);
        self.subjects.append(other.subjects);
        self.report.omitted_errors = self.report.omitted_errors.max(other.report.omitted_errors);
        self.report.omitted_warnings = self.report.omitted_warnings.max(other.report.omitted_warnings);
        self.report.extend(Report { diagnostics: news, spared: other.report.spared, ..Report::default() }, 0);
    }

    /// Its place, its message, and the other modules that it concerns.
    fn identity(&self, diagnostic: &Diagnostic) -> (Option<Location>, String, Vec<String>) {
        let homes = diagnostic.related.iter().filter_map(|label| self.home_of(label)).map(Self::printable_path);
        (diagnostic.location, diagnostic.message.clone(), homes.collect())
    }

    /// Only counts the diagnostics past a limit, as [`Options::error_limit`] does.
    pub fn truncate(&mut self, error_limit: usize) {
        self.report.extend(Report::default(), error_limit);
    }

    /// Where in the input a diagnostic is, unless it concerns the whole.
    pub fn excerpt_of(&self, diagnostic: &Diagnostic) -> Option<&Excerpt> {
        diagnostic.location.map_or(self.mistake.as_ref(), |location| self.excerpt(location))
    }

    /// The line of source behind a diagnostic in a binary. Formats that show one place prefer it to the instruction.
    pub(super) fn source_of_binary(&self, diagnostic: &Diagnostic) -> Option<&SourceLine> {
        self.source(diagnostic.location?).filter(|_| !self.is_text)
    }

    /// `shaders.h[blur]` for one module of several.
    pub(crate) fn printable_path(&self) -> String {
        let path = inert(&self.path);
        self.name().map_or_else(|| path.to_string(), |name| format!("{path}[{name}]"))
    }
}

fn subject_in<'a>(subjects: &'a SortedMap<Location, String>, diagnostic: &Diagnostic) -> &'a str {
    diagnostic.location.and_then(|location| subjects.get(location)).map_or("", String::as_str)
}
