//! Composes the texts that a plan asks for.

use super::list::enumerate;
#[cfg(feature = "naga-oil")]
use super::naga_oil::NagaOil;
#[cfg(feature = "naga-oil")]
use super::plan::Subject;
use super::plan::{Plan, may_keep_overrides};
use crate::base::Progress;
use crate::input::Project;
#[cfg(feature = "naga-oil")]
use crate::input::manifest::ComposerKind;
use drift_compose::base::{Name, Span};
use drift_compose::front::{Choice, DeclarationKind};
use drift_compose::link::{ComposedShader, Composer, Root};
use drift_types::order;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// One variant or stand-in: a text for each root.
pub(crate) struct Composed {
    /// Its place in [`Job::composed`].
    pub index: usize,
    pub choice: Choice,
    pub texts: Vec<Arc<ComposedShader>>,
}

/// A plan with its texts.
pub(crate) struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub composers: Vec<Arc<Composer>>,
    /// The variants and then the stand-ins.
    pub composed: Vec<Composed>,
}

impl<'a> Plan<'a> {
    /// Composes the variants with `composers`, which may have made them before.
    pub fn compose_with(&'a self, composers: Vec<Arc<Composer>>, progress: &Progress) -> Job<'a> {
        let keys = Vec::from_iter(self.keys.iter().enumerate());
        let composed = progress.map("composing", &keys, |&(index, &key)| {
            let choice = Choice::variant(key);
            Composed { index, choice, texts: composers.iter().map(|c| c.compose(choice)).collect() }
        });
        Job { plan: self, composers, composed }
    }

    /// Composes every variant and stand-in.
    pub fn compose(&'a self, project: &Project, progress: &Progress) -> Job<'a> {
        let variants = self.keys.iter().map(|&key| Choice::variant(key));
        let choices = Vec::from_iter(variants.chain(self.stand_ins.iter().copied()));
        let mut composed =
            Vec::from_iter(choices.iter().enumerate().map(|(index, &choice)| Composed {
                index,
                choice,
                texts: Vec::new(),
            }));
        let composers = Vec::from_iter((0..self.roots.len()).map(|root| {
            let (composer, texts) = self.compose_root(root, &choices, project, progress);
            composed.iter_mut().zip(texts).for_each(|(composed, text)| composed.texts.push(text));
            composer
        }));
        Job { plan: self, composers, composed }
    }

    /// The text of each choice, for the root at `index`. Which overrides all of them must have shows
    /// only once they are all composed, so where some lack one they are composed again.
    fn compose_root(
        &self,
        index: usize,
        choices: &[Choice],
        project: &Project,
        progress: &Progress,
    ) -> (Arc<Composer>, Vec<Arc<ComposedShader>>) {
        let (step, root) =
            (format!("composing {}", self.name.value), self.root(project, self.roots[index]));
        let compose = |composer: &Composer, choices: &[Choice]| {
            progress.map(&step, choices, |&c| composer.compose(c))
        };
        let composer = match &self.sample {
            Some(sample) => sample.composers[index].clone(),
            None => Arc::new(Composer::new(root.clone())),
        };
        #[cfg(feature = "naga-oil")]
        if matches!(self.subject, Subject::Shader(spec) if spec.composer == ComposerKind::NagaOil) {
            let naga_oil = NagaOil::new(project, &composer);
            let texts = progress.map(&step, choices, |&choice| naga_oil.compose(choice));
            drop(naga_oil);
            return (composer, texts);
        }
        let sampled = |choice: Choice| {
            let texts =
                self.sample.as_ref().filter(|_| !choice.is_stand_in)?.texts.get(&choice.key)?;
            Some(texts[index].clone())
        };
        let texts =
            progress.map(&step, choices, |&c| sampled(c).unwrap_or_else(|| composer.compose(c)));
        if !may_keep_overrides(self.roots[index], project) {
            return (composer, texts);
        }
        let kept_overrides = match &self.sample {
            Some(sample) => {
                uneven_overrides(&root, sample.texts.values().map(|texts| &texts[index]))
            }
            None if self.is_partial => {
                let others =
                    enumerate(&self.switches.set, &self.name, project.manifest.max_variants);
                let others = Vec::from_iter(others.into_iter().flatten().map(Choice::variant));
                uneven_overrides(&root, texts.iter().chain(&compose(&composer, &others)))
            }
            None => uneven_overrides(&root, texts.iter()),
        };
        if kept_overrides.is_empty() {
            return (composer, texts);
        }
        let composer = Composer::new(Root { kept_overrides, ..root });
        let texts = compose(&composer, choices);
        (Arc::new(composer), texts)
    }
}

/// The overrides of imported modules that some of `texts` have, and others lack.
fn uneven_overrides<'t>(
    root: &Root,
    texts: impl Iterator<Item = &'t Arc<ComposedShader>>,
) -> Vec<(Name, Span)> {
    let (mut seen, mut counts) = (FxHashSet::default(), FxHashMap::<_, (Span, usize)>::default());
    for text in texts.filter(|text| seen.insert(text.id)) {
        for decl in text.decls.iter().filter(|decl| decl.kind() == DeclarationKind::Override) {
            let span = decl.name_span();
            if span.file != root.file && Some(span.file) != root.generated {
                counts.entry((&decl.module, span.file, &decl.name)).or_insert((span, 0)).1 += 1;
            }
        }
    }
    let uneven = order::by_key(counts).into_iter().filter(|(_, (_, count))| *count < seen.len());
    uneven.map(|((.., name), (span, _))| (name.clone(), span)).collect()
}
