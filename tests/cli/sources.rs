//! Lines of the shader's source, from debug information.

use serde_json::Value;

use crate::sandbox::{Sandbox, binary, invalid, snapshot};

const SOURCE: &str = "#version 450\nvoid main() {\n\tcolor = base * 0.5;\n}\n";

fn with_op_line(file: &str, source: &str, place: &str) -> String {
    let debug = format!("OriginUpperLeft\n%file = OpString \"{file}\"\nOpSource GLSL 450 %file {source}");
    invalid().replace("OriginUpperLeft", &debug).replace("%albedo = ", &format!("OpLine %file {place}\n%albedo = "))
}

fn with_debug_line(texts: &str, source: &str) -> String {
    let import =
        "OpExtension \"SPV_KHR_non_semantic_info\"\n%debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"";
    let numbers = "%uint = OpTypeInt 32 0\n%three = OpConstant %uint 3\n%ten = OpConstant %uint 10";
    invalid()
        .replace("OpMemoryModel", &format!("{import}\nOpMemoryModel"))
        .replace("OriginUpperLeft", &format!("OriginUpperLeft\n%file = OpString \"lit.frag\"\n{texts}"))
        .replace(
            "%main = ",
            &format!("{numbers}\n%source = OpExtInst %void %debug DebugSource %file {source}\n%main = "),
        )
        .replace("%albedo = ", "%line = OpExtInst %void %debug DebugLine %source %three %three %ten %ten\n%albedo = ")
}

/// The source line of the last error.
fn source_of(text: &str) -> Value {
    let mut row = Sandbox::new().pipe("--format json", binary(text)).rows().remove(0);
    row["diagnostics"].as_array_mut().unwrap().pop().unwrap()["source"].take()
}

#[test]
fn errors_show_the_embedded_line() {
    let sandbox = Sandbox::new();
    let by_op_line = with_op_line("lit.frag", &format!("\"{SOURCE}\""), "3 0");
    sandbox.file("line.spv", binary(&by_op_line)).file("line.spvasm", &by_op_line);
    sandbox.file("debug.spv", binary(&with_debug_line(&format!("%text = OpString \"{SOURCE}\""), "%text")));
    sandbox.file("bare.spv", binary(&with_op_line("lit.frag", "", "3 7")));
    sandbox.file("lit.frag", "this file\nis never\nopened\n");
    let paths = "line.spv debug.spv bare.spv line.spvasm";
    snapshot("source.txt", &(sandbox.run(paths).stderr + &sandbox.run(&format!("--format short {paths}")).stderr));
}

#[test]
fn continued_text_is_joined() {
    let line = "\tcolor = base * 0.5;";
    let (start, end) = SOURCE.split_at(33);
    assert_eq!(
        source_of(&with_op_line("a", &format!("\"{start}\"\nOpSourceContinued \"{end}\""), "3 0"))["text"],
        line
    );
    let texts = format!("%start = OpString \"{start}\"\n%end = OpString \"{end}\"");
    let source = "%start\n%more = OpExtInst %void %debug DebugSourceContinued %end";
    assert_eq!(source_of(&with_debug_line(&texts, source))["text"], line);
}

#[test]
fn line_directives_are_followed() {
    let text = |source: &str, place| source_of(&with_op_line("a", &format!("\"{source}\""), place))["text"].take();
    assert_eq!(text("// OpModuleProcessed client vulkan100\n#line 1\none\r\ntwo\r\n", "2 0"), "two");
    assert_eq!(text("one\n#line 40\nforty\n#line 40 \\\"other\\\"\nforeign", "40 0"), "forty");
    assert_eq!(text("one\n#line 1 7\nanother one", "1 0"), "");
    assert_eq!(text("one", "4294967295 4294967295"), "");
}

#[test]
fn a_line_ends_with_op_no_line_or_its_block() {
    for end in ["OpNoLine", "OpBranch %next\n%next = OpLabel"] {
        let text = with_op_line("a", "", "3 0").replace("%tinted = ", &format!("{end}\n%tinted = "));
        assert_eq!(source_of(&text), Value::Null);
    }
}

#[test]
fn a_module_cannot_steer_the_terminal() {
    let hostile = "\x1b[2J\x07\r\u{9b}\u{202e}\\\"é";
    let text = with_op_line(hostile, &format!("\"{hostile}\"\nOpName %half \"{hostile}\n\""), "1 3");
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", binary(&text)).file("a.spvasm", text.replace("%half\n", "%half ; \x1b[2J\n"));
    sandbox.file("typo.spvasm", "OpCapability \x1b[2J\u{202e}");
    for format in ["human --color always", "short", "classic", "json", "sarif"] {
        let run = sandbox.run(&format!("--format {format} ."));
        let all = run.stdout.clone() + &run.ends(1, "").stderr;
        assert!(!all.contains("\x1b[2J") && !all.contains(['\x07', '\r', '\u{9b}', '\u{202e}']), "{all:?}");
        assert!(serde_json::Deserializer::from_str(&run.stdout).into_iter::<Value>().all(|value| value.is_ok()));
    }
}

#[test]
fn output_stays_small_however_long_the_lines() {
    let sandbox = Sandbox::new();
    sandbox.file("a.spv", binary(&with_op_line("a", &format!("\"{}\"", "é ".repeat(50_000)), "1 901")));
    let one_line: Vec<_> = invalid().lines().skip(2).map(|line| format!("{line:5000}")).collect();
    sandbox.file("a.spvasm", one_line.concat());
    assert!(sandbox.run(".").ends(1, "a:1:901").stderr.len() < 4000);
    assert!(sandbox.run("--format json .").stdout.len() < 4000);
}

#[test]
fn a_struct_and_its_members_are_found_by_their_names() {
    let line = |struct_name: &str, member_name: &str, decoration: &str| {
        let strings = [("text", SOURCE), ("Scene", "Scene"), ("Other", "Other"), ("tint", "tint")];
        let strings: String = strings.iter().map(|(id, text)| format!("%{id}_ = OpString \"{text}\"\n")).collect();
        let names = format!("OpName %Scene \"{struct_name}\"\nOpMemberName %Scene 0 \"{member_name}\"\n{decoration}");
        let debug = |id, rest: &str| format!("%{id} = OpExtInst %void %debug {rest}\n");
        let composite = |id, name, line| {
            let head = format!("DebugTypeComposite {name} %one %source {line} %one %source {name} %ten %three");
            debug(id, &format!("{head} %member"))
        };
        let types = "%one = OpConstant %uint 1\n%two = OpConstant %uint 2\n%Scene = OpTypeStruct %float\n".to_owned()
            + &debug("member", "DebugTypeMember %tint_ %source %source %three %two %one %one %three")
            + &composite("scene", "%Scene_", "%two")
            + &composite("other", "%Other_", "%ten");
        let text = with_debug_line(&(strings + &names), "%text_").replace("%main = ", &(types + "%main = "));
        Sandbox::new().pipe("--format json", binary(&text)).rows()[0]["diagnostics"][0]["source"]["line"].as_u64()
    };
    let on_member = "OpMemberDecorate %Scene 0 Block";
    assert_eq!(line("Scene", "tint", on_member), Some(3));
    assert_eq!(line("Scene", "tint", "OpDecorate %Scene NoContraction"), Some(2));
    assert_eq!(line("Other", "tint", "OpDecorate %Scene NoContraction"), Some(10));
    assert_eq!(line("Scene_std140", "tint", on_member), None);
    assert_eq!(line("Scene", "gain", on_member), None);
}
