//! The features, properties and extensions of a device that concern shaders. `codegen/vulkan/extract.rs` reads them.

use std::collections::{BTreeMap, BTreeSet};

use roxmltree::{Document, Node};
use serde_json::{Map, Value, json};

use super::depends::{Dependencies, ways};
use super::{children, name, tagged};

/// The one enumeration that shaders depend on, from the value that offers least to the one that offers most.
const INDEPENDENCE: (&str, [&str; 3]) = (
    "VkShaderFloatControlsIndependence",
    [
        "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE",
        "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY",
        "VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL",
    ],
);
const FLAGS: [&str; 2] = ["VkShaderStageFlags", "VkSubgroupFeatureFlags"];
const PLAIN_TYPES: [&str; 7] = ["VkBool32", "int32_t", "uint32_t", "uint64_t", "size_t", "VkDeviceSize", "VkExtent2D"];

/// A `require` element, with the version or extension that it stands in.
struct Requirement<'a> {
    provider: String,
    node: Node<'a, 'a>,
}

/// A member of a structure of features or properties.
struct Field<'a> {
    structure: &'a str,
    is_feature: bool,
    name: &'a str,
    type_name: &'a str,
    length: Option<u8>,
    /// The member that it repeats, as `Structure::member`, or else itself.
    original: String,
}

/// A structure's name or alias, and a version or extension that provides it under that name.
type Spelling<'a> = (&'a str, &'a str);

/// Keeps the members and extensions that `wanted` names, and the extensions that those need.
pub fn extract(xml: &Document, wanted: &BTreeSet<&str>) -> Value {
    let requirements = requirements(xml);
    let spellings = spellings(xml, &requirements);
    let fields: Vec<_> =
        tagged(xml, "type").filter(|node| spellings.contains_key(name(*node))).flat_map(fields).collect();
    let originals: BTreeSet<_> =
        fields.iter().filter(|field| wanted.contains(field.name)).map(|field| &field.original).collect();
    let kept: Vec<_> = fields.iter().filter(|field| originals.contains(&field.original)).collect();

    let providers = kept.iter().flat_map(|field| &spellings[field.structure]).map(|(_, provider)| *provider);
    let extensions = extensions(xml, &requirements, wanted.iter().copied().chain(providers).collect());
    let is_kept = |name: &str| match name.split_once("::") {
        Some((structure, member)) => kept.iter().any(|field| {
            field.name == member && spellings[field.structure].iter().any(|(spelling, _)| *spelling == structure)
        }),
        None => name.starts_with("VK_VERSION_") || extensions.contains_key(name),
    };

    let mut structures = json!({});
    for field in &kept {
        let structure = &mut structures[field.structure];
        structure["kind"] = json!(if field.is_feature { "features" } else { "properties" });
        structure["names"] = spellings[field.structure].iter().map(|(name, by)| format!("{name} in {by}")).collect();
        structure["members"][field.name] = json!(field.description());
    }
    json!({
        "versions": tagged(xml, "feature").filter_map(version).collect::<BTreeSet<_>>(),
        "structures": structures,
        "flags": BTreeMap::from(FLAGS.map(|flags| (flags, flag_names(xml, &requirements, flags)))),
        "levels": BTreeMap::from([INDEPENDENCE]),
        "required": required_features(&requirements, is_kept),
        "extensions": extensions,
    })
}

/// The registry splits a version into parts, such as `VK_COMPUTE_VERSION_1_1`.
fn version(node: Node) -> Option<String> {
    Some(format!("VK_VERSION_{}", node.attribute("number").filter(|_| node.has_tag_name("feature"))?.replace('.', "_")))
}

fn device_extensions<'a>(xml: &'a Document) -> impl Iterator<Item = Node<'a, 'a>> {
    tagged(xml, "extension").filter(|node| node.attribute("type") == Some("device"))
}

fn requirements<'a>(xml: &'a Document) -> Vec<Requirement<'a>> {
    let of = |parent| {
        let provider = version(parent).unwrap_or_else(|| name(parent).into());
        children(parent, "require").map(move |node| Requirement { provider: provider.clone(), node })
    };
    tagged(xml, "feature").chain(device_extensions(xml)).flat_map(of).collect()
}

fn spellings<'a>(xml: &'a Document, requirements: &'a [Requirement]) -> BTreeMap<&'a str, BTreeSet<Spelling<'a>>> {
    let aliases: BTreeMap<_, _> =
        tagged(xml, "type").filter_map(|node| Some((name(node), node.attribute("alias")?))).collect();
    let mut spellings: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Requirement { provider, node } in requirements {
        for spelling in children(*node, "type").map(name) {
            let structure = aliases.get(spelling).copied().unwrap_or(spelling);
            spellings.entry(structure).or_default().insert((spelling, provider.as_str()));
        }
    }
    spellings
}

