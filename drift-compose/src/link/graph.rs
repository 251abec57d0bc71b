//! The modules that one variant imports, and how they import each other.

use super::configured::{ConfiguredModule, Item};
use super::linked::Edge;
use super::miss::Miss;
use super::resolve::{Dependency, ItemIndex, Link, follow};
use super::store::Store;
use super::wildcards::{Namespace, Wildcards};
use crate::base::{Fault, FaultKind, FileId, Name, Span, limits};
use crate::front::{Choice, Defines};
use crate::syntax::words::is_predeclared;
use drift_types::table::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::ops::{Index, IndexMut};
use std::sync::Arc;

/// Modules that all import each other have countless cycles.
const MOST_CYCLES: usize = 64;

/// An index into the modules of a [`ModuleGraph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ModuleIndex(usize);

impl ModuleIndex {
    pub const ROOT: Self = Self(0);
}

/// An item of one of a graph's modules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ItemRef {
    pub module: ModuleIndex,
    pub item: ItemIndex,
}

/// A module on a path of imports, and how it names the next.
type Step = (ModuleIndex, Dependency);

pub(super) struct Loaded {
    pub module: Arc<ConfiguredModule>,
    importer: Option<ModuleIndex>,
    /// How many items the modules before it have.
    items_before: usize,
    /// Whether the variant needs anything of it. Only then can it fail the build.
    pub is_reached: bool,
}

pub(super) struct ModuleGraph<'a> {
    pub store: &'a Store,
    choice: Choice,
    modules: Vec<Loaded>,
    by_file: FxHashMap<FileId, ModuleIndex>,
    /// The modules, each after those that it imports.
    pub import_order: Vec<ModuleIndex>,
    cycles: Vec<Vec<Step>>,
    has_wildcards: bool,
    wildcards: Wildcards,
    /// How many of the modules `wildcards` has been given.
    known_to_wildcards: usize,
}

impl Index<ModuleIndex> for ModuleGraph<'_> {
    type Output = Loaded;

    fn index(&self, index: ModuleIndex) -> &Loaded {
        &self.modules[index.0]
    }
}

impl IndexMut<ModuleIndex> for ModuleGraph<'_> {
    fn index_mut(&mut self, index: ModuleIndex) -> &mut Loaded {
        &mut self.modules[index.0]
    }
}

impl<'a> ModuleGraph<'a> {
    /// Loads `root` and all that live code names. Imports that go too deep are a fault.
    pub fn new(
        store: &'a Store,
        choice: Choice,
        root: Arc<ConfiguredModule>,
    ) -> (Self, Option<Fault>) {
        let (modules, by_file, import_order, cycles, has_wildcards, wildcards, known_to_wildcards) =
            Default::default();
        let mut graph = Self {
            store,
            choice,
            modules,
            by_file,
            import_order,
            cycles,
            has_wildcards,
            wildcards,
            known_to_wildcards,
        };
        let fault = graph.load(root.clone(), &root.defines, &mut Vec::new()).err();
        graph[ModuleIndex::ROOT].is_reached = true;
        if graph.has_wildcards {
            graph.wildcard_scope(ModuleIndex::ROOT);
        }
        (graph, fault)
    }

    /// `path` holds the module's importers.
    fn load(
        &mut self,
        module: Arc<ConfiguredModule>,
        defines: &Defines,
        path: &mut Vec<Step>,
    ) -> Result<(), Fault> {
        let index = ModuleIndex(self.modules.len());
        self.by_file.insert(module.file, index);
        self.modules.push(Loaded {
            module: module.clone(),
            importer: path.last().map(|&(importer, _)| importer),
            items_before: self.item_count(),
            is_reached: false,
        });
        let included = module.wildcards.iter().filter(|wildcard| wildcard.is_text);
        let included = FxHashSet::from_iter(included.map(|wildcard| wildcard.file));
        self.has_wildcards |= !module.wildcards.is_empty();
        for &dependency @ Dependency { file, span, .. } in &module.dependencies {
            path.push((index, dependency));
            match self.by_file.get(&file) {
                Some(known) => {
                    let start = path.iter().position(|(open, _)| open == known);
                    let is_used =
                        |start: &usize| path[*start..].iter().all(|(_, step)| step.is_used);
                    let start = start.filter(|_| self.cycles.len() < MOST_CYCLES).filter(is_used);
                    self.cycles.extend(start.map(|start| path[start..].to_vec()));
                }
                None if path.len() >= limits::IMPORT_DEPTH => {
                    let what = "this chain of imports is too deep";
                    return Err(Fault::past_limit(span, what, limits::IMPORT_DEPTH));
                }
                None => {
                    let in_root = module.is_in_root && included.contains(&file);
                    self.load(
                        self.store.module(file, in_root, self.choice, defines),
                        defines,
                        path,
                    )?;
                }
            }
            path.pop();
        }
        self.import_order.push(index);
        Ok(())
    }

