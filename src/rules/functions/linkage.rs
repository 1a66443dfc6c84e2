//! Imports and exports.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::grammar::{Capability, Decoration, LinkageType, Op};
use crate::module::{Decorated, Def, Function, Offset, Text};
use crate::report::{Checked, Level};
use crate::sorted::sort_instructions;

fn linkage(def: Def) -> Option<(LinkageType, Decorated)> {
    let decoration = def.decoration(Decoration::LinkageAttributes)?;
    Some((LinkageType(*decoration.inst().words.last()?), decoration))
}

fn import(def: Def) -> Option<Decorated> {
    linkage(def).filter(|(kind, _)| *kind == LinkageType::Import).map(|(_, decoration)| decoration)
}

pub fn check(cx: &Context, exports: &mut Vec<Offset>) {
    let may_import = cx.may_use(Decoration::LinkageAttributes);
    for function in cx.functions.iter().filter(|function| may_import || function.blocks.is_empty()) {
        let _ = body(cx, function);
    }
    if !cx.has(Capability::Linkage) {
        return;
    }
    for entry in cx.entry_points() {
        if let Some((_, decoration)) = linkage(entry.function()) {
            let _ = decoration.report(
                fault!("linkage", decoration, "{} is an entry point, so it cannot have linkage", entry.function())
                    .see(entry, "made an entry point here")
                    .cause(entry.function().id()),
            );
        }
    }
    for variable in cx.globals() {
        let initializer = variable.inst().arg(if variable.op() == Op::Variable { 1 } else { 2 }).present();
        if let (Some(initializer), Some(decoration)) = (initializer, import(variable)) {
            let _ = fault!("linkage", initializer, "{variable} is imported, so it cannot have an initializer")
                .see(decoration, "imported here")
                .emit();
        }
    }
    distinct_exports(cx, exports);
}

fn body(cx: &Context, function: &Function) -> Checked {
    let def = cx.def(function.id);
    match import(def) {
        None if function.is_declaration(cx) && def.offset() == function.offset => {
            fault!("linkage", def, "the function {def} has no body, but it is not imported")
                .help("give it a body, or decorate it with LinkageAttributes and Import")
                .emit()
        }
        Some(decoration) if !function.blocks.is_empty() => {
            fault!("linkage", def, "the function {def} is imported, so it cannot have a body")
                .see(decoration, "imported here")
                .emit()
        }
        _ => Ok(()),
    }
}

fn distinct_exports(cx: &Context, exports: &mut Vec<Offset>) {
    let linked = cx.functions.iter().map(|function| cx.def(function.id)).chain(cx.globals());
    let exported = linked.filter(|def| !def.has(Decoration::ConditionalINTEL)).filter_map(linkage);
    exports.clear();
    exports.extend(exported.filter(|(kind, _)| *kind == LinkageType::Export).map(|(_, link)| link.inst().offset));
    // The name lies between the decoration and the last word, so it need not be scanned for each comparison.
    let name =
        |offset| Text(cx.inst(offset).words.split_last().and_then(|(_, rest)| rest.get(3..)).unwrap_or_default());
    sort_instructions(exports, &|a, b| name(a).0.cmp(name(b).0));
    for &[first, again] in exports.array_windows().filter(|[a, b]| name(*a).0 == name(*b).0) {
        let cite = rule!("linkage").at_level(Level::Warn);
        let _ = fault!(cite, cx.inst(again), "the name \"{}\" is exported twice", name(again))
            .see(cx.inst(first), "first here")
            .emit();
    }
}
