//! Diagnostics as rustc shows them: the source line, the instruction with its operand underlined, notes and help.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::excerpt::Excerpt;
use super::lines;
use super::locate::Located;
use crate::report::{Diagnostic, Label, Severity};
use crate::sorted::sort_by_key;

/// Lines further apart get a snippet each, since the lines between have to be made up for the renderer to fold.
const WIDEST_GAP: usize = 2000;

/// Each diagnostic with annotated snippets, followed by an empty line.
pub fn human(located: &Located) -> String {
    render(located, &Renderer::plain())
}

/// The same with ANSI colours.
pub fn human_colored(located: &Located) -> String {
    render(located, &Renderer::styled())
}

fn render(located: &Located, renderer: &Renderer) -> String {
    let path = located.printable_path();
    let groups = located.report().diagnostics().iter().map(|diagnostic| group(located, diagnostic));
    let omitted = lines::omitted(located.report())
        .map(|omitted| Group::with_title(Level::NOTE.primary_title(format!("{path}: {omitted}"))));
    groups.chain(omitted).map(|group| renderer.render(&[group]) + "\n\n").collect()
}

/// A part of a line to underline.
struct Mark<'a> {
    excerpt: &'a Excerpt,
    kind: AnnotationKind,
    label: Option<&'a str>,
}

fn group<'a>(located: &'a Located, diagnostic: &'a Diagnostic) -> Group<'a> {
    let labels_in = |module| diagnostic.related.iter().filter(move |label| label.module == module);
    let mut places = in_module(located, Some(diagnostic), labels_in(None));
    let mut other_modules: Vec<_> = diagnostic.related.iter().filter_map(|label| label.module).collect();
    sort_by_key(&mut other_modules, |&module| module);
    other_modules.dedup();
    for module in other_modules {
        let home = labels_in(Some(module)).find_map(|label| located.home_of(label));
        places.extend(home.into_iter().flat_map(|home| in_module(home, None, labels_in(Some(module)))));
    }
    let cited: Vec<_> = diagnostic.vuids.iter().copied().chain([diagnostic.specification.as_str()]).collect();
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    (level.primary_title(&diagnostic.message).id(diagnostic.rule.id()))
        .elements(places)
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(note)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
        .element(Level::NOTE.message(format!("see {}", cited.join("; "))))
}

/// The lines of one module and of its source: the place of the diagnostic if it is `blamed` there, and labels.
fn in_module<'a>(
    located: &'a Located,
    blamed: Option<&'a Diagnostic>,
    labels: impl Iterator<Item = &'a Label> + Clone,
) -> Vec<Element<'a>> {
    let primary = |excerpt, label| Mark { excerpt, kind: AnnotationKind::Primary, label };
    let context = |excerpt, label: &'a Label| Mark { excerpt, kind: AnnotationKind::Context, label: Some(&label.text) };
    let own_source = blamed.and_then(|it| located.source(it.location?)).map(|it| (it, primary(&it.excerpt, None)));
    let source = own_source.or_else(|| {
        let mut sources = labels.clone().filter(|_| blamed.is_none() || located.is_in_pipeline());
        sources.find_map(|label| located.source(label.location).map(|it| (it, context(&it.excerpt, label))))
    });
    let related = labels.filter_map(|label| {
        Some(context(located.excerpt(label.location).filter(|excerpt| !excerpt.text.is_empty())?, label))
    });
    let own = blamed.and_then(|it| Some(primary(located.excerpt_of(it)?, it.found.as_deref())));
    let leads = blamed.is_some() && (source.is_none() || located.is_text());
    let path = located.printable_path();
    let mut input = snippets(&path, own.into_iter().chain(related).collect(), leads);
    if input.is_empty() {
        input.push(Origin::path(path).into());
    }
    let source = source.map(|(source, mark)| snippets(&source.file, [mark].into(), true)).unwrap_or_default();
    // What the user wrote comes first.
    if located.is_text() { [input, source] } else { [source, input] }.into_iter().flatten().collect()
}

/// The marks of one file, in as few snippets as may be. That of the primary mark comes first.
///
/// Unless the file `leads` the diagnostic, the renderer heads a snippet with its first line, so the primary starts one.
fn snippets<'a>(path: &str, mut marks: Vec<Mark<'a>>, leads: bool) -> Vec<Element<'a>> {
    sort_by_key(&mut marks, |mark| mark.excerpt.line);
    let mut runs: Vec<_> = marks
        .chunk_by(|Mark { excerpt: a, .. }, Mark { excerpt: b, kind, .. }| match b.line - a.line {
            // A long line may be cut in different places.
            0 => a.text == b.text,
            _ if !leads && *kind == AnnotationKind::Primary => false,
            gap => gap <= WIDEST_GAP && !a.text.is_empty() && !b.text.is_empty(),
        })
        .collect();
    sort_by_key(&mut runs, |run| run.iter().all(|mark| mark.kind != AnnotationKind::Primary));
    runs.into_iter().flat_map(|run| snippet(path, run)).collect()
}

fn snippet<'a>(path: &str, marks: &[Mark<'a>]) -> Vec<Element<'a>> {
    let first = marks[0].excerpt;
    let head = marks.iter().find(|mark| mark.kind == AnnotationKind::Primary).map_or(first, |mark| mark.excerpt);
    let origin = Origin::path(String::from(path)).line(head.line).char_column(head.column);
    if first.text.is_empty() {
        return [origin.into()].into();
    }
    let (mut text, mut last, mut start) = (first.text.clone(), first, 0);
    let mut annotations: Vec<Annotation> = Vec::new();
    for Mark { excerpt, kind, label } in marks {
        if excerpt.line > last.line {
            // The renderer folds a gap of several lines, but shows a single one.
            text += &match excerpt.line - last.line {
                2 => format!("\n{}\n", last.next),
                gap => "\n".repeat(gap),
            };
            (last, start) = (excerpt, text.len());
            text += &excerpt.text;
        }
        annotations.push(kind.span(start + excerpt.span.start..start + excerpt.span.end).label(*label));
    }
    let snippet = Snippet::source(text).line_start(first.line).annotations(annotations);
    // The renderer counts the column in the text that it is given, which may be cut or escaped.
    let keeps_column = head.text[..head.span.start].chars().count() + 1 == head.column;
    if keeps_column { [snippet.path(String::from(path)).into()].into() } else { [origin.into(), snippet.into()].into() }
}
