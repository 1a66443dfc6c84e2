//! The Vulkan registry: what a device can offer, and what it must offer for each version, capability and extension.

mod extract;
mod guarantees;
pub mod names;
mod tables;

use std::collections::BTreeMap;
use std::path::Path;

use extract::core_version;
use names::DeviceNames;
use proc_macro2::TokenStream;
use quote::quote;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tables::{TextPool, append, table};

use super::khronos::Grammar;
use crate::codegen::support::{Result, read};

/// From "Versions and Formats" in the Vulkan environment appendix; the registry does not say it.
const BY_SPIRV_VERSION: [((u8, u8), &str); 7] = [
    ((1, 0), "VK_VERSION_1_0"),
    ((1, 1), "VK_VERSION_1_1"),
    ((1, 2), "VK_VERSION_1_1"),
    ((1, 3), "VK_VERSION_1_1"),
    ((1, 4), "VK_VERSION_1_2,VK_KHR_spirv_1_4"),
    ((1, 5), "VK_VERSION_1_2"),
    ((1, 6), "VK_VERSION_1_3"),
];

/// The extracts of `vk.xml`.
pub struct Registry {
    spirv: Spirv,
    /// Looks up the features, properties, extensions and limits that rules name.
    pub device: DeviceNames,
    guarantees: TokenStream,
}

#[derive(Deserialize)]
struct Spirv {
    release: String,
    capabilities: BTreeMap<String, Vec<Enabler>>,
    extensions: BTreeMap<String, Vec<Enabler>>,
}

/// One way for a device to offer something.
#[derive(Clone, Default, Deserialize, PartialEq)]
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

/// The enablers of all declarations, each with one version or extension. Declarations with the same ones share them.
#[derive(Default)]
struct Enablers(Vec<Enabler>);

impl Enablers {
    /// Gives their span.
    fn add<'a>(&mut self, enablers: impl IntoIterator<Item = &'a Enabler>) -> TokenStream {
        let mut own = Vec::new();
        for enabler in enablers {
            for provider in enabler.requires.split(',') {
                let single = Enabler { requires: provider.into(), ..enabler.clone() };
                if !own.contains(&single) {
                    own.push(single);
                }
            }
        }
        match (0..self.0.len()).find(|&start| self.0[start..].starts_with(&own)) {
            Some(start) => tables::span(start..start + own.len()),
            None => append(&mut self.0, own),
        }
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read(path)?).map_err(|cause| format!("{}: {cause}", path.display()))
}

impl Registry {
    /// Reads `spirv.json` and the files beside it.
    pub fn load(path: &Path) -> Result<Self> {
        let device = DeviceNames::new(read_json(&path.with_file_name("device.json"))?);
        let guarantees = guarantees::emit(&device, &path.with_file_name("minimums.txt"))?;
        Ok(Self { spirv: read_json(path)?, device, guarantees })
    }

    /// The enablers of each capability of the grammar, under any of its names.
    fn by_capability<'a>(&'a self, grammar: &'a Grammar) -> impl Iterator<Item = Vec<&'a Enabler>> {
        let all = grammar.family("Capability").unwrap_or_default().iter();
        all.map(|entry| entry.names().filter_map(|name| self.spirv.capabilities.get(name)).flatten().collect())
    }

    /// For each capability of the grammar, the first Vulkan version that knows it without an extension.
    pub fn first_versions<'a>(&'a self, grammar: &'a Grammar) -> impl Iterator<Item = Option<(u8, u8)>> {
        self.by_capability(grammar).map(|enablers| {
            enablers.iter().flat_map(|enabler| enabler.requires.split(',')).filter_map(core_version).min()
        })
    }

    /// The tables of `src/device`, and the one of `src/requirements`, whose rows spell out those of `WAYS`.
    pub fn emit(&self, grammar: &Grammar) -> Result<(TokenStream, TokenStream)> {
        let (mut enablers, mut text) = (Enablers::default(), TextPool::default());
        let by_version = BY_SPIRV_VERSION.map(|((major, minor), requires)| {
            let ways = enablers.add([&Enabler { requires: requires.into(), ..Enabler::default() }]);
            quote!((Version::new(#major, #minor), #ways))
        });
        let by_capability: Vec<_> = self.by_capability(grammar).map(|own| enablers.add(own)).collect();
        let by_extension = self.spirv.extensions.iter().map(|(name, own)| {
            let (name, ways) = (text.add(name), enablers.add(own));
            quote!((#name, #ways))
        });
        let by_extension: Vec<_> = by_extension.collect();
        let ways: Vec<_> = enablers.0.iter().map(|enabler| self.way(enabler)).collect::<Result<_>>()?;
        let device = [
            table("WAYS", quote!(Way), &ways),
            table("WAYS_BY_VERSION", quote!((Version, Span)), &by_version),
            table("WAYS_BY_CAPABILITY", quote!(Span), &by_capability),
            table("WAYS_BY_EXTENSION", quote!((Text, Span)), &by_extension),
            self.guarantees.clone(),
            tables::emit(&self.device, &mut text)?,
            text.emit(),
        ];

        let alternatives: Vec<_> = enablers.0.iter().map(|enabler| self.alternative(enabler)).collect();
        let (count, release) = (alternatives.len(), &self.spirv.release);
        let requirements = quote! {
            /// The release of the Vulkan registry that the requirements come from.
            pub const REGISTRY_RELEASE: &str = #release;
            static ALTERNATIVES: [Alternative; #count] = [#(#alternatives),*];
        };
        Ok((quote!(#(#device)*), requirements))
    }

    fn lowest_version<'a>(&'a self, provider: &'a str) -> &'a str {
        self.device.extract.extensions.get(provider).map_or(provider, |extension| &extension.lowest)
    }

    fn way(&self, enabler: &Enabler) -> Result<TokenStream> {
        let version = self.device.extension(self.lowest_version(&enabler.requires))?;
        let mut parts = vec![version, self.device.extension(&enabler.requires)?];
        if let Enabler { property: Some(structure), member: Some(name), value, .. } = enabler {
            parts.push(self.device.property(&format!("{structure}::{name}"), value.as_deref())?);
        }
        parts.dedup();
        Ok(quote!(Way::all([#(#parts),*])))
    }

    fn alternative(&self, enabler: &Enabler) -> TokenStream {
        let provider = &enabler.requires;
        let version = tables::version(self.lowest_version(provider));
        let extension = if core_version(provider).is_some() { quote!(None) } else { quote!(Some(#provider)) };
        let member = match enabler {
            Enabler { property: Some(structure), member: Some(name), value, .. } => {
                let value = value.as_ref().map_or(quote!(None), |value| quote!(Some(#value)));
                quote!(Some(Member { structure: #structure, name: #name, value: #value }))
            }
            _ => quote!(None),
        };
        quote!(Alternative { version: #version, extension: #extension, member: #member })
    }
}
