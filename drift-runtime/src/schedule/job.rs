//! One piece of work, and what came of it.

use crate::error::Error;
use std::pin::Pin;
use std::sync::atomic::AtomicU8;
use std::sync::{Arc, Mutex, OnceLock};

/// Work that makes a value.
pub(crate) trait Task {
    type Output;

    /// Begins the slow part somewhere else, if it can. Once that check has passed, [`Self::run`] is
    /// quick. Until then `run` must still work, for a caller that cannot wait.
    fn start(&mut self) -> Option<Check> {
        None
    }

    /// Makes the value and the check that says whether it is good, or says why there is no value.
    fn run(self) -> Result<(Self::Output, Check), String>;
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

pub(super) const PRIORITIES: usize = 4;
pub(super) const NOT_QUEUED: u8 = u8::MAX;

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
    pub(super) label: Label,
    /// Taken by whoever runs it.
    pub(super) task: Mutex<Option<T>>,
    /// The most urgent queue that it has been put in.
    pub(super) priority: AtomicU8,
    pub(super) value: OnceLock<T::Output>,
    pub(super) verdict: OnceLock<Result<(), Error>>,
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
        self.priority.load(std::sync::atomic::Ordering::Acquire) != NOT_QUEUED
    }
}
