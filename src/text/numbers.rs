//! Literal numbers of every width, to and from text.

use core::fmt::{self, Write};

use crate::grammar::{Entry, FPEncoding, Op};

/// How the words of a literal are read. It displays as a noun phrase.
#[derive(Clone, Copy)]
pub enum Format {
    Integer {
        width: u32,
        signed: bool,
    },
    Float(Float),
    /// E8M0: a power of two, as its biased exponent.
    PowerOfTwo,
    /// MXINT8: a signed byte that counts sixty-fourths.
    SixtyFourths,
}

/// A sign bit, an exponent and a fraction of so many bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Float {
    exponent: u32,
    fraction: u32,
}

const SINGLE: Float = Float { exponent: 8, fraction: 23 };
const DOUBLE: Float = Float { exponent: 11, fraction: 52 };

impl Format {
    pub const WORD: Self = Self::Integer { width: 32, signed: false };
    pub const FLOAT: Self = Self::Float(SINGLE);

    /// The format of the type that an instruction declares. A float of an unknown layout is read as its bits.
    pub fn of_type(inst: &[u32]) -> Option<Self> {
        let (&[head, _, width @ 1..=128], rest) = inst.split_first_chunk()? else { return None };
        let float = match (Op(head as u16), rest.first().copied().map(FPEncoding), width) {
            (Op::TypeInt, ..) => return Some(Self::Integer { width, signed: rest.first() > Some(&0) }),
            (Op::TypeFloat, None, 16) => Some(Float { exponent: 5, fraction: 10 }),
            (Op::TypeFloat, None, 32) => Some(SINGLE),
            (Op::TypeFloat, None, 64) => Some(DOUBLE),
            (Op::TypeFloat, Some(FPEncoding::BFloat16KHR), _) => Some(Float { exponent: 8, fraction: 7 }),
            (Op::TypeFloat, Some(FPEncoding::Float8UnsignedE8M0EXT), 8) => return Some(Self::PowerOfTwo),
            (Op::TypeFloat, Some(FPEncoding::MXInt8EXT), 8) => return Some(Self::SixtyFourths),
            (Op::TypeFloat, encoding, _) => encoding.and_then(FPEncoding::entry).and_then(Float::named),
            _ => return None,
        };
        Some(float.filter(|float| float.width() == width).map_or(Self::Integer { width, signed: false }, Self::Float))
    }

    pub fn words(self) -> usize {
        match self {
            Self::Integer { width, .. } => width.div_ceil(32) as usize,
            Self::Float(float) => float.width().div_ceil(32) as usize,
            Self::PowerOfTwo | Self::SixtyFourths => 1,
        }
    }

    /// The bits of a literal; a signed integer is sign-extended.
    pub fn parse(self, text: &str) -> Option<u128> {
        let (negative, digits) = (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text));
        let double = || Some(f64::from_bits(Self::Float(DOUBLE).parse(text)? as u64));
        let hex = digits.strip_prefix("0x").or_else(|| digits.strip_prefix("0X"));
        match self {
            Self::Float(float) => {
                let magnitude = hex.map_or_else(|| float.parse_decimal(digits), |hex| float.parse_hex(hex))?;
                Some(u128::from(magnitude) | u128::from(negative) << (float.width() - 1))
            }
            Self::PowerOfTwo => {
                let value = double()?;
                (0..=u8::MAX).find(|&bits| power_of_two(bits) == value).map(u128::from)
            }
            Self::SixtyFourths => {
                let steps = double()? * 64.0;
                (f64::from(steps as i8) == steps).then_some((steps as i8 as u8).into())
            }
            Self::Integer { width, signed } => {
                let radix = if digits.starts_with('0') { 8 } else { 10 };
                let (digits, radix) = hex.map_or((digits, radix), |hex| (hex, 16));
                let magnitude = u128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
                let (unused, bits) = (128 - width, if negative { magnitude.wrapping_neg() } else { magnitude });
                let extended =
                    if signed { ((bits << unused) as i128 >> unused) as u128 } else { bits << unused >> unused };
                // Hexadecimal digits give the bits, whatever they mean.
                let is_pattern = hex.is_some() && !negative && bits << unused >> unused == bits;
                (is_pattern || extended == bits && (signed || !negative)).then_some(extended)
            }
        }
    }

    pub fn write(self, bits: u128, out: &mut impl Write) -> fmt::Result {
        match self {
            Self::Integer { width, signed: true } => {
                write!(out, "{}", (bits << (128 - width)) as i128 >> (128 - width))
            }
            Self::Integer { .. } => write!(out, "{bits}"),
            Self::Float(SINGLE) if f32::from_bits(bits as u32).is_normal() => {
                write!(out, "{:?}", f32::from_bits(bits as u32))
            }
            Self::Float(DOUBLE) if f64::from_bits(bits as u64).is_normal() => {
                write!(out, "{:?}", f64::from_bits(bits as u64))
            }
            Self::Float(float) => float.write_hex(bits as u64, out),
            Self::PowerOfTwo => DOUBLE.write_hex(power_of_two(bits as u8).to_bits(), out),
            Self::SixtyFourths => write!(out, "{:?}", f64::from(bits as i8) / 64.0),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Integer { width, signed: true } => write!(out, "a signed integer of {width} bits"),
            Self::Integer { width, .. } => write!(out, "an unsigned integer of {width} bits"),
            Self::Float(float) => write!(out, "a float of {} bits", float.width()),
            Self::PowerOfTwo => out.write_str("a power of two from 0x1p-127 to 0x1p+127"),
            Self::SixtyFourths => out.write_str("a multiple of 1/64 between -2 and 2"),
        }
    }
}

