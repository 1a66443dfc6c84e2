//! `spvet.toml`. `docs/projects.md` describes its keys, and each later release reads what this one does.

mod values;

use std::path::{Path, PathBuf};

use clap::{Args, Command};
use spvet::{Setting, ValueKind};
use toml::de::DeTable;
use values::{Mistake, Result, Value, suggestion};

use crate::choices::{ModuleChoices, RunChoices};
use crate::globs::{Pattern, any_covers};
use crate::paths::{Root, inert, unquoted};

pub const FILE_NAME: &str = "spvet.toml";
const VERSION: usize = 1;

/// The keys at the top of the file that are no flags.
const OWN_KEYS: [&str; 5] = ["version", "include", "exclude", "override", "pipeline"];

pub struct Config {
    pub path: PathBuf,
    pub root: Root,
    pub include: Vec<Pattern>,
    pub exclude: Vec<Pattern>,
    pub run: RunChoices,
    pub module: ModuleChoices,
    pub overrides: Vec<Override>,
    pub pipelines: Vec<Pipeline>,
}

pub struct Pipeline {
    pub line: usize,
    pub files: Vec<PathBuf>,
    pub entry_names: Vec<String>,
}

pub struct Override {
    pub line: usize,
    pub files: Vec<Pattern>,
    pub module: ModuleChoices,
}

impl Config {
    /// The nearest file from the working folder upwards, by a relative path.
    pub fn find() -> Option<PathBuf> {
        let depth = std::env::current_dir().ok()?.ancestors().count();
        let candidates = std::iter::successors(Some(PathBuf::from(FILE_NAME)), |path| Some(Path::new("..").join(path)));
        candidates.take(depth).find(|path| path.symlink_metadata().is_ok())
    }

    /// `text` is that of the file at `path`.
    pub fn parse(path: &Path, text: &str) -> std::result::Result<Self, String> {
        let root = Root::of(path)?;
        let (include, exclude, run, module, overrides, pipelines) = Default::default();
        let mut config = Self { path: path.into(), root, include, exclude, run, module, overrides, pipelines };
        config.take_keys(text).map_err(|Mistake { span, message }| {
            let (line, column) = place(text, span.start);
            format!("{}:{line}:{column}: {}", unquoted(path), inert(&message))
        })?;
        Ok(config)
    }

    /// Whether `exclude` covers a path of the command line.
    pub fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty() && any_covers(&self.exclude, &self.root.relative(path))
    }

    fn take_keys(&mut self, text: &str) -> Result<()> {
        let document = DeTable::parse(text)
            .map_err(|error| Mistake { span: error.span().unwrap_or_default(), message: error.message().into() })?;
        let values = values::of_table(document.get_ref());
        // A later version may have other keys, so this comes first.
        if let Some(version) = values.iter().find(|value| value.key == "version")
            && version.number()? != VERSION
        {
            return Err(version.wrong(format!("this release of spvet reads version {VERSION}")));
        }
        let everything = Pattern::new(".", &self.root).map_err(|message| Mistake { span: 0..0, message })?;
        self.include.push(everything);
        for value in values {
            match value.key {
                "version" => {}
                "include" => self.include = self.patterns(&value)?,
                "exclude" => self.exclude = self.patterns(&value)?,
                "override" => {
                    let overrides = value.items().map(|table| self.override_of(&table, text));
                    self.overrides = overrides.collect::<Result<_>>()?;
                }
                "pipeline" => {
                    let pipelines = value.items().map(|table| self.pipeline_of(&table, text));
                    self.pipelines = pipelines.collect::<Result<_>>()?;
                }
                "pipelines" => self.run.pipelines = Some(value.switch()?),
                "jobs" => self.run.jobs = Some(value.number()?),
                "format" => self.run.format = Some(value.choice()?),
                "color" => self.run.color = Some(value.choice()?),
                "statistics" => self.run.statistics = Some(value.switch()?),
                "requirements" => self.run.requirements = Some(value.switch()?),
                "baseline" => self.run.baseline = Some(path(&value, &self.root)?),
                _ => take_module_key(&mut self.module, &value, &self.root, || unknown_key(&value, top_keys()))?,
            }
        }
        Ok(())
    }

    fn override_of(&self, table: &Value, text: &str) -> Result<Override> {
        let (mut files, mut module) = (Vec::new(), ModuleChoices::default());
        for value in table.table()? {
            match value.key {
                "files" => files = self.patterns(&value)?,
                _ => take_module_key(&mut module, &value, &self.root, || unknown_in_override(&value))?,
            }
        }
        if files.is_empty() {
            return Err(table.wrong("it needs `files`, the patterns that it applies to"));
        }
        Ok(Override { line: place(text, table.span().start).0, files, module })
    }

    fn pipeline_of(&self, table: &Value, text: &str) -> Result<Pipeline> {
        let (mut files, mut entry_names) = (Vec::new(), Vec::new());
        for value in table.table()? {
            match value.key {
                "files" => files = value.items().map(|item| path(&item, &self.root)).collect::<Result<_>>()?,
                "entry" => entry_names = value.items().map(|item| Ok(item.text()?.into())).collect::<Result<_>>()?,
                key => {
                    let message = format!("unknown key `{key}`; a `[[pipeline]]` has `files` and perhaps `entry`");
                    return Err(Mistake { span: value.key_span, message });
                }
            }
        }
        if files.is_empty() {
            return Err(table.wrong("it needs `files`, the paths of its stages"));
        }
        Ok(Pipeline { line: place(text, table.span().start).0, files, entry_names })
    }

    fn patterns(&self, list: &Value) -> Result<Vec<Pattern>> {
        list.items().map(|item| Pattern::new(item.text()?, &self.root).map_err(|cause| item.wrong(cause))).collect()
    }
}

