//! One line of text with a part of it marked, safe to print.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use crate::wording::inert;

/// How many bytes are kept before, within and after the marked part.
const REACH: usize = 160;

/// A place in some text, with as much of its line as is worth showing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// Counts lines from 1. The line of an instruction of a binary is its number, counted from 1.
    pub line: usize,
    /// Counts characters from 1.
    pub column: usize,
    /// The line, with no control characters but tabs, and cut short if it is long. It is empty if the text is not at hand.
    pub text: String,
    /// The bytes of `text` that are meant.
    pub span: Range<usize>,
    /// The start of the line after it.
    pub(super) next: String,
}

impl Excerpt {
    /// Marks `span` of `text`, as far as the end of its first line. The work is bounded, however long that is.
    pub(super) fn new(text: &str, span: Range<usize>, line: usize, column: usize) -> Self {
        let start = text.floor_char_boundary(span.start);
        let before = &text[text.ceil_char_boundary(start.saturating_sub(REACH))..start];
        let (cut_before, before) =
            before.rsplit_once('\n').map_or((before.len() < start, before), |cut| (false, cut.1));
        let after = &text[start..text.floor_char_boundary(start + 2 * REACH)];
        let next = after.find('\n').map_or("…".into(), |end| first_line(&text[start + end + 1..]));
        let (cut_after, after) =
            after.split_once('\n').map_or((start + after.len() < text.len(), after), |cut| (false, cut.0));
        let after = after.trim_end();
        let (marked, after) = after.split_at(after.floor_char_boundary(span.len().min(REACH)));

        let ellipsis = |is_cut| if is_cut { "…" } else { "" };
        let before = format!("{}{}", ellipsis(cut_before), printable(before));
        let marked = printable(marked);
        let text = format!("{before}{marked}{}{}", printable(after), ellipsis(cut_after));
        Self { line, column, text, span: before.len()..before.len() + marked.len(), next }
    }
}

pub(super) fn first_line(text: &str) -> String {
    let head = &text[..text.floor_char_boundary(REACH)];
    let is_cut = head.len() < text.len() && !head.contains('\n');
    printable(head.lines().next().unwrap_or_default()) + if is_cut { "…" } else { "" }
}

/// Keeps tabs, and with them the columns.
fn printable(text: &str) -> String {
    text.split('\t').map(|part| inert(part).to_string()).collect::<Vec<_>>().join("\t")
}

/// Finds the lines and columns of places in a text. Asked in ascending order, it reads the text once.
pub(super) struct Cursor<'a> {
    text: &'a str,
    position: usize,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, position: 0, line: 1, column: 1 }
    }

    pub fn excerpt(&mut self, span: Range<usize>) -> Excerpt {
        let start = self.text.floor_char_boundary(span.start).max(self.position);
        for letter in self.text[self.position..start].chars() {
            (self.line, self.column) = if letter == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.position = start;
        Excerpt::new(self.text, span, self.line, self.column)
    }
}
