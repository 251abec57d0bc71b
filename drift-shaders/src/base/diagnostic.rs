//! Errors and warnings, as users see them.

use super::excerpt::Excerpt;
use super::sources::Sources;
use drift_compose::base::{Fault, Offer};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// One error or warning. `Display` shows it as rustc would, with the source line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    is_error: bool,
    message: String,
    /// The place of the problem comes first.
    pub(crate) places: Vec<Excerpt>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Option<String>,
    pub(crate) offers: Box<[Offer]>,
}

impl Diagnostic {
    pub(crate) fn error(fault: Fault, sources: &Sources) -> Self {
        let Fault { span, kind, mut labels, notes, help, offers } = fault;
        let own = labels.iter().position(|(labelled, _)| Some(*labelled) == span);
        let own = own.map(|index| labels.remove(index).1).unwrap_or_default();
        let places = span.map(|span| (span, own)).into_iter().chain(labels);
        let places = places.map(|(span, label)| Excerpt::new(sources, span, label)).collect();
        Self { is_error: true, message: kind.to_string(), places, notes, help, offers }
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
}
