//! The scheduler, with no device. Channels decide the order of events, never sleeps.

use super::job::{Check, Job, Label, Priority, Task};
use super::scheduler::Scheduler;
use super::workers::Workers;
use crate::error::Error;
use crate::lock::lock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Wake};
use std::time::Duration;
use web_time::Instant;

struct Work(Box<dyn FnOnce() -> Check + Send>);

impl Task for Work {
    type Output = std::thread::ThreadId;

    fn run(self) -> Result<(Self::Output, Check), String> {
        Ok((std::thread::current().id(), (self.0)()))
    }
}

fn checked(work: impl FnOnce() -> Check + Send + 'static) -> Arc<Job<Work>> {
    let label = Label { shader: "lit".into(), key: "FOG".into(), state: "opaque".into() };
    Job::new(label, Work(Box::new(work)))
}

fn job(work: impl FnOnce() + Send + 'static) -> Arc<Job<Work>> {
    checked(|| {
        work();
        Box::pin(std::future::ready(Ok(())))
    })
}

/// Has a worker start a job that runs until the sender is dropped.
fn occupy(scheduler: &Scheduler<Work>) -> (Arc<Job<Work>>, Sender<()>) {
    let ((started, has_started), (release, released)) = (channel(), channel::<()>());
    let job = job(move || {
        started.send(()).unwrap();
        _ = released.recv();
    });
    scheduler.request(&job, Priority::Warm);
    has_started.recv().unwrap();
    (job, release)
}

struct Signal(Sender<()>);

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        _ = self.0.send(());
    }
}

fn watch(scheduler: &Scheduler<Work>) -> Receiver<()> {
    let (sender, woken) = channel();
    scheduler.watch(&Arc::new(Signal(sender)).into());
    woken
}

#[test]
fn a_frame_passes_warm_up_and_stand_ins_pass_variants() {
    let (scheduler, (ran, order)) = (Scheduler::new(), channel());
    let queue = |name: &'static str, priority| {
        let ran = ran.clone();
        let job = job(move || ran.send(name).unwrap());
        scheduler.request(&job, priority);
        job
    };
    queue("warm", Priority::Warm);
    let raised = queue("raised", Priority::Warm);
    queue("warm stand-in", Priority::WarmStandIn);
    let frame = queue("frame", Priority::Frame);
    queue("frame stand-in", Priority::FrameStandIn);
    scheduler.request(&raised, Priority::Frame);
    scheduler.request(&frame, Priority::Warm);
    assert_eq!((scheduler.tally().pending, scheduler.unfinished().len()), (5, 5));

    while scheduler.run_next() {}
    let order = Vec::from_iter(order.try_iter());
    assert_eq!(order, ["frame stand-in", "frame", "raised", "warm stand-in", "warm"]);
    assert_eq!((scheduler.tally().pending, scheduler.generation()), (0, 5));
}

#[test]
fn a_spent_budget_still_runs_one_job() {
    let scheduler = Scheduler::new();
    (0..3).for_each(|_| scheduler.request(&job(|| ()), Priority::Warm));
    assert!(scheduler.run_for(Duration::ZERO, 0));
    assert_eq!(scheduler.tally().compiled, 1);
    assert!(!scheduler.run_for(Duration::MAX, 0));
    assert_eq!(scheduler.tally().compiled, 3);
}

#[test]
fn waiting_takes_a_queued_job_over() {
    let scheduler = Scheduler::new();
    let _workers = Workers::spawn(&scheduler, 1);
    let (busy, release) = occupy(&scheduler);
    let queued = job(|| ());
    scheduler.request(&queued, Priority::Warm);
    assert!(!scheduler.wait(&queued, Some(Instant::now())));

    scheduler.take_over(&queued);
    assert_eq!(queued.ready(), Some(&std::thread::current().id()));
    drop(release);
    scheduler.take_over(&busy);
    assert_ne!(busy.ready().unwrap(), &std::thread::current().id());
}

