//! Statements that add names to the grammar: `awaits`, `extensible`, `extensions`, `import` and `ops`.

use super::Result;
use super::khronos::{Grammar, Operand, Quantifier};
use super::notation::Sources;

/// The name of the ids that an instruction of an `extensible` set may have after its known operands.
pub const LATER_OPERAND: &str = "an operand of a later version";

pub fn extend(grammar: &mut Grammar, sources: &mut Sources) -> Result<()> {
    sources.each("import", |cursor| {
        let (name, stem, import) = (cursor.word()?, cursor.word()?, cursor.text()?);
        match grammar.sets.iter_mut().find(|set| set.stem == stem) {
            Some(set) => (set.short_name, set.import) = (Some(name), import),
            None => _ = grammar.awaited.entry("ExtSet".into()).or_default().insert(name),
        }
        Ok(())
    })?;
    sources.each("extensible", |cursor| cursor.words().iter().try_for_each(|name| make_extensible(grammar, name)))?;
    sources.each("awaits", |cursor| {
        let family = cursor.word()?;
        for name in cursor.words() {
            if grammar.find(&family, &name).is_err() {
                grammar.awaited.entry(family.clone()).or_default().insert(name);
            }
        }
        Ok(())
    })?;
    sources.each("extensions", |cursor| {
        grammar.extensions.extend(cursor.words());
        Ok(())
    })?;
    sources.each("ops", |cursor| {
        let name = cursor.word()?;
        cursor.expect("=")?;
        let members = cursor.subjects(grammar, "Op")?.iter().map(|entry| entry.value).collect();
        if grammar.op_sets.iter().any(|(other, _)| *other == name) {
            return Err(format!("`{name}` is defined twice"));
        }
        grammar.op_sets.push((name, members));
        if grammar.op_sets.len() > 64 { Err("the mask of opcode sets holds only 64".into()) } else { Ok(()) }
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
