//! Says when a fault happens, of a shader whose keys are not all checked.

use super::job::Job;
use super::region::Region;
use drift_compose::base::{Fault, Span};
use drift_compose::demand::Term;
use drift_types::order;
use drift_types::table::{Feature, Key};
use rustc_hash::FxHashSet;

/// Shrinks a key of a job that has a fault to its condition, unless the fault does not show in
/// that key alone. The last argument has the keys that lack the fault.
pub(crate) type Shrink<'a> = dyn Fn(&Job<'_>, &Fault, Key, &[Key]) -> Option<Term> + 'a;

/// More conditions than this for one fault are not worth finding.
const MOST_TERMS: usize = 3;

/// Words for the keys that have `fault`, and a rule that would exclude them. `inside` and `outside`
/// are the checked keys that have it and that do not.
pub(super) fn condition(
    (job, fault): (&Job<'_>, &Fault),
    [inside, outside]: [&[Key]; 2],
    (verb, noun, total): (&str, &str, usize),
    shrink: Option<&Shrink<'_>>,
) -> (String, Option<String>) {
    let (features, name) = (&job.plan.switches.set.features[..], &job.plan.name.value);
    let share = format!("{} of the {total} checked {noun}s of `{name}`", inside.len());
    if inside.len() == total {
        return (format!("{verb} in every checked {noun} of `{name}`"), None);
    }
    let (mut terms, mut left) = (Vec::new(), inside.to_vec());
    while let Some(&key) = left.iter().min_by_key(|key| key.count_ones())
        && terms.len() < MOST_TERMS
        && let Some(term) = shrink.and_then(|shrink| shrink(job, fault, key, outside))
        && !term.0.is_empty()
    {
        left.retain(|&key| !term.matches(features, key));
        terms.push(term);
    }
    if terms.is_empty() {
        let common = in_common(features, inside, outside).in_words(features);
        let common = if common.is_empty() { common } else { format!(", in all of which {common}") };
        return (format!("{verb} in {share}{common}"), None);
    }
    let region = Region::of(features, terms);
    let more = if left.is_empty() { "" } else { ", and in other cases" };
    let words = format!("{verb} when {}{more} ({share})", region.in_words(MOST_TERMS));
    (words, left.is_empty().then(|| region.as_condition(false)))
}

/// A few values that all of `inside` have, and that most of `outside` lack.
fn in_common(features: &[Feature], inside: &[Key], outside: &[Key]) -> Term {
    let (mut term, mut outside) = (Term::default(), outside.to_vec());
    let is_shared = |f: &Feature| inside.iter().all(|&key| f.get(key) == f.get(inside[0]));
    let shared = Vec::from_iter(features.iter().enumerate().filter(|(_, f)| is_shared(f)));
    loop {
        let lacking =
            |f: &Feature| outside.iter().filter(|&&key| f.get(key) != f.get(inside[0])).count();
        let best =
            shared.iter().rev().max_by_key(|(_, f)| lacking(f)).filter(|(_, f)| lacking(f) > 0);
        let Some(&(at, feature)) = best else { break };
        outside.retain(|&key| feature.get(key) == feature.get(inside[0]));
        term.0.push((at, vec![feature.get(inside[0])]));
    }
    order::sort(&mut term.0);
    term
}

/// A warning for each branch that no key of an on-demand shader can take, and that no text has.
pub(crate) fn unreachable_code(jobs: &[Job<'_>], is_ours: impl Fn(Span) -> bool) -> Vec<Fault> {
    let samples = jobs.iter().filter_map(|job| Some((job, job.plan.sample.as_ref()?)));
    let places =
        samples.flat_map(|(job, sample)| sample.unreachable.iter().map(move |&at| (job, at)));
    let mut places = Vec::from_iter(places.filter(|&(_, at)| is_ours(at)));
    let mut seen = FxHashSet::default();
    for text in jobs.iter().flat_map(|job| &job.composed).flat_map(|composed| &composed.texts) {
        if places.is_empty() {
            break;
        }
        for form in text.decls.iter().map(|decl| &decl.declaration).filter(|d| seen.insert(d.id)) {
            let extent = form.span();
            places.retain(|&(_, at)| !extent.contains(at) || form.token_at(at).is_none());
        }
    }
    let warn = |(job, at): (&Job<'_>, Span)| {
        let note = format!(
            "no key that the rules of `{}` allow meets the conditions on the way to it",
            job.plan.name.value
        );
        Fault::at(at, "no key can reach this code").note(note)
    };
    places.into_iter().map(warn).collect()
}
