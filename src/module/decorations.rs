//! All decorations in one sorted array, with decoration groups spread over their targets.

use alloc::vec::Vec;

use super::table::IdTable;
use super::{Arg, Def, Id, Inst, Module, Offset, Type};
use crate::grammar::{Decoration, Op};

#[derive(Clone, Copy)]
struct Record {
    target: Id,
    /// One more than the member's index; 0 for the target itself.
    slot: u32,
    kind: Decoration,
    offset: Offset,
    /// The word of its first parameter, or 0.
    value: u32,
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
#[inline(always)]
fn presence_bit(kind: Decoration) -> u64 {
    1 << kind.0.min(63)
}

#[inline(always)]
fn presence_bits(kinds: &[Decoration]) -> u64 {
    kinds.iter().fold(0, |all, &kind| all | presence_bit(kind))
}

/// Orders as the two do in turn, without a branch.
#[inline]
fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[derive(Default)]
pub struct DecorationTable {
    records: Vec<Record>,
    runs: Vec<Run>,
    /// The presence bits of all records.
    kinds: u64,
    /// Each group with a target and slot that it is applied to.
    applications: Vec<(Id, Id, u32)>,
    /// The decorations of the group that is being spread.
    group: Vec<Record>,
    /// Whether the groups were too large to spread, so that the module must be refused.
    pub has_overflowed: bool,
}

impl DecorationTable {
    pub fn reset(&mut self) {
        self.records.clear();
        self.applications.clear();
        self.has_overflowed = false;
        self.runs.clear();
        self.runs.push(Run::default());
    }

    /// Notes an annotation instruction.
    #[inline(always)]
    pub fn add(&mut self, op: Op, inst: &[u32], offset: Offset) {
        let mut push = |target, slot, kind, parameters: &[u32]| {
            let value = parameters.first().copied().unwrap_or(0);
            self.records.push(Record { target: Id(target), slot, kind: Decoration(kind), offset, value })
        };
        match (op, inst) {
            (Op::GroupDecorate, [_, group, targets @ ..]) => {
                self.applications.extend(targets.iter().map(|&target| (Id(*group), Id(target), 0)));
            }
            (Op::GroupMemberDecorate, [_, group, pairs @ ..]) => {
                let pairs = pairs.as_chunks().0.iter();
                self.applications
                    .extend(pairs.map(|&[target, member]| (Id(*group), Id(target), member.saturating_add(1))));
            }
            (Op::Decorate | Op::DecorateId | Op::DecorateString, &[_, target, kind, ref rest @ ..]) => {
                push(target, 0, kind, rest)
            }
            (_, &[_, target, member, kind, ref rest @ ..]) => push(target, member.saturating_add(1), kind, rest),
            _ => {}
        }
    }

    /// Sorts the records, and links each target that passes `test` to its run.
    #[inline(never)]
    pub fn link(&mut self, words: &[u32], ids: &mut IdTable, test: fn(&super::Record) -> bool) {
        self.sort();
        if !self.applications.is_empty() {
            self.has_overflowed = self.spread_groups(words).is_none();
            self.sort();
        }
        let (mut run, mut kinds) = (Run::default(), 0);
        for (place, record) in self.records.iter().enumerate() {
            let (bit, is_own) = (presence_bit(record.kind), record.slot == 0);
            run.end += 1;
            run.members += u32::from(is_own);
            run.own_kinds |= if is_own { bit } else { 0 };
            run.member_kinds |= if is_own { 0 } else { bit };
            kinds |= bit;
            if self.records.get(place + 1).is_none_or(|next| next.target != record.target) {
                if let Some(target) = ids.records.get_mut(record.target.0 as usize).filter(|target| test(target)) {
                    target.decorated = self.runs.len() as u32;
                    let has_members = matches!(target.op, Op::TypeStruct | Op::Nop);
                    self.runs.push(Run { member_kinds: if has_members { run.member_kinds } else { 0 }, ..run });
                }
                run = Run { start: run.end, members: run.end, end: run.end, ..Run::default() };
            }
        }
        self.kinds = kinds;
    }

    /// Each target, with one more than the index of the member that a decoration is on, or with 0.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = (Id, u32)> {
        self.records.iter().map(|record| (record.target, record.slot))
    }

    /// False only if nothing in the module has any of these decorations.
    #[inline(always)]
    pub fn may_use_any(&self, kinds: &[Decoration]) -> bool {
        self.kinds & presence_bits(kinds) != 0
    }

    /// Whether an id has any of these decorations, which are core ones.
    #[inline(always)]
    pub fn has_any(&self, target: &super::Record, kinds: &[Decoration]) -> bool {
        self.runs.get(target.decorated as usize).is_some_and(|run| run.own_kinds & presence_bits(kinds) != 0)
    }

    /// The same for the members of a struct.
    #[inline(always)]
    pub fn members_have_any(&self, target: &super::Record, kinds: &[Decoration]) -> bool {
        self.runs.get(target.decorated as usize).is_some_and(|run| run.member_kinds & presence_bits(kinds) != 0)
    }

    fn sort(&mut self) {
        let key = |it: &Record| u128::from(pair(it.target.0, it.slot)) << 64 | u128::from(pair(it.kind.0, it.offset.0));
        self.records.sort_unstable_by_key(key);
    }

