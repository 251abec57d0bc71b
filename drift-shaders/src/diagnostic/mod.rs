//! Errors and warnings, as users see them.

mod fault;
mod render;

pub(crate) use fault::{Fault, FileId, Span, closest};

use crate::sources::Sources;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::{Path, PathBuf};

/// One error or warning. `Display` shows it as rustc would, with the source line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    is_error: bool,
    message: String,
    /// The place of the problem comes first.
    places: Vec<Place>,
    notes: Vec<String>,
    help: Option<String>,
}

/// A stretch of a file, with the lines around it so that it can be shown without the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Place {
    path: String,
    /// The line, and the column in characters, both from 1.
    start: (usize, usize),
    end: (usize, usize),
    label: String,
    /// The whole lines that the stretch lies on.
    lines: String,
    /// The stretch, in bytes of `lines`.
    range: std::ops::Range<usize>,
}

impl Place {
    fn new(sources: &Sources, span: Span, label: String) -> Self {
        let file = sources.get(span.file);
        let text = file.text.as_str();
        let start = text.floor_char_boundary(span.start as usize);
        let end = text.floor_char_boundary(span.end as usize).max(start);
        let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let position = |at: usize| (file.line_of(at), text[line_start(at)..at].chars().count() + 1);
        let first = line_start(start);
        let last = text[end..].find('\n').map_or(text.len(), |newline| end + newline);
        Self {
            path: file.display_path(),
            start: position(start),
            end: position(end),
            label,
            lines: text[first..last].to_owned(),
            range: start - first..end - first,
        }
    }
}

impl Diagnostic {
    pub(crate) fn error(fault: Fault, sources: &Sources) -> Self {
        let Fault { span, message, mut labels, notes, help, .. } = fault;
        let own = labels.iter().position(|(labelled, _)| Some(*labelled) == span);
        let own = own.map(|index| labels.remove(index).1).unwrap_or_default();
        let places = span.map(|span| (span, own)).into_iter().chain(labels);
        let places = places.map(|(span, label)| Place::new(sources, span, label)).collect();
        Self { is_error: true, message, places, notes, help }
    }

    pub(crate) fn warning(fault: Fault, sources: &Sources) -> Self {
        Self { is_error: false, ..Self::error(fault, sources) }
    }

    /// Whether it stops the build, unlike a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file, the line and the column in characters, the last two counted from 1.
    pub fn location(&self) -> Option<(&Path, usize, usize)> {
        self.places.first().map(|place| (Path::new(&place.path), place.start.0, place.start.1))
    }

    /// The text of `Display`, with ANSI colours.
    pub fn to_ansi(&self) -> String {
        render::text(self, true)
    }

    /// One line of JSON, in the format that `docs/command-line.md` gives.
    pub fn to_json(&self) -> String {
        render::json(self)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::text(self, false))
    }
}

/// A failed build: every independent error that it found.
#[derive(Clone)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(faults: impl IntoIterator<Item = Fault>, sources: &Sources) -> Self {
        let mut faults: Vec<_> = faults.into_iter().collect();
        faults.sort();
        faults.dedup();
        Self { diagnostics: faults.into_iter().map(|f| Diagnostic::error(f, sources)).collect() }
    }

    /// An error that is in no source file.
    pub(crate) fn plain(message: impl Into<String>) -> Self {
        Self::new([Fault::new(message)], &Sources::default())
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
