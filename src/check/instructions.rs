//! The loop over a module's instructions.
//!
//! The commonest opcodes each get their own copy of the checks. Since the tables are constants there, the compiler
//! folds the interpreters into straight code, and it merges the copies that come out alike.

use super::operands::{self, Seen};
use super::{Context, control, extended, images, memory, steps, sync, types};
use crate::grammar::{Category, Entry, Models, Op, OpSet, OperandKind};
use crate::module::{BlockIndex, Checked, Flags, FunctionIndex, HEADER_WORDS, Inst, Item, Offset, Traits};

type Check = for<'m> fn(&mut Context<'m>, &'m [u32], Offset);

macro_rules! checks {
    ($($common:ident)*) => {{
        let mut checks: [Check; _] = [other; _];
        $(checks[Op::$common.0 as usize] = common::<{ Op::$common.0 }>;)*
        checks
    }};
}

/// By opcode, as far as those of the core specification go.
static CHECKS: [Check; Op::PtrDiff.0 as usize + 1] = checks! {
    Capability Extension ExtInstImport MemoryModel EntryPoint ExecutionMode
    String Source SourceExtension Name MemberName Line Decorate MemberDecorate
    TypeVoid TypeBool TypeInt TypeFloat TypeVector TypeMatrix TypeImage TypeSampler TypeSampledImage TypeArray TypeRuntimeArray TypeStruct
    TypePointer TypeFunction Constant ConstantComposite ConstantNull ConstantTrue ConstantFalse SpecConstant
    Variable Load Store AccessChain InBoundsAccessChain InBoundsPtrAccessChain
    Function FunctionParameter FunctionEnd FunctionCall ExtInst
    Label Branch BranchConditional SelectionMerge LoopMerge Phi Return ReturnValue
    CompositeConstruct CompositeExtract CompositeInsert VectorExtractDynamic VectorShuffle CopyObject Select
    SampledImage ImageSampleImplicitLod ImageFetch ImageRead ImageWrite ImageQuerySize
    Bitcast UConvert SConvert FConvert ConvertFToS ConvertSToF ConvertUToF
    IAdd ISub IMul UDiv SDiv UMod SRem FAdd FSub FMul FDiv FNegate VectorTimesScalar Dot
    IEqual INotEqual ULessThan SLessThan UGreaterThan SGreaterThan UGreaterThanEqual SGreaterThanEqual ULessThanEqual
    FOrdLessThan FOrdGreaterThan LogicalAnd LogicalOr LogicalNot
    BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical ShiftRightArithmetic
};

pub fn check_all(cx: &mut Context) {
    let checks: &[Check] = if cx.has_bad_result { &[] } else { &CHECKS };
    let (words, mut start) = (cx.module.words, HEADER_WORDS);
    let decode = |start: usize| {
        let head = words.get(start).copied().unwrap_or(0);
        (checks.get(usize::from(head as u16)).copied().unwrap_or(other), (head >> 16) as usize)
    };
    let (mut check, mut length) = decode(start);
    while let Some(inst @ [_, ..]) = words.get(start..start + length) {
        // Decoding one ahead lets the processor see at once when it has guessed the wrong check.
        let next = decode(start + length);
        check(cx, inst, Offset(start as u32));
        (start, (check, length)) = (start + length, next);
    }
    leave_function(cx);
}

fn common<'m, const OP: u16>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    check::<true>(cx, Op(OP), const { Op(OP).entry().unwrap() }, words, offset);
}

fn other<'m>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    let op = Op(words[0] as u16);
    match op.entry() {
        Some(entry) => check::<false>(cx, op, entry, words, offset),
        None => _ = operands::unknown_opcode(cx.inst(offset)),
    }
}

/// With `FOLDED`, `op` and `entry` are constants. An error ends the checks of its instruction only.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check<'m, const FOLDED: bool>(
    cx: &mut Context<'m>,
    op: Op,
    entry: &'static Entry,
    words: &'m [u32],
    offset: Offset,
) {
    match op {
        Op::Function => enter_function(cx),
        Op::Label => enter_block(cx, offset),
        _ => {}
    }
    control::placement::<FOLDED>(cx, Inst::new(cx.module, words, offset, op), entry);
    let inst = Inst::new(cx.module, words, offset, op);
    if !(FOLDED && try_skimming::<true>(cx, inst, entry)) {
        interpret(cx, words, offset);
    }
    if op == Op::FunctionEnd {
        leave_function(cx);
    }
}

#[inline(never)]
fn interpret<'m>(cx: &mut Context<'m>, words: &'m [u32], offset: Offset) {
    let inst = Inst::new(cx.module, words, offset, Op(words[0] as u16));
    let Some(entry) = inst.op.entry() else { return };
    if !try_skimming::<false>(cx, inst, entry) {
        let _ = in_full(cx, inst.aside(), entry);
    }
}