    /// How many items the modules have together.
    pub fn item_count(&self) -> usize {
        self.modules.last().map_or(0, |last| last.items_before + last.module.items.len())
    }

    /// A number below [`Self::item_count`] that only this item has.
    pub fn number(&self, item: ItemRef) -> usize {
        self[item.module].items_before + item.item.0
    }

    pub fn item(&self, item: ItemRef) -> &Item {
        self[item.module].module.item(item.item)
    }

    /// The items of one module.
    pub fn items(&self, module: ModuleIndex) -> impl Iterator<Item = (ItemRef, &Item)> {
        self[module].module.indexed_items().map(move |(item, it)| (ItemRef { module, item }, it))
    }

    /// The modules that the variant needs anything of.
    pub fn reached(&self) -> impl Iterator<Item = ModuleIndex> {
        (0..self.modules.len()).map(ModuleIndex).filter(|&module| self[module].is_reached)
    }

    /// Makes the modules that are reached just those in `reached`.
    pub fn set_reached(&mut self, reached: &[ModuleIndex]) {
        self.modules.iter_mut().for_each(|loaded| loaded.is_reached = false);
        reached.iter().for_each(|&module| self[module].is_reached = true);
    }

    /// The bits of every feature that any of the modules mentions.
    pub fn features_read(&self) -> Key {
        self.modules.iter().fold(0, |all, loaded| all | self.store.mask_of(loaded.module.file))
    }

    /// The files through which `file` came to be loaded, from the root to `file` itself.
    pub fn import_chain(&self, file: FileId) -> Option<Vec<FileId>> {
        let last = self.by_file.get(&file).copied()?;
        let chain = std::iter::successors(Some(last), |&module| self[module].importer);
        let mut chain: Vec<_> = chain.map(|module| self[module].module.file).collect();
        chain.reverse();
        Some(chain)
    }

    /// The item that `name` means in the module `from`, where it has `link`. Replacements play no
    /// part in this.
    pub fn locate(&mut self, from: ModuleIndex, name: &Name, link: &Link) -> Result<ItemRef, Edge> {
        let is_unbound = || {
            matches!(link, Link::Builtin)
                || matches!(link, Link::Miss(why) if **why == Miss::Unknown)
        };
        if self.has_wildcards
            && is_unbound()
            && let Some(found) = self.through_wildcards(from, name)
        {
            return found;
        }
        match link {
            Link::Builtin => Err(Edge::Builtin),
            &Link::Own(item) => Ok(ItemRef { module: from, item }),
            Link::Miss(why) if **why == Miss::Unknown && self[from].module.may_have_lost(name) => {
                Err(Edge::miss(Miss::Explained))
            }
            Link::Miss(why) => Err(Edge::Miss(why.clone())),
            &Link::Imported { file, ref item, import } => {
                // A module is missing only below one that was past the limit on depth.
                let module = self.by_file.get(&file).ok_or_else(|| Edge::miss(Miss::TooDeep))?;
                self.imported_item(*module, item, import)
            }
        }
    }

    /// The namespaces that `module` sees. Their modules are all reached, since any may hide a name.
    fn wildcard_scope(&mut self, module: ModuleIndex) -> [Arc<Namespace>; 2] {
        for loaded in &self.modules[self.known_to_wildcards..] {
            self.wildcards.add(&loaded.module);
        }
        self.known_to_wildcards = self.modules.len();
        let mut newly_seen = Vec::new();
        let scope = self.wildcards.scope(self[module].module.file, &mut newly_seen);
        for file in newly_seen {
            let seen = self.by_file[&file];
            self[seen].is_reached = true;
        }
        scope
    }

