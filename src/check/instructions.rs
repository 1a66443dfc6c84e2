//! The loop over a module's instructions.
//!
//! The commonest opcodes each get their own copy of the checks. Since the tables are constants there, the compiler
//! folds the interpreters into straight code; no rule is written twice.

use super::{Context, control, operands};
use crate::grammar::{Models, Op};
use crate::module::{BlockIndex, FunctionIndex, HEADER_WORDS, Inst, Offset};

macro_rules! dispatch {
    ($op:ident, $arguments:tt, $($common:ident)*) => {
        match $op {
            $(Op::$common => common::<{ Op::$common.0 }> $arguments,)*
            _ => other $arguments,
        }
    };
}

pub fn check_all(cx: &mut Context) {
    let (words, mut functions) = (cx.module.words, 0);
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    while let Some((inst, after)) = rest.first().and_then(|head| rest.split_at_checked((head >> 16) as usize)) {
        let (op, offset) = (Op(rest[0] as u16), Offset((words.len() - rest.len()) as u32));
        rest = after;
        if op == Op::Function {
            leave_function(cx);
            enter_function(cx, FunctionIndex(functions));
            functions += 1;
        }
        dispatch!(op, (cx, inst, offset),
            Capability ExtInstImport MemoryModel EntryPoint ExecutionMode Name MemberName Line Decorate MemberDecorate
            TypeVoid TypeBool TypeInt TypeFloat TypeVector TypeArray TypeStruct TypePointer TypeFunction
            Constant ConstantComposite ConstantNull Variable Load Store AccessChain InBoundsPtrAccessChain
            Function FunctionParameter FunctionEnd FunctionCall ExtInst
            Label Branch BranchConditional SelectionMerge LoopMerge Phi Return ReturnValue
            CompositeConstruct CompositeExtract VectorShuffle CopyObject Select Bitcast UConvert SConvert
            IAdd ISub IMul UDiv FAdd FSub FMul VectorTimesScalar IEqual ULessThan SLessThan
            BitwiseAnd BitwiseOr ShiftLeftLogical ShiftRightLogical
        );
    }
    leave_function(cx);
}

#[inline(never)]
fn common<'m, const OP: u16>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    check::<true>(cx, Op(OP), words, offset);
}

#[inline(never)]
fn other<'m>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    check::<false>(cx, Op(words[0] as u16), words, offset);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn check<'m, const UNROLLED: bool>(cx: &mut Context<'m>, op: Op, words: &'m [u32], offset: Offset) {
    let entry = op.entry();
    let inst = Inst::new(cx.module, words, offset, op, entry);
    if op == Op::Label && cx.function.is_some() {
        let is_entry_block = cx.blocks[cx.block.0 as usize].label == offset;
        cx.block.0 += u32::from(!is_entry_block);
    }
    // An error ends the checks of its instruction only.
    let _ = match entry {
        Some(entry) => {
            control::placement(cx, inst, entry);
            operands::check::<UNROLLED>(cx, inst, entry)
        }
        None => operands::unknown_opcode(inst),
    };
    if op == Op::FunctionEnd {
        leave_function(cx);
    }
}

fn enter_function(cx: &mut Context, index: FunctionIndex) {
    let function = &cx.module.functions[index.0 as usize];
    (cx.function, cx.block, cx.models) = (Some(index), BlockIndex(function.blocks.start), cx.calls.models(index));
    cx.cfg.build(cx.module, function);
}

fn leave_function(cx: &mut Context) {
    if let Some(index) = cx.function {
        control::function(cx, index);
    }
    (cx.function, cx.block, cx.models) = (None, BlockIndex::MODULE, Models::default());
}
