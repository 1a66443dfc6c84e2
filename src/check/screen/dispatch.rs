//! The loop over the instructions, and what each opcode is tried as.

use super::places::Place;
use super::{Screen, demand};
use crate::check::control::Section;
use crate::grammar::{Capability, Op};
use crate::module::{Frame, HEADER_WORDS, Offset};

/// Clears and indexes an instruction. If it fails, it has done nothing that must not be done twice.
type Handler = fn(&mut Screen, &[u32], Offset) -> Option<()>;

/// Each retry reads all operands again, so a long instruction must not get one for each.
const MOST_RETRIES: usize = 4;

/// Each arm becomes a small function of its own, which keeps its work in registers.
macro_rules! handlers {
    (|$screen:ident, $frame:ident| { $($($op:ident)|+ => $body:expr,)* _ => $default:expr, }) => {{
        let mut handlers = [handlers!(@one $screen $frame $default); _];
        $({
            let handler = handlers!(@one $screen $frame $body);
            $(handlers[Op::$op.0 as usize] = handler;)+
        })*
        handlers
    }};
    (@one $screen:ident $frame:ident $body:expr) => {{
        fn handler($screen: &mut Screen, words: &[u32], offset: Offset) -> Option<()> {
            let $frame = Frame::new(words, offset);
            $body
        }
        handler as Handler
    }};
}

/// By opcode. The last serves for all that are higher.
static HANDLERS: [Handler; Op::NoLine.0 as usize + 2] = handlers!(|screen, frame| {
    Capability => screen.enter(Section::Capabilities)?.capability(frame),
    Extension => screen.enter(Section::Extensions)?.extension(frame),
    ExtInstImport => screen.enter(Section::Imports)?.import(frame),
    MemoryModel => screen.enter(Section::MemoryModel)?.memory_model(frame),
    EntryPoint => screen.enter(Section::EntryPoints)?.entry_point(frame),
    ExecutionMode => screen.enter(Section::Modes)?.mode(frame),
    Source => screen.enter(Section::Sources)?.source(frame),
    SourceExtension => screen.enter(Section::Sources)?.ends_in_string(frame, 1),
    Name => screen.enter(Section::Names)?.name(frame),
    MemberName => screen.enter(Section::Names)?.member_name(frame),
    Decorate => screen.enter(Section::Decorations)?.decoration(Op::Decorate, frame, 2),
    MemberDecorate => screen.enter(Section::Decorations)?.decoration(Op::MemberDecorate, frame, 3),

    TypeVoid => screen.declare(Op::TypeVoid, frame, demand(frame.words.len() == 2)),
    TypeBool => screen.declare(Op::TypeBool, frame, demand(frame.words.len() == 2)),
    TypeInt => screen.declare(Op::TypeInt, frame, screen.integer_type(frame)),
    TypeFloat => screen.declare(Op::TypeFloat, frame, screen.float_type(frame)),
    TypeVector => screen.declare(Op::TypeVector, frame, screen.vector_type(frame)),
    TypeMatrix => screen.declare(Op::TypeMatrix, frame, screen.matrix_type(frame)),
    TypeImage => screen.declare(Op::TypeImage, frame, screen.image_type(frame)),
    TypeSampledImage => screen.declare(Op::TypeSampledImage, frame, screen.sampled_image_type(frame)),
    TypeSampler => screen.declare(Op::TypeSampler, frame, demand(frame.words.len() == 2 && screen.has(Capability::Shader))),
    TypeArray => screen.declare(Op::TypeArray, frame, screen.array_type(frame)),
    TypeRuntimeArray => screen.declare(Op::TypeRuntimeArray, frame, screen.runtime_array_type(frame)),
    TypeStruct => screen.declare(Op::TypeStruct, frame, screen.struct_type(frame)),
    TypePointer => screen.declare(Op::TypePointer, frame, screen.pointer_type(frame)),
    TypeFunction => screen.declare(Op::TypeFunction, frame, screen.function_type(frame)),
    Constant | SpecConstant => screen.constant(frame, screen.number(frame)),
    ConstantComposite => screen.constant(frame, screen.composite(frame)),
    ConstantNull | ConstantTrue | ConstantFalse => screen.constant(frame, screen.bare(frame)),
    SpecConstantOp => screen.constant(frame, screen.operation(frame)),
    Variable => match screen.place {
        Place::Variables => screen.local_variable(frame),
        _ => screen.among_globals()?.global_variable(frame),
    },
    Line | NoLine => screen.line(frame),

    Function => screen.function(frame),
    FunctionParameter => screen.parameter(frame),
    FunctionEnd => screen.function_end(frame),
    Label => screen.label(frame),
    SelectionMerge | LoopMerge => screen.in_body()?.merge(frame),
    Branch => screen.terminator(frame, demand(frame.words.len() == 2)),
    BranchConditional => screen.terminator(frame, screen.conditional(frame)),
    Return => screen.terminator(frame, screen.plain_return(frame)),
    ReturnValue => screen.terminator(frame, screen.return_value(frame)),
    FunctionCall => screen.in_body()?.call(frame),

    Load => screen.in_body()?.load(frame),
    Store => screen.in_body()?.store(frame),
    AccessChain | InBoundsAccessChain => screen.in_body()?.chain(frame, false),
    InBoundsPtrAccessChain => screen.in_body()?.chain(frame, true),
    CompositeExtract => screen.compute(frame, screen.extract(frame)),
    CompositeInsert => screen.compute(frame, screen.insert(frame)),
    CompositeConstruct => screen.compute(frame, screen.construct(frame)),
    VectorShuffle => screen.compute(frame, screen.shuffle(frame)),
    VectorTimesMatrix | MatrixTimesVector | MatrixTimesMatrix => screen.compute(frame, screen.product(frame)),
    Bitcast => screen.in_body()?.bitcast(frame),
    Phi => demand(screen.place == Place::Phis).and_then(|()| screen.defer_value(frame)),
    SampledImage | ImageSampleImplicitLod | ImageSampleExplicitLod | ImageFetch | ImageRead | ImageQuerySize
        | ImageQuerySizeLod => screen.in_body()?.defer_value(frame),
    ImageWrite | ControlBarrier => screen.in_body().map(|screen| screen.defer_indexed(frame.offset)),
    ExtInst => screen.compute(frame, screen.extended(frame)),
    _ => screen.compute(frame, screen.computation(frame)),
});

