//! What a check of stand-ins found.

use std::fmt;

/// What a [`StandInCheck`](super::StandInCheck) found. It is displayed as a summary, and a line for
/// each key that differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[must_use = "assert that it passed"]
pub struct StandInReport<K> {
    /// The adapter and its driver.
    pub adapter: String,
    /// How many keys were run both ways.
    pub compared: usize,
    /// The keys whose stand-in gives something else than their variant, or does not compile.
    pub differences: Vec<Difference<K>>,
    /// The keys under which neither changed any output, and of which nothing is therefore known.
    pub blank: Vec<K>,
    /// The keys that have no stand-in.
    pub without_stand_in: Vec<K>,
}

/// One key whose stand-in is not its variant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference<K> {
    /// The key.
    pub key: K,
    /// The key as text, the output, how many of its values differ, and the worst of those.
    pub description: String,
}

impl<K> StandInReport<K> {
    /// Whether no key differs, and at least one was compared that changed an output.
    pub fn passed(&self) -> bool {
        self.differences.is_empty() && self.blank.len() < self.compared
    }

    /// Panics with the report, unless it [passed](Self::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed(), "{self}");
    }
}

impl<K> fmt::Display for StandInReport<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { adapter, compared, differences, blank, without_stand_in } = self;
        write!(
            f,
            "{} of {compared} keys differ from their stand-ins on {adapter}",
            differences.len()
        )?;
        for (keys, what) in [(blank, "changed no output"), (without_stand_in, "have no stand-in")] {
            if !keys.is_empty() {
                write!(f, "; {} {what}", keys.len())?;
            }
        }
        differences.iter().try_for_each(|difference| write!(f, "\n  {}", difference.description))
    }
}
