//! The layout of a struct's members.

use alloc::vec::Vec;

use super::faults::Fault;
use super::measure::{Pass, Starts, bytes, offset_of};
use super::shapes::{Member, ROW, Rules, Shape, straddles};
use crate::grammar::{Decoration, Op};
use crate::module::Type;
use crate::report::{Checked, Reported};
use crate::sorted::heap_sort;

impl Pass<'_, '_> {
    /// Measures a struct and reports its first fault. `members` is room to work in.
    pub fn structure(&self, ty: Type, members: &mut Vec<Member>) -> Shape {
        let (mut whole, mut is_sound) = (Shape::UNKNOWN, true);
        members.clear();
        let mut offsets = ty.member_decorations().filter(|it| it.kind() == Decoration::Offset);
        for (index, member) in (0..).zip(ty.members()) {
            // Nearly always, each member has just one.
            let offset = offsets.next().filter(|it| it.member() == Some(index) && members.len() == index as usize);
            let offset = offset.or_else(|| offset_of(ty, index));
            if offset.is_none() && is_sound {
                is_sound = false;
                let _ = self.report(ty, Fault::NoMemberLayout { index, lacks: "an Offset" }, &[]);
            }
            let shape = self.member_shape(ty, index, member).unwrap_or_else(|Reported| {
                is_sound = false;
                Shape::UNKNOWN
            });
            for (most, alignment) in whole.alignments.iter_mut().zip(shape.alignments) {
                *most = alignment.max(*most);
            }
            if let Some((offset, decoration)) = offset.and_then(|given| Some((bytes(given)?, given.index()))) {
                members.push(Member { index, offset, decoration, shape });
            }
        }
        heap_sort(members);
        // The size of a faulty struct is unknown, which keeps the types around it quiet.
        let is_sound = is_sound && self.placement(ty, members).is_ok();
        let size = members.last().filter(|_| is_sound).map_or(0, |last| last.end());
        if ty.count() == Some(0) { whole } else { whole.aggregate(size) }
    }

    fn member_shape(&self, ty: Type, index: u32, member: Type) -> Result<Shape, Reported> {
        let (innermost, shape) = (member.innermost(), self.shape(member));
        if member.is_vector() && self.sweep.is_relaxed {
            return Ok(Shape { alignments: [shape.alignments[Rules::Scalar as usize]; 3], ..shape });
        }
        if innermost.op() != Op::TypeMatrix {
            return Ok(shape);
        }
        let matrix = self.matrix(ty, index, innermost)?;
        Ok(if member.is_array() { self.matrix_array(member, matrix) } else { matrix })
    }

    /// A matrix is an array of its columns or of its rows.
    fn matrix(&self, ty: Type, index: u32, matrix: Type) -> Result<Shape, Reported> {
        let find = |kind| ty.member_decoration(index, kind);
        let lacking = |lacks| self.report(ty, Fault::NoMemberLayout { index, lacks }, &[]).map(|()| Shape::UNKNOWN);
        let is_row_major = find(Decoration::RowMajor).is_some();
        if !is_row_major && find(Decoration::ColMajor).is_none() {
            return lacking("RowMajor or ColMajor");
        }
        let Some(decoration) = find(Decoration::MatrixStride) else { return lacking("a MatrixStride") };
        let (columns, rows) = (matrix.count().unwrap_or(0), matrix.element().count().unwrap_or(0));
        let vector = Shape::vector(matrix.width() / 8, if is_row_major { columns } else { rows });
        let stride = u64::from(decoration.value());
        let shape = vector.aggregate(match is_row_major {
            true => (u64::from(rows.saturating_sub(1)) * stride).saturating_add(vector.size),
            false if self.cx.is_vulkan() => u64::from(columns) * stride,
            false => (u64::from(columns.saturating_sub(1)) * stride).saturating_add(vector.size),
        });
        if self.is_misaligned(stride, shape) {
            self.report(ty, Fault::Misaligned { decoration, value: stride, shape }, &[])?;
        } else if stride < vector.size {
            self.report(ty, Fault::ShortStride { decoration, stride, size: vector.size }, &[])?;
        }
        Ok(shape)
    }

    /// `members` are sorted by offset.
    fn placement(&self, ty: Type, members: &[Member]) -> Checked {
        let (rules, starts) = (self.root.rules, self.record(ty).starts);
        let mut previous: Option<(Member, Type)> = None;
        for &member in members {
            let Some(own) = ty.member(member.index as usize) else { continue };
            let decoration = self.cx.module.decoration_at(member.decoration);
            let Member { offset, shape, .. } = member;
            if self.is_misaligned(offset, shape) {
                return self.report(ty, Fault::Misaligned { decoration, value: offset, shape }, members);
            }
            let straddle = |starts: Starts| starts.iter().find(|start| straddles(start + offset % ROW, shape.size));
            if own.is_vector()
                && rules != Rules::Scalar
                && let Some(later) = straddle(self.record(ty).later_starts)
            {
                let lenient = self.leniently();
                let (pass, start) = straddle(starts).map_or((&lenient, later), |start| (self, start));
                pass.report(ty, Fault::Straddle { decoration, member, start }, members)?;
            }
            if let Some((before, its_type)) = previous {
                if its_type.op() == Op::TypeRuntimeArray {
                    return self.report(ty, Fault::AfterRuntimeArray { decoration, before }, members);
                }
                let is_matrix = its_type.op() == Op::TypeMatrix;
                let is_padded = rules != Rules::Scalar && (its_type.is_struct() || its_type.is_array() || is_matrix);
                let padded = || before.end().checked_next_multiple_of(before.shape.alignment(rules));
                let free = if is_padded { padded().unwrap_or(u64::MAX) } else { before.end() };
                if offset < free {
                    let pass = if is_matrix && offset >= before.end() { &self.leniently() } else { self };
                    pass.report(ty, Fault::Overlap { decoration, member, before, free }, members)?;
                }
            }
            previous = Some((member, own));
        }
        Ok(())
    }
}
