//! Emits the grammar: named constants, and tables of instructions, operand kinds, extensions and extended sets.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{format_ident, quote};

use super::khronos::{Category, Entry, Grammar, Kind, Operand, Quantifier, Version};
use super::notation::Sort;
use super::rows::Rows;
use super::{ident, name_map};

/// The kinds of which there are bit sets.
const SET_MEMBERS: [&str; 3] = ["Capability", "ExecutionModel", "StorageClass"];

pub fn emit(grammar: &Grammar, rows: &Rows) -> TokenStream {
    let emitter = Emitter { grammar, rows };
    let (magic, (major, minor), revision, release) =
        (grammar.magic, grammar.version, grammar.revision, &grammar.release);
    let count = grammar.entries().count();
    assert!(count <= 0xFFFF, "serial numbers have 16 bits");
    let parts = [
        emitter.instructions(),
        emitter.kinds(),
        emitter.sets(),
        emitter.extensions(),
        emitter.implications(),
        emitter.op_sets(),
    ];
    quote! {
        /// The first word of every module.
        pub const MAGIC: u32 = #magic;
        /// The newest SPIR-V version that the grammar describes.
        pub const VERSION: Version = Version::new(#major, #minor);
        /// The revision of that version.
        pub const REVISION: u32 = #revision;
        /// The release of SPIRV-Headers that the grammar comes from, or `custom`.
        pub const RELEASE: &str = #release;
        #(#parts)*
    }
}

struct Emitter<'a> {
    grammar: &'a Grammar,
    rows: &'a Rows,
}

/// A name that starts with a digit takes its family's name in front: `Dim::Dim2D`.
fn constant_name(family: &str, name: &str) -> Ident {
    if name.starts_with(|first: char| first.is_ascii_digit()) { format_ident!("{family}{name}") } else { ident(name) }
}

/// Maps each name and alias to its entry's place.
fn places(entries: &[Entry]) -> TokenStream {
    let numbered = entries.iter().enumerate();
    name_map(numbered.flat_map(|(place, entry)| entry.names().map(move |name| (name, place.to_string()))))
}

