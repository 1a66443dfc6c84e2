//! Files as people have them: binaries, hexadecimal text, C headers and assembly, told apart by content.
//!
//! ```
//! use spvet::input::Input;
//! use spvet::{Options, Validator};
//!
//! let options = Options::default();
//! let input = Input::new(b"OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450", options.target);
//! assert!(Validator::new().validate_input(&input, &options).is_valid());
//! ```

mod arrays;
mod binary;
mod device;
mod hex;
mod refusal;
mod sniff;
mod tokens;

use alloc::borrow::Cow;
use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use crate::limits::MAX_MODULE_BYTES;
use crate::module::IdNames;
use crate::options::Options;
use crate::report::Report;
use crate::target::Target;
use crate::text::{self, Assembly};
use crate::validator::Validator;
use crate::wording::inert;
use hex::Mistake;
use refusal::Refusal;
use sniff::Kind;
pub use sniff::decode_text;

/// A module of a file, decoded as far as it can be. What is no module is reported when it is validated.
pub struct Input<'a> {
    name: Option<String>,
    /// The bytes of a binary file.
    binary: &'a [u8],
    /// The text of assembly, or of hexadecimal input with a mistake.
    text: Cow<'a, str>,
    content: Result<Content<'a>, Refusal>,
}

enum Content<'a> {
    /// In the host's byte order.
    Words(Cow<'a, [u32]>),
    Assembly(Assembly),
}

impl<'a> Input<'a> {
    /// Decodes a file that holds one module. Assembly without a `; Version:` header gets the newest version that
    /// `target` takes.
    pub fn new(bytes: &'a [u8], target: Target) -> Self {
        Self::decode(bytes, target).unwrap_or_else(|text| {
            let second = arrays::find(&text).nth(1).and_then(|array| array.first_number());
            match second.map(|token| Mistake::at(token, "starts a second array, where one module is expected")) {
                Some(mistake) => Self { text, ..Self::of(Err(Refusal::Hex(mistake))) },
                None => Self::of_arrays(text).pop().unwrap_or_else(|| Self::of(Err(Refusal::Ragged(0)))),
            }
        })
    }

    /// Decodes each module of a file, and yields at least one input.
    ///
    /// Only a C or C++ header holds several, and then each has a [`name`](Self::name). An array with a mistake in its
    /// numbers is the last.
    ///
    /// ```
    /// use spvet::{Target, input::Input};
    ///
    /// let header = b"uint32_t vert[] = {0x07230203, 0x10000}; uint8_t frag[] = {3, 2, 35, 7};";
    /// let inputs: Vec<_> = Input::split(header, Target::default()).collect();
    /// assert_eq!(inputs.iter().map(Input::name).collect::<Vec<_>>(), [Some("vert"), Some("frag")]);
    /// ```
    pub fn split(bytes: &'a [u8], target: Target) -> impl Iterator<Item = Self> {
        let (only, arrays) = match Self::decode(bytes, target) {
            Ok(input) => (Some(input), Vec::new()),
            Err(text) => (None, Self::of_arrays(text)),
        };
        only.into_iter().chain(arrays)
    }

    /// A module that is already words, in either byte order. They are never read as text.
    pub fn from_words(words: &'a [u32]) -> Self {
        if size_of_val(words) > MAX_MODULE_BYTES {
            return Self::too_large();
        }
        Self::of(Ok(Content::Words(crate::module::in_host_order(words))))
    }

    /// The name of its array, such as `shaders::blur`, if the file holds several modules.
    ///
    /// Names are unique in a file: one that occurs again ends in `#2`, `#3` and so on. Control characters are escaped.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Stands for a file of more than [`MAX_MODULE_BYTES`], which need not be read.
    pub fn too_large() -> Self {
        Self::of(Err(Refusal::TooLarge))
    }

    fn of(content: Result<Content<'a>, Refusal>) -> Self {
        Self { name: None, binary: &[], text: Cow::default(), content }
    }

    /// The one input of a file, or else its text, which has arrays.
    fn decode(bytes: &'a [u8], target: Target) -> Result<Self, Cow<'a, str>> {
        if bytes.len() > MAX_MODULE_BYTES {
            return Ok(Self::too_large());
        }
        match sniff::kind(bytes) {
            Kind::Binary => Ok(Self { binary: bytes, ..Self::of(words(bytes).map(Content::Words)) }),
            Kind::Foreign(foreign) => Ok(Self::of(Err(Refusal::Foreign(foreign)))),
            kind @ (Kind::Arrays | Kind::Assembly) => {
                let text = decode_text(bytes);
                // A head that is cut short may seem to have an array that the whole text lacks.
                if matches!(kind, Kind::Arrays) && arrays::find(&text).next().is_some() {
                    return Err(text);
                }
                let content = text::assemble(&text, target).map(Content::Assembly).map_err(Refusal::Assembly);
                Ok(Self { text, ..Self::of(content) })
            }
        }
    }

    fn of_arrays(text: Cow<'a, str>) -> Vec<Self> {
        let (mut inputs, mut uses) = (Vec::new(), BTreeMap::new());
        let has_several = arrays::find(&text).nth(1).is_some();
        for array in arrays::find(&text) {
            let count = *uses.entry(array.name.clone()).and_modify(|count| *count += 1).or_insert(1usize);
            let name = match inert(&array.name) {
                name if count == 1 && !array.name.is_empty() => name.to_string(),
                name => format!("{name}#{count}"),
            };
            let bytes = array.bytes().map_err(Refusal::Hex);
            let has_mistake = bytes.is_err();
            let content = bytes.and_then(|bytes| Ok(Content::Words(words(&bytes)?.into_owned().into())));
            inputs.push(Self { name: has_several.then_some(name), ..Self::of(content) });
            if has_mistake {
                break;
            }
        }
        if let Some(mistaken) = inputs.last_mut().filter(|last| last.mistake().is_some()) {
            mistaken.text = text;
        }
        inputs
    }

    /// How many bytes decide whether a file may hold a module. The number may change between releases.
    pub const HEAD_BYTES: usize = sniff::HEAD_BYTES;

    /// Whether a file that starts with these [`HEAD_BYTES`](Self::HEAD_BYTES) is worth reading on. If it is not,
    /// they get the same report as the whole file.
    pub fn may_be_module(head: &[u8]) -> bool {
        !matches!(sniff::kind(head), Kind::Foreign(_)) || sniff::may_be_c(&decode_text(head))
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
        self.content.as_ref().err()?.span()
    }
}

fn words(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Refusal> {
    binary::words(bytes).ok_or(Refusal::Ragged(bytes.len()))
}

impl Validator {
    /// Validates the content of a file. Messages name the ids of assembly as its text does.
    pub fn validate_input(&mut self, input: &Input, options: &Options) -> Report {
        let report = match &input.content {
            Ok(_) => self.validate_named(input.words().unwrap_or_default(), options, input.names()),
            Err(refusal) => self.refuse(options, |module| refusal.report(module)),
        };
        // Damage always makes a binary invalid, so a valid one does not pay for the search.
        let damage = if report.is_valid() { None } else { binary::damage(input.binary) };
        damage.map_or(report, |damage| self.refuse(options, |module| Refusal::Damaged(damage).report(module)))
    }
}

impl fmt::Debug for Input<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Input").field("words", &self.words().map(<[u32]>::len)).finish_non_exhaustive()
    }
}
