//! Floating-point operations whose result needs no rounding, and so is the same under every rounding mode.

use super::fold::{sign_extend, truncate};
use crate::grammar::{Decoration, Op};
use crate::module::{Inst, Scalars, Type};

/// The number `significand * 2^exponent`.
#[derive(Clone, Copy)]
struct Exact {
    significand: i128,
    exponent: i32,
}

/// The bits of the exponent and of the fraction of an IEEE type.
fn layout(ty: Type) -> Option<(u32, u32)> {
    let known =
        [(5, 10), (8, 23), (11, 52)].into_iter().find(|(exponent, fraction)| 1 + exponent + fraction == ty.width());
    known.filter(|_| ty.is_made_of(Scalars::IEEE))
}

impl Exact {
    /// Only zeros and normal numbers: a device may flush denormals, or lack infinities.
    fn decode(bits: u64, (exponent, fraction): (u32, u32)) -> Option<Self> {
        let (biased, low) =
            ((bits >> fraction) as i32 & ((1 << exponent) - 1), i128::from(bits) & ((1 << fraction) - 1));
        let sign = if bits >> (exponent + fraction) & 1 == 1 { -1 } else { 1 };
        match (biased, low) {
            (0, 0) => Some(Self::integer(0)),
            _ if biased == 0 || biased == (1 << exponent) - 1 => None,
            _ => Some(Self {
                significand: sign * (low | 1 << fraction),
                exponent: biased + 1 - (1 << (exponent - 1)) - fraction as i32,
            }),
        }
    }

    /// Only normal numbers: the sign of a zero can depend on the rounding mode.
    fn encode(self, (exponent, fraction): (u32, u32)) -> Option<u64> {
        let magnitude = self.significand.unsigned_abs();
        let top = magnitude.checked_ilog2()?;
        let biased = self.exponent + top as i32 + (1 << (exponent - 1)) - 1;
        let fits = top - magnitude.trailing_zeros() <= fraction && (1..(1 << exponent) - 1).contains(&biased);
        let low = (magnitude << (127 - top) << 1 >> (128 - fraction)) as u64;
        fits.then(|| u64::from(self.significand < 0) << (exponent + fraction) | (biased as u64) << fraction | low)
    }

    fn integer(significand: i128) -> Self {
        Self { significand, exponent: 0 }
    }

    /// Its significand for an exponent that is no greater than its own.
    fn scaled(self, exponent: i32) -> Option<i128> {
        self.significand.checked_mul(2i128.checked_pow((self.exponent - exponent).try_into().ok()?)?)
    }

    fn combine(self, other: Self, operation: fn(i128, i128) -> Option<i128>) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        Some(Self { significand: operation(self.scaled(exponent)?, other.scaled(exponent)?)?, exponent })
    }

    fn quotient(self, other: Self) -> Option<Self> {
        let twos = other.significand.trailing_zeros() % 128;
        let odd = other.significand >> twos;
        let is_exact = self.significand.checked_rem(odd)? == 0;
        is_exact.then(|| Self {
            significand: self.significand / odd,
            exponent: self.exponent - other.exponent - twos as i32,
        })
    }

    /// Rounded towards zero, and whether that is exact.
    fn whole(self) -> Option<(i128, bool)> {
        let unit = 1 << (-self.exponent).clamp(0, 126);
        let scaled = self.scaled(self.exponent.min(0))?;
        Some((scaled / unit, scaled % unit == 0))
    }
}

/// One component of an operation with the operands `a` and `b`.
pub fn operation(inst: Inst, a: u64, b: u64) -> Option<u64> {
    let (from, to) = (inst.arg(0).ty(), inst.ty());
    let float = |bits| Exact::decode(bits, layout(from)?);
    let result = match inst.op {
        Op::ConvertUToF | Op::ConvertSToF if a == 0 => return layout(to).map(|_| 0),
        Op::ConvertUToF => Exact::integer(a.into()),
        Op::ConvertSToF => Exact::integer(sign_extend(a, from).into()),
        Op::ConvertFToU | Op::ConvertFToS => {
            let (whole, is_exact) = float(a)?.whole()?;
            let bits = truncate(whole as u64, to);
            let kept: i128 = if inst.op == Op::ConvertFToS { sign_extend(bits, to).into() } else { bits.into() };
            let is_rounded_otherwise = !is_exact && inst.module.def(inst.at(2).id()).has(Decoration::FPRoundingMode);
            return (kept == whole && !is_rounded_otherwise).then_some(bits);
        }
        Op::FNegate => return float(a).map(|_| a ^ 1 << (from.width() - 1)),
        Op::QuantizeToF16 => float(a).filter(|value| value.encode((5, 10)).is_some())?,
        Op::FConvert => float(a)?,
        Op::FAdd => float(a)?.combine(float(b)?, i128::checked_add)?,
        Op::FSub => float(a)?.combine(float(b)?, i128::checked_sub)?,
        Op::FRem => float(a)?.combine(float(b)?, i128::checked_rem)?,
        Op::FMod => float(a)?.combine(float(b)?, |a, b| a.checked_rem(b)?.checked_add(b)?.checked_rem(b))?,
        Op::FMul => {
            let (a, b) = (float(a)?, float(b)?);
            Exact { significand: a.significand * b.significand, exponent: a.exponent + b.exponent }
        }
        Op::FDiv => float(a)?.quotient(float(b)?)?,
        _ => return None,
    };
    result.encode(layout(to)?)
}
