//! Constants.

use super::computations::core_scheme_of;
use super::{OPERAND, Screen, demand};
use crate::grammar::{Op, OpSet, Sort};
use crate::module::{Flags, Form, Frame, Id, Record, Scalars, Traits};

impl Screen<'_> {
    /// Defines a constant whose type has passed a test.
    #[inline(always)]
    pub(super) fn constant(&mut self, frame: Frame, tested: Option<Constant>) -> Option<()> {
        let record = tested?.record(frame, self.tables.ids.next_index());
        self.among_globals()?.tables.ids.define(record);
        Some(())
    }

    #[inline(always)]
    pub(super) fn number(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id, low, ref rest @ ..] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        let (width, high) = (ty.detail.get(), rest.first().copied().unwrap_or(0));
        demand(ty.form.intersects(Form::SCALAR) && ty.form.is_made_of(Scalars::NUMBER))?;
        demand(rest.len() == usize::from(width == 64) && (width >= 32 || low >> (width - 1) == 0))?;
        Some(Constant { words: [low, high], ..Constant::new(ty, id) })
    }

    /// One without operands.
    #[inline(always)]
    pub(super) fn bare(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        demand(frame.op == Op::ConstantNull || ty.op == Op::TypeBool).map(|()| Constant::new(ty, id))
    }

    #[inline(always)]
    pub(super) fn composite(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id, ref parts @ ..] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        demand(matches!(ty.op, Op::TypeVector | Op::TypeMatrix | Op::TypeArray) && ty.count as usize == parts.len())?;
        for &part in parts {
            let part = self.record(part)?;
            demand(part.ty.0 == ty.part && matches!(part.op, Op::Constant | Op::ConstantComposite))?;
        }
        Some(Constant::new(ty, id))
    }

    /// An OpSpecConstantOp that every module may have.
    #[inline(always)]
    pub(super) fn operation(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id, op, ref operands @ ..] = frame.words else { return None };
        let op = Op(op.try_into().ok()?);
        demand(op.is(OpSet::SPEC_OPERATIONS) && !matches!(op, Op::UConvert | Op::QuantizeToF16))?;
        for &operand in operands {
            demand(self.record(operand)?.flags.get().intersects(Flags::CONSTANT))?;
        }
        Some(Constant::new(self.by_scheme(core_scheme_of(op)?, ty, operands)?, id))
    }
}

/// What the record of a cleared constant holds.
pub struct Constant {
    id: Id,
    ty: Id,
    traits: Traits,
    form: Form,
    /// Those of a number.
    words: [u32; 2],
}

impl Constant {
    #[inline(always)]
    fn new(ty: &Record, id: u32) -> Self {
        Self { id: Id(id), ty: ty.id, traits: ty.traits | OPERAND, form: ty.form, words: [0; 2] }
    }

    #[inline(always)]
    fn record(self, frame: Frame, count: u32) -> Record {
        let Self { id, ty, traits, form, words: [part, link] } = self;
        let record = Record::new(id, frame.offset, frame.op, Sort::Value);
        Record { ty, traits, form, part, link, count, flags: Flags::CONSTANT.into(), ..record }
    }
}
