//! `--pipeline`, `--pipelines`, `--entry` and `[[pipeline]]`. The rules have their cases in `tests/cases/pipeline`.

use serde_json::Value;
use spvet::Checker;

use crate::sandbox::{Run, Sandbox, binary, snapshot};

/// A shader with one input or output at location 0. It has a source line for its use.
fn stage(model: &str, ty: &str) -> String {
    let (storage, mode, name, access) = match model {
        "Fragment" => ("Input", "OpExecutionMode %main OriginUpperLeft", "uv", "%value = OpLoad %ty %varying"),
        _ => ("Output", "", "texcoord", "OpStore %varying %zero"),
    };
    format!(
        r#"OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint {model} %main "main" %varying
{mode}
%file = OpString "{model}.glsl"
OpSource GLSL 450 %file "void main() {{ use({name}); }}"
OpName %varying "{name}"
OpDecorate %varying Location 0
OpDecorate %varying Flat
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%ty = OpTypeVector {ty}
%zero = OpConstantNull %ty
%pointer = OpTypePointer {storage} %ty
%varying = OpVariable %pointer {storage}
%main = OpFunction %void None %fn
%start = OpLabel
OpLine %file 1 0
{access}
OpReturn
OpFunctionEnd"#
    )
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file("lit.vert.spv", binary(&stage("Vertex", "%float 2")));
    sandbox.file("lit.frag.spv", binary(&stage("Fragment", "%int 4")));
    sandbox.file("flat.frag.spv", binary(&stage("Fragment", "%float 2")));
    sandbox
}

/// The rules of each module's findings.
fn rules(run: &Run) -> Vec<Vec<String>> {
    let rule = |found: &Value| found["rule"].as_str().unwrap().into();
    run.rows().iter().map(|row| row["diagnostics"].as_array().unwrap().iter().map(rule).collect()).collect()
}

#[test]
fn an_error_shows_both_files_in_any_order() {
    let sandbox = sandbox();
    let run = sandbox.run("--target-env vulkan1.3 --pipeline lit.frag.spv lit.vert.spv");
    snapshot("pipeline.txt", &run.ends(1, "pipeline-interface").stderr);
    assert_eq!(run, sandbox.run("--target-env vulkan1.3 --pipeline lit.vert.spv lit.frag.spv"));
    sandbox.run("--pipeline lit.vert.spv flat.frag.spv").is_clean();
    sandbox.run("lit.vert.spv lit.frag.spv").is_clean();
}

#[test]
fn a_label_has_the_path_of_its_module() {
    let sandbox = sandbox();
    let run = sandbox.run("--format json --pipeline lit.vert.spv lit.frag.spv");
    assert_eq!(rules(&run), [vec![], vec!["pipeline-interface"]]);
    let label = &run.rows()[1]["diagnostics"][0]["labels"][0];
    assert_eq!(label["path"], "lit.vert.spv");
    assert!(label["text"].as_str().unwrap().starts_with("%texcoord = OpVariable"), "{label}");

    let log: Value = serde_json::from_str(&sandbox.run("--format sarif --pipelines .").stdout).unwrap();
    let related = &log["runs"][0]["results"][0]["relatedLocations"][0];
    assert_eq!(related["physicalLocation"]["artifactLocation"]["uri"], "lit.vert.spv");

    let [vertex, fragment] = [stage("Vertex", "%float 2"), stage("Fragment", "%int 4")].map(|text| binary(&text));
    let all = Checker::new().check_pipeline(&[("lit.vert.spv", &vertex), ("lit.frag.spv", &fragment)], &[]).unwrap();
    assert_eq!(all.iter().map(|checked| checked.json() + "\n").collect::<String>(), run.stdout);
}

