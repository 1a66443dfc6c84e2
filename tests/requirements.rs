//! What a module needs from a device.

#![cfg(feature = "serde")]

use spvet::Target;
use spvet::requirements::{Device, Requirements};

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
