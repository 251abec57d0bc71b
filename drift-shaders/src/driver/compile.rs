//! The stages of a build, in order.

use super::generate::generate;
use super::judge::Judge;
use super::stages::check_and_pack;
use crate::base::{Diagnostic, Error, Progress};
use crate::check::{Ledgers, Prober};
use crate::input::Project;
use crate::pack::{ItemSource, Packed};
use crate::variants::{Job, Plan, Report, Scope, Severity, unreachable_code};
use drift_compose::base::Fault;
use drift_compose::demand::{Outcome, Shrinker};
use drift_compose::reflect::StructLayout;
use drift_types::order;
use drift_types::table::Key;
use serde::{Deserialize, Serialize};
use std::cell::Cell;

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
    let shaders: Vec<_> =
        (0..project.manifest.shaders.len()).map(|index| (index, Scope::All)).collect();
    let (packed, warnings) = run(&project, &shaders, ledgers, progress, |_, packed| Ok(packed))?;
    let (bytes, rust) = rayon::join(|| packed.table.to_bytes(), || generate(&project, &packed));
    let (Packed { structs, origins, .. }, warnings) = (packed, project.warnings(warnings));
    Ok(Compiled { table: bytes, rust: rust?, records: project.records, warnings, structs, origins })
}

/// The warnings of a project that has one shader, if that builds and has its Rust.
#[cfg(feature = "analysis")]
pub(crate) fn check_one(project: &Project, ledgers: &Ledgers) -> Result<Vec<Fault>, Error> {
    let finish = |_: &[Job<'_>], packed| generate(project, &packed);
    Ok(run(project, &[(0, Scope::All)], ledgers, &Progress::default(), finish)?.1)
}

/// The warnings of a whole project, if it builds and has its Rust, with what `inspect` makes of it.
#[cfg(feature = "analysis")]
pub(crate) fn check_all<T: Send>(
    project: &Project,
    ledgers: &Ledgers,
    progress: &Progress,
    inspect: impl FnOnce(&[Job<'_>]) -> T + Send,
) -> Result<(T, Vec<Diagnostic>), Error> {
    let shaders =
        Vec::from_iter((0..project.manifest.shaders.len()).map(|index| (index, Scope::All)));
    let (found, warnings) = run(project, &shaders, ledgers, progress, |jobs, packed| {
        let (rust, found) = rayon::join(|| generate(project, &packed), || inspect(jobs));
        rust.map(|_| found)
    })?;
    Ok((found, project.warnings(warnings)))
}

/// Composes, checks and packs `shaders`: each an index into the manifest's, with the keys
/// that are wanted. `finish` takes the result of a build that has no errors, and the warnings come
/// back beside what it makes.
pub(crate) fn run<T>(
    project: &Project,
    shaders: &[(usize, Scope)],
    ledgers: &Ledgers,
    progress: &Progress,
    finish: impl FnOnce(&[Job<'_>], Packed) -> Result<T, Error>,
) -> Result<(T, Vec<Fault>), Error> {
    let manifest = &project.manifest;
    if !manifest.wesl_faults.is_empty() && project.modules().iter().any(|module| module.is_wesl()) {
        return Err(project.error(manifest.wesl_faults.clone()));
    }
    let is_whole = shaders.len() == manifest.shaders.len()
        && shaders.iter().all(|(_, scope)| !matches!(scope, Scope::Only(_)));
    let own =
        manifest.groups.iter().filter(|(_, group)| is_whole && manifest.owns(group.module.span));
    let listed = shaders.iter().flat_map(|&(index, _)| &manifest.shaders[index].groups);
    let mut groups = Vec::new();
    for name in own.map(|(name, _)| name).chain(listed.map(|name| &name.value)) {
        // A group's struct holds that of the group that it extends, unless a library has the struct.
        for (name, group) in manifest.lineage(name) {
            groups.push(name);
            if manifest.library_path(group.module.span).is_some() {
                break;
            }
        }
    }

    let mut report = Report::default();
    let groups = order::distinct(groups).into_iter().map(|name| Plan::of_group(project, name));
    let shaders = shaders.iter().map(|&shader| Plan::of_shader(project, shader, progress));
    let plans = groups
        .chain(shaders)
        .filter_map(|plan| plan.map_err(|faults| report.errors.extend(faults)).ok());
    let plans: Vec<_> = plans.collect();
    let jobs: Vec<_> = plans.iter().map(|plan| plan.compose(project, progress)).collect();

    let packed = check_and_pack(project, &jobs, (ledgers, progress), &mut report);
    if !report.errors.is_empty() {
        return Err(project.error(explain_errors(project, &jobs, ledgers, report)));
    }
    report.warnings.extend(unreachable_code(&jobs, |at| is_whole && project.owns(at.file)));
    let warnings = report.warnings.explain(Severity::Warning, &jobs, project, None);
    Ok((finish(&jobs, packed)?, warnings))
}

/// Each error, with the variants that have it.
fn explain_errors(
    project: &Project,
    jobs: &[Job<'_>],
    ledgers: &Ledgers,
    report: Report,
) -> Vec<Fault> {
    /// Each costs some dozens of keys, and a build with more has enough to mend first.
    const MOST_SHRUNK: usize = 48;
    let (prober, count) = (Prober::default(), Cell::new(0));
    let shrink = |job: &Job<'_>, fault: &Fault, key: Key, valid: &[Key]| {
        if count.replace(count.get() + 1) >= MOST_SHRUNK {
            return None;
        }
        let judge = Judge::new(project, job.plan, ledgers, &prober);
        let (probe, solver) = (&judge.probe(fault, key)?, &job.plan.switches.set.solver());
        let valid =
            Vec::from_iter(valid.iter().copied().filter(|&k| probe(k) == Outcome::Gone).take(1));
        Some(Shrinker { solver, key, valid: &valid, seeds: 1..9, probe }.shrink(0))
    };
    report.errors.explain(Severity::Error, jobs, project, Some(&shrink))
}
