//! The tables of built-ins and execution modes. The heads of `builtins.rules` and `modes.rules` give their notation.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::catalogue::Citation;
use super::khronos::Entry;
use super::notation::{Cursor, Scope, Sources, Variables, function};
use super::{Result, ident};

/// The clauses of each enumerant, by its value.
type Table = BTreeMap<u32, Vec<TokenStream>>;

struct Compiler<'a, 'g> {
    scope: &'a mut Scope<'g>,
    /// The sets of execution models that `stages` names.
    stages: BTreeMap<String, Vec<&'g Entry>>,
}

pub fn compile(scope: &mut Scope, sources: &mut Sources) -> Result<TokenStream> {
    let mut compiler = Compiler { scope, stages: BTreeMap::new() };
    sources.each("stages", |cursor| {
        let name = cursor.word()?;
        cursor.expect("=")?;
        let models = compiler.model_list(cursor)?;
        compiler.stages.insert(name.clone(), models).map_or(Ok(()), |_| Err(format!("`{name}` is defined twice")))
    })?;
    let vulkan = compiler.builtins(sources, "builtin", "vulkan_builtin")?;
    let opencl = compiler.builtins(sources, "kernel-builtin", "opencl_builtin")?;
    let modes = compiler.modes(sources)?;
    let groups = compiler.mode_groups(sources)?;
    let stages = ["workgroup_stages", "mesh_stages"].map(|name| {
        let (constant, models) = (ident(&name.to_uppercase()), compiler.models(&mut Cursor::of_word(name))?);
        Ok(quote!(pub const #constant: Models = #models;))
    });
    let stages = stages.into_iter().collect::<Result<TokenStream>>()?;
    Ok(quote!(#vulkan #opencl #modes #groups #stages))
}

/// A function from an enumerant to its clauses.
fn lookup(name: &str, family: &str, clause: &str, table: &Table) -> TokenStream {
    let (name, family, clause) = (ident(name), ident(family), ident(clause));
    let arms = table
        .iter()
        .map(|(value, clauses)| quote!(#value => { static CLAUSES: &[#clause] = &[#(#clauses),*]; CLAUSES },));
    quote!(pub fn #name(key: #family) -> &'static [#clause] { match key.0 { #(#arms)* _ => &[] } })
}

impl<'g> Compiler<'_, 'g> {
    fn model_list(&self, cursor: &mut Cursor) -> Result<Vec<&'g Entry>> {
        let parts = cursor.list("|", |cursor| {
            let name = cursor.word()?;
            match self.stages.get(&name) {
                Some(models) => Ok(models.clone()),
                None => Cursor::of_word(&name).choices(self.scope.grammar, "ExecutionModel"),
            }
        })?;
        Ok(parts.concat())
    }

    fn models(&self, cursor: &mut Cursor) -> Result<TokenStream> {
        let words = self.scope.grammar.bits("ExecutionModel", self.model_list(cursor)?);
        Ok(quote!(Models::from_bits([#(#words),*])))
    }

    fn enumerants(&self, cursor: &mut Cursor, family: &str) -> Result<Vec<TokenStream>> {
        let (entries, family) = (cursor.choices(self.scope.grammar, family)?, ident(family));
        Ok(entries.iter().map(|entry| entry.value.0).map(|value| quote!(#family(#value))).collect())
    }

    /// `[when CONDITION] [as RULE] [@VUID] [LEVEL]`, as the fields `when` and `cite`.
    fn ending(&mut self, cursor: &mut Cursor, rule: &str, warns: bool) -> Result<(TokenStream, TokenStream)> {
        let when = self.scope.optional_condition(cursor, "when")?;
        let mut citation = Citation::parse(cursor)?;
        citation.level = citation.level.or(warns.then(|| ident("Warn")));
        Ok((when, self.scope.catalogue.cite(&citation, rule)?))
    }

    /// Parses the statements `KEYWORD [warn] NAME... : CLAUSE; ...`.
    fn table(
        &mut self,
        sources: &mut Sources,
        (keyword, family): (&str, &str),
        clause: fn(&mut Self, &mut Cursor, bool) -> Result<TokenStream>,
    ) -> Result<Table> {
        let mut table = Table::new();
        sources.each(keyword, |cursor| {
            let (warns, subjects) = (cursor.eat("warn"), cursor.subjects(self.scope.grammar, family)?);
            cursor.expect(":")?;
            let clauses = cursor.list(";", |cursor| clause(self, cursor, warns))?;
            subjects.iter().for_each(|entry| table.entry(entry.value.0).or_default().extend(clauses.clone()));
            Ok(())
        })?;
        Ok(table)
    }

    fn builtins(&mut self, sources: &mut Sources, keyword: &str, name: &str) -> Result<TokenStream> {
        let table = self.table(sources, (keyword, "BuiltIn"), Self::builtin_clause)?;
        Ok(lookup(name, "BuiltIn", "BuiltinClause", &table))
    }

    fn builtin_clause(&mut self, cursor: &mut Cursor, warns: bool) -> Result<TokenStream> {
        let keyword = cursor.word()?;
        let pattern =
            |cursor: &mut Cursor| self.scope.pattern(cursor, &mut Variables::new("Op")).map(|it| it.for_type());
        let (variant, rule, operand) = match keyword.as_str() {
            "in" => ("In", "builtin-model", self.models(cursor)?),
            "storage" => ("Storage", "builtin-storage", self.scope.enum_set(cursor, "StorageClass")?),
            "is" => ("Is", "builtin-type", pattern(cursor)?),
            "arrayed" => ("Arrayed", "builtin-type", pattern(cursor)?),
            "element" => ("Element", "builtin-type", pattern(cursor)?),
            "variable" => ("Form", "builtin-type", quote!(Form::Variable)),
            "sized" if cursor.eat("block") => ("Sized", "builtin-type", quote!(Form::Member)),
            "sized" if cursor.eat("variable") => ("Sized", "builtin-type", quote!(Form::Variable)),
            "decorated" => ("Decorated", "builtin-needs", self.enumerants(cursor, "Decoration")?.into_iter().collect()),
            "mode" => ("Mode", "builtin-needs", self.enumerants(cursor, "ExecutionMode")?.into_iter().collect()),
            "needs" => ("Needs", "builtin-needs", self.scope.condition(cursor)?),
            "accessing" if cursor.eat("needs") => ("AccessNeeds", "builtin-needs", self.scope.condition(cursor)?),
            "meets" => ("Meets", "builtin-needs", function(cursor)?),
            _ => return Err(format!("unknown clause `{keyword}`")),
        };
        let models = cursor.eat("for").then(|| self.models(cursor)).transpose()?;
        let models = models.map_or(quote!(None), |models| quote!(Some(#models)));
        let (variant, (when, cite)) = (ident(variant), self.ending(cursor, rule, warns)?);
        Ok(quote!(BuiltinClause { demand: Demand::#variant(#operand), models: #models, when: #when, cite: #cite }))
    }

    fn modes(&mut self, sources: &mut Sources) -> Result<TokenStream> {
        let table = self.table(sources, ("mode", "ExecutionMode"), |compiler, cursor, warns| {
            if cursor.eat("per-operand") {
                return Ok(quote!(ModeClause::PerOperand));
            }
            cursor.expect("in")?;
            let (models, (when, cite)) = (compiler.models(cursor)?, compiler.ending(cursor, "mode-model", warns)?);
            Ok(quote!(ModeClause::In { models: #models, when: #when, cite: #cite }))
        })?;
        Ok(lookup("mode_clauses", "ExecutionMode", "ModeClause", &table))
    }

    fn mode_groups(&mut self, sources: &mut Sources) -> Result<TokenStream> {
        let mut groups = Vec::new();
        sources.each("stage", |cursor| {
            let models = self.models(cursor)?;
            cursor.expect(":")?;
            groups.extend(cursor.list(";", |cursor| {
                let is_required = cursor.eat("one");
                if !is_required {
                    cursor.expect("optional")?;
                }
                let (modes, (when, cite)) =
                    (self.enumerants(cursor, "ExecutionMode")?, self.ending(cursor, "mode-conflict", false)?);
                Ok(quote!(ModeGroup {
                    models: #models, modes: &[#(#modes),*], is_required: #is_required, when: #when, cite: #cite,
                }))
            })?);
            Ok(())
        })?;
        Ok(quote!(pub static MODE_GROUPS: &[ModeGroup] = &[#(#groups),*];))
    }
}
