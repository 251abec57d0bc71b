//! The results of checks, which a cache carries from one build to the next.

use drift_compose::base::{Digest, lock};
use drift_compose::reflect::Reflection;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex};

/// Results by the digest of all that decides them.
pub(crate) struct Ledger<V> {
    earlier: FxHashMap<Digest, V>,
    used: Mutex<FxHashMap<Digest, V>>,
}

impl<V: Clone> Ledger<V> {
    fn new(earlier: Vec<(Digest, V)>) -> Self {
        Self { earlier: earlier.into_iter().collect(), used: Mutex::default() }
    }

    pub fn get(&self, key: Digest) -> Option<V> {
        let mut used = lock(&self.used);
        if let Some(value) = used.get(&key) {
            return Some(value.clone());
        }
        let value = self.earlier.get(&key)?;
        used.insert(key, value.clone());
        Some(value.clone())
    }

    pub fn put(&self, key: Digest, value: V) {
        lock(&self.used).insert(key, value);
    }

    fn into_used(self) -> Vec<(Digest, V)> {
        std::mem::take(&mut *lock(&self.used)).into_iter().collect()
    }
}

/// What naga finds in a declaration that it passes.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Passed {
    pub reflection: Arc<Reflection>,
    /// Whether its IR breaks a rule that only browsers have.
    pub offends_browsers: bool,
}

/// The steps of a build that are worth remembering.
pub(crate) struct Ledgers {
    /// The declarations that naga passes.
    pub checks: Ledger<Passed>,
    /// The capabilities that a declaration needs by itself.
    pub capabilities: Ledger<u64>,
    /// The entry points that a target's back ends translate.
    pub translations: Ledger<()>,
    /// The entry points in which the uniformity analysis finds nothing.
    pub uniform: Ledger<()>,
}

/// Ledgers as a cache holds them.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct StoredLedgers {
    checks: Vec<(Digest, Passed)>,
    capabilities: Vec<(Digest, u64)>,
    translations: Vec<(Digest, ())>,
    uniform: Vec<(Digest, ())>,
}

impl From<StoredLedgers> for Ledgers {
    fn from(stored: StoredLedgers) -> Self {
        Self {
            checks: Ledger::new(stored.checks),
            capabilities: Ledger::new(stored.capabilities),
            translations: Ledger::new(stored.translations),
            uniform: Ledger::new(stored.uniform),
        }
    }
}

#[cfg(feature = "analysis")]
impl StoredLedgers {
    /// Ledgers that know all that these and `other` do.
    pub fn with(&self, other: &Self) -> Ledgers {
        Ledgers::from(Self {
            checks: [&self.checks[..], &other.checks].concat(),
            capabilities: [&self.capabilities[..], &other.capabilities].concat(),
            translations: [&self.translations[..], &other.translations].concat(),
            uniform: [&self.uniform[..], &other.uniform].concat(),
        })
    }
}

/// Only what the build used is kept, so that a cache never grows stale.
impl From<Ledgers> for StoredLedgers {
    fn from(ledgers: Ledgers) -> Self {
        Self {
            checks: ledgers.checks.into_used(),
            capabilities: ledgers.capabilities.into_used(),
            translations: ledgers.translations.into_used(),
            uniform: ledgers.uniform.into_used(),
        }
    }
}
