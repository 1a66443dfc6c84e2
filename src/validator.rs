//! The way in: validates words or bytes.

use alloc::vec::Vec;
use core::fmt;

use crate::engine::{Method, Question, driver::Driver};
use crate::grammar::MAGIC;
use crate::limits::MAX_MODULE_BYTES;
use crate::module::{IdNames, Module, Tables};
use crate::options::Options;
use crate::report::{Checked, Findings, Report};
use crate::rules::binary::header;
use crate::specialize::Specializer;

/// Validates a module given as words, in either byte order.
///
/// ```
/// let report = spvet::validate(&[0x0723_0203, 0x0001_0000, 0, 1, 0], &spvet::Options::default());
/// assert!(!report.is_valid(), "a module needs an OpMemoryModel");
/// ```
pub fn validate(words: &[u32], options: &Options) -> Report {
    Validator::new().validate(words, options)
}

/// Validates a module given as the bytes of a `.spv` file, in either byte order.
pub fn validate_bytes(bytes: &[u8], options: &Options) -> Report {
    Validator::new().validate_bytes(bytes, options)
}

/// Keeps its working memory between modules. Once that has grown, a module without diagnostics allocates nothing.
#[derive(Default)]
pub struct Validator {
    tables: Tables,
    findings: Findings,
    driver: Driver,
    specializer: Specializer,
    pub(crate) question: Question,
    /// The module in the host's byte order, where the caller's is not.
    words: Vec<u32>,
}

impl Validator {
    /// A validator that has allocated nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Validates a module given as words, in either byte order.
    pub fn validate(&mut self, words: &[u32], options: &Options) -> Report {
        if words.first() == Some(&MAGIC.swap_bytes()) && size_of_val(words) <= MAX_MODULE_BYTES {
            return self.validate_copy(words.iter().map(|word| word.swap_bytes()), options);
        }
        self.validate_named(words, options, None)
    }

    /// Validates a module given as the bytes of a `.spv` file, in either byte order.
    pub fn validate_bytes(&mut self, bytes: &[u8], options: &Options) -> Report {
        let (words, rest) = bytes.as_chunks();
        if bytes.len() > MAX_MODULE_BYTES {
            self.refuse(options, too_large)
        } else if !rest.is_empty() {
            let length = bytes.len();
            self.refuse(options, |module| {
                fault!(
                    "header",
                    module,
                    "the module is truncated or padded: its {length} bytes are not whole 4-byte words"
                )
                .emit()
            })
        } else if words.first() == Some(&MAGIC.to_be_bytes()) {
            self.validate_copy(words.iter().map(|&word| u32::from_be_bytes(word)), options)
        } else {
            self.validate_copy(words.iter().map(|&word| u32::from_le_bytes(word)), options)
        }
    }

    fn validate_copy(&mut self, words: impl Iterator<Item = u32>, options: &Options) -> Report {
        let mut copy = core::mem::take(&mut self.words);
        copy.clear();
        copy.extend(words);
        let report = self.validate_named(&copy, options, None);
        self.words = copy;
        report
    }

    /// `words` are in the host's byte order.
    pub(crate) fn validate_named(&mut self, words: &[u32], options: &Options, names: Option<&dyn IdNames>) -> Report {
        if size_of_val(words) > MAX_MODULE_BYTES {
            return self.refuse(options, too_large);
        }
        let options = &*options.for_module(words);
        let Some(specialization) = &options.specialization else { return self.check(words, options, names, true) };
        // A device gets the specialized module, or the module as it is if that cannot be made.
        let mut report = self.check(words, options, names, false);
        if report.is_valid() {
            let mut specializer = core::mem::take(&mut self.specializer);
            specializer.rewrite(&Module::new(words, options, &self.tables, &self.findings, names), specialization);
            let of_values = self.findings.take_report(words);
            if of_values.is_valid() {
                let news = specializer.news(&report, self.check(&specializer.words, options, names, true));
                report.extend(news, options.error_limit);
            } else if self.question.is_asked() {
                report = self.check(words, options, names, true);
            }
            report.extend(of_values, options.error_limit);
            self.specializer = specializer;
        } else if self.question.is_asked() {
            report = self.check(words, options, names, true);
        }
        report
    }

    /// `asks` says whether this pass answers the question about devices.
    fn check(&mut self, words: &[u32], options: &Options, names: Option<&dyn IdNames>, asks: bool) -> Report {
        let report = self.check_by(Method::Quick, words, options, names, asks);
        if cfg!(feature = "self-check") {
            assert_eq!(
                report,
                self.check_by(Method::General, words, options, names, asks),
                "a fast path has changed the report"
            );
        }
        report
    }

    fn check_by(
        &mut self,
        method: Method,
        words: &[u32],
        options: &Options,
        names: Option<&dyn IdNames>,
        asks: bool,
    ) -> Report {
        let framing = self.tables.index(words);
        let module = Module::new(words, options, &self.tables, &self.findings, names);
        if header::check(&module).is_ok() {
            match framing {
                Ok(()) => self.driver.check(&module, method, asks.then(|| self.question.start()).flatten()),
                Err(fault) => _ = header::misframed(&module, fault),
            }
        }
        self.findings.take_report(words)
    }

    /// The report of input that never became words, with the one finding that `fault` emits.
    pub(crate) fn refuse(&mut self, options: &Options, fault: impl FnOnce(&Module) -> Checked) -> Report {
        let _ = self.tables.index(&[]);
        let _ = fault(&Module::new(&[], options, &self.tables, &self.findings, None));
        self.findings.take_report(&[])
    }

    /// Lets `look` see the index of a module in the host's byte order, as far as it is framed. Nothing is checked.
    pub(crate) fn inspect<T>(
        &mut self,
        words: &[u32],
        options: &Options,
        names: Option<&dyn IdNames>,
        look: impl FnOnce(&Module) -> T,
    ) -> T {
        let _ = self.tables.index(words);
        look(&Module::new(words, options, &self.tables, &Findings::default(), names))
    }
}

pub(crate) fn too_large(module: &Module) -> Checked {
    fault!("module-size", module, "the input is larger than the limit of {} MiB", MAX_MODULE_BYTES >> 20).emit()
}

impl fmt::Debug for Validator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Validator").finish_non_exhaustive()
    }
}
