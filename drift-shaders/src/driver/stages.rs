//! Checks and packs composed jobs.

use crate::base::Progress;
use crate::check::{Ledgers, Verdicts};
use crate::input::Project;
use crate::input::manifest::Placed;
use crate::pack::{Packed, Packer};
use crate::variants::{Job, Report};
use drift_compose::base::{ComposedId, Fault};
use drift_compose::link::ComposedShader;
use rustc_hash::FxHashMap;

/// The table of `jobs`, which is of use only if no error is added to `report`.
pub(super) fn check_and_pack(
    project: &Project,
    jobs: &[Job<'_>],
    (ledgers, progress): (&Ledgers, &Progress),
    report: &mut Report,
) -> Packed {
    let texts = jobs.iter().flat_map(|job| &job.composed).flat_map(|composed| &composed.texts);
    let verdicts = Verdicts::new(texts.map(|text| &**text), ledgers, progress);
    let failures = Vec::from_iter(jobs.iter().map(|job| failures(job, &verdicts)));
    report_failures(project, (jobs, &failures), &verdicts, report);
    report.errors.begin_late();
    let packed = Packer::new(project, &verdicts, ledgers, progress, report).pack(jobs);
    for (index, (job, failures)) in jobs.iter().zip(&failures).enumerate() {
        for (text, users) in failures.values() {
            // A fault of a whole variant is shown at its shader's name.
            let has = |place| {
                place == job.plan.name.span
                    || text.decls.iter().any(|decl| decl.declaration.span().contains(place))
            };
            report.errors.passed_over(index, users, &has);
        }
    }
    packed
}

/// The texts of a job that fail, each with the variants and stand-ins that have it.
type Failures<'a> = FxHashMap<ComposedId, (&'a ComposedShader, Vec<usize>)>;

fn failures<'a>(job: &'a Job<'_>, verdicts: &Verdicts) -> Failures<'a> {
    let mut users = Failures::default();
    for composed in &job.composed {
        for text in &composed.texts {
            users.entry(text.id).or_insert((text, Vec::new())).1.push(composed.index);
        }
    }
    users.retain(|_, (text, _)| !verdicts.passes(text));
    users
}

fn report_failures(
    project: &Project,
    (jobs, failures): (&[Job<'_>], &[Failures<'_>]),
    verdicts: &Verdicts,
    report: &mut Report,
) {
    for (index, (job, users)) in jobs.iter().zip(failures).enumerate() {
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
