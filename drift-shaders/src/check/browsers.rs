//! Holds the texts of a shader to the rules that browsers have and naga lacks.

use super::module::CheckModule;
use super::verdicts::Verdicts;
use super::webgpu::{lowered_faults, mixed_workgroup_size, written_faults};
use crate::variants::{Composed, Report};
use drift_compose::base::Fault;
use drift_compose::link::{Directives, LinkedDecl};
use indexmap::IndexMap;
use naga::valid::Capabilities;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::sync::Arc;

/// Reports what a browser would refuse in `programs`, which are valid and belong to the job at `job`.
pub(super) fn check_for_browsers<'a>(
    (job, programs): (usize, impl Iterator<Item = &'a Composed>),
    verdicts: &Verdicts,
    report: &mut Report,
) {
    let mut texts = IndexMap::<_, (_, Vec<_>), FxBuildHasher>::default();
    for composed in programs {
        for text in &composed.texts {
            texts.entry(text.id).or_insert((text, Vec::new())).1.push(composed.index);
        }
    }
    let (mut written, mut lowered) = (FxHashMap::default(), FxHashMap::default());
    let (mut sizes, mut clean) = (FxHashMap::default(), FxHashSet::default());
    for (text, users) in texts.values() {
        let directives = &text.emitted.directives;
        let mut report = |faults: &[Fault]| {
            faults.iter().for_each(|fault| report.errors.add(fault, job, users.iter().copied()));
            faults.is_empty()
        };
        for line in &directives.lines {
            report(written.entry(line.id).or_insert_with(|| written_faults(line)));
        }
        for decl in &text.decls {
            let (key, own) = ((directives.digest, decl.id), &decl.declaration);
            if clean.contains(&key) {
                continue;
            }
            let sizes = sizes.entry((directives.digest, decl.shallow_content, own.id));
            let is_clean = report(written.entry(own.id).or_insert_with(|| written_faults(own)))
                & report(
                    sizes.or_insert_with(|| mixed_workgroup_size(directives, decl)).as_slice(),
                );
            if verdicts.offends_browsers(text, decl) {
                report(lowered.entry(key).or_insert_with(|| faults_in_ir(directives, decl)));
            } else if is_clean {
                clean.insert(key);
            }
        }
    }
}

/// The shared check keeps only that there are some, since a cache cannot hold their places.
fn faults_in_ir(directives: &Directives, decl: &Arc<LinkedDecl>) -> Vec<Fault> {
    let source = CheckModule::whole(directives, [decl]);
    let faults = source.parse(Capabilities::all()).and_then(|lowered| {
        let faults = lowered_faults(&lowered, &lowered.validate()?).into_iter();
        Ok(faults.filter(|(whose, _)| whose.content == decl.content).map(|(_, f)| f).collect())
    });
    faults.unwrap_or_else(|fault| vec![fault])
}
