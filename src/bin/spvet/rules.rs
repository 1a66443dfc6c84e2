//! `--explain`, `--list-rules`, and suggestions for names that no rule has.

use serde_json::json;
use spvet::{Level, Rule};

/// The rule with some id, or the rules that report some VUID.
#[derive(Clone)]
pub struct Named(Vec<Rule>);

pub fn named(name: &str) -> Result<Named, String> {
    let rules: Vec<_> = Rule::all().filter(|&rule| names(rule).any(|known| known.eq_ignore_ascii_case(name))).collect();
    if rules.is_empty() { Err(unknown(name)) } else { Ok(Named(rules)) }
}

fn names(rule: Rule) -> impl Iterator<Item = &'static str> {
    [rule.id()].into_iter().chain(rule.vuids())
}

/// Says that no rule has this name, and which is nearest.
pub fn unknown(name: &str) -> String {
    let wanted = name.to_ascii_lowercase().replace('_', "-");
    // A VUID is known by its number.
    let number = wanted.rsplit('-').next().and_then(|digits| digits.parse::<u32>().ok());
    let likeness = |known: &str| match number {
        Some(number) if known.ends_with(&format!("-{number:05}")) => 2.0,
        _ => strsim::sorensen_dice(&wanted, &known.to_ascii_lowercase())
            .max(strsim::normalized_damerau_levenshtein(&wanted, &known.to_ascii_lowercase())),
    };
    let nearest = Rule::all().flat_map(names).map(|known| (likeness(known), known)).max_by(|a, b| a.0.total_cmp(&b.0));
    let tip = match nearest {
        Some((0.5.., known)) => format!("did you mean `{known}`?"),
        _ => "`--list-rules` shows them all".into(),
    };
    format!("no rule has the id or VUID `{}`; {tip}", name.escape_debug())
}

pub fn explain(Named(rules): &Named) -> String {
    let describe = |rule: &Rule| {
        let level = match rule.default_level() {
            _ if rule.is_fatal() => "always an error",
            Level::Allow => "off by default, an error with --strict",
            Level::Warn => "a warning by default, an error with --strict or --deny warnings",
            _ => "an error by default",
        };
        let specification = rule.specification().unwrap_or("the description of each instruction");
        let vuids: String = rule.vuids().map(|vuid| format!("  {vuid}\n")).collect();
        let heading = if vuids.is_empty() { "" } else { "Vulkan valid-usage ids:\n" };
        format!("{rule}: {level}\n\n{}\n\nSpecification: {specification}\n{heading}{vuids}", wrap(rule.explanation()))
    };
    rules.iter().map(describe).collect::<Vec<_>>().join("\n")
}

fn wrap(text: &str) -> String {
    const WIDTH: usize = 80;
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines.join("\n")
}

/// Each rule's id, level and first sentence.
pub fn list() -> String {
    let width = Rule::all().map(|rule| rule.id().len()).max().unwrap_or(0);
    let row = |rule: Rule| {
        let summary = rule.explanation().split_inclusive(". ").next().unwrap_or_default().trim_end();
        format!("{:width$}  {:5}  {summary}\n", rule.id(), rule.default_level())
    };
    Rule::all().map(row).collect()
}

pub fn list_as_json() -> String {
    let row = |rule: Rule| {
        let row = json!({
            "rule": rule,
            "level": rule.default_level().to_string(),
            "fatal": rule.is_fatal(),
            "explanation": rule.explanation(),
            "specification": rule.specification(),
            "vuids": rule.vuids().collect::<Vec<_>>(),
        });
        format!("{row}\n")
    };
    Rule::all().map(row).collect()
}
