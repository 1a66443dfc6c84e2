//! Gives small numbers to the ids of a module that uses large ones, so that every id can index an array.

use alloc::vec::Vec;
use core::ops::Range;

use super::framing::{Frame, Frames};
use super::ids::Id;
use super::text::Text;
use crate::grammar::walk::{Surroundings, Visitor, walk};
use crate::grammar::{Category, Entry, ExtSet, Op, Operand, Sort};
use crate::sorted::heap_sort;

/// A copy of a module, alike but for its ids: each large one has changed places with a small one that was free.
#[derive(Default)]
pub struct Renumbered {
    /// Empty unless the current module needs it.
    pub words: Vec<u32>,
    swaps: Swaps,
}

#[derive(Default)]
struct Swaps {
    /// Two sorted lists, whose ids swap in pairs.
    large: Vec<u32>,
    free: Vec<u32>,
    /// By new id, for all that are defined.
    meanings: Vec<Meaning>,
}

/// What the layout of other instructions can depend on.
#[derive(Clone, Copy)]
enum Meaning {
    Undefined,
    /// A type, or a value of it, whose literals take so many words.
    Literals(u32),
    Import(Option<ExtSet>),
}

/// The place and the entry of each instruction that the grammar knows, as far as the module is framed.
fn instructions(words: &[u32]) -> impl Iterator<Item = (Range<usize>, &'static Entry)> {
    let place = |frame: Frame| frame.offset.0 as usize..frame.end().0 as usize;
    Frames::of(words).filter_map(move |frame| Some((place(frame), frame.op.entry()?)))
}

/// Each result id, with its instruction and the entry of that.
fn results(words: &[u32]) -> impl Iterator<Item = (u32, &[u32], &'static Entry)> {
    let defining = instructions(words).filter(|(_, entry)| entry.result != Sort::None);
    defining.filter_map(|(place, entry)| {
        Some((*words[place.clone()].get(usize::from(entry.leading))?, &words[place], entry))
    })
}

impl Renumbered {
    pub fn clear(&mut self) {
        self.words.clear();
        self.swaps.large.clear();
        self.swaps.free.clear();
    }

    /// Returns a bound on the new ids that are defined.
    #[cold]
    pub fn fill(&mut self, original: &[u32]) -> usize {
        self.swaps.choose(original);
        self.swaps.learn_meanings(original);
        self.words.extend(original);
        for (place, entry) in instructions(original) {
            let mut rewriter = Rewriter { copy: &mut self.words[place.clone()], swaps: &self.swaps };
            // Nothing reads the operands after a malformed one.
            let _ = walk(entry, &original[place], &self.swaps, &mut rewriter);
        }
        self.swaps.meanings.len()
    }

    /// The number that an id has in the original.
    pub fn written(&self, id: Id) -> u32 {
        self.swaps.partner(id.0)
    }
}

impl Swaps {
    fn choose(&mut self, words: &[u32]) {
        let defined = &mut self.large;
        defined.push(0);
        defined.extend(results(words).map(|(id, ..)| id));
        heap_sort(defined);
        defined.dedup();
        let bound = defined.len() as u32;
        self.free.extend((0..bound).filter(|id| defined.binary_search(id).is_err()));
        defined.retain(|&id| id >= bound);
        self.meanings.clear();
        self.meanings.resize(bound as usize, Meaning::Undefined);
    }

    fn learn_meanings(&mut self, words: &[u32]) {
        for (id, inst, entry) in results(words) {
            let word = |place: usize| inst.get(place).copied().unwrap_or(0);
            let meaning = match Op(word(0) as u16) {
                Op::TypeInt | Op::TypeFloat => Meaning::Literals(word(2).div_ceil(32)),
                Op::TypeVector | Op::TypeMatrix => Meaning::Literals(self.number_words(word(2)) as u32),
                Op::ExtInstImport => Meaning::Import(Text::at_start_of(inst.get(2..).unwrap_or_default()).ext_set()),
                _ => Meaning::Literals(if entry.leading == 2 { self.number_words(word(1)) as u32 } else { 1 }),
            };
            let new = self.partner(id) as usize;
            if let Some(unset @ Meaning::Undefined) = self.meanings.get_mut(new) {
                *unset = meaning;
            }
        }
    }

    /// The new id for an old one, and the other way round.
    fn partner(&self, id: u32) -> u32 {
        let across = |from: &[u32], to: &[u32]| to.get(from.binary_search(&id).ok()?).copied();
        across(&self.large, &self.free).or_else(|| across(&self.free, &self.large)).unwrap_or(id)
    }

    fn meaning(&self, old: u32) -> Option<Meaning> {
        self.meanings.get(self.partner(old) as usize).copied()
    }
}

impl Surroundings for Swaps {
    fn number_words(&self, typed: u32) -> usize {
        if let Some(Meaning::Literals(words @ 1..)) = self.meaning(typed) { words as usize } else { 1 }
    }

    fn ext_set(&self, import: u32) -> Option<ExtSet> {
        if let Some(Meaning::Import(set)) = self.meaning(import) { set } else { None }
    }
}

struct Rewriter<'a> {
    copy: &'a mut [u32],
    swaps: &'a Swaps,
}

impl Visitor for Rewriter<'_> {
    fn id(&mut self, _: &'static Operand, place: usize, word: u32) {
        self.copy[place] = self.swaps.partner(word);
    }

    fn literal(&mut self, operand: &'static Operand, place: usize, _: usize) {
        if operand.category == Category::ResultId {
            self.id(operand, place, self.copy[place]);
        }
    }
}
