//! Works out the values of constants.
//!
//! An operation is not folded if the specification leaves its result open: an address, a float that needs rounding, or
//! a division by zero. What is not folded stays a specialization constant of unknown value.

use alloc::vec::Vec;

use crate::grammar::{Decoration, Op};
use crate::limits;
use crate::module::{Arg, Def, Inst, Module, Type};
use crate::report::Level;
use crate::report::budget::give_up;

#[derive(Clone, Copy, Default)]
pub enum Value {
    #[default]
    Unknown,
    /// Zero-extended bits; 0 or 1 for a Boolean.
    Scalar(u64),
    /// A composite with the parts at these places of the pool.
    Parts { start: usize, end: usize },
    /// A composite that repeats the part at this place of the pool.
    Replicated(usize),
    /// A composite of zeros.
    Null,
    /// A composite for which the pool had no room, or something that comes from one.
    TooLarge,
}

#[derive(Default)]
pub struct Folder {
    /// By definition.
    values: Vec<Value>,
    pool: Vec<Value>,
    /// No operation makes the pool longer than this.
    most_pooled: usize,
}

/// The low bits that a scalar of this type has.
pub fn truncate(bits: u64, ty: Type) -> u64 {
    bits & u64::MAX >> (64 - ty.width().clamp(1, 64))
}

pub fn sign_extend(bits: u64, ty: Type) -> i64 {
    let unused = 64 - ty.width().clamp(1, 64);
    (bits << unused) as i64 >> unused
}

impl Folder {
    pub fn reset(&mut self, module: &Module) {
        self.most_pooled = limits::folded_parts(module.words.len());
        self.values.clear();
        self.values.resize(module.defs().len() + 1, Value::Unknown);
        self.pool.clear();
    }

    pub fn value(&self, def: Def) -> Value {
        self.values.get(def.index()).copied().unwrap_or_default()
    }

    /// Evaluates a constant whose operands have been evaluated. `given` replaces its default.
    pub fn define(&mut self, def: Def, given: Option<u64>) {
        let value = match given.map_or_else(|| self.evaluate(def.inst()), Value::Scalar) {
            Value::Null if !is_composite(def.ty()) => Value::Scalar(0),
            value => value,
        };
        self.values[def.index()] = match value {
            Value::Scalar(_) if is_composite(def.ty()) || def.ty().is_pointer() || def.ty().width() > 64 => {
                Value::Unknown
            }
            Value::Scalar(bits) => Value::Scalar(truncate(bits, def.ty())),
            Value::TooLarge if !is_composite(def.ty()) => {
                let most = self.most_pooled;
                give_up(Level::Error, def.into(), text!("{most} parts of composites in specialization"));
                Value::Unknown
            }
            value => value,
        };
    }

