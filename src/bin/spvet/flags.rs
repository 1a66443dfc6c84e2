//! The flags that come from the library's table of options.

use clap::builder::PossibleValuesParser;
use clap::{Arg, ArgAction, ArgMatches, Command};
use spvet::{Checker, OptionError, Options, Setting, ValueKind};

const SHORT_NAMES: [(&str, char); 3] = [("allow", 'A'), ("warn", 'W'), ("deny", 'D')];

/// Names and values in the order given, so that the last setting of a rule counts.
#[derive(Default)]
pub struct Flags(Vec<(&'static str, String)>);

impl Flags {
    /// Fails with the cause if the option does not take the value.
    pub fn push(&mut self, setting: Setting, value: &str) -> Result<(), String> {
        tried(setting.name(), value).map(|value| self.0.push((setting.name(), value)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|&(given, _)| given == name)
    }

    pub fn apply(&self, checker: &mut Checker) -> Result<(), OptionError> {
        self.0.iter().try_for_each(|(name, value)| checker.set(name, value))
    }
}

pub trait Switch {
    /// Makes it a flag that needs no value, and that `=false` turns off where `spvet.toml` has it on.
    fn switch(self) -> Self;
}

impl Switch for Arg {
    fn switch(self) -> Self {
        self.num_args(0..=1)
            .require_equals(true)
            .default_missing_value("true")
            .value_name("BOOL")
            .hide_possible_values(true)
    }
}

fn flag(setting: Setting) -> Arg {
    let name = setting.name();
    let short = SHORT_NAMES.iter().find(|&&(long, _)| long == name).map(|&(_, short)| short);
    let action = if setting.kind() == ValueKind::List { ArgAction::Append } else { ArgAction::Set };
    // The option that nearly every run needs stays at the top of the help.
    let heading = Some(setting.group()).filter(|_| name != "target-env");
    let flag = Arg::new(name).long(name).short(short).action(action).help_heading(heading);
    if setting.kind() == ValueKind::Switch {
        return flag.help(setting.help()).switch().value_parser(["true", "false"]);
    }
    let flag = match setting.default_value() {
        Some(default) => flag.help(format!("{} [default: {default}]", setting.help())),
        None => flag.help(setting.help()),
    };
    let flag = flag.value_name(setting.value_name());
    match setting.choices().next() {
        Some(_) => flag.value_parser(PossibleValuesParser::new(setting.choices())).ignore_case(true),
        None => flag.value_parser(move |value: &str| tried(name, value)),
    }
}

/// The value, if the option takes it.
fn tried(name: &str, value: &str) -> Result<String, String> {
    match Options::default().set(name, value) {
        Ok(()) => Ok(value.into()),
        Err(OptionError::WrongValue { cause, .. }) => Err(cause),
        Err(other) => Err(other.to_string()),
    }
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(Setting::all().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut given = Vec::new();
        for name in Setting::all().map(Setting::name) {
            let values = matches.get_many::<String>(name).into_iter().flatten();
            let places = matches.indices_of(name).into_iter().flatten();
            given.extend(places.zip(values).map(|(place, value)| (place, name, value.clone())));
        }
        given.sort_unstable();
        Ok(Self(given.into_iter().map(|(_, name, value)| (name, value)).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|later| self.0.extend(later.0))
    }
}
