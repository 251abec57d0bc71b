//! The error of a build.

use super::diagnostic::Diagnostic;
use super::sources::Sources;
use drift_compose::base::Fault;
use drift_types::order;
use std::fmt;
use std::path::PathBuf;

/// A failed build: every independent error that it found.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(faults: impl IntoIterator<Item = Fault>, sources: &Sources) -> Self {
        let mut faults: Vec<_> = faults.into_iter().collect();
        order::sort(&mut faults);
        faults.dedup();
        Self { diagnostics: faults.into_iter().map(|f| Diagnostic::error(f, sources)).collect() }
    }

    /// An error that is in no source file.
    pub(crate) fn plain(message: impl Into<String>) -> Self {
        Self::new([Fault::new(message.into())], &Sources::default())
    }

    pub(crate) fn io(action: &str, path: impl Into<PathBuf>, cause: impl fmt::Display) -> Self {
        Self::plain(format!("cannot {action} `{}`: {cause}", path.into().display()))
    }

    /// The errors, by file and line. There is at least one.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<_> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

/// The same as `Display`, so that `unwrap` and `?` in `main` show something readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
