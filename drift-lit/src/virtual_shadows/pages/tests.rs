//! The page manager against a model of the GPU, whose readbacks are late, shuffled and lost.

use super::*;
use crate::shadow_settings::VirtualShadowSettings;
use drift_types::glam::{IVec2, Mat3, Vec3};
use fastrand::Rng;

fn settings(slots_per_axis: u32, page_budget: u32) -> VirtualShadowSettings {
    VirtualShadowSettings {
        first_texel_size: 1.0 / 16.0,
        level_count: 4,
        pages_per_level: 8,
        page_size: 16,
        depth_extent: 40.0,
        slots_per_axis,
        page_budget,
        ..VirtualShadowSettings::default()
    }
}

/// What was last drawn into a slot.
#[derive(Clone, Copy)]
struct Picture {
    page: Page,
    rotation: Mat3,
    near: f32,
    /// The first frame in which a mover made it wrong.
    wrong_since: Option<u64>,
}

struct Model {
    manager: PageManager,
    camera: Vec3,
    to_light: Vec3,
    pool: Vec<Option<Picture>>,
    marks: Vec<u64>,
}

impl Model {
    fn new(settings: VirtualShadowSettings) -> Self {
        let slots = settings.slot_count() as usize;
        Self {
            manager: PageManager::new(Clipmap::new(settings, Vec3::ZERO, Vec3::Z, None)),
            camera: Vec3::ZERO,
            to_light: Vec3::Z,
            pool: vec![None; slots],
            marks: vec![0; slots],
        }
    }

    /// Plays a frame, and checks all that must hold in any.
    fn frame(&mut self, movers: &[Mover], marks_on_host: bool) -> Vec<Page> {
        let (before, frame) = (self.manager.clipmap, self.manager.frame + 1);
        let crosses = |rect: Rect| movers.iter().any(|mover| before.sweep(mover).overlaps(&rect));
        for picture in self.pool.iter_mut().flatten().filter(|p| crosses(before.rect(p.page))) {
            picture.wrong_since.get_or_insert(frame);
        }
        if marks_on_host {
            self.manager.mark(movers);
        }

        let clipmap = Clipmap::new(before.settings, self.camera, self.to_light, Some(&before));
        let draws = self.manager.advance(clipmap);
        assert!(draws.len() <= clipmap.settings.page_budget as usize);
        assert_eq!(HashSet::<usize>::from_iter(draws.iter().map(|d| d.1)).len(), draws.len());
        for &(page, slot) in &draws {
            let (rotation, near) = (clipmap.rotation, clipmap.near());
            self.pool[slot] = Some(Picture { page, rotation, near, wrong_since: None });
        }
        for (mark, rect) in self.marks.iter_mut().zip(self.manager.rects()) {
            if !marks_on_host && rect.is_some_and(crosses) {
                *mark = frame;
            }
        }

        let known_until = if marks_on_host { frame } else { self.manager.last_readback };
        let is_known_wrong = |p: &Picture| p.wrong_since.is_some_and(|since| since <= known_until);
        let shown = self.shown();
        for picture in shown.values().filter(|picture| is_known_wrong(picture)) {
            let mut coarser = clipmap.ancestors(picture.page).filter_map(|page| shown.get(&page));
            assert!(coarser.all(is_known_wrong), "a wrong page hides a right one");
        }
        draws.into_iter().map(|(page, _)| page).collect()
    }

    /// What a shader finds through the page table, which must be the picture of that very page.
    fn shown(&self) -> HashMap<Page, Picture> {
        let clipmap = &self.manager.clipmap;
        let rows = (0..).zip(self.manager.table()).filter(|(_, row)| row.slot != NO_ROW);
        let look_up = |(index, row): (u32, ShadowVirtualPage)| {
            let picture = self.pool[row.slot as usize].expect("the slot has been drawn");
            assert_eq!(picture.page, clipmap.page_at(index));
            assert_eq!((picture.rotation, picture.near), (clipmap.rotation, row.near));
            (picture.page, picture)
        };
        rows.map(look_up).collect()
    }

    fn readback(&self, requests: &[Page]) -> Readback {
        Readback {
            frame: self.manager.frame,
            requests: requests.to_vec(),
            marks: self.marks.clone(),
        }
    }

    /// Plays still frames with prompt readbacks until one draws nothing.
    fn settle(&mut self, requests: &[Page]) {
        self.frame(&[], false);
        for _ in 0..=self.pool.len() {
            self.manager.apply(self.readback(requests));
            if self.frame(&[], false).is_empty() {
                return;
            }
        }
        panic!("a still scene goes on drawing");
    }
}

fn page(level: u32, x: i32, y: i32) -> Page {
    Page { level, at: IVec2::new(x, y) }
}

