//! Bit sets of enumerants, sized by the grammar.

use core::fmt;
use core::marker::PhantomData;

use super::generated::EXTENSION_COUNT;
use super::{Capability, ExecutionModel, Extension, StorageClass};

/// An enumeration whose members are numbered from 0 without gaps.
pub(crate) trait Member: Copy {
    const COUNT: usize;

    /// At least `COUNT` for a value that the grammar lacks.
    fn place(self) -> usize;

    fn at(place: usize) -> Self;
}

/// By value, its place in `values`.
pub(super) const fn places<const LIMIT: usize>(values: &[u32]) -> [u16; LIMIT] {
    let (mut places, mut place) = ([u16::MAX; LIMIT], 0);
    while place < values.len() {
        places[values[place] as usize] = place as u16;
        place += 1;
    }
    places
}

impl Member for Extension {
    const COUNT: usize = EXTENSION_COUNT;

    #[inline]
    fn place(self) -> usize {
        self.0.into()
    }

    fn at(place: usize) -> Self {
        Self(place as u16)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct EnumSet<T, const WORDS: usize>([u64; WORDS], PhantomData<T>);

pub(crate) type Capabilities = EnumSet<Capability, { Capability::COUNT.div_ceil(64) }>;
pub(crate) type Extensions = EnumSet<Extension, { Extension::COUNT.div_ceil(64) }>;
pub(crate) type Models = EnumSet<ExecutionModel, { ExecutionModel::COUNT.div_ceil(64) }>;
pub(crate) type StorageClasses = EnumSet<StorageClass, { StorageClass::COUNT.div_ceil(64) }>;

impl<T: Member, const WORDS: usize> EnumSet<T, WORDS> {
    pub const fn from_bits(words: [u64; WORDS]) -> Self {
        Self(words, PhantomData)
    }

    #[inline(always)]
    pub fn contains(&self, member: T) -> bool {
        let place = member.place();
        self.0.get(place / 64).is_some_and(|word| word >> (place % 64) & 1 != 0)
    }

    /// A bit for each of the first 64 enumerants, among which are the commonest.
    #[inline(always)]
    pub const fn core_bits(&self) -> u64 {
        self.0[0]
    }

    #[inline]
    pub fn insert(&mut self, member: T) {
        let place = member.place();
        if let Some(word) = self.0.get_mut(place / 64) {
            *word |= 1 << (place % 64);
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::from_bits(core::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self::from_bits(core::array::from_fn(|word| self.0[word] & !other.0[word]))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0 == [0; WORDS]
    }

    pub fn iter(self) -> impl Iterator<Item = T> + Clone {
        self.0.into_iter().enumerate().flat_map(|(index, word)| {
            let rests = core::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests.take_while(|&rest| rest != 0).map(move |rest| T::at(index * 64 + rest.trailing_zeros() as usize))
        })
    }
}

impl<T: Member, const WORDS: usize> Default for EnumSet<T, WORDS> {
    fn default() -> Self {
        Self::from_bits([0; WORDS])
    }
}

/// Reads "A, B or C".
impl<T: Member + fmt::Display, const WORDS: usize> fmt::Display for EnumSet<T, WORDS> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        crate::wording::any_of(self.iter()).fmt(out)
    }
}
