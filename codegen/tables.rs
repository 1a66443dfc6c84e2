//! Emits the grammar's tables: instructions, operand kinds, extensions and extended sets.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::khronos::{Category, Entry, Grammar, Kind, Operand, Quantifier, Version};
use super::notation::{Scope, Sort};
use super::pool::{Pools, list_at, name_set};
use super::roles::Roles;
use super::rows::Rows;
use super::support::ident;

/// The kinds of which there are bit sets.
const SET_MEMBERS: [&str; 3] = ["Capability", "ExecutionModel", "StorageClass"];
/// The values below this are found by index, and the others by a search.
const LOW_VALUES: u32 = 256;

struct Emitter<'a, 'g> {
    scope: &'a Scope<'g>,
    grammar: &'g Grammar,
    pools: &'g Pools,
    rows: &'a Rows<'g>,
    roles: &'a Roles<'g>,
    /// The look-up by name of each family so far.
    maps: Vec<TokenStream>,
}

pub fn emit<'g>(scope: &Scope<'g>, rows: &Rows<'g>, roles: &Roles<'g>) -> TokenStream {
    let (grammar, pools) = (scope.grammar, scope.pools);
    let mut emitter = Emitter { scope, grammar, pools, rows, roles, maps: Vec::new() };
    let entries: Vec<_> = grammar.entries().map(|entry| emitter.entry(entry)).collect();
    assert!(entries.len() < 0xFFFF, "serial numbers have 16 bits");
    let parts = [emitter.instructions(), emitter.kinds(), emitter.sets(), emitter.extensions(), emitter.implications()];
    let maps = emitter.maps;
    quote! {
        pub static ENTRIES: &[Entry] = &[#(#entries),*];
        pub static BY_NAME: &[phf::Set<EntryName>] = &[#(#maps),*];
        #(#parts)*
    }
}

fn version(version: Version) -> TokenStream {
    version.0.map_or(quote!(Version::NEVER), |(major, minor)| quote!(Version::new(#major, #minor)))
}

/// By value below `limit`: the number that `of` gives for its entry, or else all ones.
fn by_value(entries: &[Entry], limit: u32, of: impl Fn(usize, &Entry) -> usize) -> Vec<u16> {
    let mut numbers = Vec::new();
    for (place, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.value.0 < limit) {
        numbers.resize(entry.value.0 as usize, u16::MAX);
        numbers.push(of(place, entry) as u16);
    }
    numbers
}

impl Emitter<'_, '_> {
    /// An expression of the run-time type `Family`.
    fn family(&mut self, entries: &[Entry]) -> TokenStream {
        let first = entries.first().map_or(0, |entry| entry.serial as u16);
        let low = by_value(entries, LOW_VALUES, |_, entry| entry.serial);
        let low = self.pools.list("serials", low.iter().map(|serial| quote!(#serial)));
        let (all, map) = (list_at(first..first + entries.len() as u16), self.maps.len() as u16);
        self.maps.push(name_set(entries.iter().flat_map(|entry| {
            let serial = entry.serial as u16;
            entry
                .names()
                .zip(0_u8..)
                .map(move |(name, alias)| (name, quote!(EntryName { serial: #serial, alias: #alias })))
        })));
        quote!(Family { entries: #all, low: #low, by_name: #map })
    }

    fn entry(&self, entry: &Entry) -> TokenStream {
        let (name, class) = (self.pools.text(&entry.name), self.pools.text(&entry.class));
        let (value, leading) = (entry.value.0, (entry.operands.len() - entry.arguments().len()) as u8);
        let aliases = self.pools.list("aliases", entry.aliases.iter().map(|alias| quote!(#alias)));
        let operands = self.pools.list("operands", (0..entry.operands.len()).map(|place| self.operand(entry, place)));
        let named = |pool, family: TokenStream, names: &[String]| {
            self.pools.list(pool, names.iter().map(|name| ident(name)).map(|name| quote!(#family::#name)))
        };
        let capabilities = named("capabilities", quote!(Capability), &entry.capabilities);
        let extensions = named("extensions", quote!(Extension), &entry.extensions);
        let (first, last) = (version(entry.version), version(entry.last_version));
        let result = result_sort(entry).emit();
        let enabling = entry.capabilities.iter().flat_map(|name| self.grammar.find("Capability", name));
        let enablers =
            if entry.capabilities.is_empty() { u64::MAX } else { self.grammar.bits("Capability", enabling)[0] };
        let is_literal = |operand: &Operand| operand.kind == "LiteralInteger" && operand.quantifier == Quantifier::One;
        let (length, stepped) = (entry.operands.len() as u8, self.rows.has_steps(entry));
        let literals =
            if !stepped && entry.operands.iter().all(is_literal) { quote!(Some(#length)) } else { quote!(None) };
        let covered = self.rows.covered.contains(&entry.serial);
        quote!(Entry {
            name: #name, aliases: #aliases, value: #value, class: #class, operands: #operands,
            capabilities: #capabilities, extensions: #extensions, first: #first, last: #last,
            leading: #leading, result: #result, literals: #literals, enablers: #enablers, stepped: #stepped,
            covered: #covered,
        })
    }

    fn operand(&self, entry: &Entry, place: usize) -> TokenStream {
        let operand = &entry.operands[place];
        let (name, kind) = (self.pools.text(&operand.name), operand.kind_index as u16);
        let category = category(&self.grammar.kinds[operand.kind_index]);
        let quantity = ident(match operand.quantifier {
            Quantifier::One => "One",
            Quantifier::Optional => "Optional",
            Quantifier::Repeated => "Repeated",
        });
        let (sort, forward) = self.rows.demand_on(self.grammar, entry, place);
        let (sort, role) =
            (sort.emit(), self.roles.of(entry, operand).map_or(quote!(None), |role| quote!(Some(#role))));
        quote!(Operand {
            name: #name, kind: OperandKind(#kind), category: Category::#category, quantity: Quantity::#quantity,
            sort: #sort, forward: #forward, role: #role,
        })
    }

    fn instructions(&mut self) -> TokenStream {
        let all = &self.grammar.instructions;
        let (family, serials) = (self.family(all), by_value(all, u32::MAX, |_, entry| entry.serial));
        let (count, limit) = (all.len(), serials.len());
        quote! {
            pub const INSTRUCTIONS: Family = #family;
            pub const INSTRUCTION_COUNT: usize = #count;
            pub static SERIALS_BY_OPCODE: [u16; #limit] = [#(#serials),*];
        }
    }

    fn kinds(&mut self) -> TokenStream {
        let (mut infos, mut methods) = (Vec::new(), TokenStream::new());
        for kind in &self.grammar.kinds {
            let (name, category, family) = (self.pools.text(&kind.name), category(kind), self.family(&kind.enumerants));
            infos.push(quote!(KindInfo { name: #name, category: Category::#category, enumerants: #family }));
            let (name, count) = (ident(&kind.name), kind.enumerants.len());
            methods.extend((kind.set.is_none() && count != 0).then(|| quote!(value_methods!(#name);)));
            if SET_MEMBERS.contains(&kind.name.as_str()) {
                let places = by_value(&kind.enumerants, u32::MAX, |place, _| place);
                methods.extend(quote!(set_member!(#name, #count, [#(#places),*]);));
            }
        }
        quote!(pub static KINDS: &[KindInfo] = &[#(#infos),*]; #methods)
    }

    fn sets(&mut self) -> TokenStream {
        let infos = self.grammar.sets.iter().map(|set| {
            let (name, versioned) = (self.pools.text(set.import.trim_end_matches('*')), set.import.ends_with('*'));
            let (guessed, revision, family) = (set.short_name.is_none(), set.revision, self.family(&set.instructions));
            quote!(SetInfo { name: #name, versioned: #versioned, guessed: #guessed, revision: #revision, instructions: #family })
        });
        quote!(pub static SETS: &[SetInfo] = &[#(#infos),*];)
    }

    fn extensions(&self) -> TokenStream {
        let all = &self.grammar.extensions;
        let (names, count) = (all.iter().map(|name| self.pools.text(name)), all.len());
        let by_name =
            name_set(all.iter().zip(0_u16..).map(|(name, place)| (name.as_str(), quote!(ExtensionName(#place)))));
        quote! {
            pub static EXTENSIONS: [Str; #count] = [#(#names),*];
            pub static EXTENSIONS_BY_NAME: phf::Set<ExtensionName> = #by_name;
        }
    }

    /// For each capability, itself and all that it implies.
    fn implications(&self) -> TokenStream {
        let closures = self.grammar.family("Capability").unwrap_or_default().iter().map(|capability| {
            let (mut closure, mut pending) = (Vec::<&Entry>::new(), vec![capability]);
            while let Some(next) = pending.pop() {
                if closure.iter().all(|known| known.serial != next.serial) {
                    closure.push(next);
                    pending.extend(next.capabilities.iter().flat_map(|name| self.grammar.find("Capability", name)));
                }
            }
            self.scope.enum_set("Capability", &closure)
        });
        quote!(pub static IMPLIED: &[Capabilities] = &[#(#closures),*];)
    }
}

fn result_sort(entry: &Entry) -> Sort {
    match entry.name.as_str() {
        _ if !entry.has("IdResult") => Sort::None,
        "Label" => Sort::Label,
        "Function" => Sort::Function,
        "String" => Sort::String,
        _ if entry.has("IdResultType") => Sort::Value,
        name if name.starts_with("Type") => Sort::Type,
        _ => Sort::Any,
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
