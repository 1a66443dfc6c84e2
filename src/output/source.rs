//! Places in the shader's source, from OpLine and OpSource or from NonSemantic.Shader.DebugInfo.
//!
//! One pass over the module finds the places, and one pass over each embedded text their lines.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cell::LazyCell;

use super::debug_info::Structs;
use super::excerpt::Excerpt;
use crate::grammar::{Op, OpSet, ShaderDebugOp};
use crate::module::{Arg, Id, Inst, Module, Offset, Text, debug_instruction, string};
use crate::report::Location;
use crate::sorted::{SortedMap, sort_by_key};
use crate::wording::inert;

/// The most bytes of a file's name that are kept.
const LONGEST_NAME: usize = 1024;

#[derive(Clone, Copy)]
struct Place {
    /// The OpString with the file's name.
    file: Id,
    line: usize,
    /// 0 if the compiler gave none.
    column: usize,
}

/// What one pass over a module finds.
struct DebugLines {
    /// Each wanted instruction, with the place that is in force there.
    wanted: Vec<(Offset, Option<Place>)>,
    /// Where each variable is declared.
    declarations: SortedMap<Id, Place>,
    /// The OpSource or DebugSource that has the text of each file.
    texts: SortedMap<Id, Offset>,
}

/// The source lines of the instructions at these sorted locations, by their offsets, for those that have one.
pub fn find<'m>(module: &'m Module<'m>, locations: &[Location]) -> SortedMap<usize, SourceLine> {
    let debug_lines = DebugLines::of(module, locations);
    let mut places = debug_lines.places(module);
    sort_by_key(&mut places, |(_, place)| place.file);

    // Strings can be named many times over, but real sources add up to less than their module.
    let mut budget = size_of_val(module.words);
    let mut found = Vec::new();
    for places in places.chunk_by(|(_, one), (_, other)| one.file == other.file) {
        let file = places[0].1.file;
        let Some(name) = string(module.def(file)) else { continue };
        let name = String::from_utf8_lossy(&name.bytes().take(LONGEST_NAME).collect::<Vec<_>>()).into_owned();
        let holder = debug_lines.texts.get(file);
        let bytes = holder.map(|&offset| embedded_text(module.inst(offset), budget)).unwrap_or_default();
        budget -= bytes.len();
        let text = String::from_utf8_lossy(&bytes);
        let lines = numbered_lines(&text, &name, &places.iter().map(|(_, place)| (place.line, ())).collect());
        let file = if name.is_empty() { "<source>".into() } else { inert(&name).to_string() };
        for &(offset, place) in places {
            let excerpt = excerpt(lines.get(place.line).copied().unwrap_or_default(), place);
            found.push((offset.0 as usize, SourceLine { file: file.clone(), excerpt }));
        }
    }
    found.into()
}

impl DebugLines {
    fn of(module: &Module, locations: &[Location]) -> Self {
        let (mut wanted, mut declarations, mut texts) = (Vec::new(), Vec::new(), Vec::new());
        let mut current = None;
        for inst in module.insts() {
            let literal = |index| inst.arg(index).word() as usize;
            match (inst.op, debug_instruction(inst)) {
                (Op::Line, _) => current = Some(Place { file: inst.arg(0).id(), line: literal(1), column: literal(2) }),
                (_, Some(ShaderDebugOp::DebugLine)) => current = debug_place(inst.arg(0), inst.arg(1), inst.arg(3)),
                (Op::NoLine, _) | (_, Some(ShaderDebugOp::DebugNoLine)) => current = None,
                (Op::Source, _) if inst.arg_count() > 3 => texts.push((inst.arg(2).id(), inst.offset)),
                (_, Some(ShaderDebugOp::DebugSource)) if inst.arg_count() > 1 => {
                    texts.push((inst.arg(0).id(), inst.offset));
                }
                _ => declarations.extend(declaration(inst)),
            }
            if locations.binary_search_by_key(&(inst.offset.0 as usize), |location| location.offset).is_ok() {
                wanted.push((inst.offset, current));
            }
            if inst.is(OpSet::TERMINATORS) || inst.op == Op::FunctionEnd {
                current = None;
            }
        }
        Self { wanted, declarations: declarations.into(), texts: texts.into() }
    }

