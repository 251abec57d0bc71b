//! Learns which keys of a shader fail, as a list of conditions that each forbid one fault.
//!
//! It first looks for one valid key. Then it tries keys that the conditions so far allow, and shrinks
//! each failure to a new condition. Early conditions are found while other faults hide much, so all
//! are shrunk again after each round. It ends when the keys that a build would check all pass.

use crate::base::Progress;
use crate::driver::Judge;
use crate::input::Project;
use crate::input::manifest::ShaderSpec;
use crate::variants::{Plan, Sampler, enumerate};
use drift_compose::base::Fault;
use drift_compose::demand::{Shrinker, Term};
use drift_types::table::{
    Condition, Feature, FeatureSet, Key, Rule, Solver, last_key, scattered_key,
};
use indexmap::IndexSet;
use std::collections::BTreeSet;

/// The keys from which the search for a valid one starts.
const STARTS: u64 = 6;
/// A shader with no more keys than this has them all tried in that search.
const FEW_KEYS: u64 = 256;
/// Random keys are tried until this many in a row have passed.
const STREAK: usize = 150;
const MOST_ROUNDS: u64 = 24;
/// In later rounds conditions are only added, so that the rounds end.
const NARROWING_ROUNDS: u64 = 3;
const MOST_CLAUSES: usize = 1_000;

/// Each fault, with the keys that have it.
type Failures = Vec<(Fault, Vec<Key>)>;

/// Some keys that all have one fault.
pub(super) struct Clause {
    pub term: Term,
    pub fault: Fault,
    /// One of them.
    witness: Key,
    /// What every allowed key meets.
    condition: Vec<Condition>,
}

pub(super) struct Learnt {
    pub clauses: Vec<Clause>,
    pub is_on_demand: bool,
}

pub(super) struct Learner<'a> {
    project: &'a Project,
    plan: &'a Plan<'a>,
    spec: &'a ShaderSpec,
    judge: &'a Judge<'a>,
    features: &'a [Feature],
    clauses: Vec<Clause>,
    /// Keys with no fault that lies in one declaration, the plainest first.
    valid: IndexSet<Key>,
    /// Keys with no fault at all, likewise.
    proven: IndexSet<Key>,
    next_seed: u64,
}

impl<'a> Learner<'a> {
    pub fn new(
        project: &'a Project,
        (plan, spec): (&'a Plan<'a>, &'a ShaderSpec),
        judge: &'a Judge<'a>,
    ) -> Self {
        let (features, (clauses, valid, proven)) =
            (&plan.switches.set.features, Default::default());
        // The build's own random keys have the low seeds.
        Self { project, plan, spec, judge, features, clauses, valid, proven, next_seed: 1 << 20 }
    }

    /// The conditions, or the fault that no key was found to avoid.
    pub fn learn(mut self) -> Result<Learnt, Fault> {
        let anchor = self.find_valid_key()?;
        self.valid.insert(anchor);
        self.proven.insert(anchor);
        for feature in self.features {
            for value in 0..feature.values.count() {
                self.try_key(feature.set(anchor, value))?;
            }
        }
        let mut last = None;
        for round in 0..MOST_ROUNDS {
            if round < NARROWING_ROUNDS {
                self.try_random_keys()?;
                if self.narrow() {
                    self.try_random_keys()?;
                }
            }
            let (failures, is_on_demand) = self.check_as_a_build_would()?;
            if failures.is_empty() {
                return Ok(Learnt { clauses: self.clauses, is_on_demand });
            }
            for (fault, keys) in failures {
                for key in keys {
                    self.forbid(&fault, key)?;
                }
                last = Some(fault);
            }
        }
        Err(last.unwrap_or_else(|| Fault::new("its rules do not settle")))
    }

    fn solver(&self) -> Solver<'_> {
        Solver::new(self.features).and(self.clauses.iter().map(|clause| &clause.condition[..]))
    }

    fn all_faults(&self, key: Key) -> Vec<Fault> {
        let found = self.judge.all_faults(vec![key], self.judge.composers(1));
        found.into_iter().map(|(fault, _)| fault).collect()
    }

    /// Changes whichever feature lessens the faults, from one start after another.
    fn find_valid_key(&self) -> Result<Key, Fault> {
        // naga stops at a declaration's first fault, so one that moves further on is progress.
        let distance = |key: Key| {
            let local = self.judge.local_faults(key);
            let (is_local, faults) =
                if local.is_empty() { (false, self.all_faults(key)) } else { (true, local) };
            let unread: u64 =
                faults.iter().filter_map(|f| f.span).map(|at| u64::from(!at.start)).sum();
            ((is_local, faults.len(), unread), faults.into_iter().next())
        };
        let set = FeatureSet { features: self.features.to_vec(), rules: Vec::new() };
        let mut few = enumerate(&set, &self.plan.name, FEW_KEYS).unwrap_or_default();
        few.sort_by_key(|key| key.count_ones());
        let is_few = !few.is_empty();
        let random = (0..STARTS - 2).map(|seed| scattered_key(self.features, seed));
        let starts = if is_few {
            few
        } else {
            [0, last_key(self.features)].into_iter().chain(random).collect()
        };
        let mut nearest = None;
        for mut key in starts {
            let (mut best, mut fault) = distance(key);
            let mut has_moved = !is_few;
            while std::mem::take(&mut has_moved) {
                let changes =
                    self.features.iter().flat_map(|f| (0..f.values.count()).map(move |v| (f, v)));
                for (feature, value) in changes {
                    if fault.is_some()
                        && feature.get(key) != value
                        && let (score, first) = distance(feature.set(key, value))
                        && score < best
                    {
                        (key, best, fault, has_moved) =
                            (feature.set(key, value), score, first, true);
                    }
                }
            }
            let Some(fault) = fault else {
                let plainer = |key: Key, feature: &Feature| {
                    let plain = feature.set(key, 0);
                    if plain != key && distance(plain).1.is_none() { plain } else { key }
                };
                return Ok(self.features.iter().fold(key, plainer));
            };
            if nearest.as_ref().is_none_or(|(score, _)| best < *score) {
                nearest = Some((best, fault));
            }
        }
        Err(nearest.map_or_else(|| Fault::new("it has no key"), |(_, fault)| fault))
    }

