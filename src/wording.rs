//! Small pieces of English for messages.

use alloc::vec::Vec;
use core::fmt::{self, Display, Write};

/// "A, B or C".
pub fn any_of<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    listed(items, " or ")
}

/// "A, B and C".
pub fn all_of<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    listed(items, " and ")
}

fn listed<T: Display>(items: impl IntoIterator<Item = T> + Clone, last: &'static str) -> impl Display {
    fmt::from_fn(move |out| {
        let (mut items, mut first) = (items.clone().into_iter().peekable(), true);
        while let Some(item) = items.next() {
            let separator = if items.peek().is_some() { ", " } else { last };
            write!(out, "{}{item}", if core::mem::take(&mut first) { "" } else { separator })?;
        }
        Ok(())
    })
}

/// "1 member", "2 members".
pub fn count<N: Display + PartialEq + From<u8>>(number: N, noun: &str) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{number} {noun}{}", if number == N::from(1) { "" } else { "s" }))
}

/// "49,152".
pub fn thousands(number: i64) -> impl Display {
    fmt::from_fn(move |out| {
        let digits = number.unsigned_abs().checked_ilog10().unwrap_or(0);
        write!(out, "{}", number / 1000i64.pow(digits / 3))?;
        let group = |place| number.unsigned_abs() / 1000u64.pow(place) % 1000;
        (0..digits / 3).rev().try_for_each(|place| write!(out, ",{:03}", group(place)))
    })
}

/// The known name that `wanted` is most likely a slip for: the nearest, if at least half of the longer one is right.
pub fn nearest<'a>(wanted: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let candidates = known.into_iter().filter(|name| wanted.len() <= 2 * name.len());
    let distances = candidates.map(|name| (edit_distance(wanted.as_bytes(), name.as_bytes()), name));
    let near = distances.filter(|&(distance, name)| 2 * distance <= wanted.len().max(name.len()));
    near.min_by_key(|&(distance, _)| distance).map(|(_, name)| name)
}

/// Levenshtein's distance, without regard to letter case.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (place, letter) in from.iter().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], place + 1);
        for (column, other) in to.iter().enumerate() {
            let replaced = diagonal + usize::from(!letter.eq_ignore_ascii_case(other));
            diagonal = row[column + 1];
            row[column + 1] = replaced.min(diagonal + 1).min(row[column] + 1);
        }
    }
    row[to.len()]
}

/// The note for an opcode, enumerant, extension or instruction set that the grammar lacks.
pub fn may_be_newer() -> impl Display {
    use crate::grammar::{RELEASE, REVISION, VERSION};
    fmt::from_fn(|out| {
        write!(
            out,
            "spvet has the grammar of SPIR-V {VERSION} revision {REVISION} (headers {RELEASE}); the module may be newer"
        )
    })
}

/// Text from a module, with each character that could steer a terminal or reorder a line written as an escape.
pub fn inert(text: impl Display) -> impl Display {
    struct Escaper<'a, 'b>(&'a mut fmt::Formatter<'b>);

    impl Write for Escaper<'_, '_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|letter| {
                let reorders = matches!(letter, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
                if letter.is_control() || reorders { letter.escape_default().fmt(self.0) } else { self.0.write_char(letter) }
            })
        }
    }

    fmt::from_fn(move |out| write!(Escaper(out), "{text}"))
}