    /// Copies at most two decorations of each known kind to a target. That shows a repeat.
    ///
    /// It fails if the copies, written out, would be more than four times the module plus 4 MiB.
    #[cold]
    fn spread_groups(&mut self, words: &[u32]) -> Option<()> {
        let (direct, mut room) = (self.records.len(), 4 * words.len() + (1 << 20));
        self.applications.sort_unstable();
        for targets in self.applications.chunk_by(|a, b| a.0 == b.0) {
            let (group, records) = (targets[0].0, &self.records[..direct]);
            let own = &records[records.partition_point(|record| record.target < group)..];
            let own = &own[..own.partition_point(|record| record.target == group && record.slot == 0)];
            let kinds = own.chunk_by(|a, b| a.kind == b.kind).filter(|same| same[0].kind.entry().is_some());
            self.group.clear();
            self.group.extend(kinds.flat_map(|same| same.iter().take(2)));
            let length: usize = self.group.iter().map(|record| (words[record.offset.0 as usize] >> 16) as usize).sum();
            room = room.checked_sub(length.checked_mul(targets.len())?)?;
            for &(_, target, slot) in targets {
                self.records.extend(self.group.iter().map(|&record| Record { target, slot, ..record }));
            }
        }
        Some(())
    }
}

/// A place in [`Module::decorations`].
#[derive(Clone, Copy)]
pub struct DecorationIndex(u32);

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

    /// The word of its first parameter.
    #[inline]
    pub fn value(self) -> u32 {
        self.record.value
    }
}

impl<'m> Module<'m> {
    /// False only if nothing in the module has this decoration.
    #[inline(always)]
    pub fn may_use(&self, kind: Decoration) -> bool {
        self.decorations.may_use_any(&[kind])
    }

    #[inline]
    pub fn decoration_at(&self, index: DecorationIndex) -> Decorated<'_> {
        Decorated { module: self, record: &self.decorations.records[index.0 as usize] }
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

    #[inline(never)]
    fn find_decoration(&self, start: u32, end: u32, slot: u32, kind: Decoration) -> Option<Decorated<'_>> {
        let records = self.records(start, end);
        let record = records.get(records.partition_point(|it| pair(it.slot, it.kind.0) < pair(slot, kind.0)))?;
        (record.slot == slot && record.kind == kind).then_some(Decorated { module: self, record })
    }
}

impl<'m> Def<'m> {
    #[inline(always)]
    fn run(self) -> &'m Run {
        &self.module.tables.decorations.runs[self.record.decorated as usize]
    }

    /// Whether it or any member has any decoration.
    #[inline]
    pub fn is_decorated(self) -> bool {
        self.record.decorated != 0
    }

    #[inline(always)]
    pub fn has(self, kind: Decoration) -> bool {
        self.run().own_kinds & presence_bit(kind) != 0 && (kind.0 < 63 || self.decoration(kind).is_some())
    }

    /// Whether it has no decoration but these, which are core ones.
    #[inline(always)]
    pub fn has_only(self, kinds: &[Decoration]) -> bool {
        self.run().own_kinds & !presence_bits(kinds) == 0
    }

    /// Its first decoration of a kind.
    #[inline(always)]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        let run = Some(self.run()).filter(|run| run.own_kinds & presence_bit(kind) != 0)?;
        self.module.find_decoration(run.start, run.members, 0, kind)
    }

    /// Its own decorations, by kind.
    #[inline]
    pub fn decorations(self) -> impl ExactSizeIterator<Item = Decorated<'m>> + Clone {
        self.module.decorated(self.module.records(self.run().start, self.run().members))
    }
}

impl<'m> Type<'m> {
    #[inline(always)]
    pub fn has(self, kind: Decoration) -> bool {
        self.def().has(kind)
    }

    #[inline(always)]
    pub fn decoration(self, kind: Decoration) -> Option<Decorated<'m>> {
        self.def().decoration(kind)
    }

    /// The decorations of all members, by member and kind.
    #[inline]
    pub fn member_decorations(self) -> impl ExactSizeIterator<Item = Decorated<'m>> + Clone {
        let run = self.def().run();
        self.module.decorated(self.module.records(run.members, run.end))
    }

    #[inline(always)]
    pub fn member_decoration(self, member: u32, kind: Decoration) -> Option<Decorated<'m>> {
        let run = Some(self.def().run()).filter(|run| run.member_kinds & presence_bit(kind) != 0)?;
        self.module.find_decoration(run.members, run.end, member.saturating_add(1), kind)
    }

    /// The same as [`Def::has_only`], for all members.
    #[inline(always)]
    pub fn members_have_only(self, kinds: &[Decoration]) -> bool {
        self.def().run().member_kinds & !presence_bits(kinds) == 0
    }

    /// Takes constant time for the core decorations, and a scan for those of extensions.
    #[inline(always)]
    pub fn any_member_has(self, kind: Decoration) -> bool {
        self.def().run().member_kinds & presence_bit(kind) != 0
            && (kind.0 < 63 || self.member_decorations().any(|decoration| decoration.kind() == kind))
    }
}
