//! SPV_EXT_descriptor_heap.

use crate::engine::Context;
use crate::facts::pointers::heap_of;
use crate::facts::types::Holds;
use crate::grammar::{BuiltIn, Decoration, Op, StorageClass};
use crate::module::{Arg, Decorated, Def, Type};
use crate::options::DescriptorLayout;
use crate::report::{Checked, Cite};

/// ArrayStrideIdEXT and OffsetIdEXT.
pub fn layout_by_id(cx: &Context, decoration: Decorated) -> Checked {
    if !cx.facts.types.holds(decoration.target().as_type(), Holds::HEAP_DESCRIPTOR) {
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

#[cold]
pub fn check_origins(cx: &Context) {
    for def in cx.defs().filter(|def| matches!(def.op(), Op::Load | Op::BufferPointerEXT)) {
        let (heap, cite) = match def.ty().op() {
            _ if def.op() == Op::BufferPointerEXT => (BuiltIn::ResourceHeapEXT, rule!("descriptor-origin")),
            _ if !cx.is_vulkan() => continue,
            Op::TypeSampler => (BuiltIn::SamplerHeapEXT, rule!("descriptor-origin" @ 11336)),
            Op::TypeImage => (BuiltIn::ResourceHeapEXT, rule!("descriptor-origin" @ 11337)),
            Op::TypeAccelerationStructureKHR => (BuiltIn::ResourceHeapEXT, rule!("descriptor-origin" @ 11339)),
            _ => continue,
        };
        let _ = origin(def.inst().arg(0), heap, cite);
    }
}

fn origin(pointer: Arg, heap: BuiltIn, cite: Cite) -> Checked {
    let Some(variable) = Some(pointer.def().root()).filter(|root| root.is_variable()) else { return Ok(()) };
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
