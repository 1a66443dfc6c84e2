//! Checks the files of a job, each by itself and as the stages of its pipelines.

use spvet::input::Input;
use spvet::pipeline::Pipeline;
use spvet::{Checked, Report, Validator};

use crate::check::{Outcome, Worker, name};
use crate::files::Found;
use crate::grouping::{Group, Job};
use crate::paths::unreadable;
use crate::plan::Plan;
use crate::settings::Settings;

struct Module<'a> {
    file: &'a Found,
    name: String,
    plan: &'a Plan,
    input: Input<'a>,
    /// Of the module by itself.
    report: Report,
}

/// What one thread does with each of its jobs.
pub fn worker(settings: &Settings) -> impl FnMut(Job) -> Vec<Outcome> {
    let mut worker = Worker::default();
    move |job| check(&mut worker, &job, settings)
}

/// Gives an outcome for each file that cannot be read, each group that is no pipeline, and then each module.
fn check(worker: &mut Worker, job: &Job, settings: &Settings) -> Vec<Outcome> {
    let read = |file: &Found| -> Result<_, String> {
        let mut bytes = Vec::new();
        let fits = file.read(&mut bytes).map_err(|cause| unreadable(&file.path, &cause))?.is_some();
        Ok((fits.then_some(bytes), settings.plans.of(&file.path)?))
    };
    let contents: Vec<_> = job.files.iter().map(|file| read(file.as_ref().map_err(String::clone)?)).collect();
    let mut outcomes: Vec<_> = contents.iter().filter_map(|it| it.as_ref().err().cloned()).map(Err).collect();

    let (mut modules, mut modules_of_file) = (Vec::new(), Vec::new());
    for (file, content) in job.files.iter().zip(&contents) {
        let start = modules.len();
        if let (Ok(file), Ok((bytes, plan))) = (file, content) {
            let split = |bytes| Input::split(bytes, plan.checker.options().target).collect();
            for input in bytes.as_deref().map_or_else(|| vec![Input::too_large()], split) {
                let report = plan.checker.validate(&mut worker.validator, &input);
                modules.push(Module { file, name: name(&file.path, settings.format), plan, input, report });
            }
        }
        modules_of_file.push(start..modules.len());
    }

    // A module may be a stage of several pipelines, or of none.
    let mut results: Vec<Option<Checked>> = vec![None; modules.len()];
    for group in job.groups.iter().filter(|group| group.members.iter().all(|&file| contents[file].is_ok())) {
        let places = group.members.iter().flat_map(|&file| modules_of_file[file].clone());
        let stages: Vec<_> = places.clone().map(|place| &modules[place]).collect();
        match check_stages(&mut worker.validator, &stages, group) {
            Ok(all) => places.zip(all).for_each(|(place, checked)| match &mut results[place] {
                Some(earlier) => earlier.located.merge(checked.located),
                None => results[place] = Some(checked),
            }),
            Err(message) => outcomes.push(Err(message)),
        }
    }
    for (Module { file, name, plan, input, report }, checked) in modules.into_iter().zip(results) {
        let checked = checked.unwrap_or_else(|| plan.checker.describe(&mut worker.validator, &name, &input, report));
        outcomes.push(Ok(worker.judge(&file.path, &input, checked, plan, settings)));
    }
    outcomes
}

/// The options of the first stage hold for what the stages draw together.
fn check_stages(validator: &mut Validator, stages: &[&Module], group: &Group) -> Result<Vec<Checked>, String> {
    let Some(first) = stages.first() else { return Ok(Vec::new()) };
    let mut pipeline = Pipeline::new(&group.entry_names);
    if group.is_guessed {
        pipeline.allow_missing_stages();
    }
    stages.iter().for_each(|stage| pipeline.add(validator, &stage.name, &stage.input, stage.report.clone()));
    let modules: Vec<_> = stages.iter().map(|stage| (stage.name.as_str(), &stage.input)).collect();
    first.plan.checker.finish_pipeline(validator, pipeline, &modules).map_err(|cause| {
        let advice = if cause.is_ambiguous() { "; leave one out, or pick one with `--entry NAME`" } else { "" };
        format!("{}{cause}{advice}", group.origin)
    })
}
