//! What Vulkan asks of a device for each capability and extension.

use std::collections::BTreeMap;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;
use serde::Deserialize;

use super::khronos::{Grammar, Version};
use super::{Result, read};

/// The extract of `vk.xml`.
#[derive(Deserialize)]
pub struct Registry {
    release: String,
    capabilities: BTreeMap<String, Vec<Enabler>>,
    extensions: BTreeMap<String, Vec<Enabler>>,
    /// By device extension.
    lowest_versions: BTreeMap<String, Version>,
}

/// One way for a device to offer something.
#[derive(Deserialize)]
struct Enabler {
    /// Versions and device extensions with commas between them, of which one is needed.
    #[serde(alias = "version", alias = "extension")]
    requires: String,
    #[serde(alias = "struct")]
    property: Option<String>,
    #[serde(alias = "feature")]
    member: Option<String>,
    /// Only a property has one.
    value: Option<String>,
}

fn core_version(name: &str) -> Option<(u8, u8)> {
    Version::parse(&name.strip_prefix("VK_VERSION_")?.replace('_', "."))
}

impl Registry {
    pub fn load(path: &Path) -> Result<Self> {
        serde_json::from_str(&read(path)?).map_err(|cause| format!("{}: {cause}", path.display()))
    }

    /// The enablers of each capability of the grammar, under any of its names.
    fn by_capability<'a>(&'a self, grammar: &'a Grammar) -> impl Iterator<Item = Vec<&'a Enabler>> {
        let all = grammar.family("Capability").unwrap_or_default().iter();
        all.map(|entry| entry.names().filter_map(|name| self.capabilities.get(name)).flatten().collect())
    }

    /// For each capability of the grammar, the first Vulkan version that knows it without an extension.
    pub fn first_versions<'a>(&'a self, grammar: &'a Grammar) -> impl Iterator<Item = Option<(u8, u8)>> {
        self.by_capability(grammar).map(|enablers| {
            enablers.iter().flat_map(|enabler| enabler.requires.split(',')).filter_map(core_version).min()
        })
    }

    pub fn emit_requirements(&self, grammar: &Grammar) -> TokenStream {
        let capabilities = self.by_capability(grammar).map(|enablers| self.alternatives(enablers));
        let extensions = self.extensions.iter().map(|(name, enablers)| {
            let alternatives = self.alternatives(enablers.iter().collect());
            quote!((#name, #alternatives))
        });
        let release = &self.release;
        quote! {
            /// The release of the Vulkan registry that the requirements come from.
            pub const REGISTRY_RELEASE: &str = #release;
            static BY_CAPABILITY: &[&[Alternative]] = &[#(#capabilities),*];
            static BY_EXTENSION: &[(&str, &[Alternative])] = &[#(#extensions),*];
        }
    }

    fn alternatives(&self, enablers: Vec<&Enabler>) -> TokenStream {
        let each = enablers.iter().flat_map(|enabler| enabler.requires.split(',').map(move |name| (enabler, name)));
        let mut alternatives: Vec<_> = (each.map(|(enabler, name)| {
            let extension = if core_version(name).is_some() { quote!(None) } else { quote!(Some(#name)) };
            let lowest = self.lowest_versions.get(name).and_then(|version| version.0);
            let (major, minor) = core_version(name).or(lowest).unwrap_or((1, 0));
            let member = match enabler {
                Enabler { property: Some(structure), member: Some(name), value, .. } => {
                    let value = value.as_ref().map_or(quote!(None), |value| quote!(Some(#value)));
                    quote!(Some(Member { structure: #structure, name: #name, value: #value }))
                }
                _ => quote!(None),
            };
            quote!(Alternative { version: Version::new(#major, #minor), extension: #extension, member: #member })
        }))
        .collect();
        let mut seen = std::collections::BTreeSet::new();
        alternatives.retain(|alternative| seen.insert(alternative.to_string()));
        quote!(&[#(#alternatives),*])
    }
}
