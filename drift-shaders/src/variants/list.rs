//! Lists the keys that a shader's rules allow.

use super::count::Counter;
use crate::base::limits;
use crate::input::manifest::Placed;
use drift_compose::base::Fault;
use drift_types::table::{Comparison, Condition, FeatureSet, Key, Rule, Solver, Unsolved};

/// The key of every variant, ascending. Override features are zero in each: a variant exists if
/// the rules allow it with some value of them.
pub(crate) fn enumerate(
    set: &FeatureSet,
    shader: &Placed<String>,
    max_variants: u64,
) -> Result<Vec<Key>, Fault> {
    let name = &shader.value;
    let mut counter = Counter::new(&set.features, set.rules.iter(), |f| !f.is_override);
    let too_tangled = || {
        let what = format!("the rules of `{name}` are too tangled to count against `max_variants`");
        Fault::past_limit(shader.span, &what, format!("{} steps", limits::RULE_STEPS))
    };
    match counter.count().ok_or_else(too_tangled)? {
        0 => Err(Fault::at(shader.span, format!("the rules of `{name}` allow no variant"))),
        count if count > max_variants.into() => {
            let count = if count == u128::MAX { "2^128".into() } else { count.to_string() };
            let message =
                format!("`{name}` has {count} variants, and `max_variants` is {max_variants}");
            Err(Fault::at(shader.span, message).help(
                "add rules for the combinations that are never used, give some features \
                 `mode = \"override\"`, raise `max_variants`, or have each \
                 composed when it is first drawn, with `variants = \"on-demand\"`",
            ))
        }
        _ => counter.keys().ok_or_else(too_tangled),
    }
}

/// For each rule, whether it forbids a combination that the others allow. Where that is too
/// costly to learn, a rule gets the benefit of the doubt.
pub(crate) fn rules_that_matter(set: &FeatureSet) -> Vec<bool> {
    let matters = |(index, rule): (usize, &Rule)| {
        let others = set.rules.iter().enumerate().filter(|(other, _)| *other != index);
        let broken = [&rule.condition[..], &[Condition::Not]].concat();
        let solver = Solver::new(&set.features).and(others.map(|(_, other)| &other.condition[..]));
        solver.and([&broken[..]]).any(0, 0) != Err(Unsolved::Impossible)
    };
    set.rules.iter().enumerate().map(matters).collect()
}

/// Whether the rules allow some key that agrees with `key` in the bits of `mask`. Where that is too
/// costly to learn, they are taken to.
pub(crate) fn allows_any(set: &FeatureSet, key: Key, mask: Key) -> bool {
    let fixed = (0..).zip(&set.features).filter(|(_, feature)| feature.mask() & mask != 0);
    let fixed = Vec::from_iter(fixed.map(|(index, feature)| {
        let holds = (0..feature.values.count()).map(|value| value == feature.get(key)).collect();
        let condition = vec![Condition::Test(Comparison { feature: index, holds })];
        Rule { require: String::new(), reason: String::new(), condition }
    }));
    Counter::new(&set.features, set.rules.iter().chain(&fixed), |_| false).count() != Some(0)
}
