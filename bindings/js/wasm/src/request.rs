//! What the host can ask.

use std::error::Error;

use serde::{Deserialize, Serialize};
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

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Text(String),
    Names(Vec<String>),
    Settings(Vec<Described>),
    Modules(Vec<Printed>),
}

#[derive(Serialize)]
pub struct Described {
    name: &'static str,
    help: &'static str,
    kind: &'static str,
    choices: Vec<&'static str>,
}

#[derive(Serialize)]
pub struct Printed {
    json: String,
    text: String,
    #[serde(flatten)]
    inspection: Option<Inspection>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Inspection {
    listing: String,
    is_text: bool,
    graph: Option<String>,
    needs: Option<String>,
}

pub fn answer(arguments: &[Vec<u8>]) -> Outcome<Answer> {
    let (request, files) = arguments.split_first().ok_or("the request is missing")?;
    let first = files.first().map_or(&[][..], Vec::as_slice);
    Ok(match serde_json::from_slice(request)? {
        Request::Check(check) => Answer::Modules(check.run(files)?),
        Request::Disassemble => Answer::Text(text::disassemble(
            Input::new(first, Target::default()).words().ok_or("this is not a module")?,
        )?),
        Request::Profiles => Answer::Names(Profiles::parse(&decode_text(first))?.names().map(String::from).collect()),
        Request::Explain(id) => {
            Answer::Text(Rule::from_id(&id).ok_or_else(|| format!("no rule has the id `{id}`"))?.explanation().into())
        }
        Request::Settings => Answer::Settings(Setting::all().map(describe).collect()),
    })
}

fn describe(setting: Setting) -> Described {
    let kind = match setting.kind() {
        ValueKind::Switch => "switch",
        ValueKind::Number => "number",
        ValueKind::List => "list",
        _ => "text",
    };
    Described { name: setting.name(), help: setting.help(), kind, choices: setting.choices().collect() }
}

impl Check {
    fn run(&self, files: &[Vec<u8>]) -> Outcome<Vec<Printed>> {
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

    fn print(&self, validator: &mut Validator, checked: &Checked, input: &Input) -> Printed {
        let inspection = self.inspects.then(|| Inspection {
            listing: validator.listing(input),
            is_text: checked.located.is_text(),
            graph: validator.graph(input, checked.report()),
            needs: checked.requirements.as_ref().map(ToString::to_string),
        });
        Printed { json: checked.json(), text: checked.text(), inspection }
    }
}
