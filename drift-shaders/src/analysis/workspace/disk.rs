//! Finds manifests, and watches the folders that projects read, since not every editor can.

use super::event::{Event, News, Sink};
use crate::base::{Error, canonical};
use crate::driver::{WatchedFolders, may_matter};
use crate::input::manifest::FILE_NAME;
use crate::input::{Watched, is_passed_over, walk};
use notify::RecommendedWatcher;
use notify::event::Flag;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use walkdir::DirEntry;

/// A folder with more than this under it is searched and watched no further. A file that is opened
/// still finds the manifests above it, and the files that a project has are still watched.
const MOST_FOLDERS: usize = 4_096;

fn is_foreign(path: &Path) -> bool {
    path.ends_with("node_modules")
}

fn folders_under(folder: &Path) -> impl Iterator<Item = DirEntry> {
    walk(folder, is_foreign).filter(|entry| entry.file_type().is_dir()).take(MOST_FOLDERS)
}

/// Whether a search of `folder` would come to `path`.
pub(super) fn is_searched(folder: &Path, path: &Path) -> bool {
    let mut steps = path.ancestors().take_while(|step| *step != folder);
    path.starts_with(folder) && !steps.any(|step| is_passed_over(step) || is_foreign(step))
}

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
        let folders = BTreeSet::from_iter(folders_under(folder).map(|it| canonical(it.path())));
        self.watch(|watched| watched.watch(&folders));
        folders
            .into_iter()
            .map(|folder| folder.join(FILE_NAME))
            .filter(|path| path.is_file())
            .collect()
    }

    /// Watches what a project has read. If that is any new folder, this returns `true`, and a file
    /// there may have changed in the meantime.
    ///
    /// Changes come by their canonical paths, so `places` gains the folders that its links lead to.
    pub fn follow(&mut self, places: &mut Watched) -> bool {
        let under = Vec::from_iter(places.folders.iter().flat_map(|folder| folders_under(folder)));
        let links = under.iter().filter(|entry| entry.path_is_symlink());
        places.folders.extend(links.map(|link| canonical(link.path())));
        let folders = BTreeSet::from_iter(under.iter().map(|entry| canonical(entry.path())));
        let files = Watched { files: places.files.clone(), folders: Vec::new() };
        self.watch(|watched| watched.arm(&files)) | self.watch(|watched| watched.watch(&folders))
    }

    pub fn note(&mut self, event: &notify::Event) {
        self.folders.iter_mut().for_each(|folders| folders.note(event));
    }
}
