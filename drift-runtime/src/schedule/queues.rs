//! Where each unfinished job is, and what came of the others. The scheduler holds this under one lock.

use super::job::{Check, Job, PRIORITIES, Task};
use crate::error::Error;
use crate::lock::lock;
use drift_types::order;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use web_time::Instant;

/// What the scheduler has done.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub pending: usize,
    pub compiled: usize,
    pub failed: usize,
    pub total_time: Duration,
    pub longest_time: Duration,
}

pub(super) struct Queues<T: Task> {
    /// A job whose priority was raised is in several of these, and is skipped once it has run.
    pub waiting: [VecDeque<Arc<Job<T>>>; PRIORITIES],
    /// In the order of their starts. Each still has its task, so a waiter can take it over.
    pub started: Vec<Started<T>>,
    pub running: Vec<Arc<Job<T>>>,
    pub checking: Vec<(Arc<Job<T>>, Check)>,
    pub tally: Tally,
    pub failures: Vec<Error>,
    pub closed: bool,
}

/// A job whose slow part is being done elsewhere.
pub(super) struct Started<T: Task> {
    pub job: Arc<Job<T>>,
    /// `None` while some thread is starting the job or polling this.
    pub check: Option<Check>,
    pub since: Instant,
}

impl<T: Task> Queues<T> {
    pub fn new() -> Self {
        Self {
            waiting: Default::default(),
            started: Vec::new(),
            running: Vec::new(),
            checking: Vec::new(),
            tally: Tally::default(),
            failures: Vec::new(),
            closed: false,
        }
    }

    pub fn unfinished(&self) -> Vec<Arc<Job<T>>> {
        let checking = self.checking.iter().map(|(job, _)| job);
        let begun = self.started.iter().map(|started| &started.job).chain(&self.running);
        let jobs = self.waiting.iter().flatten().chain(begun).chain(checking);
        let mut jobs: Vec<_> = jobs.filter(|job| !job.is_finished()).cloned().collect();
        order::sort_by_key(&mut jobs, Arc::as_ptr);
        jobs.dedup_by_key(|job| Arc::as_ptr(job));
        jobs
    }

    /// The first verdict stands: a job can finish after its device was lost.
    pub fn record(&mut self, job: &Job<T>, verdict: Result<(), Error>) {
        if job.verdict.set(verdict).is_err() {
            return;
        }
        self.tally.pending -= 1;
        match job.error() {
            None => self.tally.compiled += 1,
            Some(Error::DeviceLost) => self.tally.failed += 1,
            Some(error) => {
                self.tally.failed += 1;
                self.failures.push(error.clone());
            }
        }
    }

    pub fn claim(&mut self, job: &Arc<Job<T>>) -> Option<Claim<T>> {
        self.started.retain(|started| !Arc::ptr_eq(&started.job, job));
        let task = lock(&job.task).take()?;
        self.running.push(job.clone());
        Some((job.clone(), task))
    }

    pub fn claim_next(&mut self) -> Option<Claim<T>> {
        loop {
            let job = match self.started.is_empty() {
                true => self.waiting.iter_mut().find_map(VecDeque::pop_front)?,
                false => self.started.remove(0).job,
            };
            if let Some(claim) = self.claim(&job) {
                return Some(claim);
            }
        }
    }

    pub fn started(&mut self, job: &Arc<Job<T>>) -> Option<&mut Started<T>> {
        self.started.iter_mut().find(|started| Arc::ptr_eq(&started.job, job))
    }

    /// Gives a lane to the most urgent job that has not begun, if one of `lanes` is free.
    pub fn next_to_start(&mut self, lanes: usize) -> Option<Arc<Job<T>>> {
        while self.started.len() < lanes {
            let job = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
            if self.started(&job).is_none() && lock(&job.task).is_some() {
                self.started.push(Started { job: job.clone(), check: None, since: Instant::now() });
                return Some(job);
            }
        }
        None
    }
}

pub(super) type Claim<T> = (Arc<Job<T>>, T);
