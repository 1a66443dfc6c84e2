//! `--device`, `--devices`, `--requirements` and `--write-profile`.

use serde_json::json;

use crate::sandbox::{Sandbox, VALID};

fn sandbox() -> Sandbox {
    let profile = |block| json!({"api-version": "1.1.0", "capabilities": [block]});
    let block = |has| json!({"features": {"VkPhysicalDeviceFeatures": {"shaderFloat64": has}}});
    let file = json!({
        "capabilities": {"with": block(true), "without": block(false)},
        "profiles": {"desktop": profile("with"), "phone": profile("without")},
    });
    let sandbox = Sandbox::new();
    sandbox.file("devices.json", file.to_string());
    sandbox.file("a.spvasm", VALID.replace("OpMemoryModel", "OpCapability Float64\nOpMemoryModel"));
    sandbox
}

#[test]
fn requirements_go_to_standard_output() {
    let sandbox = sandbox();
    let text = "a.spvasm: Vulkan 1.0 or later\n  capability Float64: VkPhysicalDeviceFeatures::shaderFloat64\n";
    assert!(sandbox.run("--requirements a.spvasm").ends(0, "").stdout.starts_with(text));
    let requirements = &sandbox.run("--requirements --format json a.spvasm").rows()[0]["requirements"];
    assert_eq!(
        (&requirements["lowest_version"], &requirements["needs"][0]["name"]),
        (&json!("1.0"), &json!("Float64"))
    );
    sandbox.run("--requirements --format sarif a.spvasm").ends(2, "--format json");
}

#[test]
fn what_a_device_lacks_is_an_error_at_its_declaration() {
    let sandbox = sandbox();
    let run = |args| sandbox.run(&format!("--format short --device devices.json {args}"));
    run("--profile desktop a.spvasm").is_clean();
    run("--profile phone a.spvasm")
        .ends(1, "a.spvasm:4:29: error[device-support]: phone does not offer the capability");
    run("--profile phone --warn device-support a.spvasm").ends(0, "shaderFloat64");
    sandbox.file("new.spvasm", VALID.replace("Version: 1.0", "Version: 1.5"));
    run("--profile phone new.spvasm").ends(1, "does not offer SPIR-V 1.5: it needs Vulkan 1.2");
}

#[test]
fn a_wrong_device_file_exits_2() {
    let sandbox = sandbox();
    sandbox.run("--device devices.json a.spvasm").ends(2, "desktop and phone");
    sandbox.run("--device a.spvasm a.spvasm").ends(2, "not a Vulkan Profiles file");
    sandbox.run("--device missing.json a.spvasm").ends(2, "cannot read `missing.json`");
    sandbox.run("--profile phone a.spvasm").ends(2, "--device");
}

#[test]
fn a_parent_is_found_in_the_files_beside_its_heir() {
    let sandbox = sandbox();
    let heir = |parent| {
        let profile = json!({"api-version": "1.1.0", "capabilities": [], "profiles": [parent]});
        json!({"capabilities": {}, "profiles": {"laptop": profile}}).to_string()
    };
    sandbox.file("heir.json", heir("desktop"));
    sandbox.run("--device heir.json a.spvasm").is_clean();
    sandbox.file("orphan.json", heir("mainframe"));
    sandbox.run("--device orphan.json a.spvasm").ends(2, "laptop includes mainframe");
}

/// With a uniform block that only the scalar layout allows.
fn with_scalar_block() -> String {
    let decorations = "OpDecorate %scene DescriptorSet 0 OpDecorate %scene Binding 0 OpDecorate %Scene Block
         OpMemberDecorate %Scene 0 Offset 0 OpMemberDecorate %Scene 1 Offset 4
         OpDecorate %base";
    let types = "%Scene = OpTypeStruct %float %vec4 %pointer = OpTypePointer Uniform %Scene
        %scene = OpVariable %pointer Uniform %main = ";
    VALID.replace("OpDecorate %base", decorations).replace("%main = ", types)
}

fn bare(name: &str, version: &str) -> String {
    json!({"capabilities": {}, "profiles": {name: {"api-version": version, "capabilities": []}}}).to_string()
}

