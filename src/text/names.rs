//! Gives each `%name` its id. A name that is a number keeps it, and the others fill the gaps in order.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::assembly::Assembly;
use super::lexer::Lexer;
use crate::module::Id;
use crate::sorted::heap_sort;

pub struct Names<'t> {
    named: BTreeMap<&'t str, Id>,
    /// The numbers that the text uses as names, sorted.
    numbers: Vec<u32>,
    /// A larger number is only a name, as `spirv-as` takes all of them.
    number_limit: u32,
    last: u32,
}

impl<'t> Names<'t> {
    pub fn new(text: &'t str, stated_bound: u32) -> Self {
        let number_limit = stated_bound.max(crate::Limits::default().id_bound);
        let mut names = Self { named: BTreeMap::new(), numbers: Vec::new(), number_limit, last: 0 };
        names.numbers = Lexer::new(text).filter_map(|token| names.number(token.id_name()?)).collect();
        heap_sort(&mut names.numbers);
        names.numbers.dedup();
        names
    }

    fn number(&self, name: &str) -> Option<u32> {
        name.parse().ok().filter(|&number| number < self.number_limit && !name.starts_with(['0', '+']))
    }

    /// Notes the name of a new id in `assembly`.
    pub fn id(&mut self, name: &'t str, assembly: &mut Assembly) -> Id {
        if let Some(number) = self.number(name) {
            return Id(number);
        }
        *self.named.entry(name).or_insert_with(|| {
            self.last += 1;
            while self.numbers.binary_search(&self.last).is_ok() {
                self.last += 1;
            }
            let start = assembly.name_text.len() as u32;
            assembly.name_text.push_str(name);
            assembly.names.push((Id(self.last), start..assembly.name_text.len() as u32));
            Id(self.last)
        })
    }

    pub fn bound(&self) -> u32 {
        self.last.max(self.numbers.last().copied().unwrap_or(0)) + 1
    }
}
