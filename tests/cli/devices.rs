//! `--requirements` and `--device`.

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
    assert_eq!(sandbox.run("--requirements a.spvasm").ends(0, "").stdout, text);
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
