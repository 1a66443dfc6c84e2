//! Reports as the workflow commands by which GitHub Actions annotates a run and a pull request.

use alloc::format;
use alloc::string::String;

use super::lines;
use super::locate::Located;
use crate::report::Diagnostic;

/// A line `::error file=…,line=…,title=…::message` for each diagnostic.
///
/// It lies in the shader's source where a binary names that, and otherwise in the input, of which a binary has one line.
pub fn github(located: &Located) -> String {
    let annotations = located.report().diagnostics().iter().map(|diagnostic| annotation(located, diagnostic));
    let note = |omitted| format!("::notice::{}\n", escaped(&format!("{}: {omitted}", located.printable_path())));
    annotations.chain(lines::omitted(located.report()).map(note)).collect()
}

/// The annotation for input that could not be checked.
pub fn github_failure(message: &str) -> String {
    format!("::error title=spvet::{}\n", escaped(message))
}

fn annotation(located: &Located, diagnostic: &Diagnostic) -> String {
    let excerpt = located.excerpt_of(diagnostic);
    let (file, place) = match located.source_of_binary(diagnostic) {
        Some(source) => (source.file.as_str(), Some(&source.excerpt)),
        None => (located.path(), excerpt.filter(|_| located.is_text())),
    };
    let (line, column) = place.map_or((1, 1), |place| (place.line, place.column));
    let file = property(file.strip_prefix("./").unwrap_or(file));

    // The log shows the message without the properties.
    let module = located.printable_path();
    let origin = excerpt.map_or(module.clone(), |excerpt| format!("{module}:{}", excerpt.line));
    let message = escaped(&format!("{origin}: {}{}", lines::with_vuids(diagnostic), lines::details(diagnostic)));
    let Diagnostic { severity, rule, .. } = diagnostic;
    format!("::{severity} file={file},line={line},col={column},title=spvet ({rule})::{message}\n")
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    escaped(text).replace(':', "%3A").replace(',', "%2C")
}
