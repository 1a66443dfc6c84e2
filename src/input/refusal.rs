//! Why a file yields no module, and the diagnostic for each cause.

use core::ops::Range;

use super::binary::Damage;
use super::hex::Mistake;
use super::sniff::{Foreign, REENCODED};
use crate::module::Module;
use crate::report::Checked;
use crate::text::AssemblyError;
use crate::validator::too_large;
use crate::wording::{inert, may_be_newer};

pub enum Refusal {
    TooLarge,
    /// A binary of this many bytes, which are not whole words.
    Ragged(usize),
    Damaged(Damage),
    Foreign(Foreign),
    Hex(Mistake),
    Assembly(AssemblyError),
}

impl Refusal {
    /// Where the text stopped making sense, if it did.
    pub fn span(&self) -> Option<Range<usize>> {
        match self {
            Self::Hex(Mistake { span, .. }) | Self::Assembly(AssemblyError { span, .. }) => Some(span.clone()),
            _ => None,
        }
    }

    pub fn report(&self, module: &Module) -> Checked {
        match self {
            Self::TooLarge => too_large(module),
            Self::Ragged(length) => {
                fault!("header", module, "the module is truncated or padded: its {length} bytes are not whole words")
                    .help("copy the file again, in binary mode")
                    .emit()
            }
            Self::Damaged(Damage::SecondModule(offset)) => {
                fault!("word-count", module, "a second module starts at byte {offset}, but a binary holds only one")
                    .help("write each module to a file of its own, or join them with `spirv-link`")
                    .emit()
            }
            Self::Damaged(Damage::TextMode) => {
                fault!("header", module, "the module was written in text mode, which turned each byte 0A into 0D 0A")
                    .help("write and copy it in binary mode; for Git, put `*.spv binary` in `.gitattributes`")
                    .emit()
            }
            Self::Damaged(Damage::Reencoded) => Self::Foreign(REENCODED).report(module),
            Self::Foreign(Foreign { what, help, inner_module: None }) => {
                fault!("not-spirv", module, "this is not SPIR-V: it {what}").help(help).emit()
            }
            Self::Foreign(Foreign { what, inner_module: Some(offset), .. }) => {
                fault!("not-spirv", module, "this is not SPIR-V: it {what}, but holds a module at byte {offset}")
                    .help("extract the module, without the bytes before and after it")
                    .emit()
            }
            Self::Hex(mistake) => fault!("hex-syntax", module, "{}", inert(&mistake.message)).emit(),
            Self::Assembly(error) if error.may_be_newer => {
                fault!("assembly-syntax", module, "{}", inert(&error.message)).note(may_be_newer()).emit()
            }
            Self::Assembly(error) => fault!("assembly-syntax", module, "{}", inert(&error.message)).emit(),
        }
    }
}
