//! Tries the overrides of a shader at the values that a pipeline will give them.
//!
//! A pipeline evaluates what depends on an override even in a branch that is not taken, so
//! `12u / #{N}` has no pipeline where `N` is 0.

use super::module::CheckModule;
use super::shader::{PackedShader, ShaderChecks};
use super::webgpu::lowered_faults;
use crate::input::manifest::Target;
use crate::variants::allows_any;
use drift_compose::base::Fault;
use drift_compose::front::{DeclarationKind, literal};
use drift_compose::link::{Directives, LinkedDecl, reach};
use drift_types::table::{Feature, Key};
use naga::valid::Capabilities;
use rustc_hash::FxHashMap;
use std::sync::Arc;

const EVEN_UNTAKEN: &str = "a pipeline evaluates this even in a branch that is not taken";

/// The features of one declaration are tried in every combination if there are at most this many.
const MOST_COMBINATIONS: usize = 256;

/// An override feature, and the declaration through which a text reads it.
type Read<'a> = (&'a Feature, &'a LinkedDecl);

/// Values of some features under which a declaration has a fault.
struct Failure {
    key: Key,
    mask: Key,
    fault: Fault,
}

impl ShaderChecks<'_> {
    /// Tries the features with `mode = "override"`. Returns whether every value passes.
    pub(super) fn check_override_values(&mut self, packed: &PackedShader<'_>) -> bool {
        let set = &packed.shader.features;
        if !set.features.iter().any(|feature| feature.is_override) {
            return true;
        }
        let in_browsers = packed.spec.targets.contains(&Target::WebGpu);
        let (mut known, mut allowed, mut passes) =
            (FxHashMap::default(), FxHashMap::default(), true);
        for (composed, _) in &packed.programs {
            let choice = composed.choice;
            let settled = set.mask(|feature| !feature.is_override) & !choice.live;
            for text in &composed.texts {
                let directives = &text.emitted.directives;
                for decl in &text.decls {
                    let generated = decl
                        .children()
                        .filter(|used| Some(used.declaration.file()) == packed.job.plan.generated);
                    let reads = Vec::from_iter(
                        generated.filter_map(|used| Some((set.feature(&used.name)?, &**used))),
                    );
                    if reads.is_empty() {
                        continue;
                    }
                    let entry =
                        known.entry((directives.digest, decl.declaration.id, decl.shallow_content));
                    for Failure { key, mask, fault } in
                        &*entry.or_insert_with(|| failures(directives, decl, &reads, in_browsers))
                    {
                        let (key, mask) =
                            ((choice.key | choice.fixed) & settled | key, settled | mask);
                        if *allowed.entry((key, mask)).or_insert_with(|| allows_any(set, key, mask))
                        {
                            self.report.errors.add(fault, packed.index, [composed.index]);
                            passes = false;
                        }
                    }
                }
            }
        }
        passes
    }

    /// Warns of what has no pipeline unless the program sets an override that has a default.
    pub(super) fn check_override_defaults(&mut self, packed: &PackedShader<'_>) {
        let is_plain = |decl: &LinkedDecl| {
            decl.kind() == DeclarationKind::Override
                && Some(decl.declaration.file()) != packed.job.plan.generated
        };
        let mut known = FxHashMap::default();
        for (composed, _) in &packed.programs {
            for text in
                composed.texts.iter().filter(|text| text.decls.iter().any(|decl| is_plain(decl)))
            {
                let directives = &text.emitted.directives;
                for decl in reach(text.entry_points(), false) {
                    let entry =
                        known.entry((directives.digest, decl.declaration.id, decl.shallow_content));
                    if let Some(warning) =
                        entry.or_insert_with(|| fault_at_defaults(directives, decl, is_plain))
                    {
                        self.report.warnings.add(warning, packed.index, [composed.index]);
                    }
                }
            }
        }
    }
}

/// Tries each value of each feature by itself, and then together the values that pass so.
fn failures(
    directives: &Directives,
    decl: &Arc<LinkedDecl>,
    reads: &[Read<'_>],
    in_browsers: bool,
) -> Vec<Failure> {
    let (mut failures, mut keys) = (Vec::new(), vec![0]);
    for read @ (feature, _) in reads {
        let mut passing = Vec::new();
        for value in 0..feature.values.count() {
            match try_values(directives, decl, &[*read], feature.set(0, value), in_browsers) {
                Some(failure) => failures.push(failure),
                None => passing.push(value),
            }
        }
        keys = match keys.len() * passing.len() <= MOST_COMBINATIONS {
            true => keys
                .iter()
                .flat_map(|&key| passing.iter().map(move |&v| feature.set(key, v)))
                .collect(),
            false => Vec::new(),
        };
    }
    if reads.len() > 1 {
        failures.extend(
            keys.into_iter()
                .filter_map(|key| try_values(directives, decl, reads, key, in_browsers)),
        );
    }
    failures
}

/// The failure of a valid declaration once a pipeline gives `reads` their values in `key`.
fn try_values(
    directives: &Directives,
    decl: &Arc<LinkedDecl>,
    reads: &[Read<'_>],
    key: Key,
    in_browsers: bool,
) -> Option<Failure> {
    let mut module = CheckModule::alone(directives, decl)?;
    for (feature, constant) in reads {
        module.set_override(constant, &literal(feature, feature.get(key)));
    }
    let checked = module.parse(Capabilities::all()).and_then(|lowered| {
        let info = lowered.validate()?;
        let faults = if in_browsers { lowered_faults(&lowered, &info) } else { Vec::new() };
        faults.into_iter().find(|(whose, _)| whose.id == decl.id).map_or(Ok(()), |(_, f)| Err(f))
    });
    let mut fault = checked.err()?;
    let values =
        reads.iter().map(|(f, _)| format!("`{}` is {}", f.name, f.values.label(f.get(key))));
    let values = Vec::from_iter(values).join(" and ");
    *fault.kind = format!("{}, when the override feature {values}", fault.kind).into();
    let mask = reads.iter().fold(0, |mask, (feature, _)| mask | feature.mask());
    Some(Failure { key, mask, fault: fault.note(EVEN_UNTAKEN) })
}

/// The fault of a valid declaration once the overrides that it reads have their defaults.
fn fault_at_defaults(
    directives: &Directives,
    decl: &Arc<LinkedDecl>,
    is_plain: impl Fn(&LinkedDecl) -> bool,
) -> Option<Fault> {
    let has_default = |decl: &Arc<LinkedDecl>| {
        let mut overrides =
            reach([decl], false).into_iter().filter(|d| d.kind() == DeclarationKind::Override);
        is_plain(decl)
            && overrides.all(|d| d.declaration.tree.tokens.iter().any(|token| token.is("=")))
    };
    let read = Vec::from_iter(
        decl.children().filter(|used| has_default(used)).map(|used| format!("`{}`", used.name)),
    );
    if read.is_empty() {
        return None;
    }
    let mut module = CheckModule::alone(directives, decl)?;
    for constant in Vec::from_iter(module.decls().filter(|decl| has_default(decl))) {
        module.default_override(constant);
    }
    // A fault in the default of another override is that one's to report.
    let mut fault =
        module.fault().filter(|f| f.span.is_some_and(|at| decl.declaration.span().contains(at)))?;
    *fault.kind = format!("{}, unless a pipeline sets {}", fault.kind, read.join(" or ")).into();
    Some(fault.note(EVEN_UNTAKEN).help("give the override a default that works, or none"))
}
