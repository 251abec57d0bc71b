//! What an adoption tells its user.

use super::draft::Draft;
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

/// What [`adopt`](super::adopt) has written. `Display` gives a summary.
pub struct Adopted {
    pub(super) path: PathBuf,
    pub(super) draft: Draft,
}

impl Adopted {
    /// Why the manifest is of no use as it stands, if no root could be built.
    pub fn failure(&self) -> Option<String> {
        self.draft.shaders.iter().all(|shader| shader.failure.is_some()).then(|| {
            format!(
                "no root can be built, so `{}` has each only as a comment, with its cause; mend \
                 those, delete the manifest and adopt again",
                self.path.display()
            )
        })
    }
}

impl fmt::Display for Adopted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (failed, built): (Vec<_>, Vec<_>) =
            self.draft.shaders.iter().partition(|s| s.failure.is_some());
        let rules = || built.iter().flat_map(|shader| &shader.rules);
        let guesses = self.draft.text().matches("# guess: ").count();
        writeln!(f, "wrote {}", self.path.display())?;
        let on_demand = built.iter().filter(|shader| shader.is_on_demand).count();
        writeln!(
            f,
            "  shaders:  {} of {} roots, {on_demand} of them on demand",
            built.len(),
            self.draft.shaders.len()
        )?;
        let features = BTreeSet::from_iter(built.iter().flat_map(|shader| shader.features.keys()));
        writeln!(f, "  features: {}\n  rules:    {}", features.len(), rules().count())?;
        writeln!(f, "  guesses:  {guesses}, each marked in a comment")?;
        let bugs = BTreeSet::from_iter(
            rules().filter(|rule| rule.looks_like_a_bug).map(|rule| &rule.reason),
        );
        if !bugs.is_empty() {
            writeln!(f, "\nRules avoid these, which look like bugs:")?;
            bugs.iter().try_for_each(|reason| writeln!(f, "  {reason}"))?;
        }
        if !failed.is_empty() {
            writeln!(f, "\nThese roots cannot be built, and are left as comments:")?;
        }
        failed.iter().try_for_each(|s| {
            writeln!(f, "  {}: {}", s.source, s.failure.as_deref().unwrap_or_default())
        })
    }
}
