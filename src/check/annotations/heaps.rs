//! SPV_EXT_descriptor_heap.

use alloc::vec::Vec;

use crate::DescriptorLayout;
use crate::check::Context;
use crate::grammar::{BuiltIn, Capability, Decoration, Op, StorageClass};
use crate::module::{Arg, Checked, Decorated, Def, Id, Inst, Module, Type};
use crate::rarely;
use crate::report::Cite;

pub fn buffer_type<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let storage = StorageClass(inst.arg(0).word());
    ensure!(
        matches!(storage, StorageClass::Uniform | StorageClass::StorageBuffer),
        "operand-type",
        inst.arg(0),
        "the storage class of {inst} must be Uniform or StorageBuffer, but it is {storage}"
    );
    Ok(())
}

/// ArrayStrideIdEXT and OffsetIdEXT.
pub fn layout_by_id(cx: &Context, decoration: Decorated) -> Checked {
    if !cx.scratch.annotations.facts.has_descriptor(decoration.target().as_type()) {
        decoration.misplaced("an array or a struct that holds descriptors", rule!("decoration-target"))?;
    }
    let is_zero_stride = decoration.member().is_none() && decoration.parameter(0).integer() == Some(0);
    ensure!(!is_zero_stride, "decoration-value", decoration.parameter(0), "an array stride cannot be 0");
    Ok(())
}

impl Type<'_> {
    /// What the options say of a descriptor of this type.
    pub(super) fn descriptor_layout(self) -> Option<DescriptorLayout> {
        let options = self.module.options;
        match self.op() {
            Op::TypeImage | Op::TypeSampledImage => options.image_descriptor_layout,
            Op::TypeSampler => options.sampler_descriptor_layout,
            Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => options.buffer_descriptor_layout,
            Op::TypeTensorARM => options.tensor_descriptor_layout,
            _ => None,
        }
    }
}

impl Def<'_> {
    /// The value of an OpConstantSizeOfEXT, if the options give it.
    pub(crate) fn descriptor_size(self) -> Option<u64> {
        let measured = (self.op() == Op::ConstantSizeOfEXT).then(|| self.inst().arg(0).as_type())?;
        let DescriptorLayout { size, alignment } = measured.descriptor_layout()?;
        Some(u64::from(size).next_multiple_of(alignment.max(1).into()))
    }
}

/// The heap that a variable stands for.
pub fn heap_of(variable: Def) -> Option<BuiltIn> {
    let built_in = BuiltIn(variable.decoration(Decoration::BuiltIn)?.value());
    matches!(built_in, BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT).then_some(built_in)
}

/// By definition: the variable that a pointer is derived from, where access chains and copies show it.
#[derive(Default)]
pub struct Origins(Vec<Id>);

impl Origins {
    /// Traces nothing in a module without heaps.
    pub fn trace(&mut self, module: &Module) {
        self.0.clear();
        if !rarely(module.has(Capability::DescriptorHeapEXT)) {
            return;
        }
        self.0.push(Id::default());
        for def in module.defs() {
            let inherited = |index| self.variable(def.inst().arg(index).def()).map_or(Id::default(), Def::id);
            let origin = match def.op() {
                Op::Variable | Op::UntypedVariableKHR => def.id(),
                Op::AccessChain | Op::InBoundsAccessChain | Op::PtrAccessChain | Op::InBoundsPtrAccessChain => {
                    inherited(0)
                }
                Op::CopyObject => inherited(0),
                op if is_untyped_chain(op) => inherited(1),
                _ => Id::default(),
            };
            self.0.push(origin);
        }
    }

    pub fn variable<'m>(&self, pointer: Def<'m>) -> Option<Def<'m>> {
        Some(pointer.module.def(*self.0.get(pointer.index())?)).filter(|def| def.is_defined())
    }
}

pub fn is_untyped_chain(op: Op) -> bool {
    matches!(
        op,
        Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR
            | Op::UntypedInBoundsPtrAccessChainKHR
    )
}

#[cold]
pub fn check_origins(cx: &Context, origins: &Origins) {
    for def in cx.defs().filter(|def| matches!(def.op(), Op::Load | Op::BufferPointerEXT)) {
        let (heap, cite) = match def.ty().op() {
            _ if def.op() == Op::BufferPointerEXT => (BuiltIn::ResourceHeapEXT, rule!("descriptor-origin")),
            _ if !cx.is_vulkan() => continue,
            Op::TypeSampler => (BuiltIn::SamplerHeapEXT, rule!("descriptor-origin" @ 11336)),
            Op::TypeImage => (BuiltIn::ResourceHeapEXT, rule!("descriptor-origin" @ 11337)),
            Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, rule!("descriptor-origin" @ 11339)),
            _ => continue,
        };
        let _ = origin(origins, def.inst().arg(0), heap, cite);
    }
}

fn origin(origins: &Origins, pointer: Arg, heap: BuiltIn, cite: Cite) -> Checked {
    let Some(variable) = origins.variable(pointer.def()) else { return Ok(()) };
    let is_bound = variable.has(Decoration::DescriptorSet) && variable.has(Decoration::Binding);
    let is_local = variable.ty().storage() != Some(StorageClass::UniformConstant);
    if heap_of(variable) == Some(heap) || pointer.inst.op == Op::Load && (is_bound || is_local) {
        return Ok(());
    }
    fault!(cite, pointer, "{pointer} points into {variable}, which is not the {heap} built-in")
        .see(variable, "the variable is declared here")
        .cause(variable.id())
        .emit()
}
