//! Dominator trees by Lengauer and Tarjan, "A Fast Algorithm for Finding Dominators in a Flowgraph" (1979), in the
//! simple version with path compression. Queries take constant time, from each subtree's interval.

use alloc::vec::Vec;

use super::{Graph, Node};

const NONE: u32 = u32::MAX;

/// A reachable node. Every link is a place in depth-first preorder.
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
    /// Its place in depth-first preorder, or `NONE` if it is unreachable.
    preorder: u32,
    /// Its interval in a preorder of the dominator tree.
    start: u32,
    size: u32,
}

#[derive(Default)]
pub struct Dominators {
    vertices: Vec<Vertex>,
    subtrees: Vec<Subtree>,
}

/// The memory that finding dominators needs, which any number of trees can share.
#[derive(Default)]
pub struct Workspace {
    work: Vec<Work>,
    stack: Vec<(u32, u32)>,
}

impl Dominators {
    /// `predecessors` is the reverse of `successors`. Swap them for post-dominators.
    pub fn compute(&mut self, successors: &Graph, predecessors: &Graph, root: Node, space: &mut Workspace) {
        // Most functions have one block.
        if successors.node_count() == 1 {
            self.vertices.clear();
            self.vertices.push(Vertex { node: 0, dominator: NONE });
            self.subtrees.clear();
            self.subtrees.push(Subtree { preorder: 0, start: 0, size: 1 });
            return;
        }
        self.search(successors, root, space);
        self.find_dominators(predecessors, space);
        self.number_subtrees(space);
    }

    #[inline]
    pub fn is_reachable(&self, node: Node) -> bool {
        self.subtrees.get(node as usize).is_some_and(|subtree| subtree.preorder != NONE)
    }

    /// Whether every path from the root to `below` passes `above`. False if either is unreachable.
    #[inline]
    pub fn dominates(&self, above: Node, below: Node) -> bool {
        match (self.subtrees.get(above as usize), self.subtrees.get(below as usize)) {
            (Some(above), Some(below)) => below.start.wrapping_sub(above.start) < above.size,
            _ => false,
        }
    }

    /// Nothing for the root and for unreachable nodes.
    #[inline]
    pub fn immediate(&self, node: Node) -> Option<Node> {
        let vertex = self.vertices.get(self.subtrees.get(node as usize)?.preorder as usize)?;
        self.vertices.get(vertex.dominator as usize).map(|dominator| dominator.node)
    }

    /// The reachable nodes in depth-first preorder, in which each comes after its dominators.
    pub fn preorder(&self) -> impl DoubleEndedIterator<Item = Node> + ExactSizeIterator {
        self.vertices.iter().map(|vertex| vertex.node)
    }

    fn search(&mut self, graph: &Graph, root: Node, space: &mut Workspace) {
        self.vertices.clear();
        space.work.clear();
        self.subtrees.clear();
        self.subtrees.resize(graph.node_count(), Subtree { preorder: NONE, start: NONE, size: 0 });
        space.stack.clear();
        space.stack.push((root, NONE));
        while let Some((node, parent)) = space.stack.pop() {
            let Some(subtree) = self.subtrees.get_mut(node as usize).filter(|subtree| subtree.preorder == NONE) else {
                continue;
            };
            let own = self.vertices.len() as u32;
            (subtree.preorder, subtree.size) = (own, 1);
            self.vertices.push(Vertex { node, dominator: parent });
            space.work.push(Work { ancestor: parent, semi: own, label: own, bucket: NONE, next: NONE });
            space.stack.extend(graph.edges(node).iter().rev().map(|&next| (next, own)));
        }
    }

    fn find_dominators(&mut self, predecessors: &Graph, space: &mut Workspace) {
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
                let source = self.subtrees[source as usize].preorder;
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
    }

    fn number_subtrees(&mut self, space: &mut Workspace) {
        for vertex in self.vertices.iter().skip(1).rev() {
            let above = self.vertices[vertex.dominator as usize].node;
            self.subtrees[above as usize].size += self.subtrees[vertex.node as usize].size;
        }
        // `next` now holds where the vertex's next child starts.
        for own in 0..self.vertices.len() {
            let Vertex { node, dominator } = self.vertices[own];
            let subtree = &mut self.subtrees[node as usize];
            subtree.start = space.work.get_mut(dominator as usize).map_or(0, |above| {
                above.next += subtree.size;
                above.next - subtree.size
            });
            space.work[own].next = subtree.start + 1;
        }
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
        let (mut graph, mut reversed, mut tree) = (Graph::default(), Graph::default(), Dominators::default());
        for _ in 0..2000 {
            let (nodes, widest) = (1 + below(24), 2 + below(3));
            graph.clear();
            for node in 0..nodes {
                let next = (below(3) != 0).then_some((node + 1) % nodes);
                graph.push((0..below(widest)).map(|_| below(nodes)).chain(next));
            }
            reversed.reverse(&graph);
            tree.compute(&graph, &reversed, 0, &mut Workspace::default());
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
