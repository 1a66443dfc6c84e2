//! Errors in the form of the `spirv-tools` crate.

use alloc::string::String;
use core::fmt;

use crate::report::ErrorClass;

/// Why a module was rejected.
#[derive(Debug, PartialEq)]
pub struct Error {
    /// The class of the first error.
    pub inner: SpirvResult,
    /// What is wrong.
    pub diagnostic: Option<Diagnostic>,
}

/// The first error of a module, with the others as notes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diagnostic {
    /// Always 0: the input is not text.
    pub line: usize,
    /// Always 0.
    pub column: usize,
    /// Counts the module's instructions from 1; 0 for the whole module.
    pub index: usize,
    /// What is wrong, after its `[VUID]` if it has one.
    pub message: String,
    /// The further errors, one a line.
    pub notes: String,
    /// Always false.
    pub is_text: bool,
}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self { message, ..Self::default() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some(Diagnostic { line, column, message, notes, .. }) = &self.diagnostic else {
            return self.inner.fmt(out);
        };
        write!(out, "error:{line}:{column} - {message}{}{notes}", if notes.is_empty() { "" } else { "\n" })
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        Some(&self.inner)
    }
}

macro_rules! results {
    ($($variant:ident = $code:literal $text:literal,)*) => {
        /// The result codes of `libspirv.h`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(i32)]
        pub enum SpirvResult {
            $(#[doc = $text] $variant = $code,)*
        }

        impl fmt::Display for SpirvResult {
            fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
                out.write_str(match self { $(Self::$variant => $text,)* })
            }
        }
    };
}

results! {
    Success = 0 "success",
    Unsupported = 1 "not supported",
    EndOfStream = 2 "the input ended",
    Warning = 3 "a warning",
    FailedMatch = 4 "no match",
    RequestedTermination = 5 "stopped on request",
    InternalError = -1 "an internal fault",
    OutOfMemory = -2 "no memory left",
    InvalidPointer = -3 "a null pointer",
    InvalidBinary = -4 "words that cannot be decoded",
    InvalidText = -5 "text that cannot be assembled",
    InvalidTable = -6 "an unusable environment",
    InvalidValue = -7 "a value out of range",
    InvalidDiagnostic = -8 "a missing diagnostic",
    InvalidLookup = -9 "an unknown name",
    InvalidId = -10 "a wrong id",
    InvalidCfg = -11 "wrong control flow",
    InvalidLayout = -12 "a misplaced instruction",
    InvalidCapability = -13 "a missing or forbidden capability",
    InvalidData = -14 "wrong operands",
    MissingExtension = -15 "a missing extension",
    WrongVersion = -16 "the wrong SPIR-V version",
}

impl core::error::Error for SpirvResult {}

impl From<ErrorClass> for SpirvResult {
    fn from(class: ErrorClass) -> Self {
        match class {
            ErrorClass::Binary => Self::InvalidBinary,
            ErrorClass::Id => Self::InvalidId,
            ErrorClass::Cfg => Self::InvalidCfg,
            ErrorClass::Layout => Self::InvalidLayout,
            ErrorClass::Capability => Self::InvalidCapability,
            ErrorClass::Extension => Self::MissingExtension,
            ErrorClass::Version => Self::WrongVersion,
            ErrorClass::Data => Self::InvalidData,
        }
    }
}
