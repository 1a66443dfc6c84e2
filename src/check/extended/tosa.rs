//! The shapes of TOSA's tensors, and its enumerated attributes.

use core::ops::RangeInclusive;

use crate::check::Context;
use crate::grammar::{Op, TosaOp};
use crate::module::{Arg, Checked, Inst, Scalars, Type};
use crate::report::Level;
use crate::wording::any_of;

/// A word for each operand, then one for the result. The last operand's word serves for its repeats.
///
/// A word has a character for each axis: a digit is that size, a letter the same size wherever it stands, and `.`
/// any size. The words `#` are all of one rank, and the words `*` of one shape too. `-` says nothing.
fn shapes(op: TosaOp, operands: usize) -> &'static str {
    use TosaOp as T;
    match op {
        T::AVG_POOL2D => "2 2 4 - N..C 1 1 N..C",
        T::MAX_POOL2D => "2 2 4 - N..C N..C",
        T::CONV2D => "4 2 2 - - N..I O..I . 1 1 N..O",
        T::CONV3D => "6 3 3 - - N...I O...I . 1 1 N...O",
        T::DEPTHWISE_CONV2D => "4 2 2 - - N..C ..C. . 1 1 N...",
        T::TRANSPOSE_CONV2D => "4 2 - - N..I O..I . 1 1 N..O",
        T::FFT2D => "- - NHW NHW -",
        T::RFFT2D => "- ... -",
        T::MATMUL => "NHC NCW 1 1 NHW",
        T::GATHER => "N.C NW NWC",
        T::SCATTER => "NKC NW NWC NKC",
        T::RESIZE => "- N..C 4 2 2 N..C",
        T::RESCALE => "- - - - - * C C 1 1 *",
        T::CLAMP => "- - - * *",
        T::NEGATE => "* 1 1 *",
        T::TABLE => "* . *",
        T::REVERSE => "- * *",
        T::MUL => "# # 1 #",
        T::PAD => "# . 1 #",
        T::SLICE => "# R R #",
        T::TILE => "# R #",
        T::TRANSPOSE => "R # #",
        T::RESHAPE => "- R -",
        T::ARGMAX => "- -",
        T::REDUCE_MAX | T::REDUCE_MIN => "- - # #",
        T::REDUCE_ALL | T::REDUCE_ANY | T::REDUCE_PRODUCT | T::REDUCE_SUM | T::CONCAT => "- # #",
        T::MAXIMUM | T::MINIMUM | T::ARITHMETIC_RIGHT_SHIFT => "- # #",
        // The other operators go element by element, and broadcast if they take several tensors.
        _ if operands == 1 => "* *",
        _ => "# #",
    }
}

fn rank(ty: Type) -> Option<u64> {
    ty.inst().arg(1).integer().filter(|_| ty.op() == Op::TypeTensorARM)
}

fn size(ty: Type, axis: usize) -> Option<u64> {
    let shape = ty.inst().arg(2).def();
    if shape.op() == Op::ConstantComposite { shape.inst().arg(axis).integer() } else { None }
}

/// More axes than any level of TOSA allows.
const MOST_AXES: usize = 32;

/// What the earlier operands of an instruction have fixed.
#[derive(Default)]
struct Bindings<'m> {
    /// By letter. `R` is also the rank of the result.
    sizes: [Option<u64>; 26],
    rank: Option<u64>,
    shape: Option<Type<'m>>,
}

pub fn shape<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let op = TosaOp(inst.word(4));
    let Some((operands, result)) = shapes(op, inst.arg_count()).rsplit_once(' ') else { return Ok(()) };
    let mut bindings = Bindings::default();
    bindings.sizes[usize::from(b'R' - b'A')] = rank(inst.ty());
    let words = operands.split(' ').chain(operands.rsplit(' ').take(1).cycle());
    inst.args(0).zip(words).try_for_each(|(arg, word)| bindings.fit(arg, arg.ty(), word))?;
    bindings.fit(inst.result_type(), inst.ty(), result)?;

    let takes_axis = inst.entry().and_then(|entry| entry.operands().first()).is_some_and(|it| it.name() == "axis");
    let (axis, input) = (inst.arg(0), inst.at(inst.words.len() - 1));
    let Some(axes) = rank(input.ty()).filter(|_| takes_axis) else { return Ok(()) };
    let is_known = axis.integer().is_none_or(|axis| axis < axes);
    ensure!(is_known, "tosa-shape", axis, "{axis} must be less than {axes}, the rank of {}", input.def());
    // SPIR-V has no tensors of rank 0.
    let (site, kept) = (inst.result_type(), axes.saturating_sub(1).max(1));
    let fits = op != TosaOp::ARGMAX || rank(inst.ty()).is_none_or(|found| found == kept);
    ensure!(fits, "tosa-shape", site, "{site} must have the rank {kept}, since {inst} removes an axis");
    Ok(())
}

impl<'m> Bindings<'m> {
    fn fit(&mut self, arg: Arg, ty: Type<'m>, word: &str) -> Checked {
        let Some(found) = rank(ty).filter(|_| word != "-") else { return Ok(()) };
        let wanted = if matches!(word, "#" | "*") { *self.rank.get_or_insert(found) } else { word.len() as u64 };
        if found != wanted {
            return fault!("tosa-shape", arg, "{arg} must have the rank {wanted}, but it has the rank {found}").emit();
        }
        for axis in 0..MOST_AXES.min(found as usize) {
            let Some(found) = size(ty, axis) else { continue };
            let wanted = match word.as_bytes().get(axis) {
                _ if word == "*" => size(*self.shape.get_or_insert(ty), axis),
                Some(digit @ b'0'..=b'9') => Some((digit - b'0').into()),
                Some(letter @ b'A'..=b'Z') => Some(*self.sizes[usize::from(letter - b'A')].get_or_insert(found)),
                _ => None,
            };
            if let Some(wanted) = wanted.filter(|&wanted| wanted != found) {
                return fault!("tosa-shape", arg, "axis {axis} of {arg} must have the size {wanted}, not {found}")
                    .emit();
            }
        }
        Ok(())
    }
}

/// The values of `acc_type` that suit a tensor: 1 is INT32, 2 FP16, 3 FP32 and 4 INT48.
fn accumulators(op: TosaOp, element: Type) -> RangeInclusive<u64> {
    match element.width() {
        16 if element.is_int() && op != TosaOp::AVG_POOL2D => 4..=4,
        _ if element.is_int() => 1..=1,
        8 => 2..=2,
        16 if element.is(Scalars::IEEE) => 2..=3,
        _ => 3..=3,
    }
}

pub fn attributes<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    for (arg, operand) in inst.args(0).zip(inst.entry().map_or(&[][..], |entry| entry.operands())) {
        let known = match operand.name() {
            "nan_mode" | "mode" => 1..=2,
            "rounding_mode" => 1..=3,
            "acc_type" => match arg.rest().map(Arg::ty).find(|ty| ty.op() == Op::TypeTensorARM) {
                Some(input) => accumulators(TosaOp(inst.word(4)), input.element()),
                None => continue,
            },
            _ => continue,
        };
        let is_known = arg.integer().is_none_or(|value| known.contains(&value));
        arg.must_be(is_known, any_of(known), rule!("operand-type").at_level(Level::Warn))?;
    }
    Ok(())
}
