//! The jobs of on-demand keys whose texts the table lacks.

use crate::deferred::{Made, Work};
use crate::lock::lock;
use crate::schedule::Job;
use crate::state::State;
use crate::table::TableId;
use drift_types::table::Key;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// All that decides such a job: the shader that has its layouts, the table that has its text, the
/// state, the key, and whether it is a stand-in.
pub(super) type Demand = ((TableId, usize), TableId, State, Key, bool);

#[derive(Default)]
pub(super) struct Demanded {
    pub jobs: HashMap<Demand, Arc<Job<Work>>>,
    pub made: Arc<Mutex<Made>>,
}

impl Demanded {
    /// Lets go of the jobs that nothing else holds, and returns how many of those had compiled.
    pub fn trim(&mut self) -> usize {
        *lock(&self.made) = Made::default();
        let jobs = self.jobs.extract_if(|_, job| Arc::strong_count(job) == 1);
        jobs.filter(|(_, job)| job.ready().is_some()).count()
    }

    /// How many of the composed texts have been parsed.
    pub fn module_count(&self) -> usize {
        lock(&self.made).modules.values().filter(|module| module.parsed.get().is_some()).count()
    }
}
