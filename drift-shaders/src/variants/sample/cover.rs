//! Adds keys until they meet every goal.

use super::goals::{Goal, Goals, Prospect};
use super::reach::Reach;
use crate::base::{Progress, limits};
use crate::input::Project;
use crate::input::manifest::ShaderSpec;
use drift_compose::base::{Fault, Span};
use drift_compose::front::{Choice, Switches};
use drift_compose::link::{ComposedShader, Composer};
use drift_types::order;
use drift_types::table::{Coverage, FeatureSet, Key, Solver, Unsolved, last_key, scattered_key};
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

const RANDOM_KEYS: u64 = 256;
/// Each round packs at most this many goals, which bounds its time.
const GOALS_IN_A_ROUND: usize = 50_000;

/// The keys that are checked of one shader.
pub(crate) struct Sample {
    /// For each variant's key, the text of each root.
    pub texts: BTreeMap<Key, Vec<Arc<ComposedShader>>>,
    pub coverage: Coverage,
    /// Where each branch starts that no allowed key takes.
    pub unreachable: Vec<Span>,
}

/// Makes a [`Sample`].
pub(crate) struct Sampler<'a> {
    pub project: &'a Project,
    pub spec: &'a ShaderSpec,
    pub switches: &'a Switches,
    /// The features of `switches`, and the rules to keep to.
    pub set: &'a FeatureSet,
    /// One for each root.
    pub composers: &'a [Arc<Composer>],
    pub progress: &'a Progress,
}

