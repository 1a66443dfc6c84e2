//! What the assembler yields.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::module::{Id, IdNames};

/// A range of bytes in a text.
pub(super) type Span = Range<u32>;

pub(super) fn widen(span: &Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

/// A module assembled from text, which remembers where each word came from.
#[derive(Clone, Debug, Default)]
pub struct Assembly {
    pub(super) words: Vec<u32>,
    /// By word. That of an opcode covers its whole instruction.
    pub(super) spans: Vec<Span>,
    /// The name of each id that is not written as its number, as a part of `name_text`; sorted.
    pub(super) names: Vec<(Id, Span)>,
    pub(super) name_text: String,
}

impl Assembly {
    /// The module.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The module, without the rest.
    pub fn into_words(self) -> Vec<u32> {
        self.words
    }

    /// The bytes of the text that give an operand, or the whole instruction if `operand_word` is 0.
    ///
    /// The arguments are the fields of a [`Location`](crate::Location).
    pub fn span(&self, offset: usize, operand_word: usize) -> Option<Range<usize>> {
        self.spans.get(offset.checked_add(operand_word)?).filter(|span| !span.is_empty()).map(widen)
    }
}

impl IdNames for Assembly {
    fn name(&self, id: Id) -> Option<&str> {
        let place = self.names.binary_search_by_key(&id, |(named, _)| *named).ok()?;
        self.name_text.get(widen(&self.names[place].1))
    }
}

/// Why a text cannot be assembled.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssemblyError {
    /// What is wrong.
    pub message: String,
    /// The bytes of the text that are wrong.
    pub span: Range<usize>,
    /// Whether they are a name that a later grammar may have.
    pub(crate) may_be_newer: bool,
}

impl AssemblyError {
    pub(super) fn new(span: Span, message: String) -> Self {
        Self { message, span: widen(&span), may_be_newer: false }
    }
}

impl fmt::Display for AssemblyError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

impl core::error::Error for AssemblyError {}
