//! The values of 32-bit floating-point constants. Specialization constants are unknown.

use crate::grammar::Op;
use crate::module::Def;

impl Def<'_> {
    /// The value of a scalar.
    pub fn float(self) -> Option<f32> {
        let is_known = matches!(self.op(), Op::Constant | Op::ConstantNull);
        (is_known && self.ty().is_float() && self.ty().width() == 32).then(|| f32::from_bits(self.inst().arg(0).word()))
    }

    /// A component of a vector, if that is constant though the others may not be. A scalar has the component 0.
    pub fn float_at(self, index: usize) -> Option<f32> {
        let (ty, inst) = (self.ty(), self.inst());
        if !ty.is_vector() {
            return self.float().filter(|_| index == 0);
        }
        let has_only_scalars = ty.count() == u32::try_from(inst.arg_count()).ok();
        match self.op() {
            Op::ConstantComposite | Op::SpecConstantComposite | Op::CompositeConstruct if has_only_scalars => {
                inst.arg(index).def().float()
            }
            Op::ConstantCompositeReplicateEXT | Op::CompositeConstructReplicateEXT => inst.arg(0).def().float(),
            Op::ConstantNull => ty.element().is_float().then_some(0.0),
            _ => None,
        }
    }
}
