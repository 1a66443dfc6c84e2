//! What the checks keep from one instruction to the next. Each list is empty until a check needs it.

use alloc::vec::Vec;

use crate::facts::flow::Node;
use crate::facts::source_text::SourceTexts;
use crate::grammar::{Category, Entry};
use crate::module::{BlockIndex, Id, Offset};
use crate::rules::layout::placement::Layout;

#[derive(Default)]
pub struct Scratch {
    pub layout: Layout,
    /// The operands of the current instruction that have rules of their own.
    pub nested: Vec<Nested>,
    /// Room to sort the operands of one instruction: each value with its place.
    pub sorted: Vec<(u64, usize)>,
    /// How many parameters of the current function have been seen.
    pub parameters: usize,
    pub phis: Phis,
    pub graphs: Graphs,
    /// The instruction after the latest OpSource or OpSourceContinued.
    pub source_end: Offset,
    pub sources: SourceTexts,
    /// The DebugFunction and the OpFunction of each DebugFunctionDefinition.
    pub definitions: Vec<(Id, Offset)>,
    /// The entry points, sorted for the search for reflected kernels, each with the words that its name takes.
    pub kernels: Vec<(Offset, usize)>,
    /// By type: the last type whose decorations it was found to have.
    pub decorated_like: Vec<Option<Id>>,
    /// Each OpGraphEndARM.
    pub graph_ends: Vec<Offset>,
    /// By block: whether an OpSaveMemoryINTEL dominates it, if that is known.
    pub saved: Vec<Option<bool>>,
    /// The functions still to search for tangled instructions, each with the instruction that calls it back.
    pub callbacks: Vec<(Id, Offset)>,
    /// The OpSetMeshOutputsEXT that makes the most vertices.
    pub most_vertices: Option<Offset>,
    /// Whether the sizes of the workgroups have been checked for a cooperative matrix.
    pub has_workgroup_matrix: bool,
    /// By definition: whether the shape of a tensor has a size of 0, if that is known. Many types may share a long one.
    pub empty_shapes: Vec<Option<bool>>,
}

#[derive(Clone, Copy)]
pub enum Nested {
    /// The operand at `place` has a role.
    Role { role: u8, place: usize, is_id: bool },
    /// An enumerant or an embedded instruction has rows. Its operands start at `next`.
    Entry { entry: &'static Entry, category: Category, next: usize },
}

#[derive(Default)]
pub struct Phis {
    /// By node: the latest OpPhi that named it as a parent.
    pub named_by: Vec<Offset>,
    /// The predecessors of `block`, sorted and without repeats.
    pub parents: Vec<Node>,
    pub block: BlockIndex,
}

#[derive(Default)]
pub struct Graphs {
    pub uses: Vec<PortUse>,
    /// Each GraphConstantID, with its instruction.
    pub constants: Vec<(u32, Offset)>,
    pub entry_points: Vec<Offset>,
}

/// An instruction that reads an input or sets an output of a graph. A whole port sorts before its elements.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct PortUse {
    pub graph: Offset,
    /// Counts the inputs and then the outputs.
    pub port: usize,
    pub element: Option<u64>,
    pub offset: Offset,
}

impl Scratch {
    pub fn reset(&mut self) {
        self.layout = Layout::default();
        self.parameters = 0;
        self.source_end = Offset::NONE;
        self.most_vertices = None;
        self.has_workgroup_matrix = false;
        self.phis.block = BlockIndex::default();
        self.phis.named_by.clear();
        self.graphs.uses.clear();
        self.graphs.constants.clear();
        self.graphs.entry_points.clear();
        self.sources.clear();
        self.definitions.clear();
        self.kernels.clear();
        self.decorated_like.clear();
        self.graph_ends.clear();
        self.saved.clear();
        self.callbacks.clear();
        self.empty_shapes.clear();
    }
}
