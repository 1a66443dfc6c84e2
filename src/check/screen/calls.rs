//! Function calls.

use super::{OPERAND, Screen, demand};

use crate::grammar::{Op, Sort, StorageClass};
use crate::module::{Frame, Id, Record, Traits};

impl Screen<'_> {
    /// The callee may come later, so the types wait for [`Self::calls_fit`].
    #[inline(always)]
    pub(super) fn call(&mut self, frame: Frame) -> Option<()> {
        let &[_, ty, id, _, ref arguments @ ..] = frame.words else { return None };
        let traits = self.ty(ty)?.traits;
        demand(!traits.intersects(Traits::POINTERS))?;
        for &argument in arguments {
            let argument = self.marked(argument, OPERAND)?;
            if argument.traits.intersects(Traits::POINTERS) {
                let ty = self.record(argument.ty.0)?;
                demand(ty.op == Op::TypePointer && StorageClass(ty.detail.get()) == StorageClass::Function)?;
                demand(matches!(argument.op, Op::Variable | Op::FunctionParameter))?;
            }
        }
        self.tables.call(frame.words, frame.offset);
        self.mark(Id(id), self.operand_mark(traits));
        Some(())
    }

    /// The type of a function.
    #[inline(always)]
    pub(super) fn signature(&self, function: u32) -> Option<&Record> {
        let function = self.record(function)?;
        demand(function.sort == Sort::Function)?;
        self.record(self.tables.functions.get(function.link as usize)?.signature.0)
    }

    /// The ids of the parameter types of a function type.
    #[inline(always)]
    pub(super) fn parameters<'w>(words: &'w [u32], signature: &Record) -> Option<&'w [u32]> {
        words.get(signature.detail.get() as usize..)?.get(..signature.count as usize)
    }

    /// Once all ids are defined.
    #[inline(always)]
    pub(super) fn calls_fit(&self) -> Option<()> {
        for call in &self.tables.calls {
            let &[_, ty, _, callee, ref arguments @ ..] = Frame::at(self.words, call.offset)?.words else {
                return None;
            };
            let signature = self.signature(callee)?;
            demand(signature.part == ty && signature.count as usize == arguments.len())?;
            for (&argument, &parameter) in arguments.iter().zip(Self::parameters(self.words, signature)?) {
                demand(self.record(argument)?.ty.0 == parameter)?;
            }
        }
        Some(())
    }
}
