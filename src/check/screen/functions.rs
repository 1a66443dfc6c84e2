//! Functions, their blocks and their branches.

use super::{OPERAND, POINTERS, Screen};
use crate::check::demand;
use crate::grammar::{ExtSet, FunctionControl, LoopControl, Op, OpSet, Sort};
use crate::module::{BlockIndex, Flags, Form, Frame, Frames, FunctionIndex, Id, Offset, Scalars};

/// How a block ends.
#[derive(PartialEq)]
enum Exit {
    Return,
    Other,
}

impl Screen<'_> {
    /// Takes the rest of the module.
    #[inline(never)]
    pub(super) fn functions(&mut self, start: Offset) -> Option<()> {
        let (mut frames, mut has_definition) = (Frames::from(self.words, start), false);
        while let Some(frame) = frames.next() {
            if frame.op != Op::Function {
                demand(self.may_stand_outside(frame.offset))?;
                self.defer(frame.offset);
                continue;
            }
            let deferred = self.agenda.deferred.len();
            let returned = self.heading(frame, &mut frames)?;
            let entry = self.tables.scope;
            // Every block may use the values of the first.
            self.agenda.horizons.push(BlockIndex(u32::MAX));
            let (mut is_first, mut branches) = (true, false);
            loop {
                match self.next_landmark(&mut frames)? {
                    label @ Frame { op: Op::Label, words: [_, _], .. } => {
                        self.tables.label(label.words, label.offset);
                        self.block_start(&mut frames, core::mem::take(&mut is_first))?;
                        let (exit, end) = self.block_body(frames.offset(), returned)?;
                        (branches, frames) = (branches || exit != Exit::Return, Frames::from(self.words, end));
                    }
                    Frame { op: Op::FunctionEnd, words: [_], .. } => break,
                    _ => return None,
                }
            }
            demand(!(is_first && has_definition))?;
            has_definition |= !is_first;
            self.agenda.horizons[entry.0 as usize] = BlockIndex::MODULE;
            if branches || self.tables.scope != entry || self.agenda.deferred.len() != deferred {
                self.agenda.functions.push(self.function);
            }
            self.tables.close_function();
        }
        frames.end().ok()
    }

    /// Takes an OpFunction and its parameters, and gives its return type.
    #[inline(always)]
    fn heading(&mut self, frame: Frame, frames: &mut Frames) -> Option<Id> {
        let &[_, returned, _, control, signature] = frame.words else { return None };
        let signature = self.ty(signature)?;
        demand(signature.op == Op::TypeFunction && signature.part == returned)?;
        let parameters = Self::parameters(self.words, signature)?;
        self.function = FunctionIndex(self.tables.functions.len() as u32);
        self.tables.function(frame.words, frame.offset);
        let hints =
            FunctionControl::Inline | FunctionControl::DontInline | FunctionControl::Pure | FunctionControl::Const;
        if control & !hints.0 != 0 {
            self.note(frame);
        }
        for &expected in parameters {
            let parameter @ Frame { op: Op::FunctionParameter, words: &[_, ty, id], .. } =
                self.next_landmark(frames)?
            else {
                return None;
            };
            demand(ty == expected)?;
            let traits = self.ty(ty)?.traits;
            self.tables.define_value(parameter.words, parameter.offset, Flags(0), 0, false);
            self.mark(Id(id), self.operand_mark(traits));
            if traits.intersects(POINTERS) {
                self.mark_root(Id(id));
            }
        }
        Some(Id(returned))
    }

    /// The next instruction outside blocks, past any debug information.
    #[inline(always)]
    fn next_landmark<'w>(&mut self, frames: &mut Frames<'w>) -> Option<Frame<'w>> {
        loop {
            let frame = frames.next()?;
            if !matches!(frame.op, Op::Line | Op::NoLine | Op::ExtInst) {
                return Some(frame);
            }
            self.between_blocks(frame.offset)?;
        }
    }

    #[cold]
    fn between_blocks(&mut self, offset: Offset) -> Option<()> {
        let set = self.module().inst(offset).extended().map(|(set, _)| set);
        demand(self.may_stand_anywhere(offset) || matches!(set, Some(ExtSet::ShaderDebug100 | ExtSet::ShaderDebug)))?;
        self.defer(offset);
        Some(())
    }

    /// Takes the variables of the first block, or the OpPhi instructions of another.
    #[inline(always)]
    fn block_start(&mut self, frames: &mut Frames, is_first: bool) -> Option<()> {
        if !is_first {
            self.agenda.horizons.push(self.tables.scope);
        }
        loop {
            let frame = frames.peek()?;
            let cleared = match frame.op {
                Op::Variable if is_first => self.local_variable(frame),
                Op::Phi if !is_first => None,
                Op::Line | Op::NoLine => self.line(frame),
                Op::ExtInst if self.may_stand_anywhere(frame.offset) => None,
                _ => return Some(()),
            };
            if cleared.is_none() {
                self.defer(frame.offset);
            }
            frames.pass(frame);
        }
    }

    /// Takes the rest of a block, and gives how and where it ends.
    #[inline(never)]
    fn block_body(&mut self, start: Offset, returned: Id) -> Option<(Exit, Offset)> {
        let mut frames = Frames::from(self.words, start);
        loop {
            let frame = frames.peek()?;
            let cleared = match frame.op {
                Op::Load => self.load(frame),
                Op::Store => self.store(frame),
                Op::FunctionCall => self.call(frame),
                Op::Line | Op::NoLine => self.line(frame),
                Op::SelectionMerge | Op::LoopMerge => Some(self.merge(frame, frames)?),
                Op::Branch | Op::BranchConditional | Op::Return | Op::ReturnValue => {
                    match self.terminator(frame, returned) {
                        Some(exit) => {
                            frames.pass(frame);
                            self.tables.terminator(frame.offset);
                            return Some((exit, frames.offset()));
                        }
                        None => None,
                    }
                }
                op => match op {
                    Op::AccessChain | Op::InBoundsAccessChain | Op::InBoundsPtrAccessChain => self.chain(frame),
                    Op::CompositeExtract => self.extract(frame),
                    Op::CompositeInsert => self.insert(frame),
                    Op::CompositeConstruct => self.construct(frame),
                    Op::VectorShuffle => self.shuffle(frame),
                    Op::ExtInst => self.extended(frame),
                    _ => self.computation(frame),
                }
                .map(
                    #[inline(always)]
                    |value| self.define(frame, value),
                ),
            };
            if cleared.is_none() && self.lend() {
                continue;
            }
            frames.pass(frame);
            if cleared.is_none() && self.defer_in_block(frame.op, frame.offset)? {
                return Some((Exit::Other, frames.offset()));
            }
        }
    }

    /// Returns whether the instruction ends its block.
    #[inline(never)]
    fn defer_in_block(&mut self, op: Op, offset: Offset) -> Option<bool> {
        let entry = op.entry()?;
        let ends_block = entry.is(OpSet::TERMINATORS);
        let is_step = matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::Line | Op::NoLine);
        demand(ends_block || is_step || !entry.is(OpSet::PLACED))?;
        self.defer(offset);
        Some(ends_block)
    }

    #[inline(always)]
    fn line(&self, frame: Frame) -> Option<()> {
        match (frame.op, frame.words) {
            (Op::Line, &[_, file, _, _]) => demand(self.record(file)?.sort == Sort::String),
            (op, words) => demand(op == Op::NoLine && words.len() == 1),
        }
    }

    /// The graph will tell whether the labels of this and of a branch are right.
    #[inline(always)]
    fn merge(&mut self, frame: Frame, mut frames: Frames) -> Option<()> {
        frames.pass(frame);
        let (is_loop, next) = (frame.op == Op::LoopMerge, frames.peek()?.op);
        demand(next == Op::BranchConditional || next == if is_loop { Op::Branch } else { Op::Switch })?;
        self.tables.merge(frame.offset);
        // Both masks start with a hint and its opposite.
        let has_one_hint = frame.words.last().is_some_and(|&hints| hints <= LoopControl::DontUnroll.0);
        if frame.words.len() != 3 + usize::from(is_loop) || !has_one_hint {
            self.note(frame);
        }
        Some(())
    }

    #[inline(always)]
    fn terminator(&self, frame: Frame, returned: Id) -> Option<Exit> {
        match (frame.op, frame.words) {
            (Op::Branch, [_, _]) => Some(Exit::Other),
            (Op::BranchConditional, &[_, condition, one, other]) => {
                let form = self.marked(condition, OPERAND)?.form;
                demand(form == Form::scalar(Scalars::BOOL, 0) && one != other).map(|()| Exit::Other)
            }
            (Op::Return, [_]) => demand(self.record(returned.0)?.op == Op::TypeVoid).map(|()| Exit::Return),
            (Op::ReturnValue, &[_, value]) => {
                let value = self.marked(value, OPERAND)?;
                demand(value.ty == returned && !value.traits.intersects(POINTERS)).map(|()| Exit::Return)
            }
            _ => None,
        }
    }
}