#[inline(always)]
fn handler(op: Op) -> Handler {
    HANDLERS[usize::from(op.0).min(HANDLERS.len() - 1)]
}

impl Screen<'_> {
    /// Takes all instructions.
    #[inline(never)]
    pub(super) fn run(&mut self) -> Option<()> {
        let decode = |head: u32| (handler(Op(head as u16)), (head >> 16) as usize);
        let (words, mut start) = (self.words, HEADER_WORDS);
        let (mut handle, mut length) = decode(*words.get(start)?);
        while let end = start + length
            && start < end
            && let Some(&head) = words.get(end)
        {
            // Decoding one ahead lets the processor see at once when it has guessed the wrong handler.
            let next = decode(head);
            if handle(self, &words[start..end], Offset(start as u32)).is_none() {
                self.retry_or_defer(Offset(start as u32))?;
            }
            (start, (handle, length)) = (end, next);
        }
        let (last, offset) = (words.get(start..).filter(|last| last.len() == length)?, Offset(start as u32));
        handle(self, last, offset).or_else(|| self.retry_or_defer(offset))
    }

    /// Tries an instruction again while that can help, and else defers it.
    #[inline(never)]
    fn retry_or_defer(&mut self, offset: Offset) -> Option<()> {
        let frame = Frame::at(self.words, offset)?;
        for _ in 0..MOST_RETRIES {
            if !(self.lend() || self.end_preamble(frame.op)?) {
                break;
            }
            if handler(frame.op)(self, frame.words, offset).is_some() {
                return Some(());
            }
        }
        self.wanted.set(None);
        self.admit(frame)?;
        self.defer(frame);
        Some(())
    }
}
