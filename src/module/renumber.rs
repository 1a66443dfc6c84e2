//! Gives small numbers to the ids of a module that uses large ones, so that every id can index an array.

use alloc::vec::Vec;
use core::ops::Range;

use super::{HEADER_WORDS, Id, Text};
use crate::grammar::walk::{Surroundings, Visitor, walk};
use crate::grammar::{Category, Entry, ExtSet, Op, Operand, Sort};

/// A copy of a module, alike but for its ids. Each has become its rank among the words of the original.
#[derive(Default)]
pub struct Renumbered {
    /// Empty unless the current module needs it.
    pub words: Vec<u32>,
    ranks: Ranks,
}

#[derive(Default)]
struct Ranks {
    /// 0 and the different words of the original, sorted.
    values: Vec<u32>,
    /// By rank.
    meanings: Vec<Meaning>,
}

/// What the layout of other instructions can depend on.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Undefined,
    /// A type, or a value of it, whose literals take so many words.
    Literals(u32),
    Import(Option<ExtSet>),
}

/// The place and the entry of each instruction that the grammar knows, as far as the module is framed.
fn instructions(words: &[u32]) -> impl Iterator<Item = (Range<usize>, &'static Entry)> {
    let framed = |start: usize| Some(start..start + (words.get(start)? >> 16) as usize);
    let places = core::iter::successors(framed(HEADER_WORDS), move |last| framed(last.end));
    let places = places.take_while(|place| !place.is_empty() && place.end <= words.len());
    places.filter_map(|place| Some((place.clone(), Op(words[place.start] as u16).entry()?)))
}

impl Renumbered {
    /// Returns a bound on the new ids.
    #[cold]
    pub fn fill(&mut self, original: &[u32]) -> usize {
        self.ranks.fill(original);
        self.words.extend(original);
        for (place, entry) in instructions(original) {
            let mut rewriter = Rewriter { copy: &mut self.words[place.clone()], ranks: &self.ranks };
            // Nothing reads the operands after a malformed one.
            let _ = walk(entry, &original[place], &self.ranks, &mut rewriter);
        }
        self.ranks.values.len()
    }

    /// The number that an id has in the original.
    pub fn written(&self, id: Id) -> u32 {
        self.ranks.values.get(id.0 as usize).copied().filter(|_| !self.words.is_empty()).unwrap_or(id.0)
    }
}

impl Ranks {
    fn fill(&mut self, words: &[u32]) {
        self.values.clear();
        self.values.extend(words.iter().chain(&[0]));
        self.values.sort_unstable();
        self.values.dedup();
        self.meanings.clear();
        self.meanings.resize(self.values.len(), Meaning::Undefined);
        for (place, entry) in instructions(words).filter(|(_, entry)| entry.result != Sort::None) {
            let inst = &words[place];
            let word = |place: usize| inst.get(place).copied().unwrap_or(0);
            let meaning = match Op(word(0) as u16) {
                Op::TypeInt | Op::TypeFloat => Meaning::Literals(word(2).div_ceil(32)),
                Op::TypeVector | Op::TypeMatrix => Meaning::Literals(self.number_words(word(2)) as u32),
                Op::ExtInstImport => Meaning::Import(Text::at_start_of(inst.get(2..).unwrap_or_default()).ext_set()),
                _ => Meaning::Literals(if entry.leading == 2 { self.number_words(word(1)) as u32 } else { 1 }),
            };
            let rank = self.of(word(entry.leading.into()));
            if self.meanings[rank] == Meaning::Undefined {
                self.meanings[rank] = meaning;
            }
        }
    }

    fn of(&self, word: u32) -> usize {
        self.values.binary_search(&word).unwrap_or(0)
    }
}

impl Surroundings for Ranks {
    fn number_words(&self, typed: u32) -> usize {
        if let Meaning::Literals(words @ 1..) = self.meanings[self.of(typed)] { words as usize } else { 1 }
    }

    fn ext_set(&self, import: u32) -> Option<ExtSet> {
        if let Meaning::Import(set) = self.meanings[self.of(import)] { set } else { None }
    }
}

struct Rewriter<'a> {
    copy: &'a mut [u32],
    ranks: &'a Ranks,
}

impl Visitor for Rewriter<'_> {
    fn id(&mut self, _: &'static Operand, place: usize, word: u32) {
        self.copy[place] = self.ranks.of(word) as u32;
    }

    fn literal(&mut self, operand: &'static Operand, place: usize, _: usize) {
        if operand.category == Category::ResultId {
            self.id(operand, place, self.copy[place]);
        }
    }
}
