//! What a module needs from a device.

#![cfg(feature = "serde")]

mod support;

use serde_json::{Value, json};
use spvet::grammar::Version;
use spvet::input::Input;
use spvet::requirements::{Device, Needs, Profiles, Requirements};
use spvet::{Checker, Options, Report, Target, Validator};

const PROFILES: &str = include_str!("profiles.json");

fn requirements(target: Target, text: &str) -> Requirements {
    Requirements::of(spvet::text::assemble(text, target).unwrap().words())
}

#[test]
fn the_lowest_version_counts_on_extensions() {
    let lowest = |target, text| requirements(target, text).lowest_version().to_string();
    assert_eq!(lowest(Target::SPV_1_0, "OpCapability Int8"), "1.0");
    assert_eq!(lowest(Target::SPV_1_0, "OpCapability RayQueryKHR"), "1.1");
    assert_eq!(lowest(Target::SPV_1_4, "OpCapability Shader"), "1.1");
    assert_eq!(lowest(Target::SPV_1_6, "OpCapability Shader"), "1.3");
    assert!(requirements(Target::SPV_1_0, "OpCapability Shader").needs.is_empty());
}

#[test]
fn a_device_lacks_what_its_profile_does_not_guarantee() {
    let text = "OpCapability Int8 OpCapability Float16 OpCapability GroupNonUniformVote OpCapability RayQueryKHR
                OpExtension \"SPV_KHR_ray_query\" OpExtension \"SPV_ACME_unknown\"";
    let needs = requirements(Target::SPV_1_6, text);
    let unmet = |profile| {
        let device = Device::from_profiles(PROFILES, Some(profile)).unwrap();
        needs.unmet_by(&device).map(|need| need.name.clone()).collect::<Vec<_>>()
    };
    assert_eq!(unmet("high"), ["Float16", "SPV_ACME_unknown"]);
    assert_eq!(unmet("low"), ["1.6", "Float16", "RayQueryKHR", "SPV_ACME_unknown", "SPV_KHR_ray_query"]);
}

#[test]
fn an_unclear_file_names_its_fault() {
    let fault = |json| Device::from_profiles(json, None).unwrap_err().to_string();
    assert!(fault(PROFILES).ends_with("high and low"));
    assert!(fault("{}").contains("missing field `capabilities`"));
}

fn file(version: &str, block: Value) -> String {
    json!({"capabilities": {"b": block}, "profiles": {"p": {"api-version": version, "capabilities": ["b"]}}})
        .to_string()
}

fn device(version: &str, block: Value) -> Device {
    Device::from_profiles(&file(version, block), None).unwrap()
}

fn feature(structure: &str, name: &str, value: impl Into<Value>) -> Value {
    json!({"features": {format!("VkPhysicalDevice{structure}"): {name: value.into()}}})
}

fn offers(device: &Device, capability: &str) -> bool {
    requirements(Target::SPV_1_0, &format!("OpCapability {capability}")).unmet_by(device).next().is_none()
}

#[test]
fn a_version_or_an_extension_brings_the_features_that_it_requires() {
    let bare = |version| device(version, json!({}));
    assert!(!offers(&bare("1.0.0"), "MultiView") && offers(&bare("1.1.0"), "MultiView"));
    assert!(!offers(&bare("1.0.0"), "GroupNonUniform") && offers(&bare("1.1.0"), "GroupNonUniform"));
    assert!(!offers(&bare("1.3.0"), "VariablePointers") && offers(&bare("1.4.0"), "VariablePointers"));
    assert!(offers(&device("1.2.0", json!({"extensions": {"VK_KHR_ray_query": 1}})), "RayQueryKHR"));
}

#[test]
fn promotion_leaves_optional_features_optional() {
    let bare = device("1.2.0", json!({}));
    for capability in ["DrawParameters", "StorageBuffer8BitAccess", "ShaderViewportIndexLayerEXT", "ShaderNonUniform"] {
        assert_eq!(offers(&bare, capability), capability == "ShaderNonUniform", "{capability}");
    }
    assert!(offers(
        &device("1.1.0", feature("16BitStorageFeatures", "storageInputOutput16", true)),
        "StorageInputOutput16"
    ));
}

