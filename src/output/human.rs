//! Diagnostics as rustc shows them: the source line, the instruction with its operand underlined, notes and help.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use annotate_snippets::{Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::{Excerpt, Located, lines};
use crate::{Diagnostic, Severity};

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
    let groups = located.report().diagnostics().iter().map(|diagnostic| group(located, &path, diagnostic));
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

fn group<'a>(located: &'a Located, path: &'a str, diagnostic: &'a Diagnostic) -> Group<'a> {
    let primary = |excerpt, label| Mark { excerpt, kind: AnnotationKind::Primary, label };
    let related = diagnostic.related.iter().filter_map(|label| {
        let excerpt = located.excerpt(label.location).filter(|excerpt| !excerpt.text.is_empty())?;
        Some(Mark { excerpt, kind: AnnotationKind::Context, label: Some(&label.text) })
    });
    let blamed = located.excerpt_of(diagnostic);
    let marks = blamed.map(|excerpt| primary(excerpt, diagnostic.found.as_deref())).into_iter().chain(related);
    let source = located.source_of(diagnostic);
    let mut input = snippets(path, marks.collect(), source.is_none() || located.is_text());
    if input.is_empty() {
        input.push(Origin::path(path).into());
    }
    let source = source.map(|source| snippets(&source.file, [primary(&source.excerpt, None)].into(), true));
    // What the user wrote comes first.
    let places = if located.is_text() { [Some(input), source] } else { [source, Some(input)] };

    let cited: Vec<_> = diagnostic.vuids.iter().copied().chain([diagnostic.specification.as_str()]).collect();
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    (level.primary_title(&diagnostic.message).id(diagnostic.rule.id()))
        .elements(places.into_iter().flatten().flatten())
        .elements(diagnostic.notes.iter().map(|note| Level::NOTE.message(note)))
        .elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
        .element(Level::NOTE.message(format!("see {}", cited.join("; "))))
}

/// The marks of one file, in as few snippets as may be. That of the primary mark comes first.
///
/// Unless the file `leads` the diagnostic, the renderer heads a snippet with its first line, so the primary starts one.
fn snippets<'a>(path: &'a str, mut marks: Vec<Mark<'a>>, leads: bool) -> Vec<Element<'a>> {
    marks.sort_by_key(|mark| mark.excerpt.line);
    let mut runs: Vec<_> = marks
        .chunk_by(|Mark { excerpt: a, .. }, Mark { excerpt: b, kind, .. }| match b.line - a.line {
            // A long line may be cut in different places.
            0 => a.text == b.text,
            _ if !leads && *kind == AnnotationKind::Primary => false,
            gap => gap <= WIDEST_GAP && !a.text.is_empty() && !b.text.is_empty(),
        })
        .collect();
    runs.sort_by_key(|run| run.iter().all(|mark| mark.kind != AnnotationKind::Primary));
    runs.into_iter().flat_map(|run| snippet(path, run)).collect()
}

fn snippet<'a>(path: &'a str, marks: &[Mark<'a>]) -> Vec<Element<'a>> {
    let first = marks[0].excerpt;
    let head = marks.iter().find(|mark| mark.kind == AnnotationKind::Primary).map_or(first, |mark| mark.excerpt);
    let origin = Origin::path(path).line(head.line).char_column(head.column);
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
    if keeps_column { [snippet.path(path).into()].into() } else { [origin.into(), snippet.into()].into() }
}
