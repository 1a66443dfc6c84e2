//! The fast path: a function for each instruction of a `common` statement, made from its grammar and its rows.
//!
//! A decoder reads the operands in a straight line and leaves any unusual form to the interpreter. It then runs every
//! step of the rows, so no rule needs to know of it. A build with `opt-level = "z"` uses no decoders.

use std::collections::BTreeMap;

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::khronos::{Category, Entry, Operand, Quantifier};
use super::notation::{Scope, Sort, Sources};
use super::pool::list_at;
use super::quick;
use super::roles::Roles;
use super::rows::{Check, Guard, Rows, Step};
use super::support::Result;

pub struct Decoders<'a, 'g> {
    scope: &'a Scope<'g>,
    rows: &'a Rows<'g>,
    roles: &'a Roles<'g>,
    /// By the text of their bodies, since many instructions have the same: each serves them all.
    bodies: BTreeMap<String, Decoder>,
}

struct Decoder {
    /// After the first instruction that it serves.
    name: Ident,
    body: TokenStream,
    keys: Vec<Key>,
}

/// An opcode, and for an extended instruction its set and number.
type Key = (u16, Option<(u16, u32)>);

pub fn emit<'g>(scope: &Scope<'g>, rows: &Rows<'g>, roles: &Roles<'g>, sources: &mut Sources) -> Result<TokenStream> {
    let mut decoders = Decoders { scope, rows, roles, bodies: BTreeMap::new() };
    sources.each_in_section("common", |cursor, section| {
        scope.subjects(cursor, &section.family)?.into_iter().try_for_each(|entry| decoders.add(entry))
    })?;
    let (mut functions, mut core, mut extended) = (Vec::new(), Vec::new(), Vec::new());
    for Decoder { name, body, keys } in decoders.bodies.values() {
        let op =
            if keys.iter().all(|key| key.0 == keys[0].0) { keys[0].0.to_string() } else { "words[0] as u16".into() };
        let op: TokenStream = op.parse().expect("this is Rust");
        functions.push(quote! {
            #[inline(never)]
            fn #name<'m>(cx: &mut Context<'m>, module: &'m Module<'m>, words: &'m [u32], offset: Offset) -> Checked {
                let op = Op(#op);
                #body
            }
        });
        for key in keys {
            match key {
                (op, None) => core.push(quote!(#op => #name(cx, cx.module, words, offset),)),
                (_, Some((set, number))) => {
                    extended.push(quote!(Some((ExtSet(#set), #number)) => #name(cx, cx.module, words, offset),))
                }
            }
        }
    }
    let is_built_for_size = std::env::var("OPT_LEVEL").is_ok_and(|level| level == "z");
    Ok(quote! {
        #(#functions)*
        #[inline]
        pub fn decode<'m>(cx: &mut Context<'m>, Frame { op, words, offset }: Frame<'m>) -> Checked {
            match op.0 {
                _ if #is_built_for_size => interpret(cx, words, offset),
                #(#core)*
                _ if op == Op::ExtInst => match Inst::new(cx.module, words, offset, op).extended() {
                    #(#extended)*
                    _ => interpret(cx, words, offset),
                },
                _ => interpret(cx, words, offset),
            }
        }
    })
}

impl Decoders<'_, '_> {
    fn add(&mut self, entry: &Entry) -> Result<()> {
        let grammar = self.scope.grammar;
        let set = grammar.sets.iter().position(|set| set.instructions.iter().any(|own| own.serial == entry.serial));
        let (entries, key) = match set {
            Some(set) => {
                let outer = grammar.find("Op", "ExtInst")?;
                (vec![outer, entry], (outer.value.0 as u16, Some((set as u16, entry.value.0))))
            }
            None => (vec![entry], (entry.value.0 as u16, None)),
        };
        let mut body = self.body(&entries).map_err(|cause| format!("{}: {cause}", entry.name))?;
        if self.rows.asking.contains(&entry.serial) {
            // Only the interpreter asks a device.
            body = quote!(if cx.question.is_some() { return interpret(cx, words, offset); } #body);
        }
        let name = format_ident!("decode_{}_{}", entry.name.to_lowercase(), entry.serial);
        self.bodies.entry(body.to_string()).or_insert(Decoder { name, body, keys: Vec::new() }).keys.push(key);
        Ok(())
    }

    /// `entries` are a core instruction, and the extended one within it if there is one.
    fn body(&self, entries: &[&Entry]) -> Result<TokenStream> {
        let (mut reads, mut usual, mut rare, mut shortest) = (Vec::new(), Vec::new(), Vec::new(), 1usize);
        for entry in entries {
            // The operands of an extended instruction take the place of the ids that OpExtInst ends in.
            let is_outer = entry.serial != entries[entries.len() - 1].serial;
            let operands = &entry.operands[..if is_outer { 4 } else { entry.operands.len() }];
            let first = shortest + entry.operands.len() - entry.arguments().len();
            shortest += operands.iter().filter(|operand| operand.quantifier == Quantifier::One).count();
            reads.push(self.reads(entry, operands)?);

            let [(usual_steps, places), (rare_steps, rare_places)] = self.rows.steps(self.scope, entry);
            let steps = usual_steps.iter().zip(places).map(|(step, place)| self.step(step, place));
            // Each step makes its own copy, so that a call on a rare path does not force the others into memory.
            usual.push(quote!(let inst = || Inst::with_arguments(module, words, offset, op, #first); #(#steps)*));
            if !rare_steps.is_empty() {
                let (watched, steps) = (Rows::watched(rare_steps), list_at(rare_places));
                rare.insert(
                    0,
                    quote! {
                        if traits.intersects(#watched) || cx.runs_optional_rules {
                            let inst = Inst::with_arguments(module, words, offset, op, #first);
                            rows::run_own(cx, inst, #steps, traits)?;
                        }
                    },
                );
            }
        }
        Ok(quote! {
            let read = |mut reader: Reader| -> Option<Seen> { #(#reads)* reader.end() };
            let Some(seen) = Reader::new(cx, module, words, offset, #shortest).and_then(read) else {
                return interpret(cx, words, offset);
            };
            let traits = accept(cx, offset, seen);
            #(#usual)*
            #(#rare)*
            Ok(())
        })
    }

    fn reads(&self, entry: &Entry, operands: &[Operand]) -> Result<TokenStream> {
        let may_be_unavailable =
            !entry.capabilities.is_empty() || entry.version.0 != Some((1, 0)) || entry.last_version.0.is_some();
        let serial = entry.serial as u16;
        let mut code = if may_be_unavailable { quote!(reader.available(#serial)?;) } else { TokenStream::new() };
        let mut repeated = Vec::new();
        for (place, operand) in operands.iter().enumerate() {
            let read = self.read(entry, operand, place)?;
            match operand.quantifier {
                Quantifier::One => code.extend(read),
                Quantifier::Optional => code.extend(quote!(if !reader.is_done() { #read })),
                Quantifier::Repeated => repeated.push(read),
            }
        }
        code.extend((!repeated.is_empty()).then(|| quote!(while !reader.is_done() { #(#repeated)* })));
        Ok(code)
    }

    fn read(&self, entry: &Entry, operand: &Operand, place: usize) -> Result<TokenStream> {
        let (kind, index) = (&self.scope.grammar.kinds[operand.kind_index], operand.kind_index as u16);
        if self.roles.of(entry, operand).is_some() {
            return Ok(quote!(reader.unusual()?;));
        }
        Ok(match (kind.category, kind.name.as_str()) {
            (_, "IdResult" | "LiteralExtInstInteger" | "LiteralFloat") => quote!(reader.word()?;),
            (_, "LiteralInteger") if entry.name != "Switch" => quote!(reader.word()?;),
            (_, "LiteralInteger" | "LiteralContextDependentNumber") => quote!(reader.typed_number()?;),
            (_, "LiteralString") => quote!(reader.string()?;),
            (Category::Id, _) => {
                let (sort, may_be_later) = self.rows.demand_on(self.scope.grammar, entry, place);
                let is_first = place + entry.arguments().len() == entry.operands.len();
                let (code, may_be_later) = (sort.emit(), may_be_later || sort == Sort::Label);
                match is_first && sort == Sort::Value && operand.quantifier == Quantifier::One && !may_be_later {
                    true => quote!(reader.first_value()?;),
                    false => quote!(reader.id(#code, #may_be_later)?;),
                }
            }
            (Category::ValueEnum, _) => quote!(reader.enumerant(OperandKind(#index))?;),
            (Category::BitEnum, _) => quote!(reader.mask(OperandKind(#index))?;),
            _ => return Err(format!("a decoder cannot read a {}", kind.name)),
        })
    }

    /// Calls a function directly. Any other step goes to the interpreter unless a quick test shows that it passes.
    fn step(&self, step: &Step, place: u16) -> TokenStream {
        let interpreted = list_at(place..place + 1);
        let interpreted = quote!(rows::run_own(cx, inst(), #interpreted, Traits::empty())?;);
        let unless = |passes: TokenStream| quote!(if !{ let inst = inst(); #passes } { #interpreted });
        let code = match &step.demand {
            _ if step.hosts.is_some() || !step.stages.is_empty() => interpreted.clone(),
            (Check::Needs(condition), _) => unless(condition.test()),
            (Check::Models(allowed), _) => unless(quote!(cx.models.is_within(#allowed))),
            (Check::Signatures(alternatives), _) => quick::test(&alternatives[0]).map_or(interpreted.clone(), unless),
            (Check::Call(function), Guard::Always) => quote!(#function(cx, inst())?;),
            (Check::Call(_), _) => interpreted.clone(),
        };
        match step.when.as_ref().map(|condition| condition.test()) {
            Some(applies) => quote!(if #applies { #code }),
            None => code,
        }
    }
}
