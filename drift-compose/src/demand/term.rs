//! A condition that is a list of values.

use drift_types::table::{Comparison, Condition, Feature, Key, Values};

/// The keys in which each of some features has one of some values. Both are indices, ascending.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(pub Vec<(usize, Vec<u32>)>);

impl Term {
    /// Whether `key` is one of them.
    pub fn matches(&self, features: &[Feature], key: Key) -> bool {
        self.0.iter().all(|(at, values)| values.contains(&features[*at].get(key)))
    }

    /// The bits of its features.
    pub fn mask(&self, features: &[Feature]) -> Key {
        self.0.iter().fold(0, |mask, (at, _)| mask | features[*at].mask())
    }

    /// The condition that holds for these keys.
    pub fn condition(&self, features: &[Feature]) -> Vec<Condition> {
        let tests = self.0.iter().flat_map(|(at, values)| {
            let holds = (0..features[*at].values.count()).map(|v| values.contains(&v)).collect();
            [Condition::Test(Comparison { feature: *at as u32, holds }), Condition::And]
        });
        [Condition::Constant(true)].into_iter().chain(tests).collect()
    }

    /// Such as "CUTOUT is on and HAS_UV is off".
    pub fn in_words(&self, features: &[Feature]) -> String {
        let words = |(at, values): &(usize, Vec<u32>)| {
            let Feature { name, values: all, .. } = &features[*at];
            let labels = values.iter().map(|&value| match all {
                Values::Flag => ["off", "on"][value as usize].to_owned(),
                _ => all.label(value),
            });
            format!("{name} is {}", Vec::from_iter(labels).join(" or "))
        };
        Vec::from_iter(self.0.iter().map(words)).join(" and ")
    }
}
