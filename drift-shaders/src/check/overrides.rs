//! Checks each value of the features with `mode = "override"`.
//!
//! A pipeline evaluates what depends on an override even in a branch that is not taken, so
//! `12u / #{N}` has no pipeline where `N` is 0.

use super::module::CheckModule;
use super::shader::{PackedShader, ShaderChecks};
use drift_compose::base::Fault;
use drift_compose::front::literal;
use drift_compose::link::{Directives, LinkedDecl};
use naga::valid::Capabilities;
use rustc_hash::FxHashMap;
use std::sync::Arc;

impl ShaderChecks<'_> {
    /// Returns whether every value passes.
    pub(super) fn check_override_values(&mut self, packed: &PackedShader<'_>) -> bool {
        let set = &packed.shader.features;
        if !set.features.iter().any(|feature| feature.is_override) {
            return true;
        }
        let mut known = FxHashMap::default();
        for (composed, _) in &packed.programs {
            let decls =
                composed.texts.iter().flat_map(|text| text.decls.iter().map(move |n| (text, n)));
            let uses =
                decls.flat_map(|(text, decl)| decl.children().map(move |used| (text, decl, used)));
            let generated = uses
                .filter(|(.., used)| Some(used.declaration.file()) == packed.job.plan.generated);
            for (text, decl, constant) in generated {
                let Some(feature) = set.feature(&constant.name) else { continue };
                let directives = &text.emitted.directives;
                for index in 0..feature.values.count() {
                    let check = || {
                        let value = literal(feature, index);
                        let mut fault = fault_with_override(directives, decl, constant, &value)?;
                        let (name, label) = (&feature.name, feature.values.label(index));
                        let message = format!(
                            "{}, when the override feature `{name}` is {label}",
                            fault.kind
                        );
                        *fault.kind = message.into();
                        Some(
                            fault.note(
                                "a pipeline evaluates this even in a branch that is not taken",
                            ),
                        )
                    };
                    let key = (
                        directives.digest,
                        decl.declaration.id,
                        decl.shallow_content,
                        constant.id,
                        index,
                    );
                    if let Some(fault) = known.entry(key).or_insert_with(check)
                        && set
                            .check(feature.set(composed.choice.key | composed.choice.fixed, index))
                            .is_ok()
                    {
                        self.report.errors.add(fault, packed.index, [composed.index]);
                    }
                }
            }
        }
        known.values().all(Option::is_none) || self.report.errors.is_empty()
    }
}

/// The fault of a valid function once a pipeline gives `constant`, an override that it uses, a value.
fn fault_with_override(
    directives: &Directives,
    function: &Arc<LinkedDecl>,
    constant: &LinkedDecl,
    value: &str,
) -> Option<Fault> {
    let mut source = CheckModule::alone(directives, function)?;
    source.set_override(constant, value);
    source.parse(Capabilities::all()).and_then(|parsed| parsed.validate()).err()
}
