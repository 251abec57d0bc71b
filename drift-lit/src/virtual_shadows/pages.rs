//! Decides which pages the pool holds, and which to draw next. It knows nothing of devices.

#[cfg(test)]
mod tests;

use super::clipmap::{Clipmap, Page, Rect};
use crate::records::{Mover, NO_ROW, ShadowVirtualPage};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

/// Counts of pages, as of the last update.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VirtualShadowStats {
    /// Those that the view needs, with all that they fall back to. If the pool has fewer slots, the
    /// finest are left out.
    pub wanted: usize,
    /// Those in the pool.
    pub resident: usize,
    /// Those that this frame draws.
    pub drawn: usize,
    /// Those that the budget leaves for later frames.
    pub waiting: usize,
}

/// A stale page that nothing has crossed for this many frames is likely to stay right once drawn.
const QUIET_FRAMES: u64 = 8;

/// What the GPU said of one frame.
#[derive(Clone, Debug)]
pub(super) struct Readback {
    pub frame: u64,
    pub requests: Vec<Page>,
    /// For each slot, the last frame in which a mover crossed it. Every readback lists every
    /// mark, so one that is dropped loses none.
    pub marks: Vec<u64>,
}

/// A page in a slot. The numbers are frames.
#[derive(Clone, Copy, Debug)]
struct Resident {
    page: Page,
    drawn: u64,
    crossed: u64,
    used: u64,
    /// The near plane that it was drawn with.
    near: f32,
}

impl Resident {
    fn is_stale(&self) -> bool {
        self.crossed > self.drawn
    }
}

#[derive(Debug)]
pub(super) struct PageManager {
    /// The first frame is 1.
    pub frame: u64,
    pub clipmap: Clipmap,
    pub stats: VirtualShadowStats,
    slots: Vec<Option<Resident>>,
    slot_of: HashMap<Page, usize>,
    requests: HashSet<Page>,
    last_readback: u64,
}

impl PageManager {
    pub fn new(clipmap: Clipmap) -> Self {
        Self {
            frame: 0,
            clipmap,
            stats: VirtualShadowStats::default(),
            slots: vec![None; clipmap.settings.slot_count() as usize],
            slot_of: HashMap::new(),
            requests: HashSet::new(),
            last_readback: 0,
        }
    }

    /// Takes a readback in, unless a newer one has come first.
    pub fn apply(&mut self, readback: Readback) {
        if readback.frame <= self.last_readback {
            return;
        }
        self.last_readback = readback.frame;
        self.requests = readback.requests.into_iter().collect();
        // A mark on a slot's earlier page is older than the drawing of its present one.
        for (slot, mark) in self.slots.iter_mut().zip(readback.marks) {
            slot.iter_mut().for_each(|resident| resident.crossed = resident.crossed.max(mark));
        }
    }

    /// Marks the pages that `movers` cross between this frame and the next.
    pub fn mark(&mut self, movers: &[Mover]) {
        let sweeps = Vec::from_iter(movers.iter().map(|mover| self.clipmap.sweep(mover)));
        for resident in self.slots.iter_mut().flatten() {
            let rect = self.clipmap.rect(resident.page);
            if sweeps.iter().any(|sweep| sweep.overlaps(&rect)) {
                resident.crossed = self.frame + 1;
            }
        }
    }

    /// Empties the slots whose pages are `unfit`.
    fn evict(&mut self, unfit: impl Fn(&Resident) -> bool) {
        for resident in self.slots.iter_mut().filter_map(|slot| slot.take_if(|r| unfit(r))) {
            self.slot_of.remove(&resident.page);
        }
    }

    pub fn clear(&mut self) {
        self.evict(|_| true);
    }

    /// Forgets the pages that were to be drawn in this frame.
    pub fn forget_undrawn(&mut self) {
        let frame = self.frame;
        self.evict(|resident| resident.drawn == frame);
    }

