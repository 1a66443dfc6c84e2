//! Roles: operands whose values have rules, whichever instruction has them. `docs/rule-files.md` gives the notation.

use proc_macro2::TokenStream;
use quote::quote;

use super::khronos::{Category, Entry, Kind, Operand};
use super::notation::{Clause, Cursor, Qualifiers, Scope, Sources, function, is_named};
use super::support::Result;

struct Role<'g> {
    name: String,
    /// The kind of its values, with the place of that among the kinds.
    kind: (usize, &'g Kind),
    operands: Vec<String>,
    hosts: Option<Vec<&'g Entry>>,
    clauses: Vec<Clause<'g, TokenStream>>,
}

pub struct Roles<'g>(Vec<Role<'g>>);

impl Role<'_> {
    fn fits(&self, entry: &Entry, operand: &Operand) -> bool {
        self.operands.iter().any(|name| is_named(operand, name))
            && self.hosts.as_ref().is_none_or(|hosts| hosts.iter().any(|host| host.serial == entry.serial))
    }

    /// How narrowly it names its operands.
    fn precision(&self) -> (bool, bool) {
        (self.hosts.is_some(), self.operands.iter().any(|name| name.contains('.')))
    }
}

impl<'g> Roles<'g> {
    pub fn compile(scope: &Scope<'g>, sources: &mut Sources) -> Result<Self> {
        let mut roles = Vec::new();
        sources.each("role", |cursor| declare(scope, cursor).map(|role| roles.push(role)))?;
        sources.each("operand", |cursor| {
            let named = |name: &String| {
                roles.iter().position(|it| it.name == *name).ok_or(format!("no role is named `{name}`"))
            };
            let places = cursor.words().iter().map(named).collect::<Result<Vec<_>>>()?;
            let kind = roles[*places.first().ok_or("expected a role")?].kind;
            if places.iter().any(|&place| roles[place].kind.0 != kind.0) {
                return Err("these roles have values of different kinds".into());
            }
            cursor.expect(":")?;
            let clauses = cursor.list(";", |cursor| clause(scope, cursor, kind.1))?;
            places.into_iter().for_each(|place| roles[place].clauses.extend(clauses.clone()));
            Ok(())
        })?;
        Ok(Self(roles))
    }

    /// The place of a role, and the kind of its values.
    pub fn named(&self, name: &str) -> Result<(u32, &str)> {
        let found = (0..).zip(&self.0).find(|(_, role)| role.name == name);
        found.map(|(place, role)| (place, role.kind.1.name.as_str())).ok_or(format!("no role is named `{name}`"))
    }

    /// The place of the narrowest role that fits an operand.
    pub fn of(&self, entry: &Entry, operand: &Operand) -> Option<u8> {
        let fitting = (0..).zip(&self.0).filter(|(_, role)| role.fits(entry, operand));
        fitting.max_by_key(|(_, role)| role.precision()).map(|(place, _)| place)
    }

    pub fn emit(&self, scope: &Scope) -> TokenStream {
        let roles = self.0.iter().map(|role| {
            let (kind, clauses) = (role.kind.0 as u16, scope.emit_clauses("role_clauses", &role.clauses));
            quote!(Role { kind: OperandKind(#kind), clauses: #clauses })
        });
        quote!(static ROLES: &[Role] = &[#(#roles),*];)
    }
}

/// `NAME : KIND = OPERAND | ... [of OPS]`
fn declare<'g>(scope: &Scope<'g>, cursor: &mut Cursor) -> Result<Role<'g>> {
    let name = cursor.word()?;
    cursor.expect(":")?;
    let kind = cursor.label().ok_or_else(|| cursor.unexpected("an operand kind and `=`"))?;
    let found = scope.grammar.kinds.iter().enumerate().find(|(_, it)| it.name == kind && it.set.is_none());
    let kind =
        found.filter(|(_, it)| it.enumerants.len() <= 64).ok_or(format!("`{kind}` is no kind of up to 64 values"))?;
    let operands = cursor.list("|", Cursor::word)?;
    let hosts = cursor.eat("of").then(|| scope.choices(cursor, "Op")).transpose()?;
    let is_used = |name: &&String| scope.grammar.entries().flat_map(|it| &it.operands).any(|it| is_named(it, name));
    match operands.iter().find(|name| !is_used(name)) {
        Some(name) => Err(format!("the grammar has no operand `{name}`")),
        None => Ok(Role { name, kind, operands, hosts, clauses: Vec::new() }),
    }
}

/// `DEMAND [with A | B]`, and what follows the demand of any clause.
fn clause<'g>(scope: &Scope<'g>, cursor: &mut Cursor, kind: &Kind) -> Result<Clause<'g, TokenStream>> {
    let values = |cursor: &mut Cursor| {
        let named = scope.choices(cursor, &kind.name)?;
        Ok::<u64, String>(match kind.category {
            Category::BitEnum => named.iter().fold(0, |all, entry| all | u64::from(entry.value.0)),
            _ => scope.grammar.bits(&kind.name, named)[0],
        })
    };
    let (rule, check) = match cursor.word()?.as_str() {
        "has" => ("operand-type", values(cursor).map(|values| quote!(Has(#values)))?),
        "lacks" => ("operand-type", values(cursor).map(|values| quote!(Lacks(#values)))?),
        "optional" => ("operand-type", values(cursor).map(|values| quote!(Optional(#values)))?),
        "known" => ("operand-type", quote!(Known)),
        "on" => {
            let (ops, words) = (scope.op_set(&scope.choices(cursor, "Op")?), scope.pools.text(&cursor.text()?));
            ("operand-type", quote!(On(#ops, #words)))
        }
        "in" => ("execution-model", scope.parse_enum_set(cursor, "ExecutionModel").map(|it| quote!(Models(#it)))?),
        "needs" => ("instruction-needs", scope.parse_condition(cursor).map(|it| quote!(Needs(#it)))?),
        "then" => {
            let index = scope.pools.index("role_functions", function(cursor, "rules")?);
            ("operand-type", quote!(Call(#index)))
        }
        other => return Err(format!("unknown clause `{other}`")),
    };
    let with = if cursor.eat("with") { values(cursor).map(|values| quote!(Some(#values)))? } else { quote!(None) };
    let demand = quote!(Demand { check: Check::#check, with: #with });
    scope.clause(cursor, demand, rule, Qualifiers { of: true, ..Qualifiers::default() })
}
