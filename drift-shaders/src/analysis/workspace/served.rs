//! One manifest's project, or some files that are under no manifest.

use crate::analysis::checked::Checked;
use crate::analysis::index::Snapshot;
use crate::analysis::pick::Pick;
use crate::analysis::problem::{Problem, Severity};
use crate::base::{Source, Sources, Unsaved, canonical};
use crate::check::{Ledgers, StoredLedgers};
use crate::input::manifest::Caller;
use crate::input::records::Records;
use crate::input::{Inputs, Watched, is_module_file};
use drift_compose::base::Digest;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Served {
    /// The text of the manifest, for files that have none.
    draft: Option<String>,
    /// The last state in which the manifest could be read, with the modules as they are now.
    pub snapshot: Option<Arc<Snapshot>>,
    /// Why the manifest cannot be read now.
    pub errors: Vec<Problem>,
    /// Of the files of `snapshot`, while they are as they were read together.
    digest: Option<Digest>,
    /// What the last reading depended on, by canonical paths.
    pub watched: Watched,
    pub needs_reading: bool,
    /// When it last changed, by the workspace's count.
    pub revision: u64,
    /// What a build finds in this revision.
    pub checked: Option<Checked>,
    pub pick: Option<Pick>,
    /// What naga said in the last check that passed. A failed one may never come to most of that.
    passed: StoredLedgers,
    /// The same for the last check, if that failed.
    failed: StoredLedgers,
}

impl Served {
    pub fn new(draft: Option<String>) -> Self {
        Self { draft, needs_reading: true, ..Self::default() }
    }

    /// Whether a manifest on disk or in the editor stands behind it.
    pub fn has_manifest(&self) -> bool {
        self.draft.is_none()
    }

    pub fn needs_check(&self) -> bool {
        self.has_manifest() && self.errors.is_empty() && self.checked.is_none()
    }

    /// Its snapshot, if that has this file.
    pub fn having(&self, path: &Path) -> Option<&Snapshot> {
        self.snapshot.as_deref().filter(|snapshot| snapshot.id(path).is_some())
    }

    /// Takes in that `path` may have another text, or if it `may_be_new` may have come or gone.
    /// Returns whether the snapshot has changed.
    pub fn notice(&mut self, path: &Path, may_be_new: bool, unsaved: &Unsaved) -> bool {
        let known =
            self.snapshot.as_ref().and_then(|snapshot| Some((snapshot, snapshot.id(path)?)));
        // Any other file has a say in what the manifest means, or in which files there are.
        let is_plain_module = |(snapshot, id): &(&Arc<Snapshot>, _)| {
            let module = snapshot.project.modules().shared(*id);
            module.is_some_and(|module| module.place.stated_name.is_none())
                && snapshot.source(*id).unreadable.is_none()
        };
        if let Some((snapshot, id)) = known.filter(is_plain_module)
            && (unsaved.contains_key(path) || path.is_file())
        {
            let old = snapshot.source(id);
            let new = Source::read_over(&old.path, unsaved);
            let differs = (&new.text, &new.unreadable) != (&old.text, &old.unreadable);
            if differs {
                (self.snapshot, self.digest) =
                    (Some(Arc::new(snapshot.with_module(path, new))), None);
            }
            return differs;
        }
        let Watched { files, folders } = &self.watched;
        let may_hold_modules =
            is_module_file(path) || !path.is_file() || path.ends_with("wesl.toml");
        self.needs_reading |= known.is_some()
            || files.iter().any(|file| file.starts_with(path))
            || may_be_new
                && (!self.errors.is_empty()
                    || may_hold_modules
                        && folders
                            .iter()
                            .any(|folder| path.starts_with(folder) || folder.starts_with(path)));
        false
    }

    /// Reads everything again, and returns whether anything has changed.
    pub fn read(&mut self, manifest: &Path, unsaved: &Unsaved) -> bool {
        let (mut watched, sources) = (Watched::default(), Sources::over(unsaved.clone()));
        let read = Inputs::read_into(
            sources,
            (manifest, self.draft.as_deref()),
            Caller::Other,
            &Records::default(),
            &mut watched,
        );
        let resolve = |paths: Vec<PathBuf>| paths.iter().map(|path| canonical(path)).collect();
        self.watched = Watched { files: resolve(watched.files), folders: resolve(watched.folders) };
        self.needs_reading = false;
        let errors = read.as_ref().err().into_iter().flat_map(|error| error.diagnostics());
        let errors = Vec::from_iter(errors.map(|error| Problem::new(error, manifest)));
        let mut has_changed = std::mem::replace(&mut self.errors, errors) != self.errors;
        match read {
            Ok(inputs) => {
                if self.digest.replace(inputs.digest()) != self.digest {
                    self.snapshot = Some(Arc::new(Snapshot::new(inputs.parse())));
                    has_changed = true;
                }
            }
            // The last good project serves meanwhile, with the manifest's text as it is now.
            Err(_) => {
                self.digest = None;
                let stale =
                    self.snapshot.take().or_else(|| Some(Arc::new(stand_in(manifest, unsaved)?)));
                let source = Source::read_over(manifest, unsaved);
                self.snapshot = stale.map(|stale| Arc::new(stale.with_module(manifest, source)));
            }
        }
        has_changed
    }

    /// What the next check need not learn again.
    pub fn ledgers(&self) -> Ledgers {
        self.passed.with(&self.failed)
    }

    /// Takes the result of a check, which `is_current` if nothing has changed since it started.
    pub fn finish(&mut self, checked: Checked, learnt: StoredLedgers, is_current: bool) {
        match checked.problems.iter().any(|problem| problem.severity == Severity::Error) {
            true => self.failed = learnt,
            false => (self.passed, self.failed) = (learnt, StoredLedgers::default()),
        }
        if is_current {
            self.checked = Some(checked);
        }
    }
}

/// The modules beside a manifest that has never been readable, as an empty one would find them.
fn stand_in(manifest: &Path, unsaved: &Unsaved) -> Option<Snapshot> {
    let sources = Sources::over(unsaved.clone());
    let inputs = Inputs::read_into(
        sources,
        (manifest, Some("")),
        Caller::Other,
        &Records::default(),
        &mut Watched::default(),
    );
    Some(Snapshot::new(inputs.ok()?.parse()))
}
