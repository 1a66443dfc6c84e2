//! Files as people have them: binaries, hexadecimal text and assembly, told apart by content.
//!
//! ```
//! use spvet::input::Input;
//! use spvet::{Options, Validator};
//!
//! let options = Options::default();
//! let input = Input::new(b"OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450", options.target);
//! assert!(Validator::new().validate_input(&input, &options).is_valid());
//! ```

#[cfg(feature = "serde")]
mod device;
mod hex;
mod sniff;

use alloc::borrow::Cow;
use alloc::string::String;
use core::fmt;
use core::ops::Range;

use crate::grammar::MAGIC;
use crate::module::{Checked, IdNames, Module};
use crate::text::{self, Assembly};
use crate::validator::too_large;
use crate::{MAX_MODULE_BYTES, Options, Report, Target, Validator};
pub use sniff::decode_text;
use sniff::{Foreign, Kind};

/// The content of a file, decoded as far as it can be. What is no module is reported when it is validated.
pub struct Input<'a> {
    /// The text of assembly, or of hexadecimal input with a mistake.
    text: Cow<'a, str>,
    content: Result<Content<'a>, Refusal>,
}

enum Content<'a> {
    /// In the host's byte order.
    Words(Cow<'a, [u32]>),
    Assembly(Assembly),
}

/// Why there are no words.
enum Refusal {
    TooLarge,
    /// A binary of this many bytes, which are not whole words.
    Ragged(usize),
    Foreign(Foreign),
    Hex(Mistake),
    Assembly(Mistake),
}

/// What is wrong at a range of bytes of the text.
struct Mistake {
    message: String,
    span: Range<usize>,
}

impl<'a> Input<'a> {
    /// Decodes a file. Assembly without a `; Version:` header gets the newest version that `target` takes.
    pub fn new(bytes: &'a [u8], target: Target) -> Self {
        if bytes.len() > MAX_MODULE_BYTES {
            return Self::too_large();
        }
        let (text, content) = match sniff::kind(bytes) {
            Kind::Binary => (Cow::default(), words(bytes).map(Content::Words)),
            Kind::Foreign(foreign) => (Cow::default(), Err(Refusal::Foreign(foreign))),
            Kind::Hex => {
                let text = decode_text(bytes);
                match hex::parse(&text) {
                    Ok(bytes) => (Cow::default(), words(&bytes).map(|words| Content::Words(words.into_owned().into()))),
                    Err(mistake) => (text, Err(Refusal::Hex(mistake))),
                }
            }
            Kind::Assembly => {
                let text = decode_text(bytes);
                let assembly = text::assemble(&text, target)
                    .map_err(|error| Refusal::Assembly(Mistake { message: error.message, span: error.span }));
                (text, assembly.map(Content::Assembly))
            }
        };
        Self { text, content }
    }

    /// Stands for a file of more than [`MAX_MODULE_BYTES`], which need not be read.
    pub fn too_large() -> Self {
        Self { text: Cow::default(), content: Err(Refusal::TooLarge) }
    }

    /// How many bytes decide what a file is. The number may change between releases.
    pub const HEAD_BYTES: usize = 1 << 16;

    /// Whether a file that starts with these [`HEAD_BYTES`](Self::HEAD_BYTES) is worth reading on. If it is not,
    /// they get the same report as the whole file.
    pub fn may_be_module(head: &[u8]) -> bool {
        !matches!(sniff::kind(head), Kind::Foreign(_))
    }

    /// The module in the host's byte order, if the file holds one.
    pub fn words(&self) -> Option<&[u32]> {
        match self.content.as_ref().ok()? {
            Content::Words(words) => Some(words),
            Content::Assembly(assembly) => Some(assembly.words()),
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn assembly(&self) -> Option<&Assembly> {
        if let Ok(Content::Assembly(assembly)) = &self.content { Some(assembly) } else { None }
    }

    pub(crate) fn names(&self) -> Option<&dyn IdNames> {
        self.assembly().map(|assembly| assembly as &dyn IdNames)
    }

    /// Where the text stopped making sense, if it did.
    pub(crate) fn mistake(&self) -> Option<Range<usize>> {
        match &self.content {
            Err(Refusal::Hex(mistake) | Refusal::Assembly(mistake)) => Some(mistake.span.clone()),
            _ => None,
        }
    }
}

fn words(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Refusal> {
    let (chunks, []) = bytes.as_chunks() else { return Err(Refusal::Ragged(bytes.len())) };
    // Spares the command a copy of each file. The library alone does not take a dependency for that.
    #[cfg(feature = "cli")]
    if let Ok(words @ [MAGIC, ..]) = bytemuck::try_cast_slice(bytes) {
        return Ok(Cow::Borrowed(words));
    }
    let chunks = chunks.iter().copied();
    let is_big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
    Ok(if is_big_endian { chunks.map(u32::from_be_bytes).collect() } else { chunks.map(u32::from_le_bytes).collect() })
}

impl Refusal {
    fn report(&self, module: &Module) -> Checked {
        let inert = crate::wording::inert;
        match self {
            Self::TooLarge => too_large(module),
            Self::Ragged(length) => {
                fault!("header", module, "the module is truncated or padded: its {length} bytes are not whole words")
                    .help("copy the file again, in binary mode")
                    .emit()
            }
            Self::Foreign(Foreign { what, help }) => {
                fault!("not-spirv", module, "this is not SPIR-V: it {what}").help(help).emit()
            }
            Self::Hex(mistake) => fault!("hex-syntax", module, "{}", inert(&mistake.message)).emit(),
            Self::Assembly(mistake) => fault!("assembly-syntax", module, "{}", inert(&mistake.message)).emit(),
        }
    }
}

impl Validator {
    /// Validates the content of a file. Messages name the ids of assembly as its text does.
    pub fn validate_input(&mut self, input: &Input, options: &Options) -> Report {
        match &input.content {
            Ok(_) => self.validate_named(input.words().unwrap_or_default(), options, input.names()),
            Err(refusal) => self.refuse(options, |module| refusal.report(module)),
        }
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Input").field("words", &self.words().map(<[u32]>::len)).finish_non_exhaustive()
    }
}
