//! Emits the tables and constants that `src/device/tables.rs` describes.

use std::collections::BTreeMap;
use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::extract::{Flag, StructureKind, core_version};
use super::names::{DeviceNames, Feature, Limit, Member, Shape};
use crate::codegen::support::{Result, ident};

/// One string that holds every name once.
#[derive(Default)]
pub struct TextPool {
    text: String,
    starts: BTreeMap<String, u32>,
}

impl TextPool {
    pub fn add(&mut self, name: &str) -> TokenStream {
        let start = *self.starts.entry(name.into()).or_insert_with(|| {
            self.text += name;
            (self.text.len() - name.len()) as u32
        });
        let end = start + name.len() as u32;
        quote!(Text(#start, #end))
    }

    pub fn emit(&self) -> TokenStream {
        let text = &self.text;
        quote!(pub const TEXT: &str = #text;)
    }
}

pub fn span(range: Range<usize>) -> TokenStream {
    let (start, end) = (range.start as u16, range.end as u16);
    quote!(Span(#start, #end))
}

/// Adds rows to a table, and gives their span.
pub fn append<T>(table: &mut Vec<T>, rows: impl IntoIterator<Item = T>) -> TokenStream {
    let start = table.len();
    table.extend(rows);
    span(start..table.len())
}

pub fn table(name: &str, row_type: TokenStream, rows: &[impl quote::ToTokens]) -> TokenStream {
    let (name, count) = (ident(name), rows.len());
    quote!(pub static #name: [#row_type; #count] = [#(#rows),*];)
}

pub fn version(name: &str) -> TokenStream {
    let (major, minor) = core_version(name).unwrap_or((1, 0));
    quote!(Version::new(#major, #minor))
}

#[derive(Default)]
struct Tables {
    features: Vec<TokenStream>,
    dependencies: Vec<Feature>,
    limits: Vec<TokenStream>,
    members: Vec<TokenStream>,
    /// Each after the names that it is found by.
    places: Vec<((String, String), TokenStream)>,
    value_names: Vec<TokenStream>,
    feature_constants: Vec<TokenStream>,
    flags_constants: Vec<TokenStream>,
    limit_constants: Vec<TokenStream>,
}

pub fn emit(names: &DeviceNames, text: &mut TextPool) -> Result<TokenStream> {
    let mut tables = Tables::default();
    tables.add_providers(names, text)?;
    let extensions = span(names.extract.versions.len()..tables.features.len());
    for member in &names.members {
        tables.add_member(names, text, member)?;
    }

    let mut by_name: Vec<_> = (0..tables.places.len() as u16).collect();
    by_name.sort_by_key(|&index| &tables.places[usize::from(index)].0);
    let places: Vec<_> = tables.places.iter().map(|(_, row)| row).collect();
    let statics = [
        table("FEATURES", quote!(FeatureRow), &tables.features),
        table("DEPENDENCIES", quote!(Feature), &tables.dependencies),
        table("LIMITS", quote!(LimitRow), &tables.limits),
        table("MEMBERS", quote!(MemberRow), &tables.members),
        table("PLACES", quote!(Place), &places),
        table("PLACES_BY_NAME", quote!(u16), &by_name),
        table("VALUE_NAMES", quote!((Text, u32)), &tables.value_names),
    ];
    let (feature_count, limit_count) = (tables.features.len(), tables.limits.len());
    let Tables { feature_constants, flags_constants, limit_constants, .. } = &tables;
    Ok(quote! {
        #(#statics)*
        pub const EXTENSIONS: Span = #extensions;
        pub const FEATURE_COUNT: usize = #feature_count;
        pub const LIMIT_COUNT: usize = #limit_count;
        #[allow(dead_code, non_upper_case_globals)]
        impl Feature { #(#feature_constants)* }
        #[allow(dead_code, non_upper_case_globals)]
        impl Member { #(#flags_constants)* }
        #[allow(dead_code, non_upper_case_globals)]
        impl Limit { #(#limit_constants)* }
    })
}

impl Tables {
    fn add_feature(&mut self, constant: &str, row: TokenStream) {
        let (constant, feature) = (ident(constant), Feature(self.features.len() as u16));
        self.feature_constants.push(quote!(pub const #constant: Self = #feature;));
        self.features.push(row);
    }

    fn add_providers(&mut self, names: &DeviceNames, text: &mut TextPool) -> Result<()> {
        for name in &names.extract.versions {
            let version = version(name);
            self.add_feature(name, quote!(FeatureRow::Version(#version)));
        }
        for (name, extension) in &names.extract.extensions {
            let needs: Vec<_> = extension.needs.iter().map(|name| names.extension(name)).collect::<Result<_>>()?;
            let (label, needs) = (text.add(name), append(&mut self.dependencies, needs));
            let (lowest, is_optional) = (version(&extension.lowest), extension.optional);
            let promoted = extension.promoted.as_deref().map_or(quote!(Version::NEVER), version);
            let row = quote!(ExtensionRow {
                name: #label, lowest: #lowest, promoted: #promoted, is_optional: #is_optional, needs: #needs
            });
            self.add_feature(name, quote!(FeatureRow::Extension(#row)));
        }
        Ok(())
    }

    fn add_member(&mut self, names: &DeviceNames, text: &mut TextPool, member: &Member) -> Result<()> {
        let (index, key) = (self.members.len() as u16, &member.key);
        let this = quote!(Member(#index));
        match member.shape {
            Shape::Boolean => self.add_feature(key, quote!(FeatureRow::Boolean(#this))),
            Shape::Flags | Shape::Level => {
                for (value, bit) in names.values(&member.type_name) {
                    let name = text.add(value);
                    let row = quote!(FeatureRow::Value { member: #this, name: #name, bit: #bit });
                    self.add_feature(&format!("{key}_{value}"), row);
                }
                let constant = ident(key);
                self.flags_constants.push(quote!(pub const #constant: Self = #this;));
            }
            Shape::Number | Shape::Array | Shape::Extent => self.add_limits(member, &this),
        }

        let mut places = Vec::new();
        for place in &member.places {
            let (structure, name) = (text.add(&place.structure), text.add(&place.name));
            let provider = names.extension(&place.provider)?;
            let row = quote!(Place { structure: #structure, name: #name, provider: #provider, member: #this });
            places.push(((place.structure.clone(), place.name.clone()), row));
        }
        let places = append(&mut self.places, places);
        let value_names = value_names(names, &member.type_name).into_iter().map(|(name, mask)| {
            let name = text.add(name);
            quote!((#name, #mask))
        });
        let value_names = append(&mut self.value_names, value_names);
        let (shape, is_feature) = (ident(&format!("{:?}", member.shape)), member.kind == StructureKind::Features);
        let indexes = span(member.indexes.start.into()..member.indexes.end.into());
        self.members.push(quote!(MemberRow {
            shape: Shape::#shape, is_feature: #is_feature, indexes: #indexes, places: #places, value_names: #value_names
        }));
        Ok(())
    }

    fn add_limits(&mut self, member: &Member, this: &TokenStream) {
        let (least, most) = match member.type_name.as_str() {
            "int32_t" => (i32::MIN, i64::from(i32::MAX)),
            "uint32_t" | "VkExtent2D" => (0, i64::from(u32::MAX)),
            _ => (0, i64::MAX),
        };
        // The registry's `limittype` would say this, but it has the wrong one for maxPushDataSize and several others.
        let costs = ["Alignment", "Granularity", "DescriptorSize", "Reserved"];
        let is_cost = !member.key.starts_with("max") && costs.iter().any(|word| member.key.contains(word));
        let bound = if member.key.starts_with("min") || is_cost { quote!(Lower) } else { quote!(Upper) };
        let row = quote!(LimitRow { member: #this, bound: Bound::#bound, least: #least, most: #most });
        self.limits.extend(member.indexes.clone().map(|_| row.clone()));

        let (constant, count, limits) = (ident(&member.key), member.indexes.len(), member.indexes.clone().map(Limit));
        self.limit_constants.push(match member.shape {
            Shape::Number => quote!(pub const #constant: Self = #(#limits)*;),
            _ => quote!(pub const #constant: [Self; #count] = [#(#limits),*];),
        });
    }
}

/// Every name that a file may use for a type, with the bits that it stands for. A level includes those below it.
fn value_names<'a>(names: &'a DeviceNames, type_name: &str) -> Vec<(&'a str, u32)> {
    let Some(flags) = names.extract.flags.get(type_name) else {
        return names.values(type_name).into_iter().map(|(name, bit)| (name, bit | (bit - 1))).collect();
    };
    let mask = |flag: &Flag| match flag {
        Flag::Mask(mask) => Some(*mask),
        Flag::Alias(_) => None,
    };
    let resolved = flags.iter().filter_map(|(name, flag)| match flag {
        Flag::Mask(own) => Some((name.as_str(), *own)),
        Flag::Alias(other) => Some((name.as_str(), mask(flags.get(other)?)?)),
    });
    resolved.collect()
}
