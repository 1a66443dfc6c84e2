//! A directed graph in two flat arrays.

use alloc::vec::Vec;
use core::num::NonZeroU32;

/// A node of a graph, numbered from 0.
pub type Node = u32;

/// An optional node in four bytes, for tables with an entry for each block.
#[derive(Clone, Copy, Default)]
pub struct Link(Option<NonZeroU32>);

impl Link {
    #[inline]
    pub fn get(self) -> Option<Node> {
        self.0.map(|stored| stored.get() - 1)
    }

    /// Takes a node unless it has one, and gives the one that it then has.
    #[inline]
    pub fn keep_first(&mut self, node: Node) -> Node {
        self.0 = self.0.or(NonZeroU32::new(node.wrapping_add(1)));
        self.get().unwrap_or(node)
    }
}

#[derive(Default)]
pub struct Graph {
    /// The edges of node `n` are from `starts[n]` to `starts[n + 1]` in `targets`.
    starts: Vec<u32>,
    targets: Vec<Node>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.starts.clear();
        self.targets.clear();
    }

    /// Adds the next node with the edges that leave it.
    #[inline]
    pub fn push(&mut self, targets: impl IntoIterator<Item = Node>) {
        if self.starts.is_empty() {
            self.starts.push(0);
        }
        targets.into_iter().for_each(|target| self.targets.push(target));
        self.starts.push(self.targets.len() as u32);
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// Where the edges of a node lead, repeats included.
    #[inline]
    pub fn edges(&self, node: Node) -> &[Node] {
        match self.starts.get(node as usize..) {
            Some(&[start, end, ..]) => self.targets.get(start as usize..end as usize).unwrap_or_default(),
            _ => &[],
        }
    }

    /// Becomes `other` with every edge turned round. The edges of each node come out sorted.
    pub fn reverse(&mut self, other: &Self) {
        self.clear();
        self.starts.resize(other.node_count() + 1, 0);
        self.targets.resize(other.targets.len(), 0);
        // Each of these moves from the start of its node's edges to their end, as they are filled in.
        let (ends, targets) = (&mut self.starts[1..], &mut self.targets[..]);
        other.targets.iter().for_each(|&target| ends[target as usize] += 1);
        let mut start = 0;
        ends.iter_mut().for_each(|slot| start += core::mem::replace(slot, start));
        for source in 0..other.node_count() as Node {
            for &target in other.edges(source) {
                targets[ends[target as usize] as usize] = source;
                ends[target as usize] += 1;
            }
        }
    }
}
