//! `docs/rules.md` is written from the catalogue of rules and their cases, and `docs/command.md` names every option.

use spvet::Rule;

use crate::examples;
use crate::sandbox::{Sandbox, assert_current};

const INTRODUCTION: &str = "\
# Rules

<!-- Generated from grammar/rules and tests/cases by `SPVET_BLESS=1 cargo test --test cli`. -->

`spvet --explain RULE` prints one of these entries, and [the command's page](command.md#rule-levels) says how to change
a level. A rule of level `error` may have single cases at a lower level, where `spirv-val` accepts them; its entry
lists those that the tests reach. An example shows the few lines of a test that matter.

| Level | By default |
|---|---|
| `fatal` | An error that cannot be turned off, because checking cannot go on past it |
| `error` | An error |
| `warn` | A warning: the specification forbids it, and `spirv-val` accepts it |
| `allow` | Off: the specification forbids it, but common compilers emit it, or the check is costly. An error under `--strict` |
| `lint` | Off, even under `--strict`: it judges what may happen at run time. Name it or its group to turn it on |
";

fn entry(rule: Rule) -> String {
    let level = if rule.is_fatal() { "fatal".into() } else { rule.default_level().to_string() };
    let level = rule.lint_group().map_or(level, |group| format!("lint`, in the group `{group}"));
    let specification = rule.specification().unwrap_or("the description of each instruction");
    let vuids: Vec<_> = rule.vuids().collect();
    let vuids = if vuids.is_empty() { String::new() } else { format!("- VUIDs: {}\n", vuids.join(", ")) };
    format!("\n## {rule}\n\n{}\n\n- Level: `{level}`\n- Specification: {specification}\n{vuids}", rule.explanation())
}

#[test]
fn the_page_of_rules_is_current() {
    let shown = examples::of_each_rule();
    let entries = Rule::all().map(|rule| entry(rule) + &shown.get(&rule).map(|it| it.text(rule)).unwrap_or_default());
    assert_current("docs/rules.md", &entries.fold(INTRODUCTION.into(), |page: String, text| page + &text));
}

#[test]
fn the_page_of_the_command_names_every_option() {
    let (help, page) = (Sandbox::new().run("--help").stdout, include_str!("../../docs/command.md"));
    let words = help.split(|letter: char| !letter.is_alphanumeric() && letter != '-');
    let missing: Vec<_> = words.filter(|word| word.starts_with("--") && !page.contains(word)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn version_and_completions() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("--version").ends(0, "").stdout.contains(spvet::grammar::RELEASE));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(sandbox.run(&format!("--completions {shell}")).ends(0, "").stdout.contains("target-env"));
    }
}
