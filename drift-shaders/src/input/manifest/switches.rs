//! What each name of the manifest means in one shader, and its rules in a form that can be stored.

use super::spec::{FeatureSpec, Manifest, RuleSpec, ShaderSpec};
use crate::base::limits;
use drift_compose::base::{Fault, NameMap, Span};
use drift_compose::front::{Condition, Defines, Switches, Symbol, Test, Value};
use drift_compose::syntax::Token;
use drift_types::table::{self, Comparison, FeatureSet, Key, Rule};
use std::sync::Arc;

/// The switches of one shader or named group, with where the manifest gives them.
#[derive(Clone)]
pub(crate) struct PlacedSwitches {
    pub switches: Arc<Switches>,
    pub feature_spans: Vec<Span>,
    pub rule_spans: Vec<Span>,
}

impl std::ops::Deref for PlacedSwitches {
    type Target = Switches;

    fn deref(&self) -> &Switches {
        &self.switches
    }
}

impl PlacedSwitches {
    pub fn of_shader(manifest: &Manifest, shader: &ShaderSpec) -> Result<Self, Vec<Fault>> {
        let ShaderSpec { features, fixed, inherited_names, rules, .. } = shader;
        let mut defines = manifest.defines.clone();
        defines.retain(|name, _| !inherited_names.iter().any(|own| own == name.as_str()));
        defines.extend(shader.defines.clone());
        Self::new(manifest, features, fixed, &defines, rules)
    }

    /// For a named group, whose bindings depend on the shared features `features`.
    pub fn of_group(manifest: &Manifest, features: &[FeatureSpec]) -> Result<Self, Vec<Fault>> {
        let rules = manifest.rules_among(|name| features.iter().any(|f| f.feature.name == name));
        Self::new(manifest, features, &[], &manifest.defines, &rules)
    }

    /// Finds the mistakes in shared rules, even those that apply to no shader.
    pub(super) fn check_shared_rules(manifest: &Manifest) -> Vec<Fault> {
        let defaults = Self::new(manifest, &[], &[], &manifest.defines, &manifest.shared_rules);
        defaults.err().unwrap_or_default()
    }

    fn new(
        manifest: &Manifest,
        features: &[FeatureSpec],
        fixed: &[(FeatureSpec, u32)],
        defines: &Defines,
        rules: &[RuleSpec],
    ) -> Result<Self, Vec<Fault>> {
        let mut symbols = NameMap::default();
        let shared = manifest.shared_features.values().map(|spec| (spec, 0));
        for (spec, index) in shared.chain(fixed.iter().map(|(spec, index)| (spec, *index))) {
            let constant =
                |(name, symbol): (_, Symbol)| (name, Symbol::Constant(symbol.value_at(index)));
            symbols.extend(Symbol::of_feature(&spec.feature, 0).into_iter().map(constant));
        }
        symbols.extend(
            defines.iter().map(|(name, value)| (name.clone(), Symbol::Constant(value.clone()))),
        );

        let mut faults = Vec::new();
        for (index, spec) in features.iter().enumerate() {
            for (name, symbol) in Symbol::of_feature(&spec.feature, index) {
                let earlier = symbols.insert(name.clone(), symbol);
                let other = match earlier.and_then(|earlier| earlier.feature()) {
                    Some(other) => {
                        format!("the feature `{}`", features[other].feature.name)
                    }
                    _ if defines.contains_key(&name) => "a define".into(),
                    _ => continue,
                };
                let own = &spec.feature.name;
                let message = format!("both the feature `{own}` and {other} declare `{name}`");
                faults.push(Fault::at(spec.span, message));
            }
        }

        let features_with_bits = pack(features).map_err(|fault| vec![fault])?;
        let set = FeatureSet { features: features_with_bits, rules: Vec::new() };
        let mut switches = Switches { set, symbols };
        for rule in rules {
            let mut condition = Vec::new();
            RuleCompiler { switches: &switches, undeclared: None }.compile(
                &rule.condition,
                &mut condition,
                &mut faults,
            );
            let (require, reason) = (rule.require.value.clone(), rule.reason.clone());
            switches.set.rules.push(Rule { require, reason, condition });
        }
        // A rule may not name another shader's feature, but a module that both import may.
        for name in &manifest.private_names {
            switches.symbols.entry(name.as_str().into()).or_insert(Symbol::Constant(Value::Off));
        }
        if !faults.is_empty() {
            return Err(faults);
        }
        Ok(Self {
            switches: Arc::new(switches),
            feature_spans: features.iter().map(|spec| spec.span).collect(),
            rule_spans: rules.iter().map(|rule| rule.require.span).collect(),
        })
    }
}

