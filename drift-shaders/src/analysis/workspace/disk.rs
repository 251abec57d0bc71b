//! Finds manifests, and watches the folders that projects read, since not every editor can.

use super::event::{Event, News, Sink};
use crate::base::{Error, canonical};
use crate::driver::{WatchedFolders, may_matter};
use crate::input::manifest::FILE_NAME;
use crate::input::{Watched, walk};
use notify::RecommendedWatcher;
use notify::event::Flag;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// A folder with more than this under it is searched no further. A file that is opened still finds
/// the manifests above it.
const MOST_FOLDERS: usize = 4_096;

pub(super) struct Disk {
    folders: Option<WatchedFolders<RecommendedWatcher>>,
    /// Why changes may be missed.
    pub failure: Option<Error>,
}

impl Disk {
    pub fn new(sink: Sink) -> Self {
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let event = event.unwrap_or_else(|_| notify::Event::default().set_flag(Flag::Rescan));
            if may_matter(&event) {
                sink(Event(News::Disk(event)));
            }
        });
        let failure = watcher
            .as_ref()
            .err()
            .map(|cause| Error::plain(format!("cannot watch files: {cause}")));
        Self { folders: watcher.ok().map(WatchedFolders::new), failure }
    }

    /// Whether `add` has watched any folder that was not watched yet.
    fn watch(
        &mut self,
        add: impl FnOnce(&mut WatchedFolders<RecommendedWatcher>) -> Result<bool, Error>,
    ) -> bool {
        let added = self.folders.as_mut().map_or(Ok(false), add);
        added.map_err(|error| self.failure = Some(error)).unwrap_or(false)
    }

    /// The manifests under `folder`. New ones are then noticed too.
    pub fn search(&mut self, folder: &Path) -> Vec<PathBuf> {
        let entries = walk(folder, |path| path.ends_with("node_modules"))
            .filter(|entry| entry.file_type().is_dir());
        let folders =
            BTreeSet::from_iter(entries.take(MOST_FOLDERS).map(|entry| canonical(entry.path())));
        self.watch(|watched| watched.watch(&folders));
        folders
            .into_iter()
            .map(|folder| folder.join(FILE_NAME))
            .filter(|path| path.is_file())
            .collect()
    }

    /// Watches what a project has read. If that is any new folder, this returns `true`, and a file
    /// there may have changed in the meantime.
    pub fn follow(&mut self, places: &Watched) -> bool {
        self.watch(|watched| watched.arm(places))
    }

    pub fn note(&mut self, event: &notify::Event) {
        self.folders.iter_mut().for_each(|folders| folders.note(event));
    }
}