/// The members that are yes or no, whole numbers or known flags.
fn fields<'a>(node: Node<'a, 'a>) -> impl Iterator<Item = Field<'a>> {
    let structure = name(node);
    let extends = |base| node.attribute("structextends").is_some_and(|all| all.split(',').any(|name| name == base));
    let is_feature = structure == "VkPhysicalDeviceFeatures" || extends("VkPhysicalDeviceFeatures2");
    let is_property = structure == "VkPhysicalDeviceLimits" || extends("VkPhysicalDeviceProperties2");
    children(node, "member").filter(move |_| is_feature || is_property).filter_map(move |member| {
        let (label, type_name) = (children(member, "name").next()?, children(member, "type").next()?.text()?);
        let length = match label.tail().and_then(|tail| tail.trim().strip_prefix('[')) {
            Some(rest) => Some(rest.strip_suffix(']')?.parse().ok()?),
            None => None,
        };
        let name = label.text()?;
        let alias = label.attribute("alias").filter(|alias| alias.contains("::"));
        let original = alias.map_or_else(|| format!("{structure}::{name}"), String::from);
        let is_known = PLAIN_TYPES.contains(&type_name) || FLAGS.contains(&type_name) || type_name == INDEPENDENCE.0;
        is_known.then_some(Field { structure, is_feature, name, type_name, length, original })
    })
}

impl Field<'_> {
    /// The member that it repeats, or else its type.
    fn description(&self) -> String {
        if self.original.split_once("::") != Some((self.structure, self.name)) {
            return self.original.clone();
        }
        self.length.map_or(self.type_name.into(), |length| format!("{}[{length}]", self.type_name))
    }
}

fn extensions<'a>(xml: &'a Document, requirements: &[Requirement], mut pending: Vec<&'a str>) -> Map<String, Value> {
    let nodes: BTreeMap<_, _> = device_extensions(xml).map(|node| (name(node), node)).collect();
    let depends = tagged(xml, "extension").filter_map(|node| Some((name(node), node.attribute("depends")?)));
    let dependencies = Dependencies(depends.collect());
    let mut kept = Map::new();
    while let Some(extension) = pending.pop() {
        let Some(node) = nodes.get(extension).filter(|_| !kept.contains_key(extension)) else { continue };
        let needs: Vec<_> =
            dependencies.oldest_way(extension).into_iter().filter(|name| nodes.contains_key(name)).collect();
        let mut entry = json!({"lowest": dependencies.lowest_version(extension), "needs": needs});
        if let Some(version) = node.attribute("promotedto").filter(|name| name.starts_with("VK_VERSION_")) {
            entry["promoted"] = json!(version);
            // A version that requires a feature only with the extension has left the extension's function optional.
            entry["optional"] = json!(requirements.iter().any(|Requirement { provider, node }| {
                provider == version && node.attribute("depends") == Some(extension)
            }));
        }
        kept.insert(extension.into(), entry);
        pending.extend(needs);
    }
    kept
}

/// Each name for some flags, with its mask or with the name that it is an alias of.
fn flag_names(xml: &Document, requirements: &[Requirement], flags: &str) -> Map<String, Value> {
    let bits = flags.replace("Flags", "FlagBits");
    let core = tagged(xml, "enums").filter(|node| name(*node) == bits).flat_map(|node| children(node, "enum"));
    let added = requirements.iter().flat_map(|requirement| children(requirement.node, "enum"));
    let meaning = |node: Node| {
        let bit = node.attribute("bitpos").and_then(|place| 1_u32.checked_shl(place.parse().ok()?));
        let mask = || u32::from_str_radix(node.attribute("value")?.strip_prefix("0x")?, 16).ok();
        bit.or_else(mask).map(Value::from).or(node.attribute("alias").map(Value::from))
    };
    let all = core.chain(added.filter(|node| node.attribute("extends") == Some(&bits)));
    all.filter_map(|node| Some((name(node).into(), meaning(node)?))).collect()
}

/// The features that a device must have, by what it has besides. Where it may choose among several, it need have none.
fn required_features(
    requirements: &[Requirement],
    is_kept: impl Fn(&str) -> bool,
) -> BTreeMap<String, BTreeSet<String>> {
    let mut required: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for Requirement { provider, node } in requirements {
        let features = children(*node, "feature")
            .filter_map(|node| Some(format!("{}::{}", node.attribute("struct")?, name(node))));
        for feature in features.filter(|feature| is_kept(feature)) {
            for way in ways(node.attribute("depends").unwrap_or_default()) {
                let condition = [&[provider.as_str()], &way[..]].concat();
                if condition.iter().all(|name| is_kept(name)) {
                    required.entry(condition.join("+")).or_default().insert(feature.clone());
                }
            }
        }
    }
    required
}
