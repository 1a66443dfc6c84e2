//! Scopes and memory semantics: their form, and what one operand demands of another.

use core::fmt::Display;

use crate::engine::{Condition, Context};
use crate::grammar::{Capability, MemorySemantics as Bits, Op, Scope};
use crate::module::Arg;
use crate::report::{Checked, Cite};

const STORAGE: Bits =
    Bits(Bits::UniformMemory.0 | Bits::WorkgroupMemory.0 | Bits::ImageMemory.0 | Bits::OutputMemory.0);

pub fn scope(cx: &Context, arg: Arg) -> Checked {
    form(cx, arg, rule!("scope-operand"))
}

pub fn semantics(cx: &Context, arg: Arg) -> Checked {
    form(cx, arg, rule!("semantics-operand"))
}

fn form(cx: &Context, arg: Arg, cite: Cite) -> Checked {
    arg.must_be(arg.ty().is_int() && arg.ty().width() == 32, "a 32-bit integer", cite)?;
    match arg.integer() {
        None if cx.has(Capability::CooperativeMatrixNV) => {
            arg.must_be(arg.def().is_constant(), "a constant in a shader", cite)
        }
        None if cx.has(Capability::Shader) => arg.must_be(false, "an OpConstant in a shader", cite),
        _ => Ok(()),
    }
}

/// The value of the operand that comes so many words before this one.
fn before(arg: Arg, words: usize) -> Option<u32> {
    arg.inst.at(arg.place.saturating_sub(words)).integer().map(|value| value as u32)
}

fn must(arg: Arg, holds: bool, demand: impl Display, cite: Cite) -> Checked {
    if holds { Ok(()) } else { refuse(arg, &demand, cite) }
}

#[cold]
fn refuse(arg: Arg, demand: &dyn Display, cite: Cite) -> Checked {
    let bits = Bits(arg.integer().unwrap_or(0) as u32);
    fault!(cite, arg, "{arg} must {demand}, but it is {bits}").wanting(demand).cause(arg.id()).emit()
}

/// Semantics that have an order. Their scope comes just before them, or before Equal.
pub fn ordered(_: &Context, arg: Arg) -> Checked {
    let is_unequal = matches!(arg.inst.op, Op::AtomicCompareExchange | Op::AtomicCompareExchangeWeak)
        && arg.place == arg.inst.arg(3).place;
    let is_shared = before(arg, 1 + usize::from(is_unequal)) != Some(Scope::Invocation.0);
    must(arg, is_shared, "be relaxed at Invocation scope", rule!("memory-scope" @ 4641))
}

/// Demands that the semantics of a failed comparison ask no more than those of a successful one.
pub fn within_equal(cx: &Context, arg: Arg) -> Checked {
    let (Some(bits), Some(equal)) = (before(arg, 0).map(Bits), before(arg, 1).map(Bits)) else { return Ok(()) };
    let added = Bits(bits.0 & !equal.0);
    let orders = Bits::Acquire | Bits::AcquireRelease | Bits::Release | Bits::SequentiallyConsistent;
    let is_stronger =
        added.intersects(Bits::SequentiallyConsistent) || bits.intersects(Bits::Acquire) && !equal.intersects(orders);
    must(arg, !is_stronger, text!("have no stronger order than Equal ({equal})"), rule!("unequal-semantics" @ 10876))?;
    if Condition::VULKAN_MEMORY.holds(cx) {
        let demand = text!("name only storage classes that Equal ({equal}) names");
        must(arg, !added.intersects(STORAGE), demand, rule!("unequal-semantics" @ 10877))?;
        let demand = text!("not have MakeVisible unless Equal ({equal}) has");
        must(arg, !added.intersects(Bits::MakeVisible), demand, rule!("unequal-semantics" @ 10878))?;
    }
    let agrees = bits.intersects(Bits::Volatile) == equal.intersects(Bits::Volatile);
    must(arg, agrees, text!("agree with Equal ({equal}) on Volatile"), rule!("unequal-semantics" @ 10879))
}