    /// Whether `key` is valid, or forbidden already. If it is neither, it is now forbidden.
    fn try_key(&mut self, key: Key) -> Result<bool, Fault> {
        if self.valid.contains(&key) || !self.solver().allows(key) {
            return Ok(true);
        }
        match self.judge.local_faults(key).first() {
            Some(fault) => self.forbid(fault, key).map(|()| false),
            None => Ok(self.valid.insert(key)),
        }
    }

    fn try_random_keys(&mut self) -> Result<(), Fault> {
        let mut streak = 0;
        while streak < STREAK {
            let seed = self.seeds(1).start;
            let key = self.solver().nearest(scattered_key(self.features, seed), 0, seed);
            let passes = key.map_or(Ok(true), |key| self.try_key(key))?;
            streak = if passes { streak + 1 } else { 0 };
        }
        Ok(())
    }

    fn seeds(&mut self, count: u64) -> std::ops::Range<u64> {
        self.next_seed += count;
        self.next_seed - count..self.next_seed
    }

    /// Adds the condition under which `key` has `fault`, unless another forbids the key.
    fn forbid(&mut self, fault: &Fault, key: Key) -> Result<(), Fault> {
        if self.clauses.len() >= MOST_CLAUSES {
            return Err(fault.clone());
        }
        if self.solver().allows(key) {
            self.valid.shift_remove(&key);
            let clause = self.shrink(fault.clone(), key, 0, 3);
            self.clauses.push(clause);
        }
        Ok(())
    }

    /// `held` is as for [`Shrinker::shrink`], and `tries` is how many random keys it takes.
    fn shrink(&mut self, fault: Fault, key: Key, held: Key, tries: u64) -> Clause {
        let (seeds, solver) = (self.seeds(tries), &self.solver());
        let is_local = self.judge.local_faults(key).iter().any(|local| local.kind == fault.kind);
        let valid =
            &Vec::from_iter(if is_local { &self.valid } else { &self.proven }.iter().copied());
        let term = match self.judge.probe(&fault, key) {
            Some(probe) => Shrinker { solver, key, valid, seeds, probe: &probe }.shrink(held),
            None => Term(self.features.iter().map(|f| vec![f.get(key)]).enumerate().collect()),
        };
        let condition = [term.condition(self.features), vec![Condition::Not]].concat();
        Clause { term, fault, witness: key, condition }
    }

    /// Shrinks each condition again among the keys that the others allow, and drops those that the
    /// others imply. Returns whether any has changed.
    fn narrow(&mut self) -> bool {
        let mut has_changed = false;
        for at in (0..self.clauses.len()).rev() {
            let Clause { term, fault, witness, .. } = self.clauses.remove(at);
            let inside = term.condition(self.features);
            if self.solver().and([&inside[..]]).any(witness, 0).is_ok() {
                let clause = self.shrink(fault, witness, term.mask(self.features), 12);
                has_changed |= clause.term != term;
                self.clauses.insert(at, clause);
            }
        }
        has_changed
    }

    /// The faults of the keys that a build would check under the conditions so far, and whether
    /// those are a sample.
    fn check_as_a_build_would(&mut self) -> Result<(Failures, bool), Fault> {
        let rule = |clause: &Clause| Rule {
            require: String::new(),
            reason: String::new(),
            condition: clause.condition.clone(),
        };
        let set = &FeatureSet {
            features: self.features.to_vec(),
            rules: self.clauses.iter().map(rule).collect(),
        };
        let Self { project, plan, spec, judge, .. } = *self;
        let composers = judge.composers(0);
        let (keys, is_on_demand) = match enumerate(set, &plan.name, project.manifest.max_variants) {
            Ok(keys) => (BTreeSet::from_iter(keys), false),
            Err(_) => {
                let (switches, progress) = (&plan.switches.switches, &Progress::default());
                let sampler =
                    Sampler { project, spec, switches, set, composers: &composers, progress };
                (sampler.sample(&[])?.texts.into_keys().collect(), true)
            }
        };
        let keys = Vec::from_iter(keys.into_iter().filter(|key| !self.proven.contains(key)));
        let failures =
            if keys.is_empty() { Vec::new() } else { judge.all_faults(keys.clone(), composers) };
        let failed = BTreeSet::from_iter(failures.iter().flat_map(|(_, keys)| keys));
        self.proven.extend(keys.iter().filter(|key| !failed.contains(key)));
        self.valid.retain(|key| !failed.contains(key));
        self.valid.extend(&self.proven);
        judge.composers(keys.len());
        Ok((failures, is_on_demand))
    }
}
