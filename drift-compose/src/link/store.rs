//! Makes each module, declaration and text of one root once, however many variants have it.

use super::composed::{ComposedShader, Directives, Selection};
use super::configured::{ConfiguredModule, Item};
use super::linked::{Edge, LinkedDecl};
use super::names::OutputNames;
use super::root::Root;
use crate::base::{ComposedId, DeclarationId, Digest, Fault, FileId, Memo, SelectionId, digest};
use crate::front::{Choice, Declaration, Defines};
use drift_types::table::Key;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A large file that tests every feature is configured anew for each variant, and none of those is
/// used twice. So configured modules are forgotten whenever they hold this many items.
const MOST_KEPT_ITEMS: usize = 100_000;

pub(super) struct Store {
    pub root: Root,
    /// Whether the root is WGSL as it stands.
    pub root_is_plain: bool,
    names: OutputNames,
    masks: Memo<FileId, Key>,
    modules: Memo<(FileId, bool, Choice, Defines), Arc<ConfiguredModule>>,
    kept_items: AtomicUsize,
    linked: Memo<Digest, Arc<LinkedDecl>>,
    directives: Memo<Vec<DeclarationId>, Arc<Directives>>,
    selections: Memo<Digest, Arc<Selection>>,
    composed: Memo<Digest, Arc<ComposedShader>>,
}

impl Store {
    pub fn new(root: Root) -> Self {
        let (masks, modules, kept_items, linked, directives, selections, composed) =
            Default::default();
        let root_is_plain = root.modules().get(root.file).document.is_plain_wgsl();
        let names = OutputNames::new(&root);
        Self {
            root,
            root_is_plain,
            names,
            masks,
            modules,
            kept_items,
            linked,
            directives,
            selections,
            composed,
        }
    }

    /// The bits of the features that `file` mentions in any branch.
    pub fn mask_of(&self, file: FileId) -> Key {
        let mentions = || &self.root.modules().get(file).document.mentions;
        self.masks.get_or(file, || self.root.switches.mask(mentions()))
    }

    /// `in_root` says whether the file is the root, or its text is included there.
    pub fn module(
        &self,
        file: FileId,
        in_root: bool,
        choice: Choice,
        root_defines: &Defines,
    ) -> Arc<ConfiguredModule> {
        let mentions = &self.root.modules().get(file).document.mentions;
        let mentioned = root_defines.iter().filter(|(name, _)| mentions.contains(*name));
        let defines =
            || mentioned.clone().map(|(name, value)| (name.clone(), value.clone())).collect();
        let choice = choice.seen_through(self.mask_of(file));
        self.modules.get_or((file, in_root, choice, defines()), || {
            let module = ConfiguredModule::new(&self.root, file, in_root, choice, defines());
            let weight = module.items.len() + module.defines.len();
            if self.kept_items.fetch_add(weight, Ordering::Relaxed) > MOST_KEPT_ITEMS {
                self.kept_items.store(0, Ordering::Relaxed);
                self.modules.clear();
            }
            Arc::new(module)
        })
    }

    /// The one linked declaration for an item whose names mean `edges`.
    pub fn linked(
        &self,
        module: &ConfiguredModule,
        item: &Item,
        edges: Vec<Edge>,
        replaces: Option<Arc<LinkedDecl>>,
    ) -> Arc<LinkedDecl> {
        let key = digest(&(item.declaration.id, item.is_torn, &edges, &replaces));
        self.linked.get_or(key, || {
            Arc::new(LinkedDecl::new((&self.root, &self.names), (module, item), edges, replaces))
        })
    }

    pub fn selection(
        &self,
        directives: Vec<Arc<Declaration>>,
        roots: Vec<Arc<LinkedDecl>>,
    ) -> Arc<Selection> {
        let ids = Vec::from_iter(directives.iter().map(|line| line.id));
        self.selections.get_or(digest(&(&ids, &roots)), || {
            let directives = self.directives.get_or(ids, || Arc::new(Directives::new(directives)));
            Arc::new(Selection { id: SelectionId::new(&self.root.session.ids), directives, roots })
        })
    }

    pub fn composed(
        &self,
        emitted: Arc<Selection>,
        checked: Arc<Selection>,
        faults: Vec<Fault>,
        warnings: Vec<&Fault>,
    ) -> Arc<ComposedShader> {
        self.composed.get_or(digest(&(emitted.id, checked.id, &faults, &warnings)), || {
            let id = ComposedId::new(&self.root.session.ids);
            Arc::new(ComposedShader::new(
                id,
                emitted,
                checked,
                faults,
                warnings.into_iter().cloned().collect(),
            ))
        })
    }

    /// A text with nothing in it but why it could not be composed.
    pub fn failed(&self, faults: Vec<Fault>) -> Arc<ComposedShader> {
        let nothing = self.selection(Vec::new(), Vec::new());
        self.composed(nothing.clone(), nothing, faults, Vec::new())
    }
}
