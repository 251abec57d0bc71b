//! Tells the client of each file's problems, whenever those or the file's version change.

use super::state::State;
use super::transport::notify;
use drift_shaders::analysis::{Problem, Severity};
use lsp_types::notification::PublishDiagnostics;
use lsp_types::*;
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Default)]
pub struct Publisher {
    /// What the client was last told of each file that is open or has problems.
    told: BTreeMap<PathBuf, PublishDiagnosticsParams>,
    /// The files to look at again, the next one last. `None` if that is to be all of them.
    due: Option<Vec<PathBuf>>,
}

impl Publisher {
    /// Notes that any file's problems may have changed.
    pub fn invalidate(&mut self) {
        self.due = None;
    }

    /// Notes that the client may have dropped what it was told of a file, as it does on closing one.
    pub fn forget_version(&mut self, path: &std::path::Path) {
        self.told.get_mut(path).into_iter().for_each(|told| told.version = Some(i32::MIN));
    }

    /// Looks at one file, so that requests need not wait for all. Returns whether any was due.
    pub fn step(&mut self, state: &State) -> bool {
        let due = self.due.get_or_insert_with(|| {
            let mut paths = state.workspace.files_of_interest();
            paths.extend(self.told.keys().cloned());
            // An open file takes longer than another, and the user looks at the latest.
            let mut paths = Vec::from_iter(paths);
            paths.sort_by_key(|path| {
                (!state.documents.open.contains_key(path), state.latest.as_ref() == Some(path))
            });
            paths
        });
        let Some(path) = due.pop() else { return false };
        let Some(problems) = state.workspace.problems(&path) else { return true };
        let (document, told) = (state.documents.open.get(&path), self.told.remove(&path));
        // What was told under one URI can only be taken back under the same.
        let old_uri = told.as_ref().map(|told| told.uri.clone());
        let Some(uri) = document
            .map(|open| open.uri.clone())
            .or(old_uri.clone())
            .or_else(|| state.documents.uri(&path))
        else {
            return true;
        };
        if let Some(old) = old_uri.filter(|old| *old != uri) {
            notify::<PublishDiagnostics>(PublishDiagnosticsParams::new(old, Vec::new(), None));
        }
        let diagnostics = problems.iter().map(|problem| diagnostic(state, problem)).collect();
        let params =
            PublishDiagnosticsParams::new(uri, diagnostics, document.map(|open| open.version));
        if told.as_ref() != Some(&params) {
            notify::<PublishDiagnostics>(params.clone());
        }
        if document.is_some() || !problems.is_empty() {
            self.told.insert(path, params);
        }
        true
    }
}

pub fn diagnostic(state: &State, problem: &Problem) -> Diagnostic {
    let (client, documents) = (&state.client, &state.documents);
    let related = problem.related.iter().filter_map(|(at, words)| {
        Some(DiagnosticRelatedInformation {
            location: documents.location(at)?,
            message: words.clone(),
        })
    });
    let in_words =
        problem.related.iter().filter(|_| !client.has_related_information).map(|(at, words)| {
            format!(
                "{}:{}: {words}",
                at.path.file_name().unwrap_or_default().display(),
                at.start.line + 1
            )
        });
    let lines = [&problem.message].into_iter().chain(&problem.notes).cloned().chain(in_words);
    Diagnostic {
        range: documents.range(&problem.location),
        severity: Some(match problem.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Unreached => DiagnosticSeverity::INFORMATION,
            Severity::Unused => DiagnosticSeverity::HINT,
        }),
        source: Some("drift".into()),
        message: Vec::from_iter(lines).join("\n"),
        related_information: (client.has_related_information && !problem.related.is_empty())
            .then(|| related.collect()),
        tags: (client.has_unnecessary_tag && problem.severity == Severity::Unused)
            .then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    }
}
