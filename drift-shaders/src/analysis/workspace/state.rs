//! Keeps the projects in step with the editor and the disk.

use super::checker::Running;
use super::disk::{Disk, is_searched};
use super::event::{Event, News, Sink};
use super::served::Served;
use crate::analysis::index::Snapshot;
use crate::analysis::queries::{Cursor, Heading};
use crate::analysis::text::Position;
use crate::base::{Error, Progress, Source, Unsaved};
use crate::driver::Session;
use crate::input::is_module_file;
use crate::input::manifest::FILE_NAME;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Every project that an editor's folders and open files belong to.
///
/// Changes are only noted until [`refresh`](Self::refresh), so that a burst of them costs as much as
/// one. Every path must be [`canonical`](crate::analysis::canonical).
pub struct Workspace {
    folders: Vec<PathBuf>,
    pub(super) unsaved: Unsaved,
    /// By the path of the manifest. Files under none have a made-up one for each folder.
    pub(super) projects: BTreeMap<PathBuf, Served>,
    /// The paths that have changed, each with whether it may have come or gone.
    changes: BTreeMap<PathBuf, bool>,
    revision: u64,
    disk: Disk,
    running: Option<Running>,
    /// Reading has threads of its own, so that it never waits for a check.
    readers: Session,
    pub(super) checkers: Session,
    sink: Sink,
}

impl Workspace {
    /// A workspace with no folders. Other threads call `sink` with what it must [take](Self::take).
    pub fn new(sink: impl Fn(Event) + Send + Sync + 'static) -> Result<Self, Error> {
        let (sink, threads) = (Arc::new(sink) as Sink, || {
            Session::start(PathBuf::new(), None, 0, Progress::default())
        });
        let (folders, unsaved, projects, changes, revision, running) = Default::default();
        let (readers, checkers, disk) = (threads()?, threads()?, Disk::new(sink.clone()));
        Ok(Self {
            folders,
            unsaved,
            projects,
            changes,
            revision,
            disk,
            running,
            readers,
            checkers,
            sink,
        })
    }

    /// Serves every manifest under a folder.
    pub fn add_folder(&mut self, folder: PathBuf) {
        self.changes.insert(folder.clone(), true);
        self.folders.push(folder);
    }

    /// Serves those only as long as a file of theirs is open.
    pub fn remove_folder(&mut self, folder: &Path) {
        self.folders.retain(|other| other != folder);
        self.changes.insert(folder.to_owned(), true);
    }

    /// Takes `text` for that of a file, whatever the disk has, or with `None` goes back to the disk.
    pub fn set_text(&mut self, path: &Path, text: Option<&str>) {
        let unsaved = Arc::make_mut(&mut self.unsaved);
        let is_an_edit = match text {
            Some(text) => unsaved.insert(path.to_owned(), text.into()).is_some(),
            None => unsaved.remove(path).is_none(),
        };
        *self.changes.entry(path.to_owned()).or_default() |= !is_an_edit;
    }

    /// Notes that a file or a folder has been written, made or removed.
    pub fn changed_on_disk(&mut self, path: &Path) {
        self.changes.insert(path.to_owned(), true);
    }

    /// Takes news from another thread.
    pub fn take(&mut self, Event(news): Event) {
        match news {
            News::Checked(result) => {
                if let Some(Running { manifest, revision, .. }) = self.running.take()
                    && let Some(served) = self.projects.get_mut(&manifest)
                    && let Some((checked, learnt)) = result.map(|result| *result)
                {
                    served.finish(checked, learnt, served.revision == revision);
                }
            }
            News::Disk(event) => {
                self.disk.note(&event);
                self.projects
                    .values_mut()
                    .for_each(|served| served.needs_reading |= event.need_rescan());
                // A new link matters where it stands, as well as where it leads.
                for path in &event.paths {
                    self.changed_on_disk(path);
                    self.changed_on_disk(&crate::base::canonical(path));
                }
            }
        }
    }

