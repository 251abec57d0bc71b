//! Gathers the faults of all variants, and says of each when it happens.

use crate::compose::Choice;
use crate::diagnostic::{Fault, Span};
use crate::job::{Job, Subject};
use crate::project::Project;
use crate::variants::Space;
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

/// More alternatives than this are not worth reading.
const MOST_ALTERNATIVES: usize = 3;

struct Finding {
    fault: Fault,
    /// For each job, by index, the variants and stand-ins that have it.
    found_in: BTreeMap<usize, FxHashSet<Choice>>,
}

/// Faults by their place and message.
#[derive(Default)]
pub(crate) struct Findings(BTreeMap<(Option<Span>, String), Finding>);

#[derive(Default)]
pub(crate) struct Report {
    pub errors: Findings,
    pub warnings: Findings,
}

impl Findings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn entry(&mut self, fault: &Fault) -> &mut Finding {
        let finding = self.0.entry((fault.span, fault.message.clone()));
        let finding =
            finding.or_insert_with(|| Finding { fault: fault.clone(), found_in: BTreeMap::new() });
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

    pub fn add(&mut self, fault: &Fault, job: usize, choice: Choice) {
        self.entry(fault).found_in.entry(job).or_default().insert(choice);
    }

    /// Each fault, with notes on the variants that have it. `verb` is what they do: "fails".
    pub fn explain(self, verb: &str, jobs: &[Job<'_>], project: &Project) -> Vec<Fault> {
        let explain = |Finding { mut fault, found_in }| {
            let mut rule = None;
            for (&index, choices) in &found_in {
                let (note, way_out) = condition(verb, &jobs[index], choices);
                fault.notes.extend(note);
                rule = rule.or(way_out.filter(|_| found_in.len() == 1 && verb == "fails"));
            }
            if let Some((&index, choices)) = found_in.first_key_value() {
                place(&mut fault, &jobs[index], choices, project);
            }
            if let Some(rule) = rule {
                let advice =
                    format!("if that combination is never used, add a rule: require = \"{rule}\"");
                fault.notes.extend(fault.help.replace(advice).map(|help| format!("help: {help}")));
            }
            fault
        };
        self.0.into_values().map(explain).collect()
    }
}

/// Words for the variants among `choices`, and a rule that would exclude them.
fn condition(
    verb: &str,
    job: &Job<'_>,
    choices: &FxHashSet<Choice>,
) -> (Option<String>, Option<String>) {
    let plan = job.plan;
    let is_stand_in = choices.iter().all(|choice| choice.is_stand_in);
    let (keys, noun) = match plan.subject {
        Subject::Group(_) => (&plan.keys, "form"),
        Subject::Shader(_) if is_stand_in => (&plan.stand_in_keys, "stand-in"),
        Subject::Shader(_) => (&plan.keys, "variant"),
    };
    let space = Space::new(&plan.switches.set.features, keys);
    let has = |at: usize| choices.contains(&Choice { key: keys[at], is_stand_in });
    let inside = space.subset(has);
    let region = space.describe(&inside, &space.subset(|at| !has(at)));
    let (name, count, total) = (&plan.name.value, inside.count_ones(..), keys.len());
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

/// Shows how a module comes to be imported. A fault in drift's own module is the manifest's.
fn place(fault: &mut Fault, job: &Job<'_>, choices: &FxHashSet<Choice>, project: &Project) {
    let Some(file) = fault.span.map(|span| span.file) else { return };
    if let Subject::Shader(spec) = job.plan.subject
        && Some(file) == job.plan.generated
    {
        fault.span = Some(spec.dynamic_bits.as_ref().unwrap_or(&spec.name).span);
        return;
    }
    let first = choices.iter().min_by_key(|choice| (choice.is_stand_in, choice.key));
    let chain = job.composers.iter().find_map(|composer| composer.import_chain(*first?, file));
    if let Some(chain) = chain.filter(|chain| chain.len() > 1) {
        let paths: Vec<_> =
            chain.iter().map(|&file| project.sources.get(file).display_path()).collect();
        fault.notes.push(format!("imported by {}", paths.join(" -> ")));
    }
}
