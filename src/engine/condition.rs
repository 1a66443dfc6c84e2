//! The conditions of the rule files: facts about the whole module and its target.

use core::fmt;

use crate::grammar::Str;
use crate::module::Module;
use crate::report::Finding;

include!(generated!(path "conditions"));
include!(generated!(path "exported_conditions"));

/// Displays as a noun phrase that can follow "needs".
#[derive(Clone, Copy, PartialEq)]
pub struct Condition(pub u16);

struct Wording {
    words: Str,
    /// " in Vulkan", if it is limited to an API.
    place: Str,
    help: Str,
}

impl Condition {
    pub const ALWAYS: Self = Self(u16::MAX);

    #[inline]
    pub fn holds(self, module: &Module) -> bool {
        self == Self::ALWAYS || test(self.0, module)
    }

    fn text(self, field: fn(&Wording) -> Str) -> &'static str {
        WORDINGS.get(usize::from(self.0)).map_or("", |wording| field(wording).get())
    }

    /// " in Vulkan" for one that is limited to an API, and otherwise nothing.
    pub fn place(self) -> &'static str {
        self.text(|wording| wording.place)
    }

    /// ", given ...,", or nothing for the one that always holds.
    pub fn aside(self) -> impl fmt::Display {
        fmt::from_fn(move |out| if self == Self::ALWAYS { Ok(()) } else { write!(out, ", given {self},") })
    }

    /// Says how a module comes to meet it, where that is plain.
    pub fn advise(self, fault: Finding) -> Finding {
        match self.text(|wording| wording.help) {
            "" => fault,
            help => fault.help(help),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.text(|wording| wording.words))
    }
}