    /// Why changes on disk may be missed, if that has come up since this was last called.
    pub fn take_watch_failure(&mut self) -> Option<Error> {
        self.disk.failure.take()
    }

    /// Brings the projects up to date, and has the one checked that changed last.
    pub fn refresh(&mut self) {
        let changes = std::mem::take(&mut self.changes);
        let mut changed = Vec::new();
        for (manifest, served) in &mut self.projects {
            for (path, &may_be_new) in &changes {
                changed.extend(
                    served.notice(path, may_be_new, &self.unsaved).then(|| manifest.clone()),
                );
            }
        }
        let has_new = changes.values().any(|&may_be_new| may_be_new);
        if has_new {
            self.find_manifests(changes.keys());
        }
        changed.extend(self.read_projects());
        if has_new || !changed.is_empty() {
            self.serve_strays();
        }
        // Of those that change together, the one whose file the user has open is checked first.
        changed.sort_by_key(|manifest| {
            self.projects
                .get(manifest)
                .map(|served| self.unsaved.keys().any(|path| served.having(path).is_some()))
        });
        changed.iter().for_each(|manifest| self.invalidate(manifest));
        self.schedule();
    }

    pub(super) fn invalidate(&mut self, manifest: &Path) {
        self.revision += 1;
        if let Some(served) = self.projects.get_mut(manifest) {
            (served.revision, served.checked) = (self.revision, None);
        }
    }

