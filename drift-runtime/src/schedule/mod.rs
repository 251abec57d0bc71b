//! Runs each job at most once, most urgent first, on workers or on whoever asks. It knows nothing
//! of devices.

#[cfg(test)]
mod tests;
mod workers;

pub(crate) use workers::Workers;

use crate::{Error, lock};
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;
use web_time::Instant;

/// Work that makes a value.
pub(crate) trait Task {
    type Output;

    /// Makes the value, and the check that says whether it is good.
    fn run(self) -> (Self::Output, Check);
}

/// Resolves to what is wrong with a value. Only in a browser is it not ready at once.
pub(crate) type Check = Pin<Box<dyn CheckFuture>>;

pub(crate) trait CheckFuture:
    Future<Output = Result<(), String>> + wgpu::WasmNotSend
{
}

impl<F: Future<Output = Result<(), String>> + wgpu::WasmNotSend> CheckFuture for F {}

/// The order in which jobs run. A stand-in serves many variants, so it goes before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Priority {
    FrameStandIn,
    Frame,
    WarmStandIn,
    Warm,
}

const PRIORITIES: usize = 4;
const NOT_QUEUED: u8 = u8::MAX;

/// The request that first asked for a job.
#[derive(Clone, Debug, Default)]
pub(crate) struct Label {
    pub shader: String,
    pub key: String,
    pub state: String,
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ({}) {}", self.shader, self.key, self.state)
    }
}

/// A task and what came of it. Reading what came of it takes no lock.
pub(crate) struct Job<T: Task> {
    label: Label,
    /// Taken by whoever runs it.
    task: Mutex<Option<T>>,
    /// The most urgent queue that it has been put in.
    priority: AtomicU8,
    value: OnceLock<T::Output>,
    verdict: OnceLock<Result<(), Error>>,
}

impl<T: Task> Job<T> {
    pub fn new(label: Label, task: T) -> Arc<Self> {
        Arc::new(Self {
            label,
            task: Mutex::new(Some(task)),
            priority: AtomicU8::new(NOT_QUEUED),
            value: OnceLock::new(),
            verdict: OnceLock::new(),
        })
    }

    /// The value, once it is known to be good.
    #[inline]
    pub fn ready(&self) -> Option<&T::Output> {
        if matches!(self.verdict.get(), Some(Ok(()))) { self.value.get() } else { None }
    }

    /// The value as soon as it is made, unless it is known to be bad.
    pub fn unchecked(&self) -> Option<&T::Output> {
        self.value.get().filter(|_| self.error().is_none())
    }

    pub fn error(&self) -> Option<&Error> {
        self.verdict.get()?.as_ref().err()
    }

    pub fn is_finished(&self) -> bool {
        self.verdict.get().is_some()
    }

    #[cfg(feature = "hot-reload")]
    pub fn was_requested(&self) -> bool {
        self.priority.load(Ordering::Acquire) != NOT_QUEUED
    }
}

/// What the scheduler has done.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    pub pending: usize,
    pub compiled: usize,
    pub failed: usize,
    pub total_time: Duration,
    pub longest_time: Duration,
}

struct Queues<T: Task> {
    /// A job whose priority was raised is in several of these, and is skipped once it has run.
    waiting: [VecDeque<Arc<Job<T>>>; PRIORITIES],
    running: Vec<Arc<Job<T>>>,
    checking: Vec<(Arc<Job<T>>, Check)>,
    tally: Tally,
    failures: Vec<Error>,
    lost: bool,
    closed: bool,
}

impl<T: Task> Queues<T> {
    fn claim(&mut self, job: &Arc<Job<T>>) -> Option<Claim<T>> {
        let task = lock(&job.task).take()?;
        self.running.push(job.clone());
        Some((job.clone(), task))
    }

    fn claim_next(&mut self) -> Option<Claim<T>> {
        loop {
            let job = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
            if let Some(claim) = self.claim(&job) {
                return Some(claim);
            }
        }
    }
}

type Claim<T> = (Arc<Job<T>>, T);

/// The futures to wake when a job finishes or a check can make progress.
#[derive(Default)]
struct Watchers(Mutex<Vec<Waker>>);

