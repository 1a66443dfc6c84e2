//! Modules that break one clause and their twins that do not, and the test of both.

use std::sync::LazyLock;

use spvet::grammar::Entry;
use spvet::{Api, Level, Options, Rule};

use crate::environment::Environment;
use crate::module::Module;
use crate::notation::{Clause, Tokens};
use crate::support::vuid_number;

pub struct Trial {
    pub subject: String,
    /// The rule that is reported unless the clause names one.
    pub rule: &'static str,
    /// Each of these must draw the clause's finding.
    pub failing: Vec<Module>,
    /// One of these must not. Another clause with the same rule and VUID may reject the others.
    pub twins: Vec<Module>,
    /// A condition that holds only for the twins.
    pub needs: Option<Tokens>,
}

pub enum Outcome {
    /// With the VUID that was seen.
    Confirmed(Option<u32>),
    /// No environment meets the clause's conditions, or no module was made.
    NotTried,
    /// With a module that should have failed.
    Silent(String),
    /// With a twin.
    NoTwinPasses(String),
}

impl Trial {
    pub fn new(subject: impl ToString, rule: &'static str, failing: Vec<Module>, twins: Vec<Module>) -> Self {
        Self { subject: subject.to_string(), rule, failing, twins, needs: None }
    }

    /// One module, which the environment makes fail or pass.
    pub fn of_condition(subject: impl ToString, rule: &'static str, needs: Tokens, module: Module) -> Self {
        Self { needs: Some(needs), ..Self::new(subject, rule, vec![module.clone()], vec![module]) }
    }

    pub fn run(&self, clause: &Clause) -> Outcome {
        let api: Tokens = match clause.table {
            "builtin" => &["vulkan"],
            "kernel-builtin" => &["opencl"],
            _ => &[],
        };
        let (api, when) = ((api, true), (clause.part("when").unwrap_or_default(), true));
        let (for_failing, for_twins) = match self.needs {
            Some(needs) => {
                let met =
                    Environment::find(&[api, when, (needs, true)]).or_else(|| Environment::find(&[(needs, true)]));
                (Environment::find(&[api, when, (needs, false)]), met)
            }
            None => Environment::find(&[api, when]).map(|found| (found.clone(), found)).unzip(),
        };
        let (Some(for_failing), Some(for_twins), [_, ..], [twin, ..]) =
            (for_failing, for_twins, &self.failing[..], &self.twins[..])
        else {
            return Outcome::NotTried;
        };
        let rule = clause.part("as").map_or(self.rule, |rule| rule[0]);
        let vuid = |environment: &Environment| clause.vuid().filter(|_| environment.target.api() == Api::Vulkan);
        let draws = |module: &Module, environment| {
            findings(module, environment).map(|all| all.contains(&(rule, vuid(environment))))
        };
        let shown = |module: &Module, environment: &Environment| {
            format!("; env: {}\n{}", environment.target, module.text(environment))
        };
        if !self.twins.iter().any(|twin| draws(twin, &for_twins) == Some(false)) {
            return Outcome::NoTwinPasses(shown(twin, &for_twins));
        }
        match self.failing.iter().find(|module| draws(module, &for_failing) != Some(true)) {
            Some(module) => Outcome::Silent(shown(module, &for_failing)),
            None => Outcome::Confirmed(vuid(&for_failing)),
        }
    }
}

/// The rule and VUID of each finding; nothing if the module is malformed.
///
/// Every rule warns, so that no finding ends the checks, and a module need be right only in what one clause asks.
fn findings(module: &Module, environment: &Environment) -> Option<Vec<(&'static str, Option<u32>)>> {
    static WARNING: LazyLock<Options> = LazyLock::new(|| {
        let mut options = Options::default();
        for rule in Rule::all().filter(|rule| !rule.is_fatal()) {
            options.levels.set(rule.id(), Level::Warn).unwrap();
        }
        options
    });
    let mut options = WARNING.clone();
    options.target = environment.target;
    let assembly = spvet::text::assemble(&module.text(environment), options.target).ok()?;
    let report = spvet::validate(assembly.words(), &options);
    let found = report.diagnostics().iter().map(|it| (it.rule.id(), it.vuids.first().map(|name| vuid_number(name))));
    report.is_valid().then(|| found.collect())
}

/// A module for each of some enumerants.
pub fn each(enumerants: &[&'static Entry], module: impl Fn(&'static str) -> Module) -> Vec<Module> {
    enumerants.iter().map(|entry| module(entry.name())).collect()
}
