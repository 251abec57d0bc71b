//! Gathers the faults of all variants, and says of each when it happens.

use super::job::Job;
use super::plan::Subject;
use super::region::Space;
use super::sampled_report::{self, Shrink};
use crate::input::Project;
use drift_compose::base::{Fault, FaultKind, FileId, Offer, Span};
use drift_compose::front::Declaration;
use drift_types::table::Key;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// More alternatives than this are not worth reading.
const MOST_ALTERNATIVES: usize = 3;

/// Whether a fault stops the build.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

struct Finding {
    fault: Fault,
    /// For each job, by index, those of its [`Job::composed`] that have it.
    found_in: BTreeMap<usize, FixedBitSet>,
    /// Likewise those that have its code, in a declaration with some fault that may hide it.
    unsure_in: BTreeMap<usize, FixedBitSet>,
    /// Whether it is from a stage that sees only the texts that naga has passed.
    is_late: bool,
}

/// Faults by their place and kind.
#[derive(Default)]
pub(crate) struct Findings {
    by_place: BTreeMap<Option<Span>, BTreeMap<FaultKind, Finding>>,
    are_late: bool,
}

#[derive(Default)]
pub(crate) struct Report {
    pub errors: Findings,
    pub warnings: Findings,
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.by_place.is_empty()
    }

    fn entry(&mut self, fault: &Fault) -> &mut Finding {
        let finding = self.by_place.entry(fault.span).or_default().entry((*fault.kind).clone());
        let finding = finding.or_insert_with(|| Finding {
            fault: fault.clone(),
            found_in: BTreeMap::new(),
            unsure_in: BTreeMap::new(),
            is_late: self.are_late,
        });
        // Its notes may differ between variants, and which come first must not matter.
        if *fault < finding.fault {
            finding.fault = fault.clone();
        }
        finding
    }

    /// Adds faults that no variant has more than another.
    pub fn extend(&mut self, faults: impl IntoIterator<Item = Fault>) {
        faults.into_iter().for_each(|fault| _ = self.entry(&fault));
    }

    /// Adds a fault of some of a job's variants and stand-ins, by their [`Composed::index`].
    ///
    /// [`Composed::index`]: super::job::Composed::index
    pub fn add(&mut self, fault: &Fault, job: usize, indices: impl IntoIterator<Item = usize>) {
        let found = self.entry(fault).found_in.entry(job).or_default();
        indices.into_iter().for_each(|index| found.grow_and_insert(index));
    }

    /// Notes that these variants have a fault in `declaration`, so that their lacking another
    /// fault there tells nothing.
    pub fn may_hide(&mut self, declaration: &Declaration, job: usize, indices: &[usize]) {
        let whole = declaration.span();
        let first = Some(Span { end: 0, ..whole });
        let inside = self.by_place.range_mut(first..).map_while(|(span, findings)| {
            span.filter(|&span| whole.contains(span)).zip(Some(findings))
        });
        let findings =
            inside.flat_map(|(span, findings)| findings.values_mut().map(move |f| (span, f)));
        let hidden = findings
            .filter(|(span, f)| f.fault.kind.is_nagas() && declaration.token_at(*span).is_some());
        for (_, finding) in hidden {
            let unsure = finding.unsure_in.entry(job).or_default();
            indices.iter().for_each(|&index| unsure.grow_and_insert(index));
        }
    }

    /// Notes that the faults which follow are looked for only in the texts that naga has passed.
    pub fn begin_late(&mut self) {
        self.are_late = true;
    }

    /// Notes that these variants were not searched for the late faults, so that their lacking one
    /// tells nothing where they have its place.
    pub fn passed_over(&mut self, job: usize, indices: &[usize], has: &dyn Fn(Span) -> bool) {
        for finding in self.by_place.values_mut().flat_map(BTreeMap::values_mut) {
            if finding.is_late && finding.fault.span.is_some_and(has) {
                let unsure = finding.unsure_in.entry(job).or_default();
                indices.iter().for_each(|&index| unsure.grow_and_insert(index));
            }
        }
    }

    /// Each fault of the only job, whose variants have `keys`, with those that have it.
    pub fn into_keys(self, keys: &[Key]) -> Vec<(Fault, Vec<Key>)> {
        let with_keys = |Finding { fault, found_in, .. }| match found_in.get(&0) {
            Some(found) => (fault, found.ones().map(|at| keys[at]).collect()),
            None => (fault, keys.to_vec()),
        };
        self.by_place.into_values().flat_map(BTreeMap::into_values).map(with_keys).collect()
    }

    /// Each fault, with notes on the variants that have it.
    pub fn explain(
        self,
        severity: Severity,
        jobs: &[Job<'_>],
        project: &Project,
        shrink: Option<&Shrink<'_>>,
    ) -> Vec<Fault> {
        let (mut conditions, mut chains) = (FxHashMap::default(), FxHashMap::default());
        let explain = |Finding { mut fault, found_in, mut unsure_in, .. }| {
            let mut rule = None;
            for (&job, found) in &found_in {
                let unsure = unsure_in.remove(&job).unwrap_or_default();
                let known = conditions.entry((job, found.clone(), unsure.clone()));
                let (note, way_out) = known.or_insert_with(|| {
                    condition(severity, (&jobs[job], &fault), [found, &unsure], shrink)
                });
                fault.notes.extend(note.clone());
                rule =
                    way_out.clone().filter(|_| found_in.len() == 1 && severity == Severity::Error);
            }
            if let Some(((&job, found), Span { file, .. })) =
                found_in.first_key_value().zip(fault.span)
            {
                // A fault in the module that drift wrote is the manifest's.
                if let Subject::Shader(spec) = jobs[job].plan.subject
                    && Some(file) == jobs[job].plan.generated
                {
                    fault.span = Some(spec.dynamic_bits.as_ref().unwrap_or(&spec.name).span);
                } else if let Some(first) = found.minimum() {
                    let chain = || import_chain(&jobs[job], first, file, project);
                    fault
                        .notes
                        .extend(chains.entry((job, first, file)).or_insert_with(chain).clone());
                }
            }
            if let Some(rule) = rule.filter(|_| fault.kind.may_need_a_rule()) {
                let advice =
                    format!("if that combination is never used, add a rule: require = \"{rule}\"");
                fault.notes.extend(fault.help.replace(advice).map(|help| format!("help: {help}")));
                let shader = found_in.keys().map(|&job| jobs[job].plan).find_map(|plan| match plan
                    .subject
                {
                    Subject::Shader(_) => Some(plan.name.value.clone()),
                    Subject::Group(_) => None,
                });
                fault = fault.offer(Offer::Rule { shader, require: rule });
            }
            fault
        };
        self.by_place.into_values().flat_map(BTreeMap::into_values).map(explain).collect()
    }
}

