//! The source lines that a diagnostic shows.

use super::sources::Sources;
use drift_compose::base::Span;
use serde::{Deserialize, Serialize};

/// A stretch of a file, with the lines around it so that it can be shown without the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Excerpt {
    pub path: String,
    /// The line, and the column in characters, both from 1.
    pub start: (usize, usize),
    pub end: (usize, usize),
    pub label: String,
    /// The whole lines that the stretch lies on.
    pub lines: String,
    /// The stretch, in bytes of `lines`.
    pub range: std::ops::Range<usize>,
}

impl Excerpt {
    pub fn new(sources: &Sources, span: Span, label: String) -> Self {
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
