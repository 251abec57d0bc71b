//! Checks declarations with wgpu's naga, each distinct one once.
//!
//! Whether a declaration is valid depends only on what it reaches and on the text's directives.
//! So the nodes of all variants are checked together, in a few large modules. Only if one of those
//! fails are its nodes checked apart, to find every fault and to say whose it is.

mod capabilities;
mod facts;
mod sheet;
mod translate;
mod wording;

pub(crate) use facts::Facts;
pub(crate) use translate::translate;

use crate::cache::Ledgers;
use crate::compose::{Directives, Node, Scope, Unit, reach};
use crate::diagnostic::Fault;
use crate::memo::{Digest, Memo, digest};
use crate::progress::Progress;
use indexmap::IndexMap;
use naga::valid::Capabilities;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sheet::Sheet;
use std::sync::Arc;

/// More text than this in one module costs memory and saves no time.
const BATCH_BYTES: usize = 384 << 10;
/// Less than this is not worth a thread.
const SMALLEST_BATCH_BYTES: usize = 16 << 10;

/// What naga says of every node, by the digest of the directives that it is under.
pub(crate) struct Verdicts(FxHashMap<Digest, Verdict>);

#[derive(Default)]
struct Verdict {
    /// Of the nodes that pass, by [`Node::content`].
    facts: FxHashMap<Digest, Arc<Facts>>,
    /// Of the nodes that are themselves at fault, by id.
    faults: FxHashMap<u32, Fault>,
    has_bad_directives: bool,
}

impl Verdicts {
    pub fn new<'a>(
        units: impl Iterator<Item = &'a Unit>,
        ledgers: &Ledgers,
        progress: &Progress,
    ) -> Self {
        let mut wanted = IndexMap::<Digest, (&Directives, Vec<&Arc<Node>>)>::new();
        let (scopes, mut seen) =
            (units.flat_map(|unit| [&*unit.emitted, &*unit.checked]), FxHashSet::default());
        for Scope { directives, roots, .. } in scopes.filter(|scope| seen.insert(scope.id)) {
            wanted.entry(directives.digest).or_insert((directives, Vec::new())).1.extend(roots);
        }
        let verdicts =
            Vec::from_iter(wanted).into_par_iter().map(|(digest, (directives, roots))| {
                let verdict = match capabilities::of_directives(directives) {
                    Some(enabled) => {
                        Checker { directives, enabled, ledgers, progress }.check(roots)
                    }
                    None => Verdict { has_bad_directives: true, ..Verdict::default() },
                };
                (digest, verdict)
            });
        Self(verdicts.collect())
    }

    /// Every fault of a text, and of what is checked with it.
    pub fn faults(&self, unit: &Unit) -> Vec<Fault> {
        let mut faults = unit.faults.clone();
        for Scope { directives, .. } in [&*unit.emitted, &*unit.checked] {
            if self.0[&directives.digest].has_bad_directives {
                faults.extend(Sheet::whole(directives, []).parse(Capabilities::all()).err());
            }
        }
        for (node, nagas) in self.at_fault(unit) {
            faults.extend(node.faults.iter().cloned());
            faults.extend(nagas.map(|fault| Fault { can_be_hidden: true, ..fault.clone() }));
        }
        faults
    }

    /// The declarations of a text that are at fault, each with naga's fault if it has one. naga
    /// stops at the first.
    pub fn at_fault<'a>(
        &'a self,
        unit: &'a Unit,
    ) -> impl Iterator<Item = (&'a Node, Option<&'a Fault>)> {
        let failed = [&unit.emitted, &unit.checked].into_iter().flat_map(|scope| {
            let verdict = &self.0[&scope.directives.digest];
            let failed = reach(scope.roots.iter().filter(|root| !verdict.passes(root)), true);
            failed.into_iter().map(|node| (&**node, verdict.faults.get(&node.id)))
        });
        failed.filter(|(node, nagas)| !node.is_whole || nagas.is_some())
    }

    /// Whether all of a text and of what is checked with it is valid.
    pub fn passes(&self, unit: &Unit) -> bool {
        let passes = |scope: &Scope| {
            let verdict = &self.0[&scope.directives.digest];
            !verdict.has_bad_directives && scope.roots.iter().all(|root| verdict.passes(root))
        };
        unit.faults.is_empty() && passes(&unit.emitted) && passes(&unit.checked)
    }

    /// What naga found in a node of a text that [passes](Self::passes).
    pub fn facts(&self, unit: &Unit, node: &Node) -> &Facts {
        &self.0[&unit.emitted.directives.digest].facts[&node.content]
    }
}

