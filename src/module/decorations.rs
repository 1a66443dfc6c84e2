//! The decorations of ids and members.

use super::decoration_table::{Applied, Run, pair, presence_bit};
use super::handles::{Arg, Def, Inst, Module, Type};
use crate::grammar::{BuiltIn, Decoration, Op};

/// A place in [`Module::decorations`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DecorationIndex(u32);

/// One decoration of one target or member. It displays as its kind.
#[derive(Clone, Copy)]
pub struct Decorated<'m> {
    module: &'m Module<'m>,
    record: &'m Applied,
}

impl<'m> Decorated<'m> {
    #[inline]
    pub fn kind(self) -> Decoration {
        self.record.kind
    }

    #[inline]
    pub fn index(self) -> DecorationIndex {
        DecorationIndex(self.module.decorations.records.element_offset(self.record).unwrap_or(0) as u32)
    }

    #[inline]
    pub fn target(self) -> Def<'m> {
        self.module.def(self.record.target)
    }

    #[inline]
    pub fn member(self) -> Option<u32> {
        self.record.slot.checked_sub(1)
    }

    /// The instruction that states it, which names the group if it came through one. Its arguments are the
    /// decoration's parameters.
    #[inline]
    pub fn inst(self) -> Inst<'m> {
        let inst = self.module.inst(self.record.offset);
        inst.with_arguments_at(if matches!(inst.op, Op::Decorate | Op::DecorateId | Op::DecorateString) {
            3
        } else {
            4
        })
    }

    #[inline]
    pub fn parameter(self, index: usize) -> Arg<'m> {
        self.inst().arg(index)
    }

    /// The type of the member that it is on.
    pub fn member_type(self) -> Option<Type<'m>> {
        self.target().as_type().member(self.member()? as usize)
    }

    /// The word of its first parameter.
    #[inline]
    pub fn value(self) -> u32 {
        self.record.value
    }
}

impl<'m> Module<'m> {
    /// False only if nothing in the module has this decoration.
    #[inline]
    pub fn may_use(&self, kind: Decoration) -> bool {
        self.decorations.kinds & presence_bit(kind) != 0
    }

    /// The same for the members of structs.
    #[inline]
    pub fn may_use_on_members(&self, kind: Decoration) -> bool {
        self.decorations.member_kinds & presence_bit(kind) != 0
    }

    #[inline]
    pub fn decoration_at(&self, index: DecorationIndex) -> Decorated<'_> {
        Decorated { module: self, record: &self.decorations.records[index.0 as usize] }
    }

    /// Every id that has a decoration, itself or on a member.
    pub fn decorated_ids(&self) -> impl Iterator<Item = Def<'_>> {
        let firsts =
            self.decorations.runs.iter().skip(1).filter_map(|run| self.decorations.records.get(run.start as usize));
        firsts.map(|first| self.def(first.target))
    }

    /// Every decoration, sorted by target, member and kind.
    pub fn decorations(&self) -> impl ExactSizeIterator<Item = Decorated<'_>> + Clone {
        self.decorated(&self.decorations.records)
    }

    #[inline]
    fn decorated<'a>(&'a self, records: &'a [Applied]) -> impl ExactSizeIterator<Item = Decorated<'a>> + Clone {
        records.iter().map(|record| Decorated { module: self, record })
    }

    #[inline]
    fn records(&self, start: u32, end: u32) -> &[Applied] {
        &self.decorations.records[start as usize..end as usize]
    }

    #[inline(never)]
    fn find_decoration(&self, start: u32, end: u32, slot: u32, kind: Decoration) -> Option<Decorated<'_>> {
        let records = self.records(start, end);
        let record = records.get(records.partition_point(|it| pair(it.slot, it.kind.0) < pair(slot, kind.0)))?;
        (record.slot == slot && record.kind == kind).then_some(Decorated { module: self, record })
    }
}

impl<'m> Def<'m> {
    #[inline]
    fn run(self) -> &'m Run {
        &self.module.tables.decorations.runs[self.record.decorated as usize]
    }

    /// Whether it or any member has any decoration.
    #[inline]
    pub fn is_decorated(self) -> bool {
        self.record.decorated != 0
    }

    #[inline]
    pub fn has(self, kind: Decoration) -> bool {
        self.run().own_kinds & presence_bit(kind) != 0 && (kind.0 < 63 || self.decoration(kind).is_some())
    }

    /// The built-in that it is decorated as.
    #[inline]
    pub fn builtin(self) -> Option<BuiltIn> {
        self.decoration(Decoration::BuiltIn).map(|decoration| BuiltIn(decoration.value()))
    }

    /// Its first decoration of a kind.
    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        let run = Some(self.run()).filter(|run| run.own_kinds & presence_bit(kind) != 0)?;
        self.module.find_decoration(run.start, run.members, 0, kind)
    }

    /// Its own decorations, then those of its members.
    #[inline]
    pub fn all_decorations(self) -> impl ExactSizeIterator<Item = Decorated<'m>> + Clone {
        self.module.decorated(self.module.records(self.run().start, self.run().end))
    }

    /// Its own decorations, by kind.
    #[inline]
    pub fn decorations(self) -> impl ExactSizeIterator<Item = Decorated<'m>> + Clone {
        self.module.decorated(self.module.records(self.run().start, self.run().members))
    }
}

impl<'m> Type<'m> {
    #[inline]
    pub fn has(self, kind: Decoration) -> bool {
        self.def().has(kind)
    }

    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        self.def().decoration(kind)
    }

    /// Whether it is a struct that is decorated Block or BufferBlock.
    #[inline]
    pub fn is_block(self) -> bool {
        self.is_struct() && (self.has(Decoration::Block) || self.has(Decoration::BufferBlock))
    }

    /// The decorations of all members, by member and kind.
    #[inline]
    pub fn member_decorations(self) -> impl ExactSizeIterator<Item = Decorated<'m>> + Clone {
        let run = self.def().run();
        self.module.decorated(self.module.records(run.members, run.end))
    }

    #[inline]
    pub fn member_decoration(self, member: u32, kind: Decoration) -> Option<Decorated<'m>> {
        let run = Some(self.def().run()).filter(|run| run.member_kinds & presence_bit(kind) != 0)?;
        self.module.find_decoration(run.members, run.end, member.saturating_add(1), kind)
    }

    /// Takes constant time for the core decorations, and a scan for those of extensions.
    #[inline]
    pub fn any_member_has(self, kind: Decoration) -> bool {
        self.def().run().member_kinds & presence_bit(kind) != 0
            && (kind.0 < 63 || self.member_decorations().any(|decoration| decoration.kind() == kind))
    }
}
