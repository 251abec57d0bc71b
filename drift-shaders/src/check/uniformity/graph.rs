//! What the values and the control flow of one function depend on.

use super::builtins::Spread;
use super::summary::{Demand, Dependence, Failure, Input, Source};
use drift_compose::base::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// A value, or a point of control flow. It is uniform if all that it leads to is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point(u32);

enum Role {
    Plain,
    Input(Input),
    Source(Box<Source>),
    /// The control flow under a condition.
    Branch(Span),
}

#[derive(Default)]
pub(super) struct Graph {
    points: Vec<(Role, Vec<Point>)>,
    demands: Vec<(Point, Demand)>,
}

impl Graph {
    fn add(&mut self, role: Role, targets: Vec<Point>) -> Point {
        self.points.push((role, targets));
        Point(self.points.len() as u32 - 1)
    }

    pub fn input(&mut self, input: Input) -> Point {
        self.add(Role::Input(input), Vec::new())
    }

    pub fn source(&mut self, source: Source) -> Point {
        self.add(Role::Source(Box::new(source)), Vec::new())
    }

    /// The control flow that `condition`, written at `span`, decides.
    pub fn branch(&mut self, condition: Point, span: Span) -> Point {
        self.add(Role::Branch(span), vec![condition])
    }

    /// A new point, which can be [linked](Self::link) to more later.
    pub fn open(&mut self, targets: impl IntoIterator<Item = Point>) -> Point {
        self.add(Role::Plain, targets.into_iter().collect())
    }

    pub fn link(&mut self, from: Point, to: Point) {
        self.points[from.0 as usize].1.push(to);
    }

    /// A point that is uniform if both are.
    pub fn join(&mut self, first: Point, second: Point) -> Point {
        if first == second { first } else { self.open([first, second]) }
    }

    pub fn demand(&mut self, point: Point, demand: Demand) {
        self.demands.push((point, demand));
    }

    /// Each point that `start` leads to and that is not yet `seen`, the nearest first, with the
    /// first branch on the way to it.
    fn reach(&self, start: Point, seen: &mut FxHashSet<u32>) -> Vec<(&Role, Option<Span>)> {
        let (mut found, mut queue) = (Vec::new(), VecDeque::from([(start, None)]));
        while let Some((Point(index), mut branch)) = queue.pop_front() {
            if seen.insert(index) {
                let (role, targets) = &self.points[index as usize];
                if let Role::Branch(span) = role {
                    branch = branch.or(Some(*span));
                }
                found.push((role, branch));
                queue.extend(targets.iter().map(|&target| (target, branch)));
            }
        }
        found
    }

    pub fn dependence(&self, point: Point) -> Dependence {
        let mut dependence = Dependence::default();
        for (role, _) in self.reach(point, &mut FxHashSet::default()) {
            let widest: Option<Spread> = dependence.source.as_ref().map(|source| source.spread);
            match role {
                Role::Input(input) => dependence.inputs.push(*input),
                Role::Source(source) if widest < Some(source.spread) => {
                    dependence.source = Some(Source::clone(source));
                }
                _ => {}
            }
        }
        dependence
    }

    /// The demands that pass to the caller, and those that fail here. Demands of one kind share
    /// their search, which keeps it linear and reports the first call that each source spoils.
    pub fn settle(&self) -> (Vec<(Input, Demand)>, Vec<Failure>) {
        let (mut passed, mut failures) = (Vec::new(), Vec::new());
        let mut searches = FxHashMap::<_, FxHashSet<u32>>::default();
        for (point, demand) in &self.demands {
            let seen = searches.entry((demand.rule, demand.severity)).or_default();
            let mut has_failed = false;
            for (role, branch) in self.reach(*point, seen) {
                let demand = || Demand { branch: demand.branch.or(branch), ..demand.clone() };
                match role {
                    Role::Input(input) => passed.push((*input, demand())),
                    Role::Source(source) if !has_failed => {
                        let demand = demand();
                        has_failed = source.spread >= demand.rule.broken_by();
                        let failure = || Failure { demand, source: Source::clone(source) };
                        failures.extend(has_failed.then(failure));
                    }
                    _ => {}
                }
            }
        }
        (passed, failures)
    }
}
