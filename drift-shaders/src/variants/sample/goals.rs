//! What the checked keys of a shader are to cover, each as values for a few features.

use super::reach::{Paths, Reach, Site};
use crate::variants::guards::BranchId;
use drift_compose::base::Span;
use drift_types::table::{Condition, Feature, Key, Solver, Unsolved, mask_of};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// The features that bear on a declaration are tried in up to this many combinations.
const MOST_COMBINATIONS: u64 = 64;

/// The keys that agree with `key` in the bits of `mask`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Goal {
    pub key: Key,
    pub mask: Key,
}

impl Goal {
    pub fn is_met_by(self, key: Key) -> bool {
        (key ^ self.key) & self.mask == 0
    }

    fn with(self, feature: &Feature, value: u32) -> Self {
        Self { key: feature.set(self.key, value), mask: self.mask | feature.mask() }
    }

    /// Calls `visit` with this goal under each combination of values of each `count` of `features`.
    pub fn for_each_combination(
        self,
        features: &[&Feature],
        count: usize,
        visit: &mut impl FnMut(Self),
    ) {
        let Some(fewer) = count.checked_sub(1) else { return visit(self) };
        for (at, feature) in features.iter().enumerate().take(features.len().saturating_sub(fewer))
        {
            for value in 0..feature.values.count() {
                self.with(feature, value).for_each_combination(&features[at + 1..], fewer, visit);
            }
        }
    }
}

/// Whether some key takes a branch.
pub(super) enum Prospect {
    Open(Goal),
    /// None does, by any way to it that is known.
    Closed,
    Unknown,
}

/// Works out goals from what has been reached so far.
pub(super) struct Goals<'a> {
    reach: &'a Reach<'a>,
    solver: &'a Solver<'a>,
    paths: FxHashMap<Span, Paths>,
}

impl<'a> Goals<'a> {
    pub fn new(reach: &'a Reach<'a>, solver: &'a Solver<'a>) -> Self {
        Self { reach, solver, paths: reach.paths() }
    }

    /// A goal whose keys take `branch`, by one of `paths`.
    fn through<'p>(
        &self,
        paths: impl Iterator<Item = &'p Paths>,
        branch: Option<BranchId>,
    ) -> Prospect {
        let mut is_certain = true;
        for Paths { ways, is_cut } in paths {
            is_certain &= !is_cut;
            for way in ways {
                let conditions = way.iter().chain(&branch).map(|&b| self.reach.guards.condition(b));
                let features = self.solver.features();
                let mask = conditions.clone().fold(0, |mask, c| mask | mask_of(c, features));
                match self.solver.clone().and(conditions).nearest(0, 0, 0) {
                    Ok(key) => return Prospect::Open(Goal { key: key & mask, mask }),
                    Err(unsolved) => is_certain &= unsolved == Unsolved::Impossible,
                }
            }
        }
        if is_certain { Prospect::Closed } else { Prospect::Unknown }
    }

    /// Each branch of the files that have been reached, with where its code starts if it is inside
    /// a declaration that has been reached, or stands for one. Those that hold only imports, or code
    /// that nothing has used, have no place.
    pub fn branches(&self) -> Vec<(BranchId, Option<Span>, Prospect)> {
        let anywhere = Paths { ways: vec![BTreeSet::new()], is_cut: false };
        let mut found = Vec::new();
        let sites = Vec::from_iter(&self.reach.sites);
        for sites in sites.chunk_by(|a, b| a.0.file == b.0.file) {
            let file = sites[0].0.file;
            let branches = &self.reach.guards.file(file).branches;
            let runs = branches.runs.iter().rev();
            let starts = FxHashMap::from_iter(runs.flat_map(|(run, branch)| {
                branches.enclosing(*branch).map(|branch| (branch, run[0].span))
            }));
            let family = |branch: usize| branches.chain(branch).last();
            for branch in 0..branches.list.len() {
                let start = starts.get(&branch).copied();
                let is_host = |site: &Site| {
                    start.is_some_and(|start| site.extent.contains(start))
                        || site.guard.is_some_and(|(_, guard)| family(guard) == family(branch))
                };
                let hosts = sites.iter().filter(|(_, site)| is_host(site));
                let mut paths = Vec::from_iter(hosts.map(|(name, _)| &self.paths[name]));
                let place = start.filter(|_| !paths.is_empty());
                paths.extend(paths.is_empty().then_some(&anywhere));
                let prospect = match self.through([&anywhere].into_iter(), Some((file, branch))) {
                    Prospect::Closed => Prospect::Closed,
                    _ => self.through(paths.into_iter(), Some((file, branch))),
                };
                found.push(((file, branch), place, prospect));
            }
        }
        found
    }

    /// Whether only features decide a branch's own chain. One that a define shuts is meant to be.
    pub fn is_up_to_features(&self, branch: BranchId) -> bool {
        let steps = &self.reach.guards.condition(branch)[1..];
        !steps.is_empty() && !steps.iter().any(|step| matches!(step, Condition::Constant(_)))
    }

    /// Calls `visit` with the goals of each declaration: to be reached under every combination of
    /// the features that it reads, then those that decide what it uses, then those of its callers,
    /// as far as there are few; and under every pair of values of its own. A binding is also reached
    /// under each value of the features in `layout_mask`.
    pub fn for_each_of_declarations(&self, layout_mask: Key, visit: &mut impl FnMut(Goal)) {
        let (features, sites) = (self.solver.features(), &self.reach.sites);
        let guard_mask = |site: &Site| {
            site.guard.map_or(0, |guard| mask_of(self.reach.guards.condition(guard), features))
        };
        for (name, site) in sites {
            let Prospect::Open(base) = self.through([&self.paths[name]].into_iter(), site.guard)
            else {
                continue;
            };
            let among =
                |mask: Key| features.iter().filter(move |f| f.mask() & mask & !base.mask != 0);
            let of_used = site.used.iter().map(|used| &sites[used]).fold(0, |mask, used| {
                mask | guard_mask(used) | if used.is_function { 0 } else { used.reads }
            });
            let mut masks = vec![site.reads, of_used];
            let mut callers = IndexSet::<_>::from_iter([name]);
            while let Some(&caller) = callers.get_index(masks.len() - 2) {
                callers.extend(sites[caller].users.iter().map(|(user, _)| user));
                masks.push(sites[caller].reads);
            }
            let (mut chosen, mut count) = (Vec::<&Feature>::new(), 1);
            for feature in masks.into_iter().flat_map(among) {
                let more = count * u64::from(feature.values.count());
                if more <= MOST_COMBINATIONS && chosen.iter().all(|f| f.shift != feature.shift) {
                    chosen.push(feature);
                    count = more;
                }
            }
            base.for_each_combination(&chosen, chosen.len(), visit);
            base.for_each_combination(&Vec::from_iter(among(site.reads)), 2, visit);
            let of_layouts = if site.is_binding { layout_mask } else { 0 };
            base.for_each_combination(
                &Vec::from_iter(among(site.reads | of_used | of_layouts)),
                1,
                visit,
            );
        }
    }
}
