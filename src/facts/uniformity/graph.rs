//! A graph of dependences, and the search from its sources.
//!
//! Calls are told apart as by Horwitz, Reps and Binkley, "Interprocedural Slicing Using Dependence Graphs" (1990): what
//! has entered a function from one call does not return to another. The call's own edges, from its arguments to its
//! results, carry that.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::sources::Groups;
use crate::module::Offset;

#[derive(Clone, Copy, PartialEq)]
pub struct Vertex(pub u32);

/// What an edge passes through.
#[derive(Clone, Copy, PartialEq)]
pub enum StepKind {
    /// An operand, or the flow from one block to the next. It is left out of explanations.
    Plain,
    Source,
    Store,
    /// A store that any function may read.
    GlobalStore,
    Branch,
    /// Into a function, by an argument or by who calls it.
    Call,
    /// Out of a function, by its result or a pointer.
    Return,
}

/// An instruction on the way from a source of divergence.
#[derive(Clone, Copy)]
pub struct Step {
    pub kind: StepKind,
    pub at: Offset,
}

#[derive(Clone, Copy)]
struct Edge {
    to: Vertex,
    step: Step,
    /// The edge that left the same vertex before.
    earlier: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Links {
    last_edge: Option<u32>,
    /// The groups within which it cannot differ.
    guaranteed: Groups,
}

/// A step that the search has taken. Links are places among these.
#[derive(Clone, Copy)]
struct Taken {
    step: Step,
    previous: Option<u32>,
    source: Offset,
}

/// How the search has come to a vertex.
#[derive(Clone, Copy)]
struct Arrival {
    taken: u32,
    /// Whether it holds only for some calls of the vertex's function.
    is_inherited: bool,
}

#[derive(Default)]
pub struct Dependences {
    vertices: Vec<Links>,
    edges: Vec<Edge>,
    sources: Vec<(Vertex, Groups, Offset)>,
    arrivals: Vec<Option<Arrival>>,
    taken: Vec<Taken>,
    queue: VecDeque<(Vertex, Arrival)>,
}

/// Why something may differ.
#[derive(Clone, Copy)]
pub struct Divergence<'a> {
    taken: &'a [Taken],
    last: u32,
}

impl Dependences {
    pub fn reset(&mut self, vertex_count: usize) {
        self.vertices.clear();
        self.vertices.resize(vertex_count, Links::default());
        self.edges.clear();
        self.sources.clear();
    }

    pub fn link(&mut self, from: Vertex, to: Vertex) {
        self.link_by(from, to, StepKind::Plain, Offset::NONE);
    }

    pub fn link_by(&mut self, from: Vertex, to: Vertex, kind: StepKind, at: Offset) {
        // Vertex 0 stands for every undefined id.
        if from != to && to != Vertex(0) {
            let earlier = self.vertices[from.0 as usize].last_edge.replace(self.edges.len() as u32);
            self.edges.push(Edge { to, step: Step { kind, at }, earlier });
        }
    }

    pub fn add_source(&mut self, vertex: Vertex, groups: Groups, at: Offset) {
        self.sources.extend((!groups.is_empty() && vertex != Vertex(0)).then_some((vertex, groups, at)));
    }

    pub fn guarantee(&mut self, vertex: Vertex, groups: Groups) {
        self.vertices[vertex.0 as usize].guaranteed = groups;
    }

    /// Finds all that may differ within `group`. Breadth first, for short explanations.
    pub fn search(&mut self, group: Groups) {
        self.arrivals.clear();
        self.arrivals.resize(self.vertices.len(), None);
        self.taken.clear();
        for place in 0..self.sources.len() {
            let (vertex, groups, at) = self.sources[place];
            if groups.intersects(group) {
                self.arrive(vertex, Step { kind: StepKind::Source, at }, None, group);
            }
        }
        while let Some((vertex, arrival)) = self.queue.pop_front() {
            let mut next = self.vertices[vertex.0 as usize].last_edge;
            while let Some(Edge { to, step, earlier }) = next.map(|edge| self.edges[edge as usize]) {
                if !(arrival.is_inherited && step.kind == StepKind::Return) {
                    self.arrive(to, step, Some(arrival), group);
                }
                next = earlier;
            }
        }
    }

    fn arrive(&mut self, vertex: Vertex, step: Step, from: Option<Arrival>, group: Groups) {
        let is_inherited = match step.kind {
            StepKind::Call => true,
            StepKind::GlobalStore => false,
            _ => from.is_some_and(|from| from.is_inherited),
        };
        let known = &mut self.arrivals[vertex.0 as usize];
        let is_news = known.is_none_or(|known| known.is_inherited && !is_inherited);
        if !is_news || self.vertices[vertex.0 as usize].guaranteed.intersects(group) {
            return;
        }
        let previous = from.map(|from| from.taken);
        let taken = previous.filter(|_| step.kind == StepKind::Plain).unwrap_or_else(|| {
            let source = previous.map_or(step.at, |previous| self.taken[previous as usize].source);
            self.taken.push(Taken { step, previous, source });
            self.taken.len() as u32 - 1
        });
        self.queue.push_back((vertex, *known.insert(Arrival { taken, is_inherited })));
    }

    /// By the latest search.
    pub fn divergence(&self, vertex: Vertex) -> Option<Divergence<'_>> {
        let arrival = (*self.arrivals.get(vertex.0 as usize)?)?;
        Some(Divergence { taken: &self.taken, last: arrival.taken })
    }
}

impl Divergence<'_> {
    /// The variable or instruction where it starts.
    pub fn source(self) -> Offset {
        self.taken[self.last as usize].source
    }

    /// From the last step back to the one after the source.
    pub fn steps(self) -> impl Iterator<Item = Step> + Clone {
        let places = core::iter::successors(Some(self.last), move |&place| self.taken[place as usize].previous);
        places.map(move |place| self.taken[place as usize].step).filter(|step| step.kind != StepKind::Source)
    }
}
