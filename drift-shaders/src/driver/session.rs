//! What one build, or one watcher's run of builds, owns: its threads and its cache.

use super::cache::Cache;
use super::compile::{Compiled, compile};
use crate::base::{Error, Progress, limits};
use crate::input::Inputs;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::path::PathBuf;

/// Dropping it ends its threads, and a process then holds nothing of its builds.
pub(crate) struct Session {
    /// Their stacks are deep enough for any input within the limits.
    threads: ThreadPool,
    manifest: PathBuf,
    cache_dir: Option<PathBuf>,
    pub progress: Progress,
}

impl Session {
    /// A session for the manifest at `manifest`. With `threads` of 0 it has one for each core.
    pub fn start(
        manifest: PathBuf,
        cache_dir: Option<PathBuf>,
        threads: usize,
        progress: Progress,
    ) -> Result<Self, Error> {
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES);
        let threads = pool.thread_name(|index| format!("drift-build-{index}")).build();
        let threads = threads.map_err(|cause| {
            Error::plain(format!("cannot start the compiler's threads: {cause}"))
        })?;
        Ok(Self { threads, manifest, cache_dir, progress })
    }

    /// Runs `work` on the session's threads.
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.threads.install(work)
    }

    /// Has the session's threads run `work`, and does not wait for it.
    #[cfg(feature = "analysis")]
    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        self.threads.spawn(work);
    }

    pub(super) fn cache(&self) -> Cache {
        Cache::open(self.cache_dir.as_deref(), &self.manifest)
    }

    /// Builds everything, unless the cache already has the result.
    pub fn compile(&self, inputs: Inputs) -> Result<Compiled, Error> {
        self.run(|| {
            let (cache, digest) = (self.cache(), inputs.digest());
            if let Some(compiled) = cache.result(digest) {
                return Ok(compiled);
            }
            let ledgers = cache.ledgers();
            let compiled = compile(inputs.parse(), &ledgers, &self.progress)?;
            cache.save(digest, &compiled, ledgers);
            Ok(compiled)
        })
    }
}
