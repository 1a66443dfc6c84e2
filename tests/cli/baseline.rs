//! `--write-baseline` and `--baseline`.

use crate::sandbox::{Sandbox, VALID, binary, header, invalid, snapshot, with_sums, with_warning};

/// With the names that a compiler would give.
fn compiled(text: &str) -> Vec<u8> {
    binary(&text.replace("OriginUpperLeft", "OriginUpperLeft\nOpName %half \"gain\"\nOpName %base \"base\""))
}

fn recorded(module: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("out/a.spv", module).run("--write-baseline known.json out").ends(0, "recorded in `known.json`");
    sandbox
}

const CHECK: &str = "--baseline known.json --format short out";

#[test]
fn the_file_is_sorted_and_has_a_line_for_each_finding() {
    let sandbox = Sandbox::new();
    sandbox.file("z.spv", compiled(&with_warning(&invalid()))).file("b.spvasm", with_sums(2, "%float", "%half"));
    sandbox.file("all.h", header(&[("good", VALID), ("bad", &invalid())]));
    let run = sandbox.run("--write-baseline known.json z.spv ./b.spvasm all.h z.spv");
    assert_eq!((run.status, run.stderr.as_str()), (0, "baseline: 5 findings recorded in `known.json`\n"));
    snapshot("baseline.json", &sandbox.read("known.json"));
    assert_eq!(sandbox.0.read_dir().unwrap().count(), 4);
}

#[test]
fn a_known_finding_outlasts_new_ids_and_other_lines() {
    let sandbox = recorded(compiled(&invalid()));
    let edited = invalid().replace("%void = ", "%int = OpTypeInt 32 1\n%void = ");
    let edited = edited.replace("%tinted = ", "%twice = OpFAdd %vec4 %albedo %albedo\n%tinted = ");
    let run = sandbox.file("out/a.spv", compiled(&edited)).run(CHECK);
    assert_eq!((run.status, run.stderr.as_str()), (0, "baseline: 1 known, 0 gone\n"));
    let row = &sandbox.run_in("out", "--baseline ../known.json --format json a.spv").rows()[0];
    assert_eq!(format!("{} {} {}", row["valid"], row["known"], row["diagnostics"]), "true 1 []");
}

#[test]
fn a_finding_is_new_in_another_file_on_another_name_or_once_more() {
    let sandbox = recorded(compiled(&invalid()));
    sandbox.file("out/b.spv", compiled(&invalid())).run(CHECK).ends(1, "b.spv:").ends(1, "1 known, 0 gone");
    let other =
        invalid().replace("%albedo %half", "%albedo %one").replace("%main = ", "%one = OpConstant %float 1\n%main = ");
    recorded(compiled(&invalid())).file("out/a.spv", compiled(&other)).run(CHECK).ends(1, "0 known, 1 gone");

    // The limit counts only what is new.
    let sandbox = recorded(binary(&with_sums(150, "%float", "%half")));
    let run =
        sandbox.file("out/a.spv", binary(&with_sums(153, "%float", "%half"))).run(&format!("{CHECK} --error-limit 2"));
    assert_eq!(run.ends(1, "1 more error not shown").ends(1, "150 known").stderr.matches("error[").count(), 2);
}

#[test]
fn findings_are_gone_if_mended_or_deleted_but_not_if_unchecked() {
    let sandbox = recorded(binary(&invalid()));
    sandbox.file("other.spv", VALID).run("--baseline known.json other.spv").is_clean();
    sandbox.file("out/a.spv", VALID).run(CHECK).ends(0, "0 known, 1 gone");
    std::fs::remove_file(sandbox.0.join("out/a.spv")).unwrap();
    sandbox.run("--baseline known.json other.spv").ends(0, "0 known, 1 gone");
}

#[test]
fn nothing_is_hidden_of_a_module_that_was_not_wholly_checked() {
    let undefined = invalid().replace("OpReturn", "%copy = OpCopyObject %float %lost\nOpReturn");
    for module in [binary(&undefined), binary(VALID)[..30].to_vec(), b"text".to_vec()] {
        let sandbox = recorded(module);
        assert!(!sandbox.read("known.json").contains("a.spv"));
        sandbox.run(CHECK).ends(1, "hides nothing of the 1 file not wholly checked");
    }
    let sandbox = recorded(binary(&invalid()));
    sandbox.run(&format!("{CHECK} --specialize")).ends(1, "not wholly checked");
    sandbox.file("out/a.spv", binary(&undefined)).run(CHECK).ends(1, "error[operand-type]");
    let row = r#"{"path": "out/a.spv", "rule": "not-spirv", "subject": "", "severity": "error", "count": 1}"#;
    sandbox.file("known.json", format!(r#"{{"version": 1, "findings": [{row}]}}"#));
    sandbox.file("out/a.spv", "").run(CHECK).ends(1, "error[");
}

#[test]
fn a_spent_budget_cannot_be_recorded_or_hidden() {
    let semantics: String = (0..2000).map(|n| format!("OpDecorate %out UserSemantic \"s{n}\" ")).collect();
    let sandbox = recorded(binary(&format!(
        "OpCapability Shader OpExtension \"SPV_GOOGLE_hlsl_functionality1\"
         OpMemoryModel Logical GLSL450 OpEntryPoint Vertex %main \"main\" {semantics}
         %void = OpTypeVoid %action = OpTypeFunction %void %float = OpTypeFloat 32
         %pointer = OpTypePointer Output %float %out = OpVariable %pointer Output
         %main = OpFunction %void None %action %entry = OpLabel OpReturn OpFunctionEnd"
    )));
    let flags = "--target-env vulkan1.0 --deny warnings";
    sandbox.run(&format!("{flags} --write-baseline known.json out")).ends(0, "0 findings recorded");
    let row =
        r#"{"path": "out/a.spv", "rule": "check-limit", "subject": "OpDecorate", "severity": "error", "count": 1}"#;
    sandbox.file("known.json", format!(r#"{{"version": 1, "findings": [{row}]}}"#));
    sandbox.run(&format!("{flags} {CHECK}")).ends(1, "error[check-limit]").ends(1, "not wholly checked");
}

#[test]
fn it_is_written_whole_or_not_at_all() {
    let sandbox = recorded(binary(&invalid()));
    let before = sandbox.read("known.json");
    sandbox.file("b.spv", VALID).run("--write-baseline known.json b.spv lost.spv").ends(2, "was not written");
    assert_eq!(sandbox.read("known.json"), before);
    sandbox.run("--write-baseline no/known.json out").ends(2, "cannot write the output: `no/known.json`");
    sandbox.run("--write-baseline out b.spv").ends(2, "not a regular file");
    sandbox.run("--write-baseline b.spv out").ends(2, "not a module");
}

#[test]
fn a_damaged_file_exits_2() {
    let sandbox = recorded(binary(&invalid()));
    let text = sandbox.read("known.json");
    for (damaged, cause) in [
        (text[..text.len() - 9].into(), "at line 4"),
        (text.replace("\"version\": 1", "\"version\": 2"), "it has version 2"),
        (text.replace("count", "cuont"), "unknown field `cuont`"),
        (String::new(), "cannot take a baseline from `known.json`"),
    ] {
        sandbox.file("known.json", damaged).run(CHECK).ends(2, cause);
    }
    sandbox.run("--baseline lost.json out").ends(2, "`--write-baseline FILE` writes");
    sandbox.file("known.json", format!("\u{feff}{}", text.replace('\n', "\r\n"))).run(CHECK).ends(0, "1 known");
}
