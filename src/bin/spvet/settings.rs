//! What the command line and `spvet.toml` together mean for a run.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::ColorChoice;

use crate::args::Args;
use crate::baseline::Baseline;
use crate::choices::{Format, RunChoices};
use crate::config::{self, Config};
use crate::files::{self, Found, Source};
use crate::globs::any_covers;
use crate::paths::unquoted;
use crate::plan::{OutputNeeds, Plans};
use crate::walk::{self, Entry, Walk};

pub struct Settings<'a> {
    pub args: &'a Args,
    pub jobs: usize,
    pub format: Format,
    pub is_colored: bool,
    /// Whether a person is watching, who gets progress, a closing count and hints.
    pub is_watched: bool,
    pub has_many_files: bool,
    pub lists_requirements: bool,
    pub counts_rules: bool,
    pub finds_pipelines: bool,
    pub baseline: Option<Baseline>,
    pub plans: Plans<'a>,
    walk: Walk<'a>,
    /// What `--project` checks.
    project: Vec<Result<PathBuf, String>>,
}

/// The file that `--config` names, or else the nearest `spvet.toml`.
pub fn read_config(args: &Args) -> Result<Option<Config>, String> {
    let nearest = || if args.no_config || args.is_spirv_val { None } else { Config::find() };
    let Some(path) = args.config.clone().or_else(nearest) else { return Ok(None) };
    Config::parse(&path, &files::read_text(&path)?).map(Some)
}

impl<'a> Settings<'a> {
    pub fn new(args: &'a Args, config: Option<&'a Config>) -> Result<Self, String> {
        let run = args.run.or(config.map_or(&RunChoices::default(), |config| &config.run));
        let format = run.format.unwrap_or(if args.is_spirv_val { Format::Classic } else { Format::Human });
        let (lists_requirements, counts_rules) = (run.requirements == Some(true), run.statistics == Some(true));
        if lists_requirements && format == Format::Sarif {
            return Err("SARIF has no place for `--requirements`; use `--format json`".into());
        }
        let is_colored = match run.color.unwrap_or_default() {
            ColorChoice::Auto => anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        let baseline = match &args.write_baseline {
            Some(path) => Some(Baseline::to_write(path)?),
            None => run.baseline.as_deref().map(Baseline::read).transpose()?,
        };
        let needs = OutputNeeds {
            shows_first_only: format == Format::Classic,
            counts_all: counts_rules || baseline.is_some(),
            lists_requirements: lists_requirements || args.write_profile.is_some(),
        };
        let extensions = if args.is_spirv_val { &["spv"] } else { walk::EXTENSIONS };
        let walk = Walk { extensions, config, stdin_filename: args.stdin_filename.as_deref() };
        let no_config = || format!("`--project` needs a {} in this folder or above it", config::FILE_NAME);
        Ok(Self {
            args,
            jobs: run.jobs.unwrap_or(0),
            format,
            is_colored,
            is_watched: format != Format::Classic && io::stderr().is_terminal(),
            has_many_files: !matches!(&args.paths[..], [path] if !path.is_dir()),
            lists_requirements,
            counts_rules,
            finds_pipelines: run.pipelines == Some(true),
            baseline,
            plans: Plans::new(config, &args.module, needs)?,
            walk,
            project: if args.project { walk.project(config.ok_or_else(no_config)?) } else { Vec::new() },
        })
    }

    pub fn needs_requirements(&self) -> bool {
        self.lists_requirements || self.args.write_profile.is_some()
    }

    pub fn files(&self) -> impl Iterator<Item = Entry> + Send {
        let project = self.project.iter().map(|path| Ok(Found { path: path.clone()?, source: Source::Regular }));
        project.chain(self.args.paths.iter().flat_map(|path| self.walk.of(path)))
    }

    /// The place of each override that applies to no file of the project, which is most likely a slip.
    pub fn idle_overrides(&self) -> Vec<String> {
        let Some(config) = self.walk.config.filter(|config| !config.overrides.is_empty()) else { return Vec::new() };
        let files: Vec<_> = self.project.iter().flatten().map(|path| config.root.relative(path)).collect();
        let idle = config.overrides.iter().filter(|each| !files.iter().any(|file| any_covers(&each.files, file)));
        idle.filter(|_| !files.is_empty()).map(|each| format!("{}:{}", unquoted(&config.path), each.line)).collect()
    }
}
