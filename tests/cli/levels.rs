//! Changing, explaining and listing rules.

use spvet::Rule;

use crate::sandbox::{Sandbox, VALID, invalid, with_warning};

const VUID: &str = "VUID-StandaloneSpirv-OriginLowerLeft-04653";

#[test]
fn lints_are_off_unless_they_or_their_group_are_named() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spvasm", include_str!("../cases/uniformity/derivative.spvasm"));
    sandbox.run("--strict --deny warnings a.spvasm").is_clean();
    crate::sandbox::snapshot("uniformity.txt", &sandbox.run("--warn Uniformity a.spvasm").ends(0, "").stderr);
    sandbox.run("--deny divergent-derivative a.spvasm").ends(1, "error[divergent-derivative]");
    sandbox.run("--deny uniformity --allow divergent-derivative a.spvasm").is_clean();
    sandbox.run("--warn uniformty a.spvasm").ends(2, "did you mean `uniformity`?");
    assert!(sandbox.run("--explain uniformity").stdout.contains("divergent-barrier: a lint"));
}

#[test]
fn the_last_setting_of_a_rule_counts() {
    let run = |args| Sandbox::new().pipe(args, invalid());
    run("--allow operand-type").is_clean();
    run("--warn=operand-type").ends(0, "warning[operand-type]");
    run("--deny operand-type --allow dominance,operand-type").is_clean();
    run("--allow operand-type --deny operand-type").ends(1, "error[operand-type]");
}

#[test]
fn a_named_rule_overrides_the_switches() {
    let run = |args| Sandbox::new().pipe(args, invalid());
    run("--allow operand-type --strict").is_clean();
    run("--warn operand-type --deny warnings").ends(0, "warning[operand-type]");
}

#[test]
fn a_vuid_names_its_checks() {
    let run = |args: &str| Sandbox::new().pipe(args, VALID.replace("OriginUpperLeft", "OriginLowerLeft"));
    run("--target-env vulkan1.0").ends(1, VUID);
    run(&format!("--target-env vulkan1.0 --allow {VUID}")).is_clean();
}

#[test]
fn unknown_and_fatal_rules_are_wrong_usage() {
    let sandbox = Sandbox::new();
    sandbox.run("--allow operand_typ").ends(2, "did you mean `operand-type`?");
    sandbox.run("--explain 4653").ends(2, &format!("did you mean `{VUID}`?"));
    sandbox.run("--deny xyzzy").ends(2, "--list-rules");
    sandbox.run("--warn warnings").ends(2, "only with `allow` and `deny`");
    sandbox.run("--allow undefined-id").ends(2, "always an error");
    sandbox.run("--warn header").ends(2, "always an error");
}

#[test]
fn rules_are_explained_and_listed() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("--explain header").ends(0, "").stdout.starts_with("header: always an error\n\nA module is"));
    assert!(sandbox.run(&format!("--explain {VUID}")).ends(0, "").stdout.contains(VUID));
    assert_eq!(sandbox.run("--list-rules").stdout.lines().count(), Rule::all().len());
    assert_eq!(sandbox.run("--list-rules --format json").rows().len(), Rule::all().len());
}

#[test]
fn a_rules_warnings_are_set_apart_from_its_errors() {
    let run = |args| Sandbox::new().pipe(args, with_warning(VALID));
    run("").ends(0, "`--allow decoration-target:warnings` silences only its warnings");
    run("--allow decoration-target:warnings").is_clean();
    run("--allow Decoration-Target:Warnings --deny warnings").is_clean();
    run("--allow warnings").is_clean();
    run("--allow warnings --warn decoration-target").ends(0, "warning[decoration-target]");
    run("--allow warnings --deny warnings").ends(1, "error[decoration-target]");
    run("--deny decoration-target:warnings").ends(1, "error[decoration-target]");
    run("--deny decoration-target --allow decoration-target:warnings").is_clean();
    run("--allow decoration-target:warnings --warn decoration-target").ends(0, "warning[decoration-target]");
    run("--allow decoration-target:errors").ends(2, "only `:warnings` may follow");

    let error = VALID.replace("%void = ", "OpDecorate %float Block\n%void = ");
    Sandbox::new().pipe("--allow warnings", &error).ends(1, "error[decoration-target]");
    Sandbox::new().pipe("--allow decoration-target:warnings", error).ends(1, "error[decoration-target]");
}

#[test]
fn an_explanation_has_the_parts_that_warn_and_an_example() {
    let text = Sandbox::new().run("--explain decoration-target").stdout;
    assert!(text.contains("`--allow decoration-target:warnings`") && !text.contains("```"), "{text}");
    for rule in Rule::all().filter(|rule| ["operand-type", "undefined-id", "location-missing"].contains(&rule.id())) {
        let text = Sandbox::new().run(&format!("--explain {rule}")).stdout;
        let example = text.split_once("Failing (-) and mended (+)").unwrap().1;
        assert!(example.contains("\n+ ") && example.contains("; error: ") && !example.contains("## "), "{text}");
    }
}