    /// Serves the manifests under the folders and above the open files, and no others.
    fn find_manifests<'a>(&mut self, changed: impl Iterator<Item = &'a PathBuf>) {
        let is_inside = |path: &Path| self.folders.iter().any(|folder| is_searched(folder, path));
        let mut found = Vec::from_iter(self.projects.keys().cloned());
        for path in changed.filter(|path| is_inside(path)) {
            found.extend(if path.is_dir() { self.disk.search(path) } else { vec![path.clone()] });
        }
        found.retain(|path| is_inside(path));
        found.extend(
            self.unsaved
                .keys()
                .flat_map(|path| path.ancestors().skip(1))
                .map(|dir| dir.join(FILE_NAME)),
        );
        found.retain(|path| {
            path.ends_with(FILE_NAME) && (self.unsaved.contains_key(path) || path.is_file())
        });
        self.projects.retain(|manifest, served| !served.has_manifest() || found.contains(manifest));
        for manifest in found {
            self.projects.entry(manifest).or_insert_with(|| Served::new(None));
        }
    }

    /// Reads the projects that need it, and returns the manifests of those that have changed.
    fn read_projects(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (manifest, served) in &mut self.projects {
            while served.needs_reading {
                changed.extend(
                    self.readers
                        .run(|| served.read(manifest, &self.unsaved))
                        .then(|| manifest.clone()),
                );
                served.needs_reading = self.disk.follow(&mut served.watched);
            }
        }
        changed
    }

    /// Gives each open module that no manifest has a project of the files around it.
    fn serve_strays(&mut self) {
        let is_claimed = |path: &Path| {
            self.projects
                .values()
                .any(|served| served.has_manifest() && served.having(path).is_some())
        };
        let strays = self.unsaved.keys().filter(|path| is_module_file(path) && !is_claimed(path));
        let strays =
            Vec::from_iter(strays.map(|path| (path.with_file_name("<no manifest>"), path.clone())));
        self.projects.retain(|key, served| {
            served.has_manifest() || strays.iter().any(|(other, _)| other == key)
        });
        for (key, path) in &strays {
            let folder = self.folders.iter().find(|folder| path.starts_with(folder));
            let package = path
                .ancestors()
                .skip(1)
                .find(|dir| dir.join("wesl.toml").is_file() || dir.join("package.wesl").is_file());
            let roots = package
                .into_iter()
                .chain(path.parent())
                .chain(folder.map(PathBuf::as_path))
                .filter(|dir| dir.is_dir());
            let include = toml::Value::from(Vec::from_iter(roots.filter_map(Path::to_str)));
            // Outside the workspace, a file's folder may be a home folder.
            let depth = if folder.or(package.map(|_| key)).is_some() { "" } else { "'*/*/*'" };
            let draft = format!("include = {include}\nexclude = [{depth}]\n");
            self.projects.entry(key.clone()).or_insert_with(|| Served::new(Some(draft)));
        }
        self.read_projects();
        // No search finds a hidden file, or one that is in no folder.
        for (key, path) in &strays {
            let served = self.projects.get_mut(key).filter(|served| served.having(path).is_none());
            if let Some(snapshot) = served.and_then(|served| served.snapshot.as_mut()) {
                *snapshot =
                    Arc::new(snapshot.with_module(path, Source::read_over(path, &self.unsaved)));
            }
        }
    }

    fn schedule(&mut self) {
        let waiting = self.projects.iter_mut().filter(|(_, served)| served.needs_check());
        let next = waiting.max_by_key(|(_, served)| served.revision);
        match (&self.running, next) {
            (Some(running), next)
                if next.as_ref().is_none_or(|(_, next)| next.revision != running.revision) =>
            {
                running.cancel()
            }
            (None, Some((manifest, served))) => {
                let Some(snapshot) = served.snapshot.clone() else { return };
                let ledgers = served.ledgers();
                let (project, inputs) =
                    ((manifest.clone(), served.revision), (snapshot, served.pick.clone(), ledgers));
                self.running =
                    Some(Running::start(&self.checkers, project, inputs, self.sink.clone()));
            }
            _ => {}
        }
    }

    /// The project that knows a file best, with its manifest.
    pub(super) fn best_for(&self, path: &Path) -> Option<(&PathBuf, &Served, &Snapshot)> {
        let having = self
            .projects
            .iter()
            .filter_map(|(manifest, served)| Some((manifest, served, served.having(path)?)));
        let having = Vec::from_iter(having);
        if let [only] = having[..] {
            return Some(only);
        }
        having.into_iter().max_by_key(|(manifest, served, snapshot)| {
            let id = snapshot.id(path);
            let is_used = id.is_some_and(|id| snapshot.shaders_with(id).next().is_some());
            let is_above = manifest.parent().is_some_and(|dir| path.starts_with(dir));
            (
                served.has_manifest(),
                is_used,
                served.pick.is_some(),
                id.is_some_and(|id| snapshot.owns(id)),
                is_above,
                manifest.components().count(),
            )
        })
    }

    fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.projects.values().filter_map(|served| served.snapshot.as_deref())
    }

    /// A place in a module or a manifest that some project has.
    pub fn at(&self, path: &Path, position: Position) -> Option<Cursor<'_>> {
        let (_, served, snapshot) = self.best_for(path)?;
        let id = snapshot.id(path)?;
        // Files under no manifest may see those of one, but the reverse is no use.
        let all =
            self.projects.values().filter(|other| other.has_manifest() || !served.has_manifest());
        let all = all.filter_map(|served| served.snapshot.as_deref()).collect();
        let (checked, pick) = (served.checked.as_ref(), served.pick.as_ref());
        Some(Cursor {
            snapshot,
            checked,
            pick,
            all,
            id,
            offset: snapshot.source(id).offset(position),
        })
    }

    /// The declarations of all projects whose names have the letters of `query`, in its order.
    pub fn search(&self, query: &str) -> Vec<Heading> {
        let mut found =
            Vec::from_iter(self.snapshots().flat_map(|snapshot| snapshot.search(query)));
        found.sort_by(|a, b| (a.name.len(), &a.name_at).cmp(&(b.name.len(), &b.name_at)));
        found.dedup_by(|a, b| a.name_at == b.name_at);
        found
    }
}
