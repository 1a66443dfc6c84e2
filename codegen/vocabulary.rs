//! Statements that add names to the grammar: `awaits`, `extensions`, `import` and `ops`.

use super::Result;
use super::khronos::Grammar;
use super::notation::Sources;

pub fn extend(grammar: &mut Grammar, sources: &mut Sources) -> Result<()> {
    sources.each("import", |cursor| {
        let (name, stem, import) = (cursor.word()?, cursor.word()?, cursor.text()?);
        match grammar.sets.iter_mut().find(|set| set.stem == stem) {
            Some(set) => (set.short_name, set.import) = (Some(name), import),
            None => _ = grammar.awaited.entry("ExtSet".into()).or_default().insert(name),
        }
        Ok(())
    })?;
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
