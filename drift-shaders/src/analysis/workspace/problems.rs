//! Gathers what all projects find in each file.

use super::served::Served;
use super::state::Workspace;
use crate::analysis::problem::{Problem, Severity};
use crate::analysis::queries::Fix;
use crate::analysis::unused::{Use, stretches, uses};
use crate::base::Diagnostic;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

impl Served {
    fn problems(&self) -> impl Iterator<Item = &Problem> {
        let errors = self.errors.iter().filter(|_| self.has_manifest());
        errors.chain(self.checked.iter().flat_map(|checked| &checked.problems))
    }
}

impl Workspace {
    /// The files that are open, or in which a build finds something.
    pub fn files_of_interest(&self) -> BTreeSet<PathBuf> {
        let problems = self.projects.values().flat_map(Served::problems);
        problems.map(|problem| &problem.location.path).chain(self.unsaved.keys()).cloned().collect()
    }

    /// What there is to show in a file, or `None` while a project that has it awaits its check.
    /// Only an open file has its unused code among them.
    pub fn problems(&self, path: &Path) -> Option<Vec<Problem>> {
        if self
            .projects
            .values()
            .any(|served| served.needs_check() && served.having(path).is_some())
        {
            return None;
        }
        let all = self.projects.values().flat_map(Served::problems);
        let mut problems =
            Vec::from_iter(all.filter(|problem| problem.location.path == path).cloned());
        problems.sort();
        // Two projects may find the same thing, in different variants.
        problems.dedup_by(|later, first| {
            let is_same = (&later.location, &later.message) == (&first.location, &first.message);
            if is_same {
                later.notes.retain(|note| !first.notes.contains(note));
                first.notes.append(&mut later.notes);
            }
            is_same
        });
        if self.unsaved.contains_key(path) {
            let has_errors = problems.iter().any(|problem| problem.severity == Severity::Error);
            problems
                .extend(self.syntax_problems(path).into_iter().flatten().filter(|_| !has_errors));
            problems.extend(self.unused_code(path).into_iter().flatten());
        }
        Some(problems)
    }

    /// The mistakes of syntax in any branch of a module, for where no build has reported one.
    fn syntax_problems(&self, path: &Path) -> Option<Vec<Problem>> {
        let (manifest, served, snapshot) = self.best_for(path)?;
        let faults = snapshot.file(snapshot.id(path)?)?.syntax_faults().into_iter();
        Some(Vec::from_iter(faults.map(|fault| {
            let mut problem =
                Problem::new(&Diagnostic::error(fault, &snapshot.project.sources), manifest);
            problem.location.path = path.to_owned();
            if served.checked.is_some() {
                problem.severity = Severity::Unreached;
                problem.notes.push("no variant that builds has this code".into());
            }
            problem
        })))
    }

    fn unused_code(&self, path: &Path) -> Option<Vec<Problem>> {
        let (_, best, snapshot) = self.best_for(path)?;
        let file = snapshot.file(snapshot.id(path)?)?;
        let pick = best.pick.as_ref().filter(|pick| pick.find(&snapshot.project).is_ok());
        let mut all = vec![Use::Unknown; file.tokens.len()];
        for served in
            self.projects.values().filter(|served| pick.is_none() || std::ptr::eq(*served, best))
        {
            let (Some(other), Some(checked)) = (served.having(path), &served.checked) else {
                continue;
            };
            let verdicts = uses(other, other.file(other.id(path)?)?, checked, pick);
            all.iter_mut().zip(verdicts).for_each(|(all, verdict)| *all = verdict.max(*all));
        }
        let message = match pick {
            Some(pick) => {
                format!("the variant `{}` of `{}` leaves this code out", pick.key, pick.shader)
            }
            None => "no variant uses this code".into(),
        };
        Some(
            stretches(file, &all)
                .into_iter()
                .map(|span| Problem::unused(snapshot.locate(span), message.clone()))
                .collect(),
        )
    }

    /// The cures for one of [`Self::problems`].
    pub fn fixes(&self, problem: &Problem) -> Vec<Fix> {
        let path = &problem.location.path;
        let has_it = |served: &&Served| {
            served.problems().any(|other| {
                (&other.location, &other.offers) == (&problem.location, &problem.offers)
            })
        };
        let finder = self.projects.values().find(has_it).and_then(|served| served.having(path));
        let snapshot = finder.or_else(|| Some(self.best_for(path)?.2));
        snapshot.map_or_else(Vec::new, |snapshot| snapshot.fixes(problem))
    }
}
