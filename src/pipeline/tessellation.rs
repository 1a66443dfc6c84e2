//! The modes that the two tessellation stages share, and what they make for the next stage.

use core::fmt;

use super::faults::Faults;
use super::stages::Graphics;
use super::summary::{Mode, Stage};
use crate::device::{Device, Feature};
use crate::grammar::{BuiltIn, ExecutionMode as Kind, ExecutionModel as Model};
use crate::report::{Cite, Level};
use crate::wording::any_of;

const SUBDIVISIONS: &[Kind] = &[Kind::Triangles, Kind::Quads, Kind::Isolines];
const GEOMETRY_INPUTS: &[Kind] =
    &[Kind::InputPoints, Kind::InputLines, Kind::InputLinesAdjacency, Kind::Triangles, Kind::InputTrianglesAdjacency];

/// Modes of which either stage can give one, with the rules that one does and that both agree.
const SHARED: [(&[Kind], Option<Cite>, Cite); 4] = [
    (SUBDIVISIONS, Some(rule!("pipeline-tessellation" @ 732)), rule!("pipeline-tessellation" @ 733)),
    (&[Kind::OutputVertices], Some(rule!("pipeline-tessellation" @ 734)), rule!("pipeline-tessellation" @ 735)),
    (&[Kind::SpacingEqual, Kind::SpacingFractionalEven, Kind::SpacingFractionalOdd], None, WARNING),
    (&[Kind::VertexOrderCw, Kind::VertexOrderCcw], None, WARNING),
];
const WARNING: Cite = rule!("pipeline-tessellation").at_level(Level::Warn);

pub fn check(graphics: Graphics, devices: &[Device], faults: &mut Faults) {
    let stages = graphics.sound(Model::TessellationControl).zip(graphics.sound(Model::TessellationEvaluation));
    let Some((control, evaluation)) = stages else { return };
    shared_modes(control, evaluation, faults);
    let either = |kinds: &[Kind]| evaluation.mode(kinds).or(control.mode(kinds));
    let points = either(&[Kind::PointMode]);
    match (graphics.first(&[Model::Geometry]), points) {
        (Some(geometry), _) => points.or(either(SUBDIVISIONS)).into_iter().for_each(|it| feeds(it, geometry, faults)),
        (None, Some(mode)) if graphics.is_whole => {
            devices.iter().for_each(|it| point_size(evaluation, mode, it, faults))
        }
        _ => {}
    }
}

fn shared_modes(control: &Stage, evaluation: &Stage, faults: &mut Faults) {
    for (kinds, is_given, agrees) in SHARED {
        match (control.mode(kinds), evaluation.mode(kinds), is_given) {
            (None, None, Some(cite)) => {
                let message = text!("neither tessellation stage has the mode {}", any_of(kinds));
                faults.report(&[cite], evaluation.at, message).see(control.at, control);
            }
            (Some(first), Some(second), _) if (first.kind, first.value) != (second.kind, second.value) => {
                let message = text!("{evaluation} has the mode {}, but {control} has {}", shown(second), shown(first));
                (faults.report(&[agrees], second.at, message))
                    .see(first.at, text!("the mode of {control}"))
                    .help("one of the two is enough");
            }
            _ => {}
        }
    }
}

fn shown(mode: Mode) -> impl fmt::Display {
    fmt::from_fn(move |out| match mode.kind {
        Kind::OutputVertices => write!(out, "{} {}", mode.kind, mode.value),
        kind => write!(out, "{kind}"),
    })
}

/// `source` is the mode that decides what tessellation makes.
fn feeds(source: Mode, geometry: &Stage, faults: &mut Faults) {
    let (fitting, made) = match source.kind {
        Kind::PointMode => (Kind::InputPoints, "points"),
        Kind::Isolines => (Kind::InputLines, "lines"),
        _ => (Kind::Triangles, "triangles"),
    };
    if let Some(taken) = geometry.mode(GEOMETRY_INPUTS).filter(|taken| taken.kind != fitting) {
        let message = text!("{geometry} has the mode {}, but tessellation makes {made}", taken.kind);
        (faults.report(&[rule!("pipeline-tessellation" @ 739)], taken.at, message))
            .see(source.at, text!("this makes {made}"))
            .help(text!("give it the mode {fitting}"));
    }
}

/// The evaluation shader makes the points that are rasterized.
fn point_size(evaluation: &Stage, points: Mode, device: &Device, faults: &mut Faults) {
    let (name, may_write) = (device.name(), device.has(Feature::shaderTessellationAndGeometryPointSize));
    let is_this = |other: &Device| core::ptr::eq(other, device);
    let fault = match evaluation.content.outputs.access(BuiltIn::PointSize) {
        None if may_write && !device.has(Feature::maintenance5) => {
            let message =
                text!("{evaluation} makes points, so it must write PointSize on {name}, which lacks maintenance5");
            faults.report_on(&is_this, &[rule!("pipeline-builtins" @ 7723)], evaluation.at, &message)
        }
        Some(write) if !may_write => {
            let message =
                text!("{evaluation} writes PointSize, but {name} lacks shaderTessellationAndGeometryPointSize");
            faults.report_on(&is_this, &[rule!("pipeline-builtins" @ 7724)], write, &message)
        }
        _ => return,
    };
    fault.see(points.at, "this makes points");
}
