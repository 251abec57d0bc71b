//! Running the queued jobs, and waiting for them.

use super::job::{Check, Job, Label, NOT_QUEUED, Priority, Task};
use super::queues::{Claim, Queues, Started, Tally};
use crate::error::Error;
use crate::lock::lock;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;
use web_time::Instant;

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
    is_lost: Arc<AtomicBool>,
}

/// Calls [`Scheduler::lose_device`] from any thread, and does not keep the scheduler alive.
pub(crate) struct Alarm<T: Task> {
    is_lost: Arc<AtomicBool>,
    watchers: Arc<Watchers>,
    #[cfg(not(target_family = "wasm"))]
    scheduler: std::sync::Weak<Scheduler<T>>,
    /// A scheduler is not `Send` on wasm. No thread waits there, so it is enough that the next
    /// [`Scheduler::poll_checks`] sees the flag.
    #[cfg(target_family = "wasm")]
    scheduler: std::marker::PhantomData<fn() -> T>,
}

impl<T: Task> Alarm<T> {
    pub fn raise(&self) {
        self.is_lost.store(true, Ordering::Release);
        #[cfg(not(target_family = "wasm"))]
        if let Some(scheduler) = self.scheduler.upgrade() {
            scheduler.lose_device();
        }
        self.watchers.wake_by_ref();
    }
}

impl<T: Task> Clone for Alarm<T> {
    fn clone(&self) -> Self {
        let Self { is_lost, watchers, scheduler } = self;
        Self {
            is_lost: is_lost.clone(),
            watchers: watchers.clone(),
            scheduler: Clone::clone(scheduler),
        }
    }
}

impl<T: Task> Scheduler<T> {
    pub fn new() -> Arc<Self> {
        Arc::new(Self {
            queues: Mutex::new(Queues::new()),
            queued: Condvar::new(),
            settled: Condvar::new(),
            watchers: Arc::default(),
            generation: AtomicU64::new(0),
            is_lost: Arc::default(),
        })
    }

    pub fn alarm(self: &Arc<Self>) -> Alarm<T> {
        Alarm {
            is_lost: self.is_lost.clone(),
            watchers: self.watchers.clone(),
            #[cfg(not(target_family = "wasm"))]
            scheduler: Arc::downgrade(self),
            #[cfg(target_family = "wasm")]
            scheduler: std::marker::PhantomData,
        }
    }