impl Sampler<'_> {
    /// A sample that has the keys in `wanted`, whose others do not depend on those.
    pub fn sample(&self, wanted: &[Key]) -> Result<Sample, Fault> {
        let (set, solver) = (self.set, &self.set.solver());
        let mut fresh = self.first_keys(solver)?;
        let roots = self.composers.iter().map(|composer| composer.root().file).collect();
        let mut reach = Reach::new(self.project, self.switches, roots);
        let (mut keys, mut texts) = (IndexSet::<Key>::new(), BTreeMap::new());
        let random = fresh.len() as u64;
        let (mut settled, mut coverage) = (FxHashSet::default(), Coverage::default());
        let mut branches = Vec::new();
        while !fresh.is_empty() {
            // A device may step any key down, and the check of targets must find where it lands.
            let optional = set.mask(|feature| feature.optional);
            let lowest =
                fresh.iter().filter_map(|&key| solver.nearest(key & !optional, !optional, 0).ok());
            fresh.extend(Vec::from_iter(lowest));
            keys.extend(&fresh);
            self.compose(&fresh, &mut texts).iter().for_each(|text| reach.observe(text));

            let (goals, mut open) = (Goals::new(&reach, solver), Vec::new());
            let is_met = |goal: Goal| keys.iter().any(|&key| goal.is_met_by(key));
            // A goal is packed once, so the rounds end even if meeting it does not do what it should.
            let mut want = |goal: Goal| {
                if open.len() < GOALS_IN_A_ROUND && !is_met(goal) && settled.insert(goal) {
                    open.extend(solver.any(goal.key, goal.mask).is_ok().then_some(goal));
                }
            };
            branches = goals.branches();
            for (branch, _, prospect) in &branches {
                if let (Prospect::Open(goal), false) = (prospect, reach.taken.contains(branch)) {
                    want(*goal);
                }
            }
            goals.for_each_of_declarations(self.layout_mask(), &mut want);
            let features = Vec::from_iter(&set.features);
            coverage.strength = self.spec.strength.min(features.len() as u32);
            coverage.combinations = [0, 0];
            Goal::default().for_each_combination(
                &features,
                coverage.strength as usize,
                &mut |goal| {
                    let is_covered = is_met(goal);
                    let is_allowed =
                        is_covered || solver.any(goal.key, goal.mask) != Err(Unsolved::Impossible);
                    coverage.combinations[0] += u64::from(is_covered);
                    coverage.combinations[1] += u64::from(is_allowed);
                    if is_allowed && !is_covered {
                        want(goal);
                    }
                },
            );
            branches.retain(|(branch, _, prospect)| {
                !matches!(prospect, Prospect::Closed) || goals.is_up_to_features(*branch)
            });
            fresh =
                pack(&open, solver, limits::CHECKED_KEYS.saturating_sub(keys.len()), keys.len());
        }
        self.compose(wanted, &mut texts);

        let mut unreachable = FxHashMap::default();
        for (branch @ (file, index), place, prospect) in branches {
            let (Some(place), is_taken) = (place, reach.taken.contains(&branch)) else { continue };
            if is_taken || !matches!(prospect, Prospect::Closed) {
                coverage.branches[0] += u64::from(is_taken);
                coverage.branches[1] += 1;
                continue;
            }
            let mut around = reach.guards.file(file).branches.enclosing(Some(index));
            if !around.any(|outer| unreachable.contains_key(&(file, outer))) {
                unreachable.insert(branch, place);
            }
        }
        let coverage = Coverage { declarations: reach.sites.len() as u64, random, ..coverage };
        let unreachable = order::by_key(unreachable).into_iter().map(|(_, place)| place).collect();
        Ok(Sample { texts, coverage, unreachable })
    }

    /// The keys that are chosen before anything is known of the code.
    fn first_keys(&self, solver: &Solver<'_>) -> Result<Vec<Key>, Fault> {
        let (features, name) = (&self.set.features, &self.spec.name);
        let mut ways = vec![1u64; 1];
        for count in features.iter().map(|feature| u64::from(feature.values.count())) {
            ways.push(0);
            for size in (1..ways.len()).rev() {
                ways[size] = ways[size].saturating_add(ways[size - 1].saturating_mul(count));
            }
        }
        if ways[(self.spec.strength as usize).min(features.len())] > limits::COMBINATIONS {
            let what = format!("`{}` has too many combinations at this `strength`", name.value);
            return Err(Fault::past_limit(name.span, &what, limits::COMBINATIONS).help("lower it"));
        }
        let first = solver.nearest(0, 0, 0).map_err(|unsolved| {
            let verdict = match unsolved {
                Unsolved::Impossible => "allow no variant",
                Unsolved::TooTangled => "are too tangled to find a key that they allow",
            };
            Fault::at(name.span, format!("the rules of `{}` {verdict}", name.value))
        })?;
        let last = solver.nearest(last_key(features), 0, 0);
        let random =
            (1..RANDOM_KEYS - 1).map(|seed| solver.nearest(scattered_key(features, seed), 0, seed));
        let keys = [Ok(first), last].into_iter().chain(random).flatten();
        Ok(IndexSet::<Key>::from_iter(keys).into_iter().collect())
    }

    /// The bits of the features by which a layout may leave a binding out.
    fn layout_mask(&self) -> Key {
        self.set.mask(|f| f.optional || self.spec.split.iter().any(|(_, name)| *name == f.name))
    }

    /// Adds the variants of `keys` to `texts`, and returns the texts of those that were not there.
    fn compose(
        &self,
        keys: &[Key],
        texts: &mut BTreeMap<Key, Vec<Arc<ComposedShader>>>,
    ) -> Vec<Arc<ComposedShader>> {
        let keys = IndexSet::<Key>::from_iter(keys.iter().map(|&key| self.set.variant_key(key)));
        let keys = Vec::from_iter(keys.into_iter().filter(|key| !texts.contains_key(key)));
        let made =
            self.progress.map(&format!("composing {}", self.spec.name.value), &keys, |&key| {
                Vec::from_iter(self.composers.iter().map(|c| c.compose(Choice::variant(key))))
            });
        let fresh = made.concat();
        texts.extend(keys.into_iter().zip(made));
        fresh
    }
}

/// At most `room` keys, each of which meets as many of `goals` as the rules allow. What no goal
/// decides is drawn at random, from seeds that follow those of the keys `before`.
fn pack(goals: &[Goal], solver: &Solver<'_>, room: usize, before: usize) -> Vec<Key> {
    let mut bins = Vec::<Goal>::new();
    for &goal in goals {
        let joined = bins.iter_mut().find_map(|bin| {
            let both = Goal { key: bin.key | goal.key, mask: bin.mask | goal.mask };
            let agrees = (bin.key ^ goal.key) & bin.mask & goal.mask == 0;
            (agrees && solver.any(both.key, both.mask).is_ok()).then(|| *bin = both)
        });
        bins.extend((joined.is_none() && bins.len() < room).then_some(goal));
    }
    let keys = bins.iter().zip(RANDOM_KEYS + before as u64..).map(|(bin, seed)| {
        solver.nearest(bin.key | scattered_key(solver.features(), seed) & !bin.mask, bin.mask, seed)
    });
    keys.flatten().collect()
}