/// Checks an instruction whose operands are plainly right, and returns whether they are.
#[cfg_attr(not(debug_assertions), inline(always))]
fn try_skimming<'m, const FOLDED: bool>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> bool {
    let Some(skimmed) = operands::skim::<FOLDED>(cx, inst, entry) else { return false };
    if FOLDED && !entry.is(OpSet::POINTER_TAKERS) && steps::is_one_signature(entry) {
        // Nothing here names the opcode, so instructions with the same signatures come to share their code.
        let Seen { flags, traits, has_nested, .. } = skimmed.seen;
        let is_watched = flags.intersects(Flags::NON_SEMANTIC) || traits.intersects(cx.watched | memory::WATCHED);
        return !has_nested && !is_watched && steps::plainly_pass(inst, entry);
    }
    let _ = rows::<FOLDED>(cx, inst, entry, skimmed.seen);
    skimmed.note_global_use(cx, inst.offset);
    true
}

#[inline(never)]
fn in_full<'m>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry) -> Checked {
    let seen = operands::judge(cx, inst, entry)?;
    rows::<false>(cx, inst, entry, seen)
}

/// All that follows the generic checks.
#[cfg_attr(not(debug_assertions), inline(always))]
fn rows<'m, const FOLDED: bool>(cx: &mut Context<'m>, inst: Inst<'m>, entry: &'static Entry, seen: Seen) -> Checked {
    if entry.stepped {
        let own = inst.with_arguments_at(1 + usize::from(entry.leading));
        if FOLDED { steps::run_folded(cx, own, entry) } else { steps::run(cx, own, entry) }?;
    }
    if seen.has_nested {
        nested(cx, inst.aside())?;
    } else if let Some(embedded) = seen.embedded {
        steps::run(cx, inst.embedded().aside(), embedded)?;
    }
    if inst.op == Op::Name || entry.is(OpSet::ANNOTATIONS) {
        return Ok(());
    }
    if seen.flags.intersects(Flags::NON_SEMANTIC) | seen.traits.intersects(cx.watched) {
        watched_operands(cx, inst.aside(), seen.flags, seen.traits)?;
    }
    if seen.traits.intersects(memory::WATCHED) { memory::watched_operands(cx, inst, seen.traits) } else { Ok(()) }
}

/// The traits of the operands that [`watched_operands`] looks at in this module.
pub fn watched(cx: &Context) -> Traits {
    types::watched(cx) | images::WATCHED
}

#[inline(never)]
fn watched_operands<'m>(cx: &mut Context<'m>, inst: Inst<'m>, flags: Flags, traits: Traits) -> Checked {
    if flags.intersects(Flags::NON_SEMANTIC) {
        extended::non_semantic_operands(inst)?;
    }
    if traits.intersects(types::watched(cx)) {
        types::watched_operands(cx, inst, traits)?;
    }
    if traits.intersects(images::WATCHED) { images::watched_operands(cx, inst) } else { Ok(()) }
}

/// Runs the rows of the enumerants and embedded instructions that `inst` names, and checks scopes and semantics.
#[inline(never)]
fn nested<'m>(cx: &mut Context<'m>, inst: Inst<'m>) -> Checked {
    inst.try_each_item(&mut |item| match item {
        Item::Operand(operand, place) => match operand.kind {
            OperandKind::IdScope => sync::scope(cx, inst.at(place), operand),
            OperandKind::IdMemorySemantics => sync::semantics(cx, inst.at(place), operand),
            _ => Ok(()),
        },
        Item::Entry { entry, .. } if !entry.stepped => Ok(()),
        Item::Entry { entry, operand, .. } if operand.category == Category::Opcode => {
            steps::run(cx, inst.embedded(), entry)
        }
        Item::Entry { entry, next, .. } => steps::run(cx, inst.with_arguments_at(next), entry),
    })
}

#[inline(never)]
fn enter_function(cx: &mut Context) {
    leave_function(cx);
    let index = cx.next_function;
    cx.next_function = FunctionIndex(index.0 + 1);
    let function = &cx.module.functions[index.0 as usize];
    (cx.function, cx.block, cx.models) = (Some(index), BlockIndex(function.blocks.start), cx.calls.models(index));
    cx.cfg.build(cx.module, function);
    cx.scope.enter(cx.block, cx.cfg);
}

#[inline(always)]
fn enter_block(cx: &mut Context, label: Offset) {
    let is_first = || cx.blocks.get(cx.block.0 as usize).is_some_and(|block| block.label == label);
    if cx.function.is_some() && !is_first() {
        cx.block.0 += 1;
        cx.scope.enter(cx.block, cx.cfg);
    }
}

#[inline(never)]
fn leave_function(cx: &mut Context) {
    let Some(index) = cx.function else { return };
    control::function(cx, index);
    cx.scope.leave_function();
    (cx.function, cx.block, cx.models) = (None, BlockIndex::MODULE, Models::default());
}