/// The value of an E8M0 number. Its NaN reads as the power just past the largest.
fn power_of_two(bits: u8) -> f64 {
    f64::from_bits(((i64::from(bits) - SINGLE.bias() + DOUBLE.bias()) as u64) << DOUBLE.fraction)
}

impl Float {
    /// The layout that an encoding's name states, such as `Float8E4M3EXT`.
    fn named(encoding: &Entry) -> Option<Self> {
        encoding.name().as_bytes().windows(4).find_map(|part| match *part {
            [b'E', exponent @ b'1'..=b'9', b'M', fraction @ b'0'..=b'9'] => {
                Some(Self { exponent: (exponent - b'0').into(), fraction: (fraction - b'0').into() })
            }
            _ => None,
        })
    }

    fn width(self) -> u32 {
        1 + self.exponent + self.fraction
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent - 1)) - 1
    }

    /// The narrowest formats have no infinities, and of those only E4M3 has a NaN.
    fn is_finite(self, magnitude: u64) -> bool {
        match self.exponent {
            ..4 => true,
            4 => magnitude.count_ones() < self.exponent + self.fraction,
            _ => (magnitude >> self.fraction).count_ones() < self.exponent,
        }
    }

    /// A narrow float is rounded to 32 bits and then towards zero, as `spirv-as` does.
    fn parse_decimal(self, text: &str) -> Option<u64> {
        if text.starts_with(['+', '-']) {
            return None;
        }
        if self == DOUBLE {
            return text.parse::<f64>().ok().filter(|value| value.is_finite()).map(f64::to_bits);
        }
        let value = f64::from(text.parse::<f32>().ok().filter(|value| value.is_finite())?);
        let significand = if value == 0.0 { 0 } else { value.to_bits() & ((1 << 52) - 1) | 1 << 52 };
        let bits = self.encode(significand.into(), (value.to_bits() >> 52) as i64 - DOUBLE.bias() - 52)?;
        self.is_finite(bits).then_some(bits)
    }

    /// Reads `1.8p+3`. Infinities and NaNs are written with the exponent just past the largest, and a still larger one
    /// gives infinity.
    fn parse_hex(self, text: &str) -> Option<u64> {
        let (digits, exponent) = text.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut exponent = exponent.parse::<i64>().ok()?.clamp(-1 << 40, 1 << 40) - 4 * fraction.len() as i64;
        let mut significand = 0u128;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u128::from(digit.to_digit(16)?);
            match significand.checked_mul(16) {
                Some(shifted) => significand = shifted | digit,
                // No format is precise enough for this digit.
                None => exponent += 4,
            }
        }
        Some(self.encode(significand, exponent).unwrap_or(((1 << self.exponent) - 1) << self.fraction))
    }

    /// The bits of `significand * 2^exponent`, rounded towards zero.
    fn encode(self, significand: u128, exponent: i64) -> Option<u64> {
        let Some(top) = significand.checked_ilog2() else { return Some(0) };
        let biased = exponent + i64::from(top) + self.bias();
        let shift = (127 - i64::from(self.fraction) + (1 - biased).max(0)).min(128) as u32;
        let fraction = (significand << (127 - top)).checked_shr(shift).unwrap_or(0) as u64 & ((1 << self.fraction) - 1);
        (biased < 1 << self.exponent).then(|| (biased.max(0) as u64) << self.fraction | fraction)
    }

    fn write_hex(self, bits: u64, out: &mut impl Write) -> fmt::Result {
        let sign = if bits >> (self.width() - 1) & 1 == 1 { "-" } else { "" };
        let biased = (bits >> self.fraction & ((1 << self.exponent) - 1)) as i64;
        let significand = bits & ((1 << self.fraction) - 1) | u64::from(biased != 0) << self.fraction;
        let Some(top) = significand.checked_ilog2() else { return write!(out, "{sign}0") };
        write!(out, "{sign}0x1")?;
        let (mut rest, mut point) = (significand << (63 - top) << 1, ".");
        while rest != 0 {
            write!(out, "{}{:x}", core::mem::take(&mut point), rest >> 60)?;
            rest <<= 4;
        }
        write!(out, "p{:+}", biased.max(1) - self.bias() - i64::from(self.fraction - top))
    }
}
