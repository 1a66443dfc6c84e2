//! Writes needs as a Vulkan Profiles file.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde_json::{Value, json};

use super::select::Selection;
use crate::device::error::DeviceError;
use crate::device::feature::Features;
use crate::device::model::Device;
use crate::device::needs::Needs;
use crate::device::offer::Offer;
use crate::device::shape::Shape;
use crate::device::tables::{Feature, FeatureRow, Member};
use crate::wording::any_of;

impl Needs {
    /// A Vulkan Profiles file with one profile, which has the lowest Vulkan version that can meet the needs and
    /// nothing that they do not call for. It fails if no device can meet them.
    pub fn to_profile(&self) -> Result<String, DeviceError> {
        if !self.unmeetable.is_empty() {
            return Err(DeviceError(format!("no Vulkan device offers {}", any_of(&self.unmeetable))));
        }
        if let Some((limit, value)) = self.limits.iter().find(|(limit, value)| !limit.can_be(*value)) {
            return Err(DeviceError(format!("no Vulkan device has a {limit} of {value}")));
        }
        let selection = Selection::of(self);
        let file = json!({
            "$schema": "https://schema.khronos.org/vulkan/profiles-0.8-latest.json#",
            "capabilities": {"shaders": self.block(&selection)},
            "profiles": {"VP_SPVET_requirements": {
                "version": 1,
                "api-version": format!("{}.0", selection.version),
                "label": "Requirements of shaders",
                "description": "What some SPIR-V modules need of a device",
                "capabilities": ["shaders"],
            }},
        });
        Ok(format!("{file:#}\n"))
    }

    fn block(&self, selection: &Selection) -> Value {
        let (mut block, features) = (json!({}), selection.features());
        for extension in features.iter().filter_map(Feature::extension) {
            block["extensions"][extension.name.get()] = json!(1);
        }
        for member in features.iter().filter_map(Feature::member) {
            *slot(&mut block, selection, member) = value_of_features(member, features);
        }
        // An array is written whole, so a component that nothing needs gets its minimum.
        let offer = Offer { has: features, lacks: Features::default(), limits: self.limits.clone() };
        let device = Device::new("", selection.version, &offer, &Offer::default());
        let binding = self.limits.iter().filter(|&(limit, needed)| !self.is_substituted(limit, needed, &device));
        for member in binding.map(|(limit, _)| limit.member()) {
            *slot(&mut block, selection, member) = value_of_limits(member, &device);
        }
        block
    }
}

fn slot<'a>(block: &'a mut Value, selection: &Selection, member: Member) -> &'a mut Value {
    let place = selection.place(member);
    let section = &mut block[if member.row().is_feature { "features" } else { "properties" }];
    let members = match place.structure.get() {
        "VkPhysicalDeviceLimits" => &mut section["VkPhysicalDeviceProperties"]["limits"],
        structure => &mut section[structure],
    };
    &mut members[place.name.get()]
}

fn value_of_features(member: Member, features: Features) -> Value {
    let names = member
        .features()
        .filter(|feature| features.contains(*feature))
        .filter_map(|feature| if let FeatureRow::Value { name, .. } = feature.row() { Some(name.get()) } else { None });
    match member.row().shape {
        Shape::Flags => names.collect(),
        Shape::Level => json!(names.last()),
        _ => json!(true),
    }
}

fn value_of_limits(member: Member, device: &Device) -> Value {
    let values: Vec<_> = member.limits().map(|limit| device.limit(limit).map_or(0, |offered| offered.value)).collect();
    match (member.row().shape, &values[..]) {
        (Shape::Number, [value]) => json!(value),
        (Shape::Extent, [width, height]) => json!({"width": width, "height": height}),
        _ => json!(values),
    }
}
