//! Glob patterns for the files under a folder.

use super::schema::Text;
use drift_compose::base::{Fault, FileId, Span};
use glob::{MatchOptions, Pattern};
use std::path::{Component, Path, PathBuf};

/// Patterns such as `old/**`, which are relative to one folder.
#[derive(Clone, Default)]
pub(crate) struct Patterns {
    base: PathBuf,
    patterns: Vec<Pattern>,
    /// Whether `*` stops at a `/`.
    stops_at_slash: bool,
}

impl Patterns {
    /// The patterns that are `written` in `file`, which lies in `base`. Bad ones add to `faults`.
    pub(super) fn new(
        written: &[Text],
        (file, base): (FileId, &Path),
        stops_at_slash: bool,
        faults: &mut Vec<Fault>,
    ) -> Self {
        let compile = |text: &Text| {
            let slashed = text.get_ref().replace('\\', "/");
            let refuse = |cause: glob::PatternError| {
                let message = format!("`{text}` is not a pattern: {}", cause.msg);
                faults.push(Fault::at(Span::new(file, text.span()), message));
            };
            Pattern::new(slashed.trim_start_matches("./").trim_end_matches('/'))
                .map_err(refuse)
                .ok()
        };
        Self {
            base: base.to_owned(),
            patterns: written.iter().filter_map(compile).collect(),
            stops_at_slash,
        }
    }

    /// Whether one of them matches `path`, or a folder that holds it. `path` must start with the
    /// folder that they are relative to.
    pub fn cover(&self, path: &Path) -> bool {
        let plain =
            |path: &Path| PathBuf::from_iter(path.components().filter(|c| *c != Component::CurDir));
        let options =
            MatchOptions { require_literal_separator: self.stops_at_slash, ..MatchOptions::new() };
        !self.patterns.is_empty()
            && plain(path).strip_prefix(plain(&self.base)).is_ok_and(|relative| {
                let mut paths = relative.ancestors().filter(|path| !path.as_os_str().is_empty());
                paths.any(|path| self.patterns.iter().any(|p| p.matches_path_with(path, options)))
            })
    }
}
