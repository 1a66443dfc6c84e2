//! Emits a constant for each name and alias of the grammar.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::khronos::{Category, Entry, Grammar};
use super::support::ident;

pub fn emit(grammar: &Grammar) -> TokenStream {
    let (magic, (major, minor), revision, release) =
        (grammar.magic, grammar.version, grammar.revision, &grammar.release);
    let (ops, kinds, sets) = (constants("Op", &grammar.instructions), kinds(grammar), sets(grammar));
    let extensions: Vec<_> = grammar.extensions.iter().collect();
    let (names, numbers) = (extensions.iter().map(|name| ident(name)), 0..extensions.len() as u16);
    quote! {
        /// The first word of every module.
        pub const MAGIC: u32 = #magic;
        /// The newest SPIR-V version that the grammar describes.
        pub const VERSION: Version = Version::new(#major, #minor);
        /// The revision of that version.
        pub const REVISION: u32 = #revision;
        /// The release of SPIRV-Headers that the grammar comes from, or `custom`.
        pub const RELEASE: &str = #release;
        impl Op { #ops }
        impl Extension { #(#[doc = concat!("`", #extensions, "`")] pub const #names: Self = Self(#numbers);)* }
        #kinds
        #sets
    }
}

/// A name that starts with a digit takes its family's name in front: `Dim::Dim2D`.
fn constant_name(family: &str, name: &str) -> Ident {
    if name.starts_with(|first: char| first.is_ascii_digit()) { format_ident!("{family}{name}") } else { ident(name) }
}

fn constants(family: &str, entries: &[Entry]) -> TokenStream {
    let each = entries.iter().flat_map(|entry| entry.names().map(move |name| (entry, name))).map(|(entry, name)| {
        let doc = if name == entry.name { format!("`{name}`") } else { format!("An alias of `{}`.", entry.name) };
        let (name, value) = (constant_name(family, name), Literal::u32_unsuffixed(entry.value.0));
        quote!(#[doc = #doc] pub const #name: Self = Self(#value);)
    });
    each.collect()
}

fn kinds(grammar: &Grammar) -> TokenStream {
    let core = (0u16..).zip(&grammar.kinds).filter(|(_, kind)| kind.set.is_none());
    core.map(|(index, kind)| {
        let (name, doc, values) =
            (ident(&kind.name), format!("`{}`", kind.name), constants(&kind.name, &kind.enumerants));
        let newtype = match kind.category {
            _ if kind.enumerants.is_empty() => TokenStream::new(),
            Category::BitEnum => quote!(mask_type!(#name); impl #name { #values }),
            _ => quote!(value_type!(#name); impl #name { #values }),
        };
        quote!(impl OperandKind { #[doc = #doc] pub const #name: Self = Self(#index); } #newtype)
    })
    .collect()
}

fn sets(grammar: &Grammar) -> TokenStream {
    let named = (0u16..).zip(&grammar.sets).filter_map(|(index, set)| Some((index, set.short_name.as_ref()?, set)));
    named
        .map(|(index, name, set)| {
            let (constant, op_type, ops) = (ident(name), format_ident!("{name}Op"), constants(name, &set.instructions));
            quote! {
                impl ExtSet { pub(crate) const #constant: Self = Self(#index); }
                #[derive(Clone, Copy, PartialEq, Eq)]
                pub(crate) struct #op_type(pub u32);
                impl #op_type { #ops }
            }
        })
        .collect()
}
