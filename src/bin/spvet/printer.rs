//! Writes each file's outcome to its stream, ends the run, and tells a person at a terminal how the run goes.

use std::io::{self, BufWriter, IsTerminal, Stderr, Stdout, Write};
use std::mem::take;
use std::path::Path;
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use spvet::output::{self, SarifLog};
use spvet::requirements::Needs;

use crate::baseline::{Baseline, RunMatches};
use crate::check::Outcome;
use crate::choices::Format;
use crate::paths::printable;
use crate::settings::Settings;
use crate::status::Status;
use crate::tally::{BAD, Tally, count};

/// How long a run takes before it shows a progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::BrightCyan.on_default().bold();

pub struct Printer<'a> {
    settings: &'a Settings<'a>,
    stdout: BufWriter<Stdout>,
    is_stdout_terminal: bool,
    stderr: AutoStream<Stderr>,
    sarif: SarifLog,
    /// The first that a module has given.
    graph: Option<String>,
    tally: Tally,
    matches: RunMatches,
    start: Instant,
    bar: Option<ProgressBar>,
}

impl<'a> Printer<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        let choice = if settings.is_colored { ColorChoice::Always } else { ColorChoice::Never };
        let mut stderr = AutoStream::new(io::stderr(), choice);
        // A closed stream must not fail a run that has nothing more to say.
        let _ = advise_on_usage(settings, &mut stderr);
        let is_stdout_terminal = io::stdout().is_terminal();
        let stdout = BufWriter::with_capacity(if is_stdout_terminal { 0 } else { 1 << 16 }, io::stdout());
        let (sarif, graph, tally, matches) = Default::default();
        Self {
            settings,
            stdout,
            is_stdout_terminal,
            stderr,
            sarif,
            graph,
            tally,
            matches,
            start: Instant::now(),
            bar: None,
        }
    }

    pub fn print(&mut self, outcome: Outcome) -> io::Result<()> {
        self.tally.add(&outcome);
        let (stdout, stderr) = match outcome {
            Ok(verdict) => {
                self.graph = self.graph.take().or(verdict.graph);
                if let Some(matches) = verdict.matches {
                    self.matches.add(*matches);
                }
                let stdout = verdict.located.map_or(verdict.stdout, |located| self.sarif.add(&located));
                (stdout, verdict.stderr)
            }
            Err(message) => {
                if self.settings.format == Format::Sarif {
                    self.sarif.fail(&message);
                }
                let style = if self.settings.format == Format::Classic { Style::new() } else { BAD };
                let annotation = (self.settings.format == Format::Github).then(|| output::github_failure(&message));
                (annotation.unwrap_or_default(), format!("{style}error{style:#}: {message}\n"))
            }
        };
        if self.settings.is_watched {
            self.show_progress();
        }
        let reaches_screen = !stderr.is_empty() || self.is_stdout_terminal && !stdout.is_empty();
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
            let bar = ProgressBar::new(self.settings.files().count() as u64);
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
            self.stdout.write_all(take(&mut self.sarif).finish().as_bytes())?;
        }
        if self.settings.lists_requirements && self.settings.format != Format::Json && self.tally.modules_in_union > 1 {
            writeln!(self.stdout, "all {} modules: {}", self.tally.modules_in_union, self.tally.union)?;
        }
        self.stdout.flush()?;
        self.write_graph()?;
        self.write_profile()?;
        if self.settings.is_watched && self.tally.lacks_target {
            let advice = "Vulkan's rules were skipped; name the environment, as in `--target-env vulkan1.3`";
            writeln!(self.stderr, "{HINT}hint{HINT:#}: {advice}")?;
        }
        match &self.settings.baseline {
            Some(baseline) if baseline.is_being_written() => return self.write_baseline(baseline),
            Some(baseline) => self.compare_with(baseline)?,
            None => {}
        }
        self.stderr.write_all(self.tally.scores.table().as_bytes())?;
        if self.settings.counts_rules || self.settings.is_watched && self.tally.modules != 0 {
            writeln!(self.stderr, "{}{}", self.tally.statistics(), self.tally.summary())?;
        }
        Ok(self.tally.status())
    }

    fn write_graph(&mut self) -> io::Result<()> {
        match (&self.settings.args.graph, &self.graph) {
            (Some(path), Some(graph)) => std::fs::write(path, graph).map_err(|cause| unwritable(path, cause)),
            (Some(_), None) if self.tally.invalid != 0 => {
                writeln!(self.stderr, "{HINT}note{HINT:#}: no graph was written, as no error is one of control flow")
            }
            _ => Ok(()),
        }
    }

    fn write_profile(&mut self) -> io::Result<()> {
        let Some(path) = &self.settings.args.write_profile else { return Ok(()) };
        if self.tally.unread != 0 || self.tally.modules_in_union < self.tally.modules {
            return Err(unwritable(path, "some paths gave no module, so their needs are unknown"));
        }
        let profile = Needs::from(&self.tally.union).to_profile().map_err(|cause| unwritable(path, cause))?;
        std::fs::write(path, profile).map_err(|cause| unwritable(path, cause))?;
        if self.tally.invalid == 0 {
            return Ok(());
        }
        warn(&mut self.stderr, &format!("{} may lack needs of the invalid modules", printable(path)))
    }

    fn write_baseline(&mut self, baseline: &Baseline) -> io::Result<Status> {
        let path = printable(&baseline.path);
        if self.tally.unread != 0 {
            writeln!(self.stderr, "{BAD}error{BAD:#}: {path} was not written, as some paths could not be read")?;
            return Ok(Status::Trouble);
        }
        baseline.write(&self.matches).map_err(|cause| unwritable(&baseline.path, cause))?;
        self.warn_of_partly_checked()?;
        writeln!(self.stderr, "baseline: {} recorded in {path}", count(self.matches.known(), "finding"))?;
        Ok(Status::Valid)
    }

    fn compare_with(&mut self, baseline: &Baseline) -> io::Result<()> {
        self.warn_of_partly_checked()?;
        match (self.matches.known(), baseline.gone(&self.matches)) {
            (0, 0) => Ok(()),
            (known, 0) => writeln!(self.stderr, "baseline: {known} known, 0 gone"),
            (known, gone) => {
                writeln!(self.stderr, "baseline: {known} known, {gone} gone; `--write-baseline` drops those")
            }
        }
    }

    fn warn_of_partly_checked(&mut self) -> io::Result<()> {
        if self.matches.partly_checked() == 0 {
            return Ok(());
        }
        let files = count(self.matches.partly_checked(), "file");
        warn(&mut self.stderr, &format!("a baseline hides nothing of the {files} not wholly checked"))
    }
}

/// Points out what is allowed, but most likely a slip.
fn advise_on_usage(settings: &Settings, stderr: &mut impl Write) -> io::Result<()> {
    if settings.is_watched && settings.args.reads_standard_input() && io::stdin().is_terminal() {
        writeln!(stderr, "{HINT}hint{HINT:#}: reading a module from standard input; `--help` shows the usage")?;
    }
    for place in settings.idle_overrides() {
        warn(stderr, &format!("{place}: this override applies to no included file"))?;
    }
    if settings.args.module.device.len() > 1 {
        warn(stderr, "only the last `--device` counts; `--devices` checks against several")?;
    }
    Ok(())
}

fn warn(stderr: &mut impl Write, message: &str) -> io::Result<()> {
    writeln!(stderr, "{WARNING}warning{WARNING:#}: {message}")
}

fn unwritable(path: &Path, cause: impl std::fmt::Display) -> io::Error {
    io::Error::other(format!("{}: {cause}", printable(path)))
}
