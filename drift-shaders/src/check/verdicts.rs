//! What naga says of all the texts of a build.

use super::ledger::Ledgers;
use super::module::CheckModule;
use super::shared::{self, Verdict};
use crate::base::Progress;
use drift_compose::base::{Digest, Fault};
use drift_compose::link::{ComposedShader, Directives, LinkedDecl, Selection, reach};
use drift_compose::reflect::Reflection;
use indexmap::IndexMap;
use naga::valid::Capabilities;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// What naga says of every declaration, by the digest of the directives that it is under.
pub(crate) struct Verdicts(FxHashMap<Digest, Verdict>);

impl Verdicts {
    pub fn new<'a>(
        texts: impl Iterator<Item = &'a ComposedShader>,
        ledgers: &Ledgers,
        progress: &Progress,
    ) -> Self {
        let mut wanted = IndexMap::<Digest, (&Directives, Vec<&Arc<LinkedDecl>>)>::new();
        let (selections, mut seen) =
            (texts.flat_map(|text| [&*text.emitted, &*text.checked]), FxHashSet::default());
        for Selection { directives, roots, .. } in
            selections.filter(|selection| seen.insert(selection.id))
        {
            wanted.entry(directives.digest).or_insert((directives, Vec::new())).1.extend(roots);
        }
        let verdicts =
            Vec::from_iter(wanted).into_par_iter().map(|(digest, (directives, roots))| {
                let verdict = shared::check(directives, roots, ledgers, progress);
                (digest, verdict)
            });
        Self(verdicts.collect())
    }

    /// Every fault of a text, and of what is checked with it.
    pub fn faults(&self, text: &ComposedShader) -> Vec<Fault> {
        let mut faults = text.faults.clone();
        for Selection { directives, .. } in [&*text.emitted, &*text.checked] {
            if self.0[&directives.digest].has_bad_directives {
                faults.extend(CheckModule::whole(directives, []).parse(Capabilities::all()).err());
            }
        }
        for (decl, nagas) in self.at_fault(text) {
            faults.extend(decl.faults.iter().cloned());
            faults.extend(nagas.cloned());
        }
        faults
    }

    /// The declarations of a text that are at fault, each with naga's fault if it has one. naga
    /// stops at the first.
    pub fn at_fault<'a>(
        &'a self,
        text: &'a ComposedShader,
    ) -> impl Iterator<Item = (&'a LinkedDecl, Option<&'a Fault>)> {
        let failed = [&text.emitted, &text.checked].into_iter().flat_map(|selection| {
            let verdict = &self.0[&selection.directives.digest];
            let failed = reach(selection.roots.iter().filter(|root| !verdict.passes(root)), true);
            failed.into_iter().map(|decl| (&**decl, verdict.faults.get(&decl.id)))
        });
        failed.filter(|(decl, nagas)| !decl.is_whole || nagas.is_some())
    }

    /// Whether all of a text and of what is checked with it is valid.
    pub fn passes(&self, text: &ComposedShader) -> bool {
        let passes = |selection: &Selection| {
            let verdict = &self.0[&selection.directives.digest];
            !verdict.has_bad_directives && selection.roots.iter().all(|root| verdict.passes(root))
        };
        text.faults.is_empty() && passes(&text.emitted) && passes(&text.checked)
    }

    /// What naga found in a declaration of a text that [passes](Self::passes).
    pub fn reflection(&self, text: &ComposedShader, decl: &LinkedDecl) -> &Reflection {
        &self.0[&text.emitted.directives.digest].reflections[&decl.content]
    }
}