/// A condition of the source as a condition on keys, unless it has a mistake. A name that is
/// declared nowhere is off.
pub(crate) fn compile_condition(
    condition: &Condition,
    switches: &Switches,
) -> Option<Vec<table::Condition>> {
    let (mut steps, mut faults) = (Vec::new(), Vec::new());
    RuleCompiler { switches, undeclared: Some(Value::Off) }.compile(
        condition,
        &mut steps,
        &mut faults,
    );
    (faults.is_empty() && !steps.is_empty()).then_some(steps)
}

/// Turns rules into the form that a table stores.
struct RuleCompiler<'a> {
    switches: &'a Switches,
    /// The value of a name that is declared nowhere, if it may have one.
    undeclared: Option<Value>,
}

impl RuleCompiler<'_> {
    fn compile(&self, rule: &Condition, out: &mut Vec<table::Condition>, faults: &mut Vec<Fault>) {
        let (parts, join) = match rule {
            Condition::Test(test) => return faults.extend(self.compile_test(test, out).err()),
            Condition::Not(inner) => {
                self.compile(inner, out, faults);
                return out.push(table::Condition::Not);
            }
            Condition::All(parts) => (parts, table::Condition::And),
            Condition::Any(parts) => (parts, table::Condition::Or),
        };
        for (index, part) in parts.iter().enumerate() {
            self.compile(part, out, faults);
            out.extend((index > 0).then(|| join.clone()));
        }
    }

    /// Tabulates a test over the values of the one or two features that it reads.
    fn compile_test(&self, test: &Test, out: &mut Vec<table::Condition>) -> Result<(), Fault> {
        use table::Condition::{And, Constant, Or};

        let features = &self.switches.set.features;
        let holds = |key: Key| {
            test.holds(&|name: &Token| {
                self.switches.value(name.str(), key).or_else(|| self.undeclared.clone()).ok_or_else(
                    || {
                        let message = format!("`{}` is not a feature or a define here", name.text);
                        Fault::at(name.span, message)
                            .suggest(name.str(), self.switches.symbols.keys())
                    },
                )
            })
        };
        let over = |index: usize, holds: &dyn Fn(u32) -> Result<bool, Fault>| {
            let holds = (0..features[index].values.count()).map(holds).collect::<Result<_, _>>()?;
            Ok(table::Condition::Test(Comparison { feature: index as u32, holds }))
        };
        let read = test.names().filter_map(|name| self.switches.symbols.get(&name.text)?.feature());
        let mut read = Vec::from_iter(read);
        read.dedup();
        match read[..] {
            [] => out.push(Constant(holds(0)?)),
            [only] => out.push(over(only, &|value| holds(features[only].set(0, value)))?),
            [first, second, ..] => {
                out.push(Constant(false));
                for fixed in 0..features[first].values.count() {
                    let key = features[first].set(0, fixed);
                    out.push(over(first, &|value| Ok(value == fixed))?);
                    out.push(over(second, &|value| holds(features[second].set(key, value)))?);
                    out.extend([And, Or]);
                }
            }
        }
        Ok(())
    }
}

/// Gives each feature its bits of the key.
fn pack(specs: &[FeatureSpec]) -> Result<Vec<table::Feature>, Fault> {
    let (mut bits, mut dynamic_bits) = (0, 0);
    let mut features = Vec::new();
    for FeatureSpec { feature, span } in specs {
        // A feature with one value takes no bits, and its shift must still be in range.
        let shift = if feature.bits() == 0 { 0 } else { bits as u8 };
        bits += feature.bits();
        dynamic_bits += if feature.dynamic { feature.bits() } else { 0 };
        if bits > Key::BITS || features.len() == limits::FEATURES {
            let limit = format!("{} features, in {} bits", limits::FEATURES, Key::BITS);
            return Err(Fault::past_limit(*span, "this shader has too many features", limit));
        }
        if dynamic_bits > u32::BITS {
            let what = "this shader has too many dynamic features";
            return Err(Fault::past_limit(*span, what, "32 bits"));
        }
        features.push(table::Feature { shift, ..feature.clone() });
    }
    Ok(features)
}
