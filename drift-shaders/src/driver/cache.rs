//! What one build leaves on disk for the next.
//!
//! A project has one file, which holds only what its last good build used. It is replaced
//! atomically and carries a checksum, so a second build or a kill can cost time and nothing else.

use super::compile::Compiled;
use crate::base::files;
use crate::check::{Ledgers, StoredLedgers};
use drift_compose::base::{Digest, digest};
use drift_types::order;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use xxhash_rust::xxh3::xxh3_128;

const EXTENSION: &str = "drift-cache";
/// When a folder's caches pass this, those that were written longest ago are removed.
const FOLDER_BYTES: u64 = 128 << 20;
/// A staged file this old was left by a build that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

pub(crate) struct Cache {
    path: Option<PathBuf>,
    /// The digest of the last build's inputs, its result, and then its ledgers.
    stored: Vec<u8>,
}

/// Stands for this compiler. Two builds of one version can differ, in drift's own commit or in
/// naga's, so the executable is part of it.
fn compiler_identity() -> Digest {
    let executable = std::env::current_exe().and_then(std::fs::metadata).ok();
    let stamp = executable.map(|file| (file.len(), file.modified().ok()));
    digest(&(env!("CARGO_PKG_VERSION"), stamp))
}

fn checksum(payload: &[u8]) -> [u8; 16] {
    (xxh3_128(payload) ^ compiler_identity()).to_le_bytes()
}

impl Cache {
    /// The cache in `dir` for the manifest at `manifest`. With no `dir` it is empty and stays so.
    pub fn open(dir: Option<&Path>, manifest: &Path) -> Self {
        let project = digest(&manifest.canonicalize().unwrap_or_else(|_| manifest.to_owned()));
        let path = dir.map(|dir| dir.join(format!("{project:032x}.{EXTENSION}")));
        let bytes = path.as_ref().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        let whole = bytes.split_first_chunk().filter(|(sum, payload)| **sum == checksum(payload));
        Self { path, stored: whole.map(|(_, payload)| payload.to_vec()).unwrap_or_default() }
    }

    /// The last build's result, if its inputs had this digest.
    pub fn result(&self, inputs: Digest) -> Option<Compiled> {
        let (stored_inputs, result) =
            postcard::from_bytes::<(Digest, Compiled)>(&self.stored).ok()?;
        (stored_inputs == inputs).then_some(result)
    }

    pub fn ledgers(&self) -> Ledgers {
        let stored = postcard::from_bytes::<(Digest, Compiled, StoredLedgers)>(&self.stored);
        stored.map(|stored| stored.2).unwrap_or_default().into()
    }

    /// Replaces the cache. One that cannot be written only makes the next build slower.
    pub fn save(&self, inputs: Digest, result: &Compiled, ledgers: Ledgers) {
        let Some(path) = &self.path else { return };
        let ledgers = StoredLedgers::from(ledgers);
        let Ok(payload) = postcard::to_allocvec(&(inputs, result, ledgers)) else { return };
        let bytes = [&checksum(&payload)[..], &payload].concat();
        if files::write_all(&[(path, &bytes)]).is_ok()
            && let Some(dir) = path.parent()
        {
            prune(dir, FOLDER_BYTES);
        }
    }
}

fn prune(dir: &Path, most_bytes: u64) {
    let mut caches = Vec::new();
    for entry in std::fs::read_dir(dir).into_iter().flatten().flatten() {
        let Ok(file) = entry.metadata() else { continue };
        let (path, written) = (entry.path(), file.modified().unwrap_or(SystemTime::UNIX_EPOCH));
        if path.extension().is_some_and(|extension| extension == EXTENSION) {
            caches.push((std::cmp::Reverse(written), file.len(), path));
        } else if files::is_staged(&entry.file_name())
            && written.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)
        {
            let _ = std::fs::remove_file(path);
        }
    }
    order::sort(&mut caches);
    let mut total = 0;
    for (_, len, path) in caches {
        total += len;
        if total > most_bytes {
            let _ = std::fs::remove_file(path);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_removes_the_oldest_caches_and_nothing_else() {
        let dir = tempfile::tempdir().unwrap();
        let names = ["new.drift-cache", "old.drift-cache", ".drift-notes", ".drift-killed.staged"];
        for (hours, name) in (0..).zip(names) {
            let file = std::fs::File::create(dir.path().join(name)).unwrap();
            file.set_len(60).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3600)).unwrap();
        }
        prune(dir.path(), 100);
        assert_eq!(names.map(|name| dir.path().join(name).exists()), [true, false, true, false]);
    }
}
