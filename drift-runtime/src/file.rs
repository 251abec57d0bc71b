//! Replacing a file in one step.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

const MOST_LINKS: usize = 40;

/// Writes `bytes` beside `path` and renames them over it, so that any reader, in this process or
/// another, sees a whole file. Missing folders are made.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static WRITES: AtomicU64 = AtomicU64::new(0);

    // `process::id` panics where there are no processes.
    if cfg!(all(target_family = "wasm", target_os = "unknown")) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    // A symbolic link stays one, and the file that it leads to is replaced.
    let follow = |at: &PathBuf| Some(at.with_file_name("").join(at.read_link().ok()?));
    let mut chain = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS);
    let path = &chain
        .find(|at| !at.is_symlink())
        .ok_or_else(|| io::Error::other("its links form a loop"))?;
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let unique = format!("{}-{}.tmp", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
    let draft = path.with_added_extension(unique);
    let written = std::fs::File::create(&draft).and_then(|mut file| {
        if let Ok(old) = path.metadata() {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_data()
    });
    written.and_then(|()| std::fs::rename(&draft, path)).inspect_err(|_| {
        let _ = std::fs::remove_file(&draft);
    })
}
