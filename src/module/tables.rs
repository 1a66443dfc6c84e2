//! What one pass over a module gathers.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::OnceCell;
use core::ops::Range;

use super::decoration_table::DecorationTable;
use super::id_table::IdTable;
use super::ids::{BlockIndex, FunctionIndex, Id, Offset};
use super::renumber::Renumbered;
use super::traits::Traits;
use crate::grammar::{AddressingModel, Capabilities, Extensions, MemoryModel, Version};

/// What is known of a module after one pass. The memory is kept from one module to the next.
#[derive(Default)]
pub struct Tables {
    pub version: Version,
    pub bound: u32,
    /// The declared capabilities and all that they imply.
    pub capabilities: Capabilities,
    pub extensions: Extensions,
    /// The first OpMemoryModel.
    pub models: Option<(AddressingModel, MemoryModel)>,
    /// Whether some result id is 0, defined twice or out of bounds.
    pub has_bad_result: bool,
    /// False only if no two types have the same opcode and operands, but for pointers, arrays and structs.
    pub may_repeat_type: bool,
    /// Whether some type points to an array or a struct in Function storage.
    pub has_local_aggregates: bool,
    /// The traits of all values together.
    pub value_traits: Traits,
    /// The same without the results of `pointer_makers`, and with the return types of functions.
    pub computed_traits: Traits,
    pub functions: Vec<Function>,
    /// The blocks of all functions in module order, after one that stands for the module's own scope.
    pub blocks: Vec<Block>,
    /// Every OpFunctionCall within a function, in module order.
    pub calls: Vec<Call>,
    /// The variables outside functions, in module order.
    pub globals: Vec<Id>,
    /// How many variables the functions have.
    pub locals: usize,
    pub entry_points: Vec<Offset>,
    /// Each execution mode with the function that it names, sorted.
    pub(super) modes: Vec<(Id, u32, Offset)>,
    /// The hashes of all those modes together.
    pub(super) mode_hashes: u64,
    pub ids: IdTable,
    /// While the tables are filled, the scope of the next definition.
    pub(super) scope: BlockIndex,
    pub(super) renumbered: Renumbered,
    /// By [`Type::index`].
    pub(super) types: Vec<Id>,
    /// A Bloom filter of the types that must be unique.
    pub(super) type_hashes: [u64; 16],
    pub(super) has_forward_pointers: bool,
    /// The arrays and structs among the types, in order.
    pub(super) aggregates: Vec<Id>,
    pub decorations: DecorationTable,
    pub(super) lookups: MessageLookups,
}

pub struct Function {
    pub id: Id,
    pub offset: Offset,
    /// Where it ends: after its OpFunctionEnd, or else at the next function or the end of the module.
    pub end: Offset,
    /// Its Result Type and its Function Type.
    pub returned: Id,
    pub signature: Id,
    /// Its places among the blocks; empty for a declaration.
    pub blocks: Range<u32>,
    /// Its places among the calls.
    pub calls: Range<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Block {
    /// Its OpLabel.
    pub label: Offset,
    /// Its OpSelectionMerge or OpLoopMerge, if it has one.
    pub merge: Offset,
    /// Its first terminating instruction, if it has one.
    pub terminator: Offset,
}

#[derive(Clone, Copy)]
pub struct Call {
    pub offset: Offset,
    pub caller: FunctionIndex,
    pub callee: Id,
}

/// One bit, which few other modes share.
#[inline]
pub(super) fn mode_hash(mode: u32) -> u64 {
    1 << (mode % 64)
}

/// An OpName.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name {
    pub(super) id: Id,
    pub(super) offset: Offset,
    /// Whether another id has the same.
    pub(super) is_shared: bool,
}

/// Where the names are that no OpName gives.
pub(super) struct SourceNames {
    /// The OpMemberName of each member.
    pub(super) members: BTreeMap<(Id, u32), Offset>,
    /// The debug instruction that describes an id, or a member of it.
    pub(super) descriptions: BTreeMap<(Id, Option<u32>), Offset>,
}

/// What only messages ask for. Each is found for the first that does.
#[derive(Default)]
pub(super) struct MessageLookups {
    /// The OpName of each id, sorted.
    pub(super) names: OnceCell<Vec<Name>>,
    pub(super) source_names: OnceCell<Box<SourceNames>>,
    /// The first OpExtension that the grammar lacks.
    pub(super) unknown_extension: OnceCell<Option<Offset>>,
}