/// Four devices, of which only `new` has the scalar layout and only `desktop` has doubles.
fn fleet() -> Sandbox {
    let sandbox = sandbox();
    sandbox.file("gpus/two.json", sandbox.read("devices.json")).file("gpus/notes.txt", "");
    sandbox.file("gpus/old.json", bare("old", "1.0.0")).file("gpus/new.JSON", bare("new", "1.4.0"));
    sandbox.file("plain.spvasm", VALID).file("scalar.spvasm", with_scalar_block());
    sandbox
}

#[test]
fn the_device_sets_the_target_unless_a_flag_does() {
    let sandbox = fleet();
    sandbox.file("b.spvasm", VALID.replace("OriginUpperLeft", "OriginLowerLeft")).run("b.spvasm").is_clean();
    sandbox.run("--device gpus/old.json b.spvasm").ends(1, "VUID-StandaloneSpirv");
    sandbox.file("c.spvasm", VALID.replace("Version: 1.0", "Version: 1.3"));
    let run = sandbox.run("--format short --device gpus/old.json c.spvasm");
    assert_eq!(run.ends(1, "old does not offer SPIR-V 1.3").stderr.lines().count(), 1);
    let run = sandbox.run("--target-env vulkan1.0 --device gpus/old.json c.spvasm");
    assert!(!run.ends(1, "error[target-version]").stderr.contains("--target-env"));
}

#[test]
fn a_fault_is_reported_once_with_its_devices_and_a_table_ends_the_run() {
    let run = fleet().run("--format short --devices gpus a.spvasm plain.spvasm scalar.spvasm");
    run.ends(1, "new, old and phone do not offer the capability Float64");
    run.ends(1, "on desktop and phone, member 1 of `%Scene` is a vector").ends(1, "on old, the Offset of member 1");
    assert_eq!(run.stderr.matches("error[").count(), 3);
    let table = "modules  run on\n 2 of 3  desktop\n 2 of 3  new\n 1 of 3  old\n 1 of 3  phone\n";
    assert!(run.stderr.ends_with(table), "{}", run.stderr);
}

#[test]
fn each_device_has_the_verdict_that_it_has_alone() {
    let sandbox = fleet();
    sandbox.file("wrong.spvasm", crate::sandbox::invalid()).file("newer.spvasm", VALID.replace("n: 1.0", "n: 1.3"));
    let modules = "--format json a.spvasm plain.spvasm scalar.spvasm wrong.spvasm newer.spvasm";
    let together = sandbox.run(&format!("--devices gpus {modules}")).rows();
    for (file, name) in [("two.json", "desktop"), ("two.json", "phone"), ("old.json", "old"), ("new.JSON", "new")] {
        let alone = sandbox.run(&format!("--device gpus/{file} --profile {name} {modules}")).rows();
        let runs: Vec<_> = together.iter().map(|row| &row["devices"][name]).collect();
        assert_eq!(runs, Vec::from_iter(alone.iter().map(|row| &row["valid"])), "{name}");
    }
    assert_eq!(together[3]["diagnostics"].as_array().unwrap().len(), 1);
}

