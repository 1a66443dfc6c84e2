//! All decorations in one sorted array, with decoration groups spread over their targets.

use alloc::vec::Vec;

use super::ids::IdTable;
use super::{Arg, Def, Id, Inst, Module, Offset, Type};
use crate::grammar::{Decoration, Op};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Record {
    target: Id,
    /// One more than the member's index; 0 for the target itself.
    slot: u32,
    kind: Decoration,
    offset: Offset,
}

/// The records of one target: its own from `start`, its members' from `members`.
#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    members: u32,
    end: u32,
    own_kinds: u64,
    member_kinds: u64,
}

/// The core decorations have a bit each; the rest share the last.
#[inline]
fn presence_bit(kind: Decoration) -> u64 {
    1 << kind.0.min(63)
}

#[derive(Default)]
pub(super) struct DecorationTable {
    records: Vec<Record>,
    runs: Vec<Run>,
    /// The presence bits of all records.
    kinds: u64,
    /// Each group with a target and slot that it is applied to.
    applications: Vec<(Id, Id, u32)>,
    /// The decorations of the group that is being spread.
    group: Vec<Record>,
}

impl DecorationTable {
    pub fn reset(&mut self) {
        self.records.clear();
        self.applications.clear();
        self.runs.clear();
        self.runs.push(Run::default());
    }

    /// Notes an annotation instruction.
    #[inline]
    pub fn add(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let mut push =
            |target, slot, kind| self.records.push(Record { target: Id(target), slot, kind: Decoration(kind), offset });
        match (op, inst) {
            (Op::GroupDecorate, [_, group, targets @ ..]) => {
                self.applications.extend(targets.iter().map(|&target| (Id(*group), Id(target), 0)));
            }
            (Op::GroupMemberDecorate, [_, group, pairs @ ..]) => {
                let pairs = pairs.as_chunks().0.iter();
                self.applications
                    .extend(pairs.map(|&[target, member]| (Id(*group), Id(target), member.saturating_add(1))));
            }
            (Op::Decorate | Op::DecorateId | Op::DecorateString, &[_, target, kind, ..]) => push(target, 0, kind),
            (_, &[_, target, member, kind, ..]) => push(target, member.saturating_add(1), kind),
            _ => {}
        }
    }

    /// Sorts the records and links each decorated definition to its run.
    #[inline(never)]
    pub fn finish(&mut self, ids: &mut IdTable) {
        self.sort();
        if !self.applications.is_empty() {
            self.spread_groups();
            self.sort();
        }
        self.kinds = self.records.iter().fold(0, |all, record| all | presence_bit(record.kind));
        let mut start = 0;
        for records in self.records.chunk_by(|a, b| a.target == b.target) {
            let (own, members) = records.split_at(records.iter().take_while(|record| record.slot == 0).count());
            let kinds = |records: &[Record]| records.iter().fold(0, |all, record| all | presence_bit(record.kind));
            let (end, index) = (start + records.len() as u32, ids.index(records[0].target));
            if index != 0 {
                ids.definitions[index].decorated = self.runs.len() as u32;
                self.runs.push(Run {
                    start,
                    members: start + own.len() as u32,
                    end,
                    own_kinds: kinds(own),
                    member_kinds: kinds(members),
                });
            }
            start = end;
        }
    }

    fn sort(&mut self) {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        self.records.sort_unstable_by_key(|it| (pair(it.target.0, it.slot), pair(it.kind.0, it.offset.0)));
    }

    /// Copies at most two decorations of each known kind to a target. That shows a repeat and keeps the table linear.
    #[cold]
    fn spread_groups(&mut self) {
        let direct = self.records.len();
        self.applications.sort_unstable();
        for targets in self.applications.chunk_by(|a, b| a.0 == b.0) {
            let (group, records) = (targets[0].0, &self.records[..direct]);
            let own = &records[records.partition_point(|record| record.target < group)..];
            let own = &own[..own.partition_point(|record| record.target == group && record.slot == 0)];
            let kinds = own.chunk_by(|a, b| a.kind == b.kind).filter(|same| same[0].kind.entry().is_some());
            self.group.clear();
            self.group.extend(kinds.flat_map(|same| same.iter().take(2)));
            for &(_, target, slot) in targets {
                self.records.extend(self.group.iter().map(|&record| Record { target, slot, ..record }));
            }
        }
    }
}

/// One decoration of one target or member. It displays as its kind.
#[derive(Clone, Copy)]
pub struct Decorated<'m> {
    module: &'m Module<'m>,
    record: &'m Record,
}

impl<'m> Decorated<'m> {
    #[inline]
    pub fn kind(self) -> Decoration {
        self.record.kind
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

    /// The word of its first parameter.
    #[inline]
    pub fn value(self) -> u32 {
        self.parameter(0).word()
    }
}

impl<'m> Module<'m> {
    /// False only if nothing in the module has this decoration.
    #[inline]
    pub fn may_use(&self, kind: Decoration) -> bool {
        self.decorations.kinds & presence_bit(kind) != 0
    }

    /// Every decoration, sorted by target, member and kind.
    pub fn decorations(&self) -> impl ExactSizeIterator<Item = Decorated<'_>> + Clone {
        self.decorated(&self.decorations.records)
    }

    #[inline]
    fn decorated<'a>(&'a self, records: &'a [Record]) -> impl ExactSizeIterator<Item = Decorated<'a>> + Clone {
        records.iter().map(|record| Decorated { module: self, record })
    }

    #[inline]
    fn records(&self, start: u32, end: u32) -> &[Record] {
        &self.decorations.records[start as usize..end as usize]
    }

    #[inline]
    fn find_decoration<'a>(&'a self, records: &'a [Record], slot: u32, kind: Decoration) -> Option<Decorated<'a>> {
        let record = records.get(records.partition_point(|record| (record.slot, record.kind) < (slot, kind)))?;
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

    /// Its first decoration of a kind.
    #[inline]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        let run = Some(self.run()).filter(|run| run.own_kinds & presence_bit(kind) != 0)?;
        self.module.find_decoration(self.module.records(run.start, run.members), 0, kind)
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

    /// The decorations of all members, by member and kind.
    #[inline]
    pub fn member_decorations(self) -> impl ExactSizeIterator<Item = Decorated<'m>> + Clone {
        let run = self.def().run();
        self.module.decorated(self.module.records(run.members, run.end))
    }

    #[inline]
    pub fn member_decoration(self, member: u32, kind: Decoration) -> Option<Decorated<'m>> {
        let run = Some(self.def().run()).filter(|run| run.member_kinds & presence_bit(kind) != 0)?;
        self.module.find_decoration(self.module.records(run.members, run.end), member.saturating_add(1), kind)
    }

    /// Takes constant time for the core decorations, and a scan for those of extensions.
    #[inline]
    pub fn any_member_has(self, kind: Decoration) -> bool {
        self.def().run().member_kinds & presence_bit(kind) != 0
            && (kind.0 < 63 || self.member_decorations().any(|decoration| decoration.kind() == kind))
    }
}
