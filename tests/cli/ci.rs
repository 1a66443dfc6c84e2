//! What a CI job reads: statistics, GitHub's annotations, and the places and fingerprints of SARIF.

use serde_json::Value;

use crate::sandbox::{Sandbox, VALID, binary, invalid, snapshot, with_sums, with_warning};

/// An invalid binary whose blamed operand and source file have these names.
fn named(operand: &str, file: &str) -> Vec<u8> {
    let debug = format!("OriginUpperLeft\n%file = OpString \"{file}\"\nOpName %half \"{operand}\"");
    binary(&invalid().replace("OriginUpperLeft", &debug).replace("%tinted = ", "OpLine %file 7 3\n%tinted = "))
}

fn results(sandbox: &Sandbox, paths: &str) -> Vec<Value> {
    let log: Value = serde_json::from_str(&sandbox.run(&format!("--format sarif {paths}")).stdout).unwrap();
    log["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn statistics_count_every_finding_by_rule() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", binary(&with_sums(12, "%float", "%half"))).file("b.spv", with_warning(VALID));
    let run = sandbox.run("--statistics --error-limit 1 --format json a.spv b.spv");
    let table = "12  error    operand-type\n 1  warning  decoration-target\n";
    assert_eq!(run.ends(1, "").stderr, format!("{table}1 of 2 modules invalid, 12 errors, 1 warning\n"));
    assert_eq!(run.rows()[0]["omitted_errors"], 11);
    assert_eq!(sandbox.pipe("--statistics", VALID).stderr, "1 module valid\n");
}

#[test]
fn annotations_are_one_escaped_line_each() {
    let sandbox = Sandbox::new();
    sandbox.file("a,b.spvasm", with_warning(&invalid())).file("plain.spv", binary(&invalid()));
    sandbox.file("odd.spv", named("%0A\n::add-mask::x", "a.frag,line=1::\n::stop-commands::"));
    let run = sandbox.run("--format github ./a,b.spvasm plain.spv odd.spv");
    assert_eq!((run.status, run.stderr.as_str(), run.stdout.lines().count()), (1, "", 4));
    snapshot("github.txt", &run.stdout);
    assert!(sandbox.run("--format github lost.spv").stdout.starts_with("::error title=spvet::cannot read `lost.spv`"));
}

#[test]
fn every_result_has_a_line_and_a_fingerprint_that_outlasts_edits() {
    let sandbox = Sandbox::new();
    let text = with_sums(2, "%float", "%half");
    sandbox.file("a.spv", binary(&text)).file("b.spv", binary(&text)).file("c.spv", "").file("d.spvasm", "OpNo");
    let fingerprints = |results: Vec<Value>| {
        let fingerprint = |result: &Value| {
            assert!(result["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64() >= Some(1), "{result}");
            result["partialFingerprints"]["spvet/v1"].as_str().unwrap().to_owned()
        };
        results.iter().map(fingerprint).collect::<std::collections::BTreeSet<_>>()
    };
    let before = fingerprints(results(&sandbox, "."));
    assert_eq!(before.len(), 6);
    sandbox.file("a.spv", binary(&text.replace("%void = ", "%int = OpTypeInt 32 1\n%void = ")));
    assert_eq!(fingerprints(results(&sandbox, ".")), before);
}

#[test]
fn a_modules_text_is_no_link_or_placeholder() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", named(r"[see](x) \\[a](1) {0}", "https://example.org/a"));
    let result = &results(&sandbox, "a.spv")[0];
    for message in [&result["message"], &result["relatedLocations"][1]["message"]] {
        assert!(message["text"].as_str().unwrap().contains(r"\[see\](x) \\\[a\](1) {{0}}"), "{message}");
    }
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "https%3A//example.org/a");
}
