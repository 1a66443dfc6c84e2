//! Depth-first search, to find cycles and to order nodes.

use alloc::vec::Vec;

use super::graph::{Graph, Node};

const UNSEEN: u32 = u32::MAX;
const OPEN: u32 = u32::MAX - 1;

#[derive(Default)]
pub struct DepthFirst {
    /// By node: its place in `postorder`.
    places: Vec<u32>,
    postorder: Vec<Node>,
    /// The open nodes, each with the number of its edges that have been followed.
    stack: Vec<(Node, u32)>,
}

impl DepthFirst {
    /// Searches from each root in turn, unless an earlier one reaches it.
    pub fn run(&mut self, graph: &Graph, roots: impl IntoIterator<Item = Node>) {
        self.places.clear();
        self.places.resize(graph.node_count(), UNSEEN);
        self.postorder.clear();
        for root in roots {
            self.open(root);
            while let Some((node, followed)) = self.stack.last_mut() {
                if let Some(&next) = graph.edges(*node).get(*followed as usize) {
                    *followed += 1;
                    self.open(next);
                } else {
                    self.places[*node as usize] = self.postorder.len() as u32;
                    self.postorder.push(*node);
                    self.stack.pop();
                }
            }
        }
    }

    #[inline]
    fn open(&mut self, node: Node) {
        if let Some(place @ &mut UNSEEN) = self.places.get_mut(node as usize) {
            *place = OPEN;
            self.stack.push((node, 0));
        }
    }

    /// Whether an edge of the graph leads back to a node on the path that the search took to it.
    #[inline]
    pub fn retreats(&self, from: Node, to: Node) -> bool {
        let place = |node: Node| self.places.get(node as usize).copied().unwrap_or(UNSEEN);
        place(from) != UNSEEN && place(from) <= place(to)
    }

    /// The nodes that were reached. Each comes before those that it leads to, but for edges that retreat.
    pub fn reverse_postorder(&self) -> impl Iterator<Item = Node> {
        self.postorder.iter().rev().copied()
    }
}
