//! Watches each folder once. A second watch on a path leaks the first on Windows, and restarts the
//! stream of events on macOS.

use crate::base::Error;
use crate::input::{Watched, folders_under};
use notify::event::ModifyKind;
use notify::{Event, EventKind, RecursiveMode, Watcher};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub(crate) struct WatchedFolders<W> {
    watcher: W,
    folders: BTreeSet<PathBuf>,
}

impl<W: Watcher> WatchedFolders<W> {
    pub fn new(watcher: W) -> Self {
        Self { watcher, folders: BTreeSet::new() }
    }

    /// Watches those of `wanted` that are not watched yet, and returns whether there were any.
    pub fn watch(&mut self, wanted: &BTreeSet<PathBuf>) -> Result<bool, Error> {
        let (mut has_new, mut failure) = (false, None);
        for folder in wanted - &self.folders {
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => has_new |= self.folders.insert(folder),
                Err(cause) if folder.exists() => failure = Some(Error::io("watch", &folder, cause)),
                Err(_) => {}
            }
        }
        failure.map_or(Ok(has_new), Err)
    }

    /// Watches folders rather than files, since an editor that saves by renaming replaces the
    /// file. Each is watched by itself, which keeps out of `target`. Returns whether any is new.
    pub fn arm(&mut self, watched: &Watched) -> Result<bool, Error> {
        let nearest_folder = |path: &Path| {
            path.ancestors().skip(1).find_map(|dir| dir.join(".").canonicalize().ok())
        };
        let files =
            watched.files.iter().flat_map(|file| [Some(file.clone()), file.canonicalize().ok()]);
        let mut wanted: BTreeSet<_> =
            files.flatten().filter_map(|file| nearest_folder(&file)).collect();
        let under = watched.folders.iter().flat_map(|folder| folders_under(folder));
        wanted.extend(under.filter_map(|folder| folder.canonicalize().ok()));
        self.watch(&wanted)
    }

    /// Ends the watch of each folder that `event` may have removed or replaced. A watch follows the
    /// folder rather than its path, so the next [`Self::watch`] must make a new one.
    pub fn note(&mut self, event: &Event) {
        let replaces = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        let is_stale = |folder: &PathBuf| {
            event.need_rescan()
                || replaces && event.paths.iter().any(|path| folder.starts_with(path))
        };
        for folder in self.folders.extract_if(.., is_stale) {
            // The system may have ended the watch already.
            _ = self.watcher.unwatch(&folder);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use notify::event::{Flag, RemoveKind, RenameMode};
    use std::path::Path;

    /// Keeps the calls that it gets.
    struct Calls(Vec<String>);

    impl Watcher for Calls {
        fn new<F: notify::EventHandler>(_: F, _: notify::Config) -> notify::Result<Self> {
            Ok(Self(Vec::new()))
        }

        fn watch(&mut self, path: &Path, _: RecursiveMode) -> notify::Result<()> {
            self.0.push(format!("+{}", path.display()));
            Ok(())
        }

        fn unwatch(&mut self, path: &Path) -> notify::Result<()> {
            self.0.push(format!("-{}", path.display()));
            Ok(())
        }

        fn kind() -> notify::WatcherKind {
            notify::WatcherKind::NullWatcher
        }
    }

    #[test]
    fn a_folder_is_watched_again_only_once_it_may_have_been_replaced() {
        let mut folders = WatchedFolders::new(Calls(Vec::new()));
        let mut after = |event: Event| {
            folders.note(&event);
            let has_new = folders.watch(&["a", "a/b", "a/b/c"].map(PathBuf::from).into()).unwrap();
            (has_new, std::mem::take(&mut folders.watcher.0).join(" "))
        };
        let event = |kind, path: &str| Event::new(kind).add_path(path.into());
        let rename = EventKind::Modify(ModifyKind::Name(RenameMode::To));

        assert_eq!(after(Event::default()), (true, "+a +a/b +a/b/c".into()));
        assert_eq!(after(event(rename, "a/b/saved.wgsl")), (false, String::new()));
        assert_eq!(after(event(EventKind::Modify(ModifyKind::Any), "a/b")), (false, String::new()));
        assert_eq!(after(event(rename, "a/b")).1, "-a/b -a/b/c +a/b +a/b/c");
        assert_eq!(after(event(EventKind::Remove(RemoveKind::Folder), "a/b/c")).1, "-a/b/c +a/b/c");
        assert_eq!(
            after(Event::default().set_flag(Flag::Rescan)).1,
            "-a -a/b -a/b/c +a +a/b +a/b/c"
        );
    }
}
