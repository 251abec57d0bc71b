//! The public way into a build.

use super::compile::Compiled;
use super::session::Session;
use crate::base::files::{self, Generated};
use crate::base::{Diagnostic, Error, Progress};
use crate::emit::{RUST_FILE, TABLE_FILE};
use crate::input::manifest::{Caller, FILE_NAME};
use crate::input::records::{Define, Records};
use crate::input::{Inputs, Watched};
use drift_types::Record;
use std::fmt;
use std::path::{Path, PathBuf};

/// Builds every variant of the shaders in a `drift.toml`.
///
/// In a build script, [`run`](Self::run) it. Anywhere else, [`compile`](Self::compile) it.
#[derive(Clone, Default)]
#[must_use = "a `Build` does nothing until it is run"]
pub struct Build {
    manifest: Option<PathBuf>,
    pub(crate) records: Records,
    source_map: Option<bool>,
    pub(crate) cache_dir: Option<PathBuf>,
    pub(crate) progress: Progress,
    pub(crate) caller: Caller,
    /// 0 for one thread a core.
    pub(crate) threads: usize,
}

impl Build {
    /// A build of the `drift.toml` in the working directory, which for a build script or a test
    /// is the crate's root.
    pub fn new() -> Self {
        Self::default()
    }

    /// Builds another manifest: a file, or a folder that holds a `drift.toml`.
    pub fn manifest(mut self, path: impl Into<PathBuf>) -> Self {
        self.manifest = Some(path.into());
        self
    }

    /// Lets shaders import `T`, and the records in it, from the records module.
    ///
    /// The generated Rust asserts that the crate's `T` is the one that the shaders were built
    /// with. It finds it under the path that it has here: `gpu::Sky` in a build script is
    /// `crate::gpu::Sky` in the crate.
    pub fn record<T: Record>(mut self) -> Self {
        self.records.add::<T>(None);
        self
    }

    /// As [`record`](Self::record), for a `T` that the crate reaches by another `path`, such as
    /// `crate::render::Sky`.
    pub fn record_at<T: Record>(mut self, path: &str) -> Self {
        self.records.add::<T>(Some(path));
        self
    }

    /// Gives every shader a define, as `[defines]` in the manifest does, so that a constant which
    /// the host shares is written once. It is kept in the manifest's `records.file` with the
    /// records, where the `drift` command, editors and the users of a library find it.
    pub fn define(mut self, name: impl Into<String>, value: impl Into<Define>) -> Self {
        self.records.define(name.into(), value.into());
        self
    }

    /// Whether the table says where each part of its texts was written, whatever the manifest's
    /// `source_map` says. A build script can so keep the map out of a release.
    pub fn source_map(mut self, is_wanted: bool) -> Self {
        self.source_map = Some(is_wanted);
        self
    }

    /// Keeps what the build learns in `dir`, so that the next one does only what has changed.
    /// [`run`](Self::run) uses a folder in `OUT_DIR` by default, and other builds have no cache.
    pub fn cache_dir(mut self, dir: impl Into<PathBuf>) -> Self {
        self.cache_dir = Some(dir.into());
        self
    }

    /// Builds and checks every variant. It writes nothing but the cache.
    pub fn compile(&self) -> Result<Output, Error> {
        self.compile_watching(&mut Watched::default(), |_| Ok(()))
    }

    /// Writes the records and defines to the manifest's `records.file`, whether or not the shaders build.
    /// [`run`](Self::run) does this too. It is an error if that is a file that drift did not write.
    pub fn write_records(&self) -> Result<(), Error> {
        let inputs = self.session()?.run(|| self.read(&mut Watched::default()))?;
        if inputs.manifest.own().records_file.is_none() {
            return Err(Error::plain(
                "the manifest names no file for the records: set `file` under `[records]`",
            ));
        }
        self.keep_records(&inputs)
    }

    pub(crate) fn keep_records(&self, inputs: &Inputs) -> Result<(), Error> {
        match &inputs.manifest.own().records_file {
            Some(file) if !self.records.is_empty() => {
                files::write_generated(&[(Generated::Records, file, inputs.records.as_bytes())])
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn manifest_path(&self) -> PathBuf {
        match &self.manifest {
            Some(path)
                if path.is_file()
                    || path.extension().is_some_and(|end| end == "toml") && !path.is_dir() =>
            {
                path.clone()
            }
            Some(dir) => dir.join(FILE_NAME),
            None => FILE_NAME.into(),
        }
    }

    pub(crate) fn read(&self, watched: &mut Watched) -> Result<Inputs, Error> {
        let mut inputs =
            Inputs::read(&self.manifest_path(), None, self.caller, &self.records, watched)?;
        inputs.manifest.has_source_map = self.source_map.unwrap_or(inputs.manifest.has_source_map);
        Ok(inputs)
    }

    pub(crate) fn session(&self) -> Result<Session, Error> {
        let Self { cache_dir, threads, progress, .. } = self;
        Session::start(self.manifest_path(), cache_dir.clone(), *threads, progress.clone())
    }

    /// Compiles, and notes in `watched` what a later build depends on. `prepare` sees the inputs
    /// first.
    pub(crate) fn compile_watching(
        &self,
        watched: &mut Watched,
        prepare: impl FnOnce(&Inputs) -> Result<(), Error>,
    ) -> Result<Output, Error> {
        let session = self.session()?;
        let inputs = session.run(|| self.read(watched))?;
        prepare(&inputs)?;
        session.compile(inputs).map(Output)
    }
}

impl fmt::Debug for Build {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Build").field("manifest", &self.manifest_path()).finish_non_exhaustive()
    }
}

/// A finished build: every variant is valid.
#[derive(Clone)]
pub struct Output(pub(crate) Compiled);

impl Output {
    /// The table, as `drift-runtime` reads it.
    pub fn table_bytes(&self) -> &[u8] {
        &self.0.table
    }

    /// The generated Rust. It expects the table beside it, as `shaders.drift`.
    pub fn rust(&self) -> &str {
        &self.0.rust
    }

    /// The WGSL of the records module. Empty if there are no records.
    pub fn records(&self) -> &str {
        &self.0.records
    }

    /// What is allowed and probably not meant.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// Writes `shaders.drift` and `shaders.rs` in `dir`, each whole or not at all. A file that
    /// would not change is left alone. If either is a file that drift did not write, that is an
    /// error and nothing is written.
    pub fn write(&self, dir: impl AsRef<Path>) -> Result<(), Error> {
        files::write_generated(&[
            (Generated::Table, &dir.as_ref().join(TABLE_FILE), self.table_bytes()),
            (Generated::Rust, &dir.as_ref().join(RUST_FILE), self.rust().as_bytes()),
        ])
    }

    /// As [`write`](Self::write), for a folder of cargo's, where nothing is anyone's work.
    pub(crate) fn overwrite(&self, dir: &Path) -> Result<(), Error> {
        let (table, rust) = (dir.join(TABLE_FILE), dir.join(RUST_FILE));
        files::write_all(&[(&table, self.table_bytes()), (&rust, self.rust().as_bytes())])
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut output = f.debug_struct("Output");
        output.field("table_bytes", &self.0.table.len()).field("warnings", &self.0.warnings);
        output.finish_non_exhaustive()
    }
}
