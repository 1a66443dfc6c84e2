//! An entry point with all that it uses statically.

use alloc::vec::Vec;
use core::cell::Cell;

use crate::engine::{Context, Pattern};
use crate::facts::descriptors::Binding;
use crate::facts::interface::{Listed, Part, is_varying};
use crate::facts::reach::{GlobalUse, Reach, callees};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use crate::limits::FREE_PARTS;
use crate::module::{Def, EntryPoint, FunctionIndex, Id, Inst, Offset, Type};
use crate::rules::images::shape::is_subpass_input;
use crate::sorted::heap_sort;

#[derive(Clone, Copy)]
pub struct Stage<'a, 'm> {
    pub cx: &'a Context<'m>,
    pub entry: EntryPoint<'m>,
    used: &'a Used,
}

/// What a descriptor counts as. A combined image sampler is two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Descriptor {
    Sampler,
    SampledImage,
    StorageImage,
    InputAttachment,
    UniformBuffer,
    StorageBuffer,
    AccelerationStructure,
    Tensor,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Resource {
    pub kind: Descriptor,
    pub binding: Binding,
    pub variable: Id,
}

/// The memory of a [`Stage`].
#[derive(Default)]
pub struct Used {
    variables: Vec<Id>,
    /// Sorted.
    resources: Vec<Resource>,
    /// What is decorated as the WorkgroupSize built-in.
    workgroup_size: Option<Id>,
    /// By global variable: the last entry point that uses it.
    used_by: Vec<Offset>,
    /// By function. All are false between two calls of [`Stage::functions`].
    is_reached: Vec<Cell<bool>>,
}

impl Used {
    pub fn reset(&mut self, cx: &Context, workgroup_size: Option<Id>) {
        self.workgroup_size = workgroup_size;
        self.used_by.clear();
        self.used_by.resize(cx.globals().len(), Offset::NONE);
        self.is_reached.resize(cx.functions.len(), Cell::new(false));
    }

    pub fn gather<'a, 'm>(
        &'a mut self,
        cx: &'a Context<'m>,
        entry: EntryPoint<'m>,
        reach: &mut Reach,
    ) -> Stage<'a, 'm> {
        self.variables.clear();
        self.resources.clear();
        if let Some(function) = entry.function().as_function() {
            for variable in reach.uses(cx.uses(), function).map(|used| cx.def(used.variable)) {
                let Some(index) = variable.global_index() else { continue };
                if core::mem::replace(&mut self.used_by[index], entry.inst.offset) != entry.inst.offset {
                    self.variables.push(variable.id());
                    self.add_resources(variable);
                }
            }
        }
        heap_sort(&mut self.resources);
        Stage { cx, entry, used: self }
    }

    fn add_resources(&mut self, variable: Def) {
        let Some(binding) = Binding::of(variable) else { return };
        let is_combined = variable.data_type().innermost().op() == Op::TypeSampledImage;
        for kind in [descriptor(variable), is_combined.then_some(Descriptor::Sampler)].into_iter().flatten() {
            self.resources.push(Resource { kind, binding, variable: variable.id() });
        }
    }
}

fn descriptor(variable: Def) -> Option<Descriptor> {
    let ty = variable.data_type().innermost();
    Some(match (variable.ty().storage()?, ty.op()) {
        (StorageClass::StorageBuffer, _) => Descriptor::StorageBuffer,
        (StorageClass::Uniform, _) if ty.has(Decoration::BufferBlock) => Descriptor::StorageBuffer,
        (StorageClass::Uniform, _) => Descriptor::UniformBuffer,
        (StorageClass::UniformConstant, Op::TypeSampler) => Descriptor::Sampler,
        (StorageClass::UniformConstant, Op::TypeSampledImage) => Descriptor::SampledImage,
        (StorageClass::UniformConstant, Op::TypeImage) => image_descriptor(ty),
        (StorageClass::UniformConstant, Op::TypeAccelerationStructureKHR) => Descriptor::AccelerationStructure,
        (StorageClass::UniformConstant, Op::TypeTensorARM) => Descriptor::Tensor,
        _ => return None,
    })
}

fn image_descriptor(image: Type) -> Descriptor {
    if is_subpass_input(image) {
        Descriptor::InputAttachment
    } else if Pattern::STORABLE_IMAGE.accepts_type(image) {
        Descriptor::StorageImage
    } else {
        Descriptor::SampledImage
    }
}

impl<'a, 'm> Stage<'a, 'm> {
    pub fn variables(self) -> impl Iterator<Item = Def<'m>> + Clone {
        self.used.variables.iter().map(move |&id| self.cx.module.def(id))
    }

    pub fn variables_in(self, storage: StorageClass) -> impl Iterator<Item = Def<'m>> + Clone {
        self.variables().filter(move |variable| variable.ty().storage() == Some(storage))
    }

    pub fn workgroup_size(self) -> Option<Def<'m>> {
        self.used.workgroup_size.map(|id| self.cx.module.def(id))
    }

    pub fn resources(self) -> &'a [Resource] {
        &self.used.resources
    }

    /// Those that it reaches. This walks the calls, which entry points may share, so only rare clauses ask.
    fn functions(self) -> Vec<FunctionIndex> {
        let Self { cx, entry, used } = self;
        let is_new = |function: &FunctionIndex| !used.is_reached[function.0 as usize].replace(true);
        let steps = |function| 1 + cx.uses().within(function).len() + cx.functions[function.0 as usize].calls.len();
        let (mut functions, mut next) = (Vec::from_iter(entry.function().as_function().filter(is_new)), 0);
        while let Some(&function) = functions.get(next).filter(|&&function| cx.affords(steps(function), entry)) {
            functions.extend(callees(cx.module, function, 0).flatten().filter(is_new));
            next += 1;
        }
        functions.iter().for_each(|function| used.is_reached[function.0 as usize].set(false));
        functions.truncate(next);
        functions
    }

    pub fn global_uses(self) -> impl Iterator<Item = GlobalUse> {
        self.functions().into_iter().flat_map(move |function| self.cx.uses().within(function)).copied()
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst<'m>> {
        let bodies = self.functions().into_iter().flat_map(move |function| self.cx.module.body_of(function));
        bodies.take_while(move |_| self.cx.affords(1, self.entry))
    }

    /// Its inputs and outputs, used or not.
    pub fn interface(self) -> impl Iterator<Item = Listed<'m>> + Clone {
        self.entry.interface().filter_map(move |arg| {
            let (variable, storage) = (arg.def(), arg.ty().storage().filter(|&storage| is_varying(storage))?);
            let listed = Listed { entry: self.entry, variable, storage, data: variable.data_type(), used_at: None };
            let members = listed.data.innermost().members().len();
            (members <= FREE_PARTS || self.cx.affords(members, arg)).then_some(listed)
        })
    }

    pub fn outputs(self) -> impl Iterator<Item = Listed<'m>> + Clone {
        self.interface().filter(|listed| !listed.is_input())
    }

    /// The inputs and outputs, or their members, that are this built-in.
    pub fn builtins(self, builtin: BuiltIn) -> impl Iterator<Item = (Listed<'m>, Part<'m>)> {
        let parts = self.interface().filter(|listed| listed.is_builtin());
        let parts = parts.flat_map(|listed| listed.parts().map(move |part| (listed, part)));
        parts.filter(move |(_, part)| part.own(Decoration::BuiltIn).is_some_and(|it| it.value() == builtin.0))
    }

    /// The literal of an execution mode, or 0.
    pub fn literal(self, mode: ExecutionMode) -> i64 {
        self.entry.mode(mode).map_or(0, |inst| inst.arg(2).word().into())
    }
}