#[test]
fn false_wins_over_a_version_and_a_parent() {
    let denial = feature("Vulkan11Features", "multiview", false);
    assert!(!offers(&device("1.2.0", denial.clone()), "MultiView"));
    let file = json!({
        "capabilities": {"yes": feature("MultiviewFeaturesKHR", "multiview", true), "no": denial},
        "profiles": {
            "old": {"api-version": "1.1.0", "capabilities": ["yes"]},
            "denying": {"api-version": "1.2.0", "capabilities": ["no"], "profiles": ["old"]},
            "heir": {"api-version": "1.2.0", "capabilities": [], "profiles": ["denying"]},
        },
    });
    let profiles = Profiles::parse(&file.to_string()).unwrap();
    let all = profiles.names().map(|name| (name, offers(&profiles.device(Some(name)).unwrap(), "MultiView")));
    assert_eq!(Vec::from_iter(all), [("denying", false), ("heir", true), ("old", true)]);
}

#[test]
fn a_feature_is_known_by_its_structure() {
    let has = |structure, name, capability| offers(&device("1.2.0", feature(structure, name, true)), capability);
    for twin in ["Vulkan12Features", "ShaderFloat16Int8Features", "Float16Int8FeaturesKHR"] {
        assert!(has(twin, "shaderInt8", "Int8"), "{twin}");
    }
    assert!(!has("Features", "shaderInt8", "Int8"));
    assert!(!has("BufferDeviceAddressFeaturesEXT", "bufferDeviceAddress", "PhysicalStorageBufferAddresses"));
    assert!(offers(&device("1.0.0", feature("Features2KHR", "features", json!({"shaderFloat64": 1}))), "Float64"));
}

#[test]
fn a_choice_guarantees_what_all_its_blocks_have() {
    let block = |other: &str| json!({"features": {"VkPhysicalDeviceFeatures": {"shaderFloat64": true, other: true}}});
    let file = json!({
        "capabilities": {"a": block("shaderInt64"), "b": block("shaderInt16")},
        "profiles": {"p": {"api-version": "1.0.0", "capabilities": [["a", "b"]]}},
    });
    let device = Device::from_profiles(&file.to_string(), None).unwrap();
    assert_eq!(["Float64", "Int64", "Int16"].map(|capability| offers(&device, capability)), [true, false, false]);
}

fn heir(name: &str, parent: &str) -> String {
    json!({"capabilities": {}, "profiles": {name: {"api-version": "1.0.0", "capabilities": [], "profiles": [parent]}}})
        .to_string()
}

#[test]
fn parents_come_from_other_files_in_any_order() {
    let root = file("1.0.0", feature("Features", "shaderFloat64", true));
    let unread = std::iter::repeat_with(|| panic!("no parent is missing"));
    let beside = [root, "[1, 2]".into(), heir("middle", "p")].into_iter().chain(unread);
    let profiles = Profiles::parse(&heir("last", "middle")).unwrap().with_parents_from(beside);
    assert_eq!(Vec::from_iter(profiles.names()), ["last"]);
    assert!(offers(&profiles.device(None).unwrap(), "Float64"));
}

#[test]
fn what_is_missing_or_senseless_is_named() {
    let fault = |json: String| Device::from_profiles(&json, None).unwrap_err().to_string();
    assert_eq!(fault(heir("a", "b")), "a includes b, which no file at hand has");
    assert_eq!(fault(heir("a", "a")), "a includes itself");
    assert_eq!(
        fault(file("1.0", json!({})).replace("[\"b\"]", "[[\"b\", \"c\"]]")),
        "p names the block c, which its file lacks"
    );
    assert_eq!(fault(file("one", json!({}))), "the api-version of p is `one`, not a version");
    assert_eq!(
        fault(file("1.0", feature("Features", "shaderInt64", "yes"))),
        "in the block b, VkPhysicalDeviceFeatures::shaderInt64 must be true or false, not \"yes\""
    );
    let limits =
        json!({"properties": {"VkPhysicalDeviceProperties": {"limits": {"maxComputeWorkGroupSize": [64, 64]}}}});
    assert!(
        fault(file("1.0", limits)).ends_with("maxComputeWorkGroupSize must be a list of 3 whole numbers, not [64,64]")
    );
}