/// Takes a key that an `[[override]]` can have too.
fn take_module_key(
    module: &mut ModuleChoices,
    value: &Value,
    root: &Root,
    unknown: impl Fn() -> Mistake,
) -> Result<()> {
    match value.key {
        "device" => module.device = vec![path(value, root)?],
        "devices" => module.devices = Some(value.items().map(|item| path(&item, root)).collect::<Result<_>>()?),
        "profile" => module.profile = Some(value.text()?.into()),
        name => {
            let setting = Setting::named(name).map_err(|_| unknown())?;
            let mut push = |item: &Value, text: &str| module.options.push(setting, text).map_err(|it| item.wrong(it));
            match setting.kind() {
                ValueKind::Switch => push(value, &value.switch()?.to_string())?,
                ValueKind::Number => push(value, &value.number()?.to_string())?,
                ValueKind::List => value.items().try_for_each(|item| push(&item, item.text()?))?,
                _ => push(value, value.text()?)?,
            }
        }
    }
    Ok(())
}

fn path(value: &Value, root: &Root) -> Result<PathBuf> {
    Ok(root.resolve(value.text()?.replace('\\', "/")))
}

fn keys_of<Choices: Args>() -> Vec<String> {
    Choices::augment_args(Command::new(""))
        .get_arguments()
        .filter_map(|flag| flag.get_long().map(String::from))
        .collect()
}

fn top_keys() -> Vec<String> {
    [OWN_KEYS.map(String::from).into(), keys_of::<RunChoices>(), keys_of::<ModuleChoices>()].concat()
}

fn unknown_key(value: &Value, known: Vec<String>) -> Mistake {
    let advice = match suggestion(value.key, &known) {
        _ if value.key == "files" => "it belongs in an `[[override]]`; did you mean `include`?".into(),
        Some(question) => question,
        None => "the keys are `include`, `exclude`, `override`, `pipeline` and the names of options".into(),
    };
    Mistake { span: value.key_span.clone(), message: format!("unknown key `{}`; {advice}", value.key) }
}

fn unknown_in_override(value: &Value) -> Mistake {
    if top_keys().iter().any(|key| key == value.key) {
        let message = format!("`{}` holds for the whole run; move it above the first `[[override]]`", value.key);
        return Mistake { span: value.key_span.clone(), message };
    }
    unknown_key(value, [vec!["files".into()], keys_of::<ModuleChoices>()].concat())
}

/// The line and column of a byte, from 1.
fn place(text: &str, byte: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(byte)];
    (before.matches('\n').count() + 1, before.chars().rev().take_while(|&letter| letter != '\n').count() + 1)
}
