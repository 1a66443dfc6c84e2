//! `Checker`, which the bindings stand on, says what the command says.

use spvet::requirements::Device;
use spvet::{Checked, Checker, Target};

use crate::sandbox::{Sandbox, VALID, binary, header, invalid};

const PHONE: &str = r#"{"capabilities": {}, "profiles": {"phone": {"api-version": "1.1.0", "capabilities": []}}}"#;

fn phone() -> Device {
    Device::from_profiles(PHONE, None).unwrap()
}

#[test]
fn its_json_and_text_are_those_of_the_command() {
    let mut checker = Checker::new();
    checker.set("target-env", "vulkan1.1").unwrap();
    checker.set_device(phone());
    checker.list_requirements(true);
    let sandbox = Sandbox::new();
    sandbox.file("phone.json", PHONE);
    let files = [
        ("double.spvasm", VALID.replace("OpMemoryModel", "OpCapability Float64\nOpMemoryModel").into_bytes()),
        ("invalid.spv", binary(&invalid())),
        ("two.h", header(&[("good", VALID), ("bad", &invalid())]).into_bytes()),
        ("empty.spv", Vec::new()),
    ];
    for (name, bytes) in files {
        sandbox.file(name, &bytes);
        let run = |flags| sandbox.run(&format!("--target-env vulkan1.1 --device phone.json {flags} {name}"));
        let checked = checker.check_file(name, &bytes);
        let rows: Vec<serde_json::Value> = checked.iter().map(|it| serde_json::from_str(&it.json()).unwrap()).collect();
        assert_eq!(rows, run("--requirements --format json").rows());
        let printed = run("--requirements");
        let before_union = printed.stdout.split("all 2 modules").next().unwrap();
        assert_eq!(checked.iter().filter_map(Checked::requirements_text).collect::<String>(), before_union);
        assert!(checked.last().unwrap().text().ends_with(&printed.stderr), "{name}");
    }
}

#[test]
fn a_device_sets_only_a_target_that_no_one_chose() {
    let mut checker = Checker::new();
    checker.set_device(phone());
    assert_eq!(checker.options().target, Target::VULKAN_1_1);
    checker.set("target-env", "vulkan1.0").unwrap();
    checker.set_device(phone());
    assert_eq!(checker.options().target, Target::VULKAN_1_0);
}
