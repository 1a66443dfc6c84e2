//! Where each instruction may stand.

use super::{Screen, demand};
use crate::check::control::{Section, is_early_debug_info};
use crate::grammar::{ExtSet, Op, OpSet};
use crate::module::Frame;

/// Where the next instruction falls.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Place {
    #[default]
    Preamble,
    Globals,
    BetweenFunctions,
    Parameters,
    BetweenBlocks,
    /// At the start of the first block.
    Variables,
    /// At the start of another block.
    Phis,
    Body,
}

impl Screen<'_> {
    /// For an instruction of the preamble.
    #[inline(always)]
    pub(super) fn enter(&mut self, section: Section) -> Option<&mut Self> {
        demand(self.section <= section)?;
        self.section = section;
        Some(self)
    }

    /// Returns whether this opcode is the first one after the preamble.
    #[inline]
    pub(super) fn end_preamble(&mut self, op: Op) -> Option<bool> {
        if self.place != Place::Preamble || Section::of(op).is_some_and(|section| section < Section::Globals) {
            return Some(false);
        }
        (self.place, self.section) = (Place::Globals, Section::Globals);
        self.prepare().map(|()| true)
    }

    #[inline(always)]
    pub(super) fn among_globals(&mut self) -> Option<&mut Self> {
        demand(self.place == Place::Globals).map(|()| self)
    }

    /// For an instruction in the body of a block.
    #[inline(always)]
    pub(super) fn in_body(&mut self) -> Option<&mut Self> {
        demand(self.place >= Place::Variables)?;
        self.place = Place::Body;
        Some(self)
    }

    /// Goes on to any instruction but those that shape a function, which only their handlers take.
    #[inline]
    pub(super) fn admit(&mut self, frame: Frame) -> Option<()> {
        let entry = frame.op.entry()?;
        match (Section::of(frame.op), frame.op) {
            (Some(Section::SamplerAddressing), _) => None,
            (Some(Section::MemoryModel), _) if self.tables.models.is_some() => None,
            (Some(Section::Globals), _) => self.among_globals().map(drop),
            (Some(section), _) => self.enter(section).map(drop),
            (_, Op::Line | Op::NoLine) => Some(()),
            (_, Op::Undef) if self.place == Place::Globals => Some(()),
            (_, Op::Variable | Op::UntypedVariableKHR) => {
                demand(matches!(self.place, Place::Globals | Place::Variables))
            }
            (_, Op::Phi) => demand(self.place == Place::Phis),
            (_, Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => self.admit_extended(frame),
            _ if entry.is(OpSet::TERMINATORS) => {
                self.in_body()?.place = Place::BetweenBlocks;
                Some(())
            }
            _ => demand(!entry.is(OpSet::PLACED)).and(self.in_body().map(drop)),
        }
    }

    fn admit_extended(&mut self, frame: Frame) -> Option<()> {
        let module = self.module();
        let inst = module.inst(frame.offset);
        match self.place {
            _ if is_early_debug_info(inst) => Some(()),
            Place::Globals | Place::BetweenFunctions => demand(inst.is_non_semantic()),
            Place::Parameters | Place::BetweenBlocks => {
                demand(matches!(inst.extended(), Some((ExtSet::ShaderDebug100 | ExtSet::ShaderDebug, _))))
            }
            _ => self.in_body().map(drop),
        }
    }
}
