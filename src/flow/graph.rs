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
    /// The edges of node `n` end at `ends[n]` in `targets`.
    ends: Vec<u32>,
    targets: Vec<Node>,
}

impl Graph {
    pub fn clear(&mut self) {
        self.ends.clear();
        self.targets.clear();
    }

    /// Adds the next node with the edges that leave it.
    #[inline]
    pub fn push(&mut self, targets: impl IntoIterator<Item = Node>) {
        targets.into_iter().for_each(|target| self.targets.push(target));
        self.ends.push(self.targets.len() as u32);
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// Where the edges of a node lead, repeats included.
    #[inline]
    pub fn edges(&self, node: Node) -> &[Node] {
        let end = |node: u32| self.ends.get(node as usize).map_or(0, |&end| end as usize);
        self.targets.get(end(node.wrapping_sub(1))..end(node)).unwrap_or_default()
    }

    /// Becomes `other` with every edge turned round. The edges of each node come out sorted.
    pub fn reverse(&mut self, other: &Self) {
        self.clear();
        self.ends.resize(other.node_count(), 0);
        self.targets.resize(other.targets.len(), 0);
        other.targets.iter().for_each(|&target| self.ends[target as usize] += 1);
        let mut start = 0;
        self.ends.iter_mut().for_each(|slot| start += core::mem::replace(slot, start));
        for source in 0..other.node_count() as Node {
            for &target in other.edges(source) {
                let next = &mut self.ends[target as usize];
                self.targets[*next as usize] = source;
                *next += 1;
            }
        }
    }
}
