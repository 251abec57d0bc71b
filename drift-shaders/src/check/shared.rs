//! Checks declarations with wgpu's naga, each distinct one once.
//!
//! Whether a declaration is valid depends only on what it reaches and on the text's directives.
//! So the declarations of all variants are checked together, in a few large modules. Only if one of those
//! fails are its declarations checked apart, to find every fault and to say whose it is.

use super::capabilities::{self, CapabilityFinder};
use super::ledger::{Ledgers, Passed};
use super::module::CheckModule;
use super::reflect::reflect;
use super::webgpu;
use crate::base::{Progress, parallel};
use drift_compose::base::{Digest, Fault, FaultKind, LinkedId, Memo, digest};
use drift_compose::link::{Directives, LinkedDecl, reach};
use drift_compose::syntax::first_grammar_fault;
use naga::valid::Capabilities;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// More text than this in one module costs memory and saves no time.
const BATCH_BYTES: usize = 384 << 10;
/// Some of naga's time is quadratic in the functions of a module, so a short one counts as this long.
const LEAST_DECLARATION_BYTES: usize = 384;
/// Less than this is not worth a thread.
const SMALLEST_BATCH_BYTES: usize = 16 << 10;

/// What naga says of the declarations under one set of directives.
#[derive(Default)]
pub(super) struct Verdict {
    /// Of the declarations that pass, by [`LinkedDecl::content`].
    pub passed: FxHashMap<Digest, Passed>,
    /// Of the declarations that are themselves at fault, by id.
    pub faults: FxHashMap<LinkedId, Fault>,
    pub has_bad_directives: bool,
}

impl Verdict {
    pub fn passes(&self, decl: &LinkedDecl) -> bool {
        decl.is_sound && self.passed.contains_key(&decl.content)
    }
}

/// Checks `roots` and all that they reach.
pub(super) fn check(
    directives: &Directives,
    roots: Decls<'_>,
    ledgers: &Ledgers,
    progress: &Progress,
) -> Verdict {
    match capabilities::of_directives(directives) {
        Some(enabled) => Checker { directives, enabled, ledgers, progress }.check(roots),
        None => Verdict { has_bad_directives: true, ..Verdict::default() },
    }
}

struct Checker<'a> {
    directives: &'a Directives,
    /// What the directives themselves ask of a device.
    enabled: Capabilities,
    ledgers: &'a Ledgers,
    progress: &'a Progress,
}

type Decls<'a> = Vec<&'a Arc<LinkedDecl>>;

