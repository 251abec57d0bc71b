//! Shrinks a failing key to the few values that make it fail.
//!
//! The values that are known to matter are held, and all the others are changed at once, in several
//! ways. Where that cures the fault, halving the difference finds one more value that matters. Last,
//! each value that is held is changed by itself, and let go if the fault stays.

use super::term::Term;
use drift_types::order;
use drift_types::table::{Feature, Key, Solver, last_key, scattered_key};
use rustc_hash::FxHashMap;

/// What becomes of one fault under another key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The key has it too.
    Same,
    /// The key has another fault, which may hide it.
    Hidden,
    /// The key lacks it.
    Gone,
}

/// One search for the condition of a fault.
pub struct Shrinker<'a> {
    /// The keys that the condition must be true of. It may say anything of the others.
    pub solver: &'a Solver<'a>,
    /// A key that has the fault.
    pub key: Key,
    /// Keys that are known to be valid, the plainest first.
    pub valid: &'a [Key],
    /// The seeds of the random keys that it tries. More of them find rarer exceptions.
    pub seeds: std::ops::Range<u64>,
    /// Tries a key.
    pub probe: &'a dyn Fn(Key) -> Outcome,
}

type Tried = FxHashMap<Key, Outcome>;

impl Shrinker<'_> {
    /// The condition. `held` has the bits of features that probably matter.
    pub fn shrink(&self, mut held: Key) -> Term {
        let features = self.solver.features();
        let mut tried = Tried::from_iter(self.valid.iter().map(|&key| (key, Outcome::Gone)));
        tried.insert(self.key, Outcome::Same);
        let opposite = features.iter().fold(0, |key, feature| {
            feature.set(key, (feature.get(self.key) + 1) % feature.values.count())
        });
        let mut fills =
            vec![self.valid.first().copied().unwrap_or(0), opposite, 0, last_key(features)];
        fills.extend(self.seeds.clone().map(|seed| scattered_key(features, seed)));

        for (turn, &fill) in fills.iter().enumerate() {
            while let Some(other) = self.filled(self.key, held, fill, turn) {
                // Near a valid key, another fault shows that too little is held.
                match self.outcome(other, &mut tried) {
                    Outcome::Same => break,
                    Outcome::Hidden if turn > 0 => break,
                    _ => held |= self.culprit(other, &mut tried),
                }
            }
        }
        while let Some(&other) =
            self.valid.iter().find(|&&key| key != self.key && (key ^ self.key) & held == 0)
        {
            held |= self.culprit(other, &mut tried);
        }
        fills.insert(0, self.key);
        self.loosen(held, &fills, &mut tried)
    }

    /// The allowed key that has `key`'s values in `held`, and is otherwise most like `fill`.
    fn filled(&self, key: Key, held: Key, fill: Key, turn: usize) -> Option<Key> {
        self.solver.nearest(key & held | fill & !held, held, self.seeds.start + turn as u64).ok()
    }

    fn outcome(&self, key: Key, tried: &mut Tried) -> Outcome {
        *tried.entry(key).or_insert_with(|| (self.probe)(key))
    }

    /// The bits of a feature in which `cured` differs from the failing key, and that matters.
    fn culprit(&self, mut cured: Key, tried: &mut Tried) -> Key {
        let mut failing = self.key;
        loop {
            let masks = self.solver.features().iter().map(Feature::mask);
            let differing = Vec::from_iter(masks.filter(|mask| mask & (failing ^ cured) != 0));
            let bits = |masks: &[Key]| masks.iter().fold(0, |all, mask| all | mask);
            if differing.len() <= 1 {
                return bits(&differing);
            }
            let half = bits(&differing[..differing.len() / 2]);
            let plain = failing & !half | cured & half;
            // A key that the rules allow is less likely to have a fault that hides this one.
            let is_between = |key: &Key| {
                let is_either =
                    |mask: &Key| (key ^ failing) & mask == 0 || (key ^ cured) & mask == 0;
                ![failing, cured].contains(key) && differing.iter().all(is_either)
            };
            let allowed = self.solver.any(plain, !bits(&differing)).ok().filter(is_between);
            let middle = allowed.unwrap_or(plain);
            match self.outcome(middle, tried) {
                Outcome::Same => failing = middle,
                _ => cured = middle,
            }
        }
    }

    /// Gives each feature in `held` the other values under which the fault stays.
    fn loosen(&self, mut held: Key, fills: &[Key], tried: &mut Tried) -> Term {
        let (features, mut term) = (self.solver.features(), Term::default());
        let mut order = Vec::from_iter(features.iter().enumerate());
        // Defaults go first, so that "A is on" wins over "B, C and D are off".
        order::sort_by_key(&mut order, |(_, feature)| feature.get(self.key) != 0);
        for (at, feature) in order {
            if feature.mask() & held == 0 {
                continue;
            }
            let (mut values, mut matters) = (Vec::new(), false);
            for value in 0..feature.values.count() {
                let key = feature.set(self.key, value);
                let others = fills.iter().enumerate();
                let mut others = others
                    .filter_map(|(turn, &fill)| self.filled(key, held, fill, turn))
                    .peekable();
                let is_possible = others.peek().is_some();
                let is_cured = key != self.key
                    && (self.valid.iter().any(|valid| (valid ^ key) & held == 0)
                        || others.any(|other| self.outcome(other, tried) == Outcome::Gone));
                values.extend((key == self.key || is_possible && !is_cured).then_some(value));
                matters |= is_cured;
            }
            match matters {
                true => term.0.push((at, values)),
                false => held &= !feature.mask(),
            }
        }
        order::sort(&mut term.0);
        term
    }
}