impl Verdict {
    fn passes(&self, node: &Node) -> bool {
        node.is_sound && self.facts.contains_key(&node.content)
    }
}

/// Checks nodes under one set of directives.
struct Checker<'a> {
    directives: &'a Directives,
    /// What the directives themselves ask of a device.
    enabled: Capabilities,
    ledgers: &'a Ledgers,
    progress: &'a Progress,
}

type Nodes<'a> = Vec<&'a Arc<Node>>;

impl Checker<'_> {
    fn key(&self, digest_of_node: Digest) -> Digest {
        digest(&(self.directives.digest, digest_of_node))
    }

    fn check(&self, roots: Nodes<'_>) -> Verdict {
        let mut verdict = Verdict::default();
        let mut open = reach(roots, true);
        for node in open.iter().filter(|node| node.is_sound) {
            let known = self.ledgers.checks.get(self.key(node.content));
            verdict.facts.extend(known.map(|facts| (node.content, facts)));
        }
        open.retain(|node| !verdict.passes(node));
        self.check_together(open.iter().copied().filter(|node| node.is_sound), &mut verdict);
        open.retain(|node| !verdict.passes(node));
        if open.is_empty() {
            return verdict;
        }

        // Types and constants seldom fail, and each would bring all that it reaches to be checked alone.
        let mut with_functions = FxHashSet::default();
        let data = open.iter().copied().filter(|node| {
            let is_function = node.parsed.body_span().is_some();
            let reaches_one =
                is_function || node.children().any(|child| with_functions.contains(&child.id));
            with_functions.extend(reaches_one.then_some(node.id));
            node.is_sound && !reaches_one
        });
        self.check_together(data, &mut verdict);
        open.retain(|node| !verdict.passes(node));

        let failed = self.check_each_declaration(&open, &mut verdict);
        open.retain(|node| !failed.contains(&node.id));
        self.check_together(open.iter().copied(), &mut verdict);
        open.retain(|node| !verdict.passes(node));

        // What is left fails only as a whole, as a vertex stage does that calls `dpdx`.
        let outcomes: Vec<_> =
            tops(&open).into_par_iter().map(|top| (top, self.batch(&[top]))).collect();
        for (top, outcome) in outcomes {
            match outcome {
                Ok(facts) => verdict.facts.extend(facts),
                Err(fault) => drop(verdict.faults.insert(top.id, fault)),
            }
        }
        let uncovered = open.iter().filter(|node| !verdict.faults.contains_key(&node.id));
        let uncovered: Nodes<'_> =
            uncovered.copied().filter(|node| !verdict.passes(node)).collect();
        if uncovered.len() < open.len() && !uncovered.is_empty() {
            let rest = self.check(uncovered);
            verdict.facts.extend(rest.facts);
            verdict.faults.extend(rest.faults);
        }
        verdict
    }

    /// Checks `nodes`, which follow their children, in as few modules as keep every thread busy.
    /// The nodes of a module that fails are left as they were.
    fn check_together<'n>(
        &self,
        nodes: impl Iterator<Item = &'n Arc<Node>>,
        verdict: &mut Verdict,
    ) {
        let mut contents = FxHashSet::default();
        let nodes: Nodes<'_> = nodes.collect();
        let distinct = nodes.iter().filter(|node| contents.insert(node.content));
        let total: usize = distinct.map(|node| node.parsed.text.len()).sum();
        let threads = rayon::current_num_threads();
        let count = total.div_ceil(BATCH_BYTES).next_multiple_of(threads).max(1);
        let share = (total / count).max(SMALLEST_BATCH_BYTES);

        let is_top: FxHashSet<_> = tops(&nodes).iter().map(|top| top.id).collect();
        let (mut batches, mut bytes) = (vec![Vec::new()], 0);
        for node in nodes.into_iter().filter(|node| contents.remove(&node.content)) {
            bytes += node.parsed.text.len();
            if let Some(batch) = batches.last_mut().filter(|_| is_top.contains(&node.id)) {
                batch.push(node);
                if bytes > share {
                    batches.push(Vec::new());
                    bytes = 0;
                }
            }
        }
        batches.retain(|batch| !batch.is_empty());
        let passed = self.progress.map("checking", &batches, |batch| self.batch(batch));
        verdict.facts.extend(passed.into_iter().flatten().flatten());
    }

    /// The facts of `tops` and of all that they reach, or the first fault.
    fn batch(&self, tops: &[&Arc<Node>]) -> Result<Vec<(Digest, Arc<Facts>)>, Fault> {
        let sheet = Sheet::whole(self.directives, tops.iter().copied());
        let parsed = sheet.parse(Capabilities::all())?;
        let (info, is_plain) = match parsed.accepts(self.enabled) {
            Some(info) => (info, true),
            None => (parsed.validate()?, false),
        };
        let needs = Memo::default();
        let requires = |entry_point: &Arc<Node>| match is_plain {
            true => self.enabled,
            false => self.capabilities_of(entry_point, &needs),
        };
        let facts = facts::gather(&parsed, &info, requires)?;
        for (content, facts) in &facts {
            self.ledgers.checks.put(self.key(*content), facts.clone());
        }
        Ok(facts)
    }

    /// Checks each node with empty functions in place of those that it calls, so that no fault
    /// hides another. Returns the ids of the nodes that fail or that reach one that does.
    fn check_each_declaration(&self, nodes: &Nodes<'_>, verdict: &mut Verdict) -> FxHashSet<u32> {
        let alike = Memo::<_, Option<Fault>>::default();
        let outcomes = self.progress.map("explaining", nodes, |node| {
            alike.get_or((node.parsed.id, node.local), || {
                let sheet = Sheet::alone(self.directives, node)?;
                sheet.parse(Capabilities::all()).and_then(|parsed| parsed.validate()).err()
            })
        });
        let mut failed = FxHashSet::default();
        for (node, fault) in nodes.iter().zip(outcomes) {
            let inherits = node.children().any(|child| failed.contains(&child.id));
            if inherits || fault.is_some() || !node.is_whole {
                failed.insert(node.id);
            }
            let is_own =
                |fault: &Fault| fault.span.is_some_and(|at| node.parsed.span().contains(at));
            verdict.faults.extend(fault.filter(|f| is_own(f) || !inherits).map(|f| (node.id, f)));
        }
        failed
    }
}

/// Those of `nodes` that no other of them uses.
fn tops<'a>(nodes: &Nodes<'a>) -> Nodes<'a> {
    let used: FxHashSet<_> =
        nodes.iter().flat_map(|node| node.children()).map(|n| n.content).collect();
    nodes.iter().copied().filter(|node| !used.contains(&node.content)).collect()
}

/// The fault of a valid function once a pipeline gives `constant`, an override that it uses, a value.
pub(crate) fn fault_with_override(
    directives: &Directives,
    function: &Arc<Node>,
    constant: &Node,
    value: &str,
) -> Option<Fault> {
    let mut sheet = Sheet::alone(directives, function)?;
    sheet.set_override(constant, value);
    sheet.parse(Capabilities::all()).and_then(|parsed| parsed.validate()).err()
}