impl Checker<'_> {
    fn key(&self, content: Digest) -> Digest {
        digest(&(self.directives.digest, content))
    }

    /// Each phase takes the declarations that are still open, children first, and settles some.
    fn check(&self, roots: Decls<'_>) -> Verdict {
        let mut verdict = Verdict::default();
        let mut open = reach(roots, true);
        self.recall(&open, &mut verdict);
        open.retain(|decl| !verdict.passes(decl));
        self.check_together(open.iter().copied().filter(|decl| decl.is_sound), &mut verdict);
        open.retain(|decl| !verdict.passes(decl));
        if open.is_empty() {
            return verdict;
        }
        self.check_data(&open, &mut verdict);
        open.retain(|decl| !verdict.passes(decl));
        let failed = self.check_each_declaration(&open, &mut verdict);
        open.retain(|decl| !failed.contains(&decl.id));
        self.check_together(open.iter().copied(), &mut verdict);
        open.retain(|decl| !verdict.passes(decl));
        while !open.is_empty() {
            self.check_each_whole(&open, &mut verdict);
            open.retain(|decl| !verdict.passes(decl) && !verdict.faults.contains_key(&decl.id));
        }
        verdict
    }

    /// Takes what earlier builds have found.
    fn recall(&self, decls: &Decls<'_>, verdict: &mut Verdict) {
        for decl in decls.iter().filter(|decl| decl.is_sound) {
            let known = self.ledgers.checks.get(self.key(decl.content));
            verdict.passed.extend(known.map(|passed| (decl.content, passed)));
        }
    }

    /// Checks together the types, constants and variables that reach no function. They seldom
    /// fail, and checking each alone would repeat all that it reaches.
    fn check_data(&self, decls: &Decls<'_>, verdict: &mut Verdict) {
        let mut with_functions = FxHashSet::default();
        let data = decls.iter().copied().filter(|decl| {
            let is_function = decl.declaration.body_span().is_some();
            let reaches_one =
                is_function || decl.children().any(|child| with_functions.contains(&child.id));
            with_functions.extend(reaches_one.then_some(decl.id));
            decl.is_sound && !reaches_one
        });
        self.check_together(data, verdict);
    }

    /// Checks each of the topmost with all that it reaches. This finds what fails only as a whole,
    /// as a vertex stage does that calls `dpdx`.
    fn check_each_whole(&self, decls: &Decls<'_>, verdict: &mut Verdict) {
        for (top, outcome) in parallel::map(&tops(decls), |&top| (top, self.batch(&[top]))) {
            match outcome {
                Ok(passed) => verdict.passed.extend(passed),
                Err(fault) => drop(verdict.faults.insert(top.id, fault)),
            }
        }
    }

    /// Checks `decls`, which follow their children, in as few modules as keep every thread busy.
    /// The declarations of a module that fails are left as they were.
    fn check_together<'n>(
        &self,
        decls: impl Iterator<Item = &'n Arc<LinkedDecl>>,
        verdict: &mut Verdict,
    ) {
        let weight = |decl: &LinkedDecl| decl.declaration.text.len().max(LEAST_DECLARATION_BYTES);
        let mut contents = FxHashSet::default();
        let decls: Decls<'_> = decls.collect();
        let distinct = decls.iter().filter(|decl| contents.insert(decl.content));
        let total: usize = distinct.map(|decl| weight(decl)).sum();
        let threads = rayon::current_num_threads();
        let count = total.div_ceil(BATCH_BYTES).next_multiple_of(threads).max(1);
        let share = (total / count).max(SMALLEST_BATCH_BYTES);

        let is_top: FxHashSet<_> = tops(&decls).iter().map(|top| top.id).collect();
        let (mut batches, mut bytes) = (vec![Vec::new()], 0);
        for decl in decls.into_iter().filter(|decl| contents.remove(&decl.content)) {
            bytes += weight(decl);
            if let Some(batch) = batches.last_mut().filter(|_| is_top.contains(&decl.id)) {
                batch.push(decl);
                if bytes > share {
                    batches.push(Vec::new());
                    bytes = 0;
                }
            }
        }
        batches.retain(|batch| !batch.is_empty());
        let passed = self.progress.map("checking", &batches, |batch| self.batch(batch));
        verdict.passed.extend(passed.into_iter().flatten().flatten());
    }

    /// What is found in `tops` and in all that they reach, or the first fault.
    fn batch(&self, tops: &[&Arc<LinkedDecl>]) -> Result<Vec<(Digest, Passed)>, Fault> {
        let source = CheckModule::whole(self.directives, tops.iter().copied());
        let parsed = source.parse(Capabilities::all())?;
        let (info, is_plain) = match parsed.accepts(self.enabled) {
            Some(info) => (info, true),
            None => (parsed.validate()?, false),
        };
        let Self { directives, enabled, ledgers, .. } = *self;
        let finder = CapabilityFinder { directives, enabled, ledgers, known: Memo::default() };
        let requires = |entry: &Arc<LinkedDecl>| if is_plain { enabled } else { finder.of(entry) };
        let offenders = webgpu::lowered_faults(&parsed, &info).into_iter();
        let offenders = FxHashSet::from_iter(offenders.map(|(decl, _)| decl.content));
        let passed = reflect(&parsed, &info, requires)?.into_iter().map(|(content, reflection)| {
            let passed = Passed { reflection, offends_browsers: offenders.contains(&content) };
            ledgers.checks.put(self.key(content), passed.clone());
            (content, passed)
        });
        Ok(passed.collect())
    }

    /// Checks each declaration with empty functions in place of those that it calls, so that no fault
    /// hides another. Returns the ids of the declarations that fail or that reach one that does.
    fn check_each_declaration(
        &self,
        decls: &Decls<'_>,
        verdict: &mut Verdict,
    ) -> FxHashSet<LinkedId> {
        let alike = Memo::<_, Option<Fault>>::default();
        let outcomes = self.progress.map("explaining", decls, |decl| {
            alike.get_or((decl.declaration.id, decl.shallow_content), || {
                let source = CheckModule::alone(self.directives, decl)?;
                let mut fault = source.fault()?;
                if let FaultKind::Invalid(message) = &*fault.kind
                    && first_grammar_fault(&decl.declaration.tree).is_some()
                {
                    *fault.kind = FaultKind::Malformed(message.clone());
                }
                Some(fault)
            })
        });
        let mut failed = FxHashSet::default();
        for (decl, fault) in decls.iter().zip(outcomes) {
            let inherits = decl.children().any(|child| failed.contains(&child.id));
            if inherits || fault.is_some() || !decl.is_whole {
                failed.insert(decl.id);
            }
            let is_own =
                |fault: &Fault| fault.span.is_some_and(|at| decl.declaration.span().contains(at));
            verdict.faults.extend(fault.filter(|f| is_own(f) || !inherits).map(|f| (decl.id, f)));
        }
        failed
    }
}

/// Those of `decls` that no other of them uses.
fn tops<'a>(decls: &Decls<'a>) -> Decls<'a> {
    let used: FxHashSet<_> =
        decls.iter().flat_map(|decl| decl.children()).map(|n| n.content).collect();
    decls.iter().copied().filter(|decl| !used.contains(&decl.content)).collect()
}
