//! The five formats, colour, and what only a terminal gets.

use serde_json::{Value, json};

use crate::sandbox::{Run, SPVET, Sandbox, VALID, binary, invalid, snapshot, with_sums};

fn modules() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("good.spv", binary(VALID)).file("bad.spv", binary(&invalid())).file("bad.spvasm", invalid());
    sandbox
}

#[test]
fn a_clean_run_prints_nothing() {
    let sandbox = modules();
    for format in ["human", "short", "classic"] {
        sandbox.run(&format!("--target-env vulkan1.0 --format {format} good.spv")).is_clean();
    }
}

#[test]
fn text_formats_go_to_standard_error() {
    let sandbox = modules();
    sandbox.file("empty.spv", "").file("typo.spvasm", "OpCapability Shader\nOpMemoryModel Logicl GLSL450\n");
    for format in ["human", "short", "classic"] {
        let run = sandbox.run(&format!("--format={format} good.spv bad.spv bad.spvasm empty.spv typo.spvasm"));
        assert_eq!((run.status, run.stdout.as_str()), (1, ""));
        snapshot(&format!("{format}.txt"), &run.stderr);
    }
}

#[test]
fn json_has_a_line_for_each_module() {
    let run = modules().run("--format json good.spv bad.spv");
    assert_eq!((run.status, run.stderr.as_str()), (1, ""));
    let [good, bad] = &run.rows()[..] else { panic!("{run:?}") };
    assert_eq!((&good["valid"], &good["diagnostics"], &bad["valid"]), (&json!(true), &json!([]), &json!(false)));
    let error = &bad["diagnostics"][0];
    assert_eq!((&error["severity"], &error["rule"]), (&json!("error"), &json!("operand-type")));
    assert_eq!((&error["instruction"], &error["related"], &error["vuids"]), (&json!(19), &json!([12]), &json!([])));
    snapshot("report.json", &format!("{bad:#}\n"));
}

#[test]
fn sarif_is_one_log_whatever_happens() {
    let sandbox = modules();
    let log = |args| serde_json::from_str::<Value>(&sandbox.run(args).stdout).unwrap()["runs"][0].take();
    assert_eq!(log("--format sarif good.spv")["results"], json!([]));
    assert_eq!(log("--format sarif missing.spv bad.spv")["invocations"][0]["executionSuccessful"], false);
    let mut run = log("--format sarif bad.spv good.spv bad.spvasm");
    run["tool"]["driver"]["version"].take();
    snapshot("sarif.json", &format!("{run:#}\n"));

    sandbox.file("odd/a b#ü.spv", "");
    assert_eq!(log("--format sarif odd")["results"][0]["analysisTarget"]["uri"], "odd/a%20b%23%C3%BC.spv");
}

#[test]
fn errors_past_the_limit_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", binary(&with_sums(150, "%float", "%half")));
    assert_eq!(sandbox.run("--format short a.spv").ends(1, "50 more errors not shown").stderr.lines().count(), 101);
    assert_eq!(sandbox.run("--error-limit 2 a.spv").ends(1, "148 more errors").stderr.matches("error[").count(), 2);
    assert_eq!(sandbox.run("--format short --error-limit=0 a.spv").stderr.lines().count(), 150);
    assert_eq!(sandbox.run("--format json a.spv").rows()[0]["omitted_errors"], 50);
    assert_eq!(sandbox.run("--format classic a.spv").stderr.matches("error: ").count(), 1);
}

#[cfg(unix)]
#[test]
fn under_the_name_spirv_val_it_answers_as_that_does() {
    let sandbox = modules();
    let link = sandbox.0.join("spirv-val");
    std::os::unix::fs::symlink(SPVET, &link).unwrap();
    let run = |args| Run::of(&mut sandbox.command(&link, args));
    assert!(run("bad.spv").ends(1, "").stderr.starts_with("error: line 20: "));
    run("--max-id-bound=3 good.spv").ends(1, "error: line 0: ");
    run("--warn operand-type bad.spv").is_clean();
    sandbox.file("origin.spv", binary(&VALID.replace("OriginUpperLeft", "OriginLowerLeft")));
    run("--target-env vulkan1.0 origin.spv").ends(1, ": [VUID-StandaloneSpirv-OriginLowerLeft-04653] ");
    assert!(!run(".").ends(1, "error: ./bad.spv:20: ").stderr.contains("spvasm"));
    run("--format short bad.spv").ends(1, "error[operand-type]");
    let own_version = sandbox.run("--version").stdout;
    assert!(own_version.starts_with("spvet "));
    assert_eq!(run("--version").stdout, format!("SPIRV-Tools v2026.4 (as matched by spvet)\n{own_version}"));
}

#[test]
fn a_control_flow_error_is_drawn() {
    let sandbox = modules();
    sandbox.file("loop.spvasm", VALID.replace("OpReturn", "OpBranch %again\n%again = OpLabel\nOpBranch %again"));
    sandbox.run("--graph flow.dot bad.spv").ends(1, "no graph was written");
    sandbox.run("--graph flow.dot good.spv").is_clean();
    assert!(!sandbox.0.join("flow.dot").exists());
    sandbox.run("--graph flow.dot .").ends(1, "loop.spvasm");
    let graph = std::fs::read_to_string(sandbox.0.join("flow.dot")).unwrap();
    assert!(graph.starts_with("digraph") && graph.contains(r#""%again", color=red"#), "{graph}");
    sandbox.run("--graph no/flow.dot loop.spvasm").ends(2, "cannot write the output: `no/flow.dot`: ");
    sandbox.run("--graph good.spv loop.spvasm").ends(2, "not a module");
    sandbox.run("--graph GOOD.SPV loop.spvasm").ends(2, "not a module");
    sandbox.run("--graph flow.dot flow.dot").ends(2, "would overwrite the module `flow.dot`");
}

#[test]
fn colour_is_off_in_a_pipe_unless_asked_for() {
    let sandbox = modules();
    assert!(!sandbox.run("bad.spv").stderr.contains('\x1b'));
    assert!(sandbox.run("--color always bad.spv").stderr.contains('\x1b'));
}

/// util-linux's `script` lends the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_colour_a_count_and_a_hint() {
    let sandbox = modules();
    let screen = |line: &str| {
        let output = sandbox.command("script", "-qc").args([line, "/dev/null"]).env("SPVET", SPVET).output();
        output.map(|output| Run::from(output).stdout)
    };
    let Ok(colored) = screen(r#""$SPVET" bad.spv"#) else { return eprintln!("skipped: `script` is not installed") };
    assert!(colored.contains('\x1b'));
    let plain = screen(r#"NO_COLOR=1 "$SPVET" good.spv bad.spv"#).unwrap();
    assert!(!plain.contains('\x1b') && plain.contains("hint: Vulkan's rules were skipped"), "{plain}");
    assert!(plain.trim_end().ends_with("1 of 2 modules invalid, 1 error"), "{plain}");
    assert_eq!(screen(r#"NO_COLOR=1 "$SPVET" --target-env vulkan1.0 good.spv"#).unwrap().trim(), "1 module valid");
    assert_eq!(screen(r#""$SPVET" --format classic good.spv"#).unwrap(), "");
}