    /// Starts a frame, and returns the pages that must be drawn in it, each with its slot.
    pub fn advance(&mut self, clipmap: Clipmap) -> Vec<(Page, usize)> {
        let has_turned = clipmap.rotation != self.clipmap.rotation;
        (self.frame, self.clipmap) = (self.frame + 1, clipmap);
        // A page from one step of the depth range ago still covers all that is near the camera.
        let (frame, near, slack) =
            (self.frame, clipmap.near(), clipmap.settings.depth_extent * 0.6);
        self.evict(|resident| has_turned || (resident.near - near).abs() > slack);

        let mut wanted = self.wanted();
        self.stats.wanted = wanted.len();
        wanted.truncate(self.slots.len());
        for slot in wanted.iter().filter_map(|page| self.slot_of.get(page)) {
            self.slots[*slot].iter_mut().for_each(|resident| resident.used = frame);
        }
        self.evict(|resident| resident.is_stale() && resident.used < frame);

        wanted.retain(|&page| self.resident(page).is_none_or(|r| r.is_stale() || r.near != near));
        let chosen = self.choose(&mut wanted);
        self.stats.waiting = wanted.len() - chosen;
        let draws = self.place(&wanted[..chosen]);
        (self.stats.drawn, self.stats.resident) = (draws.len(), self.slot_of.len());
        draws
    }

    /// The page table. A stale page is left out if a coarser one is fresh.
    pub fn table(&self) -> Vec<ShadowVirtualPage> {
        let absent = ShadowVirtualPage { slot: NO_ROW, near: 0.0 };
        let mut table = vec![absent; self.clipmap.settings.page_count() as usize];
        let is_fresh = |page| self.resident(page).is_some_and(|resident| !resident.is_stale());
        for (slot, resident) in (0..).zip(&self.slots) {
            if let Some(resident) = resident
                && let Some(row) = self.clipmap.row_of(resident.page)
                && !(resident.is_stale() && self.clipmap.ancestors(resident.page).any(is_fresh))
            {
                table[row] = ShadowVirtualPage { slot, near: resident.near };
            }
        }
        table
    }

    /// What each slot shows.
    pub fn rects(&self) -> impl Iterator<Item = Option<Rect>> {
        self.slots.iter().map(|slot| slot.map(|resident| self.clipmap.rect(resident.page)))
    }

    fn resident(&self, page: Page) -> Option<Resident> {
        self.slots[*self.slot_of.get(&page)?]
    }

    /// The requested pages and all that they fall back to: coarse before fine, near before far.
    fn wanted(&self) -> Vec<Page> {
        let clipmap = &self.clipmap;
        let families = self.requests.iter().flat_map(|&page| clipmap.ancestors(page).chain([page]));
        let pages = HashSet::<Page>::from_iter(families.chain(clipmap.roots()));
        let mut shown = Vec::from_iter(pages.into_iter().filter(|&p| clipmap.row_of(p).is_some()));
        // The bits of a positive float sort as it does.
        shown.sort_by_cached_key(|&page| {
            (Reverse(page.level), clipmap.remoteness(page).to_bits(), page.at.to_array())
        });
        shown
    }

    /// Moves the pages to draw now to the front of `due`, and says how many they are.
    fn choose(&self, due: &mut [Page]) -> usize {
        let budget = self.clipmap.settings.page_budget as usize;
        if due.len() <= budget {
            return due.len();
        }
        if due.iter().filter(|page| self.requests.contains(page)).count() <= budget {
            due.sort_by_key(|page| !self.requests.contains(page));
        } else {
            // Movers could take the whole budget for ever, so a quarter goes to pages at rest.
            let is_busy = |r: Resident| r.is_stale() && r.crossed + QUIET_FRAMES > self.frame;
            due[budget - budget / 4..]
                .sort_by_key(|&page| self.resident(page).is_some_and(is_busy));
        }
        budget
    }

    /// Gives each page its own slot, else an empty one, else the one that was used longest ago.
    fn place(&mut self, pages: &[Page]) -> Vec<(Page, usize)> {
        let (frame, near) = (self.frame, self.clipmap.near());
        let mut place = |page: Page| {
            let last_use = |&slot: &usize| self.slots[slot].map(|resident| resident.used);
            let oldest = || (0..self.slots.len()).min_by_key(last_use);
            let slot = self.slot_of.get(&page).copied().or_else(oldest)?;
            let resident = Resident { page, drawn: frame, crossed: 0, used: frame, near };
            if let Some(evicted) = self.slots[slot].replace(resident) {
                self.slot_of.remove(&evicted.page);
            }
            self.slot_of.insert(page, slot);
            Some((page, slot))
        };
        pages.iter().filter_map(|&page| place(page)).collect()
    }
}
