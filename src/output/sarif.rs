//! Reports as a SARIF 2.1.0 log, for code-scanning services and editors.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Value, json};

use super::excerpt::Excerpt;
use super::lines;
use super::locate::Located;
use super::source::SourceLine;
use crate::report::{Diagnostic, Level, Location, Rule};

const START: &str = concat!(
    r#"{"$schema":"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json","#,
    r#""version":"2.1.0","runs":[{"columnKind":"unicodeCodePoints","results":["#
);

/// One log with the diagnostics of all these reports.
pub fn sarif<'a>(reports: impl IntoIterator<Item = &'a Located>) -> String {
    let mut log = SarifLog::default();
    let results: String = reports.into_iter().map(|located| log.add(located)).collect();
    results + &log.finish()
}

/// A log written piece by piece, so that reports need not be kept. Each method returns the next piece of its text.
#[derive(Debug, Default)]
pub struct SarifLog {
    /// The rules of the results so far.
    rules: BTreeSet<Rule>,
    notifications: Vec<Value>,
    has_failed: bool,
}

impl SarifLog {
    /// The results of one report.
    pub fn add(&mut self, located: &Located) -> String {
        let path = located.printable_path();
        let note = |omitted| json!({"level": "note", "message": message(&format!("{path}: {omitted}"))});
        self.notifications.extend(lines::omitted(located.report()).map(note));
        let mut repeats = BTreeMap::new();
        let pieces = located.report().diagnostics().iter().map(|diagnostic| {
            let before = if self.rules.is_empty() { START } else { "," };
            self.rules.insert(diagnostic.rule);
            let hash = identity(located, diagnostic);
            let number: &mut usize = repeats.entry(hash).and_modify(|number| *number += 1).or_insert(1);
            format!("{before}\n{}", result(located, diagnostic, &format!("{hash:016x}:{number}")))
        });
        pieces.collect()
    }

    /// Notes that some input could not be checked.
    pub fn fail(&mut self, cause: &str) {
        self.has_failed = true;
        self.notifications.push(json!({"level": "error", "message": message(cause)}));
    }

    /// The end of the log.
    pub fn finish(self) -> String {
        let rules: Vec<_> = self.rules.iter().copied().map(descriptor).collect();
        let tool = json!({"driver": {"name": "spvet", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
        let invocation =
            json!({"executionSuccessful": !self.has_failed, "toolExecutionNotifications": self.notifications});
        let before = if self.rules.is_empty() { START } else { "" };
        format!("{before}\n],\"tool\":{tool},\"invocations\":[{invocation}]}}]}}\n")
    }
}

/// Plain text: SARIF reads `[text](target)` as a link and `{0}` as a placeholder.
fn message(text: &str) -> Value {
    let without_links = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    json!({"text": without_links.replace('{', "{{").replace('}', "}}")})
}

/// A 64-bit FNV-1a hash of what stays the same from one build to the next. Services store it, so it must not change.
fn identity(located: &Located, diagnostic: &Diagnostic) -> u64 {
    let (file, name) = (uri(located.path()), located.name().unwrap_or_default());
    let parts = [&file, name, diagnostic.rule.id(), located.subject(diagnostic)].join("\n");
    parts.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn descriptor(rule: Rule) -> Value {
    let level = if rule.default_level() == Level::Error { "error" } else { "warning" };
    json!({
        "id": rule,
        "shortDescription": message(rule.explanation().split_inclusive(". ").next().unwrap_or_default().trim_end()),
        "fullDescription": message(rule.explanation()),
        "help": message(rule.explanation()),
        "defaultConfiguration": {"enabled": rule.default_level() != Level::Allow, "level": level},
    })
}

fn result(located: &Located, diagnostic: &Diagnostic, fingerprint: &str) -> Value {
    let blamed = module_location(located, diagnostic.location, located.excerpt_of(diagnostic));
    let (primary, moved) = match located.source_of_binary(diagnostic) {
        Some(SourceLine { file, excerpt }) => (physical(file, region(excerpt)), Some((blamed, "the instruction"))),
        None => (blamed, None),
    };
    let labels = diagnostic.related.iter().filter_map(|label| {
        let home = located.home_of(label)?;
        Some((module_location(home, Some(label.location), home.excerpt(label.location)), label.text.as_str()))
    });
    let related = moved.into_iter().chain(labels).enumerate();
    let related =
        related.map(|(id, (place, text))| json!({"id": id, "physicalLocation": place, "message": message(text)}));

    let module = located.name().map(|name| format!("{name}: ")).unwrap_or_default();
    json!({
        "ruleId": diagnostic.rule,
        "level": diagnostic.severity,
        "message": message(&format!("{module}{}{}", diagnostic.message, lines::details(diagnostic))),
        "partialFingerprints": {"spvet/v1": fingerprint},
        "analysisTarget": {"uri": uri(located.path())},
        "locations": [{"physicalLocation": primary}],
        "relatedLocations": related.collect::<Vec<_>>(),
        "properties": {
            "instruction": diagnostic.location.map(|location| location.instruction),
            "specification": diagnostic.specification,
            "vuids": diagnostic.vuids,
        },
    })
}

/// A binary has one line, since GitHub shows only results that have a `startLine`.
fn module_location(located: &Located, location: Option<Location>, excerpt: Option<&Excerpt>) -> Value {
    let region = match (location, excerpt) {
        (_, Some(excerpt)) if located.is_text() => region(excerpt),
        (Some(location), _) => {
            json!({"startLine": 1, "byteOffset": 4 * (location.offset + location.operand_word), "byteLength": 4})
        }
        _ if located.is_text() => json!({"startLine": 1}),
        _ => json!({"startLine": 1, "byteOffset": 0}),
    };
    physical(located.path(), region)
}

fn physical(path: &str, region: Value) -> Value {
    json!({"artifactLocation": {"uri": uri(path)}, "region": region})
}

fn region(excerpt: &Excerpt) -> Value {
    let width = excerpt.text.get(excerpt.span.clone()).map_or(0, |marked| marked.chars().count());
    json!({"startLine": excerpt.line, "startColumn": excerpt.column, "endColumn": excerpt.column.saturating_add(width)})
}

/// A relative reference, or a `file:` URI for an absolute path of Unix or Windows.
fn uri(path: &str) -> String {
    let (scheme, rest) = match path.as_bytes() {
        [b'/' | b'\\', ..] => ("file://".into(), path),
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            (format!("file:///{}", &path[..2]), &path[2..])
        }
        _ => (String::new(), path.strip_prefix("./").unwrap_or(path)),
    };
    rest.bytes().fold(scheme, |mut uri, byte| {
        match byte {
            b'\\' => uri.push('/'),
            _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => uri.push(byte.into()),
            _ => uri += &format!("%{byte:02X}"),
        }
        uri
    })
}
