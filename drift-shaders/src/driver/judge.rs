//! Tries keys of one shader that are chosen as the search goes, whatever its rules say.

use super::stages::check_and_pack;
use crate::base::Progress;
use crate::check::{Ledgers, Prober};
use crate::input::Project;
use crate::variants::{Plan, Report};
use drift_compose::base::{Fault, lock};
use drift_compose::demand::Outcome;
use drift_compose::front::Choice;
use drift_compose::link::{ComposedShader, Composer};
use drift_types::table::Key;
use std::sync::{Arc, Mutex};

/// Composers only grow, so they are dropped after this many keys.
const KEYS_BETWEEN_PURGES: usize = 400;

pub(crate) struct Judge<'a> {
    project: &'a Project,
    plan: &'a Plan<'a>,
    ledgers: &'a Ledgers,
    prober: &'a Prober,
    /// One for each root, after how many keys they have composed.
    composers: Mutex<(usize, Vec<Arc<Composer>>)>,
}

impl<'a> Judge<'a> {
    pub fn new(
        project: &'a Project,
        plan: &'a Plan<'a>,
        ledgers: &'a Ledgers,
        prober: &'a Prober,
    ) -> Self {
        Self { project, plan, ledgers, prober, composers: Mutex::new((0, plan.composers(project))) }
    }

    /// The composers to use for `count` more keys.
    pub fn composers(&self, count: usize) -> Vec<Arc<Composer>> {
        let (used, composers) = &mut *lock(&self.composers);
        if *used > KEYS_BETWEEN_PURGES {
            self.project.session.forget();
            (*used, *composers) = (0, self.plan.composers(self.project));
        }
        *used += count;
        composers.clone()
    }

    fn texts(&self, key: Key) -> Vec<Arc<ComposedShader>> {
        let choice = Choice::variant(self.plan.switches.set.variant_key(key));
        self.composers(1).iter().map(|composer| composer.compose(choice)).collect()
    }

    /// The faults of `key` that lie in one declaration. They are quick to find.
    #[cfg(feature = "analysis")]
    pub fn local_faults(&self, key: Key) -> Vec<Fault> {
        let faults = |text: &Arc<ComposedShader>| self.prober.faults(text, self.project.modules());
        self.texts(key).iter().flat_map(faults).collect()
    }

    /// Every fault of the variants `keys`, which must be ascending, each with those that have it.
    pub fn all_faults(
        &self,
        keys: Vec<Key>,
        composers: Vec<Arc<Composer>>,
    ) -> Vec<(Fault, Vec<Key>)> {
        let (plan, mut report, quiet) =
            (self.plan.of_keys(keys), Report::default(), Progress::default());
        let job = plan.compose_with(composers, &quiet);
        check_and_pack(self.project, &[job], (self.ledgers, &quiet), &mut report);
        report.errors.into_keys(&plan.keys)
    }

    /// A way to ask whether a key has `fault`, unless `witness` does not have it by itself.
    pub fn probe<'p>(
        &'p self,
        fault: &'p Fault,
        witness: Key,
    ) -> Option<impl Fn(Key) -> Outcome + 'p> {
        let is_local = self.prober.outcome(&self.texts(witness), fault) == Outcome::Same;
        let probe = move |key: Key| {
            if is_local {
                return self.prober.outcome(&self.texts(key), fault);
            }
            let keys = vec![self.plan.switches.set.variant_key(key)];
            let found = self.all_faults(keys, self.composers(1));
            match found.iter().any(|(other, _)| other.kind == fault.kind) {
                true => Outcome::Same,
                false if found.is_empty() => Outcome::Gone,
                false => Outcome::Hidden,
            }
        };
        (is_local || probe(witness) == Outcome::Same).then_some(probe)
    }
}
