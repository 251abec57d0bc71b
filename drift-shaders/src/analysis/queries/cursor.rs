//! A place in a file, with all that is known around it.

use crate::analysis::checked::Checked;
use crate::analysis::index::{File, Occurrence, Snapshot};
use crate::analysis::pick::Pick;
use drift_compose::base::FileId;

/// A place to ask about.
pub struct Cursor<'a> {
    /// The project that knows the file best.
    pub(in crate::analysis) snapshot: &'a Snapshot,
    /// What a build finds in it, unless that has not been learnt since the last change.
    pub(in crate::analysis) checked: Option<&'a Checked>,
    pub(in crate::analysis) pick: Option<&'a Pick>,
    /// Every project, that one included.
    pub(in crate::analysis) all: Vec<&'a Snapshot>,
    pub(in crate::analysis) id: FileId,
    pub(in crate::analysis) offset: usize,
}

impl<'a> Cursor<'a> {
    /// Whether `text` ends here.
    pub fn follows(&self, text: &str) -> bool {
        self.text()[..self.offset].ends_with(text)
    }

    pub(super) fn file(&self) -> Option<&'a File> {
        self.snapshot.file(self.id)
    }

    pub(super) fn text(&self) -> &'a str {
        &self.snapshot.source(self.id).text
    }

    pub(super) fn occurrence(&self) -> Option<Occurrence> {
        self.snapshot.occurrence_at(self.id, self.offset)
    }
}