#[test]
fn what_is_no_pipeline_exits_2() {
    let sandbox = sandbox();
    sandbox.run("--pipeline .").ends(2, "lit.frag.spv are for one stage; leave one out");
    sandbox.run("--pipeline lit.vert.spv absent.spv").ends(2, "absent.spv");
    sandbox.run("--pipeline --entry shade lit.vert.spv").ends(2, "has an entry point named \"shade\"");
    sandbox.run("--entry main lit.vert.spv").ends(2, "--pipeline");
    let compute = stage("Vertex", "%float 2").replace("Vertex %main", "GLCompute %main");
    sandbox.file("a.spvasm", compute).run("--pipeline a.spvasm lit.frag.spv").ends(2, "no pipeline has both");
    sandbox.file("b.spvasm", "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450");
    sandbox.run("--pipeline b.spvasm lit.frag.spv").ends(2, "b.spvasm has no entry point");
}

#[test]
fn a_name_picks_among_entry_points() {
    let sandbox = sandbox();
    let entry = "OpEntryPoint Vertex %main \"main\" %varying";
    let both = format!("{entry}\n{}", entry.replace("\"main\"", "\"shadow\""));
    sandbox.file("two.spvasm", stage("Vertex", "%float 2").replace(entry, &both));
    sandbox.run("--pipeline two.spvasm flat.frag.spv").ends(2, "pick one with `--entry NAME`");
    sandbox.run("--pipeline two.spvasm flat.frag.spv --entry shadow").is_clean();
    sandbox.run("--pipeline two.spvasm lit.frag.spv --entry shadow").ends(1, "pipeline-interface");
}

#[test]
fn an_invalid_stage_draws_no_cascade() {
    let sandbox = sandbox();
    sandbox.file("bad.spvasm", stage("Vertex", "%float 2").replace("%varying %zero", "%varying %none"));
    sandbox.file("junk.spv", [1u8, 2, 3, 4, 0, 0, 0, 0]);
    for (file, rule) in [("bad.spvasm", "undefined-id"), ("junk.spv", "not-spirv")] {
        let run = sandbox.run(&format!("--format json --pipeline {file} lit.frag.spv"));
        assert_eq!(rules(run.ends(1, "")), [vec![rule], vec![]]);
    }
}

#[test]
fn maintenance4_comes_from_the_device_or_else_the_target() {
    let sandbox = sandbox();
    sandbox.file("wide.vert.spv", binary(&stage("Vertex", "%float 4")));
    let run = |flags: &str| sandbox.run(&format!("{flags} --pipeline wide.vert.spv flat.frag.spv"));
    run("--target-env vulkan1.2").ends(1, "maintenance4-06817");
    run("--target-env vulkan1.3").is_clean();
    sandbox.file("with.json", device("1.1", r#""VkPhysicalDeviceMaintenance4Features": {"maintenance4": true}"#));
    sandbox.file("without.json", device("1.1", ""));
    run("--target-env vulkan1.1 --device with.json").is_clean();
    run("--target-env vulkan1.3 --device without.json").ends(1, "maintenance4-06817");
    sandbox.file("with.json", sandbox.read("with.json").replace("test", "newer"));
    let both = run("--format json --devices with.json --devices without.json").rows();
    assert_eq!(both[1]["devices"], serde_json::json!({"newer": true, "test": false}));
}

fn device(version: &str, features: &str) -> String {
    format!(
        r#"{{"capabilities": {{"all": {{"extensions": {{}}, "features": {{{features}}}}}}},
            "profiles": {{"test": {{"api-version": "{version}.0", "capabilities": ["all"]}}}}}}"#
    )
}

