//! Checks one text after another, as a search does that chooses each key from the last one's faults.
//!
//! Each declaration is checked by itself and once, so a text costs only what is new in it. What
//! fails only as a whole is not seen.

use super::module::CheckModule;
use drift_compose::base::{Digest, Fault, Memo, Span};
use drift_compose::demand::Outcome;
use drift_compose::link::{ComposedShader, Directives, LinkedDecl, reach};
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Prober {
    known: Memo<(Digest, Span, Digest), Option<Fault>>,
}

/// Each declaration of a text, and of what is checked with it, under its directives.
fn declarations(text: &ComposedShader) -> impl Iterator<Item = (&Directives, &Arc<LinkedDecl>)> {
    [&text.emitted, &text.checked].into_iter().flat_map(|selection| {
        reach(&selection.roots, true).into_iter().map(|decl| (&*selection.directives, decl))
    })
}

impl Prober {
    /// The faults of a text, those of the declarations that others use first.
    #[cfg(feature = "analysis")]
    pub fn faults(
        &self,
        text: &ComposedShader,
        modules: &drift_compose::link::Modules,
    ) -> Vec<Fault> {
        let mut faults = text.faults.clone();
        for (directives, decl) in declarations(text) {
            faults.extend(decl.faults.iter().cloned());
            let is_own = |f: &Fault| f.span.is_some_and(|at| decl.declaration.span().contains(at));
            faults.extend(self.nagas(directives, decl).filter(is_own).map(|mut fault| {
                let hidden = fault.span.map(|span| decl.hidden_members(span, modules));
                fault.labels.extend(hidden.into_iter().flatten());
                fault
            }));
        }
        faults
    }

    /// Whether some texts have a fault of this kind in the declaration that `fault` is in. Only that
    /// one is checked.
    pub fn outcome(&self, texts: &[Arc<ComposedShader>], fault: &Fault) -> Outcome {
        let mut outcome = Outcome::Gone;
        for text in texts {
            if text.faults.iter().any(|other| other.kind == fault.kind) {
                return Outcome::Same;
            }
            for (directives, decl) in declarations(text) {
                if decl.faults.iter().any(|own| (own.span, &own.kind) == (fault.span, &fault.kind))
                {
                    return Outcome::Same;
                }
                let Some(at) = fault.span.filter(|&at| decl.declaration.span().contains(at)) else {
                    continue;
                };
                let nagas = fault.kind.is_nagas().then(|| self.nagas(directives, decl)).flatten();
                if decl.faults.iter().chain(&nagas).any(|own| own.kind == fault.kind) {
                    return Outcome::Same;
                }
                let is_checked =
                    || nagas.is_none() && CheckModule::alone(directives, decl).is_some();
                if fault.kind.is_nagas() && decl.declaration.token_at(at).is_some() && !is_checked()
                {
                    outcome = Outcome::Hidden;
                }
            }
        }
        outcome
    }

    fn nagas(&self, directives: &Directives, decl: &Arc<LinkedDecl>) -> Option<Fault> {
        let key = (directives.digest, decl.name_span(), decl.shallow_content);
        self.known.get_or(key, || CheckModule::alone(directives, decl)?.fault())
    }
}
