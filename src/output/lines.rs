//! The formats of one line for each diagnostic: spvet's own, and that of `spirv-val`.

use alloc::format;
use alloc::string::String;

use super::locate::Located;
use crate::report::{Diagnostic, Report};
use crate::wording::count;

/// A line `file:line:column: error[rule]: message` for each diagnostic, as editors read it.
///
/// The file is the shader's source where a binary names that, and the message then ends with the binary's name.
pub fn short(located: &Located) -> String {
    let path = located.printable_path();
    let lines = located.report().diagnostics().iter().map(|diagnostic| {
        let (file, excerpt, module) = match located.source_of_binary(diagnostic) {
            Some(source) => (&source.file, Some(&source.excerpt), format!(" (in {path})")),
            None => (&path, located.excerpt_of(diagnostic), String::new()),
        };
        let (line, column) = excerpt.map_or((1, 1), |excerpt| (excerpt.line, excerpt.column));
        let Diagnostic { severity, rule, .. } = diagnostic;
        format!("{file}:{line}:{column}: {severity}[{rule}]: {}{module}\n", with_vuids(diagnostic))
    });
    lines.chain(omitted(located.report()).map(|omitted| format!("{path}:1:1: note: {omitted}\n"))).collect()
}

/// `message [VUID-...]`.
pub(super) fn with_vuids(diagnostic: &Diagnostic) -> String {
    diagnostic.vuids.iter().fold(diagnostic.message.clone(), |text, vuid| format!("{text} [{vuid}]"))
}

/// Says how many diagnostics are past the limit, if any are.
pub(super) fn omitted(report: &Report) -> Option<String> {
    let counts = [(report.omitted_errors(), "more error"), (report.omitted_warnings(), "more warning")];
    let counts = counts.into_iter().filter(|(number, _)| *number != 0).map(|(number, noun)| count(number, noun));
    let list = crate::wording::all_of(counts);
    (report.omitted_errors() + report.omitted_warnings() != 0)
        .then(|| format!("{list} not shown; `--error-limit 0` shows all"))
}

/// The notes and the help, each after a line break.
pub(super) fn details(diagnostic: &Diagnostic) -> String {
    let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
    notes.chain(diagnostic.help.iter().map(|help| format!("\nhelp: {help}"))).collect()
}

/// A message as `spirv-val` forms it: `[VUID-...] message`.
pub fn classic_message(diagnostic: &Diagnostic) -> String {
    diagnostic.vuids.iter().map(|vuid| format!("[{vuid}] ")).chain([diagnostic.message.clone()]).collect()
}

/// The first error as `spirv-val` prints it for one file: `error: line N: [VUID-...] message`, then the instruction.
pub fn classic(located: &Located) -> String {
    first_error(located, "line ")
}

/// The same as `spirv-val` prints it for a file of a folder: `error: path:N: [VUID-...] message`.
pub fn classic_with_path(located: &Located) -> String {
    first_error(located, &format!("{}:", located.printable_path()))
}

fn first_error(located: &Located, prefix: &str) -> String {
    let Some(error) = located.report().errors().next() else { return String::new() };
    let excerpt = located.excerpt_of(error);
    let (line, text) = excerpt.map_or((0, ""), |excerpt| (excerpt.line, excerpt.text.trim_start()));
    let instruction = if text.is_empty() { String::new() } else { format!("  {text}\n\n") };
    format!("error: {prefix}{line}: {}\n{instruction}", classic_message(error))
}
