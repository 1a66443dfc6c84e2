//! The lines and columns of debug information, against the source text that the module carries.

use super::info;
use crate::engine::Context;
use crate::facts::source_text::SourceTexts;
use crate::grammar::ShaderDebugOp;
use crate::module::{Arg, Def, Inst, Offset};
use crate::report::Checked;
use crate::wording::count;

pub fn source<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let sources = &mut cx.scratch.sources;
    sources.open = (inst.offset, Offset::NONE);
    if let Some(text) = inst.arg(1).present() {
        sources.append(text);
    }
    Ok(())
}

pub fn continued<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let sources = &mut cx.scratch.sources;
    let follows = sources.open.1 == inst.offset;
    sources.append(inst.arg(0));
    ensure!(follows, "debug-source-continued", inst, "{inst} does not directly follow the text that it continues");
    Ok(())
}

/// For an instruction with the operands Source, Line and Column. All sets number these instructions alike.
pub fn position<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let source = inst.arg(match ShaderDebugOp(inst.word(4)) {
        ShaderDebugOp::DebugLexicalBlock => 0,
        ShaderDebugOp::DebugTypeTemplateParameter => 3,
        _ => 2,
    });
    check(&cx.scratch.sources, source.def(), source.plus(1), source.plus(2))
}

/// For DebugLine.
pub fn range<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let [source, first_line, last_line, first_column, last_column] = [0, 1, 2, 3, 4].map(|index| inst.arg(index));
    let value = |arg: Arg| arg.integer().unwrap_or(0);
    ensure!(value(first_line) != 0, "debug-source-position", first_line, "{first_line} is 0, but lines count from 1");
    let (start, end) =
        if value(first_line) == value(last_line) { (first_column, last_column) } else { (first_line, last_line) };
    let (from, to) = (value(start), value(end));
    ensure!(from <= to, "debug-source-position", end, "{end} is {to}, before the start of the range at {from}");
    let sources = &cx.scratch.sources;
    check(sources, source.def(), last_line, last_column)?;
    check(sources, source.def(), first_line, first_column)
}

/// Line 0 stands for an unknown place, and a column may be the one just after its line.
fn check(texts: &SourceTexts, source: Def, line: Arg, column: Arg) -> Checked {
    let Some(number) = info::number(line) else { return Ok(()) };
    let Some(piece) = texts.piece(source.offset(), number) else { return Ok(()) };
    if piece.last_line() == 1 && texts.length(piece, 1) == 0 {
        // An empty text says as little as none.
        return Ok(());
    }
    if number > piece.last_line() {
        let lines = count(piece.last_line(), "line");
        return fault!("debug-source-position", line, "{line} is {number}, but the source text has only {lines}")
            .see(source, "the source")
            .cause(source.id())
            .emit();
    }
    let last = texts.length(piece, number) + 1;
    let Some(found) = info::number(column).filter(|&found| found > last) else { return Ok(()) };
    fault!("debug-source-position", column, "{column} is {found}, but line {number} ends at column {last}")
        .see(source, "the source")
        .cause(source.id())
        .emit()
}
