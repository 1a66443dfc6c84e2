//! Memory-semantics operands, of whatever instruction.

use super::known_word;
use crate::check::Context;
use crate::grammar::{Capability, MemoryModel, MemorySemantics as Bits, Op, Operand, Scope, Version};
use crate::module::{Arg, Checked};
use crate::report::{Cite, Level};

const ACQUIRING: Bits = Bits(Bits::Acquire.0 | Bits::AcquireRelease.0);
const RELEASING: Bits = Bits(Bits::Release.0 | Bits::AcquireRelease.0);
const ORDERS: Bits = Bits(ACQUIRING.0 | RELEASING.0 | Bits::SequentiallyConsistent.0);
/// The storage classes that Vulkan heeds.
const STORAGE: Bits =
    Bits(Bits::UniformMemory.0 | Bits::WorkgroupMemory.0 | Bits::ImageMemory.0 | Bits::OutputMemory.0);
const OF_VULKAN_MODEL: Bits =
    Bits(Bits::OutputMemory.0 | Bits::MakeAvailable.0 | Bits::MakeVisible.0 | Bits::Volatile.0);

/// Runs for every operand of the kind IdMemorySemantics, after the instruction's rows.
pub fn semantics<'m>(cx: &mut Context<'m>, arg: Arg<'m>, operand: &'static Operand) -> Checked {
    let Some(bits) = known_word(cx, arg, rule!("semantics-operand"))?.map(Bits) else { return Ok(()) };
    let (given, is_unequal) = (Given { arg, bits }, operand.name() == "Unequal");
    // Vulkan's rules come with its memory model too, whatever the target.
    let is_vulkan = cx.is_vulkan() || cx.memory_model() == MemoryModel::Vulkan;
    for (gated, capability) in
        [(Bits::UniformMemory, Capability::Shader), (OF_VULKAN_MODEL, Capability::VulkanMemoryModel)]
    {
        if bits.intersects(gated) && !cx.has(capability) {
            fault!(
                "semantics-operand",
                arg,
                "{arg} has {}, which needs the {capability} capability",
                Bits(bits.0 & gated.0)
            )
            .cause(capability.0)
            .emit()?;
        }
    }
    given.order(cx, is_vulkan)?;
    // The memory scope comes just before the semantics, of which Unequal is the second.
    let before = |words| arg.inst.at(arg.place.saturating_sub(words)).integer().map(|value| value as u32);
    if is_unequal {
        given.must(!bits.intersects(RELEASING), "not release", rule!("unequal-semantics" @ 10875))?;
        before(1).map_or(Ok(()), |equal| given.within(is_vulkan, Bits(equal)))?;
    }
    if is_vulkan && before(1 + usize::from(is_unequal)) == Some(Scope::Invocation.0) {
        given.must(!bits.intersects(ORDERS), "be relaxed at Invocation scope", rule!("memory-scope" @ 4641))?;
    }
    let cite = rule!("semantics-operand");
    let has_counters = !bits.intersects(Bits::AtomicCounterMemory) || cx.has(Capability::AtomicStorage);
    given.must(has_counters, "not have AtomicCounterMemory without AtomicStorage", cite.at_level(Level::Allow))?;
    let known = ORDERS | STORAGE | OF_VULKAN_MODEL | Bits::SubgroupMemory | Bits::CrossWorkgroupMemory;
    given.must(bits.0 & !(known | Bits::AtomicCounterMemory).0 == 0, "have only known bits", cite.at_level(Level::Warn))
}

/// A semantics operand and its value.
#[derive(Clone, Copy)]
struct Given<'m> {
    arg: Arg<'m>,
    bits: Bits,
}

