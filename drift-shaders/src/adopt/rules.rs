//! Writes what has been learnt as rules: one for each error.

use super::draft::DraftRule;
use super::learn::Clause;
use crate::variants::Region;
use drift_compose::base::{Fault, FaultKind, Span};
use drift_compose::demand::Term;
use drift_types::table::Feature;
use std::collections::{BTreeMap, BTreeSet};

/// The rules that forbid `clauses`, in the order of their places. `place` puts a span in words.
pub(super) fn rules(
    features: &[Feature],
    clauses: &[Clause],
    place: &dyn Fn(Span) -> String,
) -> Vec<DraftRule> {
    // Every use of a name that one condition hides has the same cure.
    let mut by_cause = BTreeMap::<_, Vec<&Clause>>::new();
    for clause @ Clause { fault, .. } in clauses {
        let own_place = fault.span.filter(|_| !is_hidden_name(fault));
        by_cause.entry((&fault.kind, own_place)).or_default().push(clause);
    }
    let mut rules = Vec::from_iter(by_cause.into_values().map(|clauses| {
        let places = BTreeSet::from_iter(clauses.iter().filter_map(|clause| clause.fault.span));
        let (fault, first) = (&clauses[0].fault, places.first().copied());
        let mut reason =
            first.map_or(fault.kind.to_string(), |at| format!("{}: {}", place(at), fault.kind));
        if places.len() > 1 {
            reason += &format!(", and in {} more", places.len() - 1);
        }
        let terms = clauses.iter().map(|clause| clause.term.clone()).collect();
        let require = none_of(features, terms).0;
        (first, DraftRule { require, reason, looks_like_a_bug: looks_like_a_bug(fault) })
    }));
    rules.sort_by_key(|(first, _)| *first);
    rules.into_iter().map(|(_, rule)| rule).collect()
}

/// Whether a name or a member is missing that some other key declares.
fn is_hidden_name(fault: &Fault) -> bool {
    fault.labels.iter().any(|(_, label)| label.contains("but only when"))
}

/// Whether no combination of features could excuse the fault.
fn looks_like_a_bug(fault: &Fault) -> bool {
    let is_naming = matches!(*fault.kind, FaultKind::UnknownName(_) | FaultKind::NoItem { .. });
    !is_hidden_name(fault) && (is_naming || fault.kind.is_nagas() || !fault.kind.may_need_a_rule())
}

/// A condition that holds outside all of `terms`, and the operator that joins its parts, if it has
/// several. What most terms share is written once.
fn none_of(features: &[Feature], terms: Vec<Term>) -> (String, Option<&'static str>) {
    let join = |operator: &'static str, parts: [(String, Option<&str>); 2]| {
        let parts = parts.map(|(text, own)| {
            if own.is_none_or(|own| own == operator) { text } else { format!("({text})") }
        });
        (parts.join(operator), Some(operator))
    };
    let mut counts = BTreeMap::<_, usize>::new();
    terms
        .iter()
        .flat_map(|term| &term.0)
        .for_each(|part| *counts.entry(part.clone()).or_default() += 1);
    // What is switched on reads best before what is missing.
    let Some((part, _)) =
        counts.into_iter().rev().max_by_key(|((_, values), count)| (*count, values[..] != [0]))
    else {
        return ("false".into(), None);
    };
    let (mut with, without): (Vec<_>, Vec<_>) =
        terms.into_iter().partition(|term| term.0.contains(&part));
    with.iter_mut().for_each(|term| term.0.retain(|other| *other != part));
    let test = Region::of(features, vec![Term(vec![part])]).as_condition(false);
    let operator = [" && ", " || "].into_iter().find(|operator| test.contains(operator));
    let mut first = (test, operator);
    if with.iter().all(|term| !term.0.is_empty()) {
        first = join(" || ", [first, none_of(features, with)]);
    }
    if without.is_empty() { first } else { join(" && ", [first, none_of(features, without)]) }
}
