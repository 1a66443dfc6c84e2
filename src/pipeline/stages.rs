//! The set of stages of a graphics pipeline, their order, and what a task shader gives a mesh shader.

use super::faults::Faults;
use super::summary::Stage;
use crate::grammar::{BuiltIn, ExecutionMode, ExecutionModel as Model};

/// The stages that can follow a vertex shader before rasterization, in order.
const AFTER_VERTEX: [Model; 3] = [Model::TessellationControl, Model::TessellationEvaluation, Model::Geometry];
const TASKS: [Model; 2] = [Model::TaskEXT, Model::TaskNV];
const MESHES: [Model; 2] = [Model::MeshEXT, Model::MeshNV];

#[derive(Clone, Copy)]
pub struct Graphics<'a> {
    pub stages: &'a [Stage],
    /// Whether a stage that is not among them is known to be absent.
    pub is_whole: bool,
}

impl<'a> Graphics<'a> {
    /// The stage of the first of these models that has one.
    pub fn first(self, models: &[Model]) -> Option<&'a Stage> {
        models.iter().find_map(|&model| self.stages.iter().find(|stage| stage.model == model))
    }

    /// The stage of this model, if its summary can be trusted.
    pub fn sound(self, model: Model) -> Option<&'a Stage> {
        self.first(&[model]).filter(|stage| stage.is_whole())
    }

    /// Each stage with the one that takes its outputs. None lies across a gap where a stage is missing.
    pub fn interfaces(self) -> impl Iterator<Item = (&'a Stage, &'a Stage)> {
        let [control, evaluation, geometry] = AFTER_VERTEX;
        let before = |models: &[Model]| self.first(models).filter(|stage| stage.model != control);
        let fragment = self.first(&[Model::Fragment]);
        let pairs = [
            (self.first(&[Model::Vertex]), self.first(&[control])),
            (self.first(&[control]), self.first(&[evaluation])),
            (before(&[evaluation, control, Model::Vertex]), self.first(&[geometry])),
            (before(&[geometry, evaluation, control, Model::Vertex]), fragment),
            (self.first(&MESHES), fragment),
        ];
        pairs.into_iter().filter_map(|(a, b)| a.zip(b)).filter(|(a, b)| a.is_whole() && b.is_whole())
    }
}

pub fn check(graphics: Graphics, faults: &mut Faults) {
    if graphics.is_whole {
        missing(graphics, faults);
    }
    mixed(graphics, faults);
    feedback(graphics, faults);
    if let Some(mesh) = graphics.sound(Model::MeshEXT) {
        payload(graphics, mesh, faults);
    }
    if let (Some(task), Some(mesh)) = (graphics.first(&TASKS), graphics.first(&MESHES))
        && let Some(index) = mesh.content.inputs.builtin(BuiltIn::DrawIndex)
    {
        let message = text!("{mesh} cannot have the built-in DrawIndex after a task shader");
        (faults.report(&[rule!("pipeline-builtins" @ 9631)], index.at, message))
            .see(task.at, task)
            .help("read it in the task shader, and pass it on in the payload");
    }
}

fn missing(graphics: Graphics, faults: &mut Faults) {
    let [control, evaluation, _] = AFTER_VERTEX;
    let needs: [(&[Model], &[Model], _); 4] = [
        (&[control], &[evaluation], rule!("pipeline-stages" @ 729)),
        (&[evaluation], &[control], rule!("pipeline-stages" @ 730)),
        (&AFTER_VERTEX, &[Model::Vertex, Model::MeshEXT, Model::MeshNV], rule!("pipeline-stages" @ 2096)),
        (&TASKS, &[Model::MeshEXT, Model::MeshNV, Model::Vertex], rule!("pipeline-stages" @ 2096)),
    ];
    for (having, needed, cite) in needs {
        if let (Some(stage), None) = (graphics.first(having), graphics.first(needed)) {
            faults.report(&[cite], stage.at, text!("{stage} needs a {} shader, but the pipeline has none", needed[0]));
        }
    }
}

fn mixed(graphics: Graphics, faults: &mut Faults) {
    let primitive = graphics.first(&[Model::Vertex]).or(graphics.first(&AFTER_VERTEX)).filter(|_| graphics.is_whole);
    let strangers = [
        (primitive, graphics.first(&MESHES).or(graphics.first(&TASKS)), rule!("pipeline-stages" @ 2095)),
        (
            graphics.first(&[Model::TaskNV, Model::MeshNV]),
            graphics.first(&[Model::MeshEXT, Model::TaskEXT]),
            rule!("pipeline-stages" @ 7063),
        ),
    ];
    for (one, other, cite) in strangers {
        if let Some((one, other)) = one.zip(other) {
            faults.report(&[cite], other.at, text!("{other} cannot share a pipeline with {one}")).see(one.at, one);
        }
    }
}

fn feedback(graphics: Graphics, faults: &mut Faults) {
    let Some(last) = graphics.first(&[Model::Geometry, Model::TessellationEvaluation]) else { return };
    for stage in graphics.stages.iter().filter(|stage| stage.model != last.model && stage.model != Model::Fragment) {
        if let Some(mode) = stage.mode(&[ExecutionMode::Xfb]) {
            let message = text!("{stage} has the mode Xfb, but it is not the last stage before rasterization");
            faults.report(&[rule!("pipeline-stages" @ 2318)], mode.at, message).see(last.at, "this one is");
        }
    }
}

fn payload(graphics: Graphics, mesh: &Stage, faults: &mut Faults) {
    let Some(taken) = &mesh.content.payload else { return };
    // The second replaced the first.
    let cites = [rule!("pipeline-payload" @ 10883), rule!("pipeline-payload" @ 12380)];
    if graphics.first(&TASKS).is_none() && graphics.is_whole {
        let message = text!("{mesh} uses the payload {taken}, but the pipeline has no task shader");
        faults.report(&cites[1..], taken.at, message).see_use(taken);
    }
    let Some(task) = graphics.sound(Model::TaskEXT) else { return };
    let Some(given) = &task.content.payload else {
        (faults.report(&cites, taken.at, text!("{mesh} uses the payload {taken}, but {task} passes none")))
            .see(task.at, task)
            .see_use(taken)
            .help("name the task shader's payload as the last operand of its OpEmitMeshTasksEXT");
        return;
    };
    let (own, other) = (taken.shape, given.shape);
    if own.declaration != other.declaration && !own.is_open && !other.is_open {
        let cites = cites.map(|cite| cite.error_if(own.packed_bytes != other.packed_bytes));
        (faults.report(&cites, taken.at, text!("the payload {taken} of {mesh} differs from {given} of {task}")))
            .compare(taken, given, task)
            .note(text!("they hold {} and {} bytes", own.packed_bytes, other.packed_bytes));
    }
}