#[test]
fn the_device_decides_whether_tessellated_points_have_a_size() {
    let text = r#"OpCapability Tessellation
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %idle "main"
        OpEntryPoint TessellationControl %control "main"
        OpEntryPoint TessellationEvaluation %main "main" %size
        OpExecutionMode %control OutputVertices 3
        OpExecutionMode %main Triangles
        OpExecutionMode %main PointMode
        OpDecorate %size BuiltIn PointSize
        %void = OpTypeVoid %fn = OpTypeFunction %void %float = OpTypeFloat 32 %one = OpConstant %float 1
        %pointer = OpTypePointer Output %float
        %size = OpVariable %pointer Output
        %idle = OpFunction %void None %fn %a = OpLabel OpReturn OpFunctionEnd
        %control = OpFunction %void None %fn %b = OpLabel OpReturn OpFunctionEnd
        %main = OpFunction %void None %fn %c = OpLabel OpStore %size %one OpReturn OpFunctionEnd"#;
    let sandbox = Sandbox::new();
    sandbox.file("sized.spvasm", format!("OpCapability TessellationPointSize\n{text}"));
    sandbox.file("plain.spvasm", text.replace("OpStore %size %one", ""));
    for (has_size, fitting, other, vuid) in [(true, "sized", "plain", "07723"), (false, "plain", "sized", "07724")] {
        let features = format!(r#""tessellationShader": true, "shaderTessellationAndGeometryPointSize": {has_size}"#);
        sandbox.file("gpu.json", device("1.1", &format!(r#""VkPhysicalDeviceFeatures": {{{features}}}"#)));
        let run = |name| sandbox.run(&format!("--target-env vulkan1.1 --device gpu.json --pipeline {name}.spvasm"));
        run(fitting).is_clean();
        run(other).ends(1, vuid);
    }
}

#[test]
fn a_specialization_constant_has_one_type() {
    let with_constant = |model, ty| {
        let text = stage(model, "%float 2").replace("%void = ", "OpDecorate %count SpecId 3\n%void = ");
        text.replace("%zero = ", &format!("%count = OpSpecConstant {ty} 1\n%zero = "))
    };
    let sandbox = Sandbox::new();
    sandbox.file("a.vert.spvasm", with_constant("Vertex", "%int"));
    sandbox.file("a.frag.spvasm", with_constant("Fragment", "%int")).run("--pipeline .").is_clean();
    sandbox.file("a.frag.spvasm", with_constant("Fragment", "%float"));
    sandbox.run("--pipeline .").ends(0, "SpecId 3 is `f32` in the Fragment shader, but `i32` in the Vertex shader");
}

#[test]
fn names_that_differ_in_the_stage_make_a_pipeline() {
    let sandbox = sandbox();
    sandbox.file("other/lit.frag.spv", binary(&stage("Fragment", "%int 4")));
    sandbox.file("other/mesh_VS.spv", binary(&stage("Vertex", "%float 2")));
    sandbox.file("other/mesh_PS.spv", binary(&stage("Fragment", "%int 4")));
    let run = sandbox.run("--format json --pipelines .");
    let invalid = run.paths().into_iter().zip(rules(&run)).filter(|(_, rules)| !rules.is_empty());
    assert_eq!(invalid.map(|(path, _)| path).collect::<Vec<_>>(), ["./lit.frag.spv", "./other/mesh_PS.spv"]);
    assert_eq!(run.rows().len(), 6);
    assert_eq!(sandbox.file("spvet.toml", "pipelines = true").run("--format json ."), run);
}

#[test]
fn tables_may_share_a_module() {
    let sandbox = sandbox();
    sandbox.file("wide.vert.spv", binary(&stage("Vertex", "%float 4")));
    let table = |vertex, fragment| format!("[[pipeline]]\nfiles = ['{vertex}.vert.spv', '{fragment}.frag.spv']\n");
    sandbox.file("spvet.toml", table("lit", "lit") + &table("lit", "flat") + &table("wide", "lit"));
    let run = sandbox.run("--format json --project");
    assert_eq!(run.paths(), ["lit.vert.spv", "lit.frag.spv", "flat.frag.spv", "wide.vert.spv"]);
    let found = &run.rows()[1]["diagnostics"];
    assert_eq!([0, 1].map(|index| &found[index]["labels"][0]["path"]), ["lit.vert.spv", "wide.vert.spv"]);
    sandbox.run("lit.frag.spv").is_clean();
    sandbox.run("lit.frag.spv ./lit.vert.spv").ends(1, "pipeline-interface");

    sandbox.run("--project --write-baseline known.json").ends(0, "2 findings");
    sandbox.run("--project --baseline known.json").ends(0, "2 known, 0 gone");
    sandbox.file("spvet.toml", "[[pipeline]]\nstages = []").run("--project").ends(2, "spvet.toml:2:1: unknown key");
    sandbox.file("spvet.toml", "[[pipeline]]\nfiles = ['lit.frag.spv', 'flat.frag.spv']");
    sandbox.run("--project").ends(2, "spvet.toml:1: the Fragment entry point");
}
