//! Writes each file's outcome to its stream, keeps count, and tells a person at a terminal how the run goes.

use std::io::{self, BufWriter, IsTerminal, Stderr, Stdout, Write};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use spvet::output::SarifLog;

use crate::args::{Args, Format};
use crate::check::{Outcome, Settings};
use crate::{Status, files};

/// How long a run takes before it shows a progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

const BAD: Style = AnsiColor::BrightRed.on_default().bold();
const GOOD: Style = AnsiColor::BrightGreen.on_default().bold();
const HINT: Style = AnsiColor::BrightCyan.on_default().bold();

pub struct Printer<'a> {
    args: &'a Args,
    settings: &'a Settings,
    stdout: BufWriter<Stdout>,
    is_stdout_seen: bool,
    stderr: AutoStream<Stderr>,
    sarif: SarifLog,
    /// The first that a module has given.
    graph: Option<String>,
    tally: Tally,
    start: Instant,
    bar: Option<ProgressBar>,
}

#[derive(Default)]
struct Tally {
    modules: usize,
    invalid: usize,
    unread: usize,
    errors: usize,
    warnings: usize,
    has_shader: bool,
}

impl<'a> Printer<'a> {
    pub fn new(args: &'a Args, settings: &'a Settings) -> Self {
        let choice = if settings.is_colored { ColorChoice::Always } else { ColorChoice::Never };
        let mut stderr = AutoStream::new(io::stderr(), choice);
        let reads_stdin = args.paths.iter().any(|path| path.as_os_str() == files::STANDARD_INPUT);
        if settings.is_watched && reads_stdin && io::stdin().is_terminal() {
            let _ =
                writeln!(stderr, "{HINT}hint{HINT:#}: reading a module from standard input; `--help` shows the usage");
        }
        let is_stdout_seen = io::stdout().is_terminal();
        let stdout = BufWriter::with_capacity(if is_stdout_seen { 0 } else { 1 << 16 }, io::stdout());
        let (sarif, graph, tally) = Default::default();
        Self { args, settings, stdout, is_stdout_seen, stderr, sarif, graph, tally, start: Instant::now(), bar: None }
    }

    pub fn print(&mut self, outcome: Outcome) -> io::Result<()> {
        self.tally.add(&outcome);
        let (stdout, stderr) = match outcome {
            Ok(verdict) => {
                self.graph = self.graph.take().or(verdict.graph);
                (verdict.located.map_or(verdict.stdout, |located| self.sarif.add(&located)), verdict.stderr)
            }
            Err(message) => {
                if self.settings.format == Format::Sarif {
                    self.sarif.fail(&message);
                }
                let style = if self.settings.format == Format::Classic { Style::new() } else { BAD };
                (String::new(), format!("{style}error{style:#}: {message}\n"))
            }
        };
        if self.settings.is_watched {
            self.show_progress();
        }
        let reaches_screen = !stderr.is_empty() || self.is_stdout_seen && !stdout.is_empty();
        let mut write = || {
            if !stderr.is_empty() {
                self.stderr.write_all(stderr.as_bytes())?;
            }
            self.stdout.write_all(stdout.as_bytes())
        };
        match self.bar.as_ref().filter(|_| reaches_screen) {
            Some(bar) => bar.suspend(write),
            None => write(),
        }
    }

    fn show_progress(&mut self) {
        if self.bar.is_none() && self.start.elapsed() > PATIENCE {
            let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} modules, {eta} left");
            let bar = ProgressBar::new(self.args.modules().count() as u64);
            self.bar = Some(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())));
        }
        if let Some(bar) = &self.bar {
            bar.set_position((self.tally.modules + self.tally.unread) as u64);
        }
    }

    pub fn finish(mut self) -> io::Result<Status> {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        if self.settings.format == Format::Sarif {
            self.stdout.write_all(self.sarif.finish().as_bytes())?;
        }
        self.stdout.flush()?;
        match (&self.args.graph, self.graph) {
            (Some(path), Some(graph)) => std::fs::write(path, graph)
                .map_err(|cause| io::Error::other(format!("`{}`: {cause}", files::plain(path))))?,
            (Some(_), None) if self.tally.invalid != 0 => {
                writeln!(self.stderr, "{HINT}note{HINT:#}: no graph was written, as no error is one of control flow")?;
            }
            _ => {}
        }
        if self.settings.is_watched && self.tally.modules != 0 {
            if self.tally.has_shader && !self.args.flags.has("target-env") {
                let advice = "Vulkan's rules were skipped; name the environment, as in `--target-env vulkan1.3`";
                writeln!(self.stderr, "{HINT}hint{HINT:#}: {advice}")?;
            }
            writeln!(self.stderr, "{}", self.tally.summary())?;
        }
        Ok(self.tally.status())
    }
}

impl Tally {
    fn add(&mut self, outcome: &Outcome) {
        let Ok(verdict) = outcome else {
            self.unread += 1;
            return;
        };
        self.modules += 1;
        self.invalid += usize::from(verdict.errors != 0);
        self.errors += verdict.errors;
        self.warnings += verdict.warnings;
        self.has_shader |= verdict.is_shader;
    }

    fn status(&self) -> Status {
        match (self.unread, self.invalid) {
            (0, 0) => Status::Valid,
            (0, _) => Status::Invalid,
            _ => Status::Trouble,
        }
    }

    /// "2 of 9 modules invalid, 3 errors, 1 warning".
    fn summary(&self) -> String {
        let count = |number, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
        let modules = count(self.modules, "module");
        let verdict = match self.invalid {
            0 => format!("{GOOD}{modules} valid{GOOD:#}"),
            invalid => format!("{BAD}{invalid} of {modules} invalid{BAD:#}"),
        };
        let details = [(self.errors, "error"), (self.warnings, "warning"), (self.unread, "unreadable path")];
        let details = details.into_iter().filter(|(number, _)| *number != 0);
        details.fold(verdict, |line, (number, noun)| format!("{line}, {}", count(number, noun)))
    }
}
