//! Dominator trees by Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979), in the
//! simple version with path compression. Queries take constant time, from each subtree's interval.
//!
//! Compilers list blocks so that only the back edges of loops lead to earlier ones. Such a graph takes a single pass
//! of Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm" (2001), which is tried first.

use alloc::vec::Vec;

use super::graph::{Graph, Node};

const NONE: u32 = u32::MAX;

/// A reachable node. Every link is a place among the vertices.
#[derive(Clone, Copy)]
struct Vertex {
    node: Node,
    /// The depth-first parent at first.
    dominator: u32,
}

/// What the algorithm keeps of a vertex while it runs.
#[derive(Clone, Copy)]
struct Work {
    /// The depth-first parent, until path compression moves it up.
    ancestor: u32,
    semi: u32,
    label: u32,
    /// The first vertex that has this one as its semidominator, and the next with the same as this one.
    bucket: u32,
    next: u32,
}

#[derive(Clone, Copy)]
struct Subtree {
    /// Its place among the vertices, or `NONE` if it is unreachable.
    vertex: u32,
    /// Its interval in a preorder of the dominator tree.
    start: u32,
    size: u32,
}

#[derive(Default)]
pub struct Dominators {
    vertices: Vec<Vertex>,
    subtrees: Vec<Subtree>,
    /// Whether every node is reachable, and each edge leads to a later node or to a dominator.
    pub is_in_order: bool,
}

/// The memory that finding dominators needs, which any number of trees can share.
#[derive(Default)]
pub struct Workspace {
    predecessors: Graph,
    work: Vec<Work>,
    stack: Vec<(u32, u32)>,
}

impl Dominators {
    /// The root is node 0.
    pub fn compute(&mut self, graph: &Graph, space: &mut Workspace) {
        let is_found = self.find_in_order(graph).is_some();
        self.is_in_order = is_found && self.vertices.len() == graph.node_count();
        if !is_found {
            self.search(graph, space);
            space.predecessors.reverse(graph);
            self.find_dominators(space);
        }
        self.number_subtrees();
    }

    fn reset(&mut self, graph: &Graph) {
        self.vertices.clear();
        self.subtrees.clear();
        self.subtrees.resize(graph.node_count(), Subtree { vertex: NONE, start: NONE, size: 0 });
    }

    /// Gives up on an edge to an earlier node that is no dominator, and when the climbs in the tree grow long.
    fn find_in_order(&mut self, graph: &Graph) -> Option<()> {
        self.reset(graph);
        let (vertices, subtrees) = (&mut self.vertices, &mut self.subtrees[..]);
        let mut climbs = 8 * graph.edge_count();
        let mut climb = |vertices: &[Vertex], vertex: u32| {
            climbs = climbs.checked_sub(1)?;
            Some(vertices.get(vertex as usize)?.dominator)
        };
        for node in 0..subtrees.len() {
            // Until a node is passed, `start` holds the nearest common dominator of the edges to it so far.
            let (own, dominator) = (vertices.len() as u32, subtrees[node].start);
            if dominator == NONE && node != 0 {
                continue;
            }
            vertices.push(Vertex { node: node as Node, dominator });
            (subtrees[node].vertex, subtrees[node].size) = (own, 1);
            for &target in graph.edges(node as Node) {
                let (is_back, target) = (target as usize <= node, subtrees.get_mut(target as usize)?);
                let (mut common, mut other) = (own, if is_back { target.vertex } else { target.start.min(own) });
                while common != other {
                    if common > other {
                        common = climb(vertices, common)?;
                    } else {
                        other = climb(vertices, other).filter(|_| !is_back)?;
                    }
                }
                target.start = common;
            }
        }
        Some(())
    }

    #[inline]
    pub fn is_reachable(&self, node: Node) -> bool {
        self.subtrees.get(node as usize).is_some_and(|subtree| subtree.vertex != NONE)
    }

    /// Whether every path from the root to `below` passes `above`. False if either is unreachable.
    #[inline]
    pub fn dominates(&self, above: Node, below: Node) -> bool {
        match (self.subtrees.get(above as usize), self.subtrees.get(below as usize)) {
            (Some(above), Some(below)) => below.start.wrapping_sub(above.start) < above.size,
            _ => false,
        }
    }

    /// By node: the start and the size of its subtree in a preorder of the tree. An unreachable node has the size 0.
    pub fn intervals(&self) -> impl Iterator<Item = (u32, u32)> {
        self.subtrees.iter().map(|subtree| (subtree.start, subtree.size))
    }

    /// Nothing for the root and for unreachable nodes.
    #[inline]
    pub fn immediate(&self, node: Node) -> Option<Node> {
        let vertex = self.vertices.get(self.subtrees.get(node as usize)?.vertex as usize)?;
        self.vertices.get(vertex.dominator as usize).map(|dominator| dominator.node)
    }

