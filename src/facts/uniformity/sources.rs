//! What differs between invocations, or agrees, whatever it is computed from.

use bitflags::bitflags;

use crate::grammar::{BuiltIn, Decoration, Dim, GroupOperation, Op, OpSet, Scope, StorageClass};
use crate::limits::FREE_PARTS;
use crate::module::{Def, Inst};

bitflags! {
    /// The groups of invocations within which something can differ.
    #[derive(Clone, Copy, Default)]
    pub struct Groups: u8 {
        /// The four that a derivative compares. They belong to one primitive.
        const QUAD = 1;
        /// It may span primitives and instances, but not draws or workgroups.
        const SUBGROUP = 1 << 1;
        /// Or the patch of a tessellation control shader.
        const WORKGROUP = 1 << 2;
    }
}

const UP_TO_SUBGROUP: Groups = Groups::QUAD.union(Groups::SUBGROUP);

/// Where the content of a global variable differs, before the shader writes it.
///
/// Buffers and workgroup memory are the same for all who read one address, unless the shader has a data race.
pub fn of_variable(variable: Def) -> Groups {
    use StorageClass as Class;
    match variable.ty().storage() {
        Some(Class::Input) => variable.builtin().map_or_else(|| of_input(variable), of_builtin),
        Some(Class::Uniform | Class::UniformConstant | Class::StorageBuffer | Class::PushConstant) => Groups::empty(),
        Some(Class::Workgroup | Class::TaskPayloadWorkgroupEXT | Class::Private | Class::Output) => Groups::empty(),
        _ => Groups::all(),
    }
}

fn of_input(variable: Def) -> Groups {
    let is_per_primitive = |kind| {
        let block = variable.data_type().innermost();
        let mut members = 0..block.members().len() as u32;
        let is_small_block = block.is_struct() && members.len() <= FREE_PARTS;
        variable.has(kind) || is_small_block && members.all(|member| block.member_decoration(member, kind).is_some())
    };
    match [Decoration::Flat, Decoration::PerPrimitiveEXT, Decoration::PerVertexKHR].into_iter().any(is_per_primitive) {
        true => Groups::SUBGROUP,
        false => Groups::all(),
    }
}

fn of_builtin(builtin: BuiltIn) -> Groups {
    use BuiltIn as B;
    match builtin {
        B::NumWorkgroups | B::WorkgroupSize | B::WorkgroupId | B::NumSubgroups | B::SubgroupSize => Groups::empty(),
        B::DrawIndex | B::BaseVertex | B::BaseInstance | B::DeviceIndex | B::ViewIndex => Groups::empty(),
        B::PatchVertices | B::LaunchSizeKHR | B::WarpsPerSMNV | B::SMCountNV => Groups::empty(),
        B::PrimitiveId | B::FrontFacing | B::Layer | B::ViewportIndex | B::ShadingRateKHR => Groups::SUBGROUP,
        B::SubgroupId => Groups::WORKGROUP,
        _ => Groups::all(),
    }
}

/// Where the result of an instruction differs although its operands agree.
pub fn of_result(inst: Inst) -> Groups {
    let reads_attachment = inst.op == Op::ImageRead && Dim(inst.arg(0).ty().inst().arg(1).word()) == Dim::SubpassData;
    let is_partial = inst.is(OpSet::GROUP_OPERATIONS) && !is_reduction(inst);
    if inst.is(OpSet::DIVERGENT_RESULTS) || reads_attachment || is_partial { Groups::all() } else { Groups::empty() }
}

/// Where the result of an instruction agrees although its operands differ.
pub fn guaranteed(inst: Inst) -> Groups {
    let result = inst.result();
    match result.decoration(Decoration::UniformId).and_then(|it| it.parameter(0).integer()).map(|it| Scope(it as u32)) {
        Some(Scope::Invocation) => Groups::empty(),
        Some(Scope::Subgroup) => UP_TO_SUBGROUP,
        Some(_) => Groups::all(),
        None if result.has(Decoration::Uniform) || inst.is(OpSet::SUBGROUP_RESULTS) => UP_TO_SUBGROUP,
        None => match inst.op {
            // It counts the bits of each invocation's own operand.
            Op::GroupNonUniformBallotBitCount => Groups::empty(),
            _ if inst.is(OpSet::GROUP_OPERATIONS) && is_reduction(inst) => UP_TO_SUBGROUP,
            Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => {
                Groups::QUAD
            }
            _ => Groups::empty(),
        },
    }
}

fn is_reduction(inst: Inst) -> bool {
    GroupOperation(inst.arg(1).word()) == GroupOperation::Reduce
}
