//! What the `drift` command and the benchmarks need beyond [`Build`]. None of it is a promise.

use super::builder::Build;
use crate::base::{Error, files, unwind};
use crate::input::manifest;
use std::sync::Arc;

pub use super::expand::{Expand, Expanded};
#[cfg(feature = "schema")]
pub use crate::input::manifest::json_schema as manifest_schema;

/// Has `listener` told the name of each step, how many of its parts are done, and of how many.
pub fn with_progress(
    mut build: Build,
    listener: impl Fn(&str, usize, usize) + Send + Sync + 'static,
) -> Build {
    build.progress.0 = Some(Arc::new(listener));
    build
}

/// Starts this many threads for each build, rather than one a core.
pub fn with_threads(mut build: Build, threads: usize) -> Build {
    build.threads = threads;
    build
}

/// Keeps the panics of naga that a build turns into errors off the terminal. It sets the process's
/// panic hook.
pub fn silence_guarded_panics() {
    unwind::silence_guarded_panics();
}

/// Writes a file whole or not at all, and the folders above it.
pub fn write_file(path: &std::path::Path, text: &str) -> Result<(), Error> {
    files::write_all(&[(path, text.as_bytes())])
}

/// As `canonicalize`, but in a form that cargo accepts on Windows too.
pub fn real_path(path: &std::path::Path) -> std::io::Result<std::path::PathBuf> {
    manifest::real_path(path)
}

/// Whether there is a `.wgsl` or a `.wesl` file under `dir`.
pub fn has_modules(dir: &std::path::Path) -> bool {
    crate::input::walk(dir, |_| false).any(|entry| entry.file_type().is_file())
}
