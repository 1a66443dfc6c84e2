//! The section of types, constants and global variables.

use super::{OPERAND, Screen};
use crate::check::control::{Section, is_early_debug_info};
use crate::check::demand;
use crate::grammar::{Capability, Op};
use crate::module::{Flags, Form, Frame, Frames, Id, Offset, Record, Scalars};

impl Screen<'_> {
    /// Returns where the first function starts.
    #[inline(never)]
    pub(super) fn globals(&mut self, start: Offset) -> Option<Offset> {
        let mut frames = Frames::from(self.words, start);
        while let Some(frame) = frames.peek() {
            let cleared = match frame.op {
                Op::TypeVoid => self.declare(Op::TypeVoid, frame, demand(frame.words.len() == 2)),
                Op::TypeBool => self.declare(Op::TypeBool, frame, demand(frame.words.len() == 2)),
                Op::TypeInt => self.declare(Op::TypeInt, frame, self.integer_type(frame)),
                Op::TypeFloat => self.declare(Op::TypeFloat, frame, self.float_type(frame)),
                Op::TypeVector => self.declare(Op::TypeVector, frame, self.vector_type(frame)),
                Op::TypeStruct => self.declare(Op::TypeStruct, frame, self.struct_type(frame)),
                Op::TypePointer => self.declare(Op::TypePointer, frame, self.pointer_type(frame)),
                Op::TypeFunction => self.declare(Op::TypeFunction, frame, self.function_type(frame)),
                Op::TypeArray => self.declare(Op::TypeArray, frame, self.array_type(frame)),
                Op::TypeRuntimeArray => self.declare_rare(frame, self.runtime_array_type(frame)),
                Op::TypeMatrix => self.declare_rare(frame, self.matrix_type(frame)),
                Op::TypeImage => self.declare_rare(frame, self.image_type(frame)),
                Op::TypeSampledImage => self.declare_rare(frame, self.sampled_image_type(frame)),
                Op::TypeSampler => {
                    self.declare_rare(frame, demand(frame.words.len() == 2 && self.has(Capability::Shader)))
                }
                Op::Constant | Op::SpecConstant => self.constant(frame, self.number(frame)),
                Op::ConstantComposite => self.constant(frame, self.composite(frame)),
                Op::ConstantNull | Op::ConstantTrue | Op::ConstantFalse => self.constant(frame, self.bare(frame)),
                Op::Variable => self.global_variable(frame),
                Op::Function => break,
                Op::Undef | Op::UntypedVariableKHR => None,
                op => demand(Section::of(op) == Some(Section::Globals) || self.may_stand_outside(frame.offset))
                    .map(|()| None)?,
            };
            if cleared.is_none() {
                self.defer(frame.offset);
            }
            frames.pass(frame);
        }
        Some(frames.offset())
    }

    /// Whether it is debug information or non-semantic, and so may stand among the globals and between functions.
    #[inline(never)]
    pub(super) fn may_stand_outside(&self, offset: Offset) -> bool {
        self.may_stand_anywhere(offset) || self.module().inst(offset).is_non_semantic()
    }

    /// Whether it is an OpLine, or like one.
    #[inline(never)]
    pub(super) fn may_stand_anywhere(&self, offset: Offset) -> bool {
        let module = self.module();
        matches!(module.inst(offset).op, Op::Line | Op::NoLine) || is_early_debug_info(module.inst(offset))
    }

    /// The less common types share one copy of the code.
    #[inline(always)]
    fn declare_rare(&mut self, frame: Frame, test: Option<()>) -> Option<()> {
        test.map(|()| self.tables.declare_any_type(frame.op, frame.words, frame.offset))
    }

    #[inline(always)]
    fn declare(&mut self, op: Op, frame: Frame, test: Option<()>) -> Option<()> {
        test.map(|()| self.tables.declare_type(op, frame.words, frame.offset))
    }

    /// Defines a constant whose type has passed a test.
    #[inline(always)]
    fn constant(&mut self, frame: Frame, tested: Option<Constant>) -> Option<()> {
        self.tables.ids.define(tested?.record(frame, self.tables.ids.next_index()));
        Some(())
    }

    #[inline(always)]
    fn number(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id, low, ref rest @ ..] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        let (width, high) = (ty.detail.get(), rest.first().copied().unwrap_or(0));
        demand(ty.form.intersects(Form::SCALAR) && ty.form.is_made_of(Scalars::NUMBER))?;
        demand(rest.len() == usize::from(width == 64) && (width >= 32 || low >> (width - 1) == 0))?;
        Some(Constant { words: [low, high], ..Constant::new(ty, id) })
    }

    /// One without operands.
    #[inline(always)]
    fn bare(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        demand(frame.op == Op::ConstantNull || ty.op == Op::TypeBool).map(|()| Constant::new(ty, id))
    }

    #[inline(always)]
    fn composite(&self, frame: Frame) -> Option<Constant> {
        let &[_, ty, id, ref parts @ ..] = frame.words else { return None };
        let ty = self.usual_type(ty)?;
        demand(matches!(ty.op, Op::TypeVector | Op::TypeMatrix | Op::TypeArray) && ty.count as usize == parts.len())?;
        for &part in parts {
            let part = self.record(part)?;
            demand(part.ty.0 == ty.part && matches!(part.op, Op::Constant | Op::ConstantComposite))?;
        }
        Some(Constant::new(ty, id))
    }
}

/// What the record of a cleared constant holds.
struct Constant {
    id: Id,
    ty: Id,
    traits: crate::module::Traits,
    form: Form,
    /// Those of a number.
    words: [u32; 2],
}

impl Constant {
    #[inline(always)]
    fn new(ty: &Record, id: u32) -> Self {
        Self { id: Id(id), ty: ty.id, traits: ty.traits | OPERAND, form: ty.form, words: [0; 2] }
    }

    #[inline(always)]
    fn record(self, frame: Frame, count: u32) -> Record {
        let Self { id, ty, traits, form, words: [part, link] } = self;
        let record = Record::new(id, frame.offset, frame.op, crate::grammar::Sort::Value);
        Record { ty, traits, form, part, link, count, flags: Flags::CONSTANT.into(), ..record }
    }
}