#[test]
fn a_panic_fails_one_job_once_and_the_worker_goes_on() {
    let scheduler = Scheduler::new();
    let _workers = Workers::spawn(&scheduler, 1);
    let (bad, good) = (job(|| panic!("driver bug")), job(|| ()));
    for job in [&bad, &good, &bad] {
        scheduler.request(job, Priority::Frame);
        assert!(scheduler.wait(job, None));
    }
    let message =
        "shader `lit` (FOG) failed to compile for the state `opaque`: it panicked: driver bug";
    assert_eq!(bad.error().unwrap().to_string(), message);
    assert!(good.ready().is_some());
    assert_eq!(scheduler.take_failures().len(), 1);
    assert_eq!(scheduler.take_failures(), []);
}

#[test]
fn losing_the_device_releases_every_waiter() {
    let scheduler = Scheduler::new();
    let workers = Workers::spawn(&scheduler, 1);
    let (running, release) = occupy(&scheduler);
    let (queued, later) = (job(|| unreachable!()), job(|| unreachable!()));
    scheduler.request(&queued, Priority::Warm);
    let woken = watch(&scheduler);
    std::thread::scope(|scope| {
        scope.spawn(|| scheduler.take_over(&running));
        scope.spawn(|| scheduler.wait(&queued, None));
        scheduler.lose_device();
    });
    woken.try_recv().unwrap();
    scheduler.take_over(&later);
    drop((release, workers));

    for job in [running, queued, later] {
        assert_eq!((job.unchecked(), job.error()), (None, Some(&Error::DeviceLost)));
    }
    assert_eq!((scheduler.tally().pending, scheduler.tally().failed), (0, 3));
}

#[test]
fn dropping_the_workers_abandons_the_queue() {
    let scheduler = Scheduler::new();
    let workers = Workers::spawn(&scheduler, 1);
    let (_, release) = occupy(&scheduler);
    (0..100).for_each(|_| scheduler.request(&job(|| ()), Priority::Frame));
    let dropping = std::thread::spawn(|| drop(workers));
    while !scheduler.is_closed() {
        std::thread::yield_now();
    }
    drop(release);
    dropping.join().unwrap();
    assert_eq!((scheduler.tally().compiled, scheduler.tally().pending), (1, 100));
}

/// As in a browser, where an error scope is a promise.
#[test]
fn a_late_verdict_keeps_the_job_pending_but_blocks_no_one() {
    for verdict in [Ok(()), Err("invalid".to_owned())] {
        let scheduler = Scheduler::new();
        let promise = Arc::new(Mutex::new((None, None)));
        let shared = promise.clone();
        let job = checked(move || {
            Box::pin(std::future::poll_fn(move |context| {
                let (verdict, waker) = &mut *lock(&shared);
                *waker = Some(context.waker().clone());
                verdict.take().map_or(Poll::Pending, Poll::Ready)
            }))
        });
        let woken = watch(&scheduler);
        scheduler.take_over(&job);
        scheduler.poll_checks();
        assert!(job.unchecked().is_some() && job.ready().is_none() && woken.try_recv().is_err());

        lock(&promise).0 = Some(verdict.clone());
        lock(&promise).1.take().unwrap().wake();
        woken.try_recv().unwrap();
        scheduler.poll_checks();
        assert!(job.is_finished());
        assert_eq!([job.ready().is_some(), job.unchecked().is_some()], [verdict.is_ok(); 2]);
    }
}

#[test]
fn racing_requests_run_each_job_once() {
    let scheduler = Scheduler::new();
    let _workers = Workers::spawn(&scheduler, 3);
    let runs = Vec::from_iter((0..2000).map(|_| Arc::new(AtomicUsize::new(0))));
    let count = |runs: Arc<AtomicUsize>| job(move || _ = runs.fetch_add(1, Ordering::Relaxed));
    let jobs = Vec::from_iter(runs.iter().cloned().map(count));
    std::thread::scope(|scope| {
        for thread in 0..8 {
            let (scheduler, jobs) = (&scheduler, &jobs);
            scope.spawn(move || {
                for step in 0..12_500 {
                    let job = &jobs[step * (2 * thread + 1) % jobs.len()];
                    match (step + thread) % 3 {
                        0 => scheduler.request(job, Priority::Warm),
                        1 => scheduler.request(job, Priority::Frame),
                        _ => scheduler.take_over(job),
                    }
                }
            });
        }
    });
    assert!(jobs.iter().all(|job| scheduler.wait(job, None)));
    assert!(runs.iter().all(|runs| runs.load(Ordering::Relaxed) == 1));
    assert_eq!((scheduler.tally().compiled, scheduler.tally().pending), (2000, 0));
}

