//! Checks each value of the features with `mode = "override"`.
//!
//! A pipeline evaluates what depends on an override even in a branch that is not taken, so
//! `12u / #{N}` has no pipeline where `N` is 0.

use super::{Packer, Packing};
use crate::compose::literal;
use crate::verify::fault_with_override;
use rustc_hash::FxHashMap;

impl Packer<'_> {
    /// Returns whether every value passes.
    pub(super) fn check_override_values(&mut self, packing: &Packing<'_>) -> bool {
        let set = &packing.shader.features;
        if !set.features.iter().any(|feature| feature.is_override) {
            return true;
        }
        let mut known = FxHashMap::default();
        for (composed, _) in &packing.programs {
            let nodes =
                composed.units.iter().flat_map(|unit| unit.nodes.iter().map(move |n| (unit, n)));
            let uses =
                nodes.flat_map(|(unit, node)| node.children().map(move |used| (unit, node, used)));
            let generated = uses.filter(|(.., used)| {
                Some(used.parsed.name.span.file) == packing.job.plan.generated
            });
            for (unit, node, constant) in generated {
                let Some(feature) = set.feature(&constant.name) else { continue };
                let directives = &unit.emitted.directives;
                for index in 0..feature.values.count() {
                    let check = || {
                        let value = literal(feature, index);
                        let mut fault = fault_with_override(directives, node, constant, &value)?;
                        let (name, label) = (&feature.name, feature.values.label(index));
                        fault.message +=
                            &format!(", when the override feature `{name}` is {label}");
                        Some(
                            fault.note(
                                "a pipeline evaluates this even in a branch that is not taken",
                            ),
                        )
                    };
                    let key = (directives.digest, node.parsed.id, node.local, constant.id, index);
                    if let Some(fault) = known.entry(key).or_insert_with(check)
                        && set
                            .check(feature.set(composed.choice.key | composed.choice.fixed, index))
                            .is_ok()
                    {
                        self.report.errors.add(fault, packing.index, [composed.index]);
                    }
                }
            }
        }
        known.values().all(Option::is_none) || self.report.errors.is_empty()
    }
}
