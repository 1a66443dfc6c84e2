//! Source names in messages, advice that works, and which findings fold.

use crate::sandbox::{Sandbox, VALID, binary, words};

/// A uniform block of a float and two vectors of three, which are at these offsets.
fn block([tint, glow]: [u32; 2], strings: &str, debug_info: &str) -> Vec<u8> {
    let annotations = format!(
        "{strings}
         OpDecorate %scene DescriptorSet 0 OpDecorate %scene Binding 0 OpDecorate %Scene Block
         OpMemberDecorate %Scene 0 Offset 0 OpMemberDecorate %Scene 1 Offset {tint} OpMemberDecorate %Scene 2 Offset {glow}
         OpDecorate %base"
    );
    let types = format!(
        "%vec3 = OpTypeVector %float 3 %Scene = OpTypeStruct %float %vec3 %vec3
         %pointer = OpTypePointer Uniform %Scene %scene = OpVariable %pointer Uniform
         %uint = OpTypeInt 32 0 %n0 = OpConstant %uint 0 %n3 = OpConstant %uint 3 %n7 = OpConstant %uint 7
         {debug_info}
         %main = "
    );
    let import = "OpExtension \"SPV_KHR_non_semantic_info\"
        %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\" OpMemoryModel";
    binary(
        &VALID.replace("OpDecorate %base", &annotations).replace("%main = ", &types).replace("OpMemoryModel", import),
    )
}

const NAMES: &str = "OpName %Scene \"Scene\" OpMemberName %Scene 1 \"tint\" OpMemberName %Scene 2 \"glow\"";

#[test]
fn a_member_has_its_name_in_the_message_and_the_table() {
    let sandbox = Sandbox::new();
    let run = |strings| sandbox.file("a.spv", block([16, 16], strings, "")).run("--target-env vulkan1.1 a.spv");
    run(NAMES)
        .ends(1, "member `glow` of `%Scene` is at offset 16, inside member `tint`")
        .ends(1, "align  name  type")
        .ends(1, "4  glow  vec3<f32>");
    run("").ends(1, "inside member 1").ends(1, "align  type");
}

#[test]
fn debug_information_gives_the_names_of_a_stripped_module() {
    let strings = ["lit.frag", "float", "Scene", "scene", "gain", "tint", "glow"].iter().enumerate();
    let strings: String = strings.map(|(number, text)| format!("%s{number} = OpString \"{text}\"\n")).collect();
    let member =
        |n| format!("%m{n} = OpExtInst %void %debug DebugTypeMember %s{n} %basic %source %n7 %n0 %n0 %n0 %n0\n");
    let debug_info = format!(
        "%source = OpExtInst %void %debug DebugSource %s0
         %unit = OpExtInst %void %debug DebugCompilationUnit %n3 %n3 %source %n3
         %basic = OpExtInst %void %debug DebugTypeBasic %s1 %n0 %n3 %n0
         {}
         %whole = OpExtInst %void %debug DebugTypeComposite %s2 %n0 %source %n3 %n0 %unit %s2 %n0 %n0 %m4 %m5 %m6
         %global = OpExtInst %void %debug DebugGlobalVariable %s3 %whole %source %n3 %n0 %unit %s3 %scene %n0",
        [4, 5, 6].map(member).concat()
    );
    let run = Sandbox::new().file("a.spv", block([16, 16], &strings, &debug_info)).run("--target-env vulkan1.1 a.spv");
    run.ends(1, "member `glow` of `Scene` is at offset 16, inside member `tint`").ends(1, "lit.frag:7");
}

#[test]
fn a_flag_is_advised_only_if_it_mends_the_whole_block() {
    let sandbox = Sandbox::new();
    for (offsets, flag) in
        [([4, 16], Some("--relax-block-layout")), ([4, 24], Some("--scalar-block-layout")), ([4, 8], None)]
    {
        let run = sandbox.file("a.spv", block(offsets, NAMES, "")).run("--target-env vulkan1.0 a.spv");
        assert_eq!(run.ends(1, "`tint`").stderr.contains("allows this"), flag.is_some());
        if let Some(flag) = flag {
            run.ends(1, &format!("`{flag}` allows this"));
            sandbox.run(&format!("--target-env vulkan1.0 {flag} a.spv")).is_clean();
        }
    }
}

#[test]
fn findings_fold_only_if_they_want_the_same() {
    let errors = |second: &str| {
        let uses = format!("%first = OpFNegate %vec4 %half\n%second = {second}\nOpReturn");
        let report = spvet::validate(&words(&VALID.replace("OpReturn", &uses)), &spvet::Options::default());
        report.errors().count()
    };
    assert_eq!((errors("OpFNegate %vec4 %half"), errors("OpDot %float %half %half")), (1, 2));
}

#[test]
fn what_the_grammar_lacks_may_be_newer() {
    let sandbox = Sandbox::new();
    let run = |lines: &str| {
        sandbox.file("a.spv", binary(&VALID.replace("OpMemoryModel", &format!("{lines}\nOpMemoryModel")))).run("a.spv")
    };
    let (extension, newer) = ("OpExtension \"SPV_KHR_of_tomorrow\"", "the module may be newer");
    run("OpCapability !60000").ends(1, newer);
    run("!0x0001ea60").ends(1, newer);
    run("%set = OpExtInstImport \"GLSL.std.900\"").ends(1, newer);
    run(extension).is_clean();
    run(&format!("OpCapability RayQueryKHR {extension}")).ends(1, "\"SPV_KHR_of_tomorrow\" is unknown").ends(1, newer);
    assert!(!run("OpCapability RayQueryKHR").ends(1, "missing-extension").stderr.contains(newer));
}
