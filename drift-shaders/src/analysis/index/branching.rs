//! The branches of a file's conditions, and which of them can be live together.

use drift_compose::base::limits;
use drift_compose::front::{Branches, Condition};
use rustc_hash::FxHashMap;

/// An index into a file's branches. `None` is the code that is in no branch.
pub(crate) type BranchId = Option<usize>;

pub(crate) struct Branch {
    pub outer: BranchId,
    /// The first branch of its chain.
    pub first: usize,
    pub test: Option<Condition>,
    /// What its chain asks for it to be taken: tests by their spelling, each with its value.
    facts: Vec<(String, bool)>,
}

/// The values that some tests are taken to have.
pub(super) type Facts<'a> = FxHashMap<&'a str, bool>;

pub(crate) struct Branching {
    pub list: Vec<Branch>,
    /// Where each run of code and each import starts, with its branch. Ascending.
    starts: Vec<(u32, BranchId)>,
}

/// Adds what follows from `condition` having the value `holds`.
fn learn(condition: &Condition, holds: bool, facts: &mut Vec<(String, bool)>) {
    match (condition, holds) {
        (Condition::Not(inner), _) => learn(inner, !holds, facts),
        (Condition::All(parts), true) | (Condition::Any(parts), false) => {
            parts.iter().for_each(|part| learn(part, holds, facts));
        }
        _ => facts.push((condition.to_string(), holds)),
    }
}

impl Branching {
    pub fn new(branches: &Branches<'_>) -> Self {
        /// Branches of one chain exclude each other however far apart they are, so only other
        /// chains could learn from more than this many.
        const MOST_EARLIER: usize = 16;
        let mut list = Vec::<Branch>::new();
        for (index, branch) in branches.list.iter().enumerate() {
            let mut facts = Vec::new();
            for link in branches.chain(index).take(MOST_EARLIER) {
                branches.list[link].test.inspect(|test| learn(test, link == index, &mut facts));
            }
            let first = branch.earlier.map_or(index, |earlier| list[earlier].first);
            list.push(Branch { outer: branch.outer, first, test: branch.test.cloned(), facts });
        }
        let runs = branches.runs.iter().map(|(run, branch)| (run[0].span.start, *branch));
        let imports = branches.imports.iter().map(|import| (import.span.start, import.branch));
        let mut starts = Vec::from_iter(runs.chain(imports));
        starts.sort();
        Self { list, starts }
    }

    /// The innermost branch of the code or the import that is at `offset`, or last before it.
    pub fn at(&self, offset: usize) -> BranchId {
        let before = self.starts.partition_point(|&(start, _)| start as usize <= offset);
        self.starts[..before].last()?.1
    }

    /// `branch` and those around it, from the inside out, as far as a build allows.
    pub fn enclosing(&self, branch: BranchId) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(branch, |&at| self.list[at].outer).take(limits::IF_NESTING)
    }

    fn facts(&self, branch: BranchId) -> impl Iterator<Item = &(String, bool)> {
        self.enclosing(branch).flat_map(|at| &self.list[at].facts)
    }

    /// Whether no key can take both branches.
    pub fn exclude(&self, a: BranchId, b: BranchId) -> bool {
        let are_rivals = |a: usize, b: usize| a != b && self.list[a].first == self.list[b].first;
        self.enclosing(a).any(|a| self.enclosing(b).any(|b| are_rivals(a, b)))
            || self.facts(a).any(|a| self.facts(b).any(|b| a.0 == b.0 && a.1 != b.1))
    }

    /// Whether every key that takes `from` takes one of `branches`.
    pub fn cover(&self, branches: &[BranchId], from: BranchId) -> bool {
        /// Each doubles the cases to try.
        const MOST_OPEN_TESTS: usize = 8;
        let known = Facts::from_iter(self.facts(from).map(|(test, holds)| (test.as_str(), *holds)));
        let tests = branches.iter().flat_map(|&branch| self.facts(branch));
        let mut open = Vec::from_iter(tests.map(|(test, _)| test.as_str()));
        open.retain(|test| !known.contains_key(test));
        open.sort_unstable();
        open.dedup();
        let has_one = |case: usize| {
            let value = |test: &str| match open.binary_search(&test) {
                Ok(at) => case >> at & 1 == 1,
                Err(_) => known[test],
            };
            branches.iter().any(|&b| self.facts(b).all(|(test, holds)| value(test) == *holds))
        };
        branches.contains(&None)
            || open.len() <= MOST_OPEN_TESTS && (0..1 << open.len()).all(has_one)
    }

    /// Whether `branch` can be taken in its chain where `facts` hold.
    pub(super) fn agrees(&self, branch: usize, facts: &Facts<'_>) -> bool {
        let own = &self.list[branch].facts;
        own.iter().all(|(test, holds)| facts.get(test.as_str()).is_none_or(|known| known == holds))
    }

    /// Adds to `facts` that `branch` is taken in its chain.
    pub(super) fn assume<'a>(&'a self, branch: usize, facts: &mut Facts<'a>) {
        for (test, holds) in &self.list[branch].facts {
            facts.entry(test).or_insert(*holds);
        }
    }

    /// The whole condition of a branch, as its file spells the parts.
    pub fn condition(&self, branch: BranchId) -> Option<Condition> {
        let mut parts = Vec::new();
        for own in self.enclosing(branch) {
            let first = self.list[own].first;
            for link in (first..=own).rev().filter(|&link| self.list[link].first == first) {
                let test = self.list[link].test.clone();
                parts.extend(test.map(|test| if link == own { test } else { test.negated() }));
            }
        }
        parts.reverse();
        if parts.len() > 1 { Some(Condition::All(parts)) } else { parts.pop() }
    }
}
