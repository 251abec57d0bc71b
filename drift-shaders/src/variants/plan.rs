//! Chooses the keys to compose, for one shader or named group.

use super::list::enumerate;
use super::prebuilt::prebuilt_keys;
use super::sample::{Sample, Sampler};
use crate::base::Progress;
use crate::input::Project;
use crate::input::manifest::{FeatureSpec, GroupSpec, Placed, PlacedSwitches, ShaderSpec};
use drift_compose::base::{Fault, FileId, Span};
use drift_compose::front::{Choice, Module};
use drift_compose::link::{ComposedShader, Composer, Root, Supplies};
use drift_types::order;
use drift_types::table::{Coverage, FeatureSet, Key};
use rustc_hash::FxHashMap;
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
    pub(super) composers: Vec<Arc<Composer>>,
    pub(super) texts: BTreeMap<Key, Vec<Arc<ComposedShader>>>,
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
    pub(super) roots: Vec<(FileId, Supplies)>,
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
            self.keys = order::distinct(texts.keys().copied().chain(also));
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

    pub(super) fn root(&self, project: &Project, (file, supplies): (FileId, Supplies)) -> Root {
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
}

pub(super) fn may_keep_overrides((root, supplies): (FileId, Supplies), project: &Project) -> bool {
    let is_imported = |module: &&Module| {
        module.place.file != root && !project.generated.contains(&module.place.file)
    };
    supplies != Supplies::Bindings
        && project.modules().iter().filter(is_imported).any(|module| !module.overrides.is_empty())
}

fn stand_ins(set: &FeatureSet, keys: &[Key]) -> Vec<Choice> {
    // For each stand-in: one of its variants, and the bits in which the others differ from it.
    let mut served = FxHashMap::<Key, (Key, Key)>::default();
    for &key in keys {
        let (first, varying) = served.entry(set.stand_in_key(key)).or_insert((key, 0));
        *varying |= *first ^ key;
    }
    let choices = order::by_key(served).into_iter().map(|(key, (first, varying))| {
        let live = set.mask(|f| f.dynamic && (f.is_override || f.mask() & varying != 0));
        Choice { key, is_stand_in: true, live, fixed: first & !key & !live }
    });
    choices.collect()
}

/// The stand-ins that serve `keys`, which are only some of the variants that each serves.
fn demanded_stand_ins(set: &FeatureSet, keys: &[Key]) -> Vec<Choice> {
    let served = FxHashMap::from_iter(keys.iter().map(|&key| (set.stand_in_key(key), key)));
    order::by_key(served).into_iter().map(|(_, key)| Choice::stand_in(set, key)).collect()
}
