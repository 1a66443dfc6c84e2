//! Bit sets of enumerants, sized by the grammar.

use core::fmt;
use core::marker::PhantomData;

/// An enumeration whose members are numbered from 0 without gaps.
pub trait Member: Copy {
    const COUNT: usize;

    /// At least `COUNT` for a value that the grammar lacks.
    fn place(self) -> usize;

    fn at(place: usize) -> Self;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct EnumSet<T, const WORDS: usize>([u64; WORDS], PhantomData<T>);

impl<T, const WORDS: usize> EnumSet<T, WORDS> {
    pub const fn from_bits(words: [u64; WORDS]) -> Self {
        Self(words, PhantomData)
    }

    #[inline]
    pub const fn has_place(&self, place: usize) -> bool {
        place / 64 < WORDS && self.0[place / 64] >> (place % 64) & 1 != 0
    }
}

impl<T: Member, const WORDS: usize> EnumSet<T, WORDS> {
    pub fn of(member: T) -> Self {
        let mut set = Self::default();
        set.insert(member);
        set
    }

    #[inline]
    pub fn contains(&self, member: T) -> bool {
        self.has_place(member.place())
    }

    /// A bit for each of the first 64 enumerants, among which are the commonest.
    #[inline]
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

    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        self.without(self.without(other))
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.without(other).is_empty()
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
