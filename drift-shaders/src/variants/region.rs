//! Describes a set of variants by the fewest features that tell it from the rest.

use drift_types::order;
use drift_types::table::{Feature, Key, Values};
use fixedbitset::FixedBitSet;

/// The variants of one shader, numbered by their place in a list of keys.
pub(crate) struct Space<'a> {
    features: &'a [Feature],
    keys: &'a [Key],
    /// For each value of each feature, the variants that have it.
    having: Vec<Vec<FixedBitSet>>,
}

/// Some features, each with the values that it must have.
type Term = Vec<(usize, Vec<u32>)>;

/// The variants that match any of some terms.
pub(crate) struct Region<'a> {
    features: &'a [Feature],
    terms: Vec<Term>,
}

impl<'a> Space<'a> {
    pub fn new(features: &'a [Feature], keys: &'a [Key]) -> Self {
        let having = features.iter().map(|feature| {
            let mut sets =
                vec![FixedBitSet::with_capacity(keys.len()); feature.values.count() as usize];
            for (variant, &key) in keys.iter().enumerate() {
                sets[feature.get(key) as usize].insert(variant);
            }
            sets
        });
        Self { features, keys, having: having.collect() }
    }

    /// The variants that `chosen` picks.
    pub fn subset(&self, chosen: impl Fn(usize) -> bool) -> FixedBitSet {
        let mut set = FixedBitSet::with_capacity(self.keys.len());
        set.extend((0..self.keys.len()).filter(|&variant| chosen(variant)));
        set
    }

    /// A short condition that holds for all of `inside` and for none of `outside`. Combinations
    /// that are in neither, such as those that rules forbid, may go either way.
    pub fn describe(&self, inside: &FixedBitSet, outside: &FixedBitSet) -> Region<'a> {
        let mut uncovered = inside.clone();
        let mut terms = Vec::new();
        while let Some(variant) = uncovered.minimum() {
            let term = self.widen(self.keys[variant], inside, outside);
            uncovered.difference_with(&self.matching(&term));
            terms.push(term);
        }
        // An early term may be covered by those that came after it.
        let mut covered = FixedBitSet::with_capacity(self.keys.len());
        terms.reverse();
        terms.retain(|term| {
            let matching = &self.matching(term) & inside;
            let adds = !matching.is_subset(&covered);
            covered.union_with(&matching);
            adds
        });
        order::sort_by(&mut terms, |a, b| (a.len(), a).cmp(&(b.len(), b)));
        Region { features: self.features, terms }
    }

    /// How many of the variants are in `region`.
    pub fn count(&self, region: &Region<'_>) -> usize {
        let none = FixedBitSet::with_capacity(self.keys.len());
        region.terms.iter().fold(none, |all, term| &all | &self.matching(term)).count_ones(..)
    }

    /// The widest term found that matches `key` and nothing `outside`.
    fn widen(&self, key: Key, inside: &FixedBitSet, outside: &FixedBitSet) -> Term {
        let values = self.features.iter().map(|feature| vec![feature.get(key)]);
        let mut term: Term = values.enumerate().collect();
        // Defaults are dropped first, so that "A is on" wins over "B, C and D are off".
        let mut order: Vec<_> = (0..self.features.len()).collect();
        order::sort_by_key(&mut order, |&feature| self.features[feature].get(key) != 0);
        for feature in order {
            let mut without = term.clone();
            without.retain(|(other, _)| *other != feature);
            if self.matching(&without).is_disjoint(outside) {
                term = without;
            }
        }
        for at in 0..term.len() {
            let mut others = term.clone();
            let (feature, _) = others.remove(at);
            let others = self.matching(&others);
            let (bad, good) = (&others & outside, &others & inside);
            let sets = (0..).zip(&self.having[feature]);
            let fitting = sets.filter(|(_, set)| set.is_disjoint(&bad) && !set.is_disjoint(&good));
            term[at].1 = fitting.map(|(value, _)| value).collect();
        }
        // What is switched on reads best before what is missing.
        order::sort_by_key(&mut term, |(_, values)| values[..] == [0]);
        term
    }

    fn matching(&self, term: &Term) -> FixedBitSet {
        let mut matching = FixedBitSet::with_capacity(self.keys.len());
        matching.insert_range(..);
        for (feature, values) in term {
            let sets = &self.having[*feature];
            match values[..] {
                [only] => matching.intersect_with(&sets[only as usize]),
                _ => (0..)
                    .zip(sets)
                    .filter(|(value, _)| !values.contains(value))
                    .for_each(|(_, set)| matching.difference_with(set)),
            }
        }
        matching
    }
}

