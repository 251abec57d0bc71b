//! The variants of one shader or named group, from their keys to their composed texts.

use super::list::enumerate;
#[cfg(feature = "naga-oil")]
use super::naga_oil::NagaOil;
use super::prebuilt::prebuilt_keys;
use super::sample::{Sample, Sampler};
use crate::base::Progress;
use crate::input::Project;
#[cfg(feature = "naga-oil")]
use crate::input::manifest::ComposerKind;
use crate::input::manifest::{FeatureSpec, GroupSpec, Placed, PlacedSwitches, ShaderSpec};
use drift_compose::base::{Fault, FileId, Name, Span};
use drift_compose::front::{Choice, DeclarationKind, Module};
use drift_compose::link::{ComposedShader, Composer, Root, Supplies};
use drift_types::table::{Coverage, FeatureSet, Key};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Shader(&'a ShaderSpec),
    Group(&'a GroupSpec),
}

/// Which keys of a shader are wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    /// Those that a build checks.
    All,
    /// Those, and this one.
    With(Key),
    Only(Key),
}

/// How the keys of an on-demand shader were chosen.
pub(crate) struct Sampled {
    composers: Vec<Arc<Composer>>,
    texts: BTreeMap<Key, Vec<Arc<ComposedShader>>>,
    pub coverage: Coverage,
    pub unreachable: Vec<Span>,
    /// The variants that the table is to hold whole, ascending.
    pub prebuilt: Vec<Key>,
    /// What is wrong in its usage files.
    pub warnings: Vec<Fault>,
}

/// What is to be composed.
pub(crate) struct Plan<'a> {
    pub name: Placed<String>,
    pub subject: Subject<'a>,
    pub switches: PlacedSwitches,
    /// A shader's `source` comes first. A group has the module of each group in its lineage.
    roots: Vec<(FileId, Supplies)>,
    /// The modules that each root imports for their `override fn`s.
    pub replacements: Vec<(FileId, Span)>,
    pub generated: Option<FileId>,
    /// Ascending.
    pub keys: Vec<Key>,
    /// Ascending by key.
    pub stand_ins: Vec<Choice>,
    /// Whether `keys` are only those that were asked for.
    pub is_partial: bool,
    pub sample: Option<Sampled>,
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
    pub composers: Vec<Arc<Composer>>,
    /// The variants and then the stand-ins.
    pub composed: Vec<Composed>,
}

impl<'a> Plan<'a> {
    /// The plan for the manifest's shader at `index`, with no keys.
    pub fn empty(project: &'a Project, index: usize) -> Result<Self, Vec<Fault>> {
        let spec = &project.manifest.shaders[index];
        let roots = spec.roots().zip(Supplies::of_roots(spec.vertex.is_some()));
        let roots = roots.map(|(root, role)| Ok((project.root(root)?, role)));
        let replacements = spec.replacements.iter().map(|Placed { value, span }| {
            Ok((project.modules().find(None, value, None, *span)?, *span))
        });
        Ok(Self {
            name: spec.name.clone(),
            subject: Subject::Shader(spec),
            switches: PlacedSwitches::of_shader(&project.manifest, spec)?,
            roots: roots.collect::<Result<_, Fault>>().map_err(|fault| vec![fault])?,
            replacements: replacements
                .collect::<Result<_, Fault>>()
                .map_err(|fault| vec![fault])?,
            generated: Some(project.generated[index]),
            keys: Vec::new(),
            stand_ins: Vec::new(),
            is_partial: true,
            sample: None,
        })
    }

    /// The plan for the manifest's shader at `index`.
    pub fn of_shader(
        project: &'a Project,
        (index, scope): (usize, Scope),
        progress: &Progress,
    ) -> Result<Self, Vec<Fault>> {
        let (spec, max_variants) =
            (&project.manifest.shaders[index], project.manifest.max_variants);
        let switches = PlacedSwitches::of_shader(&project.manifest, spec)?;
        let set = &switches.set;
        let keys = match scope {
            Scope::Only(key) => Ok(vec![set.variant_key(key)]),
            _ if spec.is_on_demand => Ok(Vec::new()),
            _ => enumerate(set, &spec.name, max_variants),
        };
        let mut plan = match (Self::empty(project, index), keys) {
            (Ok(plan), Ok(keys)) => {
                Self { keys, is_partial: matches!(scope, Scope::Only(_)), ..plan }
            }
            (plan, keys) => {
                return Err(plan.err().into_iter().flatten().chain(keys.err()).collect());
            }
        };
        // Which overrides one text keeps depends on the others that are checked.
        if spec.is_on_demand && (!plan.is_partial || plan.may_keep_overrides(project)) {
            plan.choose_keys(project, (spec, scope), progress).map_err(|fault| vec![fault])?;
        }
        if !plan.is_partial && set.features.iter().any(|feature| feature.dynamic) {
            plan.stand_ins = if spec.is_on_demand {
                demanded_stand_ins(set, &plan.keys)
            } else {
                stand_ins(set, &plan.keys)
            };
        }
        Ok(plan)
    }

