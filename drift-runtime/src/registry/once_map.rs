//! A map from keys that only grows, so that reading it takes no lock.

use crate::lock::lock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

const FIRST_LEVEL_BITS: usize = 4;
const LEVELS: usize = 26;

type Slot<V> = OnceLock<(u128, Arc<V>)>;

/// An open-addressed table, never more than half full. To grow, it is copied into a level twice the
/// size. Earlier levels stay, because readers may be borrowing from them.
pub(crate) struct OnceMap<V> {
    current: AtomicUsize,
    levels: [OnceLock<Box<[Slot<V>]>>; LEVELS],
    /// How many keys there are. Writers hold it.
    len: Mutex<usize>,
}

impl<V> OnceMap<V> {
    pub fn new() -> Self {
        Self { current: AtomicUsize::new(0), levels: Default::default(), len: Mutex::new(0) }
    }

    #[inline]
    pub fn get(&self, key: u128) -> Option<&V> {
        let slots = self.levels[self.current.load(Ordering::Acquire)].get()?;
        let mut index = home(key, slots.len());
        loop {
            let (found, value) = slots[index].get()?;
            if *found == key {
                return Some(value);
            }
            index = (index + 1) & (slots.len() - 1);
        }
    }

    /// Adds `value` unless `key` is there, and returns the value that `key` then has.
    pub fn insert(&self, key: u128, value: V) -> &V {
        let mut len = lock(&self.len);
        if let Some(value) = self.get(key) {
            return value;
        }
        *len += 1;
        let mut level = self.current.load(Ordering::Acquire);
        if *len * 2 > self.level(level).len() {
            level += 1;
            for (key, value) in self.level(level - 1).iter().filter_map(OnceLock::get) {
                place(self.level(level), *key, value.clone());
            }
            self.current.store(level, Ordering::Release);
        }
        place(self.level(level), key, Arc::new(value))
    }

    #[cfg(feature = "hot-reload")]
    pub fn len(&self) -> usize {
        *lock(&self.len)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u128, &V)> {
        let slots = self.level(self.current.load(Ordering::Acquire));
        slots.iter().filter_map(OnceLock::get).map(|(key, value)| (*key, &**value))
    }

    fn level(&self, level: usize) -> &[Slot<V>] {
        let empty = || (0..1usize << (FIRST_LEVEL_BITS + level)).map(|_| Slot::new()).collect();
        self.levels[level].get_or_init(empty)
    }
}

/// Where the search for `key` starts, by Fibonacci hashing. `len` is a power of two.
#[inline]
fn home(key: u128, len: usize) -> usize {
    const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;
    let folded = (key as u64) ^ ((key >> 64) as u64).wrapping_mul(GOLDEN);
    (folded.wrapping_mul(GOLDEN) >> (u64::BITS - len.trailing_zeros())) as usize
}

fn place<V>(slots: &[Slot<V>], key: u128, value: Arc<V>) -> &V {
    let mut index = home(key, slots.len());
    while slots[index].get().is_some() {
        index = (index + 1) & (slots.len() - 1);
    }
    &slots[index].get_or_init(|| (key, value)).1
}

#[cfg(test)]
mod tests {
    use super::OnceMap;

    #[test]
    fn the_first_value_of_each_key_survives_growth_and_races() {
        let map = OnceMap::new();
        let keys = || (0..3000u128).map(|n| n << (n % 100));
        std::thread::scope(|scope| {
            for thread in 0..4 {
                let map = &map;
                scope.spawn(move || {
                    for key in keys() {
                        let kept = map.insert(key, (key, thread));
                        assert_eq!(kept.0, key);
                        assert!(std::ptr::eq(kept, map.get(key).unwrap()));
                    }
                });
            }
        });
        assert_eq!(map.iter().count(), std::collections::HashSet::<u128>::from_iter(keys()).len());
        assert_eq!(map.get(u128::MAX), None);
    }
}
