//! Content hashes, and a map that computes each value once across threads.

use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// A hash that is wide enough to stand for its input.
pub type Digest = u128;

/// The digest of anything hashable. It is stable for one executable, which is as long as a
/// cache lives.
pub fn digest(value: &(impl Hash + ?Sized)) -> Digest {
    /// xxh3 is much faster on one slice than on many small writes.
    struct Bytes(Vec<u8>);

    impl Hasher for Bytes {
        fn write(&mut self, bytes: &[u8]) {
            self.0.extend_from_slice(bytes);
        }

        fn finish(&self) -> u64 {
            xxhash_rust::xxh3::xxh3_64(&self.0)
        }
    }

    let mut bytes = Bytes(Vec::with_capacity(256));
    value.hash(&mut bytes);
    xxhash_rust::xxh3::xxh3_128(&bytes.0)
}

/// Locks a mutex whose data is whole at every point where a panic can happen.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

const SHARDS: usize = 64;

/// Remembers the results of a pure function.
pub struct Memo<K, V>(Box<[Mutex<FxHashMap<K, V>>]>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self((0..SHARDS).map(|_| Mutex::default()).collect())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// The value for `key`. No lock is held while `make` runs, so it may use the memo. Two
    /// threads may both make a value; both then get the first.
    pub fn get_or(&self, key: K, make: impl FnOnce() -> V) -> V {
        // The map itself uses the lowest and the highest bits.
        let shard = &self.0[(FxBuildHasher.hash_one(&key) >> 32) as usize % SHARDS];
        if let Some(value) = lock(shard).get(&key) {
            return value.clone();
        }
        let value = make();
        lock(shard).entry(key).or_insert(value).clone()
    }

    /// Forgets everything, which costs only time.
    pub fn clear(&self) {
        self.0.iter().for_each(|shard| lock(shard).clear());
    }
}
