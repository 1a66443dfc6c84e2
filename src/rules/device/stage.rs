//! An entry point with all that it uses statically.

use alloc::vec::Vec;

use crate::engine::{Context, Pattern};
use crate::facts::interface::{Listed, Part, is_varying};
use crate::facts::reach::{GlobalUse, callees};
use crate::grammar::{BuiltIn, Decoration, ExecutionMode, Op, StorageClass};
use crate::limits::FREE_PARTS;
use crate::module::sorting::heap_sort;
use crate::module::{Def, EntryPoint, FunctionIndex, Id, Inst, Offset, Type};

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
    pub set: u32,
    pub binding: u32,
    pub variable: Id,
}

/// The memory of a [`Stage`].
#[derive(Default)]
pub struct Used {
    functions: Vec<FunctionIndex>,
    variables: Vec<Id>,
    /// Sorted.
    resources: Vec<Resource>,
    /// What is decorated as the WorkgroupSize built-in.
    workgroup_size: Option<Id>,
    /// By function and by global variable: the last entry point that reached it.
    function_marks: Vec<Offset>,
    variable_marks: Vec<Offset>,
}

impl Used {
    pub fn reset(&mut self, cx: &Context, workgroup_size: Option<Id>) {
        self.workgroup_size = workgroup_size;
        for (marks, length) in
            [(&mut self.function_marks, cx.functions.len()), (&mut self.variable_marks, cx.globals().len())]
        {
            marks.clear();
            marks.resize(length, Offset::NONE);
        }
    }

    /// Nothing if the module has more entry points that share their code than the budget allows.
    pub fn gather<'a, 'm>(&'a mut self, cx: &'a Context<'m>, entry: EntryPoint<'m>) -> Option<Stage<'a, 'm>> {
        let is_new = |mark: &mut Offset| core::mem::replace(mark, entry.inst.offset) != entry.inst.offset;
        self.variables.clear();
        self.functions.clear();
        self.functions
            .extend(entry.function().as_function().filter(|root| is_new(&mut self.function_marks[root.0 as usize])));
        let mut next = 0;
        while let Some(&function) = self.functions.get(next) {
            let (uses, calls) = (cx.uses().within(function), cx.functions[function.0 as usize].calls.len());
            cx.affords(1 + uses.len() + calls, entry).then_some(())?;
            let is_first =
                |id: &Id| cx.def(*id).global_index().is_some_and(|index| is_new(&mut self.variable_marks[index]));
            self.variables.extend(uses.iter().map(|used| used.variable).filter(is_first));
            let callees = callees(cx.module, function, 0).flatten();
            self.functions.extend(callees.filter(|callee| is_new(&mut self.function_marks[callee.0 as usize])));
            next += 1;
        }
        self.resources.clear();
        self.resources.extend(self.variables.iter().flat_map(|&variable| resources(cx.def(variable))));
        heap_sort(&mut self.resources);
        Some(Stage { cx, entry, used: self })
    }
}

fn resources(variable: Def) -> impl Iterator<Item = Resource> {
    let number = |kind| variable.decoration(kind).map(|decoration| decoration.value());
    let (set, binding) = (number(Decoration::DescriptorSet), number(Decoration::Binding));
    let is_combined = set.is_some() && variable.data_type().innermost().op() == Op::TypeSampledImage;
    let kinds = set.and_then(|_| descriptor(variable)).into_iter().chain(is_combined.then_some(Descriptor::Sampler));
    let variable = variable.id();
    kinds.filter_map(move |kind| Some(Resource { kind, set: set?, binding: binding?, variable }))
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
    if Pattern::INPUT_ATTACHMENT.accepts_type(image) {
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

    pub fn global_uses(self) -> impl Iterator<Item = GlobalUse> {
        self.used.functions.iter().flat_map(move |&function| self.cx.uses().within(function)).copied()
    }

    pub fn instructions(self) -> impl Iterator<Item = Inst<'m>> {
        let bodies = self.used.functions.iter().flat_map(move |&function| self.cx.module.body_of(function));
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
