//! Checks files and renders their reports. This is the part that runs in parallel.

use std::io::{self, IsTerminal};
use std::mem::take;
use std::ops::Range;
use std::path::Path;

use clap::ColorChoice;
use serde_json::json;
use spvet::grammar::{Capability, Op};
use spvet::input::Input;
use spvet::output::{self, Located};
use spvet::requirements::{Device, Requirements};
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
    lists_requirements: bool,
    draws_graph: bool,
    device: Option<Device>,
}

impl Settings {
    pub fn new(args: &Args) -> Result<Self, String> {
        if let Some(path) = args.graph.as_ref().filter(|graph| args.paths.contains(graph)) {
            return Err(format!("--graph would overwrite the module `{}`", files::plain(path)));
        }
        let is_colored = match args.color {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        let mut options = Options::default();
        args.flags.apply(&mut options).map_err(|error| error.to_string())?;
        if args.format() == Format::Classic {
            options.error_limit = 1;
        }
        Ok(Self {
            format: args.format(),
            is_colored,
            is_watched: args.format() != Format::Classic && io::stderr().is_terminal(),
            options,
            has_many_files: !matches!(&args.paths[..], [path] if !path.is_dir()),
            lists_requirements: args.requirements,
            draws_graph: args.graph.is_some(),
            device: args.device.as_ref().map(|path| files::read_device(path, args.profile.as_deref())).transpose()?,
        })
    }
}

/// A checked module, or why there is none.
pub type Outcome = Result<Verdict, String>;

#[derive(Default)]
pub struct Verdict {
    pub errors: usize,
    pub warnings: usize,
    pub is_shader: bool,
    pub stdout: String,
    pub stderr: String,
    pub graph: Option<String>,
    /// The report for the SARIF log, which is written in order.
    pub located: Option<Box<Located>>,
}

impl Weighed for Vec<Outcome> {
    fn bytes(&self) -> usize {
        const DIAGNOSTIC_BYTES: usize = 1024;
        let held = |verdict: &Verdict| {
            let diagnostics = verdict.located.as_ref().map_or(0, |located| located.report().diagnostics().len());
            verdict.stdout.len()
                + verdict.stderr.len()
                + verdict.graph.as_ref().map_or(0, String::len)
                + diagnostics * DIAGNOSTIC_BYTES
        };
        self.iter().map(|outcome| size_of::<Outcome>() + outcome.as_ref().map_or_else(String::len, held)).sum()
    }
}

/// The memory of one thread, kept from file to file.
#[derive(Default)]
pub struct Worker {
    validator: Validator,
    /// The last file that was not read ahead.
    buffer: Vec<u8>,
    /// The small files that wait to be checked, end to end.
    ahead: Vec<u32>,
}

/// Only a file of fewer words is read ahead.
const SMALL_WORDS: usize = 4 << 10;

impl Worker {
    /// Reads all the small files before it checks any: system calls in between would evict the validator's code from
    /// the processor's caches.
    pub fn check_all(&mut self, entries: Vec<Entry>, settings: &Settings) -> Vec<Outcome> {
        let (mut buffer, mut ahead, mut end) = (take(&mut self.buffer), take(&mut self.ahead), 0);
        let read_ahead = |entry: &Entry| {
            let start = end;
            ahead.resize(ahead.len().max(start + SMALL_WORDS), 0);
            end += entry.as_ref().ok()?.read_small(&mut ahead[start..start + SMALL_WORDS])?;
            Some(start..end)
        };
        let ranges: Vec<_> = entries.iter().map(read_ahead).collect();
        let check = |(entry, range): (Entry, Option<Range<usize>>)| {
            let path = entry?.path;
            let bytes = match range {
                Some(range) => Some(bytemuck::cast_slice(&ahead[range])),
                None => files::read(&path, &mut buffer).map_err(|cause| files::unreadable(&path, &cause))?,
            };
            Ok(self.check(&path, bytes, settings))
        };
        let outcomes = entries.into_iter().zip(ranges).map(check).collect();
        (self.buffer, self.ahead) = (buffer, ahead);
        outcomes
    }

    /// `bytes` is nothing for a file beyond the size limit.
    fn check(&mut self, path: &Path, bytes: Option<&[u8]>, settings: &Settings) -> Verdict {
        let options = &settings.options;
        let input = bytes.map_or_else(Input::too_large, |bytes| Input::new(bytes, options.target));
        let report = match &settings.device {
            Some(device) => self.validator.validate_for_device(&input, options, device),
            None => self.validator.validate_input(&input, options),
        };
        let requirements = input.words().filter(|_| settings.lists_requirements).map(Requirements::of);
        let mut verdict = Verdict {
            errors: report.errors().count() + report.omitted_errors(),
            warnings: report.warnings().count() + report.omitted_warnings(),
            is_shader: settings.is_watched && input.words().is_some_and(is_shader),
            graph: settings.draws_graph.then(|| self.validator.graph(&input, &report)).flatten(),
            ..Verdict::default()
        };
        if let Some(requirements) = requirements.as_ref().filter(|_| settings.format != Format::Json) {
            verdict.stdout = format!("{}: {requirements}\n", files::plain(path));
        }
        if report.diagnostics().is_empty() && settings.format != Format::Json {
            return verdict;
        }
        let located = self.validator.locate(name(path, settings.format), &input, report);
        match settings.format {
            Format::Human if settings.is_colored => verdict.stderr = output::human_colored(&located),
            Format::Human => verdict.stderr = output::human(&located),
            Format::Short => verdict.stderr = output::short(&located),
            Format::Classic if settings.has_many_files => verdict.stderr = output::classic_with_path(&located),
            Format::Classic => verdict.stderr = output::classic(&located),
            Format::Json => verdict.stdout = json_line(&located, requirements.as_ref()),
            Format::Sarif => verdict.located = Some(located.into()),
        }
        verdict
    }
}

fn json_line(located: &Located, requirements: Option<&Requirements>) -> String {
    let mut line = output::json_located(located);
    if let Some(requirements) = requirements {
        let value = json!({"lowest_version": requirements.lowest_version(), "needs": requirements.needs});
        line.insert_str(line.len() - "}".len(), &format!(r#","requirements":{value}"#));
    }
    line + "\n"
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
