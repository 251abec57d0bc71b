//! Sorting whose algorithm is compiled once.
//!
//! The standard library makes a new copy of its sort for each closure, and of its B-tree for each type
//! of key. Each copy is thousands of lines for LLVM, which users compile in their first build. So in
//! drift's crates, code that is not hot sorts here, and uses a hash map where it can.

use std::cmp::Ordering;

/// As the slice's method of this name: it is stable.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let sources = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b]));
    arrange(sources, &mut |a, b| items.swap(a, b));
}

/// The same, by a key.
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// The same, in the items' own order.
pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

/// Each item once, ascending.
pub fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    sort(&mut items);
    items.dedup();
    items
}

/// The entries of a map, by ascending key.
pub fn by_key<K: Ord, V>(map: impl IntoIterator<Item = (K, V)>) -> Vec<(K, V)> {
    let mut entries = Vec::from_iter(map);
    sort_by(&mut entries, |a, b| a.0.cmp(&b.0));
    entries
}

fn sorted_places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..len);
    places.sort_by(|&a, &b| compare(a, b));
    places
}

/// Brings the item at `sources[place]` to each place, one cycle at a time.
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_order_is_the_standard_librarys() {
        let mut dice = fastrand::Rng::with_seed(1);
        for len in 0..200 {
            let mut ours = Vec::from_iter((0..len).map(|place| (dice.u8(..20), place)));
            let keys = Vec::from_iter(ours.iter().map(|&(key, _)| key));
            assert!(super::distinct(&keys).into_iter().eq(BTreeSet::from_iter(&keys)));

            let mut theirs = ours.clone();
            theirs.sort_by_key(|&(key, _)| key);
            super::sort_by_key(&mut ours, |&(key, _)| key);
            assert_eq!(ours, theirs);
        }
    }
}
