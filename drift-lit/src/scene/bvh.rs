//! A tree of boxes, in which a ray visits few of many items.

use super::bounds::Bounds;
use drift_types::glam::Vec3;

/// Node `n` has the children `2n` and `2n + 1`. The second half of the nodes are the leaves, in order,
/// so the shape of the tree needs no memory.
#[derive(Debug, Default)]
pub(super) struct Bvh {
    boxes: Vec<Bounds>,
    /// The item of each leaf. The leaves past the last are empty.
    items: Vec<u32>,
    /// The sum of the areas of the nodes above the leaves, which grows as moved items spoil the tree.
    area: f64,
}

impl Bvh {
    pub fn new(items: impl Iterator<Item = (u32, Bounds)>) -> Self {
        let mut items = Vec::from_iter(items.map(|(item, bounds)| (bounds.center(), item, bounds)));
        let leaves = items.len().next_power_of_two();
        arrange(&mut items, leaves);
        let mut boxes = vec![Bounds::EMPTY; 2 * leaves];
        boxes[leaves..].iter_mut().zip(&items).for_each(|(leaf, item)| *leaf = item.2);
        let mut tree = Self { boxes, items: items.iter().map(|item| item.1).collect(), area: 0.0 };
        tree.refit_all();
        tree
    }

    /// The items, in the order of their leaves.
    pub fn items(&self) -> &[u32] {
        &self.items
    }

    pub fn area(&self) -> f64 {
        self.area
    }

    /// Gives some leaves new boxes.
    pub fn change(&mut self, changes: impl ExactSizeIterator<Item = (usize, Bounds)>) {
        let leaves = self.boxes.len() / 2;
        let are_few = changes.len() * 16 < leaves;
        for (leaf, bounds) in changes {
            self.boxes[leaves + leaf] = bounds;
            let mut node = if are_few { (leaves + leaf) / 2 } else { 0 };
            while node > 0 {
                self.area -= f64::from(self.boxes[node].area());
                self.refit(node);
                node /= 2;
            }
        }
        if !are_few {
            self.refit_all();
        }
    }

    /// Calls `visit` with each item whose box, and each box above it, passes `test`.
    pub fn search(&self, test: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(u32)) {
        let (leaves, mut node) = (self.boxes.len() / 2, 1);
        if leaves == 0 {
            return;
        }
        loop {
            match test(&self.boxes[node]) {
                true if node < leaves => {
                    node *= 2;
                    continue;
                }
                true => visit(self.items[node - leaves]),
                false => {}
            }
            // Up past each second child, and on to the next sibling.
            node = (node + 1) >> (node + 1).trailing_zeros();
            if node == 1 {
                return;
            }
        }
    }

    fn refit_all(&mut self) {
        self.area = 0.0;
        (1..self.boxes.len() / 2).rev().for_each(|node| self.refit(node));
    }

    fn refit(&mut self, node: usize) {
        self.boxes[node] = self.boxes[2 * node].union(self.boxes[2 * node + 1]);
        self.area += f64::from(self.boxes[node].area());
    }
}

/// Orders the items of a subtree that has room for `leaves`, so that each half is close together.
fn arrange(items: &mut [(Vec3, u32, Bounds)], leaves: usize) {
    let half = leaves / 2;
    if items.len() > 2 {
        if items.len() > half {
            let spread = Bounds::from_iter(items.iter().map(|item| item.0));
            let axis = (spread.max - spread.min).max_position();
            items.select_nth_unstable_by(half, |a, b| a.0[axis].total_cmp(&b.0[axis]));
        }
        let (first, second) = items.split_at_mut(half.min(items.len()));
        arrange(first, half);
        arrange(second, half);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_finds_what_testing_each_box_does() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut place = || {
            let center = Vec3::from_array([(); 3].map(|()| random.f32() * 10.0));
            Bounds::around(center, Vec3::splat(random.f32()))
        };
        for count in [0, 1, 2, 3, 64, 65, 300] {
            let mut boxes = Vec::from_iter((0..count).map(|_| place()));
            let mut tree = Bvh::new((0..).zip(boxes.iter().copied()));
            for moved in [0, count / 50, count] {
                let changes = Vec::from_iter((0..moved).map(|leaf| (leaf, place())));
                changes.iter().for_each(|&(leaf, to)| boxes[tree.items()[leaf] as usize] = to);
                tree.change(changes.into_iter());

                let probe = place().grown(2.0);
                let meets =
                    |b: &Bounds| b.min.cmple(probe.max).all() && b.max.cmpge(probe.min).all();
                let mut found = Vec::new();
                tree.search(meets, |item| found.push(item as usize));
                found.sort_unstable();
                assert_eq!(found, Vec::from_iter((0..count).filter(|&at| meets(&boxes[at]))));
            }
        }
    }
}
