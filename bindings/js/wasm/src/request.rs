//! What the host can ask.

use std::error::Error;

use serde::Deserialize;
use serde_json::{Value, json};
use spvet::input::{Input, decode_text};
use spvet::requirements::Profiles;
use spvet::{Checked, Checker, Rule, Setting, Target, Validator, ValueKind, text};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    /// The files are a module for each path, then those of a device.
    Check(Check),
    Disassemble,
    Profiles,
    Explain(String),
    Settings,
}

#[derive(Deserialize)]
struct Check {
    paths: Vec<String>,
    options: Vec<(String, String)>,
    profile: Option<String>,
    entries: Vec<String>,
    requirements: bool,
    mode: Mode,
    /// Whether to add each module's listing and graph.
    inspects: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Mode {
    /// Each file holds one module.
    One,
    /// A file may hold several.
    All,
    /// And they are the stages of a pipeline.
    Pipeline,
}

pub fn answer(arguments: &[Vec<u8>]) -> Outcome<Value> {
    let (request, files) = arguments.split_first().ok_or("the request is missing")?;
    let first = files.first().map_or(&[][..], Vec::as_slice);
    Ok(match serde_json::from_slice(request)? {
        Request::Check(check) => check.run(files)?,
        Request::Disassemble => {
            text::disassemble(Input::new(first, Target::default()).words().ok_or("this is not a module")?)?.into()
        }
        Request::Profiles => Profiles::parse(&decode_text(first))?.names().collect(),
        Request::Explain(id) => {
            Rule::from_id(&id).ok_or_else(|| format!("no rule has the id `{id}`"))?.explanation().into()
        }
        Request::Settings => Setting::all().map(describe).collect(),
    })
}

fn describe(setting: Setting) -> Value {
    let kind = match setting.kind() {
        ValueKind::Switch => "switch",
        ValueKind::Number => "number",
        ValueKind::List => "list",
        _ => "text",
    };
    json!({
        "name": setting.name(),
        "help": setting.help(),
        "kind": kind,
        "choices": setting.choices().collect::<Value>(),
    })
}

impl Check {
    fn run(&self, files: &[Vec<u8>]) -> Outcome<Value> {
        let checker = self.checker(files.get(self.paths.len()..).unwrap_or_default())?;
        let (target, mut validator) = (checker.options().target, Validator::new());
        let mut modules = Vec::new();
        for (path, bytes) in self.paths.iter().zip(files) {
            match self.mode {
                Mode::One => modules.push((path.as_str(), Input::new(bytes, target))),
                Mode::All | Mode::Pipeline => {
                    modules.extend(Input::split(bytes, target).map(|input| (path.as_str(), input)))
                }
            }
        }
        let checked = match self.mode {
            Mode::Pipeline => self.check_pipeline(&checker, files)?,
            _ => modules.iter().map(|(path, input)| checker.check(&mut validator, path, input)).collect(),
        };
        Ok(checked
            .iter()
            .zip(&modules)
            .map(|(checked, (_, input))| self.print(&mut validator, checked, input))
            .collect())
    }

    fn check_pipeline(&self, checker: &Checker, files: &[Vec<u8>]) -> Outcome<Vec<Checked>> {
        let files: Vec<_> = self.paths.iter().zip(files).map(|(path, bytes)| (&**path, &**bytes)).collect();
        Ok(checker.check_pipeline(&files, &self.entries.iter().map(String::as_str).collect::<Vec<_>>())?)
    }

    fn checker(&self, device_files: &[Vec<u8>]) -> Outcome<Checker> {
        let mut checker = Checker::new();
        self.options.iter().try_for_each(|(name, value)| checker.set(name, value))?;
        checker.list_requirements(self.requirements);
        let mut texts = device_files.iter().map(|bytes| decode_text(bytes));
        if let Some(own) = texts.next() {
            checker.set_device(Profiles::parse(&own)?.with_parents_from(texts).device(self.profile.as_deref())?);
        } else if self.profile.is_some() {
            return Err("`profile` needs a `device` to come from".into());
        }
        Ok(checker)
    }

    fn print(&self, validator: &mut Validator, checked: &Checked, input: &Input) -> Value {
        let mut printed = json!({"json": checked.json(), "text": checked.text()});
        if self.inspects {
            printed["listing"] = validator.listing(input).into();
            printed["isText"] = checked.located.is_text().into();
            printed["graph"] = validator.graph(input, checked.report()).into();
            printed["needs"] = checked.requirements.as_ref().map(ToString::to_string).into();
        }
        printed
    }
}