fn version(version: Version) -> TokenStream {
    version.0.map_or(quote!(Version::NEVER), |(major, minor)| quote!(Version::new(#major, #minor)))
}

impl Emitter<'_> {
    /// A constant for each name and alias. Awaited names count down from `spare`, and are never decoded.
    fn constants(&self, family: &str, entries: &[Entry], spare: u32) -> TokenStream {
        let known = entries.iter().flat_map(|entry| {
            entry.names().map(move |name| {
                let doc =
                    if name == entry.name { format!("`{name}`") } else { format!("An alias of `{}`.", entry.name) };
                let (name, value) = (constant_name(family, name), Literal::u32_unsuffixed(entry.value.0));
                quote!(#[doc = #doc] pub const #name: Self = Self(#value);)
            })
        });
        known.chain([self.awaited(family, spare)]).collect()
    }

    fn awaited(&self, family: &str, spare: u32) -> TokenStream {
        let names = self.grammar.awaited.get(family).into_iter().flatten().zip((0..=spare).rev());
        let names = names.map(|(name, value)| (constant_name(family, name), Literal::u32_unsuffixed(value)));
        names.map(|(name, value)| quote!(pub(crate) const #name: Self = Self(#value);)).collect()
    }

    fn entries(&self, entries: &[Entry], default_sort: Sort) -> TokenStream {
        let entries = entries.iter().map(|entry| self.entry(entry, default_sort));
        quote!([#(#entries),*])
    }

    fn entry(&self, entry: &Entry, default_sort: Sort) -> TokenStream {
        let Entry { name, aliases, class, .. } = entry;
        let (value, serial) = (entry.value.0, entry.serial as u16);
        let leading = entry.operands.len() - entry.arguments().len();
        let operands = entry.operands.iter().enumerate().map(|(place, operand)| {
            let key = (entry.serial, place.wrapping_sub(leading));
            let sort = if operand.kind == "IdResultType" { Sort::Type } else { default_sort };
            self.operand(operand, self.rows.sorts.get(&key).copied().unwrap_or(sort), self.rows.forward.contains(&key))
        });
        let capabilities = entry.capabilities.iter().map(|name| ident(name));
        let extensions = entry.extensions.iter().map(|name| ident(name));
        let (first, last) = (version(entry.version), version(entry.last_version));
        let gated = !entry.capabilities.is_empty()
            || !entry.extensions.is_empty()
            || entry.version.0 != Some((1, 0))
            || entry.last_version.0.is_some();
        let is_core = entry.serial < self.grammar.instructions.len();
        let memberships =
            self.grammar.op_sets.iter().enumerate().filter(|(_, set)| is_core && set.1.contains(&entry.value));
        let sets: u64 = memberships.map(|(bit, _)| 1 << bit).sum();
        let result = ident(match name.as_str() {
            _ if !entry.has("IdResult") => "None",
            "Label" | "Function" | "String" => name,
            _ if entry.has("IdResultType") => "Value",
            _ if name.starts_with("Type") => "Type",
            _ => "Any",
        });
        let enabling = entry.capabilities.iter().flat_map(|name| self.grammar.find("Capability", name)).flatten();
        let enablers = if entry.capabilities.is_empty() {
            quote!(u64::MAX)
        } else {
            let word = self.grammar.bits("Capability", enabling.collect::<Vec<_>>())[0];
            quote!(#word)
        };
        let is_literal = |operand: &Operand| operand.kind == "LiteralInteger" && operand.quantifier == Quantifier::One;
        let length = entry.operands.len() as u8;
        let literals = if entry.operands.iter().all(is_literal) { quote!(Some(#length)) } else { quote!(None) };
        let (leading, stepped, covered) =
            (leading as u8, self.rows.has_steps(entry), self.rows.covered.contains(&entry.serial));
        quote!(Entry {
            name: #name, aliases: &[#(#aliases),*], value: #value, class: #class, operands: &[#(#operands),*],
            capabilities: &[#(Capability::#capabilities),*], extensions: &[#(Extension::#extensions),*],
            first: #first, last: #last, serial: #serial, leading: #leading, result: Sort::#result, sets: #sets,
            literals: #literals, enablers: #enablers, gated: #gated, stepped: #stepped, covered: #covered,
        })
    }

    fn operand(&self, operand: &Operand, sort: Sort, forward: bool) -> TokenStream {
        let (name, kind) = (&operand.name, operand.kind_index as u16);
        let category = category(&self.grammar.kinds[operand.kind_index]);
        let quantity = ident(match operand.quantifier {
            Quantifier::One => "One",
            Quantifier::Optional => "Optional",
            Quantifier::Repeated => "Repeated",
        });
        let sort = ident(&format!("{sort:?}"));
        quote!(Operand {
            name: #name, kind: OperandKind(#kind), category: Category::#category, quantity: Quantity::#quantity,
            sort: Sort::#sort, forward: #forward,
        })
    }

    fn instructions(&self) -> TokenStream {
        let all = &self.grammar.instructions;
        let (constants, entries, by_name) =
            (self.constants("Op", all, 0xFFFF), self.entries(all, Sort::Value), places(all));
        let mut by_number = vec![u16::MAX; all.last().map_or(0, |last| last.value.0 as usize + 1)];
        for (place, entry) in all.iter().enumerate() {
            by_number[entry.value.0 as usize] = place as u16;
        }
        let (count, limit) = (all.len(), by_number.len());
        quote! {
            impl Op { #constants }
            pub(super) static INSTRUCTIONS: [Entry; #count] = #entries;
            pub(super) static INSTRUCTIONS_BY_NUMBER: [u16; #limit] = [#(#by_number),*];
            pub(super) static INSTRUCTIONS_BY_NAME: phf::Map<&str, u16> = #by_name;
        }
    }

    fn kinds(&self) -> TokenStream {
        let kinds = &self.grammar.kinds;
        let infos = kinds.iter().map(|kind| {
            let (name, category, by_name) = (&kind.name, category(kind), places(&kind.enumerants));
            let enumerants = self.entries(&kind.enumerants, Sort::Value);
            let values = kind.enumerants.iter().map(|entry| entry.value.0);
            quote!(KindInfo {
                name: #name, category: Category::#category, enumerants: &#enumerants, values: &[#(#values),*], by_name: #by_name,
            })
        });
        let core = || kinds.iter().enumerate().filter(|(_, kind)| kind.set.is_none());
        let constants = core().map(|(index, kind)| {
            let (name, doc, index) = (ident(&kind.name), format!("`{}`", kind.name), index as u16);
            quote!(#[doc = #doc] pub const #name: Self = Self(#index);)
        });
        let types = core().filter(|(_, kind)| !kind.enumerants.is_empty()).map(|(_, kind)| self.enum_type(kind));
        let count = kinds.len();
        quote! {
            impl OperandKind { #(#constants)* }
            pub(super) static KINDS: [KindInfo; #count] = [#(#infos),*];
            #(#types)*
        }
    }

    fn enum_type(&self, kind: &Kind) -> TokenStream {
        let (name, constants) = (ident(&kind.name), self.constants(&kind.name, &kind.enumerants, u32::MAX));
        if kind.category == Category::BitEnum {
            let constants = self.constants(&kind.name, &kind.enumerants, 0);
            // An awaited bit is 0, which no mask contains; all of them share it.
            let awaited = self.grammar.awaited.get(&kind.name).into_iter().flatten().skip(1).map(|name| ident(name));
            return quote!(mask_type!(#name); impl #name { #constants #(pub(crate) const #awaited: Self = Self(0);)* });
        }
        let members = SET_MEMBERS.contains(&kind.name.as_str()).then(|| {
            let (count, values) = (kind.enumerants.len(), kind.enumerants.iter().map(|entry| entry.value.0));
            let limit = values.clone().max().map_or(0, |last| last as usize + 1);
            quote!(set_member!(#name, #count, #limit, [#(#values),*]);)
        });
        quote!(value_type!(#name); impl #name { #constants } #members)
    }

    fn sets(&self) -> TokenStream {
        let sets = &self.grammar.sets;
        let infos = sets.iter().map(|set| {
            let (import, revision, by_name) = (&set.import, set.revision, places(&set.instructions));
            let (name, versioned) = (import.trim_end_matches('*'), import.ends_with('*'));
            // What a non-semantic instruction names is its own affair unless a row says otherwise.
            let non_semantic = import.to_lowercase().starts_with("nonsemantic.");
            let instructions = self.entries(&set.instructions, if non_semantic { Sort::Any } else { Sort::Value });
            let (guessed, numbers) = (set.short_name.is_none(), set.instructions.iter().map(|entry| entry.value.0));
            quote!(SetInfo {
                name: #name, versioned: #versioned, guessed: #guessed, revision: #revision,
                instructions: &#instructions, numbers: &[#(#numbers),*], by_name: #by_name,
            })
        });
        let named =
            sets.iter().enumerate().filter_map(|(index, set)| Some((index as u16, set.short_name.as_ref()?, set)));
        let constants = named.map(|(index, name, set)| {
            let (constant, op_type, ops) =
                (ident(name), format_ident!("{name}Op"), self.constants(name, &set.instructions, u32::MAX));
            quote! {
                impl ExtSet { pub(crate) const #constant: Self = Self(#index); }
                extended_op_type!(#op_type);
                impl #op_type { #ops }
            }
        });
        let (count, awaited) = (sets.len(), self.awaited("ExtSet", 0xFFFF));
        quote! {
            #(#constants)*
            impl ExtSet { #awaited }
            pub(super) static SETS: [SetInfo; #count] = [#(#infos),*];
        }
    }

    fn extensions(&self) -> TokenStream {
        let names: Vec<_> = self.grammar.extensions.iter().collect();
        let (constants, numbers, count) = (names.iter().map(|name| ident(name)), 0..names.len() as u16, names.len());
        let by_name =
            name_map(names.iter().enumerate().map(|(index, name)| (name.as_str(), format!("Extension({index})"))));
        quote! {
            impl Extension { #(#[doc = concat!("`", #names, "`")] pub const #constants: Self = Self(#numbers);)* }
            pub(super) static EXTENSIONS: [&str; #count] = [#(#names),*];
            pub(super) static EXTENSIONS_BY_NAME: phf::Map<&str, Extension> = #by_name;
            pub(super) const EXTENSION_COUNT: usize = #count;
        }
    }

    /// For each capability, itself and all that it implies.
    fn implications(&self) -> TokenStream {
        let all = self.grammar.family("Capability").unwrap_or_default();
        let closures = all.iter().map(|capability| {
            let (mut closure, mut pending) = (Vec::<&Entry>::new(), vec![capability]);
            while let Some(next) = pending.pop() {
                if closure.iter().all(|known| known.serial != next.serial) {
                    closure.push(next);
                    pending.extend(
                        next.capabilities.iter().flat_map(|name| self.grammar.find("Capability", name)).flatten(),
                    );
                }
            }
            let words = self.grammar.bits("Capability", closure);
            quote!(EnumSet::from_bits([#(#words),*]))
        });
        let count = all.len();
        quote!(pub(super) static IMPLIED: [Capabilities; #count] = [#(#closures),*];)
    }

    fn op_sets(&self) -> TokenStream {
        let names = self.grammar.op_sets.iter().map(|(name, _)| ident(&name.to_uppercase()));
        let bits = (0..self.grammar.op_sets.len()).map(|bit| 1u64 << bit);
        quote!(impl OpSet { #(pub const #names: Self = Self(#bits);)* })
    }
}

fn category(kind: &Kind) -> Ident {
    ident(match (kind.category, kind.name.as_str()) {
        (Category::BitEnum, _) => "Mask",
        (Category::ValueEnum, _) => "Enum",
        (Category::Composite, _) => "Pair",
        (_, "IdResult") => "ResultId",
        (Category::Id, _) => "Id",
        (_, "LiteralString") => "String",
        (_, "LiteralFloat") => "Float",
        (_, "LiteralContextDependentNumber") => "TypedNumber",
        (_, "LiteralExtInstInteger") => "ExtendedInstruction",
        (_, "LiteralSpecConstantOpInteger") => "Opcode",
        _ => "Integer",
    })
}