#[test]
fn a_file_from_windows_loads() {
    let json = format!("\u{feff}{}", PROFILES.replace('\n', "\r\n"));
    assert!(offers(&Device::from_profiles(&json, Some("HIGH")).unwrap(), "RayQueryKHR"));
}

#[test]
fn a_device_implies_a_target_and_relaxations() {
    let spirv_1_4 = || json!({"extensions": {"VK_KHR_spirv_1_4": 1}});
    assert_eq!(device("1.0.0", spirv_1_4()).target(), Target::VULKAN_1_0);
    assert_eq!(device("1.1.0", json!({})).target(), Target::VULKAN_1_1);
    assert_eq!(device("1.1.0", spirv_1_4()).target(), Target::VULKAN_1_1_SPV_1_4);
    assert_eq!(device("1.9.0", spirv_1_4()).target(), Target::VULKAN_1_4);

    let relaxed = |version| {
        let mut options = Options::default();
        device(version, json!({})).relax(&mut options);
        [options.uniform_buffer_standard_layout, options.allow_localsizeid, options.scalar_block_layout]
    };
    assert_eq!(["1.1.0", "1.3.0", "1.4.0"].map(relaxed), [[false; 3], [true, true, false], [true; 3]]);
}

/// Every capability and extension of the registry that the grammar has, each as the needs of a module.
fn each_declaration() -> Vec<Requirements> {
    let registry: Value = serde_json::from_str(include_str!("../grammar/vulkan/spirv.json")).unwrap();
    let names = |kind: &str| registry[kind].as_object().unwrap().keys();
    let capabilities = names("capabilities").map(|name| format!("OpCapability {name}"));
    let texts = capabilities.chain(names("extensions").map(|name| format!("OpExtension \"{name}\"")));
    let modules = texts.filter_map(|text| spvet::text::assemble(&text, Target::SPV_1_0).ok());
    modules.map(|module| Requirements::of(module.words())).collect()
}

fn assert_round_trip(modules: &[&Requirements]) {
    let mut needs = Needs::default();
    modules.iter().for_each(|module| needs.merge(&Needs::from(*module)));
    let text = needs.to_profile().unwrap();
    let device = Device::from_profiles(&text, None).unwrap();
    assert!(needs.are_met_by(&device), "{text}");
    assert!(modules.iter().all(|module| module.unmet_by(&device).next().is_none()), "{text}");
    let lowest = modules.iter().map(|module| module.lowest_version()).max().unwrap_or(Version::new(1, 0));
    assert_eq!(device.version(), lowest, "{text}");

    for (place, _) in text.match_indices("true") {
        let poorer = format!("{}false{}", &text[..place], &text[place + "true".len()..]);
        assert!(!needs.are_met_by(&Device::from_profiles(&poorer, None).unwrap()), "{modules:?}\n{poorer}");
    }
}

#[test]
fn modules_need_every_feature_of_their_own_profile_and_no_more() {
    let declarations = each_declaration();
    assert!(declarations.len() > 250);
    declarations.iter().for_each(|module| assert_round_trip(&[module]));

    let versions = [Target::SPV_1_0, Target::SPV_1_3, Target::SPV_1_4, Target::SPV_1_5, Target::SPV_1_6];
    let versions = versions.map(|target| requirements(target, "OpCapability Shader"));
    let mut random = fastrand::Rng::with_seed(15);
    for version in versions.iter().cycle().take(100) {
        let mut modules = random.choose_multiple(&declarations, 8);
        modules.push(version);
        assert_round_trip(&modules);
    }
}

