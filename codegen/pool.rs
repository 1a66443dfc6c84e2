//! The shared arrays and the text that the tables index, so that they hold no references.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::hash::Hasher;
use std::ops::Range;

use proc_macro2::TokenStream;
use quote::quote;

use super::support::{Result, write};

#[derive(Default)]
struct Pool {
    items: Vec<TokenStream>,
    /// Where each sequence of items starts, by its code.
    known: HashMap<String, usize>,
}

/// Each pool is named by the `pooled!` call that includes it.
#[derive(Default)]
pub struct Pools {
    arrays: RefCell<BTreeMap<&'static str, Pool>>,
    text: RefCell<(String, HashMap<String, usize>)>,
}

impl Pools {
    /// The places of some items. Equal sequences share them.
    pub fn range(&self, pool: &'static str, items: impl IntoIterator<Item = TokenStream>) -> Range<u16> {
        let items: Vec<_> = items.into_iter().collect();
        let (mut arrays, length) = (self.arrays.borrow_mut(), items.len());
        let pool = arrays.entry(pool).or_default();
        let start = *pool.known.entry(quote!(#(#items),*).to_string()).or_insert_with(|| {
            pool.items.extend(items);
            pool.items.len() - length
        });
        start as u16..(start + length) as u16
    }

    pub fn index(&self, pool: &'static str, item: TokenStream) -> u16 {
        self.range(pool, [item]).start
    }

    /// An expression of the run-time type `List`.
    pub fn list(&self, pool: &'static str, items: impl IntoIterator<Item = TokenStream>) -> TokenStream {
        list_at(self.range(pool, items))
    }

    /// An expression of the run-time type `Str`.
    pub fn text(&self, text: &str) -> TokenStream {
        let (all, known) = &mut *self.text.borrow_mut();
        let start = *known.entry(text.into()).or_insert_with(|| {
            all.push_str(text);
            all.len() - text.len()
        }) as u32;
        let length = text.len() as u32;
        quote!(crate::grammar::Str::new(#start, #length))
    }

    pub fn write(&self) -> Result<()> {
        for (name, Pool { items, .. }) in &*self.arrays.borrow() {
            if items.len() > usize::from(u16::MAX) {
                return Err(format!("the pool of {name} has outgrown its 16-bit indexes"));
            }
            write(&format!("{name}.pool.rs"), quote!([#(#items),*]))?;
        }
        let text = &self.text.borrow().0;
        write("text.rs", quote!(#text))
    }
}

/// A perfect hash set of keys, each given as the name that finds it and as its code. The first of two equal names wins.
pub fn name_set<'a>(keys: impl IntoIterator<Item = (&'a str, TokenStream)>) -> TokenStream {
    let (mut set, mut seen) = (phf_codegen::Set::new(), BTreeSet::new());
    for (name, code) in keys.into_iter().filter(|(name, _)| seen.insert(*name)) {
        set.entry(Key { name, code: code.to_string() });
    }
    set.build().to_string().parse().expect("phf emits Rust")
}

pub fn list_at(Range { start, end }: Range<u16>) -> TokenStream {
    quote!(crate::grammar::List::new(#start, #end))
}

/// Hashes as its name, and is written as its code.
#[derive(PartialEq, Eq, Hash)]
struct Key<'a> {
    name: &'a str,
    code: String,
}

impl phf_shared::PhfHash for Key<'_> {
    fn phf_hash<H: Hasher>(&self, state: &mut H) {
        self.name.phf_hash(state);
    }
}

impl phf_shared::FmtConst for Key<'_> {
    fn fmt_const(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.code)
    }
}
