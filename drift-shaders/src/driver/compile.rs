//! The stages of a build, in order.

use super::generate::generate;
use crate::base::{Diagnostic, Error, Progress};
use crate::check::{Ledgers, Verdicts};
use crate::input::Project;
use crate::input::manifest::Placed;
use crate::pack::{ItemSource, Packed, Packer};
use crate::variants::{Job, Plan, Report, Severity};
use drift_compose::base::{ComposedId, Fault};
use drift_compose::link::ComposedShader;
use drift_compose::reflect::StructLayout;
use drift_types::table::Key;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// All that a good build leaves.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Compiled {
    pub table: Vec<u8>,
    pub rust: String,
    pub records: String,
    pub warnings: Vec<Diagnostic>,
    pub structs: Vec<StructLayout>,
    pub origins: Vec<Vec<ItemSource>>,
}

/// Builds every shader of a project.
pub(super) fn compile(
    project: Project,
    ledgers: &Ledgers,
    progress: &Progress,
) -> Result<Compiled, Error> {
    let shaders: Vec<_> = (0..project.manifest.shaders.len()).map(|index| (index, None)).collect();
    let (packed, warnings) = run(&project, &shaders, ledgers, progress, |_, packed| Ok(packed))?;
    let (bytes, rust) = rayon::join(|| packed.table.to_bytes(), || generate(&project, &packed));
    let Packed { structs, origins, .. } = packed;
    Ok(Compiled { table: bytes, rust: rust?, records: project.records, warnings, structs, origins })
}

/// Composes, checks and packs `shaders`: each an index into the manifest's, with a key if only
/// that one is wanted. `finish` takes the result of a build that has no errors.
pub(crate) fn run<T>(
    project: &Project,
    shaders: &[(usize, Option<Key>)],
    ledgers: &Ledgers,
    progress: &Progress,
    finish: impl FnOnce(&[Job<'_>], Packed) -> Result<T, Error>,
) -> Result<(T, Vec<Diagnostic>), Error> {
    let manifest = &project.manifest;
    if !manifest.wesl_faults.is_empty() && project.modules().iter().any(|module| module.is_wesl()) {
        return Err(project.error(manifest.wesl_faults.clone()));
    }
    let is_whole =
        shaders.len() == manifest.shaders.len() && shaders.iter().all(|(_, only)| only.is_none());
    let own =
        manifest.groups.iter().filter(|(_, group)| is_whole && manifest.owns(group.module.span));
    let listed = shaders.iter().flat_map(|&(index, _)| &manifest.shaders[index].groups);
    let groups: BTreeSet<_> =
        own.map(|(name, _)| name).chain(listed.map(|name| &name.value)).collect();

    let mut report = Report::default();
    let groups = groups.into_iter().map(|name| Plan::of_group(project, name));
    let shaders = shaders.iter().map(|&(index, only)| Plan::of_shader(project, index, only));
    let plans = groups
        .chain(shaders)
        .filter_map(|plan| plan.map_err(|faults| report.errors.extend(faults)).ok());
    let plans: Vec<_> = plans.collect();
    let jobs: Vec<_> = plans.iter().map(|plan| plan.compose(project, progress)).collect();

    let texts = jobs.iter().flat_map(|job| &job.composed).flat_map(|composed| &composed.texts);
    let verdicts = Verdicts::new(texts.map(|text| &**text), ledgers, progress);
    report_failures(project, &jobs, &verdicts, &mut report);
    let packed = Packer::new(project, &verdicts, ledgers, progress, &mut report).pack(&jobs);

    if !report.errors.is_empty() {
        return Err(project.error(report.errors.explain(Severity::Error, &jobs, project)));
    }
    let warnings = report.warnings.explain(Severity::Warning, &jobs, project).into_iter();
    let warnings = warnings.map(|fault| Diagnostic::warning(fault, &project.sources)).collect();
    Ok((finish(&jobs, packed)?, warnings))
}

fn report_failures(project: &Project, jobs: &[Job<'_>], verdicts: &Verdicts, report: &mut Report) {
    for (index, job) in jobs.iter().enumerate() {
        let mut users = FxHashMap::<ComposedId, (&ComposedShader, Vec<usize>)>::default();
        for composed in &job.composed {
            for text in &composed.texts {
                users.entry(text.id).or_insert((text, Vec::new())).1.push(composed.index);
            }
        }
        users.retain(|_, (text, _)| !verdicts.passes(text));
        for (text, users) in users.values() {
            let mut faults = verdicts.faults(text, project.modules());
            // The packer leaves out a text that fails, so that must never happen in silence.
            if faults.is_empty() {
                let Placed { value: name, span } = &job.plan.name;
                let message =
                    format!("`{name}` fails, and drift cannot say why; please report this");
                faults.push(Fault::at(*span, message));
            }
            faults.iter().for_each(|fault| report.errors.add(fault, index, users.iter().copied()));
        }
        for (text, users) in users.values() {
            for (decl, _) in verdicts.at_fault(text) {
                report.errors.may_hide(&decl.declaration, index, users);
            }
        }
    }
}
