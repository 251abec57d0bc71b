//! The threads that run a scheduler's jobs.

use super::job::Task;
use super::scheduler::Scheduler;
use std::sync::Arc;
use std::thread::JoinHandle;

/// Dropping them abandons the queue, and waits only for the jobs that have started: a process that
/// exits while a thread is inside the driver's compiler can crash.
pub(crate) struct Workers<T: Task> {
    scheduler: Arc<Scheduler<T>>,
    threads: Vec<JoinHandle<()>>,
}

impl<T: Task + 'static> Workers<T> {
    /// Starts up to `count` threads: fewer if the system refuses.
    #[cfg(not(target_family = "wasm"))]
    pub fn spawn(scheduler: &Arc<Scheduler<T>>, count: usize) -> Self
    where
        T: Send,
        T::Output: Send + Sync,
    {
        let spawn = |index| {
            let scheduler = scheduler.clone();
            crate::thread::spawn(format!("drift-{index}"), move || scheduler.work())
        };
        Self { scheduler: scheduler.clone(), threads: (0..count).map_while(spawn).collect() }
    }

    #[cfg(target_family = "wasm")]
    pub fn spawn(scheduler: &Arc<Scheduler<T>>, _count: usize) -> Self {
        Self { scheduler: scheduler.clone(), threads: Vec::new() }
    }

    /// Whether there are any, and the calling thread is not one of them.
    pub fn are_others(&self) -> bool {
        let current = std::thread::current().id();
        !self.threads.is_empty()
            && self.threads.iter().all(|thread| thread.thread().id() != current)
    }

    pub fn count(&self) -> usize {
        self.threads.len()
    }
}

impl<T: Task> Drop for Workers<T> {
    fn drop(&mut self) {
        self.scheduler.close();
        self.threads.drain(..).for_each(crate::thread::join);
    }
}
