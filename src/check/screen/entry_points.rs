//! Entry points and their execution modes.

use super::{Screen, demand};

use crate::check::interface::modes::is_for;
use crate::grammar::walk::string_words_in;
use crate::grammar::{ExecutionMode, ExecutionModel, Op, OperandKind, Sort};
use crate::module::{Flags, Frame, Offset};

impl Screen<'_> {
    /// The rest waits for [`Self::entry_points_fit`].
    #[inline(always)]
    pub(super) fn entry_point(&mut self, frame: Frame) -> Option<()> {
        self.last_enumerant(OperandKind::ExecutionModel, *frame.words.get(1)?, &[])?;
        self.tables.entry_points.push(frame.offset);
        Some(())
    }

    /// The model, the function and the interface of an OpEntryPoint.
    #[inline(always)]
    fn entry_operands(&self, offset: Offset) -> Option<(ExecutionModel, u32, &[u32])> {
        let Frame { op: Op::EntryPoint, words: &[_, model, function, ref rest @ ..], .. } =
            Frame::at(self.words, offset)?
        else {
            return None;
        };
        let name = offset.0 as usize + 3;
        Some((ExecutionModel(model), function, rest.get(string_words_in(self.words, name..name + rest.len())?..)?))
    }

    /// Once all ids are defined.
    #[inline(always)]
    pub(super) fn entry_points_fit(&self) -> Option<()> {
        for &offset in &self.tables.entry_points {
            let (model, function, interface) = self.entry_operands(offset)?;
            let signature = self.signature(function)?;
            demand(self.record(signature.part)?.op == Op::TypeVoid)?;
            demand(signature.count == 0 || model == ExecutionModel::Kernel)?;
            for &id in interface {
                let variable = self.record(id)?;
                demand(variable.sort == Sort::Value && variable.flags.get().intersects(Flags::GLOBAL))?;
            }
        }
        Some(())
    }

    /// One without rows, of the only entry point.
    #[inline(always)]
    pub(super) fn mode(&mut self, frame: Frame) -> Option<()> {
        let (&[_, target, mode, ref literals @ ..], &[entry]) = (frame.words, &self.tables.entry_points[..]) else {
            return None;
        };
        let &[_, model, function] = self.words.get(entry.0 as usize..)?.first_chunk()?;
        self.last_enumerant(OperandKind::ExecutionMode, mode, literals)?;
        demand(target == function && is_for(ExecutionMode(mode), ExecutionModel(model)))?;
        self.tables.mode(frame.words, frame.offset);
        Some(())
    }
}
