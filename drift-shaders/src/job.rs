//! The variants of one shader or named group, from their keys to their composed texts.

use crate::compose::{Choice, Composer, Role, Unit, Workshop};
use crate::diagnostic::{Fault, FileId};
use crate::manifest::{FeatureSpec, GroupSpec, Placed, ShaderSpec, Switches};
use crate::progress::Progress;
use crate::project::Project;
use crate::variants;
use drift_types::table::{FeatureSet, Key};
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
    pub switches: Switches,
    /// The `source` comes first.
    roots: Vec<(FileId, Role)>,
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
    pub units: Vec<Arc<Unit>>,
}

pub(crate) struct Job<'a> {
    pub plan: &'a Plan<'a>,
    pub composers: Vec<Composer<'a>>,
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
        let switches = Switches::of_shader(manifest, spec)?;
        let set = &switches.set;
        let keys = match only {
            Some(key) => Ok(vec![set.variant_key(key)]),
            None => variants::enumerate(&switches, &spec.name, manifest.max_variants),
        };
        let roles = match spec.vertex {
            Some(_) => [Role::AllButVertex, Role::Vertex],
            None => [Role::AllStages; 2],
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
    pub fn of_group(workshop: &Workshop<'a>, name: &str) -> Result<Self, Vec<Fault>> {
        let project = workshop.project;
        let manifest = &project.manifest;
        let spec = &manifest.groups[name];
        let name = Placed { value: name.to_owned(), span: spec.module.span };
        let root =
            project.modules.find((&spec.module.value).into(), None, name.span, &project.sources);
        let root = root.map_err(|fault| vec![fault])?;
        let (mut files, mut count) = (BTreeSet::from([root]), None);
        loop {
            let is_mentioned = |spec: &&FeatureSpec| {
                let mut mentions =
                    files.iter().flat_map(|&f| &project.modules.get(f).document.mentions);
                !spec.feature.is_override
                    && !spec.feature.dynamic
                    && mentions.any(|n| spec.answers_to(n))
            };
            let features: Vec<_> =
                manifest.shared_features.values().filter(is_mentioned).cloned().collect();
            let switches = Switches::of_group(manifest, &features)?;
            let keys = variants::enumerate(&switches, &name, manifest.max_variants);
            let plan = Self {
                name: name.clone(),
                subject: Subject::Group(spec),
                keys: keys.map_err(|fault| vec![fault])?,
                switches,
                roots: vec![(root, Role::Group)],
                generated: None,
                stand_ins: Vec::new(),
                is_partial: false,
            };
            if count.replace(features.len()) == Some(features.len()) {
                return Ok(plan);
            }
            let composer = Composer::new(workshop, &plan.switches, root, Role::Group, None);
            for &key in &plan.keys {
                let unit = composer.compose(Choice::variant(key));
                files.extend(unit.nodes.iter().map(|node| node.parsed.name.span.file));
            }
        }
    }

    pub fn compose(&'a self, workshop: &'a Workshop<'a>, progress: &Progress) -> Job<'a> {
        let composers = self.roots.iter().map(|&(root, role)| {
            Composer::new(workshop, &self.switches, root, role, self.generated)
        });
        let composers: Vec<_> = composers.collect();
        let variants = self.keys.iter().map(|&key| Choice::variant(key));
        let choices = Vec::from_iter(variants.chain(self.stand_ins.iter().copied()).enumerate());
        let composed = progress.map(
            &format!("composing {}", self.name.value),
            &choices,
            |&(index, choice)| Composed {
                index,
                choice,
                units: composers.iter().map(|composer| composer.compose(choice)).collect(),
            },
        );
        Job { plan: self, composers, composed }
    }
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
