//! News from the threads that check projects and watch the disk.

use crate::analysis::checked::Checked;
use crate::check::StoredLedgers;
use std::sync::Arc;

/// Something that [`Workspace::take`](super::Workspace::take) must be given.
pub struct Event(pub(super) News);

pub(super) enum News {
    /// The check that was running has ended, with nothing if it was cancelled.
    Checked(Option<Box<(Checked, StoredLedgers)>>),
    Disk(notify::Event),
}

/// Takes each event to the thread that owns the workspace.
pub(super) type Sink = Arc<dyn Fn(Event) + Send + Sync>;
