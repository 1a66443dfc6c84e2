//! All decorations in one sorted array, with decoration groups spread over their targets.

use alloc::vec::Vec;

use super::framing::Frame;
use super::id_table::IdTable;
use super::ids::{Id, Offset};
use crate::grammar::{Decoration, Op};
use crate::limits;
use crate::sorted::heap_sort;

/// One decoration of one target or member.
#[derive(Clone, Copy)]
pub struct Applied {
    pub target: Id,
    /// One more than the member's index; 0 for the target itself.
    pub slot: u32,
    pub kind: Decoration,
    pub offset: Offset,
    /// The word of its first parameter, or 0.
    pub value: u32,
}

/// The records of one target: its own from `start`, its members' from `members`.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub start: u32,
    pub members: u32,
    pub end: u32,
    pub own_kinds: u64,
    pub member_kinds: u64,
}

/// The core decorations have a bit each; the rest share the last.
#[inline]
pub fn presence_bit(kind: Decoration) -> u64 {
    1 << kind.0.min(63)
}

/// Orders as the two do in turn, without a branch.
#[inline]
pub fn pair(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

#[derive(Default)]
pub struct DecorationTable {
    pub records: Vec<Applied>,
    pub runs: Vec<Run>,
    /// The presence bits of all records, and of those of members.
    pub kinds: u64,
    pub member_kinds: u64,
    /// Each group with a target and slot that it is applied to.
    applications: Vec<(Id, Id, u32)>,
    /// The decorations of the group that is being spread.
    group: Vec<Applied>,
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
    #[inline]
    pub fn add(&mut self, Frame { op, words: inst, offset }: Frame) {
        let mut push = |target, slot, kind, parameters: &[u32]| {
            let value = parameters.first().copied().unwrap_or(0);
            self.records.push(Applied { target: Id(target), slot, kind: Decoration(kind), offset, value })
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

    /// Sorts the records, and links each target to its run.
    #[inline(never)]
    pub fn link(&mut self, words: &[u32], ids: &mut IdTable) {
        self.sort();
        if !self.applications.is_empty() {
            self.has_overflowed = self.spread_groups(words).is_none();
            self.sort();
        }
        let mut run = Run::default();
        (self.kinds, self.member_kinds) = (0, 0);
        for (place, record) in self.records.iter().enumerate() {
            let (bit, is_own) = (presence_bit(record.kind), record.slot == 0);
            run.end += 1;
            run.members += u32::from(is_own);
            run.own_kinds |= if is_own { bit } else { 0 };
            run.member_kinds |= if is_own { 0 } else { bit };
            if self.records.get(place + 1).is_none_or(|next| next.target != record.target) {
                self.kinds |= run.own_kinds | run.member_kinds;
                self.member_kinds |= run.member_kinds;
                if let Some(target) = ids.records.get_mut(record.target.0 as usize).filter(|target| target.is_defined())
                {
                    target.decorated = self.runs.len() as u32;
                    let has_members = target.op == Op::TypeStruct;
                    self.runs.push(Run { member_kinds: if has_members { run.member_kinds } else { 0 }, ..run });
                }
                run = Run { start: run.end, members: run.end, end: run.end, ..Run::default() };
            }
        }
    }

    fn sort(&mut self) {
        let key =
            |it: &Applied| u128::from(pair(it.target.0, it.slot)) << 64 | u128::from(pair(it.kind.0, it.offset.0));
        self.records.sort_unstable_by_key(key);
    }

    /// Copies the decorations of each group to its targets.
    ///
    /// It fails if the copies, written out, would be more than four times the module plus 4 MiB.
    #[cold]
    fn spread_groups(&mut self, words: &[u32]) -> Option<()> {
        let (direct, mut room) = (self.records.len(), limits::spread_words(words.len()));
        heap_sort(&mut self.applications);
        for targets in self.applications.chunk_by(|a, b| a.0 == b.0) {
            let (group, records) = (targets[0].0, &self.records[..direct]);
            let own = &records[records.partition_point(|record| record.target < group)..];
            let own = &own[..own.partition_point(|record| record.target == group && record.slot == 0)];
            let kinds = own.chunk_by(|a, b| a.kind == b.kind).filter(|same| same[0].kind.entry().is_some());
            self.group.clear();
            for same in kinds {
                let most = if same[0].kind == Decoration::UserSemantic { limits::GROUP_SEMANTICS } else { same.len() };
                self.group.extend(same.iter().take(most));
            }
            let length: usize = self.group.iter().map(|record| (words[record.offset.0 as usize] >> 16) as usize).sum();
            room = room.checked_sub(length.checked_mul(targets.len())?)?;
            for &(_, target, slot) in targets {
                self.records.extend(self.group.iter().map(|&record| Applied { target, slot, ..record }));
            }
        }
        Some(())
    }
}
