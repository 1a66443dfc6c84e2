//! Stand-ins for references in the static tables. A table without references lies in read-only pages, which a process
//! need not write before it starts.

use core::fmt;
use core::marker::PhantomData;

/// A type whose static values all lie in one array.
pub trait Pooled: Sized + 'static {
    fn pool() -> &'static [Self];
}

/// Gives a type the pool that the build step has filled under this name.
macro_rules! pooled {
    ($item:ty, $name:literal) => {
        impl crate::grammar::Pooled for $item {
            #[inline]
            fn pool() -> &'static [Self] {
                static POOL: &[$item] = &generated!(pool $name);
                POOL
            }
        }
    };
}

pooled!(u32, "numbers");

/// A `&'static [T]`.
pub struct List<T> {
    start: u16,
    length: u16,
    items: PhantomData<T>,
}

impl<T: Pooled> List<T> {
    pub const fn new(start: u16, end: u16) -> Self {
        Self { start, length: end - start, items: PhantomData }
    }

    #[inline]
    pub fn get(self) -> &'static [T] {
        &T::pool()[self.start.into()..usize::from(self.start) + usize::from(self.length)]
    }

    /// The same in constant code, which must be given the pool.
    pub const fn within(self, pool: &'static [T]) -> &'static [T] {
        pool.split_at(self.start as usize).1.split_at(self.length as usize).0
    }

    #[inline]
    pub fn iter(self) -> core::slice::Iter<'static, T> {
        self.get().iter()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

impl<T: Pooled> IntoIterator for List<T> {
    type Item = &'static T;
    type IntoIter = core::slice::Iter<'static, T>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T: Pooled + fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.get().fmt(out)
    }
}

/// A `&'static str`: its start in the low bits, and its length in the rest.
#[derive(Clone, Copy)]
pub struct Str(u32);

impl Str {
    const START_BITS: u32 = 20;

    pub const fn new(start: u32, length: u32) -> Self {
        assert!(start >> Self::START_BITS == 0, "the tables have more than 1 MiB of text");
        assert!(length >> (u32::BITS - Self::START_BITS) == 0, "a text of the tables has 4 KiB or more");
        Self(length << Self::START_BITS | start)
    }

    #[inline]
    pub fn get(self) -> &'static str {
        static TEXT: &str = generated!("text");
        let (start, length) = (self.0 as usize % (1 << Self::START_BITS), self.0 as usize >> Self::START_BITS);
        TEXT.get(start..start + length).unwrap_or_default()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 >> Self::START_BITS == 0
    }
}

impl fmt::Display for Str {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.get())
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self.get(), out)
    }
}
