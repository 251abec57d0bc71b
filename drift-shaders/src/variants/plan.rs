//! The variants of one shader or named group, from their keys to their composed texts.

use super::list::enumerate;
#[cfg(feature = "naga-oil")]
use super::naga_oil::NagaOil;
use crate::base::Progress;
use crate::input::Project;
#[cfg(feature = "naga-oil")]
use crate::input::manifest::ComposerKind;
use crate::input::manifest::{FeatureSpec, GroupSpec, Placed, PlacedSwitches, ShaderSpec};
use drift_compose::base::{Fault, FileId, Name, Span};
use drift_compose::front::{Choice, DeclarationKind, Module};
use drift_compose::link::{ComposedShader, Composer, Root, Supplies};
use drift_types::table::{FeatureSet, Key};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Shader(&'a ShaderSpec),
    Group(&'a GroupSpec),
}

/// What is to be composed.
pub(crate) struct Plan<'a> {
    pub name: Placed<String>,
    pub subject: Subject<'a>,
    pub switches: PlacedSwitches,
    /// The `source` comes first.
    roots: Vec<(FileId, Supplies)>,
    pub generated: Option<FileId>,
    /// Ascending.
    pub keys: Vec<Key>,
    /// Ascending by key.
    pub stand_ins: Vec<Choice>,
    /// Whether `keys` is only the one that was asked for.
    pub is_partial: bool,
}

/// One variant or stand-in: a text for each root.
pub(crate) struct Composed {
    /// Its place in [`Job::composed`].
    pub index: usize,
    pub choice: Choice,
    pub texts: Vec<Arc<ComposedShader>>,
}

pub(crate) struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub composers: Vec<Composer>,
    /// The variants and then the stand-ins.
    pub composed: Vec<Composed>,
}

impl<'a> Plan<'a> {
    /// The plan for the manifest's shader at `index`, or for `only` one of its keys.
    pub fn of_shader(
        project: &'a Project,
        index: usize,
        only: Option<Key>,
    ) -> Result<Self, Vec<Fault>> {
        let manifest = &project.manifest;
        let spec = &manifest.shaders[index];
        let switches = PlacedSwitches::of_shader(manifest, spec)?;
        let set = &switches.set;
        let keys = match only {
            Some(key) => Ok(vec![set.variant_key(key)]),
            None => enumerate(&switches, &spec.name, manifest.max_variants),
        };
        let roles = match spec.vertex {
            Some(_) => [Supplies::AllButVertex, Supplies::Vertex],
            None => [Supplies::AllStages; 2],
        };
        let roots = spec.roots().zip(roles).map(|(root, role)| Ok((project.root(root)?, role)));
        let (roots, keys) = match (roots.collect::<Result<Vec<_>, Fault>>(), keys) {
            (Ok(roots), Ok(keys)) => (roots, keys),
            (roots, keys) => return Err(roots.err().into_iter().chain(keys.err()).collect()),
        };
        let has_stand_ins = only.is_none() && set.features.iter().any(|feature| feature.dynamic);
        Ok(Self {
            name: spec.name.clone(),
            subject: Subject::Shader(spec),
            stand_ins: if has_stand_ins { stand_ins(set, &keys) } else { Vec::new() },
            generated: Some(project.generated[index]),
            is_partial: only.is_some(),
            switches,
            roots,
            keys,
        })
    }

    /// A group varies with the shared features that the files of its bindings mention. Those
    /// files may depend on the features in turn, so the two are grown together.
    pub fn of_group(project: &'a Project, name: &str) -> Result<Self, Vec<Fault>> {
        let manifest = &project.manifest;
        let spec = &manifest.groups[name];
        let name = Placed { value: name.to_owned(), span: spec.module.span };
        let root = project.modules().find(None, &spec.module.value, None, name.span);
        let root = root.map_err(|fault| vec![fault])?;
        let (mut files, mut count) = (BTreeSet::from([root]), None);
        loop {
            let is_mentioned = |spec: &&FeatureSpec| {
                let mut mentions =
                    files.iter().flat_map(|&f| &project.modules().get(f).document.mentions);
                !spec.feature.is_override
                    && !spec.feature.dynamic
                    && mentions.any(|n| spec.answers_to(n))
            };
            let features: Vec<_> =
                manifest.shared_features.values().filter(is_mentioned).cloned().collect();
            let switches = PlacedSwitches::of_group(manifest, &features)?;
            let keys = enumerate(&switches, &name, manifest.max_variants);
            let plan = Self {
                name: name.clone(),
                subject: Subject::Group(spec),
                keys: keys.map_err(|fault| vec![fault])?,
                switches,
                roots: vec![(root, Supplies::Bindings)],
                generated: None,
                stand_ins: Vec::new(),
                is_partial: false,
            };
            if count.replace(features.len()) == Some(features.len()) {
                return Ok(plan);
            }
            let composer = Composer::new(plan.root(project, plan.roots[0]));
            for &key in &plan.keys {
                let text = composer.compose(Choice::variant(key));
                files.extend(text.decls.iter().map(|decl| decl.declaration.file()));
            }
        }
    }