    /// The place of each wanted instruction that has one. That of what it declares or decorates comes first.
    fn places<'m>(&self, module: &'m Module<'m>) -> Vec<(Offset, Place)> {
        let structs = LazyCell::new(|| Structs::of(module));
        let places = self.wanted.iter().filter_map(|&(offset, in_force)| {
            let inst = module.inst(offset);
            let subject = if inst.is(OpSet::ANNOTATIONS) { inst.arg(0).id() } else { inst.result().id() };
            let member = matches!(inst.op, Op::MemberDecorate | Op::MemberDecorateString).then(|| inst.arg(1).word());
            let declared = match module.def(subject).op() {
                Op::TypeStruct => structs
                    .describing(subject, member)
                    .or_else(|| module.debug_description(subject, member))
                    .and_then(place_of),
                _ => self.declarations.get(subject).copied(),
            };
            Some((offset, declared.or(in_force).filter(|place| place.line != 0)?))
        });
        places.collect()
    }
}

fn debug_place(source: Arg, line: Arg, column: Arg) -> Option<Place> {
    let source = source.def().inst();
    let number = |arg: Arg| usize::try_from(arg.integer()?).ok().filter(|&number| number < u32::MAX as usize);
    (debug_instruction(source)? == ShaderDebugOp::DebugSource).then_some(Place {
        file: source.arg(0).id(),
        line: number(line)?,
        column: number(column)?,
    })
}

/// The variable whose declaration this debug instruction locates.
fn declaration(inst: Inst) -> Option<(Id, Place)> {
    let (variable, record) = match debug_instruction(inst)? {
        ShaderDebugOp::DebugGlobalVariable => (inst.arg(7), inst),
        ShaderDebugOp::DebugDeclare => (inst.arg(1), inst.arg(0).def().inst()),
        _ => return None,
    };
    variable.def().is_variable().then_some((variable.id(), place_of(record)?))
}

/// Where the variable, struct or member that a debug instruction describes is declared.
fn place_of(record: Inst) -> Option<Place> {
    debug_place(record.arg(2), record.arg(3), record.arg(4))
}

/// The text of an OpSource or a DebugSource and of the instructions that continue it.
fn embedded_text(first: Inst, most_bytes: usize) -> Vec<u8> {
    let module = first.module;
    let start = if first.op == Op::Source { Some(first.arg(3).text()) } else { string(first.arg(1).def()) };
    let rest = module.insts_from(first.offset).skip(1).map_while(|inst| match debug_instruction(inst) {
        Some(ShaderDebugOp::DebugSourceContinued) => string(inst.arg(0).def()),
        _ => (inst.op == Op::SourceContinued).then(|| inst.arg(0).text()),
    });
    start.into_iter().chain(rest).flat_map(Text::bytes).take(most_bytes).collect()
}

/// The wanted lines of the file `name`, numbered as `#line` directs. A number that two lines share has no text.
fn numbered_lines<'t>(text: &'t str, name: &str, wanted: &SortedMap<usize, ()>) -> SortedMap<usize, &'t str> {
    let (mut lines, mut number, mut is_this_file) = (Vec::new(), 1_usize, true);
    // For SPIR-V 1.0, glslang puts its options before the source.
    for line in text.lines().skip_while(|line| line.starts_with("// OpModuleProcessed")) {
        let mut directive = line.trim_start().strip_prefix("#line").unwrap_or_default().trim().splitn(2, [' ', '\t']);
        if let Some(next) = directive.next().and_then(|digits| digits.parse().ok()) {
            let file = directive.next().and_then(|rest| rest.split('"').nth(1));
            (number, is_this_file) = (next, file.map_or(is_this_file, |file| file == name));
            continue;
        }
        if is_this_file && wanted.get(number).is_some() {
            lines.push((number, line));
        }
        number = number.saturating_add(1);
    }
    sort_by_key(&mut lines, |&(number, _)| number);
    lines.chunk_by(|one, other| one.0 == other.0).filter(|same| same.len() == 1).map(|same| same[0]).collect()
}

/// Marks the word at the place's column, or without one the whole line.
fn excerpt(line: &str, place: Place) -> Excerpt {
    const LONGEST_LINE: usize = 4096;
    let line = &line[..line.floor_char_boundary(LONGEST_LINE)];
    let column_start = place.column.checked_sub(1).and_then(|before| line.char_indices().nth(before));
    if let Some((start, _)) = column_start.filter(|(_, letter)| !letter.is_whitespace()) {
        let word = line[start..].find(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let end = line.ceil_char_boundary(start + word.unwrap_or(line.len() - start).max(1));
        return Excerpt::new(line, start..end, place.line, place.column);
    }
    let indent = line.len() - line.trim_start().len();
    let column = if line.is_empty() { place.column.max(1) } else { 1 + line[..indent].chars().count() };
    Excerpt::new(line, indent..line.len(), place.line, column)
}

/// A place in the shader's source, as the module's debug information gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SourceLine {
    /// The name of the source file, without control characters. It is never opened.
    pub file: String,
    /// The place, with its text if the module embeds that.
    pub excerpt: Excerpt,
}
