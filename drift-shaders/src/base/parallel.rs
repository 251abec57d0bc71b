//! Runs a function on each item of a slice, on the session's threads.

use drift_compose::base::lock;
use rayon::prelude::*;
use std::sync::Mutex;

/// The results are in the order of `parts`. If one part unwinds, no more are started.
pub(crate) fn map<'a, T: Sync, U: Send>(
    parts: &'a [T],
    work: impl Fn(&'a T) -> U + Sync,
) -> Vec<U> {
    let results = Vec::from_iter(parts.iter().map(|_| Mutex::new(None)));
    for_each_place(parts.len(), &|at| *lock(&results[at]) = Some(work(&parts[at])));
    results.iter().map(|result| lock(result).take().expect("each part has been done")).collect()
}

/// It is not generic, so that a user's first build compiles rayon's iterators only once.
fn for_each_place(len: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..len).into_par_iter().panic_fuse().for_each(work);
}
