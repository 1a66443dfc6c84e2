//! The instructions that compute a value from values.

use super::{OPERAND, Screen};
use crate::check::pattern::Scheme;
use crate::check::{demand, steps};
use crate::grammar::{Entry, ExtSet, Op, OpSet, Sort};
use crate::module::{Form, Frame, Id, Record, Scalars, Traits};

/// The result of an instruction that is cleared.
#[derive(Clone, Copy)]
pub struct Value {
    pub id: Id,
    pub ty: Id,
    /// Those of its type, and its marks.
    pub traits: Traits,
    pub form: Form,
    pub memo: u32,
}

impl Value {
    #[inline(always)]
    pub fn new(id: u32, ty: &Record, marks: Traits) -> Self {
        Self { id: Id(id), ty: ty.id, traits: ty.traits | marks, form: ty.form, memo: 0 }
    }
}

/// By opcode, up to the last that only computes.
static CORE: [Scheme; Op::Phi.0 as usize] = by_opcode!(core_scheme);

static GLSL: [Scheme; 82] = extended_schemes(ExtSet::Glsl);
static OPENCL: [Scheme; 205] = extended_schemes(ExtSet::OpenCl);

#[inline(always)]
pub fn core_scheme_of(op: Op) -> Option<&'static Scheme> {
    CORE.get(usize::from(op.0))
}

/// The conversions each call a function, which has nothing to say of the forms that these schemes pass.
const fn core_scheme(op: Op) -> Scheme {
    let Some(entry @ Entry { result: Sort::Value, .. }) = op.entry() else { return Scheme::NONE };
    let (mut scheme, distinct) = match op {
        _ if entry.is(OpSet::PLACED) => return Scheme::NONE,
        Op::ConvertFToU | Op::ConvertFToS | Op::ConvertSToF | Op::ConvertUToF => (steps::scheme(entry, 1), Form(0)),
        Op::UConvert | Op::SConvert | Op::FConvert => (steps::scheme(entry, 1), Form::WIDTHS),
        _ => (steps::scheme(entry, 0), Form(0)),
    };
    scheme.distinct = distinct;
    scheme
}

/// By number, as far as the table goes.
const fn extended_schemes<const LIMIT: usize>(set: ExtSet) -> [Scheme; LIMIT] {
    let (mut schemes, mut rest) = ([Scheme::NONE; LIMIT], set.instructions());
    while let [entry, later @ ..] = rest {
        if (entry.value as usize) < LIMIT {
            schemes[entry.value as usize] = steps::scheme(entry, 0);
        }
        rest = later;
    }
    schemes
}

