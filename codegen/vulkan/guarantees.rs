//! What a device offers without saying so: the features that the registry requires, and `minimums.txt`.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;

use super::names::{DeviceNames, Feature, Shape};
use crate::codegen::support::{Result, read};

#[derive(Default)]
struct Guarantees {
    features: Vec<TokenStream>,
    limits: Vec<TokenStream>,
}

pub fn emit(names: &DeviceNames, minimums: &Path) -> Result<TokenStream> {
    let mut all = Guarantees::default();
    for (text, required) in &names.extract.required {
        let condition = condition(names, text)?;
        required.iter().try_for_each(|feature| all.add(names, &condition, feature, &[]))?;
    }

    let mut current = quote!(Way::ALWAYS);
    for (line, number) in read(minimums)?.lines().zip(1..).filter(|(line, _)| !line.starts_with('#')) {
        let words: Vec<_> = line.split_whitespace().collect();
        let outcome = match (line.strip_prefix('['), words.split_first()) {
            (Some(text), _) => condition(names, text.trim_end().trim_end_matches(']')).map(|next| current = next),
            (None, Some((name, values))) => all.add(names, &current, name, values),
            (None, None) => Ok(()),
        };
        outcome.map_err(|cause| format!("{}:{number}: {cause}", minimums.display()))?;
    }

    let Guarantees { features, limits } = all;
    let (feature_count, limit_count) = (features.len(), limits.len());
    Ok(quote! {
        pub static REQUIRED_FEATURES: [(Way, Feature); #feature_count] = [#(#features),*];
        pub static MINIMUMS: [(Way, Limit, i64); #limit_count] = [#(#limits),*];
    })
}

fn condition(names: &DeviceNames, text: &str) -> Result<TokenStream> {
    let look_up = |name: &str| if name.starts_with("VK_") { names.extension(name) } else { names.feature(name) };
    let parts: Vec<Feature> = text.split('+').map(str::trim).map(look_up).collect::<Result<_>>()?;
    Ok(quote!(Way::all([#(#parts),*])))
}

impl Guarantees {
    fn add(&mut self, names: &DeviceNames, condition: &TokenStream, name: &str, values: &[&str]) -> Result<()> {
        let member = names.member(name)?;
        if member.shape.is_numeric() {
            if values.len() != member.indexes.len() {
                return Err(format!("`{name}` takes {} numbers", member.indexes.len()));
            }
            for (value, component) in values.iter().zip(0..) {
                let limit = names.limit(name, (member.shape != Shape::Number).then_some(component))?;
                let value: i64 = value.parse().map_err(|_| format!("`{value}` is not a number"))?;
                self.limits.push(quote!((#condition, #limit, #value)));
            }
            return Ok(());
        }
        for value in if values.is_empty() { &["VK_TRUE"] } else { values } {
            let feature = names.property(name, Some(value))?;
            self.features.push(quote!((#condition, #feature)));
        }
        Ok(())
    }
}