/// Work whose slow part ends when it is told how.
struct Elsewhere {
    name: &'static str,
    started: Sender<&'static str>,
    outcome: Arc<Mutex<Option<Result<(), String>>>>,
}

impl Task for Elsewhere {
    type Output = ();

    fn start(&mut self) -> Option<Check> {
        assert_ne!(self.name, "broken");
        self.started.send(self.name).unwrap();
        let outcome = self.outcome.clone();
        Some(Box::pin(std::future::poll_fn(move |_| {
            lock(&outcome).take().map_or(Poll::Pending, Poll::Ready)
        })))
    }

    fn run(self) -> Result<((), Check), String> {
        Ok(((), Box::pin(std::future::ready(Ok(())))))
    }
}

#[test]
fn jobs_start_elsewhere_in_order_once_each_and_within_their_lanes() {
    let (scheduler, (started, starts)) = (Scheduler::new(), channel());
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|name| {
        let (started, outcome) = (started.clone(), Arc::new(Mutex::new(None)));
        let job = Job::new(Label::default(), Elsewhere { name, started, outcome: outcome.clone() });
        scheduler.request(&job, Priority::Warm);
        (job, outcome)
    });
    let frame = || {
        scheduler.poll_checks();
        assert!(!scheduler.run_for(Duration::MAX, 2));
        Vec::from_iter(starts.try_iter())
    };
    assert_eq!((frame(), frame()), (vec!["a", "b"], vec![]));

    scheduler.request(&b.0, Priority::Frame);
    scheduler.request(&d.0, Priority::Frame);
    *lock(&a.1) = Some(Ok(()));
    assert_eq!((frame(), a.0.ready()), (vec!["d"], Some(&())));

    *lock(&b.1) = Some(Err("refused".into()));
    scheduler.take_over(&d.0);
    assert_eq!((frame(), d.0.ready()), (vec!["c"], Some(&())));
    assert!(matches!(b.0.error(), Some(Error::Compile { cause, .. }) if cause == "refused"));

    scheduler.lose_device();
    assert!(matches!(c.0.error(), Some(Error::DeviceLost)));
    let tally = scheduler.tally();
    assert_eq!((tally.pending, tally.compiled, tally.failed), (0, 2, 2));
}

#[test]
fn a_start_that_panics_fails_its_job() {
    let (scheduler, (started, _starts)) = (Scheduler::new(), channel());
    let job =
        Job::new(Label::default(), Elsewhere { name: "broken", started, outcome: Arc::default() });
    scheduler.request(&job, Priority::Frame);
    scheduler.run_for(Duration::MAX, 1);
    assert!(
        matches!(job.error(), Some(Error::Compile { cause, .. }) if cause.contains("panicked"))
    );
}

#[test]
fn a_waiter_finds_a_started_job_while_a_frame_is_polling_it() {
    let (scheduler, (started, starts)) = (Scheduler::new(), channel());
    let outcome = Arc::<Mutex<_>>::default();
    let job =
        Job::new(Label::default(), Elsewhere { name: "a", started, outcome: outcome.clone() });
    scheduler.request(&job, Priority::Frame);
    std::thread::scope(|scope| {
        // The frame's poll waits for this lock.
        let _held = lock(&outcome);
        scope.spawn(|| scheduler.run_for(Duration::MAX, 1));
        starts.recv().unwrap();
        assert_eq!(scheduler.unfinished().len(), 1);
        assert!(scheduler.run_next() && job.ready().is_some());
    });
    assert_eq!((scheduler.unfinished().len(), scheduler.tally().compiled), (0, 1));
}
