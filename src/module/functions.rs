//! Functions, their blocks and calls, and entry points.

use super::handles::{Arg, Def, EntryPoint, Inst, Module, Type};
use super::ids::{FunctionIndex, Id, Offset};
use super::tables::{Function, mode_hash};
use super::text::Text;
use crate::grammar::{ExecutionMode, ExecutionModel, Op};

impl Function {
    /// Its OpTypeFunction, unless that is none or disagrees with its result type.
    #[inline]
    pub fn sound_signature<'m>(&self, module: &'m Module) -> Option<Type<'m>> {
        let signature = module.def(self.signature).as_type();
        (signature.op() == Op::TypeFunction && signature.element() == module.def(self.returned).as_type())
            .then_some(signature)
    }
}

impl<'m> Def<'m> {
    /// See [`Function::sound_signature`].
    #[inline]
    pub fn signature(self) -> Option<Type<'m>> {
        self.module.functions.get(self.as_function()?.0 as usize)?.sound_signature(self.module)
    }
}

impl<'m> Module<'m> {
    #[inline]
    pub fn entry_point(&self, offset: Offset) -> EntryPoint<'_> {
        let inst = self.inst(offset);
        EntryPoint { inst: inst.with_arguments_at(if inst.op == Op::EntryPoint { 1 } else { 2 }) }
    }

    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = EntryPoint<'_>> + Clone {
        self.entry_points.iter().map(|&offset| self.entry_point(offset))
    }

    #[inline]
    pub fn mode_count(&self) -> usize {
        self.modes.len()
    }

    /// The OpExecutionMode and OpExecutionModeId instructions that name a function, by rising mode.
    pub fn modes_of(&self, function: Id) -> impl Iterator<Item = (ExecutionMode, Inst<'_>)> + Clone {
        self.modes_from(function, 0)
    }

    fn modes_from(&self, function: Id, least: u32) -> impl Iterator<Item = (ExecutionMode, Inst<'_>)> + Clone {
        let start = self.modes.partition_point(|&(id, mode, _)| (id, mode) < (function, least));
        let own = self.modes[start..].iter().take_while(move |(id, ..)| *id == function);
        own.map(|&(_, mode, offset)| (ExecutionMode(mode), self.inst(offset)))
    }
}

impl<'m> EntryPoint<'m> {
    #[inline]
    pub fn model(self) -> ExecutionModel {
        ExecutionModel(self.inst.arg(0).word())
    }

    #[inline]
    pub fn function(self) -> Def<'m> {
        self.inst.arg(1).def()
    }

    pub fn name(self) -> Text<'m> {
        self.inst.arg(2).text()
    }

    #[inline]
    pub fn interface(self) -> impl ExactSizeIterator<Item = Arg<'m>> + Clone {
        self.inst.arg(2).after_text().rest()
    }

    /// The first instruction that gives it this mode. The mode's parameters start at argument 2.
    #[inline]
    pub fn mode(self, mode: ExecutionMode) -> Option<Inst<'m>> {
        if self.inst.module.mode_hashes & mode_hash(mode.0) == 0 { None } else { self.find_mode(mode) }
    }

    #[inline(never)]
    fn find_mode(&self, mode: ExecutionMode) -> Option<Inst<'m>> {
        let (found, inst) = self.inst.module.modes_from(self.inst.arg(1).id(), mode.0).next()?;
        (found == mode).then_some(inst)
    }

    #[inline]
    pub fn has_mode(self, mode: ExecutionMode) -> bool {
        self.mode(mode).is_some()
    }
}

impl<'m> Inst<'m> {
    /// What follows an OpFunction, up to the next one.
    pub fn body(self) -> impl Iterator<Item = Inst<'m>> {
        self.module.insts_from(self.offset).skip(1).take_while(|inst| inst.op != Op::Function)
    }
}

impl Module<'_> {
    pub fn body_of(&self, function: FunctionIndex) -> impl Iterator<Item = Inst<'_>> {
        self.inst(self.functions[function.0 as usize].offset).body()
    }
}