impl Screen<'_> {
    #[inline(always)]
    pub(super) fn define(&mut self, frame: Frame, Value { id, ty, traits, form, memo }: Value) {
        let (block, count, detail) = (self.tables.scope, self.tables.ids.next_index(), memo.into());
        let record = Record::new(id, frame.offset, frame.op, Sort::Value);
        self.tables.ids.define(Record { ty, block, traits, form, count, detail, ..record });
    }

    /// Indexes an instruction of a block, if its test has given a result.
    #[inline(always)]
    pub(super) fn compute(&mut self, frame: Frame, tested: Option<Value>) -> Option<()> {
        let value = tested?;
        self.in_body()?.define(frame, value);
        Some(())
    }

    #[inline(always)]
    pub(super) fn computation(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, ref operands @ ..] = frame.words else { return None };
        Some(Value::new(id, self.by_scheme(core_scheme_of(frame.op)?, ty, operands)?, OPERAND))
    }

    #[inline(always)]
    pub(super) fn extended(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, set, number, ref operands @ ..] = frame.words else { return None };
        let schemes: &[Scheme] = match self.record(set)?.ext_set()? {
            ExtSet::Glsl => &GLSL,
            ExtSet::OpenCl => &OPENCL,
            _ => return None,
        };
        Some(Value::new(id, self.by_scheme(schemes.get(number as usize)?, ty, operands)?, OPERAND))
    }

    /// The result type, if it and the operands pass a scheme.
    #[inline(always)]
    pub(super) fn by_scheme(&self, scheme: &Scheme, ty: u32, operands: &[u32]) -> Option<&Record> {
        let (&first, &last) = (operands.first()?, operands.last()?);
        demand(operands.len() == usize::from(scheme.operands))?;
        // One operand is looked up twice, which is quicker than a branch.
        let (first, last) = (self.marked(first, OPERAND)?.form, self.marked(last, OPERAND)?.form);
        let second = match *operands {
            [_, second, _] => {
                core::hint::cold_path();
                self.marked(second, OPERAND)?.form
            }
            _ => last,
        };
        let ty = self.usual_type(ty)?;
        demand(scheme.admits([ty.form, first, second, last])).map(|()| ty)
    }

    /// A cast between numbers of one size, or between the addresses of one storage class.
    #[inline(always)]
    pub(super) fn bitcast(&mut self, frame: Frame) -> Option<()> {
        let &[_, ty, id, operand] = frame.words else { return None };
        let (to, from) = (self.ty(ty)?, self.record(self.marked(operand, OPERAND)?.ty.0)?);
        let is_number = |ty: &Record| ty.form.intersects(Form::LANES) && ty.form.is_made_of(Scalars::NUMBER);
        let is_address = |ty: &Record| ty.op == Op::TypePointer && ty.traits.intersects(Traits::POINTER);
        let casts_address = is_address(to) && is_address(from) && to.detail == from.detail && self.is_physical();
        demand(
            casts_address
                || is_number(to) && is_number(from) && to.detail.get() * to.count == from.detail.get() * from.count,
        )?;
        demand(!to.traits.intersects(self.unusual))?;
        // A cast to the same type breaks a rule that is off by default.
        demand(!self.may_raise || to.id != from.id)?;
        self.define(frame, Value::new(id, to, OPERAND));
        if casts_address {
            self.mark_root(Id(id));
        }
        Some(())
    }

    /// A product with a matrix. The declaration of that has shown that it holds floats.
    #[inline(always)]
    pub(super) fn product(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, left, right] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        let left = self.record(self.marked(left, OPERAND)?.ty.0)?;
        let right = self.record(self.marked(right, OPERAND)?.ty.0)?;
        // Whether `matrix` times `vector` is the type `product`.
        let maps = |matrix: &Record, vector: &Record, product: u32| {
            let has_components = self.record(matrix.part).is_some_and(|column| column.part == vector.part);
            (matrix.op, vector.op) == (Op::TypeMatrix, Op::TypeVector)
                && (matrix.count, matrix.part) == (vector.count, product)
                && has_components
        };
        demand(match (frame.op, ty.op, right.op) {
            (Op::MatrixTimesVector, Op::TypeVector, _) => maps(left, right, ty.id.0),
            (Op::VectorTimesMatrix, Op::TypeVector, Op::TypeMatrix) => maps(right, ty, left.id.0),
            (Op::MatrixTimesMatrix, Op::TypeMatrix, Op::TypeMatrix) => {
                ty.count == right.count && maps(left, self.record(right.part)?, ty.part)
            }
            _ => false,
        })?;
        Some(Value::new(id, ty, OPERAND))
    }

    /// The id of the type of one part of a composite.
    #[inline(always)]
    pub(super) fn part_type(&self, composite: &Record, index: u32) -> Option<u32> {
        demand(index < composite.count && composite.count != u32::MAX)?;
        match composite.op {
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray => Some(composite.part),
            Op::TypeStruct => self.words.get(composite.detail.get() as usize + index as usize).copied(),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn extract(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, composite, index] = frame.words else { return None };
        let composite = self.usual_type(self.marked(composite, OPERAND)?.ty.0)?;
        demand(self.part_type(composite, index)? == ty)?;
        Some(Value::new(id, self.record(ty)?, OPERAND))
    }

    #[inline(always)]
    pub(super) fn insert(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, object, composite, index] = frame.words else { return None };
        let (ty, object) = (self.usual_type(ty)?, self.marked(object, OPERAND)?);
        demand(self.marked(composite, OPERAND)?.ty == ty.id && self.part_type(ty, index)? == object.ty.0)?;
        Some(Value::new(id, ty, OPERAND))
    }

    #[inline(always)]
    pub(super) fn construct(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, ref parts @ ..] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        demand(parts.len() >= 2 || ty.op == Op::TypeStruct)?;
        let mut filled = 0;
        for &part in parts {
            let part = self.marked(part, OPERAND)?;
            let is_piece = ty.form.intersects(Form::VECTORS) && part.form.intersects(Form::VECTORS);
            let piece = if is_piece { self.record(part.ty.0)? } else { part };
            demand(self.part_type(ty, filled)? == if is_piece { piece.part } else { part.ty.0 })?;
            filled += if is_piece { piece.count } else { 1 };
        }
        demand(filled == ty.count).map(|()| Value::new(id, ty, OPERAND))
    }

    #[inline(always)]
    pub(super) fn shuffle(&self, frame: Frame) -> Option<Value> {
        let &[_, ty, id, first, second, ref components @ ..] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        let first = self.record(self.marked(first, OPERAND)?.ty.0)?;
        let second = self.record(self.marked(second, OPERAND)?.ty.0)?;
        demand(ty.op == Op::TypeVector && first.op == Op::TypeVector && second.op == Op::TypeVector)?;
        demand(first.part == ty.part && second.part == ty.part && components.len() == ty.count as usize)?;
        let sources = first.count.saturating_add(second.count);
        for component in components {
            // All ones leave a component undefined.
            demand(component.wrapping_add(1) <= sources)?;
        }
        Some(Value::new(id, ty, OPERAND))
    }
}
