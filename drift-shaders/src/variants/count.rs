//! Counts and lists the keys that meet some rules, without trying each key.
//!
//! Features are given values one at a time, and each rule is simplified as they are. What is left
//! of the rules decides how many ways there are to go on, so equal remainders are counted once.

use crate::base::limits;
use drift_types::order;
use drift_types::table::{Condition, Feature, Key, Rule};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Formula {
    Constant(bool),
    /// A feature, and for each of its values whether the formula holds.
    Test(usize, Rc<[bool]>),
    Not(Box<Self>),
    /// `Join(false, _)` is "and" and `Join(true, _)` is "or": the flag is the value of a part
    /// that decides the whole.
    Join(bool, Vec<Self>),
}

impl Formula {
    fn of(rule: &Rule) -> Self {
        let mut stack = Vec::new();
        let pop = |stack: &mut Vec<Self>| stack.pop().unwrap_or(Self::Constant(false));
        for step in &rule.condition {
            let formula = match step {
                Condition::Constant(value) => Self::Constant(*value),
                Condition::Test(test) => Self::Test(test.feature as usize, test.holds[..].into()),
                Condition::Not => Self::not(pop(&mut stack)),
                Condition::And | Condition::Or => {
                    let (last, first) = (pop(&mut stack), pop(&mut stack));
                    Self::join(*step == Condition::Or, [first, last])
                }
            };
            stack.push(formula);
        }
        pop(&mut stack)
    }

    fn not(inner: Self) -> Self {
        match inner {
            Self::Constant(value) => Self::Constant(!value),
            inner => Self::Not(Box::new(inner)),
        }
    }

    fn join(decisive: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Constant(value) if value == decisive => return part,
                Self::Constant(_) => {}
                Self::Join(kind, inner) if kind == decisive && kept.is_empty() => kept = inner,
                part => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::Constant(!decisive),
            1 => kept.remove(0),
            _ => Self::Join(decisive, kept),
        }
    }

    fn given(&self, feature: usize, value: u32, steps: &mut usize) -> Self {
        *steps += 1;
        match self {
            Self::Test(tested, holds) if *tested == feature => {
                Self::Constant(holds[value as usize])
            }
            Self::Constant(_) | Self::Test(..) => self.clone(),
            Self::Not(inner) => Self::not(inner.given(feature, value, steps)),
            Self::Join(kind, parts) => {
                Self::join(*kind, parts.iter().map(|part| part.given(feature, value, steps)))
            }
        }
    }

    fn collect_features(&self, into: &mut IndexSet<usize>) {
        match self {
            Self::Constant(_) => {}
            Self::Test(feature, _) => drop(into.insert(*feature)),
            Self::Not(inner) => inner.collect_features(into),
            Self::Join(_, parts) => parts.iter().for_each(|part| part.collect_features(into)),
        }
    }
}

/// What is left of the rules that the features so far have touched, sorted.
type Remainder = Vec<Formula>;

/// The ways to go on from some remainder.
#[derive(Default)]
struct Choices {
    count: u128,
    /// The values of the next feature that lead to a key, and where each leads.
    next: Vec<(u32, Rc<Choices>)>,
}

pub(super) struct Counter<'a> {
    features: &'a [Feature],
    /// The features in the order in which they get values. Those that count come first.
    order: Vec<usize>,
    counted: usize,
    /// For each place in `order`, the rules that its feature is the first to touch.
    entering: Vec<Vec<Formula>>,
    is_impossible: bool,
    known: FxHashMap<(usize, Remainder), Rc<Choices>>,
    steps: usize,
}

impl<'a> Counter<'a> {
    /// Two keys are the same if they agree on the features that `counts` picks.
    pub fn new<'r>(
        features: &'a [Feature],
        rules: impl Iterator<Item = &'r Rule>,
        counts: impl Fn(&Feature) -> bool,
    ) -> Self {
        let formulas: Vec<_> = rules.map(Formula::of).collect();
        let read: Vec<_> = formulas
            .iter()
            .map(|formula| {
                let mut read = IndexSet::new();
                formula.collect_features(&mut read);
                read
            })
            .collect();
        let mut order = neighbours_first(features.len(), &read);
        order::sort_by_key(&mut order, |&feature| !counts(&features[feature]));

        let is_impossible = formulas.contains(&Formula::Constant(false));
        let mut entering = vec![Vec::new(); order.len()];
        for (formula, read) in formulas.into_iter().zip(&read) {
            if let Some(first) = order.iter().position(|feature| read.contains(feature)) {
                entering[first].push(formula);
            }
        }
        let counted = features.iter().filter(|feature| counts(feature)).count();
        let known = FxHashMap::default();
        Self { features, order, counted, entering, is_impossible, known, steps: 0 }
    }

    /// How many keys there are, or `None` if learning it takes too many steps.
    pub fn count(&mut self) -> Option<u128> {
        if self.is_impossible { Some(0) } else { Some(self.choices(0, Vec::new())?.count) }
    }

    /// The keys, ascending.
    pub fn keys(&mut self) -> Option<Vec<Key>> {
        let mut keys = Vec::new();
        let mut open = vec![(0, 0, self.choices(0, Vec::new())?)];
        while let Some((depth, key, choices)) = open.pop() {
            if depth == self.counted {
                keys.push(key);
                continue;
            }
            let feature = &self.features[self.order[depth]];
            let next = choices.next.iter();
            open.extend(
                next.map(|(value, next)| (depth + 1, feature.set(key, *value), next.clone())),
            );
        }
        keys.sort_unstable();
        Some(keys)
    }

    fn choices(&mut self, depth: usize, remainder: Remainder) -> Option<Rc<Choices>> {
        /// Remembering a state costs about as much as this many simplifications.
        const STEPS_PER_STATE: usize = 16;

        let Some(&feature) = self.order.get(depth) else {
            return Some(Rc::new(Choices { count: 1, next: Vec::new() }));
        };
        let state = (depth, remainder);
        if let Some(known) = self.known.get(&state) {
            return Some(known.clone());
        }
        self.steps += STEPS_PER_STATE;
        let mut choices = Choices::default();
        for value in 0..self.features[feature].values.count() {
            if self.steps > limits::RULE_STEPS {
                return None;
            }
            let rules = state.1.iter().chain(&self.entering[depth]);
            let steps = &mut self.steps;
            let mut remainder =
                match Formula::join(false, rules.map(|r| r.given(feature, value, steps))) {
                    Formula::Constant(false) => continue,
                    Formula::Constant(true) => Vec::new(),
                    Formula::Join(false, parts) => parts,
                    only => vec![only],
                };
            remainder.sort();
            remainder.dedup();
            let next = self.choices(depth + 1, remainder)?;
            if next.count > 0 {
                choices.count = choices.count.saturating_add(next.count);
                choices.next.push((value, next));
            }
        }
        if depth >= self.counted {
            choices.count = choices.count.min(1);
        }
        let choices = Rc::new(choices);
        self.known.insert(state, choices.clone());
        Some(choices)
    }
}

/// Orders features so that those which share a rule are close, which keeps remainders few.
fn neighbours_first(count: usize, rules: &[IndexSet<usize>]) -> Vec<usize> {
    let mut order = IndexSet::new();
    let mut open: Vec<_> = (0..count).rev().collect();
    while let Some(feature) = open.pop() {
        if order.insert(feature) {
            let neighbours = rules.iter().filter(|rule| rule.contains(&feature)).flatten();
            open.extend(neighbours.rev().filter(|&other| !order.contains(other)));
        }
    }
    order.into_iter().collect()
}