    /// A flag that is set when the device is lost, and that outlives the scheduler.
    pub fn loss_flag(&self) -> Arc<AtomicBool> {
        self.is_lost.clone()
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
        if self.is_lost.load(Ordering::Acquire) {
            queues.record(job, Err(Error::DeviceLost));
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
            Some(claim) => self.run(claim, Instant::now()),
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
        claim.map(|claim| self.run(claim, Instant::now())).is_some()
    }

    /// Takes up one job, and more until `budget` is spent. False if there are no more to take up.
    ///
    /// With no `lanes` each runs here. Otherwise that many at most are [started](Task::start)
    /// elsewhere, and the rest stay queued, where a more urgent job can pass them.
    pub fn run_for(&self, budget: Duration, lanes: usize) -> bool {
        let start = Instant::now();
        while if lanes == 0 { self.run_next() } else { self.start_next(lanes) } {
            if start.elapsed() >= budget {
                return true;
            }
        }
        false
    }

    /// Runs jobs here as they are queued, until [`Self::close`] is called.
    #[cfg(not(target_family = "wasm"))]
    pub fn work(&self) {
        let mut queues = lock(&self.queues);
        while !queues.closed {
            queues = match queues.claim_next() {
                Some(claim) => {
                    drop(queues);
                    self.run(claim, Instant::now());
                    lock(&self.queues)
                }
                None => self.queued.wait(queues).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }

    /// Has each [`Self::work`] return once its job is done.
    pub fn close(&self) {
        lock(&self.queues).closed = true;
        self.queued.notify_all();
    }

    #[cfg(test)]
    pub fn is_closed(&self) -> bool {
        lock(&self.queues).closed
    }

    /// Finishes the started jobs that are done, and collects the verdicts of the checks that were
    /// not ready at once.
    pub fn poll_checks(&self) {
        if self.is_lost.load(Ordering::Acquire) && self.tally().pending > 0 {
            self.lose_device();
        }
        let take = |started: &mut Started<T>| Some((started.job.clone(), started.check.take()?));
        let started = Vec::from_iter(lock(&self.queues).started.iter_mut().filter_map(take));
        started.into_iter().for_each(|(job, check)| self.follow(&job, check));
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
        self.is_lost.store(true, Ordering::Release);
        for job in queues.unfinished() {
            lock(&job.task).take();
            queues.record(&job, Err(Error::DeviceLost));
        }
        queues.waiting = Default::default();
        queues.started.clear();
        queues.checking.clear();
        self.announce(queues);
    }

    /// The jobs that are queued, running or being checked.
    pub fn unfinished(&self) -> Vec<Arc<Job<T>>> {
        lock(&self.queues).unfinished()
    }

    /// Lets go of the finished jobs that are still in a queue, as one is that a waiter took over.
    pub fn forget_finished(&self) {
        for queue in &mut lock(&self.queues).waiting {
            queue.retain(|job| !job.is_finished());
        }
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

    fn start_next(&self, lanes: usize) -> bool {
        let Some(job) = lock(&self.queues).next_to_start(lanes) else { return false };
        let start = AssertUnwindSafe(|| lock(&job.task).as_mut().and_then(Task::start));
        let check: Check = match catch_unwind(start) {
            Ok(Some(check)) => check,
            other => Box::pin(std::future::ready(other.map(drop).map_err(describe))),
        };
        self.follow(&job, check);
        true
    }

    /// Finishes a started job if its slow part is done, unless a waiter has taken it over.
    fn follow(&self, job: &Arc<Job<T>>, mut check: Check) {
        let polled = self.poll(&mut check);
        let mut queues = lock(&self.queues);
        let Some(started) = queues.started(job) else { return };
        let (Poll::Ready(outcome), since) = (polled, started.since) else {
            started.check = Some(check);
            return;
        };
        let claim = queues.claim(job);
        drop(queues);
        match (claim, outcome) {
            (Some(claim), Ok(())) => self.run(claim, since),
            (Some(_), Err(cause)) => self.fail(job, cause),
            (None, _) => {}
        }
    }

    fn run(&self, (job, task): Claim<T>, since: Instant) {
        let outcome = catch_unwind(AssertUnwindSafe(|| task.run()));
        let time = since.elapsed();
        log::debug!("compiling {} took {time:.1?}", job.label);
        {
            let tally = &mut lock(&self.queues).tally;
            tally.total_time += time;
            tally.longest_time = tally.longest_time.max(time);
        }
        match outcome.map_err(describe).flatten() {
            Ok((value, check)) => self.settle(&job, Some(value), check),
            Err(cause) => self.fail(&job, cause),
        }
    }

    fn fail(&self, job: &Arc<Job<T>>, cause: String) {
        self.settle(job, None, Box::pin(std::future::ready(Err(cause))));
    }

    fn poll(&self, check: &mut Check) -> Poll<Result<(), String>> {
        let waker = Waker::from(self.watchers.clone());
        let poll = AssertUnwindSafe(|| check.as_mut().poll(&mut Context::from_waker(&waker)));
        catch_unwind(poll).unwrap_or_else(|panic| Poll::Ready(Err(describe(panic))))
    }

    /// Polls `check`, and publishes `value` along with the verdict if there is one yet.
    fn settle(&self, job: &Arc<Job<T>>, value: Option<T::Output>, mut check: Check) {
        let verdict = self.poll(&mut check).map_err(|cause| {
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
        queues.record(job, verdict);
        if job.ready().is_some() {
            self.advance_generation();
        }
        self.announce(queues);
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
