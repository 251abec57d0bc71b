//! Where casters have changed, so that each view draws again only the shadows that it must.

use super::bounds::Bounds;
use crate::records::Mover;
use std::collections::VecDeque;

/// A view that has missed more than this draws all of its shadows again, which is then no slower.
const KEPT: usize = 512;

/// The latest changes to the casters of one layer.
#[derive(Debug, Default)]
pub(super) struct Changes {
    latest: VecDeque<Mover>,
    /// How many there have ever been.
    pub count: u64,
}

impl Changes {
    /// Notes a place where a caster was or is. `None` is everywhere.
    pub fn note(&mut self, place: Option<Bounds>) {
        match place.map(mover) {
            Some(None) => return,
            Some(Some(mover)) if mover.radius.is_finite() => {
                if self.latest.len() == KEPT {
                    self.latest.pop_front();
                }
                self.latest.push_back(mover);
            }
            _ => self.latest.clear(),
        }
        self.count += 1;
    }

    /// Those after the first `seen`, unless some are forgotten.
    pub fn since(&self, seen: u64) -> Option<Vec<Mover>> {
        let first = self.latest.len().checked_sub(usize::try_from(self.count - seen).ok()?)?;
        Some(self.latest.range(first..).copied().collect())
    }
}

/// A change within a box, unless that is empty.
pub(super) fn mover(bounds: Bounds) -> Option<Mover> {
    (bounds.radius() > 0.0).then(|| Mover::at(bounds.center(), bounds.radius()))
}
