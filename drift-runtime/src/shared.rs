//! What a compiler shares with the pipelines and warm-ups that come from it.

use crate::deferred::Work;
use crate::device::Device;
use crate::error::Error;
use crate::lock::lock;
use crate::pick::Policy;
use crate::registry::{Entry, Family, Registry};
use crate::schedule::{Job, Priority, Scheduler, Workers};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) struct Shared {
    /// First, so that the workers have stopped when the device saves its cache.
    pub workers: Workers<Work>,
    pub scheduler: Arc<Scheduler<Work>>,
    pub device: Arc<Device>,
    pub registry: Mutex<Registry>,
    pub budget: Duration,
    /// How many pipelines a browser or a second device may compile at once. It is 0 with neither.
    pub lanes: usize,
    pub substituted: AtomicU64,
    pub skipped: AtomicU64,
    pub policy: AtomicU8,
    pub has_begun_a_frame: AtomicBool,
}

impl Shared {
    #[inline]
    pub fn policy(&self) -> Policy {
        match self.policy.load(Relaxed) {
            n if n == Policy::Wait as u8 => Policy::Wait,
            n if n == Policy::Skip as u8 => Policy::Skip,
            n if n == Policy::AlwaysStandIn as u8 => Policy::AlwaysStandIn,
            _ => Policy::Substitute,
        }
    }

    /// With no workers, takes up queued jobs within the budget. True if more could be taken up.
    pub fn spend_budget(&self) -> bool {
        self.workers.count() == 0 && self.scheduler.run_for(self.budget, self.lanes)
    }

    /// Whether a queued job would wait for ever: there are no workers, and the application does
    /// not call `begin_frame`.
    pub fn nothing_else_compiles(&self) -> bool {
        self.workers.count() == 0 && !self.has_begun_a_frame.load(Relaxed)
    }

    /// Returns once `job` has a value or an error. One of an on-demand shader is left to a worker,
    /// whose stack has room to compose it.
    pub fn finish(&self, family: &Family, job: &Arc<Job<Work>>) {
        let is_on_demand = family.shader.as_ref().is_ok_and(|shader| shader.on_demand.is_some());
        if is_on_demand && self.workers.are_others() {
            self.scheduler.request(job, Priority::FrameStandIn);
            self.scheduler.wait(job, None);
        } else {
            self.scheduler.take_over(job);
        }
    }

    pub fn entry<'a>(&self, family: &'a Family, key: u128) -> Result<&'a Entry, Error> {
        if let Some(entry) = family.entries.get(key) {
            return Ok(entry);
        }
        // Held until the entry is in the map, so that a reload cannot miss it.
        let mut registry = lock(&self.registry);
        Ok(family.entries.insert(key, Entry::new(registry.version(family, key)?)))
    }
}
