//! A whole module as the text that a report's lines count.

use alloc::string::String;

use crate::input::Input;
use crate::{Options, Validator, text};

impl Validator {
    /// The text that the [lines](super::Excerpt::line) of a report count, for showing findings in place.
    ///
    /// For assembly that is the text itself. For a binary it is a line for each instruction, with the names that
    /// messages use; it is for reading, and only [`disassemble`](text::disassemble) gives text that assembles.
    pub fn listing(&mut self, input: &Input) -> String {
        match input.words().filter(|_| input.text().is_empty()) {
            Some(words) => self.inspect(words, &Options::default(), None, |module| {
                module.insts().map(|inst| text::whole_line(inst) + "\n").collect()
            }),
            None => input.text().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn a_binary_has_one_whole_line_for_each_instruction() {
        let members = " %1".repeat(20);
        let source = format!("OpName %1 \"two\nlines\"\n%1 = OpTypeBool\n%2 = OpTypeStruct{members}");
        let (target, mut validator) = (Options::default().target, Validator::new());
        assert_eq!(validator.listing(&Input::new(source.as_bytes(), target)), source);

        let words = text::assemble(&source, target).unwrap().into_words();
        let bytes: Vec<u8> = words.into_iter().flat_map(u32::to_le_bytes).collect();
        let listing = validator.listing(&Input::new(&bytes, target));
        assert_eq!(listing.lines().map(|line| line.matches("%two").count()).collect::<Vec<_>>(), [1, 1, 20]);
    }
}
