//! Finds keys that meet some conditions, among more keys than can be listed.

use super::features::{Condition, Feature, FeatureSet, Key};

/// The keys that one search may try.
const MOST_STEPS: u32 = 50_000;

/// Why a search gave no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsolved {
    /// There is none.
    Impossible,
    /// The search gave up.
    TooTangled,
}

/// Searches the keys that meet some conditions.
#[derive(Clone)]
pub struct Solver<'a> {
    features: &'a [Feature],
    masks: Vec<Key>,
    conditions: Vec<&'a [Condition]>,
}

impl FeatureSet {
    /// A solver for the keys that the rules allow.
    pub fn solver(&self) -> Solver<'_> {
        Solver::new(&self.features).and(self.rules.iter().map(|rule| &rule.condition[..]))
    }
}

impl<'a> Solver<'a> {
    /// A solver that allows every key.
    pub fn new(features: &'a [Feature]) -> Self {
        let masks = features.iter().map(Feature::mask).collect();
        Self { features, masks, conditions: Vec::new() }
    }

    /// Allows only the keys that also meet `conditions`.
    #[must_use]
    pub fn and(mut self, conditions: impl IntoIterator<Item = &'a [Condition]>) -> Self {
        self.conditions.extend(conditions);
        self
    }

    /// The features whose keys it searches.
    pub fn features(&self) -> &'a [Feature] {
        self.features
    }

    /// Whether `key` meets every condition.
    pub fn allows(&self, key: Key) -> bool {
        let mut stack = Vec::new();
        self.conditions.iter().all(|condition| self.judge(condition, key, 0, &mut stack).0)
    }

    /// Some allowed key that agrees with `wanted` in the bits of `fixed`.
    pub fn any(&self, wanted: Key, fixed: Key) -> Result<Key, Unsolved> {
        self.repair(wanted, fixed, &mut { MOST_STEPS })
    }

    /// The allowed key that agrees with `wanted` in the bits of `fixed`, and in each other feature
    /// that it can. Features choose in the manifest's order, or in one that a `seed` other than 0
    /// shuffles. The result depends on what the conditions mean, and not on how they are written.
    pub fn nearest(&self, wanted: Key, mut fixed: Key, seed: u64) -> Result<Key, Unsolved> {
        let mut key = self.any(wanted, fixed)?;
        if key == wanted {
            return Ok(key);
        }
        let mut order = Vec::from_iter(self.features.iter().filter(|f| f.mask() & fixed == 0));
        if seed != 0 {
            order.sort_by_cached_key(|feature| scatter(&feature.name, !seed));
        }
        for feature in order {
            fixed |= feature.mask();
            let (count, has) = (feature.values.count(), feature.get(key));
            let values = (0..count).map(|step| (feature.get(wanted) + step) % count);
            let mut better = values.take_while(|&value| value != has);
            key = better.find_map(|v| self.any(feature.set(key, v), fixed).ok()).unwrap_or(key);
        }
        Ok(key)
    }

    /// Changes only features that are to blame for a broken condition, so those that have no part
    /// in a conflict never multiply the search.
    fn repair(&self, key: Key, mut fixed: Key, steps: &mut u32) -> Result<Key, Unsolved> {
        *steps = steps.checked_sub(1).ok_or(Unsolved::TooTangled)?;
        let mut stack = Vec::new();
        let verdicts = self.conditions.iter().map(|c| self.judge(c, key, fixed, &mut stack));
        let broken = verdicts.filter(|(holds, _)| !holds).map(|(_, blamed)| blamed);
        let Some(blamed) = broken.min_by_key(|blamed| blamed.count_ones()) else { return Ok(key) };
        for (feature, mask) in self.features.iter().zip(&self.masks) {
            if mask & blamed == 0 {
                continue;
            }
            fixed |= mask;
            for value in (0..feature.values.count()).filter(|&value| value != feature.get(key)) {
                match self.repair(feature.set(key, value), fixed, steps) {
                    Err(Unsolved::Impossible) => {}
                    settled => return settled,
                }
            }
        }
        Err(Unsolved::Impossible)
    }

    /// Whether `condition` holds, and the bits outside `fixed` of which one must change for that
    /// to change.
    fn judge(
        &self,
        condition: &[Condition],
        key: Key,
        fixed: Key,
        stack: &mut Vec<(bool, Key)>,
    ) -> (bool, Key) {
        for step in condition {
            let mut pop = || stack.pop().unwrap_or_default();
            let value = match step {
                Condition::Constant(value) => (*value, 0),
                Condition::Test(test) => {
                    let at = test.feature as usize;
                    let index = (key & self.masks[at]) >> self.features[at].shift;
                    (test.holds[index as usize], self.masks[at] & !fixed)
                }
                Condition::Not => {
                    let (holds, blamed) = pop();
                    (!holds, blamed)
                }
                Condition::And | Condition::Or => {
                    let (parts, decisive) = ([pop(), pop()], matches!(step, Condition::Or));
                    let deciding = parts.into_iter().filter(|part| part.0 == decisive);
                    let best = deciding.min_by_key(|part| part.1.count_ones());
                    best.unwrap_or((!decisive, parts[0].1 | parts[1].1))
                }
            };
            stack.push(value);
        }
        stack.pop().unwrap_or_default()
    }
}