fn mover_in(x: f32, y: f32) -> Mover {
    Mover::at(Vec3::new(x, y, 0.0), 0.1)
}

#[test]
fn any_history_shows_only_right_pages_and_settles() {
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let settings = settings(rng.u32(1..9), rng.u32(1..12));
        let (mut model, mut in_flight) = (Model::new(settings), Vec::new());
        let offset = |rng: &mut Rng, reach: f32| {
            Vec3::from_array([(); 3].map(|()| (rng.f32() * 2.0 - 1.0) * reach))
        };
        let requests = |rng: &mut Rng, clipmap: &Clipmap| {
            let count = rng.usize(0..20);
            Vec::from_iter((0..count).map(|_| clipmap.page_at(rng.u32(..settings.page_count()))))
        };
        for _ in 0..60 {
            let mut movers = Vec::new();
            match rng.u32(..30) {
                0 => model.to_light = offset(rng, 1.0).normalize(),
                1 => model.camera += offset(rng, 200.0),
                2 => model.manager.clear(),
                3..12 => model.camera += offset(rng, 3.0),
                _ => movers.extend((0..rng.usize(..4)).map(|_| {
                    let from = model.camera + offset(rng, 6.0);
                    Mover { before: from, after: from + offset(rng, 1.0), radius: rng.f32() }
                })),
            }
            model.frame(&movers, seed % 2 == 0);
            in_flight.push(model.readback(&requests(rng, &model.manager.clipmap)));
            while !in_flight.is_empty() && rng.bool() {
                let readback = in_flight.swap_remove(rng.usize(..in_flight.len()));
                if rng.u32(..4) > 0 {
                    model.manager.apply(readback);
                }
            }
        }

        let last = requests(rng, &model.manager.clipmap);
        model.settle(&last);
        let (shown, stats) = (model.shown(), model.manager.stats);
        assert!(shown.values().all(|picture| picture.wrong_since.is_none()), "seed {seed}");
        let missing = last.iter().filter(|page| !shown.contains_key(page));
        match stats.wanted <= model.pool.len() {
            true => assert_eq!(missing.count(), 0, "seed {seed}"),
            // The pool is full, and of nothing finer than what it lacks.
            false => {
                let finest = shown.keys().map(|page| page.level).min().unwrap();
                assert_eq!(shown.len(), model.pool.len(), "seed {seed}");
                assert!(missing.into_iter().all(|page| page.level <= finest), "seed {seed}");
            }
        }
    }
}

#[test]
fn a_readback_older_than_the_last_is_dropped() {
    let mut model = Model::new(settings(8, 64));
    model.frame(&[], false);
    let older = model.readback(&[page(0, 1, 1)]);
    model.frame(&[], false);
    model.manager.apply(model.readback(&[page(0, -2, -2)]));
    model.manager.apply(older);
    assert_eq!(model.frame(&[], false), [page(2, -1, -1), page(1, -1, -1), page(0, -2, -2)]);
}

#[test]
fn the_page_used_longest_ago_is_evicted() {
    // Nine slots: four roots, and five of these.
    let mut model = Model::new(settings(3, 64));
    let pages = [0, 1, 2, 3].map(|x| page(3, x, 1));
    for page in [pages[0], pages[1], pages[2], pages[3], page(3, 0, 2), pages[0], page(3, 1, 2)] {
        model.settle(&[page]);
    }
    assert_eq!(pages.map(|page| model.shown().contains_key(&page)), [true, false, true, true]);
}

#[test]
fn movers_cannot_keep_a_still_page_from_being_drawn() {
    let mut model = Model::new(settings(8, 4));
    let busy = [page(0, 0, 0), page(0, -1, 0), page(0, 0, -1), page(0, -1, -1), page(0, 1, 0)];
    let still = page(0, 3, 3);
    model.settle(&busy);
    for _ in 0..3 {
        model.manager.apply(model.readback(&[&busy[..], &[still]].concat()));
        model.frame(&[mover_in(0.0, 0.0), mover_in(1.5, 0.5)], true);
    }
    assert!(model.shown().contains_key(&still));
}

#[test]
fn the_depth_range_moves_in_quarters_and_keeps_its_pages_meanwhile() {
    let mut model = Model::new(settings(8, 1));
    model.settle(&[]);
    for (depth, center) in [(9.9, 0.0), (-9.9, 0.0), (10.1, 10.0), (0.1, 10.0), (-0.1, 0.0)] {
        model.camera.z = -depth;
        model.frame(&[], false);
        assert_eq!((model.manager.clipmap.depth_center, model.shown().len()), (center, 4));
    }
    model.camera.z = -104.0;
    model.frame(&[], false);
    assert_eq!((model.manager.clipmap.depth_center, model.shown().len()), (100.0, 1));
}
