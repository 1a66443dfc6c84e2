//! Functions, their blocks and their branches.

use super::places::Place;
use super::{OPERAND, Screen, demand};
use crate::grammar::{FunctionControl, LoopControl, Op, Sort};
use crate::module::{BlockIndex, Flags, Form, Frame, FunctionIndex, Id, Scalars, Traits};

/// The function that the screen is in, or was in last.
#[derive(Default)]
pub struct Current<'w> {
    pub index: FunctionIndex,
    entry: BlockIndex,
    returned: Id,
    /// The types of the parameters that are still to come.
    parameters: &'w [u32],
    /// Whether it branches or has a deferred instruction.
    pub needs_graph: bool,
    has_blocks: bool,
    follows_definition: bool,
}

impl Screen<'_> {
    #[inline(always)]
    pub(super) fn function(&mut self, frame: Frame) -> Option<()> {
        use FunctionControl as Hint;
        let &[_, returned, _, control, signature] = frame.words else { return None };
        demand(matches!(self.place, Place::Globals | Place::BetweenFunctions))?;
        let signature = self.ty(signature)?;
        demand(signature.op == Op::TypeFunction && signature.part == returned)?;
        self.current = Current {
            index: FunctionIndex(self.tables.functions.len() as u32),
            entry: BlockIndex(self.tables.blocks.len() as u32),
            returned: Id(returned),
            parameters: Self::parameters(self.words, signature)?,
            needs_graph: false,
            has_blocks: false,
            follows_definition: self.current.has_blocks,
        };
        self.place = Place::Parameters;
        self.tables.function(frame.words, frame.offset);
        // Every block may use the values of the first.
        self.agenda.horizons.push(BlockIndex(u32::MAX));
        if control & !(Hint::Inline | Hint::DontInline | Hint::Pure | Hint::Const).0 != 0 {
            self.defer_indexed(frame.offset);
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn parameter(&mut self, frame: Frame) -> Option<()> {
        let (&[_, ty, id], [expected, later @ ..]) = (frame.words, self.current.parameters) else { return None };
        demand(ty == *expected)?;
        let traits = self.ty(ty)?.traits;
        self.current.parameters = later;
        self.tables.define_value(frame.words, frame.offset, Flags(0), 0, false);
        self.mark(Id(id), self.operand_mark(traits));
        if traits.intersects(Traits::POINTERS) {
            self.mark_root(Id(id));
        }
        Some(())
    }

    /// Whether an OpLabel or an OpFunctionEnd may come next.
    #[inline(always)]
    fn is_outside_blocks(&self) -> bool {
        matches!(self.place, Place::Parameters | Place::BetweenBlocks) && self.current.parameters.is_empty()
    }

    #[inline(always)]
    pub(super) fn label(&mut self, frame: Frame) -> Option<()> {
        demand(frame.words.len() == 2 && self.is_outside_blocks())?;
        self.tables.label(frame.words, frame.offset);
        if core::mem::replace(&mut self.current.has_blocks, true) {
            (self.place, self.current.needs_graph) = (Place::Phis, true);
            self.agenda.horizons.push(self.tables.scope);
        } else {
            self.place = Place::Variables;
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn function_end(&mut self, frame: Frame) -> Option<()> {
        let Current { index, entry, needs_graph, has_blocks, follows_definition, .. } = self.current;
        demand(frame.words.len() == 1 && self.is_outside_blocks() && (has_blocks || !follows_definition))?;
        *self.agenda.horizons.get_mut(entry.0 as usize)? = BlockIndex::MODULE;
        self.place = Place::BetweenFunctions;
        self.tables.close_function();
        if needs_graph {
            self.agenda.functions.push(index);
        }
        Some(())
    }

    #[inline(always)]
    pub(super) fn line(&self, frame: Frame) -> Option<()> {
        demand(self.place != Place::Preamble)?;
        match (frame.op, frame.words) {
            (Op::Line, &[_, file, _, _]) => demand(self.record(file)?.sort == Sort::String),
            (op, words) => demand(op == Op::NoLine && words.len() == 1),
        }
    }

    /// The graph will tell whether the labels of this and of a branch are right.
    #[inline(always)]
    pub(super) fn merge(&mut self, frame: Frame) -> Option<()> {
        let (is_loop, next) = (frame.op == Op::LoopMerge, Frame::at(self.words, frame.end())?.op);
        demand(next == Op::BranchConditional || next == if is_loop { Op::Branch } else { Op::Switch })?;
        self.tables.merge(frame.offset);
        // Both masks start with a hint and its opposite.
        let has_one_hint = frame.words.last().is_some_and(|&hints| hints <= LoopControl::DontUnroll.0);
        if frame.words.len() != 3 + usize::from(is_loop) || !has_one_hint {
            self.defer_indexed(frame.offset);
        }
        Some(())
    }

    /// Ends a block with an instruction that has passed its test.
    #[inline(always)]
    pub(super) fn terminator(&mut self, frame: Frame, test: Option<()>) -> Option<()> {
        test?;
        self.in_body()?.place = Place::BetweenBlocks;
        self.current.needs_graph |= !matches!(frame.op, Op::Return | Op::ReturnValue);
        self.tables.terminator(frame.offset);
        Some(())
    }

    #[inline(always)]
    pub(super) fn conditional(&self, frame: Frame) -> Option<()> {
        let &[_, condition, one, other] = frame.words else { return None };
        demand(self.marked(condition, OPERAND)?.form == Form::scalar(Scalars::BOOL, 0) && one != other)
    }

    #[inline(always)]
    pub(super) fn plain_return(&self, frame: Frame) -> Option<()> {
        demand(frame.words.len() == 1 && self.record(self.current.returned.0)?.op == Op::TypeVoid)
    }

    #[inline(always)]
    pub(super) fn return_value(&self, frame: Frame) -> Option<()> {
        let &[_, value] = frame.words else { return None };
        let value = self.marked(value, OPERAND)?;
        demand(value.ty == self.current.returned && !value.traits.intersects(Traits::POINTERS))
    }
}
