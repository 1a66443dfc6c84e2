//! The size of a workgroup, from an execution mode or from the WorkgroupSize built-in.

use alloc::vec::Vec;

use crate::engine::Context;
use crate::facts::interface::shader;
use crate::grammar::{BuiltIn, Capability, ExecutionMode, ExecutionModel, Models, Op, StorageClass};
use crate::module::{Arg, Decorated, Def, EntryPoint, FunctionIndex, Inst};
use crate::report::{Checked, Cite};

/// Each dimension, unless it waits for specialization.
#[derive(Clone, Copy)]
struct Size<'m> {
    dimensions: [Option<u64>; 3],
    site: Inst<'m>,
}

impl<'m> Size<'m> {
    /// From the three operands that start at `first`.
    fn read(first: Arg<'m>) -> Self {
        let is_literal = first.inst.op == Op::ExecutionMode;
        let dimension = |arg: Arg| if is_literal { Some(arg.word().into()) } else { arg.integer() };
        Self { dimensions: [0, 1, 2].map(|axis| dimension(first.plus(axis))), site: first.inst }
    }

    fn of_object(object: Def<'m>) -> Option<Self> {
        let is_fixed = object.op() == Op::ConstantComposite && object.inst().arg_count() == 3;
        is_fixed.then(|| Self::read(object.inst().arg(0)))
    }

    fn check_not_empty(self, cite: Cite) -> Checked {
        match self.dimensions.iter().zip(['x', 'y', 'z']).find(|(size, _)| **size == Some(0)) {
            Some((_, axis)) => fault!(cite, self.site, "the workgroup size is 0 in {axis}")
                .wanting(axis)
                .cause(self.site.offset.0)
                .emit(),
            None => Ok(()),
        }
    }

    fn fits_derivative_groups(self, entry: EntryPoint) -> Checked {
        let [Some(x), Some(y), Some(z)] = self.dimensions else { return Ok(()) };
        if let Some(mode) = entry.mode(ExecutionMode::DerivativeGroupQuadsKHR).filter(|_| (x | y) % 2 != 0) {
            fault!("workgroup-size" @ 10151, self.site, "a workgroup of {x} by {y} does not divide into quads")
                .see(mode, "this needs even sizes in x and y")
                .emit()?;
        }
        let is_multiple = x.wrapping_mul(y).wrapping_mul(z) % 4 == 0;
        if let Some(mode) = entry.mode(ExecutionMode::DerivativeGroupLinearKHR).filter(|_| !is_multiple) {
            fault!("workgroup-size" @ 10152, self.site, "a workgroup of {x} by {y} by {z} does not divide into fours")
                .see(mode, "this needs a multiple of 4 invocations")
                .emit()?;
        }
        Ok(())
    }
}

/// Checks that an entry point has a workgroup size that suits it. `object` is the WorkgroupSize built-in.
pub fn check_entry(entry: EntryPoint, object: Option<Def>) -> Checked {
    if !Models::WORKGROUP_STAGES.contains(entry.model()) && entry.model() != ExecutionModel::Kernel {
        return Ok(());
    }
    let mode = match (entry.mode(ExecutionMode::LocalSize), entry.mode(ExecutionMode::LocalSizeId)) {
        (Some(one), Some(other)) => Some(if one.offset > other.offset { one } else { other }),
        (one, other) => one.or(other),
    };
    let is_stated = mode.is_some() || object.is_some() || entry.has_mode(ExecutionMode::TileShadingRateQCOM);
    if !is_stated && entry.inst.module.is_vulkan() && entry.model() != ExecutionModel::Kernel {
        return fault!("workgroup-size" @ 10685, entry, "{entry} has no workgroup size")
            .help("give it the execution mode LocalSize or LocalSizeId")
            .emit();
    }
    // The built-in overrides the mode.
    let stated = mode.map(|mode| Size::read(mode.arg(2)));
    stated.map_or(Ok(()), |size| size.check_not_empty(rule!("workgroup-size").error_if(object.is_none())))?;
    object.map_or(stated, Size::of_object).map_or(Ok(()), |size| size.fits_derivative_groups(entry))
}

/// Checks what is decorated as the WorkgroupSize built-in.
pub fn size_object(cx: &Context, decoration: Decorated) -> Checked {
    let object = decoration.target();
    Size::of_object(object).map_or(Ok(()), |size| size.check_not_empty(rule!("workgroup-size")))?;
    if !cx.is_vulkan() || !object.is_defined() || object.is_constant() {
        return Ok(());
    }
    if cx.has(Capability::TileShadingQCOM) {
        let cite = rule!("builtin-storage" @ 10635).at_most_warn();
        let is_input = object.ty().storage() == Some(StorageClass::Input);
        ensure!(is_input, cite, object, "under tile shading, the built-in WorkgroupSize must be an input");
        return Ok(());
    }
    fault!("builtin-storage" @ 4426, object, "the built-in WorkgroupSize must be a constant, but {object} is not")
        .see(decoration, "decorated here")
        .emit()
}

/// Looks for such a constant, or one that is made from it, in the functions that stages without workgroups reach.
///
/// `from_size` is room to note those by definition.
pub fn constant_uses(cx: &Context, from_size: &mut Vec<bool>) -> Checked {
    if cx.calls.all_models.is_within(Models::WORKGROUP_STAGES) {
        return Ok(());
    }
    from_size.clear();
    from_size.resize(cx.defs().len() + 1, false);
    for def in cx.defs().filter(|def| def.is_constant()) {
        let is_derived = def.inst().find_id(|part| from_size[part.def().index()]).is_some();
        from_size[def.index()] = is_derived || def.builtin() == Some(BuiltIn::WorkgroupSize);
    }
    let is_size = |arg: Arg| from_size[arg.def().index()];
    for index in (0..cx.functions.len() as u32).map(FunctionIndex) {
        let Some(model) = cx.calls.models(index).without(Models::WORKGROUP_STAGES).iter().next() else { continue };
        if let Some(arg) = cx.body_of(index).find_map(|inst| inst.find_id(is_size)) {
            return cx
                .with_model_path(
                    fault!("builtin-model" @ 4425, arg, "{} cannot use the built-in WorkgroupSize", shader(model)),
                    index,
                    model,
                )
                .emit();
        }
    }
    Ok(())
}
