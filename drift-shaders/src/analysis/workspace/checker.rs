//! Checks one project at a time in the background, and drops a check that is no longer wanted.

use super::event::{Event, News, Sink};
use crate::analysis::checked::Checked;
use crate::analysis::index::Snapshot;
use crate::analysis::pick::Pick;
use crate::analysis::problem::Problem;
use crate::base::{Error, Progress, unwind};
use crate::check::Ledgers;
use crate::driver::Session;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// A check that has started.
pub(super) struct Running {
    pub manifest: PathBuf,
    /// The revision of the project that it checks.
    pub revision: u64,
    is_cancelled: Arc<AtomicBool>,
}

impl Running {
    /// Starts a check on the threads of `session`. However it ends, `sink` is told.
    pub fn start(
        session: &Session,
        (manifest, revision): (PathBuf, u64),
        (snapshot, pick, ledgers): (Arc<Snapshot>, Option<Pick>, Ledgers),
        sink: Sink,
    ) -> Self {
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let (flag, path) = (is_cancelled.clone(), manifest.clone());
        session.spawn(move || {
            // Every long step reports each of its parts, so unwinding from there stops a build soon.
            let cancelled = flag.clone();
            let progress = Progress(Some(Arc::new(move |_, _, _| {
                if cancelled.load(Ordering::Relaxed) {
                    std::panic::resume_unwind(Box::new("cancelled"));
                }
            })));
            let checked =
                unwind::guard(|| Checked::new(&snapshot, pick.as_ref(), &ledgers, &progress));
            let checked = checked.unwrap_or_else(|cause| {
                let error = Error::plain(format!(
                    "drift has failed on this project: {cause}; please report this"
                ));
                Checked {
                    problems: vec![Problem::new(&error.diagnostics()[0], &path)],
                    usage: None,
                    picked: None,
                }
            });
            let checked = Some(checked).filter(|_| !flag.load(Ordering::Relaxed));
            sink(Event(News::Checked(checked.map(|checked| Box::new((checked, ledgers.into()))))));
            snapshot.project.session.forget();
        });
        Self { manifest, revision, is_cancelled }
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
    }
}
