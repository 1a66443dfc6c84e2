//! The little that the index needs to know of each opcode, in a table that the opcode indexes directly.

use super::{Flags, Traits};
use crate::grammar::{Op, OpSet, Sort};

/// What the index does with an instruction.
#[derive(Clone, Copy)]
pub enum Role {
    None,
    /// It defines a value, and that is all.
    Value,
    /// A call or an extended instruction.
    Invocation,
    Variable,
    Type,
    Label,
    Function,
    FunctionEnd,
    /// It defines something else.
    Definition,
    Annotation,
    Merge,
    Terminator,
    /// It declares something of the whole module.
    Declaration,
}

#[derive(Clone, Copy)]
pub struct Brief {
    pub role: Role,
    /// The flags that its result always has.
    pub flags: Flags,
    /// The traits of its result that count as computed: all, unless it is one of the `pointer_makers`.
    pub computed: Traits,
    /// Counts words from the opcode; 0 if it has no result.
    pub result: u8,
    pub first_argument: u8,
}

const UNKNOWN: Brief = Brief { role: Role::None, flags: Flags(0), computed: Traits(0), result: 0, first_argument: 1 };

static BRIEFS: [Brief; Op::LIMIT] = by_opcode!(Brief::new);

impl Brief {
    #[inline(always)]
    pub fn of(op: Op) -> &'static Self {
        BRIEFS.get(usize::from(op.0)).unwrap_or(&UNKNOWN)
    }

    const fn new(op: Op) -> Self {
        let Some(entry) = op.entry() else { return UNKNOWN };
        let is_extended = matches!(op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
        let role = match (entry.result, op) {
            (_, Op::ExtInst | Op::ExtInstWithForwardRefsKHR | Op::FunctionCall) => Role::Invocation,
            (_, Op::Variable | Op::UntypedVariableKHR) => Role::Variable,
            (Sort::Value, _) => Role::Value,
            (Sort::Type, _) => Role::Type,
            (Sort::Label, _) => Role::Label,
            (Sort::Function, _) => Role::Function,
            (Sort::String | Sort::Any, _) => Role::Definition,
            (_, Op::FunctionEnd) => Role::FunctionEnd,
            (_, Op::SelectionMerge | Op::LoopMerge) => Role::Merge,
            (_, Op::Capability | Op::ConditionalCapabilityINTEL | Op::Extension | Op::ConditionalExtensionINTEL)
            | (_, Op::EntryPoint | Op::ConditionalEntryPointINTEL | Op::ExecutionMode | Op::ExecutionModeId)
            | (_, Op::MemoryModel | Op::TypeForwardPointer) => Role::Declaration,
            _ if entry.is(OpSet::ANNOTATIONS) => Role::Annotation,
            _ if entry.is(OpSet::TERMINATORS) => Role::Terminator,
            _ => Role::None,
        };
        Self {
            role,
            flags: if entry.is(OpSet::CONSTANTS) { Flags::CONSTANT } else { Flags(0) },
            computed: Traits(if entry.is(OpSet::POINTER_MAKERS) { 0 } else { u32::MAX }),
            result: entry.leading,
            first_argument: if is_extended { 5 } else { 1 + entry.leading },
        }
    }
}
