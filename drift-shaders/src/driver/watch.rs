//! Builds again whenever a manifest or a module is saved.

use super::builder::{Build, Output};
use super::watched_folders::WatchedFolders;
use crate::base::Error;
use crate::input::{Watched, is_module_file};
use drift_compose::base::Digest;
use notify::event::Flag;
use notify::{EventKind, RecommendedWatcher};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

/// An editor may save in several steps, and the file is whole only after the last.
const QUIET: Duration = Duration::from_millis(40);
/// Something that never stops writing must not hold a build off for longer than this.
const LONGEST_WAIT: Duration = Duration::from_millis(500);

enum Signal {
    Changed(notify::Event),
    Stop,
}

/// Keeps a [`Build::watch`] going. Dropping it does not wait for a build that has started.
#[derive(Debug)]
#[must_use = "watching stops when this is dropped"]
pub struct Watcher(Sender<Signal>);

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.0.send(Signal::Stop);
    }
}

impl Build {
    /// Builds now, and again whenever the manifest or a module changes, on a thread of its own.
    /// `on_build` gets each result there. An error does not end the watch.
    pub fn watch(
        self,
        on_build: impl FnMut(Result<Output, Error>) + Send + 'static,
    ) -> Result<Watcher, Error> {
        let (sender, signals) = mpsc::channel();
        let changes = sender.clone();
        let events = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // After an error, anything may have been missed.
            let event = event.unwrap_or_else(|_| notify::Event::default().set_flag(Flag::Rescan));
            if may_matter(&event) {
                _ = changes.send(Signal::Changed(event));
            }
        });
        let refuse =
            |cause: &dyn std::fmt::Display| Error::plain(format!("cannot watch files: {cause}"));
        let folders = WatchedFolders::new(events.map_err(|cause| refuse(&cause))?);
        let watch = Watch { build: self, folders };
        let thread = std::thread::Builder::new().name("drift-watch".into());
        thread.spawn(move || watch.run(&signals, on_build)).map_err(|cause| refuse(&cause))?;
        Ok(Watcher(sender))
    }
}

/// A path with no extension may be a folder that came or went.
pub(crate) fn may_matter(event: &notify::Event) -> bool {
    let is_input = |path: &PathBuf| {
        is_module_file(path)
            || path.is_dir()
            || path.extension().is_none_or(|e| e == "toml" || e == "usage")
    };
    !matches!(event.kind, EventKind::Access(_))
        && (event.need_rescan() || event.paths.iter().any(is_input))
}

struct Watch {
    build: Build,
    folders: WatchedFolders<RecommendedWatcher>,
}

impl Watch {
    fn run(mut self, signals: &Receiver<Signal>, mut on_build: impl FnMut(Result<Output, Error>)) {
        // With no cache, each edit would cost a whole build.
        let scratch = self.build.cache_dir.is_none().then(tempfile::tempdir).and_then(Result::ok);
        if let Some(scratch) = &scratch {
            self.build.cache_dir = Some(scratch.path().to_owned());
        }
        let session = match self.build.session() {
            Ok(session) => session,
            Err(error) => return on_build(Err(error)),
        };
        let mut last: Option<Result<Digest, String>> = None;
        loop {
            let mut watched = Watched::default();
            let inputs = session.run(|| self.build.read(&mut watched));
            let inputs = match self.folders.arm(&watched) {
                // A file in a folder that was not yet watched may have changed since it was read.
                Ok(true) => continue,
                Ok(false) => inputs,
                Err(error) => Err(error),
            };
            let state =
                Some(inputs.as_ref().map(|inputs| inputs.digest()).map_err(Error::to_string));
            if std::mem::replace(&mut last, state) != last {
                on_build(inputs.and_then(|inputs| session.compile(inputs)).map(Output));
            }
            if !wait_for_change(signals, |event| self.folders.note(event)) {
                return;
            }
        }
    }
}

/// Returns `false` when it is time to stop.
fn wait_for_change(signals: &Receiver<Signal>, mut note: impl FnMut(&notify::Event)) -> bool {
    let Ok(Signal::Changed(event)) = signals.recv() else { return false };
    note(&event);
    let started = Instant::now();
    while started.elapsed() < LONGEST_WAIT {
        match signals.recv_timeout(QUIET) {
            Ok(Signal::Changed(event)) => note(&event),
            Err(RecvTimeoutError::Timeout) => break,
            Ok(Signal::Stop) | Err(RecvTimeoutError::Disconnected) => return false,
        }
    }
    true
}
