//! What `tests/requirements.rs` cannot see: limits, and single features.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};

use serde_json::{Value, json};

use crate::device::model::{Device, Offered};
use crate::device::needs::Needs;
use crate::device::tables::{Bound, FEATURE_COUNT, Feature, LIMIT_COUNT, Limit, Way};

/// The device of the last of some profiles, each of which is the parent of the next.
fn lineage(profiles: &[(&str, Value)]) -> Device {
    let mut file = json!({});
    for (place, (version, block)) in profiles.iter().enumerate() {
        let (name, parents) = (place.to_string(), Vec::from_iter(place.checked_sub(1).map(|it| it.to_string())));
        file["capabilities"][&name] = block.clone();
        file["profiles"][&name] = json!({"api-version": version, "capabilities": [name], "profiles": parents});
    }
    Device::from_profiles(&file.to_string(), Some(&(profiles.len() - 1).to_string())).unwrap()
}

fn device(version: &str, block: Value) -> Device {
    lineage(&[(version, block)])
}

fn limits(limits: Value) -> Value {
    json!({"properties": {"VkPhysicalDeviceProperties": {"limits": limits}}})
}

fn stated(value: i64) -> Option<Offered> {
    Some(Offered { value, is_minimum: false })
}

fn minimum(value: i64) -> Option<Offered> {
    Some(Offered { value, is_minimum: true })
}

#[test]
fn a_limit_that_is_left_out_is_its_minimum_or_unknown() {
    let (old, new) = (device("1.0.0", json!({})), device("1.4.0", json!({})));
    assert_eq!(old.limit(Limit::maxComputeWorkGroupSize[1]), minimum(128));
    assert_eq!(new.limit(Limit::maxComputeWorkGroupSize[1]), minimum(256));
    assert_eq!(old.limit(Limit::minTexelGatherOffset), None);
    assert_eq!(new.limit(Limit::minTexelGatherOffset), minimum(-8));
    let mesh = device("1.3.0", json!({"extensions": {"VK_EXT_mesh_shader": 1}}));
    assert_eq!(mesh.limit(Limit::maxMeshOutputVerticesEXT), minimum(256));
    assert_eq!(mesh.limit(Limit::maxMeshOutputVerticesNV), None);
}

#[test]
fn own_limits_win_and_inherited_ones_are_lower_bounds() {
    let parent = limits(json!({"maxPushConstantsSize": 128, "minTexelOffset": -32, "maxTexelOffset": 31}));
    let child = lineage(&[("1.1.0", parent), ("1.4.0", limits(json!({"maxTexelOffset": 3})))]);
    assert_eq!(child.limit(Limit::maxPushConstantsSize), minimum(256));
    assert_eq!(child.limit(Limit::minTexelOffset), stated(-32));
    assert_eq!(child.limit(Limit::maxTexelOffset), stated(3));
}

#[test]
fn a_parent_passes_on_its_own_values_rather_than_its_parents() {
    let block = |size| limits(json!({"maxPushConstantsSize": size}));
    let child = lineage(&[("1.0.0", block(512)), ("1.0.0", block(200)), ("1.0.0", json!({}))]);
    assert_eq!(child.limit(Limit::maxPushConstantsSize), stated(200));
}

#[test]
fn blocks_give_their_best_limit_and_a_choice_its_worst() {
    let block = |low, high| limits(json!({"minTexelOffset": low, "maxTexelOffset": high}));
    let offsets = |parts: Value| {
        let file = json!({
            "capabilities": {"a": block(-16, 63), "b": block(-32, 15), "silent": {}},
            "profiles": {"p": {"api-version": "1.0.0", "capabilities": parts}},
        });
        let device = Device::from_profiles(&file.to_string(), None).unwrap();
        [Limit::minTexelOffset, Limit::maxTexelOffset].map(|limit| device.limit(limit))
    };
    assert_eq!(offsets(json!(["a", "b"])), [stated(-32), stated(63)]);
    assert_eq!(offsets(json!([["a", "b"]])), [stated(-16), stated(15)]);
    assert_eq!(offsets(json!([["a", "silent"]])), [minimum(-8), minimum(7)]);
}

