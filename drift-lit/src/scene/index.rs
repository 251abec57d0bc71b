//! Finds the nodes that a ray may meet. It catches up with the scene only when it is searched, so a
//! program that never picks pays nothing for it.

use super::bounds::Bounds;
use super::bvh::Bvh;

/// The tree is built again when its boxes have grown this many times in area.
const MOST_GROWTH: f64 = 2.0;
/// The same when this many nodes, and this share of them, are outside it.
const MOST_LOOSE: usize = 32;
const LOOSE_SHARE: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    leaf: Option<u32>,
    is_loose: bool,
    has_changed: bool,
}

#[derive(Debug, Default)]
pub(super) struct Index {
    tree: Bvh,
    built_area: f64,
    /// By the node's index. A node that takes the place of a removed one takes its leaf too.
    entries: Vec<Entry>,
    changed: Vec<u32>,
    /// The nodes that are newer than the tree.
    loose: Vec<u32>,
}

impl Index {
    /// Notes that a node's box has come, changed or gone.
    pub fn touch(&mut self, node: u32) {
        if self.entries.len() <= node as usize {
            self.entries.resize(node as usize + 1, Entry::default());
        }
        if !std::mem::replace(&mut self.entries[node as usize].has_changed, true) {
            self.changed.push(node);
        }
    }

    /// `bounds_of` gives a node's box, which is empty if it has none.
    pub fn catch_up(&mut self, bounds_of: impl Fn(u32) -> Bounds) {
        let mut moved = Vec::new();
        for node in self.changed.drain(..) {
            let entry = &mut self.entries[node as usize];
            entry.has_changed = false;
            match entry.leaf {
                Some(leaf) => moved.push((leaf as usize, bounds_of(node))),
                None if !std::mem::replace(&mut entry.is_loose, true) => self.loose.push(node),
                None => {}
            }
        }
        if !moved.is_empty() {
            self.tree.change(moved.into_iter());
        }
        if self.loose.len() > MOST_LOOSE.max(self.tree.items().len() / LOOSE_SHARE)
            || self.tree.area() > self.built_area * MOST_GROWTH
        {
            let nodes = self.tree.items().iter().chain(&self.loose).map(|&at| (at, bounds_of(at)));
            self.tree = Bvh::new(nodes.filter(|(_, bounds)| !bounds.is_empty()));
            self.built_area = self.tree.area();
            self.loose.clear();
            self.entries.fill(Entry::default());
            for (leaf, &node) in (0..).zip(self.tree.items()) {
                self.entries[node as usize].leaf = Some(leaf);
            }
        }
    }

    /// Calls `visit` with each node whose box may pass `test`.
    pub fn search(&self, test: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(u32)) {
        self.tree.search(test, &mut visit);
        self.loose.iter().copied().for_each(visit);
    }
}
