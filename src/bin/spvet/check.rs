//! Checks one file and renders its report. This is the part that runs in parallel.

use std::io::{self, IsTerminal};
use std::path::Path;

use clap::ColorChoice;
use spvet::grammar::{Capability, Op};
use spvet::input::Input;
use spvet::output::{self, Located};
use spvet::{Options, Validator};

use crate::args::{Args, Format};
use crate::files::{self, Entry};
use crate::pool::Weighed;

/// What the command line means for each file.
pub struct Settings {
    pub format: Format,
    pub is_colored: bool,
    /// Whether a person is watching, who gets progress, a closing count and hints.
    pub is_watched: bool,
    options: Options,
    has_many_files: bool,
}

impl Settings {
    pub fn new(args: &Args) -> Self {
        let is_colored = match args.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        Self {
            format: args.format(),
            is_colored,
            is_watched: args.format() != Format::Classic && io::stderr().is_terminal(),
            options: args.options(),
            has_many_files: !matches!(&args.paths[..], [path] if !path.is_dir()),
        }
    }
}

/// A checked module, or why there is none.
pub type Outcome = Result<Verdict, String>;

#[derive(Default)]
pub struct Verdict {
    pub errors: usize,
    pub warnings: usize,
    pub is_shader: bool,
    /// The report in the chosen format, but for SARIF.
    pub text: String,
    /// The report for the SARIF log, which is written in order.
    pub located: Option<Box<Located>>,
}

impl Weighed for Outcome {
    fn bytes(&self) -> usize {
        const DIAGNOSTIC_BYTES: usize = 1024;
        let held = |verdict: &Verdict| {
            let diagnostics = verdict.located.as_ref().map_or(0, |located| located.report().diagnostics().len());
            verdict.text.len() + diagnostics * DIAGNOSTIC_BYTES
        };
        size_of::<Self>() + self.as_ref().map_or_else(String::len, held)
    }
}

/// The memory of one thread, kept from file to file.
#[derive(Default)]
pub struct Worker {
    validator: Validator,
    buffer: Vec<u8>,
}

impl Worker {
    pub fn check(&mut self, entry: Entry, settings: &Settings) -> Outcome {
        let (path, options) = (entry?, &settings.options);
        let bytes = files::read(&path, &mut self.buffer).map_err(|cause| files::unreadable(&path, &cause))?;
        let input = bytes.map_or_else(Input::too_large, |bytes| Input::new(bytes, options.target));
        let report = self.validator.validate_input(&input, options);
        let mut verdict = Verdict {
            errors: report.errors().count() + report.omitted_errors(),
            warnings: report.warnings().count() + report.omitted_warnings(),
            is_shader: settings.is_watched && input.words().is_some_and(is_shader),
            ..Verdict::default()
        };
        if report.diagnostics().is_empty() && settings.format != Format::Json {
            return Ok(verdict);
        }
        let located = self.validator.locate(name(&path, settings.format), &input, report);
        match settings.format {
            Format::Human if settings.is_colored => verdict.text = output::human_colored(&located),
            Format::Human => verdict.text = output::human(&located),
            Format::Short => verdict.text = output::short(&located),
            Format::Classic if settings.has_many_files => verdict.text = output::classic_with_path(&located),
            Format::Classic => verdict.text = output::classic(&located),
            Format::Json => verdict.text = output::json_located(&located) + "\n",
            Format::Sarif => verdict.located = Some(located.into()),
        }
        Ok(verdict)
    }
}

fn name(path: &Path, format: Format) -> String {
    let is_for_people = matches!(format, Format::Human | Format::Short);
    if is_for_people && path == Path::new(files::STANDARD_INPUT) {
        "<stdin>".into()
    } else {
        path.to_string_lossy().into()
    }
}

/// Whether the capabilities that a module starts with, after its five words of header, include Shader.
fn is_shader(words: &[u32]) -> bool {
    let pairs = words.get(5..).unwrap_or_default().as_chunks().0.iter();
    let mut capabilities =
        pairs.map_while(|&[head, value]| (Op(head as u16) == Op::Capability).then_some(Capability(value)));
    capabilities.any(|capability| capability == Capability::Shader || capability.implies(Capability::Shader))
}
