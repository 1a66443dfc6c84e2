//! The sections before the types.

use super::{Screen, demand};
use crate::Api;

use crate::check::environment::capabilities::{IN_ALL_VULKAN, has_needs, is_permitted};
use crate::check::environment::is_available;
use crate::grammar::walk::string_words_in;
use crate::grammar::{
    AddressingModel, Capability, Category, Entry, ExtSet, Gate, MemoryModel, Op, Operand, OperandKind, Sort, Version,
};
use crate::module::{Frame, Id, Record, Text};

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
    #[inline(always)]
    pub(super) fn capability(&mut self, frame: Frame) -> Option<()> {
        let &[_, capability] = frame.words else { return None };
        // A capability is enabled by those that it implies.
        self.tables.capability(frame.words);
        let is_always_permitted = |gate: &Gate| match self.options.target.api() {
            Api::Vulkan => IN_ALL_VULKAN.checked_shr(gate.place.into()).is_some_and(|bits| bits & 1 != 0),
            api => api != Api::OpenCl,
        };
        if !self.tables.open_gate(OperandKind::Capability, capability).is_some_and(is_always_permitted) {
            demand(!Capability(capability).entry()?.stepped)?;
            self.agenda.capabilities.push(Capability(capability));
        }
        Some(())
    }

    /// Once the extensions are known.
    #[inline(never)]
    pub(super) fn capabilities_fit(&self) -> Option<()> {
        let module = self.module();
        let is_allowed = |&capability: &Capability| {
            capability.entry().is_some_and(|entry| is_available(&module, entry)) && is_permitted(&module, capability)
        };
        demand(self.agenda.capabilities.iter().all(is_allowed))
    }

    #[inline(always)]
    pub(super) fn extension(&mut self, frame: Frame) -> Option<()> {
        self.ends_in_string(frame, 1)?;
        let extension = Text::at_start_of(frame.words.get(1..)?).extension()?;
        self.tables.extensions.insert(extension);
        demand(!has_needs(extension))
    }

    /// Demands an enumerant without rows, whose plain parameters are all of `rest`.
    #[inline(always)]
    pub(super) fn last_enumerant(&self, kind: OperandKind, value: u32, rest: &[u32]) -> Option<()> {
        let Some(words) = self.tables.gated_parameters(kind, value, rest) else {
            return self.ungated_enumerant(kind, value, rest);
        };
        demand(words == rest.len())
    }

    #[cold]
    fn ungated_enumerant(&self, kind: OperandKind, value: u32, rest: &[u32]) -> Option<()> {
        let module = self.module();
        let usable =
            |kind: OperandKind, value| kind.enumerant(value).filter(|it| !it.stepped && is_available(&module, it));
        demand(match (usable(kind, value)?, rest) {
            (&Entry { literals: Some(length), .. }, _) => usize::from(length) == rest.len(),
            (Entry { operands: [Operand { kind, category: Category::Enum, .. }], .. }, &[choice]) => {
                usable(*kind, choice)?.operands.is_empty()
            }
            _ => false,
        })
    }

    #[inline(always)]
    pub(super) fn memory_model(&mut self, frame: Frame) -> Option<()> {
        let &[_, addressing, memory] = frame.words else { return None };
        let (api, has) = (self.options.target.api(), |capability| self.has(capability));
        let is_usual = match (AddressingModel(addressing), MemoryModel(memory)) {
            (AddressingModel::Logical, MemoryModel::Simple | MemoryModel::GLSL450) => {
                api != Api::OpenCl && has(Capability::Shader)
            }
            (AddressingModel::Logical, MemoryModel::Vulkan) => {
                api != Api::OpenCl && self.tables.version >= Version::V1_5
            }
            (AddressingModel::Physical32 | AddressingModel::Physical64, MemoryModel::OpenCL) => {
                matches!(api, Api::OpenCl | Api::Universal) && has(Capability::Addresses) && has(Capability::Kernel)
            }
            _ => false,
        };
        let is_vulkan_model = MemoryModel(memory) == MemoryModel::Vulkan;
        demand(is_usual && has(Capability::VulkanMemoryModel) == is_vulkan_model && self.tables.models.is_none())?;
        self.tables.memory_model(frame.words);
        Some(())
    }

    /// One of the two standard sets.
    #[inline(always)]
    pub(super) fn import(&mut self, frame: Frame) -> Option<()> {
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
    pub(super) fn source(&self, frame: Frame) -> Option<()> {
        let &[_, language, _] = frame.words else { return None };
        self.tables.open_gate(OperandKind::SourceLanguage, language).map(drop)
    }

    /// Whether a string fills the instruction from this place on.
    #[inline(always)]
    pub(super) fn ends_in_string(&self, frame: Frame, place: usize) -> Option<()> {
        let (start, end) = (frame.offset.0 as usize + place, frame.offset.0 as usize + frame.words.len());
        demand(start + string_words_in(self.words, start..end)? == end)
    }

    #[inline(always)]
    pub(super) fn name(&mut self, frame: Frame) -> Option<()> {
        let &[_, target, _, ..] = frame.words else { return None };
        self.ends_in_string(frame, 2)?;
        self.agenda.mentions.push((Id(target), 0));
        Some(())
    }

    #[inline(always)]
    pub(super) fn member_name(&mut self, frame: Frame) -> Option<()> {
        let &[_, target, member, _, ..] = frame.words else { return None };
        self.ends_in_string(frame, 3)?;
        self.agenda.mentions.push((Id(target), member.saturating_add(1)));
        Some(())
    }

    /// The decoration is at `place`. A target that is already defined may be a group, which has rules of its own.
    #[inline(always)]
    pub(super) fn decoration(&mut self, op: Op, frame: Frame, place: usize) -> Option<()> {
        let (&[_, target, .., kind], rest) = frame.words.split_at_checked(place + 1)? else { return None };
        self.last_enumerant(OperandKind::Decoration, kind, rest)?;
        demand(self.record(target)?.sort == Sort::None)?;
        self.tables.decorations.add(op, frame.words, frame.offset);
        Some(())
    }
}