#[test]
fn a_profile_has_the_structures_of_its_version() {
    let block = |target| {
        let text = Needs::from(&requirements(target, "OpCapability Int8")).to_profile().unwrap();
        serde_json::from_str::<Value>(&text).unwrap()["capabilities"]["shaders"].take()
    };
    let mut by_extension = feature("ShaderFloat16Int8FeaturesKHR", "shaderInt8", true);
    by_extension["extensions"] = json!({"VK_KHR_shader_float16_int8": 1});
    assert_eq!(block(Target::SPV_1_0), by_extension);
    assert_eq!(block(Target::SPV_1_5), feature("Vulkan12Features", "shaderInt8", true));
}

#[test]
fn no_profile_meets_what_vulkan_lacks() {
    let fault = Needs::from(&requirements(Target::SPV_1_0, "OpCapability Kernel")).to_profile().unwrap_err();
    assert_eq!(fault.to_string(), "no Vulkan device offers the capability Kernel");
}

fn report_on(profile: &Value, input: &Input) -> Report {
    let mut checker = Checker::new();
    checker.set_device(Device::from_profiles(&profile.to_string(), None).unwrap());
    checker.validate(&mut Validator::new(), input)
}

/// The path of each value in nested objects.
fn members(value: &Value, path: &str) -> Vec<String> {
    let of_member = |(key, value): (&String, &Value)| match members(value, &format!("{path}/{key}")) {
        inner if inner.is_empty() => vec![format!("{path}/{key}")],
        inner => inner,
    };
    value.as_object().into_iter().flatten().flat_map(of_member).collect()
}

/// The profile without each of its features, and with each needed limit one short.
fn poorer_profiles(profile: &Value, requirements: &Requirements) -> Vec<(String, Value)> {
    let mut union = Requirements::default();
    union.merge(requirements);
    let members = members(&profile["capabilities"], "/capabilities");
    let features = members.iter().filter(|path| profile.pointer(path) == Some(&json!(true)));
    let limits = union.usage.limits.iter().filter(|limit| limit.value != 0).filter_map(|limit| {
        let tail = limit.name.replace(['[', '.'], "/").replace(']', "");
        let (name, rest) = tail.split_at(tail.find('/').unwrap_or(tail.len()));
        // A limit is left out where the profile guarantees another that will do.
        let path = members.iter().find(|path| path.split('/').any(|key| key == name))?;
        let path = path.split_once(&format!("/{name}")).unwrap().0;
        Some((format!("{path}/{name}{rest}"), json!(limit.value + if limit.or_less { 1 } else { -1 })))
    });
    let changes = features.map(|path| (path.clone(), json!(false))).chain(limits);
    let apply = |(path, value): (String, Value)| {
        let mut poorer = profile.clone();
        *poorer.pointer_mut(&path).unwrap() = value;
        (path, poorer)
    };
    changes.map(apply).collect()
}

#[test]
fn a_module_passes_on_its_own_profile_and_on_no_poorer_one() {
    let mut lenient = Options::new(Target::VULKAN_1_4);
    device("1.4.0", json!({"extensions": {"VK_KHR_maintenance8": 1, "VK_KHR_maintenance9": 1}})).relax(&mut lenient);
    let (large, mut tried, mut failures) = (support::device("large"), 0, Vec::new());
    for case in support::cases() {
        for text in [&case.text, &case.mended] {
            let input = Input::new(text.as_bytes(), case.options.target);
            if !Validator::new().validate_input(&input, &lenient).diagnostics().is_empty() {
                continue;
            }
            let on_device = Validator::new().validate_for_device(&input, &lenient, &large);
            if on_device.errors().any(|error| !error.rule.id().starts_with("device-")) {
                continue;
            }
            let requirements = Validator::new().requirements(&input, &Options::default()).unwrap();
            let Ok(profile) = Needs::from(&requirements).to_profile() else { continue };
            let profile = serde_json::from_str(&profile).unwrap();
            let own = report_on(&profile, &input);
            failures.extend(own.diagnostics().first().map(|found| format!("{}: {found}", case.name())));
            for (change, poorer) in poorer_profiles(&profile, &requirements) {
                tried += 1;
                if report_on(&poorer, &input).diagnostics().is_empty() {
                    failures.push(format!("{}: it does not need {change}", case.name()));
                }
            }
        }
    }
    assert!(failures.is_empty() && tried > 1000, "{tried} tried\n{}", failures.join("\n"));
}