impl Wake for Watchers {
    fn wake(self: Arc<Self>) {
        let wakers = std::mem::take(&mut *lock(&self.0));
        wakers.into_iter().for_each(Waker::wake);
    }
}

pub(crate) struct Scheduler<T: Task> {
    queues: Mutex<Queues<T>>,
    queued: Condvar,
    settled: Condvar,
    watchers: Arc<Watchers>,
    generation: AtomicU64,
}

impl<T: Task> Scheduler<T> {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            queues: Mutex::new(Queues {
                waiting: Default::default(),
                running: Vec::new(),
                checking: Vec::new(),
                tally: Tally::default(),
                failures: Vec::new(),
                lost: false,
                closed: false,
            }),
            queued: Condvar::new(),
            settled: Condvar::new(),
            watchers: Arc::default(),
            generation: AtomicU64::new(0),
        })
    }

    /// Queues `job`, or moves it forward. Asking again takes no lock.
    pub fn request(&self, job: &Arc<Job<T>>, priority: Priority) {
        if job.priority.load(Ordering::Acquire) <= priority as u8 || job.is_finished() {
            return;
        }
        let mut queues = lock(&self.queues);
        let before = job.priority.load(Ordering::Acquire);
        if before == NOT_QUEUED {
            queues.tally.pending += 1;
        }
        if queues.lost {
            Self::record(&mut queues, job, Err(Error::DeviceLost));
        } else if (priority as u8) < before {
            queues.waiting[priority as usize].push_back(job.clone());
            self.queued.notify_one();
        }
        job.priority.fetch_min(priority as u8, Ordering::Release);
    }

    /// Returns once `job` has a value or an error. It runs here unless another thread has started
    /// it.
    pub fn take_over(&self, job: &Arc<Job<T>>) {
        self.request(job, Priority::Frame);
        let claim = lock(&self.queues).claim(job);
        match claim {
            Some(claim) => self.run(claim),
            None => _ = self.wait(job, None),
        }
    }

    /// Blocks until `job`, which some other thread must run, has a value or an error. False if
    /// `deadline` comes first.
    pub fn wait(&self, job: &Job<T>, deadline: Option<Instant>) -> bool {
        let mut queues = lock(&self.queues);
        while !job.is_finished() && job.value.get().is_none() {
            queues = match deadline.map(|at| at.saturating_duration_since(Instant::now())) {
                None => self.settled.wait(queues).unwrap_or_else(PoisonError::into_inner),
                Some(Duration::ZERO) => return false,
                Some(left) => {
                    let waited = self.settled.wait_timeout(queues, left);
                    waited.unwrap_or_else(PoisonError::into_inner).0
                }
            };
        }
        true
    }

    /// Runs the most urgent job here. False if none is queued.
    pub fn run_next(&self) -> bool {
        let claim = lock(&self.queues).claim_next();
        claim.map(|claim| self.run(claim)).is_some()
    }

    /// Runs one job here, and more until `budget` is spent. False if that emptied the queue.
    pub fn run_for(&self, budget: Duration) -> bool {
        let start = Instant::now();
        while self.run_next() {
            if start.elapsed() >= budget {
                return true;
            }
        }
        false
    }

    /// Collects the verdicts of the checks that were not ready at once.
    pub fn poll_checks(&self) {
        let checking = std::mem::take(&mut lock(&self.queues).checking);
        for (job, check) in checking {
            self.settle(&job, None, check);
        }
    }

    /// Wakes `waker` when the next job finishes.
    pub fn watch(&self, waker: &Waker) {
        let mut wakers = lock(&self.watchers.0);
        if !wakers.iter().any(|known| known.will_wake(waker)) {
            wakers.push(waker.clone());
        }
    }

    /// Fails every unfinished job, and every later one.
    pub fn lose_device(&self) {
        let mut queues = lock(&self.queues);
        queues.lost = true;
        for job in Self::unfinished_in(&queues) {
            lock(&job.task).take();
            Self::record(&mut queues, &job, Err(Error::DeviceLost));
        }
        queues.waiting = Default::default();
        queues.checking.clear();
        self.announce(queues);
    }

    /// The jobs that are queued, running or being checked.
    pub fn unfinished(&self) -> Vec<Arc<Job<T>>> {
        Self::unfinished_in(&lock(&self.queues))
    }

    pub fn tally(&self) -> Tally {
        lock(&self.queues).tally.clone()
    }

    pub fn take_failures(&self) -> Vec<Error> {
        std::mem::take(&mut lock(&self.queues).failures)
    }

    /// Reports a failure that no job had.
    #[cfg(feature = "hot-reload")]
    pub fn report(&self, error: Error) {
        log::error!("{error}");
        lock(&self.queues).failures.push(error);
    }

    /// Changes whenever a request may get a better answer than before.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::Acquire)
    }

    pub fn advance_generation(&self) {
        self.generation.fetch_add(1, Ordering::Release);
    }

    fn unfinished_in(queues: &Queues<T>) -> Vec<Arc<Job<T>>> {
        let checking = queues.checking.iter().map(|(job, _)| job);
        let jobs = queues.waiting.iter().flatten().chain(&queues.running).chain(checking);
        let mut jobs: Vec<_> = jobs.filter(|job| !job.is_finished()).cloned().collect();
        jobs.sort_by_key(Arc::as_ptr);
        jobs.dedup_by_key(|job| Arc::as_ptr(job));
        jobs
    }

    fn run(&self, (job, task): Claim<T>) {
        let start = Instant::now();
        let outcome = catch_unwind(AssertUnwindSafe(|| task.run()));
        let time = start.elapsed();
        log::debug!("compiling {} took {time:.1?}", job.label);
        {
            let tally = &mut lock(&self.queues).tally;
            tally.total_time += time;
            tally.longest_time = tally.longest_time.max(time);
        }
        match outcome {
            Ok((value, check)) => self.settle(&job, Some(value), check),
            Err(panic) => {
                self.settle(&job, None, Box::pin(std::future::ready(Err(describe(panic)))))
            }
        }
    }

    /// Polls `check`, and publishes `value` along with the verdict if there is one yet.
    fn settle(&self, job: &Arc<Job<T>>, value: Option<T::Output>, mut check: Check) {
        let waker = Waker::from(self.watchers.clone());
        let poll = AssertUnwindSafe(|| check.as_mut().poll(&mut Context::from_waker(&waker)));
        let verdict = catch_unwind(poll).unwrap_or_else(|panic| Poll::Ready(Err(describe(panic))));
        let verdict = verdict.map_err(|cause| {
            let Label { shader, key, state } = job.label.clone();
            Error::Compile { shader, key, state, cause }
        });
        if let Poll::Ready(Err(error)) = &verdict {
            log::error!("{error}");
        }

        let mut queues = lock(&self.queues);
        queues.running.retain(|running| !Arc::ptr_eq(running, job));
        if let (Some(value), Poll::Pending | Poll::Ready(Ok(()))) = (value, &verdict) {
            job.value.get_or_init(|| value);
        }
        let Poll::Ready(verdict) = verdict else {
            queues.checking.push((job.clone(), check));
            // Not the watchers: one that polls checks would wake itself for ever.
            return self.settled.notify_all();
        };
        Self::record(&mut queues, job, verdict);
        if job.ready().is_some() {
            self.advance_generation();
        }
        self.announce(queues);
    }

    /// The first verdict stands: a job can finish after its device was lost.
    fn record(queues: &mut Queues<T>, job: &Job<T>, verdict: Result<(), Error>) {
        if job.verdict.set(verdict).is_err() {
            return;
        }
        queues.tally.pending -= 1;
        match job.error() {
            None => queues.tally.compiled += 1,
            Some(Error::DeviceLost) => queues.tally.failed += 1,
            Some(error) => {
                queues.tally.failed += 1;
                queues.failures.push(error.clone());
            }
        }
    }

    fn announce(&self, queues: MutexGuard<'_, Queues<T>>) {
        drop(queues);
        self.settled.notify_all();
        self.watchers.wake_by_ref();
    }
}

fn describe(panic: Box<dyn std::any::Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    format!("it panicked: {}", text.or(panic.downcast_ref().copied()).unwrap_or("no message"))
}
