//! `--explain` and `--list-rules`.

use serde_json::json;
use spvet::{Level, LevelError, Rule};

/// Its entries hold what only the test cases know of a rule. A test keeps it current.
const REFERENCE: &str = include_str!("../../../docs/rules.md");

/// The rule with some id, or the rules that report some VUID or are in some group.
#[derive(Clone)]
pub struct Named(Vec<Rule>);

pub fn named(name: &str) -> Result<Named, String> {
    let name = name.strip_suffix(":warnings").unwrap_or(name);
    let rules: Vec<_> = Rule::all().filter(|&rule| names(rule).any(|known| known.eq_ignore_ascii_case(name))).collect();
    if rules.is_empty() { Err(LevelError::Unknown(name.into()).to_string()) } else { Ok(Named(rules)) }
}

fn names(rule: Rule) -> impl Iterator<Item = &'static str> {
    [rule.id()].into_iter().chain(rule.lint_group()).chain(rule.vuids())
}

pub fn explain(Named(rules): &Named) -> String {
    let describe = |rule: &Rule| {
        let level = match rule.default_level() {
            _ if rule.is_fatal() => "always an error",
            _ if rule.lint_group().is_some() => "a lint, off unless it or its group is named, even with --strict",
            Level::Allow => "off by default, an error with --strict",
            Level::Warn => "a warning by default, an error with --strict or --deny warnings",
            _ => "an error by default",
        };
        let specification = rule.specification().unwrap_or("the description of each instruction");
        let vuids: String = rule.vuids().map(|vuid| format!("  {vuid}\n")).collect();
        let heading = if vuids.is_empty() { "" } else { "Vulkan valid-usage ids:\n" };
        let (explanation, cases) = (wrap(rule.explanation()), from_cases(*rule).unwrap_or_default());
        format!("{rule}: {level}\n\n{explanation}\n\nSpecification: {specification}\n{heading}{vuids}{cases}")
    };
    rules.iter().map(describe).collect::<Vec<_>>().join("\n")
}

/// What follows the list of facts in a rule's entry: the parts that have a lower level, and the example.
fn from_cases(rule: Rule) -> Option<String> {
    let heading = format!("## {rule}");
    let entry =
        REFERENCE.lines().skip_while(|&line| line != heading).skip(1).take_while(|line| !line.starts_with("## "));
    let rest = entry.skip_while(|line| !line.starts_with("- Level:")).skip_while(|line| !line.is_empty());
    let text = rest.filter(|line| !line.starts_with("```")).collect::<Vec<_>>().join("\n");
    (!text.trim().is_empty()).then(|| format!("{}\n", text.trim_end()))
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
            "group": rule.lint_group(),
            "explanation": rule.explanation(),
            "specification": rule.specification(),
            "vuids": rule.vuids().collect::<Vec<_>>(),
        });
        format!("{row}\n")
    };
    Rule::all().map(row).collect()
}
