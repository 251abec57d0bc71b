//! Runs the build on a snapshot, and keeps what an editor shows of it.

use super::index::Snapshot;
use super::pick::Pick;
use super::problem::Problem;
use crate::base::Progress;
use crate::check::Ledgers;
use crate::driver::check_all;
use crate::input::Project;
use crate::variants::{Job, Plan, Subject};
use drift_compose::base::{DeclarationId, FileId};
use drift_compose::front::{Declaration, DeclarationKind, Switches};
use drift_compose::link::{ComposedShader, reach};
use drift_types::table::Key;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub(super) struct Checked {
    pub problems: Vec<Problem>,
    /// For each shader and named group. `None` where errors or naga_oil hide what is used.
    pub usage: Option<Vec<Usage>>,
    /// The same for the variant that the user has picked.
    pub picked: Option<Usage>,
}

/// Which variants of a shader have which tokens in their texts.
pub(super) struct Usage {
    /// `None` for a named group.
    pub shader: Option<String>,
    pub switches: Arc<Switches>,
    pub keys: Vec<Key>,
    /// Whether `keys` are only those that the build has checked of an on-demand shader.
    pub is_sample: bool,
    /// Each distinct declaration: where its tokens start, ascending, and the indices of the variants
    /// that have it. Stand-ins follow the variants.
    declarations: FxHashMap<FileId, Vec<(Vec<u32>, FixedBitSet)>>,
}

impl Checked {
    pub fn new(
        snapshot: &Snapshot,
        pick: Option<&Pick>,
        ledgers: &Ledgers,
        progress: &Progress,
    ) -> Self {
        let project = &snapshot.project;
        let manifest = snapshot.path(project.manifest.own().manifest);
        // Each token of naga_oil's texts has only the place of its declaration.
        let is_exact =
            project.manifest.shaders.iter().all(|shader| shader.composer == Default::default());
        let usage = |jobs: &[Job<'_>]| is_exact.then(|| jobs.iter().map(Usage::new).collect());
        let (usage, diagnostics) = match check_all(project, ledgers, progress, usage) {
            Ok(found) => found,
            Err(error) => (None, error.diagnostics().to_vec()),
        };
        let problems = diagnostics.iter().map(|found| Problem::new(found, manifest)).collect();
        let picked = pick.and_then(|pick| Usage::of_pick(project, pick, progress));
        Self { problems, usage, picked }
    }
}

/// The declarations that a text has or depends on.
fn declarations(text: &ComposedShader) -> impl Iterator<Item = &Declaration> {
    let assertions =
        text.checked.roots.iter().filter(|decl| decl.kind() == DeclarationKind::Assertion);
    let linked = text.decls.iter().chain(reach(assertions, false)).map(|decl| &*decl.declaration);
    linked.chain(text.emitted.directives.lines.iter().map(|line| &**line))
}

impl Usage {
    fn new(job: &Job<'_>) -> Self {
        let mut users = FxHashMap::<DeclarationId, (&Declaration, FixedBitSet)>::default();
        for composed in &job.composed {
            for declaration in composed.texts.iter().flat_map(|text| declarations(text)) {
                let fresh = || (declaration, FixedBitSet::new());
                users.entry(declaration.id).or_insert_with(fresh).1.grow_and_insert(composed.index);
            }
        }
        let mut declarations = FxHashMap::<_, Vec<_>>::default();
        for (declaration, users) in users.into_values() {
            let mut starts =
                Vec::from_iter(declaration.tree.tokens.iter().map(|token| token.span.start));
            starts.sort_unstable();
            declarations.entry(declaration.file()).or_default().push((starts, users));
        }
        let plan = job.plan;
        Self {
            shader: matches!(plan.subject, Subject::Shader(_)).then(|| plan.name.value.clone()),
            switches: plan.switches.switches.clone(),
            keys: plan.keys.clone(),
            is_sample: plan.is_on_demand(),
            declarations,
        }
    }

    /// `None` if some of the variant cannot be composed.
    fn of_pick(project: &Project, pick: &Pick, progress: &Progress) -> Option<Self> {
        let (index, switches, key) = pick.find(project).ok()?;
        let plan = Plan::empty(project, index).ok()?.of_keys(vec![switches.set.variant_key(key)]);
        let job = plan.compose_with(plan.composers(project), progress);
        let is_whole = |text: &Arc<ComposedShader>| {
            text.faults.is_empty() && text.decls.iter().all(|decl| decl.is_whole)
        };
        job.composed[0].texts.iter().all(is_whole).then(|| Self::new(&job))
    }

    /// Where the tokens of a file start that any text has.
    pub fn tokens(&self, file: FileId) -> impl Iterator<Item = u32> {
        self.declarations.get(&file).into_iter().flatten().flat_map(|(starts, _)| starts).copied()
    }

    /// The indices of the variants that have a token which starts in `range`.
    pub fn users(&self, file: FileId, range: std::ops::Range<u32>) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.keys.len());
        for (starts, users) in self.declarations.get(&file).into_iter().flatten() {
            let next = starts.get(starts.partition_point(|&start| start < range.start));
            if next.is_some_and(|start| range.contains(start)) {
                all.extend(users.ones().filter(|&index| index < self.keys.len()));
            }
        }
        all
    }
}