impl Given<'_> {
    #[inline]
    fn must(self, holds: bool, demand: impl core::fmt::Display, cite: Cite) -> Checked {
        let Self { arg, bits } = self;
        if holds { Ok(()) } else { fault!(cite, arg, "{arg} must {demand}, but it is {bits}").cause(arg.id()).emit() }
    }

    /// Demands a memory order that suits the instruction, the target and the other bits.
    #[inline]
    fn order(self, cx: &Context, is_vulkan: bool) -> Checked {
        let (inst, bits) = (self.arg.inst, self.bits);
        self.must(
            (bits.0 & ORDERS.0).count_ones() <= 1,
            "name at most one memory order",
            rule!("memory-order" @ 10865),
        )?;
        if is_vulkan {
            let demand = "use acquire and release orders in Vulkan";
            self.must(!bits.intersects(Bits::SequentiallyConsistent), demand, rule!("memory-order" @ 10866))?;
        }
        let (acquires, releases) = (bits.intersects(ACQUIRING), bits.intersects(RELEASING));
        match inst.op {
            Op::AtomicStore | Op::AtomicFlagClear => {
                self.must(!acquires, "not acquire", rule!("memory-order" @ 10867))?
            }
            Op::AtomicLoad => self.must(!releases, "not release", rule!("memory-order" @ 10868))?,
            _ if !is_vulkan => {}
            Op::MemoryBarrier => {
                self.must(acquires || releases, "acquire or release", rule!("memory-order" @ 10869))?
            }
            Op::ControlBarrierArriveINTEL => self.must(!acquires, "not acquire", rule!("memory-order" @ 13556))?,
            Op::ControlBarrierWaitINTEL => self.must(!releases, "not release", rule!("memory-order" @ 13557))?,
            _ => {}
        }
        if is_vulkan && bits.intersects(ORDERS) {
            let demand = "name UniformMemory, WorkgroupMemory, ImageMemory or OutputMemory along with its order";
            self.must(bits.intersects(STORAGE), demand, rule!("semantics-storage" @ 10870))?;
        } else if is_vulkan {
            let demand = "acquire or release, or else name no storage class";
            self.must(!bits.intersects(STORAGE), demand, rule!("semantics-storage" @ 10871))?;
        }
        self.must(
            releases || !bits.intersects(Bits::MakeAvailable),
            "release to have MakeAvailable",
            rule!("memory-order" @ 10872),
        )?;
        self.must(
            acquires || !bits.intersects(Bits::MakeVisible),
            "acquire to have MakeVisible",
            rule!("memory-order" @ 10873),
        )?;
        if bits.intersects(Bits::Volatile) {
            self.must(inst.is_atomic(), "not have Volatile, which is for atomics", rule!("memory-order" @ 13551))?;
        }
        if cx.is_opencl() && cx.options.target.api_version() == Version::new(1, 2) {
            let wanted = if inst.is_atomic() { Bits::Relaxed } else { Bits::SequentiallyConsistent };
            let cite = rule!("memory-order").at_level(Level::Allow);
            self.must(bits.0 & ORDERS.0 == wanted.0, format_args!("have the order {wanted} in OpenCL 1.2"), cite)?;
        }
        Ok(())
    }

    /// Demands that the semantics of a failed comparison ask no more than those of a successful one.
    fn within(self, is_vulkan: bool, equal: Bits) -> Checked {
        let added = Bits(self.bits.0 & !equal.0);
        let is_stronger = added.intersects(Bits::SequentiallyConsistent)
            || self.bits.intersects(Bits::Acquire)
                && !equal.intersects(ACQUIRING | Bits::Release | Bits::SequentiallyConsistent);
        self.must(
            !is_stronger,
            format_args!("have no stronger order than Equal ({equal})"),
            rule!("unequal-semantics" @ 10876),
        )?;
        if is_vulkan {
            let demand = format_args!("name only storage classes that Equal ({equal}) names");
            self.must(!added.intersects(STORAGE), demand, rule!("unequal-semantics" @ 10877))?;
            let demand = format_args!("not have MakeVisible unless Equal ({equal}) has");
            self.must(!added.intersects(Bits::MakeVisible), demand, rule!("unequal-semantics" @ 10878))?;
        }
        let agrees = self.bits.intersects(Bits::Volatile) == equal.intersects(Bits::Volatile);
        self.must(agrees, format_args!("agree with Equal ({equal}) on Volatile"), rule!("unequal-semantics" @ 10879))
    }
}
