//! Runs the long steps of a build on all threads, and tells a listener how far they are.

use super::parallel;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Takes the name of a step, how many of its parts are done, and how many it has.
pub(crate) type Listener = dyn Fn(&str, usize, usize) + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Progress(pub Option<Arc<Listener>>);

impl Progress {
    /// `work` for each of `parts`, in their order.
    pub fn map<'a, T: Sync, U: Send>(
        &self,
        step: &str,
        parts: &'a [T],
        work: impl Fn(&'a T) -> U + Sync,
    ) -> Vec<U> {
        let done = AtomicUsize::new(0);
        // A listener may unwind to cancel the build, and the other parts must then not be done.
        parallel::map(parts, |part| {
            let result = work(part);
            if let Some(listener) = &self.0 {
                listener(step, done.fetch_add(1, Ordering::Relaxed) + 1, parts.len());
            }
            result
        })
    }

    /// The same for long parts, which start in their order, one on each thread.
    #[cfg(feature = "analysis")]
    pub fn map_in_turn<T: Sync, U: Send>(
        &self,
        step: &str,
        parts: &[T],
        work: impl Fn(&T) -> U + Sync,
    ) -> Vec<U> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let take_one = || {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let result = work(parts.get(at)?);
            if let Some(listener) = &self.0 {
                listener(step, done.fetch_add(1, Ordering::Relaxed) + 1, parts.len());
            }
            Some((at, result))
        };
        let by_thread = rayon::broadcast(|_| Vec::from_iter(std::iter::from_fn(take_one)));
        let mut results = Vec::from_iter(by_thread.into_iter().flatten());
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
