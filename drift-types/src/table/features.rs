//! Features, the keys that give each a value, and the rules that forbid some keys.

use serde::{Deserialize, Serialize};

/// A value for each feature of a shader: the index of each value, packed at its feature's
/// [`shift`](Feature::shift). Zero gives every feature its default.
pub type Key = u128;

/// One switch of a shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Feature {
    /// Its name in the manifest and in WGSL.
    pub name: String,
    /// The values that it can take. The first is the default.
    pub values: Values,
    /// Where its value's index starts in a [`Key`].
    pub shift: u8,
    /// Whether it is a pipeline constant, rather than a text for each value.
    pub is_override: bool,
    /// Whether the stand-in reads it at run time.
    pub dynamic: bool,
    /// Whether it steps down to an earlier value on a device with no room for it.
    pub optional: bool,
    /// Whether it is declared once for several shaders. Shared features of one name are one
    /// feature, across tables too, and step down together.
    pub shared: bool,
    /// The WGSL that its named values stand for, if they are types or functions. Format 3 stores
    /// it after the rest.
    #[serde(skip)]
    pub meanings: Option<Meanings>,
}

/// The WGSL that each of a feature's named values stands for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Meanings {
    /// Whether they are types, rather than functions.
    pub are_types: bool,
    /// One for each value, such as `vec2<f32>` or `ops::add`.
    pub wgsl: Vec<String>,
}

/// The values of a feature.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Values {
    /// Off, then on.
    Flag,
    /// Words.
    Named(Vec<String>),
    /// Integers.
    Numbers(Vec<i64>),
}

impl Values {
    /// How many values there are.
    pub fn count(&self) -> u32 {
        match self {
            Self::Flag => 2,
            Self::Named(names) => names.len() as u32,
            Self::Numbers(numbers) => numbers.len() as u32,
        }
    }

    /// The value at `index`, as it is written in a key.
    pub fn label(&self, index: u32) -> String {
        match self {
            Self::Flag => (index != 0).to_string(),
            Self::Named(names) => names[index as usize].clone(),
            Self::Numbers(numbers) => numbers[index as usize].to_string(),
        }
    }

    /// The index of the value that `text` spells. A flag also takes `on`, `off`, `1` and `0`.
    pub fn parse(&self, text: &str) -> Option<u32> {
        match (self, text) {
            (Self::Flag, "on" | "1") => Some(1),
            (Self::Flag, "off" | "0") => Some(0),
            _ => (0..self.count()).find(|&index| self.label(index) == text),
        }
    }

    /// What a shader reads for the value at `index` when the feature is an override or dynamic:
    /// 0 or 1 for a flag, the index of a word, or the number itself.
    pub fn shader_value(&self, index: u32) -> i64 {
        match self {
            Self::Numbers(numbers) => numbers[index as usize],
            Self::Flag | Self::Named(_) => index.into(),
        }
    }
}

impl Feature {
    /// Whether its values are WGSL types.
    pub fn is_type(&self) -> bool {
        self.meanings.as_ref().is_some_and(|meanings| meanings.are_types)
    }

    /// How many bits of a key it takes.
    pub fn bits(&self) -> u32 {
        u32::BITS - self.values.count().saturating_sub(1).leading_zeros()
    }

    /// The bits of a key that it takes.
    pub fn mask(&self) -> Key {
        ((1 << self.bits()) - 1) << self.shift
    }

    /// The index of its value in `key`.
    pub fn get(&self, key: Key) -> u32 {
        ((key & self.mask()) >> self.shift) as u32
    }

    /// `key`, with this feature set to the value at `index`.
    pub fn set(&self, key: Key, index: u32) -> Key {
        key & !self.mask() | (Key::from(index) << self.shift)
    }
}

/// A test of a key.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Comparison {
    /// An index into the features.
    pub feature: u32,
    /// For each of that feature's values, whether the test holds.
    pub holds: Vec<bool>,
}

/// One step of a condition, which is a list of them in postfix order. A flat list cannot nest
/// deeply enough to overflow the stack of whoever reads it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    /// Pushes a constant.
    Constant(bool),
    /// Pushes the result of a test.
    Test(Comparison),
    /// Inverts the top value.
    Not,
    /// Replaces the top two values with whether both hold.
    And,
    /// Replaces the top two values with whether either holds.
    Or,
}

/// A condition that every key must meet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// The condition, as the manifest writes it.
    pub require: String,
    /// Why the manifest requires it.
    pub reason: String,
    /// The condition, compiled.
    pub condition: Vec<Condition>,
}

impl Rule {
    /// Whether `key` meets the rule. Every value in `key` must be in range.
    pub fn allows(&self, features: &[Feature], key: Key) -> bool {
        holds(&self.condition, features, key)
    }
}

/// Whether `key` meets `condition`. Every value in `key` must be in range.
pub fn holds(condition: &[Condition], features: &[Feature], key: Key) -> bool {
    let mut stack = Vec::new();
    let pop = |stack: &mut Vec<bool>| stack.pop().unwrap_or(false);
    for step in condition {
        let value = match step {
            Condition::Constant(value) => *value,
            Condition::Test(test) => test.holds[features[test.feature as usize].get(key) as usize],
            Condition::Not => !pop(&mut stack),
            Condition::And => pop(&mut stack) & pop(&mut stack),
            Condition::Or => pop(&mut stack) | pop(&mut stack),
        };
        stack.push(value);
    }
    pop(&mut stack)
}