    fn evaluate(&mut self, inst: Inst) -> Value {
        let start = self.pool.len();
        match inst.op {
            Op::ConstantTrue | Op::SpecConstantTrue => Value::Scalar(1),
            Op::ConstantFalse | Op::SpecConstantFalse => Value::Scalar(0),
            Op::Constant | Op::SpecConstant => Value::Scalar(u64::from(inst.word(3)) | u64::from(inst.word(4)) << 32),
            Op::ConstantNull => Value::Null,
            Op::ConstantSizeOfEXT => inst.result().descriptor_size().map_or(Value::Unknown, Value::Scalar),
            Op::ConstantComposite | Op::SpecConstantComposite => {
                inst.args(0).for_each(|part| self.pool.push(self.value(part.def())));
                Value::Parts { start, end: self.pool.len() }
            }
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                self.pool.push(self.value(inst.arg(0).def()));
                Value::Replicated(start)
            }
            Op::SpecConstantOp if inst.result().has(Decoration::SaturatedConversion) => Value::Unknown,
            Op::SpecConstantOp => self.operation(inst.embedded()).unwrap_or_default(),
            _ => Value::Unknown,
        }
    }

    fn part(&self, composite: Value, index: usize) -> Value {
        match composite {
            Value::Parts { start, end } => self.pool[start..end].get(index).copied().unwrap_or_default(),
            Value::Replicated(place) => self.pool[place],
            Value::Null | Value::TooLarge => composite,
            Value::Unknown | Value::Scalar(_) => Value::Unknown,
        }
    }

    /// The number of parts of a type. A length that was just folded counts.
    fn count(&self, ty: Type) -> Option<usize> {
        let folded = || bits(self.value(ty.inst().arg(1).def())).filter(|_| ty.is_vector() || ty.is_array());
        usize::try_from(ty.count().map(u64::from).or_else(folded)?).ok()
    }

    /// A composite of type `ty` with the parts that `part` gives.
    fn compose(&mut self, ty: Type, part: impl Fn(&Self, usize) -> Value) -> Option<Value> {
        let (start, count) = (self.pool.len(), self.count(ty)?);
        if count > self.most_pooled.saturating_sub(start) {
            return Some(Value::TooLarge);
        }
        for index in 0..count {
            self.pool.push(part(self, index));
        }
        Some(Value::Parts { start, end: self.pool.len() })
    }

    /// Copies each level that the indexes pass through, and links the copy of the next level into it.
    fn insert(&mut self, inst: Inst, object: Value, composite: Value) -> Option<Value> {
        let outermost = self.pool.len();
        self.pool.push(composite);
        let (mut place, mut ty) = (outermost, inst.ty());
        for index in inst.args(2).map(|index| index.word() as usize) {
            let (old, start) = (self.pool[place], self.pool.len());
            self.pool[place] = self.compose(ty, |this, index| this.part(old, index))?;
            if matches!(self.pool[place], Value::TooLarge) {
                return Some(self.pool[outermost]);
            }
            place = start.checked_add(index).filter(|&place| place < self.pool.len())?;
            ty = ty.member(index).unwrap_or_else(|| ty.element());
        }
        self.pool[place] = object;
        Some(self.pool[outermost])
    }

    fn operation(&mut self, inst: Inst) -> Option<Value> {
        let [first, second, third] = [0, 1, 2].map(|index| self.value(inst.arg(index).def()));
        let literal = |index| inst.arg(index).word() as usize;
        match inst.op {
            Op::CompositeExtract => {
                Some(inst.args(1).fold(first, |whole, index| self.part(whole, index.word() as usize)))
            }
            Op::CompositeInsert => self.insert(inst, first, second),
            Op::VectorShuffle => {
                let split = self.count(inst.arg(0).ty())?;
                self.compose(inst.ty(), |this, index| match literal(2 + index).checked_sub(split) {
                    _ if literal(2 + index) == u32::MAX as usize => Value::Unknown,
                    Some(index) => this.part(second, index),
                    None => this.part(first, literal(2 + index)),
                })
            }
            Op::Select if inst.arg(0).ty().is_bool() => select(first, second, third),
            Op::Select => self.compose(inst.ty(), |this, index| {
                let [condition, yes, no] = [first, second, third].map(|value| this.part(value, index));
                select(condition, yes, no).unwrap_or_default()
            }),
            _ if inst.ty().is_vector() => self.compose(inst.ty(), |this, index| {
                let part = |arg: Arg| this.part(this.value(arg.def()), index);
                let too_large = inst.args(0).take(2).map(part).find(|part| matches!(part, Value::TooLarge));
                too_large.or_else(|| scalar(inst, part)).unwrap_or_default()
            }),
            _ => scalar(inst, |arg| self.value(arg.def())),
        }
    }
}

fn is_composite(ty: Type) -> bool {
    !(ty.is_bool() || ty.is_int() || ty.is_float())
}

fn bits(value: Value) -> Option<u64> {
    match value {
        Value::Scalar(bits) => Some(bits),
        Value::Null => Some(0),
        _ => None,
    }
}

fn select(condition: Value, yes: Value, no: Value) -> Option<Value> {
    match condition {
        Value::TooLarge => Some(condition),
        _ => Some(if bits(condition)? != 0 { yes } else { no }),
    }
}

/// One component of an operation.
fn scalar(inst: Inst, operand: impl Fn(Arg) -> Value) -> Option<Value> {
    let a = bits(operand(inst.arg(0)))?;
    let b = inst.arg(1).present().map_or(Some(0), |arg| bits(operand(arg)))?;
    let (signed_a, signed_b) = (sign_extend(a, inst.arg(0).ty()), sign_extend(b, inst.arg(1).ty()));
    let shift = u32::try_from(b).ok().filter(|&shift| shift < inst.ty().width().min(64));
    let result = match inst.op {
        Op::UConvert => a,
        Op::Bitcast if inst.ty().width() == inst.arg(0).ty().width() => a,
        Op::SConvert => signed_a as u64,
        Op::SNegate => a.wrapping_neg(),
        Op::Not | Op::LogicalNot => !a,
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv => signed_a.checked_div(signed_b)? as u64,
        Op::SRem => signed_a.checked_rem(signed_b)? as u64,
        Op::SMod => match signed_a.checked_rem(signed_b)? {
            rest if rest != 0 && (rest < 0) != (signed_b < 0) => (rest + signed_b) as u64,
            rest => rest as u64,
        },
        Op::ShiftLeftLogical => a << shift?,
        Op::ShiftRightLogical => a >> shift?,
        Op::ShiftRightArithmetic => (signed_a >> shift?) as u64,
        Op::BitwiseOr | Op::LogicalOr => a | b,
        Op::BitwiseAnd | Op::LogicalAnd => a & b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual | Op::LogicalEqual => (a == b).into(),
        Op::INotEqual | Op::LogicalNotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (signed_a < signed_b).into(),
        Op::SLessThanEqual => (signed_a <= signed_b).into(),
        Op::SGreaterThan => (signed_a > signed_b).into(),
        Op::SGreaterThanEqual => (signed_a >= signed_b).into(),
        _ => super::exact::operation(inst, a, b)?,
    };
    Some(Value::Scalar(truncate(result, inst.ty())))
}
