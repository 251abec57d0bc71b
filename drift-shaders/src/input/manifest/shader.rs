//! Checks one `[shaders.NAME]` table.

use super::schema::{self, ComposerKind, Text, Variants};
use super::spec::{FeatureSpec, Manifest, Placed, RootSpec, RuleSpec, ShaderSpec};
use super::values::{Reader, label};
use crate::base::limits::STRENGTH;
use drift_compose::base::{Fault, Span, limits};
use drift_types::order;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const DEFAULT_STRENGTH: u32 = 2;

impl ShaderSpec {
    /// A shader that states nothing but its source.
    pub fn new(name: Placed<String>, source: Placed<RootSpec>) -> Self {
        Self {
            name,
            source,
            vertex: None,
            replacements: Vec::new(),
            composer: ComposerKind::default(),
            is_on_demand: false,
            prebuilt: Vec::new(),
            first_usage_file: None,
            strength: DEFAULT_STRENGTH,
            features: Vec::new(),
            fixed: Vec::new(),
            inherited_names: Vec::new(),
            rules: Vec::new(),
            defines: BTreeMap::new(),
            groups: Vec::new(),
            split: Vec::new(),
            layout_per_entry: false,
            bindings: BTreeMap::new(),
            targets: Vec::new(),
            dynamic_bits: None,
        }
    }

    /// The names that only this shader declares.
    pub(super) fn private_names(&self) -> Vec<String> {
        let own = self.features.iter().filter(|spec| !spec.feature.shared);
        let mut names: Vec<_> = self.defines.keys().map(|name| name.to_string()).collect();
        for spec in own {
            names.push(spec.feature.name.clone());
            names.extend(spec.value_flags());
        }
        names
    }

    /// Its `source`, then its `vertex`.
    pub fn roots(&self) -> impl Iterator<Item = &Placed<RootSpec>> {
        [&self.source].into_iter().chain(&self.vertex)
    }
}

impl Manifest {
    /// The shared rules that name no shared feature but those that `has` accepts.
    pub(super) fn rules_among(&self, has: impl Fn(&str) -> bool) -> Vec<RuleSpec> {
        let applies = |rule: &&RuleSpec| {
            let names = rule.names();
            let named = |spec: &&FeatureSpec| names.iter().any(|name| spec.answers_to(name));
            self.shared_features.values().filter(named).all(|spec| has(&spec.feature.name))
        };
        self.shared_rules.iter().filter(applies).cloned().collect()
    }
}