    /// The reachable nodes, each after its dominators.
    pub fn top_down(&self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator {
        self.vertices.iter().map(|vertex| vertex.node)
    }

    /// Lists the vertices in depth-first preorder.
    fn search(&mut self, graph: &Graph, space: &mut Workspace) {
        self.reset(graph);
        space.work.clear();
        space.stack.clear();
        space.stack.push((0, NONE));
        while let Some((node, parent)) = space.stack.pop() {
            let Some(subtree) = self.subtrees.get_mut(node as usize).filter(|subtree| subtree.vertex == NONE) else {
                continue;
            };
            let own = self.vertices.len() as u32;
            (subtree.vertex, subtree.size) = (own, 1);
            self.vertices.push(Vertex { node, dominator: parent });
            space.work.push(Work { ancestor: parent, semi: own, label: own, bucket: NONE, next: NONE });
            space.stack.extend(graph.edges(node).iter().rev().map(|&next| (next, own)));
        }
    }

    fn find_dominators(&mut self, space: &mut Workspace) {
        let predecessors = core::mem::take(&mut space.predecessors);
        for own in (0..self.vertices.len()).rev() {
            let mut waiting = space.work[own].bucket;
            while waiting != NONE {
                let least = space.evaluate(waiting, own as u32);
                let dominator = if space.work[least as usize].semi < own as u32 { least } else { own as u32 };
                self.vertices[waiting as usize].dominator = dominator;
                waiting = space.work[waiting as usize].next;
            }
            if own == 0 {
                break;
            }
            let mut semi = own as u32;
            for &source in predecessors.edges(self.vertices[own].node) {
                let source = self.subtrees[source as usize].vertex;
                if source != NONE {
                    let least = space.evaluate(source, own as u32);
                    semi = semi.min(space.work[least as usize].semi);
                }
            }
            space.work[own].semi = semi;
            space.work[own].next = core::mem::replace(&mut space.work[semi as usize].bucket, own as u32);
        }
        for own in 1..self.vertices.len() {
            let dominator = self.vertices[own].dominator;
            if dominator != space.work[own].semi {
                self.vertices[own].dominator = self.vertices[dominator as usize].dominator;
            }
        }
        space.predecessors = predecessors;
    }

    fn number_subtrees(&mut self) {
        let (vertices, subtrees) = (&self.vertices[..], &mut self.subtrees[..]);
        let links = vertices.iter().skip(1).map(|it| (it.node as usize, vertices[it.dominator as usize].node as usize));
        // At first, each start counts from that of the dominator.
        for (node, above) in links.clone().rev() {
            subtrees[node].start = subtrees[above].size;
            subtrees[above].size += subtrees[node].size;
        }
        subtrees.iter_mut().take(1).for_each(|root| root.start = 0);
        links.for_each(|(node, above)| subtrees[node].start += subtrees[above].start);
    }
}

impl Workspace {
    /// The vertex of least semidominator on the path up from `vertex` through the vertices after `current`.
    fn evaluate(&mut self, vertex: u32, current: u32) -> u32 {
        let mut top = vertex;
        while top > current && self.work[top as usize].ancestor > current {
            let above = self.work[top as usize].ancestor;
            self.stack.push((top, above));
            top = above;
        }
        while let Some((below, above)) = self.stack.pop() {
            let (above, label) = (self.work[above as usize], self.work[below as usize].label);
            if self.work[above.label as usize].semi < self.work[label as usize].semi {
                self.work[below as usize].label = above.label;
            }
            self.work[below as usize].ancestor = above.ancestor;
        }
        self.work[vertex as usize].label
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The nodes that node 0 reaches without passing `avoided`.
    fn reached(graph: &Graph, avoided: Option<Node>) -> Vec<bool> {
        let (mut seen, mut stack) = (alloc::vec![false; graph.node_count()], alloc::vec![0]);
        while let Some(node) = stack.pop() {
            if Some(node) != avoided && !core::mem::replace(&mut seen[node as usize], true) {
                stack.extend(graph.edges(node));
            }
        }
        seen
    }

    #[test]
    fn match_the_definition_on_random_graphs() {
        let mut state = 0x9E37_79B9_7F4A_7C15_u64;
        let mut below = |bound: u32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) as u32 % bound
        };
        let (mut graph, mut tree) = (Graph::default(), Dominators::default());
        for _ in 0..2000 {
            let (nodes, widest, is_mostly_forward) = (1 + below(24), 2 + below(3), below(2) == 0);
            graph.clear();
            for node in 0..nodes {
                let next = (below(3) != 0).then_some((node + 1) % nodes);
                let first = if is_mostly_forward && below(8) != 0 { node } else { 0 };
                graph.push((0..below(widest)).map(|_| first + below(nodes - first)).chain(next));
            }
            tree.compute(&graph, &mut Workspace::default());
            let reachable = reached(&graph, None);
            for above in 0..nodes {
                assert_eq!(tree.is_reachable(above), reachable[above as usize]);
                let without = reached(&graph, Some(above));
                for node in 0..nodes {
                    let dominates = reachable[node as usize] && !without[node as usize];
                    assert_eq!(tree.dominates(above, node), dominates);
                    let through_parent = tree.immediate(node).is_some_and(|parent| tree.dominates(above, parent));
                    assert_eq!(through_parent, dominates && above != node);
                }
            }
        }
    }
}