/// The bits of the features that `condition` tests.
pub fn mask_of(condition: &[Condition], features: &[Feature]) -> Key {
    condition.iter().fold(0, |mask, step| match step {
        Condition::Test(test) => mask | features[test.feature as usize].mask(),
        _ => mask,
    })
}

/// Why a key names no variant.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// A rule of the manifest forbids this combination.
    #[error("`{key}` is forbidden: {reason} (the rule is `{require}`)")]
    #[non_exhaustive]
    Forbidden {
        /// The key, as text.
        key: String,
        /// The rule's condition.
        require: String,
        /// The rule's reason.
        reason: String,
    },
    /// The shader has no feature of this name.
    #[error("there is no feature `{name}`; the features are: {}", list(known))]
    #[non_exhaustive]
    UnknownFeature {
        /// The name that was given.
        name: String,
        /// The shader's features.
        known: Vec<String>,
    },
    /// The feature has no such value.
    #[error("`{value}` is not a value of `{feature}`; the values are: {}", list(known))]
    #[non_exhaustive]
    UnknownValue {
        /// The feature.
        feature: String,
        /// The value that was given.
        value: String,
        /// The feature's values.
        known: Vec<String>,
    },
    /// The key holds a value that the table lacks.
    #[error("the key does not belong to this table; its Rust and its table must be built together")]
    OutOfRange,
}

fn list(names: &[String]) -> String {
    if names.is_empty() { "none".into() } else { names.join(", ") }
}

/// The features of one shader, and the rules between them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FeatureSet {
    /// The features, in the manifest's order.
    pub features: Vec<Feature>,
    /// The rules.
    pub rules: Vec<Rule>,
}

impl FeatureSet {
    /// The feature of that name.
    pub fn feature(&self, name: &str) -> Option<&Feature> {
        self.features.iter().find(|feature| feature.name == name)
    }

    /// The bits of the features that `chosen` picks.
    pub fn mask(&self, chosen: impl Fn(&Feature) -> bool) -> Key {
        self.features.iter().filter(|f| chosen(f)).fold(0, |mask, f| mask | f.mask())
    }

    /// The part of `key` that picks a precompiled text.
    pub fn variant_key(&self, key: Key) -> Key {
        key & self.mask(|feature| !feature.is_override)
    }

    /// The part of `key` that picks a stand-in's text.
    pub fn stand_in_key(&self, key: Key) -> Key {
        key & self.mask(|feature| !feature.is_override && !feature.dynamic)
    }

    /// Each dynamic feature, with where its value's index starts in [`Self::dynamic_bits`].
    pub fn dynamic_fields(&self) -> impl Iterator<Item = (&Feature, u32)> {
        self.features.iter().filter(|feature| feature.dynamic).scan(0, |next, feature| {
            let shift = *next;
            *next += feature.bits();
            Some((feature, shift))
        })
    }

    /// What a stand-in reads to draw as `key` does: the dynamic features, packed in order from
    /// the lowest bit.
    pub fn dynamic_bits(&self, key: Key) -> u32 {
        self.dynamic_fields()
            .fold(0, |bits, (feature, shift)| bits | feature.get(key).unbounded_shl(shift))
    }

    /// Succeeds if `key` holds only known values and meets every rule.
    pub fn check(&self, key: Key) -> Result<(), KeyError> {
        let known = self.features.iter().all(|f| f.get(key) < f.values.count());
        if !known || key & !self.mask(|_| true) != 0 {
            return Err(KeyError::OutOfRange);
        }
        match self.rules.iter().find(|rule| !rule.allows(&self.features, key)) {
            None => Ok(()),
            Some(rule) => Err(KeyError::Forbidden {
                key: self.describe(key),
                require: rule.require.clone(),
                reason: rule.reason.clone(),
            }),
        }
    }

    /// `key`, with the feature `name` set to the value that `value` spells.
    pub fn set(&self, key: Key, name: &str, value: &str) -> Result<Key, KeyError> {
        let feature = self.feature(name).ok_or_else(|| KeyError::UnknownFeature {
            name: name.into(),
            known: self.features.iter().map(|feature| feature.name.clone()).collect(),
        })?;
        let values = &feature.values;
        let index = values.parse(value).ok_or_else(|| KeyError::UnknownValue {
            feature: name.into(),
            value: value.into(),
            known: (0..values.count()).map(|index| values.label(index)).collect(),
        })?;
        Ok(feature.set(key, index))
    }

    /// Writes a key as the features that differ from their defaults, such as
    /// `INSTANCED,SHADOWS=MAP`, or as `default`. Every value in `key` must be in range.
    pub fn describe(&self, key: Key) -> String {
        let changed = self.features.iter().filter(|feature| feature.get(key) != 0);
        let parts: Vec<_> = changed
            .map(|feature| match feature.values {
                Values::Flag => feature.name.clone(),
                _ => format!("{}={}", feature.name, feature.values.label(feature.get(key))),
            })
            .collect();
        if parts.is_empty() { "default".into() } else { parts.join(",") }
    }

    /// Reads what [`Self::describe`] writes. It does not check the rules.
    pub fn parse(&self, text: &str) -> Result<Key, KeyError> {
        if text.trim() == "default" {
            return Ok(0);
        }
        let mut parts = text.split(',').map(str::trim).filter(|part| !part.is_empty());
        parts.try_fold(0, |key, part| {
            let (name, value) = part.split_once('=').unwrap_or((part, "true"));
            self.set(key, name.trim(), value.trim())
        })
    }
}
