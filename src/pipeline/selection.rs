//! Which entry points are the stages, and whether they can be one pipeline at all.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::PipelineError;
use super::summary::Stage;
use crate::grammar::{ExecutionModel, Models};
use crate::module::{EntryPoint, Module};
use crate::sorted::{SortedMap, sort_by_key};
use crate::wording::inert;

#[derive(Clone, Copy, PartialEq)]
enum Family {
    Graphics,
    /// It may have many shaders for each stage.
    Rays,
    Compute,
}

fn family(model: ExecutionModel) -> Family {
    match model {
        ExecutionModel::GLCompute | ExecutionModel::Kernel => Family::Compute,
        _ if Models::RAY_STAGES.contains(model) => Family::Rays,
        _ => Family::Graphics,
    }
}

/// The entry points of one module for one stage. There is at least one.
pub struct Choice<'m> {
    pub entries: Vec<EntryPoint<'m>>,
    pub is_named: bool,
    /// The module, for messages.
    pub origin: &'m str,
}

pub struct Selection {
    /// Each wanted name, and whether an entry point has it.
    names: BTreeMap<String, bool>,
    /// A valid module that has no entry point.
    library: Option<String>,
    is_empty: bool,
}

impl Selection {
    pub fn new(names: impl Iterator<Item = String>) -> Self {
        let mut selection = Self { names: BTreeMap::new(), library: None, is_empty: true };
        selection.names.extend(names.map(|name| (name, false)));
        selection
    }

    /// For each execution model, the entry points with a wanted name, or else all.
    pub fn choose<'m>(&mut self, module: &'m Module, origin: &'m str, is_sound: bool) -> Vec<Choice<'m>> {
        self.is_empty = false;
        let mut choices: Vec<Choice> = Vec::new();
        for entry in module.entry_points().filter(|entry| entry.model().entry().is_some()) {
            let name = String::from_utf8(entry.name().bytes().collect()).unwrap_or_default();
            let is_named = self.names.get_mut(&name).map(|is_found| *is_found = true).is_some();
            let alone = || Choice { entries: [entry].into(), is_named, origin };
            match choices.iter_mut().find(|choice| choice.entries[0].model() == entry.model()) {
                None => choices.push(alone()),
                Some(choice) if choice.is_named == is_named => choice.entries.push(entry),
                Some(choice) if is_named => *choice = alone(),
                Some(_) => {}
            }
        }
        if choices.is_empty() && is_sound {
            self.library = Some(origin.into());
        }
        sort_by_key(&mut choices, |choice| choice.entries[0].model().0);
        choices
    }

    /// Drops the stages that a wanted name displaces, and refuses what is then no pipeline.
    pub fn settle(&self, stages: &mut Vec<Stage>, may_lack_stages: bool) -> Result<(), PipelineError> {
        let refuse = |cause: String| Err(PipelineError { cause, is_ambiguous: false });
        if self.is_empty {
            return refuse("a pipeline needs at least one module".into());
        }
        if let Some(library) = &self.library {
            return refuse(format!("{library} has no entry point, so it is no stage of a pipeline"));
        }
        if let Some((name, _)) = self.names.iter().find(|&(_, &is_found)| !is_found && !may_lack_stages) {
            return refuse(format!("no module of the pipeline has an entry point named \"{}\"", inert(name)));
        }
        let mut named = Models::default();
        stages.iter().filter(|stage| stage.is_named).for_each(|stage| named.insert(stage.model));
        let wanted = stages.iter().find(|stage| stage.is_named).map(|stage| family(stage.model));
        stages.retain(|stage| {
            stage.is_named || !named.contains(stage.model) && wanted.is_none_or(|it| it == family(stage.model))
        });
        if let Some([one, other]) = stages.array_windows().find(|[a, b]| family(a.model) != family(b.model)) {
            return refuse(format!("no pipeline has both {} and {}", one.titles[0], other.titles[0]));
        }
        let mut taken = SortedMap::default();
        for stage in stages.iter().filter(|stage| family(stage.model) != Family::Rays) {
            for title in &stage.titles {
                if let Some(first) = taken.get(stage.model.0) {
                    let cause = format!("{first} and {title} are for one stage");
                    return Err(PipelineError { cause, is_ambiguous: true });
                }
                taken.insert(stage.model.0, title);
            }
        }
        Ok(())
    }
}
