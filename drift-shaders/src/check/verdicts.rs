//! What naga says of all the texts of a build.

use super::ledger::Ledgers;
use super::module::CheckModule;
use super::shared::{self, Verdict};
use crate::base::{Progress, parallel};
use drift_compose::base::{ComposedId, Digest, Fault};
use drift_compose::link::{ComposedShader, Directives, LinkedDecl, Modules, Selection, reach};
use drift_compose::reflect::Reflection;
use drift_compose::syntax::words::is_read_by_grammar;
use indexmap::IndexMap;
use naga::valid::Capabilities;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// What naga says of every declaration and text.
pub(crate) struct Verdicts {
    /// By the digest of the directives that the declarations are under.
    shared: FxHashMap<Digest, Verdict>,
    /// The faults of texts whose declarations all pass under other names.
    verbatim: FxHashMap<ComposedId, Fault>,
}

impl Verdicts {
    pub fn new<'a>(
        texts: impl Iterator<Item = &'a ComposedShader> + Clone,
        ledgers: &Ledgers,
        progress: &Progress,
    ) -> Self {
        let mut wanted = IndexMap::<Digest, (&Directives, Vec<&Arc<LinkedDecl>>)>::new();
        let (selections, mut seen) =
            (texts.clone().flat_map(|text| [&*text.emitted, &*text.checked]), FxHashSet::default());
        for Selection { directives, roots, .. } in
            selections.filter(|selection| seen.insert(selection.id))
        {
            wanted.entry(directives.digest).or_insert((directives, Vec::new())).1.extend(roots);
        }
        let shared = parallel::map(&Vec::from_iter(wanted), |(digest, (directives, roots))| {
            (*digest, shared::check(directives, roots.clone(), ledgers, progress))
        });
        let mut verdicts =
            Self { shared: shared.into_iter().collect(), verbatim: FxHashMap::default() };
        verdicts.verbatim = verdicts.check_verbatim(texts, progress);
        verdicts
    }

    /// The shared check renames declarations, so it cannot see one hide a word such as `uniform`.
    /// The few texts that have such a name are checked whole.
    fn check_verbatim<'a>(
        &self,
        texts: impl Iterator<Item = &'a ComposedShader>,
        progress: &Progress,
    ) -> FxHashMap<ComposedId, Fault> {
        let mut seen = FxHashSet::default();
        let suspects =
            texts.filter(|text| seen.insert(text.id) && hiding_names(text).next().is_some());
        let suspects = Vec::from_iter(suspects.filter(|text| self.passes(text)));
        let faults = progress.map("checking names", &suspects, |text| {
            let mut fault = CheckModule::verbatim(text).fault()?;
            let blamed = fault.span.and_then(|span| {
                text.decls.iter().find_map(|decl| {
                    Some(decl.declaration.tree.text(decl.declaration.token_at(span)?))
                })
            });
            let is_blamed = |decl: &&Arc<LinkedDecl>| blamed == Some(decl.name.as_str());
            let culprit =
                hiding_names(text).find(is_blamed).or_else(|| hiding_names(text).next())?;
            fault = fault
                .label(culprit.name_span(), format!("this hides WGSL's own `{}`", culprit.name));
            Some((text.id, fault.help(format!("give `{}` another name", culprit.name))))
        });
        faults.into_iter().flatten().collect()
    }

    /// Every fault of a text, and of what is checked with it.
    pub fn faults(&self, text: &ComposedShader, modules: &Modules) -> Vec<Fault> {
        let mut faults = text.faults.clone();
        faults.extend(self.verbatim.get(&text.id).cloned());
        for Selection { directives, .. } in [&*text.emitted, &*text.checked] {
            if self.shared[&directives.digest].has_bad_directives {
                faults.extend(CheckModule::whole(directives, []).parse(Capabilities::all()).err());
            }
        }
        for (decl, nagas) in self.at_fault(text) {
            faults.extend(decl.faults.iter().cloned());
            faults.extend(nagas.cloned().map(|mut fault| {
                let hidden = fault.span.map(|span| decl.hidden_members(span, modules));
                fault.labels.extend(hidden.into_iter().flatten());
                fault
            }));
        }
        faults
    }

    /// The declarations of a text that are at fault, each with naga's fault if it has one. naga
    /// stops at the first.
    pub fn at_fault<'a>(
        &'a self,
        text: &'a ComposedShader,
    ) -> impl Iterator<Item = (&'a Arc<LinkedDecl>, Option<&'a Fault>)> {
        let failed = [&text.emitted, &text.checked].into_iter().flat_map(|selection| {
            let verdict = &self.shared[&selection.directives.digest];
            let failed = reach(selection.roots.iter().filter(|root| !verdict.passes(root)), true);
            failed.into_iter().map(|decl| (decl, verdict.faults.get(&decl.id)))
        });
        failed.filter(|(decl, nagas)| !decl.is_whole || nagas.is_some())
    }

    /// Whether all of a text and of what is checked with it is valid.
    pub fn passes(&self, text: &ComposedShader) -> bool {
        let passes = |selection: &Selection| {
            let verdict = &self.shared[&selection.directives.digest];
            !verdict.has_bad_directives && selection.roots.iter().all(|root| verdict.passes(root))
        };
        text.faults.is_empty()
            && !self.verbatim.contains_key(&text.id)
            && passes(&text.emitted)
            && passes(&text.checked)
    }

    /// What naga found in a declaration of a text that [passes](Self::passes).
    pub fn reflection(&self, text: &ComposedShader, decl: &LinkedDecl) -> &Reflection {
        &self.shared[&text.emitted.directives.digest].passed[&decl.content].reflection
    }

    /// Whether the IR of such a declaration breaks a rule that only browsers have.
    pub(super) fn offends_browsers(&self, text: &ComposedShader, decl: &LinkedDecl) -> bool {
        let passed = self.shared[&text.emitted.directives.digest].passed.get(&decl.content);
        passed.is_some_and(|passed| passed.offends_browsers)
    }
}

/// The declarations of a text whose names the grammar gives a meaning too.
fn hiding_names(text: &ComposedShader) -> impl Iterator<Item = &Arc<LinkedDecl>> {
    let has_extensions = !text.emitted.directives.lines.is_empty();
    text.decls.iter().filter(move |decl| is_read_by_grammar(&decl.name, has_extensions))
}