/// A key that depends only on `seed` and the features' names, and that may break rules. Of four
/// seeds in a row, one favours first values and one last values, so that a fault which needs many
/// flags on, or many off, is still met.
pub fn scattered_key(features: &[Feature], seed: u64) -> Key {
    features.iter().fold(0, |key, feature| {
        let (bits, count) = (scatter(&feature.name, seed), feature.values.count());
        let [first, second] = [bits as u32 % count, (bits >> 32) as u32 % count];
        let value = match seed % 4 {
            1 => first.min(second),
            3 => first.max(second),
            _ => first,
        };
        feature.set(key, value)
    })
}

/// The key that gives every feature its last value.
pub fn last_key(features: &[Feature]) -> Key {
    features.iter().fold(0, |key, feature| feature.set(key, feature.values.count() - 1))
}

/// SplitMix64's finaliser. A table's bytes depend on it, so it is no library's to change.
fn scatter(name: &str, seed: u64) -> u64 {
    let name = u64::from(crc32fast::hash(name.as_bytes()));
    let mut bits = (name << 32).wrapping_add(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Comparison, Values};

    #[test]
    fn the_search_agrees_with_trying_every_key() {
        let feature = |at: u8| Feature {
            name: format!("F{at}"),
            values: Values::Numbers(vec![0, 1, 2]),
            shift: 2 * at,
            is_override: false,
            dynamic: false,
            optional: false,
            shared: false,
            meanings: None,
        };
        let features = Vec::from_iter((0..5).map(feature));
        let keys = (0..1 << 10).filter(|&key| features.iter().all(|f| f.get(key) < 3));
        let (keys, mut impossible) = (Vec::from_iter(keys), 0);
        for seed in 0..300 {
            let test = |at: u64| {
                let bits = scatter("test", seed * 100 + at);
                let holds = (0..3).map(|value| bits >> (8 + value) & 1 == 1).collect();
                Condition::Test(Comparison { feature: (bits % 5) as u32, holds })
            };
            let rule = |at: u64| {
                use Condition::{And, Not, Or};
                vec![test(3 * at), test(3 * at + 1), And, Not, test(3 * at + 2), Not, Or]
            };
            let rules = Vec::from_iter((0..14).map(rule));
            let solver = Solver::new(&features).and(rules.iter().map(Vec::as_slice));
            let (wanted, fixed) = (scattered_key(&features, seed), features[2].mask());
            let is_allowed = |key: &&Key| {
                (**key ^ wanted) & fixed == 0
                    && rules.iter().all(|rule| crate::table::holds(rule, &features, **key))
            };
            let distance = |key: &&Key| {
                Vec::from_iter(features.iter().map(|f| (f.get(**key) + 3 - f.get(wanted)) % 3))
            };
            let best = keys.iter().filter(is_allowed).min_by_key(distance);
            assert_eq!(solver.nearest(wanted, fixed, 0), best.copied().ok_or(Unsolved::Impossible));
            impossible += usize::from(best.is_none());
        }
        assert!((10..290).contains(&impossible), "{impossible}");
    }
}
