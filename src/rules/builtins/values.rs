//! Constants stored in built-in outputs that take only some values.

use crate::engine::Context;
use crate::grammar::{
    BuiltIn, Decoration, ExecutionMode, ExecutionModel, FragmentShadingRate as Rate, Models, Op, StorageClass,
};
use crate::module::{Arg, EntryPoint, Inst, Offset};
use crate::report::{Checked, Cite};
use crate::rules::interface::mesh::largest_count;

/// The corners of a triangle.
const MOST_INDICES: usize = 3;

pub fn stored<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let (pointer, object) = (inst.arg(0), inst.arg(1));
    if pointer.ty().storage() != Some(StorageClass::Output) || !object.def().is_constant() {
        return Ok(());
    }
    let decoration = cx.facts.pointers.decoration(pointer.def(), Decoration::BuiltIn);
    let cite = match decoration.map(|found| BuiltIn(found.value())) {
        Some(BuiltIn::PrimitiveShadingRateKHR) => return shading_rate(object),
        Some(BuiltIn::PrimitiveIndicesNV) => rule!("builtin-value" @ 4341),
        Some(BuiltIn::PrimitivePointIndicesEXT) => rule!("builtin-value" @ 12335),
        Some(BuiltIn::PrimitiveLineIndicesEXT) => rule!("builtin-value" @ 12336),
        Some(BuiltIn::PrimitiveTriangleIndicesEXT) => rule!("builtin-value" @ 12337),
        _ => return Ok(()),
    };
    vertex_indices(cx, object, cite)
}

fn shading_rate(object: Arg) -> Checked {
    let Some(bits) = object.integer().and_then(|bits| u32::try_from(bits).ok()) else { return Ok(()) };
    let vertical = Rate::Vertical2Pixels | Rate::Vertical4Pixels;
    let horizontal = Rate::Horizontal2Pixels | Rate::Horizontal4Pixels;
    let unknown = bits & !(vertical | horizontal).0;
    ensure!(unknown == 0, "builtin-value" @ 4489, object, "the shading rate {bits} has the unknown bits {unknown:#x}");
    for (rivals, cite) in [(vertical, rule!("builtin-value" @ 4487)), (horizontal, rule!("builtin-value" @ 4488))] {
        ensure!(bits & rivals.0 != rivals.0, cite, object, "a shading rate can have only one of {rivals}");
    }
    Ok(())
}

fn is_mesh(entry: EntryPoint) -> bool {
    Models::MESH_STAGES.contains(entry.model())
}

/// The OpSetMeshOutputsEXT with the largest Vertex Count.
fn most_vertices<'m>(cx: &mut Context<'m>) -> Inst<'m> {
    let module = cx.module;
    let find = || largest_count(module, 0).map_or(Offset::NONE, |count| count.inst.offset);
    module.inst(*cx.scratch.most_vertices.get_or_insert_with(find))
}

fn vertex_indices(cx: &mut Context, object: Arg, cite: Cite) -> Checked {
    let entry = cx.function.and_then(|function| cx.reaching_entry(function, is_mesh));
    let Some(mode) = entry.and_then(|entry| entry.mode(ExecutionMode::OutputVertices)) else { return Ok(()) };
    let largest = match object.def().op() {
        Op::ConstantComposite => object.def().inst().args(0).take(MOST_INDICES).filter_map(Arg::integer).max(),
        _ => object.integer(),
    };
    let (Some(index), vertices) = (largest, mode.arg(2).word()) else { return Ok(()) };
    if index >= vertices.into() {
        return fault!(cite, object, "the vertex index {index} must be less than OutputVertices, which is {vertices}")
            .see(mode, "the execution mode")
            .emit();
    }
    if entry.is_some_and(|entry| entry.model() == ExecutionModel::MeshNV) {
        return Ok(());
    }
    let counts = most_vertices(cx);
    let Some(vertices) = counts.arg(0).integer().filter(|&vertices| index >= vertices) else { return Ok(()) };
    fault!(cite, object, "the vertex index {index} must be less than the Vertex Count, which is at most {vertices}")
        .see(counts, "the count is set here")
        .emit()
}
