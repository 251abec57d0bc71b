//! The tree of nodes, whatever they hold. Nothing here recurses, so it may be of any depth.

use super::node::{Node, Transform};
use crate::check;
use crate::error::Error;
use drift_types::glam::Affine3A;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Debug)]
pub(super) struct Entry<T> {
    pub node: Node,
    pub parent: Option<u32>,
    /// Its place among its parent's children.
    place: usize,
    pub children: Vec<u32>,
    pub transform: Transform,
    pub is_visible: bool,
    /// These two are as of the last [`Graph::refresh`].
    pub world: Affine3A,
    pub is_shown: bool,
    /// Whether it and all below it must be worked out again.
    is_stale: bool,
    pub value: T,
}

#[derive(Debug)]
pub(super) struct Graph<T> {
    entries: Vec<Option<Entry<T>>>,
    free: Vec<u32>,
    stale: Vec<u32>,
}

impl<T> Graph<T> {
    pub fn new() -> Self {
        Self { entries: Vec::new(), free: Vec::new(), stale: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.entries.len() - self.free.len()
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry<T>> {
        self.entries.iter().flatten()
    }

    pub fn get(&self, index: u32) -> Option<&Entry<T>> {
        self.entries.get(index as usize)?.as_ref()
    }

    pub fn contains(&self, node: Node) -> bool {
        self.get(node.index).is_some_and(|entry| entry.node == node)
    }

    /// The index of a node that a user has given as `what`.
    pub fn find(&self, what: impl std::fmt::Display, node: Node) -> Result<u32, Error> {
        let cause = "is not in this scene: it has been removed, or is another's";
        check::that(self.contains(node), what, cause).map(|()| node.index)
    }

    pub fn find_parent(&self, parent: Option<Node>) -> Result<Option<u32>, Error> {
        parent.map(|parent| self.find("parent", parent)).transpose()
    }

    /// `from` and the nodes above it, upwards.
    pub fn lineage(&self, from: Option<u32>) -> impl Iterator<Item = u32> {
        std::iter::successors(from, |&index| self[index].parent)
    }

    /// A node and all below it, each after its parent.
    pub fn subtree(&self, root: u32) -> Vec<u32> {
        let (mut all, mut done) = (vec![root], 0);
        while let Some(&index) = all.get(done) {
            all.extend(&self[index].children);
            done += 1;
        }
        all
    }

    /// From a node's space to that of `ancestor`, or of the world, as its transforms are now.
    pub fn transform_below(&self, ancestor: Option<u32>, index: u32) -> Affine3A {
        let between = self.lineage(self[index].parent).take_while(|&at| Some(at) != ancestor);
        between
            .fold(self[index].transform.matrix(), |below, at| self[at].transform.matrix() * below)
    }

    pub fn insert(&mut self, parent: Option<u32>, value: T) -> Node {
        static SERIALS: AtomicU64 = AtomicU64::new(0);

        let index = self.free.pop().unwrap_or_else(|| {
            self.entries.push(None);
            self.entries.len() as u32 - 1
        });
        let node = Node { serial: SERIALS.fetch_add(1, Ordering::Relaxed), index };
        self.entries[index as usize] = Some(Entry {
            node,
            parent: None,
            place: 0,
            children: Vec::new(),
            transform: Transform::IDENTITY,
            is_visible: true,
            world: Affine3A::IDENTITY,
            is_shown: false,
            is_stale: false,
            value,
        });
        self.attach(index, parent);
        node
    }

    /// Takes out a node and all below it.
    pub fn remove(&mut self, root: u32) {
        self.attach(root, None);
        for index in self.subtree(root) {
            self.entries[index as usize] = None;
            self.free.push(index);
        }
    }

    /// Gives a node another parent, which must not be below it.
    pub fn attach(&mut self, index: u32, parent: Option<u32>) {
        if let Some(old) = std::mem::replace(&mut self[index].parent, parent) {
            let place = self[index].place;
            self[old].children.swap_remove(place);
            if let Some(&sibling) = self[old].children.get(place) {
                self[sibling].place = place;
            }
        }
        if let Some(parent) = parent {
            self[index].place = self[parent].children.len();
            self[parent].children.push(index);
        }
        self.touch(index);
    }

    /// Has the next [`Self::refresh`] work out a node and all below it.
    pub fn touch(&mut self, index: u32) {
        if !std::mem::replace(&mut self[index].is_stale, true) {
            self.stale.push(index);
        }
    }

    /// Brings the changed subtrees up to date, and returns their nodes, each after its parent.
    pub fn refresh(&mut self) -> Vec<u32> {
        let (mut refreshed, mut open) = (Vec::new(), Vec::new());
        for index in std::mem::take(&mut self.stale) {
            if !self.get(index).is_some_and(|entry| entry.is_stale) {
                continue;
            }
            open.extend(self.lineage(Some(index)).filter(|&at| self[at].is_stale).last());
            while let Some(index) = open.pop() {
                let parent = self[index].parent.map(|at| (self[at].world, self[at].is_shown));
                let (above, is_shown) = parent.unwrap_or((Affine3A::IDENTITY, true));
                let entry = &mut self[index];
                entry.world = above * entry.transform.matrix();
                // Finite scales can still multiply to more than a float holds.
                entry.is_shown = is_shown && entry.is_visible && entry.world.is_finite();
                entry.is_stale = false;
                open.extend(&entry.children);
                refreshed.push(index);
            }
        }
        refreshed
    }
}

const LIVE: &str = "the scene keeps no index of a node that is gone";

impl<T> Index<u32> for Graph<T> {
    type Output = Entry<T>;

    fn index(&self, index: u32) -> &Entry<T> {
        self.get(index).expect(LIVE)
    }
}

impl<T> IndexMut<u32> for Graph<T> {
    fn index_mut(&mut self, index: u32) -> &mut Entry<T> {
        self.entries[index as usize].as_mut().expect(LIVE)
    }
}
