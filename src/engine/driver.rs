//! Judges the instructions in order, each function after its last one, and then the module.

use alloc::vec::Vec;

use super::context::{Context, Method};
use super::interpreter::interpret;
use super::question::Question;
use super::{decoders, rows};
use crate::facts::Facts;
use crate::facts::flow::{CallGraph, Cfg};
use crate::facts::reach::GlobalUse;
use crate::grammar::{Models, Op};
use crate::module::{BlockIndex, Frame, Frames, FunctionIndex, HEADER_WORDS, Inst, Module, Offset};
use crate::rules::passes::Passes;
use crate::rules::scratch::Scratch;

/// All memory of this pass, kept from one module to the next.
#[derive(Default)]
pub struct Driver {
    facts: Facts,
    cfg: Cfg,
    calls: CallGraph,
    global_uses: Vec<GlobalUse>,
    scratch: Scratch,
    passes: Passes,
}

impl Driver {
    /// The module must be framed.
    pub fn check(&mut self, module: &Module, method: Method, question: Option<&Question>) {
        self.facts.reset(module);
        self.cfg.reset(module);
        self.calls.build(module);
        self.global_uses.clear();
        self.scratch.reset();
        let cx = &mut Context {
            module,
            // Only the interpreter looks at result ids.
            method: if module.has_bad_result { Method::General } else { method },
            runs_optional_rules: module.options.levels.may_raise(),
            watched: rows::watched(module),
            question,
            facts: &self.facts,
            cfg: &mut self.cfg,
            calls: &self.calls,
            global_uses: &mut self.global_uses,
            scratch: &mut self.scratch,
            function: None,
            block: BlockIndex::MODULE,
            models: Models::default(),
        };
        self.passes.before_instructions(cx);
        let mut next = Offset(HEADER_WORDS as u32);
        for (index, function) in (0..).map(FunctionIndex).zip(&module.functions) {
            instructions(cx, next, function.offset);
            (cx.function, cx.block, cx.models) =
                (Some(index), BlockIndex(function.blocks.start), cx.calls.models(index));
            cx.cfg.build(module, function);
            instructions(cx, function.offset, function.end);
            self.passes.after_function(cx, index);
            cx.cfg.leave();
            (cx.function, cx.block, cx.models, next) = (None, BlockIndex::MODULE, Models::default(), function.end);
        }
        instructions(cx, next, Offset(module.words.len() as u32));
        self.passes.after_instructions(cx);
        question.inspect(|question| question.finish(cx.uses()));
    }
}

/// An error ends the checks of its instruction only.
fn instructions(cx: &mut Context, start: Offset, end: Offset) {
    let frames = Frames::starting_at(cx.module.words.get(..end.0 as usize).unwrap_or(cx.module.words), start);
    match cx.method {
        Method::Quick => {
            for frame in frames {
                arrive(cx, frame);
                let _ = decoders::decode(cx, frame);
            }
        }
        Method::General => {
            for frame in frames {
                arrive(cx, frame);
                let _ = interpret(cx, frame.words, frame.offset);
            }
        }
    }
}

/// Follows the module's layout to an instruction.
#[inline(always)]
fn arrive<'m>(cx: &mut Context<'m>, Frame { op, words, offset }: Frame<'m>) {
    if cx.scratch.layout.goes_on_with(op) {
        return;
    }
    if op == Op::Label && cx.function.is_some() {
        let is_first = cx.blocks.get(cx.block.0 as usize).is_some_and(|block| block.label == offset);
        cx.block.0 += u32::from(!is_first);
        cx.cfg.enter(cx.block);
    }
    let _ = cx.scratch.layout.take(Inst::new(cx.module, words, offset, op));
}
