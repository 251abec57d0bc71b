//! The features and defines of one shader, and the choices of values that it is composed under.

use super::value::{Value, Words};
use crate::base::{Name, NameMap};
use drift_types::table::{Feature, FeatureSet, Key, Unsolved, Values};
use std::sync::Arc;

/// What a name that conditions can test stands for.
#[derive(Clone, Debug)]
pub enum Symbol {
    /// The same in every variant.
    Constant(Value),
    /// The feature at this index, and each of its values.
    Feature(usize, Arc<[Value]>),
    /// A flag such as `SHADOWS_MAP`, which is on when a feature has one of its named values.
    HasValue {
        /// The index of the feature.
        feature: usize,
        /// The index of the value.
        value: u32,
    },
}

impl Symbol {
    /// Each name that `feature` declares, where it is the one at `index` of its shader.
    pub fn of_feature(feature: &Feature, index: usize) -> Vec<(Name, Self)> {
        let mut flags = Vec::new();
        let values = match &feature.values {
            Values::Flag => [false, true].map(Value::Bool).into(),
            Values::Numbers(numbers) => {
                numbers.iter().map(|number| Value::Number(number.to_string().into())).collect()
            }
            Values::Named(words) => {
                flags.extend((0..).zip(words).map(|(value, word)| {
                    let name = format!("{}_{word}", feature.name);
                    (name.into(), Self::HasValue { feature: index, value })
                }));
                let all = Arc::new(Words::from_iter(words.iter().map(Name::from)));
                let place = |word: &String| all.get_index_of(word.as_str()).unwrap_or(0);
                let value = |(at, word): (usize, &String)| Value::Named {
                    words: all.clone(),
                    index: place(word),
                    meaning: feature.meanings.as_ref().map(|meant| Name::from(&meant.wgsl[at])),
                };
                words.iter().enumerate().map(value).collect()
            }
        };
        flags.insert(0, (Name::from(&feature.name), Self::Feature(index, values)));
        flags
    }

    /// The index of the feature that it depends on.
    pub fn feature(&self) -> Option<usize> {
        match *self {
            Self::Constant(_) => None,
            Self::Feature(feature, _) | Self::HasValue { feature, .. } => Some(feature),
        }
    }

    /// Its value when its feature has the value at `index`.
    pub fn value_at(&self, index: u32) -> Value {
        match self {
            Self::Constant(value) => value.clone(),
            Self::Feature(_, values) => values[index as usize].clone(),
            Self::HasValue { value, .. } => Value::Bool(*value == index),
        }
    }
}

/// The features, rules and names of one shader or named group.
#[derive(Clone, Debug, Default)]
pub struct Switches {
    /// The features and rules.
    pub set: FeatureSet,
    /// Every name that its modules can test.
    pub symbols: NameMap<Symbol>,
}

impl Switches {
    /// The value of `name` under `key`, if it is declared.
    pub fn value(&self, name: &str, key: Key) -> Option<Value> {
        let symbol = self.symbols.get(name)?;
        Some(symbol.value_at(symbol.feature().map_or(0, |at| self.set.features[at].get(key))))
    }

    /// The paths in the types and functions that `name` stands for under any key.
    pub(crate) fn paths_meant_by(&self, name: &str) -> Vec<&str> {
        let values = match self.symbols.get(name) {
            Some(Symbol::Constant(value)) => std::slice::from_ref(value),
            Some(Symbol::Feature(_, values)) => values,
            _ => &[],
        };
        let meanings = values.iter().filter_map(|value| match value {
            Value::Named { meaning, .. } => meaning.as_deref(),
            _ => None,
        });
        let words = meanings.flat_map(|wgsl| wgsl.split(['<', '>', ',', ' ']));
        words.filter(|word| word.contains("::")).collect()
    }

    /// The bits of a key that `names` depend on.
    pub fn mask<'a>(&self, names: impl IntoIterator<Item = &'a Name>) -> Key {
        let features = names.into_iter().filter_map(|name| self.symbols.get(name)?.feature());
        features.fold(0, |all, at| all | self.set.features[at].mask())
    }
}

/// A variant, or the stand-in for the variants that agree with `key` in all but dynamic features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// The values of the features that pick its text.
    pub key: Key,
    /// Whether it is a stand-in.
    pub is_stand_in: bool,
    /// The bits of the features that a stand-in reads at run time.
    pub live: Key,
    /// The values of its other dynamic features, each of which the rules leave only one.
    pub fixed: Key,
}

impl Choice {
    /// The variant with this key.
    pub fn variant(key: Key) -> Self {
        Self { key, is_stand_in: false, live: 0, fixed: 0 }
    }

    /// The stand-in that serves `key`, which the rules of `set` must allow with some overrides.
    pub fn stand_in(set: &FeatureSet, key: Key) -> Self {
        let (solver, settled) = (set.solver(), set.mask(|f| !f.dynamic && !f.is_override));
        let can_differ = |feature: &Feature| {
            let mut others = (0..feature.values.count()).filter(|&value| value != feature.get(key));
            others.any(|value| {
                solver.any(feature.set(key, value), settled | feature.mask())
                    != Err(Unsolved::Impossible)
            })
        };
        let live = set.mask(|f| f.dynamic && (f.is_override || can_differ(f)));
        let fixed = set.variant_key(key) & !settled & !live;
        Self { key: key & settled, is_stand_in: true, live, fixed }
    }

    /// What is left of it for code that reads only the features in `mask`.
    pub(crate) fn seen_through(self, mask: Key) -> Self {
        Self { live: self.live & mask, ..Self::variant((self.key | self.fixed) & mask) }
    }
}
