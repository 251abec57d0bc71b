//! Waiting for a set of pipelines.

use crate::deferred::Work;
use crate::schedule::{Job, Priority};
use crate::shared::Shared;
use drift_types::order;
use std::collections::HashSet;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use web_time::Instant;

/// Pipelines that have been queued. They compile whether or not this is kept.
///
/// It is a future that works on any executor. With no workers, polling or waiting is what compiles.
#[derive(Clone)]
pub struct Warmup {
    shared: Arc<Shared>,
    jobs: Vec<Arc<Job<Work>>>,
}

/// How far a [`Warmup`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Pipelines that compiled.
    pub compiled: usize,
    /// Pipelines that did not.
    pub failed: usize,
    /// All of the pipelines.
    pub total: usize,
}

impl Progress {
    /// Whether every pipeline has compiled or failed.
    pub fn is_finished(&self) -> bool {
        self.compiled + self.failed == self.total
    }

    /// The finished share, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        if self.is_finished() {
            1.0
        } else {
            (self.compiled + self.failed) as f32 / self.total as f32
        }
    }
}

impl Warmup {
    pub(crate) fn of(shared: &Arc<Shared>, mut jobs: Vec<Arc<Job<Work>>>) -> Self {
        order::sort_by_key(&mut jobs, Arc::as_ptr);
        jobs.dedup_by_key(|job| Arc::as_ptr(job));
        Self { shared: shared.clone(), jobs }
    }

    pub(crate) fn queue<'a>(
        shared: &Arc<Shared>,
        jobs: impl IntoIterator<Item = (&'a Arc<Job<Work>>, Priority)>,
    ) -> Self {
        // Sorted, or an idle worker would start on a variant before the next stand-in is queued.
        let mut jobs = Vec::from_iter(jobs);
        order::sort_by_key(&mut jobs, |&(_, priority)| priority as u8);
        let mut seen = HashSet::new();
        jobs.retain(|(job, _)| seen.insert(Arc::as_ptr(job)));
        for batch in jobs.chunk_by(|a, b| a.1 == b.1) {
            for &(job, priority) in in_lanes(batch, shared.workers.count()) {
                shared.scheduler.request(job, priority);
            }
        }
        Self::of(shared, jobs.into_iter().map(|(job, _)| job.clone()).collect())
    }

    /// How far it has come.
    pub fn progress(&self) -> Progress {
        Progress {
            compiled: self.jobs.iter().filter(|job| job.ready().is_some()).count(),
            failed: self.jobs.iter().filter(|job| job.error().is_some()).count(),
            total: self.jobs.len(),
        }
    }

    /// Blocks until every pipeline has compiled or failed.
    ///
    /// A page cannot block. So there this has the browser compile them all before its next frame,
    /// and can return before the verdicts are in. Await the warm-up instead.
    pub fn wait(&self) -> Progress {
        self.wait_until(None)
    }

    /// As [`Self::wait`], but gives up after `timeout`. With no workers, it always starts one
    /// compile, and overruns by the last that it starts.
    pub fn wait_timeout(&self, timeout: Duration) -> Progress {
        self.wait_until(Instant::now().checked_add(timeout))
    }

    fn wait_until(&self, deadline: Option<Instant>) -> Progress {
        let scheduler = &self.shared.scheduler;
        let compiles_here = self.shared.workers.count() == 0;
        // Even with no time, one compile starts, or a loop over this would never end.
        let mut is_first = true;
        let mut has_time =
            || std::mem::take(&mut is_first) || deadline.is_none_or(|end| Instant::now() < end);
        for job in &self.jobs {
            let unmade = || !job.is_finished() && job.unchecked().is_none();
            while compiles_here && unmade() && has_time() && scheduler.run_next() {}
            if !scheduler.wait(job, deadline) {
                break;
            }
        }
        scheduler.poll_checks();
        self.progress()
    }
}

impl Future for Warmup {
    type Output = Progress;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Progress> {
        let scheduler = &self.shared.scheduler;
        // Before looking, so that a job which finishes in between still wakes the task.
        scheduler.watch(context.waker());
        scheduler.poll_checks();
        if !self.progress().is_finished() && self.shared.spend_budget() {
            context.waker().wake_by_ref();
        }
        let progress = self.progress();
        if progress.is_finished() { Poll::Ready(progress) } else { Poll::Pending }
    }
}

impl std::fmt::Debug for Warmup {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Warmup").field(&self.progress()).finish()
    }
}

/// Cuts `jobs` into a run for each worker, and takes from each run in turn.
///
/// Neighbouring keys often have a stage in common, which a driver compiles once if they come one
/// after the other, and once for each if they come at the same time.
fn in_lanes<T>(jobs: &[T], workers: usize) -> impl Iterator<Item = &T> {
    let run = jobs.len().div_ceil(workers.max(1));
    (0..run).flat_map(move |step| jobs[step..].iter().step_by(run))
}

#[cfg(test)]
mod tests {
    #[test]
    fn workers_start_far_apart() {
        let order = |workers| {
            String::from_iter(super::in_lanes(b"abcdefgh", workers).map(|&job| job as char))
        };
        assert_eq!([0, 1, 3, 9].map(order), ["abcdefgh", "abcdefgh", "adgbehcf", "abcdefgh"]);
    }
}