impl Reader<'_> {
    pub(super) fn shader(
        &mut self,
        name: &Text,
        written: &schema::Shader,
        top: &schema::Manifest,
        manifest: &Manifest,
        libraries: &BTreeMap<String, Manifest>,
    ) -> Option<ShaderSpec> {
        self.check_item_name(name, "shader");
        let mut spec = self.base(name, written, libraries)?;
        spec.name = self.placed(name);
        if let Some(source) = &written.source {
            spec.source = self.root(source);
        }
        spec.vertex = written.vertex.as_ref().map(|vertex| self.root(vertex)).or(spec.vertex);
        spec.replacements.extend(written.replacements.iter().map(|module| self.placed(module)));
        self.add_features(written, manifest, &mut spec);
        spec.defines.extend(self.defines(&written.defines));
        spec.bindings.extend(self.binding_facts(&written.bindings));
        spec.layout_per_entry = written.layout_per_entry.unwrap_or(spec.layout_per_entry);
        spec.targets = written.targets.as_ref().unwrap_or(&top.targets).clone();
        order::sort(&mut spec.targets);
        spec.targets.dedup();

        for group in &written.groups {
            let bases = Vec::from_iter(manifest.lineage(group.get_ref()).skip(1));
            spec.groups.retain(|inherited| bases.iter().all(|(base, _)| *base != inherited.value));
        }
        for group in &written.groups {
            if self.known(group, "group", manifest.groups.keys()) {
                spec.groups.push(self.placed(group));
            }
        }
        for (group, features) in &written.split {
            self.split(group, features, &mut spec);
        }
        if let Some(function) = &written.dynamic_bits {
            self.check_path(function);
            if !spec.features.iter().any(|spec| spec.feature.dynamic) {
                self.refuse(function, format!("`{name}` has no dynamic feature to read this"));
            }
            spec.dynamic_bits = Some(self.placed(function));
        }
        self.variants(written, &mut spec);
        spec.composer = written.composer.as_ref().map_or(spec.composer, |kind| *kind.get_ref());
        if spec.composer == ComposerKind::NagaOil {
            self.check_for_naga_oil(
                written.composer.as_ref().map_or(spec.name.span, |kind| self.span(kind)),
                &spec,
            );
        }
        Some(spec)
    }

    /// Reads `variants`, and the keys that go with it.
    fn variants(&mut self, written: &schema::Shader, spec: &mut ShaderSpec) {
        spec.is_on_demand =
            written.variants.map_or(spec.is_on_demand, |mode| mode == Variants::OnDemand);
        if let Some(strength) = &written.strength {
            spec.strength = *strength.get_ref();
            if !(1..=STRENGTH).contains(&spec.strength) {
                self.refuse(
                    strength,
                    format!("`strength` must be from 1 up to the limit of {STRENGTH}"),
                );
            }
        }
        let spans = [
            ("prebuilt", written.prebuilt.as_ref().map(|files| self.span(files))),
            ("strength", written.strength.as_ref().map(|strength| self.span(strength))),
        ];
        for (key, span) in spans.into_iter().filter(|_| !spec.is_on_demand) {
            let message = format!("`{key}` is for a shader with `variants = \"on-demand\"`");
            let note = "every variant of this one is built and checked";
            self.faults.extend(span.map(|span| Fault::at(span, message).note(note)));
        }
    }

    /// Refuses what naga_oil cannot do for a shader that chooses it at `chosen`.
    fn check_for_naga_oil(&mut self, chosen: Span, spec: &ShaderSpec) {
        if !cfg!(feature = "naga-oil") {
            let message = "this composer needs the cargo feature `naga-oil` of drift-shaders";
            self.faults.push(Fault::at(chosen, message).help("turn it on in Cargo.toml"));
        }
        if let Some(module) = spec.replacements.first() {
            let fault = Fault::at(module.span, "naga_oil cannot take `replacements`");
            let fault = fault.label(chosen, "it is chosen here");
            self.faults.push(fault.help("import the module, or let drift compose this shader"));
        }
        if spec.is_on_demand {
            let fault = Fault::at(chosen, "naga_oil cannot compose an on-demand shader");
            self.faults.push(fault.help("let drift compose it, or list its variants"));
        }
        for FeatureSpec { feature, span } in &spec.features {
            let mode = match (feature.dynamic, feature.is_override) {
                (true, _) => "dynamic",
                (_, true) => "override",
                _ => continue,
            };
            let message = format!("naga_oil cannot serve the `{mode}` feature `{}`", feature.name);
            let fault = Fault::at(*span, message).label(chosen, "it is chosen here");
            let fault = fault.note("its defs are all fixed when a text is composed");
            self.faults
                .push(fault.help("make it a plain feature, or let drift compose this shader"));
        }
    }

    fn root(&self, written: &Text) -> Placed<RootSpec> {
        let is_module = written.get_ref().contains("::");
        let value = if is_module {
            RootSpec::Module(written.get_ref().clone())
        } else {
            RootSpec::File(self.path(written))
        };
        Placed { value, span: self.span(written) }
    }

    /// Whether `name` is one of `known`. It is a fault if not.
    fn known<'a>(
        &mut self,
        name: &Text,
        what: &str,
        known: impl Iterator<Item = &'a String> + Clone,
    ) -> bool {
        let found = known.clone().any(|candidate| candidate == name.get_ref());
        if !found {
            let fault = Fault::at(self.span(name), format!("there is no {what} `{name}`"));
            self.faults.push(fault.suggest(name.get_ref(), known));
        }
        found
    }

    /// What the shader starts from: a library's shader, or nothing.
    fn base(
        &mut self,
        name: &Text,
        written: &schema::Shader,
        libraries: &BTreeMap<String, Manifest>,
    ) -> Option<ShaderSpec> {
        if let Some(extends) = &written.extends {
            let shaders: FxHashMap<_, _> = libraries
                .iter()
                .flat_map(|(library, manifest)| manifest.shaders.iter().map(move |s| (library, s)))
                .map(|(library, shader)| (format!("{library}::{}", shader.name.value), shader))
                .collect();
            self.known(extends, "library shader", order::distinct(shaders.keys()).into_iter());
            let mut spec = (*shaders.get(extends.get_ref())?).clone();
            spec.inherited_names.extend(spec.private_names());
            self.narrow(written, &mut spec);
            return Some(spec);
        }
        if written.keep.is_some() || !written.fix.is_empty() {
            self.refuse(name, "`keep` and `fix` are for a shader that `extends` another");
        }
        let Some(source) = &written.source else {
            self.refuse(name, format!("the shader `{name}` needs a `source`"));
            return None;
        };
        Some(ShaderSpec::new(self.placed(name), self.root(source)))
    }

    /// Applies `keep` and `fix`.
    fn narrow(&mut self, written: &schema::Shader, spec: &mut ShaderSpec) {
        let names: Vec<_> = spec.features.iter().map(|spec| spec.feature.name.clone()).collect();
        let keep = written.keep.as_ref().map(|keep| keep.get_ref());
        for name in keep.into_iter().flatten().chain(written.fix.keys()) {
            self.known(name, "feature", names.iter());
        }
        for feature in std::mem::take(&mut spec.features) {
            let name = &feature.feature.name;
            let kept = keep.map(|keep| keep.iter().any(|kept| kept.get_ref() == name));
            let fix = written.fix.iter().find(|(fixed, _)| fixed.get_ref() == name);
            match (fix, kept) {
                (Some((fixed, _)), Some(true)) => {
                    self.refuse(fixed, format!("`{name}` cannot be both kept and fixed"));
                }
                (Some((_, value)), _) => {
                    match feature.feature.values.parse(&label(value.get_ref())) {
                        Some(index) => spec.fixed.push((feature, index)),
                        None => self.refuse(value, format!("this is not a value of `{name}`")),
                    }
                }
                (None, Some(false)) => spec.fixed.push((feature, 0)),
                (None, _) => spec.features.push(feature),
            }
        }
        spec.split.retain(|(_, name)| spec.features.iter().any(|kept| kept.feature.name == *name));
    }

    fn add_features(
        &mut self,
        written: &schema::Shader,
        manifest: &Manifest,
        spec: &mut ShaderSpec,
    ) {
        let mut added = Vec::new();
        for name in &written.shared {
            if self.known(name, "shared feature", manifest.shared_features.keys()) {
                added.push((manifest.shared_features[name.get_ref()].clone(), self.span(name)));
            }
        }
        let own = self.features(&written.features, false);
        added.extend(own.into_iter().map(|feature| (feature.clone(), feature.span)));
        for (feature, span) in added {
            let name = &feature.feature.name;
            if spec.all_features().any(|earlier| earlier.feature.name == *name) {
                let message = format!("`{}` has the feature `{name}` twice", spec.name.value);
                self.faults.push(Fault::at(span, message));
            } else {
                spec.features.push(feature);
            }
        }

        let has = |name: &str| {
            spec.all_features().any(|spec| spec.feature.shared && spec.feature.name == name)
        };
        let mut shared = manifest.rules_among(has);
        shared.retain(|rule| !spec.rules.iter().any(|had| had.require.span == rule.require.span));
        spec.rules.extend(shared);
        spec.rules.extend(self.rules(&written.rules));
    }

    fn split(&mut self, group: &Text, features: &[Text], spec: &mut ShaderSpec) {
        let Some(index) = group.get_ref().parse().ok().filter(|&i| i < limits::BIND_GROUPS) else {
            return self.refuse(group, format!("`{group}` is not the number of a group"));
        };
        for name in features {
            self.known(name, "feature", spec.features.iter().map(|spec| &spec.feature.name));
            let feature = spec.features.iter().find(|spec| spec.feature.name == *name.get_ref());
            if feature.is_some_and(|spec| spec.feature.is_override || spec.feature.dynamic) {
                let kind = "an `override` or `dynamic` feature";
                self.refuse(name, format!("`{name}` is {kind}, so its values share one layout"));
            }
            spec.split.push((index, name.get_ref().clone()));
        }
    }
}

impl ShaderSpec {
    /// Those that it keeps, and those that it fixes.
    pub fn all_features(&self) -> impl Iterator<Item = &FeatureSpec> {
        self.features.iter().chain(self.fixed.iter().map(|(feature, _)| feature))
    }
}
