//! The values that describe a ray, and the operands of hit objects.

use crate::engine::Context;
use crate::grammar::{Op, OpSet};
use crate::module::{Arg, Inst};
use crate::report::{Checked, Cite};

/// Vulkan numbers the same demands anew for each family of instructions.
struct Demands {
    not_nan: Cite,
    finite: Cite,
    not_negative: Cite,
    ordered: Cite,
    /// For those that have a time.
    timely: Cite,
}

impl Demands {
    fn of(op: Op) -> Self {
        macro_rules! cited {
            ($finite:tt, $not_negative:tt, $ordered:tt, $not_nan:tt $(, $timely:tt)?) => {
                Self {
                    finite: rule!("ray-value" @ $finite),
                    not_negative: rule!("ray-value" @ $not_negative),
                    ordered: rule!("ray-value" @ $ordered),
                    not_nan: rule!("ray-value" @ $not_nan),
                    timely: rule!("ray-value" $(@ $timely)?),
                }
            };
        }
        match op {
            Op::RayQueryInitializeKHR => cited!(6348, 6349, 6350, 6351),
            Op::TraceRayKHR => cited!(6355, 6356, 6357, 6358),
            Op::TraceRayMotionNV => cited!(6361, 6362, 6363, 6364, 6366),
            _ if op.is(OpSet::RAY_TRACES_NV) => cited!(7705, 7706, 7707, 7708, 7710),
            _ => cited!(11878, 11879, 11880, 11881, 11882),
        }
    }
}

/// Demands that each known component of an operand passes a test.
fn each_float(arg: Arg, test: fn(f32) -> bool, demand: &str, cite: Cite) -> Checked {
    let Some(value) = (0..3).filter_map(|index| arg.def().float_at(index)).find(|&value| !test(value)) else {
        return Ok(());
    };
    fault!(cite, arg, "{arg} must {demand}, but it has the value {value}").emit()
}

/// Origin, TMin, Direction, TMax and perhaps a time follow each other, and Origin is the first vector.
pub fn extent<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let Some(origin) = inst.args(0).find(|arg| arg.ty().is_vector()) else { return Ok(()) };
    let ([near, direction, far, time], demands) = ([1, 2, 3, 4].map(|step| origin.plus(step)), Demands::of(inst.op));
    for arg in [origin, near, direction, far] {
        each_float(arg, |value| !value.is_nan(), "hold only numbers", demands.not_nan)?;
    }
    for arg in [origin, direction] {
        each_float(arg, |value| !value.is_infinite(), "be finite", demands.finite)?;
    }
    for arg in [near, far] {
        each_float(arg, |value| value >= 0.0 || value.is_nan(), "not be negative", demands.not_negative)?;
    }
    if let Some((least, most)) = near.def().float().zip(far.def().float()).filter(|(least, most)| least > most) {
        let cite = demands.ordered;
        fault!(cite, near, "{near} is {least}, which lies beyond the ray's end at {most}").emit()?;
    }
    each_float(time, |value| (0.0..=1.0).contains(&value), "be from 0 to 1", demands.timely)
}

/// A generated hit lies on the ray, and no ray starts below 0.
pub fn hit_distance<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    each_float(inst.arg(1), |value| value >= 0.0, "lie between TMin and TMax", rule!("ray-value" @ 6353))
}

/// Hint and Bits are the last two operands of the grammar.
pub fn hint<'m>(_: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    let given = inst.arg_count();
    let lacks_bits = inst.entry().is_some_and(|entry| given + 1 == entry.arguments().len());
    ensure!(!lacks_bits, "reorder-hint", inst.arg(given.saturating_sub(1)), "{inst} has a Hint, but no Bits");
    Ok(())
}
