//! The sections before the types.

use super::Screen;
use crate::Api;
use crate::check::control::Section;
use crate::check::demand;
use crate::check::environment::capabilities::IN_ALL_VULKAN;
use crate::grammar::walk::string_words_in;
use crate::grammar::{AddressingModel, Capability, ExtSet, MemoryModel, Op, OperandKind, Sort};
use crate::module::{Frame, Frames, Id, Offset, Record};

/// The words of a literal string.
const fn string<const WORDS: usize>(text: &str) -> [u32; WORDS] {
    assert!(text.len() / 4 + 1 == WORDS);
    let (mut words, mut place) = ([0; _], 0);
    while place < text.len() {
        words[place / 4] |= (text.as_bytes()[place] as u32) << (place % 4 * 8);
        place += 1;
    }
    words
}

impl Screen<'_> {
    /// Returns where it ends.
    #[inline(never)]
    pub(super) fn preamble(&mut self) -> Option<Offset> {
        let (mut frames, mut current) = (Frames::of(self.words), Section::Capabilities);
        while let Some(frame) = frames.peek() {
            let (section, cleared) = match frame.op {
                Op::Capability => (Section::Capabilities, self.capability(frame)),
                Op::MemoryModel if current < Section::MemoryModel => (Section::MemoryModel, self.memory_model(frame)),
                Op::ExtInstImport => (Section::Imports, self.import(frame)),
                Op::EntryPoint => (Section::EntryPoints, self.entry_point(frame)),
                Op::ExecutionMode => (Section::Modes, self.mode(frame)),
                Op::Source => (Section::Sources, self.source(frame)),
                Op::SourceExtension => (Section::Sources, self.ends_in_string(frame, 1)),
                Op::Name => (Section::Names, self.name(frame)),
                Op::MemberName => (Section::Names, self.member_name(frame)),
                Op::Decorate => (Section::Decorations, self.decoration(Op::Decorate, frame, 2)),
                Op::MemberDecorate => (Section::Decorations, self.decoration(Op::MemberDecorate, frame, 3)),
                op => match Section::of(op) {
                    Some(Section::MemoryModel | Section::SamplerAddressing) => return None,
                    Some(section) if section < Section::Globals => (section, None),
                    _ => break,
                },
            };
            demand(core::mem::replace(&mut current, section) <= section)?;
            if cleared.is_none() {
                self.defer(frame.offset);
            }
            frames.pass(frame);
        }
        Some(frames.offset())
    }

    #[inline(always)]
    fn capability(&mut self, frame: Frame) -> Option<()> {
        let &[_, capability] = frame.words else { return None };
        // A capability is enabled by those that it implies.
        self.tables.capability(frame.words);
        let place = self.tables.open_gate(OperandKind::Capability, capability)?.place;
        match self.options.target.api() {
            Api::Vulkan => demand(IN_ALL_VULKAN.checked_shr(place.into())? & 1 != 0),
            api => demand(api != Api::OpenCl),
        }
    }

    #[inline(always)]
    fn memory_model(&mut self, frame: Frame) -> Option<()> {
        let &[_, addressing, memory] = frame.words else { return None };
        let (api, has) = (self.options.target.api(), |capability| self.tables.capabilities.contains(capability));
        let is_usual = match (AddressingModel(addressing), MemoryModel(memory)) {
            (AddressingModel::Logical, MemoryModel::Simple | MemoryModel::GLSL450) => {
                api != Api::OpenCl && has(Capability::Shader)
            }
            (AddressingModel::Physical32 | AddressingModel::Physical64, MemoryModel::OpenCL) => {
                matches!(api, Api::OpenCl | Api::Universal) && has(Capability::Addresses) && has(Capability::Kernel)
            }
            _ => false,
        };
        demand(is_usual && !has(Capability::VulkanMemoryModel))?;
        self.tables.memory_model(frame.words);
        Some(())
    }

    /// One of the two standard sets.
    #[inline(always)]
    fn import(&mut self, frame: Frame) -> Option<()> {
        let &[_, id, ref name @ ..] = frame.words else { return None };
        let set = match name {
            _ if name == const { string::<4>("GLSL.std.450") } => ExtSet::Glsl,
            _ => demand(name == const { string::<3>("OpenCL.std") }).map(|()| ExtSet::OpenCl)?,
        };
        let record = Record::new(Id(id), frame.offset, frame.op, Sort::Any);
        self.tables.ids.define(Record { link: set.0.into(), ..record });
        Some(())
    }

    /// One without a file or text.
    #[inline(always)]
    fn source(&self, frame: Frame) -> Option<()> {
        let &[_, language, _] = frame.words else { return None };
        self.tables.open_gate(OperandKind::SourceLanguage, language).map(drop)
    }

    /// Whether a string fills the instruction from this place on.
    #[inline(always)]
    fn ends_in_string(&self, frame: Frame, place: usize) -> Option<()> {
        let (start, end) = (frame.offset.0 as usize + place, frame.offset.0 as usize + frame.words.len());
        demand(start + string_words_in(self.words, start..end)? == end)
    }

    #[inline(always)]
    fn name(&mut self, frame: Frame) -> Option<()> {
        let &[_, target, _, ..] = frame.words else { return None };
        self.ends_in_string(frame, 2)?;
        self.agenda.mentions.push((Id(target), 0));
        Some(())
    }

    #[inline(always)]
    fn member_name(&mut self, frame: Frame) -> Option<()> {
        let &[_, target, member, _, ..] = frame.words else { return None };
        self.ends_in_string(frame, 3)?;
        self.agenda.mentions.push((Id(target), member.saturating_add(1)));
        Some(())
    }

    /// The decoration is at `place`. A target that is already defined may be a group, which has rules of its own.
    #[inline(always)]
    fn decoration(&mut self, op: Op, frame: Frame, place: usize) -> Option<()> {
        let (&[_, target, .., kind], rest) = frame.words.split_at_checked(place + 1)? else { return None };
        demand(self.tables.gated_parameters(OperandKind::Decoration, kind, rest)? == rest.len())?;
        demand(self.record(target)?.sort == Sort::None)?;
        self.tables.decorations.add(op, frame.words, frame.offset);
        Some(())
    }
}