/// A condition that holds inside it, or `always`.
impl std::fmt::Display for Region<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&if self.is_everywhere() { "always".into() } else { self.as_condition(true) })
    }
}

impl<'a> Region<'a> {
    /// The keys that any of `terms` has.
    pub fn of(features: &'a [Feature], terms: Vec<drift_compose::demand::Term>) -> Self {
        let mut terms = Vec::from_iter(terms.into_iter().map(|term| term.0));
        terms.iter_mut().for_each(|term| order::sort_by_key(term, |(_, values)| values[..] == [0]));
        Self { features, terms }
    }

    /// Whether it needs no feature to tell.
    pub fn is_everywhere(&self) -> bool {
        self.terms.iter().any(Vec::is_empty)
    }

    /// How many alternatives it has.
    pub fn alternatives(&self) -> usize {
        self.terms.len()
    }

    /// Such as "CUTOUT is on and HAS_UV is off", with at most `most` alternatives.
    pub fn in_words(&self, most: usize) -> String {
        let words = |(feature, values): &(usize, Vec<u32>)| {
            let Feature { name, values: all, .. } = &self.features[*feature];
            let labels = values.iter().map(|&value| match all {
                Values::Flag => ["off", "on"][value as usize].to_owned(),
                _ => all.label(value),
            });
            format!("{name} is {}", join(labels, " or "))
        };
        let terms = self.terms.iter().take(most).map(|term| join(term.iter().map(words), " and "));
        let more =
            (self.terms.len() > most).then(|| format!("{} more cases", self.terms.len() - most));
        join(terms, ", or when ") + &more.map_or_else(String::new, |more| format!(", or in {more}"))
    }

    /// In the grammar of conditions: one that holds inside the region, or with `inside` false one
    /// that holds outside it.
    pub fn as_condition(&self, inside: bool) -> String {
        let (and, or) = if inside { (" && ", " || ") } else { (" || ", " && ") };
        let bracket = |text: String, needed: bool| if needed { format!("({text})") } else { text };
        let term = |term: &Term| {
            let tests = term.iter().map(|(feature, values)| {
                let (test, is_compound) = self.test(&self.features[*feature], values, inside);
                bracket(test, is_compound && (term.len() > 1 || self.terms.len() > 1))
            });
            bracket(join(tests, and), term.len() > 1 && self.terms.len() > 1)
        };
        join(self.terms.iter().map(term), or)
    }

    /// A test of whether `feature` has one of `values`, or with `holds` false of whether it lacks
    /// them all; and whether the test has several parts.
    fn test(&self, feature: &Feature, values: &[u32], holds: bool) -> (String, bool) {
        let Feature { name, values: all, .. } = feature;
        let (yes, no): (Vec<_>, Vec<_>) =
            (0..all.count()).partition(|value| values.contains(value) == holds);
        let compare = |operator, values: &[u32], separator| {
            let tests =
                values.iter().map(|&value| format!("{name} {operator} {}", all.label(value)));
            (join(tests, separator), values.len() > 1)
        };
        match all {
            Values::Flag => (if yes == [1] { name.clone() } else { format!("!{name}") }, false),
            _ if yes.len() <= no.len() => compare("==", &yes, " || "),
            _ => compare("!=", &no, " && "),
        }
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