#[test]
fn flags_add_up_and_a_name_for_several_counts_only_alone() {
    let stages =
        |names: Value| json!({"properties": {"VkPhysicalDeviceSubgroupProperties": {"supportedStages": names}}});
    let has = |device: Device| {
        let wanted = [
            Feature::subgroupSupportedStages_VK_SHADER_STAGE_VERTEX_BIT,
            Feature::subgroupSupportedStages_VK_SHADER_STAGE_FRAGMENT_BIT,
            Feature::subgroupSupportedStages_VK_SHADER_STAGE_COMPUTE_BIT,
            Feature::subgroupSupportedStages_VK_SHADER_STAGE_MESH_BIT_EXT,
        ];
        wanted.map(|feature| device.has(feature))
    };
    let fragment =
        stages(json!(["VK_SHADER_STAGE_FRAGMENT_BIT", "VK_SHADER_STAGE_ALL_GRAPHICS", "VK_SHADER_STAGE_ALL"]));
    assert_eq!(has(device("1.1.0", fragment.clone())), [false, true, true, false]);
    assert_eq!(has(device("1.1.0", stages(json!(["VK_SHADER_STAGE_ALL_GRAPHICS"])))), [true, true, true, false]);
    let mesh = stages(json!(["VK_SHADER_STAGE_MESH_BIT_NV"]));
    assert_eq!(has(lineage(&[("1.1.0", fragment), ("1.1.0", mesh)])), [false, true, true, true]);
}

#[test]
fn a_level_includes_those_below_it() {
    let level = |name: &str| {
        let members = json!({"roundingModeIndependence": format!("VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_{name}")});
        let device = device("1.2.0", json!({"properties": {"VkPhysicalDeviceFloatControlsProperties": members}}));
        (
            device.has(Feature::roundingModeIndependence_VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY),
            device.has(Feature::roundingModeIndependence_VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL),
        )
    };
    assert_eq!(["NONE", "32_BIT_ONLY", "ALL"].map(level), [(false, false), (true, false), (true, true)]);
}

#[test]
fn names_are_those_of_vulkan() {
    let vote = Feature::subgroupSupportedOperations_VK_SUBGROUP_FEATURE_VOTE_BIT;
    assert_eq!(vote.to_string(), "VK_SUBGROUP_FEATURE_VOTE_BIT in subgroupSupportedOperations");
    assert_eq!(format!("{:#}", Feature::meshShaderNV), "VkPhysicalDeviceMeshShaderFeaturesNV::meshShader");
    assert_eq!(Limit::maxComputeWorkGroupSize[2].to_string(), "maxComputeWorkGroupSize[2]");
    assert_eq!(Limit::maxBlockMatchRegion[1].to_string(), "maxBlockMatchRegion.height");
    assert_eq!([Limit::maxPushDataSize, Limit::minTexelOffset].map(Limit::bound), [Bound::Upper, Bound::Lower]);
}

fn own_device(needs: &Needs) -> Device {
    Device::from_profiles(&needs.to_profile().unwrap(), None).unwrap()
}

fn needing(choices: &[&[Feature]]) -> Needs {
    let mut needs = Needs::default();
    for features in choices {
        needs.require(&Vec::from_iter(features.iter().map(|feature| Way::all([*feature]))), String::new);
    }
    needs
}

#[test]
fn every_feature_survives_a_round_trip() {
    for feature in (0..FEATURE_COUNT as u16).map(Feature) {
        let device = own_device(&needing(&[&[feature]]));
        assert!(device.has(feature), "{feature:#}");
        assert_eq!(device.version(), feature.lowest_version(), "{feature:#}");
    }
}

#[test]
fn every_limit_survives_a_round_trip_exactly() {
    for limit in (0..LIMIT_COUNT as u16).map(Limit) {
        let (mut needs, mut more) = (Needs::default(), Needs::default());
        needs.require_limit(limit, 5);
        more.require_limit(limit, if limit.bound() == Bound::Upper { 6 } else { 4 });
        more.merge(&needs);
        let device = own_device(&needs);
        assert_eq!(device.limit(limit), stated(5), "{limit:#}");
        assert!(needs.are_met_by(&device) && !more.are_met_by(&device), "{limit:#}");
    }
}

#[test]
fn a_choice_takes_what_another_need_calls_for() {
    let (buffer, shared) = (Feature::shaderBufferInt64Atomics, Feature::shaderSharedInt64Atomics);
    let has = |choices: &[&[Feature]]| [buffer, shared].map(|feature| own_device(&needing(choices)).has(feature));
    let written = |choices: &[&[Feature]]| needing(choices).to_profile().unwrap().contains("shaderBufferInt64Atomics");
    assert_eq!(has(&[&[buffer, shared]]), [true, false]);
    assert!(!written(&[&[buffer, shared], &[shared]]));
    assert!(!written(&[&[buffer, shared], &[shared, Feature::shaderFloat64]]));
}

#[test]
fn a_component_that_nothing_needs_gets_its_minimum() {
    let mut needs = Needs::default();
    needs.require_limit(Limit::maxComputeWorkGroupSize[1], 512);
    let device = own_device(&needs);
    let sizes = Vec::from_iter(Limit::maxComputeWorkGroupSize.map(|limit| device.limit(limit)));
    assert_eq!(sizes, vec![stated(128), stated(512), stated(64)]);
    needs.require_limit(Limit::maxComputeSharedMemorySize, 1 << 32);
    assert!(needs.to_profile().unwrap_err().to_string().ends_with("maxComputeSharedMemorySize of 4294967296"));
}