    /// What a wildcard brings to `from` as `name`, if one does.
    fn through_wildcards(
        &mut self,
        from: ModuleIndex,
        name: &Name,
    ) -> Option<Result<ItemRef, Edge>> {
        let scope = self.wildcard_scope(from);
        let mut modules = scope.iter().flat_map(|namespace| &namespace.modules);
        match scope.iter().find_map(|namespace| namespace.find(name)) {
            Some(Ok((file, item))) => Some(Ok(ItemRef { module: self.by_file[&file], item })),
            Some(Err(imports)) => Some(Err(Edge::miss(Miss::Ambiguous(imports)))),
            None if is_predeclared(name) => None,
            None => modules
                .any(|module| module.may_have_lost(name))
                .then(|| Err(Edge::miss(Miss::Explained))),
        }
    }

    /// The item that a module declares as `name`. A WESL module passes on what it imports too.
    /// `import` is the line that asks for it, if one does.
    fn imported_item(
        &mut self,
        mut module: ModuleIndex,
        name: &Name,
        mut import: Option<Span>,
    ) -> Result<ItemRef, Edge> {
        let (root, mut name, mut passed) = (&self.store.root, Cow::Borrowed(name), Vec::new());
        loop {
            self[module].is_reached = true;
            let configured = &self[module].module;
            if let Some(&item) = configured.by_name.get(&*name) {
                return Ok(ItemRef { module, item });
            }
            let file = configured.file;
            let onward = configured.imports.iter().find(|import| import.name == *name);
            let onward = onward.filter(|onward| {
                root.modules().get(file).is_wesl()
                    && onward.path.contains("::")
                    && !passed.contains(&onward.span)
            });
            let Some(onward) = onward else {
                let is_explained = configured.may_have_lost(&name);
                let miss = Miss::NoItem { file, item: name.into_owned(), import };
                return Err(Edge::miss(if is_explained { Miss::Explained } else { miss }));
            };
            let span = onward.span;
            passed.push(span);
            match follow(root, file, &name, &onward.path, Some(onward)) {
                Link::Imported { file, item, .. } if passed.len() < limits::IMPORT_DEPTH => {
                    module = self.load_late(module, file, span)?;
                    (name, import) = (Cow::Owned(item), Some(span));
                }
                Link::Imported { .. } => return Err(Edge::miss(Miss::TooDeep)),
                Link::Miss(miss) => return Err(Edge::Miss(miss)),
                _ => {
                    return Err(Edge::miss(Miss::NoItem { file, item: name.into_owned(), import }));
                }
            }
        }
    }

    /// Loads a module that no live code names, for `importer`, which asks for it at `span`.
    pub fn load_late(
        &mut self,
        importer: ModuleIndex,
        file: FileId,
        span: Span,
    ) -> Result<ModuleIndex, Edge> {
        let importer = (importer, Dependency { file, span, is_used: false });
        if !self.by_file.contains_key(&file) {
            let root = self[ModuleIndex::ROOT].module.clone();
            let module = self.store.module(file, false, self.choice, &root.defines);
            self.load(module, &root.defines, &mut vec![importer])
                .map_err(|_| Edge::miss(Miss::TooDeep))?;
        }
        Ok(self.by_file[&file])
    }

    /// A fault for each tangle of cycles. Cycles that share a module are one tangle.
    pub fn cycle_faults(&self) -> Vec<Fault> {
        let (mut faults, mut tangled) = (Vec::new(), FxHashSet::default());
        for cycle in &self.cycles {
            let is_known = cycle.iter().any(|(module, _)| tangled.contains(module));
            let fault = if is_known { None } else { self.cycle_fault(cycle) };
            if is_known || fault.is_some() {
                tangled.extend(cycle.iter().map(|&(module, _)| module));
            }
            faults.extend(fault);
        }
        faults
    }

    fn cycle_fault(&self, cycle: &[Step]) -> Option<Fault> {
        let root = &self.store.root;
        let modules = || cycle.iter().map(|&(module, _)| &self[module]);
        // WESL allows cycles. And the function that supplies a stand-in's bits may share a module
        // with code that reads them.
        if modules().any(|loaded| Some(loaded.module.file) == root.generated)
            || modules().any(|loaded| root.modules().get(loaded.module.file).is_wesl())
            || !modules().any(|loaded| loaded.is_reached)
        {
            return None;
        }
        let round = modules().chain(modules().next());
        let names = Vec::from_iter(round.map(|m| root.modules().get(m.module.file).name.clone()));
        let mut fault = Fault::at(cycle.last()?.1.span, FaultKind::ImportCycle(names.clone()));
        for ((_, step), pair) in cycle.iter().zip(names.windows(2)) {
            fault = fault.label(step.span, format!("`{}` imports `{}`", pair[0], pair[1]));
        }
        Some(fault)
    }
}
