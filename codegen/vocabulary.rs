//! Statements that add names to the grammar: `extensible`, `extensions` and `import`.

use super::khronos::{Grammar, Operand, Quantifier};
use super::notation::sources::Sources;
use super::support::Result;

/// The name of the ids that an instruction of an `extensible` set may have after its known operands.
pub const LATER_OPERAND: &str = "an operand of a later version";

pub fn extend(grammar: &mut Grammar, sources: &mut Sources) -> Result<()> {
    sources.each("import", |cursor| {
        let (name, stem, import) = (cursor.word()?, cursor.word()?, cursor.text()?);
        let set =
            grammar.sets.iter_mut().find(|set| set.stem == stem).ok_or(format!("the grammar has no set `{stem}`"))?;
        (set.short_name, set.import) = (Some(name), import);
        Ok(())
    })?;
    sources.each("extensible", |cursor| cursor.words().iter().try_for_each(|name| make_extensible(grammar, name)))?;
    sources.each("extensions", |cursor| {
        grammar.extensions.extend(cursor.words());
        Ok(())
    })
}

fn make_extensible(grammar: &mut Grammar, name: &str) -> Result<()> {
    let kind_index = grammar.kinds.iter().position(|kind| kind.name == "IdRef").ok_or("the grammar has no IdRef")?;
    let set = grammar.sets.iter_mut().find(|set| set.short_name.as_deref() == Some(name));
    for entry in &mut set.ok_or(format!("no set is imported as `{name}`"))?.instructions {
        if entry.operands.last().is_none_or(|last| last.quantifier != Quantifier::Repeated) {
            let (kind, name) = ("IdRef".into(), LATER_OPERAND.into());
            entry.operands.push(Operand { kind, name, quantifier: Quantifier::Repeated, kind_index });
        }
    }
    Ok(())
}