    /// Samples the keys of an on-demand shader.
    fn choose_keys(
        &mut self,
        project: &Project,
        (spec, scope): (&ShaderSpec, Scope),
        progress: &Progress,
    ) -> Result<(), Fault> {
        let (switches, composers) = (&*self.switches.switches, self.composers(project));
        let (prebuilt, warnings) =
            prebuilt_keys(spec, &switches.set, project.manifest.max_variants)?;
        let sampler = Sampler {
            project,
            spec,
            switches,
            set: &switches.set,
            composers: &composers,
            progress,
        };
        let Sample { texts, coverage, unreachable } = sampler.sample(&prebuilt)?;
        if !self.is_partial {
            let also = if let Scope::With(key) = scope {
                Some(switches.set.variant_key(key))
            } else {
                None
            };
            self.keys =
                BTreeSet::from_iter(texts.keys().copied().chain(also)).into_iter().collect();
        }
        self.sample = Some(Sampled { composers, texts, coverage, unreachable, prebuilt, warnings });
        Ok(())
    }

    /// Whether it is the plan of a whole shader whose keys are not all in it.
    pub fn is_on_demand(&self) -> bool {
        self.sample.is_some() && !self.is_partial
    }

    /// The plan for just the variants `keys`, which must be ascending.
    pub fn of_keys(&self, keys: Vec<Key>) -> Self {
        let Self { name, subject, switches, roots, replacements, generated, .. } = self;
        Self {
            name: name.clone(),
            subject: *subject,
            switches: switches.clone(),
            roots: roots.clone(),
            replacements: replacements.clone(),
            generated: *generated,
            keys,
            stand_ins: Vec::new(),
            is_partial: true,
            sample: None,
        }
    }

    /// A new composer for each root, which keeps no overrides.
    pub fn composers(&self, project: &Project) -> Vec<Arc<Composer>> {
        self.roots.iter().map(|&root| Arc::new(Composer::new(self.root(project, root)))).collect()
    }

    /// Composes the variants with `composers`, which may have made them before.
    pub fn compose_with(&'a self, composers: Vec<Arc<Composer>>, progress: &Progress) -> Job<'a> {
        let keys = Vec::from_iter(self.keys.iter().enumerate());
        let composed = progress.map("composing", &keys, |&(index, &key)| {
            let choice = Choice::variant(key);
            Composed { index, choice, texts: composers.iter().map(|c| c.compose(choice)).collect() }
        });
        Job { plan: self, composers, composed }
    }

    /// Whether some module that a root may import has an override.
    fn may_keep_overrides(&self, project: &Project) -> bool {
        self.roots.iter().any(|&root| may_keep_overrides(root, project))
    }

    /// A group varies with the shared features that the files of its bindings mention. Those
    /// files may depend on the features in turn, so the two are grown together.
    pub fn of_group(project: &'a Project, name: &str) -> Result<Self, Vec<Fault>> {
        let manifest = &project.manifest;
        let spec = &manifest.groups[name];
        let roots = manifest.lineage(name).map(|(_, GroupSpec { module, .. })| {
            let file = project.modules().find(None, &module.value, None, module.span)?;
            Ok((file, Supplies::Bindings))
        });
        let roots = roots.collect::<Result<Vec<_>, Fault>>().map_err(|fault| vec![fault])?;
        let name = Placed { value: name.to_owned(), span: spec.module.span };
        let (mut files, mut count) = (BTreeSet::from_iter(roots.iter().map(|root| root.0)), None);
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
            let keys = enumerate(&switches.set, &name, manifest.max_variants);
            let plan = Self {
                name: name.clone(),
                subject: Subject::Group(spec),
                keys: keys.map_err(|fault| vec![fault])?,
                switches,
                roots: roots.clone(),
                replacements: Vec::new(),
                generated: None,
                stand_ins: Vec::new(),
                is_partial: false,
                sample: None,
            };
            if count.replace(features.len()) == Some(features.len()) {
                return Ok(plan);
            }
            for composer in plan.composers(project) {
                for &key in &plan.keys {
                    let text = composer.compose(Choice::variant(key));
                    files.extend(text.decls.iter().map(|decl| decl.declaration.file()));
                }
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
            replacements: self.replacements.clone(),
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

fn may_keep_overrides((root, supplies): (FileId, Supplies), project: &Project) -> bool {
    let is_imported = |module: &&Module| {
        module.place.file != root && !project.generated.contains(&module.place.file)
    };
    supplies != Supplies::Bindings
        && project.modules().iter().filter(is_imported).any(|module| !module.overrides.is_empty())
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

/// The stand-ins that serve `keys`, which are only some of the variants that each serves.
fn demanded_stand_ins(set: &FeatureSet, keys: &[Key]) -> Vec<Choice> {
    let served = BTreeMap::from_iter(keys.iter().map(|&key| (set.stand_in_key(key), key)));
    served.into_values().map(|key| Choice::stand_in(set, key)).collect()
}