#[test]
fn a_profile_picks_among_those_of_its_file() {
    let sandbox = fleet();
    let names = |args: &str| {
        let rows = sandbox.run(&format!("--format json {args} plain.spvasm")).rows();
        rows[0]["devices"].as_object().unwrap().keys().cloned().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(names("--devices gpus --profile PHONE"), "new old phone");
    assert_eq!(names("--devices gpus/old.json --devices ./gpus/old.json --device gpus/new.JSON"), "new old");
    sandbox.file("twin.json", bare("old", "1.1.0"));
    assert_eq!(names("--devices gpus/old.json --devices twin.json"), "old old (twin.json)");
    sandbox.run("--devices gpus --profile tablet plain.spvasm").ends(2, "has the profile `tablet`");
    sandbox.file("none/notes.txt", "").run("--devices none plain.spvasm").ends(2, "no .json file");
    sandbox.file("gpus/z.json", "[]").run("--devices gpus plain.spvasm").ends(2, "z.json");
}

#[test]
fn the_last_device_counts_but_not_silently() {
    fleet().run("--device gpus/old.json --device gpus/new.JSON scalar.spvasm").ends(0, "`--devices`");
}

#[test]
fn an_override_has_devices_of_its_own() {
    let sandbox = fleet();
    let config = "devices = ['gpus/old.json', 'gpus/new.JSON']
        [[override]]\nfiles = 'scalar.spvasm'\ndevices = 'gpus/new.JSON'
        [[override]]\nfiles = 'a.spvasm'\ndevices = []";
    let run = sandbox.file("spvet.toml", config).run_in("gpus", "--project");
    run.ends(0, "2 of 2  new\n 1 of 1  old\n");
    sandbox.run("--device gpus/old.json scalar.spvasm").ends(1, "error[layout");
}

#[test]
fn requirements_end_with_their_union_which_a_written_profile_meets() {
    let sandbox = fleet();
    let run = sandbox.run("--requirements --write-profile needs.json a.spvasm scalar.spvasm");
    let (_, union) = run.ends(0, "").stdout.split_once("all 2 modules: Vulkan 1.0 or later").unwrap();
    assert!(union.contains("shaderFloat64") && union.contains("scalarBlockLayout"), "{union}");
    sandbox.run("--device needs.json a.spvasm scalar.spvasm").is_clean();
    sandbox.run("--write-profile needs.json plain.spvasm").is_clean();
    sandbox.run("--device needs.json a.spvasm").ends(1, "Float64");
    assert_eq!(sandbox.run("--requirements --format json a.spvasm plain.spvasm").paths().len(), 2);
}

#[test]
fn no_profile_is_written_for_what_is_unknown_or_impossible() {
    let sandbox = fleet();
    sandbox.file("text.spv", "text").file("kernel.spvasm", VALID.replace("OpMem", "OpCapability Kernel OpMem"));
    sandbox.run("--write-profile needs.json a.spvasm text.spv").ends(2, "their needs are unknown");
    sandbox.run("--write-profile needs.json a.spvasm lost.spv").ends(2, "their needs are unknown");
    sandbox.run("--write-profile needs.json kernel.spvasm").ends(2, "no Vulkan device offers the capability Kernel");
    assert!(!sandbox.0.join("needs.json").exists());
    sandbox.run("--write-profile a.spvasm plain.spvasm").ends(2, "not a module");
    sandbox.run("--write-profile devices.json --devices devices.json a.spvasm").ends(2, "overwrite the device");
}

#[test]
fn a_fault_between_stages_counts_only_for_the_devices_that_it_concerns() {
    let vertex = VALID.replace("Fragment", "Vertex").replace("OpExecutionMode %main OriginUpperLeft", "");
    let sandbox = fleet();
    sandbox.file("a.vert.spvasm", vertex).file(
        "a.frag.spvasm",
        VALID.replace("%float 4", "%float 3").replace("%half %half %half %half", "%half %half %half"),
    );
    let run = sandbox.run("--devices gpus/old.json --devices gpus/new.JSON --pipeline a.vert.spvasm a.frag.spvasm");
    run.ends(1, "2 of 2  new\n 1 of 2  old\n");
}

#[test]
fn each_entry_point_has_its_own_needs() {
    let sandbox = Sandbox::new();
    sandbox.file(
        "a.spvasm",
        "OpCapability Shader OpMemoryModel Logical GLSL450
         OpEntryPoint GLCompute %wide \"wide\" OpEntryPoint GLCompute %tall \"tall\"
         OpExecutionMode %wide LocalSize 64 1 1 OpExecutionMode %tall LocalSize 2 16 1
         %void = OpTypeVoid %action = OpTypeFunction %void
         %wide = OpFunction %void None %action %1 = OpLabel OpReturn OpFunctionEnd
         %tall = OpFunction %void None %action %2 = OpLabel OpReturn OpFunctionEnd",
    );
    let rows = sandbox.run("--requirements --format json a.spvasm").rows();
    let needs = |entry: &serde_json::Value| {
        let values = entry["limits"].as_array().unwrap().iter().map(|limit| limit["value"].clone());
        json!([entry["name"], Vec::from_iter(values)])
    };
    let entries = rows[0]["requirements"]["entry_points"].as_array().unwrap();
    assert_eq!(
        json!(Vec::from_iter(entries.iter().map(needs))),
        json!([["wide", [64, 64, 1, 1]], ["tall", [32, 2, 16, 1]]])
    );
    let text = sandbox.run("--requirements a.spvasm a.spvasm").stdout;
    assert!(
        text.contains("  GLCompute entry point \"tall\"\n    limit maxComputeWorkGroupInvocations: 32\n"),
        "{text}"
    );
    assert!(
        text.ends_with("Size[0]: 64\n  limit maxComputeWorkGroupSize[1]: 16\n  limit maxComputeWorkGroupSize[2]: 1\n"),
        "{text}"
    );
}