    fn root(&self, project: &Project, (file, supplies): (FileId, Supplies)) -> Root {
        let (session, switches) = (project.session.clone(), self.switches.switches.clone());
        Root {
            session,
            file,
            supplies,
            switches,
            generated: self.generated,
            kept_overrides: Vec::new(),
        }
    }

    pub fn compose(&'a self, project: &Project, progress: &Progress) -> Job<'a> {
        let variants = self.keys.iter().map(|&key| Choice::variant(key));
        let choices = Vec::from_iter(variants.chain(self.stand_ins.iter().copied()));
        let mut composed =
            Vec::from_iter(choices.iter().enumerate().map(|(index, &choice)| Composed {
                index,
                choice,
                texts: Vec::new(),
            }));
        let composers = Vec::from_iter(self.roots.iter().map(|&root| {
            let (composer, texts) =
                self.compose_root(self.root(project, root), &choices, project, progress);
            composed.iter_mut().zip(texts).for_each(|(composed, text)| composed.texts.push(text));
            composer
        }));
        Job { plan: self, composers, composed }
    }

    /// The text of each choice. Which overrides all of them must have shows only once they are all
    /// composed, so where some lack one they are composed again.
    fn compose_root(
        &self,
        root: Root,
        choices: &[Choice],
        project: &Project,
        progress: &Progress,
    ) -> (Composer, Vec<Arc<ComposedShader>>) {
        let step = format!("composing {}", self.name.value);
        let compose = |composer: &Composer, choices: &[Choice]| {
            progress.map(&step, choices, |&c| composer.compose(c))
        };
        let composer = Composer::new(root.clone());
        #[cfg(feature = "naga-oil")]
        if matches!(self.subject, Subject::Shader(spec) if spec.composer == ComposerKind::NagaOil) {
            let naga_oil = NagaOil::new(project, &composer);
            let texts = progress.map(&step, choices, |&choice| naga_oil.compose(choice));
            drop(naga_oil);
            return (composer, texts);
        }
        let texts = compose(&composer, choices);
        let is_imported = |module: &&Module| {
            module.place.file != root.file && !project.generated.contains(&module.place.file)
        };
        if root.supplies == Supplies::Bindings
            || project.modules().iter().filter(is_imported).all(|m| m.overrides.is_empty())
        {
            return (composer, texts);
        }
        let others = match self.is_partial {
            true => enumerate(&self.switches, &self.name, project.manifest.max_variants)
                .unwrap_or_default(),
            false => Vec::new(),
        };
        let others = compose(&composer, &Vec::from_iter(others.into_iter().map(Choice::variant)));
        let kept_overrides = uneven_overrides(&root, texts.iter().chain(&others));
        if kept_overrides.is_empty() {
            return (composer, texts);
        }
        let composer = Composer::new(Root { kept_overrides, ..root });
        let texts = compose(&composer, choices);
        (composer, texts)
    }
}

/// The overrides of imported modules that some of `texts` have, and others lack.
fn uneven_overrides<'t>(
    root: &Root,
    texts: impl Iterator<Item = &'t Arc<ComposedShader>>,
) -> Vec<(Name, Span)> {
    let (mut seen, mut counts) = (FxHashSet::default(), BTreeMap::<_, (Span, usize)>::new());
    for text in texts.filter(|text| seen.insert(text.id)) {
        for decl in text.decls.iter().filter(|decl| decl.kind() == DeclarationKind::Override) {
            let span = decl.name_span();
            if span.file != root.file && Some(span.file) != root.generated {
                counts.entry((&decl.module, span.file, &decl.name)).or_insert((span, 0)).1 += 1;
            }
        }
    }
    let uneven = counts.into_iter().filter(|(_, (_, count))| *count < seen.len());
    uneven.map(|((.., name), (span, _))| (name.clone(), span)).collect()
}

fn stand_ins(set: &FeatureSet, keys: &[Key]) -> Vec<Choice> {
    // For each stand-in: one of its variants, and the bits in which the others differ from it.
    let mut served = BTreeMap::<Key, (Key, Key)>::new();
    for &key in keys {
        let (first, varying) = served.entry(set.stand_in_key(key)).or_insert((key, 0));
        *varying |= *first ^ key;
    }
    let choices = served.into_iter().map(|(key, (first, varying))| {
        let live = set.mask(|f| f.dynamic && (f.is_override || f.mask() & varying != 0));
        Choice { key, is_stand_in: true, live, fixed: first & !key & !live }
    });
    choices.collect()
}
