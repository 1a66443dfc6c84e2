//! The shapes of tensor types.

use crate::grammar::Op;
use crate::module::Type;

impl Type<'_> {
    /// The rank of a tensor, if it is known.
    pub fn rank(self) -> Option<u64> {
        self.inst().arg(1).integer().filter(|_| self.op() == Op::TypeTensorARM)
    }

    /// The size of a tensor along an axis, if it is known.
    pub fn extent(self, axis: usize) -> Option<u64> {
        let shape = self.inst().arg(2).def();
        let lists_sizes = matches!(shape.op(), Op::ConstantComposite | Op::SpecConstantComposite);
        (self.op() == Op::TypeTensorARM && lists_sizes).then(|| shape.inst().arg(axis).integer())?
    }

    /// Whether two tensors agree in all that is known of their ranks and sizes.
    pub fn may_have_shape_of(self, other: Self) -> bool {
        let agree = |a: Option<u64>, b: Option<u64>| a.zip(b).is_none_or(|(a, b)| a == b);
        let (shape, other_shape) = (self.inst().arg(2), other.inst().arg(2));
        let axes = if shape.id() == other_shape.id() { 0 } else { shape.def().inst().arg_count() };
        agree(self.rank(), other.rank())
            && (!self.module.affords(axes, self) || (0..axes).all(|axis| agree(self.extent(axis), other.extent(axis))))
    }
}