/// Words for the variants among `found`, and a rule that would exclude them. Stand-ins are
/// described only if no variant is there.
fn condition(
    severity: Severity,
    (job, fault): (&Job<'_>, &Fault),
    [found, unsure]: [&FixedBitSet; 2],
    shrink: Option<&Shrink<'_>>,
) -> (Option<String>, Option<String>) {
    let plan = job.plan;
    let verb = if severity == Severity::Error { "fails" } else { "happens" };
    let is_stand_in = found.minimum() >= Some(plan.keys.len());
    let stand_in_keys = Vec::from_iter(plan.stand_ins.iter().map(|choice| choice.key));
    let (keys, offset, noun) = match plan.subject {
        Subject::Group(_) => (&plan.keys, 0, "form"),
        Subject::Shader(_) if is_stand_in => (&stand_in_keys, plan.keys.len(), "stand-in"),
        Subject::Shader(_) => (&plan.keys, 0, "variant"),
    };
    let has = |at: usize| found.contains(offset + at);
    if plan.is_on_demand() {
        let among = |is_in: &dyn Fn(usize) -> bool| {
            Vec::from_iter((0..keys.len()).filter(|&at| is_in(at)).map(|at| keys[at]))
        };
        let sides = [&among(&has)[..], &among(&|at| !has(at) && !unsure.contains(offset + at))];
        let shrink = shrink.filter(|_| !is_stand_in);
        let (words, rule) =
            sampled_report::condition((job, fault), sides, (verb, noun, keys.len()), shrink);
        return (Some(words), rule);
    }
    let space = Space::new(&plan.switches.set.features, keys);
    let inside = space.subset(has);
    let region =
        space.describe(&inside, &space.subset(|at| !has(at) && !unsure.contains(offset + at)));
    let (name, count, total) = (&plan.name.value, space.count(&region), keys.len());
    if plan.is_partial || total == 1 && !is_stand_in {
        return (None, None);
    }
    if region.is_everywhere() {
        return (Some(format!("{verb} in every {noun} of `{name}`")), None);
    }
    let when = region.in_words(MOST_ALTERNATIVES);
    let rule = (region.alternatives() <= MOST_ALTERNATIVES).then(|| region.as_condition(false));
    (Some(format!("{verb} when {when} ({count} of {total} {noun}s of `{name}`)")), rule)
}

/// Says how the variant or stand-in at `index` comes to import `file`, if it does.
fn import_chain(job: &Job<'_>, index: usize, file: FileId, project: &Project) -> Option<String> {
    let choice = job.composed[index].choice;
    let chain = job.composers.iter().find_map(|composer| composer.import_chain(choice, file))?;
    let paths = Vec::from_iter(chain.iter().map(|&file| project.sources.get(file).display_path()));
    (paths.len() > 1).then(|| format!("imported by {}", paths.join(" -> ")))
}
