//! Warns of what a manifest says to no effect.

use super::shader::{PackedShader, ShaderChecks};
use crate::input::manifest::{FeatureSpec, Manifest, PlacedSwitches};
use crate::variants::rules_that_matter;
use drift_compose::base::{Fault, FaultKind, Span};
use drift_compose::front::values_never_taken;
use drift_types::table::{Feature, Group, Limit};
use rustc_hash::FxHashMap;

impl ShaderChecks<'_> {
    pub(super) fn lint(&mut self, packed: &PackedShader<'_>) {
        let PackedShader { job, shader, .. } = packed;
        let (switches, manifest, name) = (&job.plan.switches, &self.project.manifest, &shader.name);
        let mut warnings = Vec::new();
        for (index, (feature, &span)) in
            shader.features.features.iter().zip(&switches.feature_spans).enumerate()
        {
            let splits = |group: &Group| matches!(group, Group::Own { split } if split.contains(&(index as u32)));
            if manifest.owns(span)
                && !shader.groups.iter().any(splits)
                && self.is_idle(feature, packed)
            {
                let (feature, shader) = (feature.name.as_str().into(), name.as_str().into());
                let fault = Fault::at(span, FaultKind::IdleFeature { feature, shader });
                warnings
                    .push(fault.help("read it in code that an entry point reaches, or remove it"));
            }
        }
        let groups = Limit::BindGroups.in_webgpu();
        if shader.stand_in_group.is_some_and(|group| u64::from(group) >= groups) {
            let message = format!(
                "the stand-ins of `{name}` need more than the {groups} bind groups that a device has by default"
            );
            let fault = Fault::at(job.plan.name.span, message)
                .note("without them, draws are skipped while a variant compiles");
            warnings.push(
                fault.help("name a WGSL function that supplies the features in `dynamic_bits`"),
            );
        }
        // A shared rule may matter to another shader.
        let is_shared = |span| manifest.shared_rules.iter().any(|rule| rule.require.span == span);
        for (matters, &span) in
            rules_that_matter(&shader.features).into_iter().zip(&switches.rule_spans)
        {
            if !matters
                && manifest.owns(span)
                && (!is_shared(span) || self.is_idle_everywhere(span))
            {
                warnings.push(
                    Fault::at(span, "this rule excludes nothing")
                        .note("it holds for every combination that the other rules allow"),
                );
            }
        }
        let own_rules = packed.spec.rules.iter().filter(|rule| manifest.owns(rule.require.span));
        warnings.extend(own_rules.flat_map(|rule| values_never_taken(&rule.condition, switches)));
        self.report.warnings.extend(warnings);
        self.report_module_warnings(packed);
    }

    /// Passes on what the composer has noticed in the manifest's own modules.
    fn report_module_warnings(&mut self, packed: &PackedShader<'_>) {
        let (project, mut is_wanted) = (self.project, FxHashMap::default());
        for composed in &packed.job.composed {
            for warning in composed.texts.iter().flat_map(|text| &text.warnings) {
                let wanted = || {
                    warning.span.is_some_and(|span| project.owns(span.file))
                        && !is_for_another_shader(warning, &project.manifest)
                };
                if *is_wanted.entry(warning).or_insert_with(wanted) {
                    self.report.warnings.add(warning, packed.index, [composed.index]);
                }
            }
        }
    }

    fn is_idle_everywhere(&self, rule: Span) -> bool {
        let manifest = &self.project.manifest;
        let all = manifest
            .shaders
            .iter()
            .filter_map(|spec| PlacedSwitches::of_shader(manifest, spec).ok());
        all.into_iter().all(|switches| {
            let at = switches.rule_spans.iter().position(|span| *span == rule);
            at.is_none_or(|at| !rules_that_matter(&switches.set)[at])
        })
    }

    fn is_idle(
        &self,
        feature: &Feature,
        PackedShader { job, shader, .. }: &PackedShader<'_>,
    ) -> bool {
        if feature.values.count() == 1 {
            return false;
        }
        if feature.is_override {
            let mut overrides = shader.interfaces.iter().flat_map(|interface| &interface.overrides);
            return overrides.all(|&at| self.table.overrides[at as usize].name != feature.name);
        }
        // Where rules tie it to other features, no two variants differ in it alone, and only its
        // never being read can show that it is idle.
        let (mut programs, mut has_pair) = (FxHashMap::default(), false);
        for (key, program) in shader.variants.iter() {
            match programs.insert(key & !feature.mask(), program) {
                Some(other) if other != program => return false,
                other => has_pair |= other.is_some(),
            }
        }
        // Two keys of a sample may differ in it alone where it does nothing, and others where it does.
        has_pair && !job.plan.is_on_demand()
            || job.composers.iter().all(|composer| composer.features_read() & feature.mask() == 0)
    }
}

/// Whether a module tests for a value that a feature of the same name has in another shader.
fn is_for_another_shader(warning: &Fault, manifest: &Manifest) -> bool {
    let FaultKind::ValueNeverTaken { feature, value } = &*warning.kind else { return false };
    let mut features =
        manifest.shaders.iter().flat_map(|shader| &shader.features).map(|spec| &spec.feature);
    features.any(|other| {
        other.name == *feature && other.values.parse(value.trim_end_matches(['u', 'i'])).is_some()
    })
}

/// Warns of the shared features and rules that no shader has. A library may keep some for its users.
pub(crate) fn unused_by_every_shader(manifest: &Manifest) -> Vec<Fault> {
    let is_library = manifest.shaders.is_empty() || manifest.own().rust_path.is_some();
    let applied = || manifest.shaders.iter().flat_map(|shader| &shader.rules);
    let rules = manifest.shared_rules.iter().map(|rule| rule.require.span);
    let rules = rules.filter(|&span| {
        !is_library && manifest.owns(span) && applied().all(|rule| rule.require.span != span)
    });
    let rules = rules.map(|span| {
        Fault::at(span, "this rule applies to no shader")
            .note("a top-level rule applies to each shader that lists all of the features that it names in `shared`")
    });
    let listed = || manifest.shaders.iter().flat_map(|shader| &shader.features);
    let own =
        manifest.shared_features.values().filter(|spec| !is_library && manifest.owns(spec.span));
    let unlisted = own.filter(|spec| listed().all(|other| other.span != spec.span));
    let warn = |FeatureSpec { feature, span }: &FeatureSpec| {
        let message = format!("the feature `{}` changes nothing: no shader has it", feature.name);
        Fault::at(*span, message).help("list it in a shader's `shared`, or remove it")
    };
    unlisted.map(warn).chain(rules).collect()
}
