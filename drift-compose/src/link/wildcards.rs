//! The names that `#import module::*` and `#import <file>` bring.

use super::configured::ConfiguredModule;
use super::resolve::ItemIndex;
use crate::base::{FileId, NameMap, Span};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Arc;

/// An item and its file, or the two imports that each bring one of the same name.
pub(super) type Found = Result<(FileId, ItemIndex), [Span; 2]>;

/// Files, each with an import that leads to it.
type Seen = IndexMap<FileId, Span, FxBuildHasher>;

/// The names of some files, none of which hides another's.
pub(super) struct Namespace {
    pub modules: Vec<Arc<ConfiguredModule>>,
    names: NameMap<(Found, Span)>,
}

impl Namespace {
    pub fn find(&self, name: &str) -> Option<Found> {
        self.names.get(name).map(|(found, _)| *found)
    }
}

/// The wildcards among the modules of one variant.
#[derive(Default)]
pub(super) struct Wildcards {
    modules: FxHashMap<FileId, Arc<ConfiguredModule>>,
    /// For each file, those that include its text.
    includers: FxHashMap<FileId, Vec<(FileId, Span)>>,
    /// By the files that they start from. Files that one other includes share its namespace.
    namespaces: FxHashMap<Vec<FileId>, Arc<Namespace>>,
    scopes: FxHashMap<FileId, [Arc<Namespace>; 2]>,
}

impl Wildcards {
    pub fn add(&mut self, module: &Arc<ConfiguredModule>) {
        self.modules.insert(module.file, module.clone());
        for wildcard in module.wildcards.iter().filter(|wildcard| wildcard.is_text) {
            self.includers.entry(wildcard.file).or_default().push((module.file, wildcard.span));
        }
    }

    /// All that `file` sees without naming it: what its own wildcards bring, and then what the
    /// files that include its text see. The files of a namespace that is new add to `newly_seen`.
    pub fn scope(&mut self, file: FileId, newly_seen: &mut Vec<FileId>) -> [Arc<Namespace>; 2] {
        if let Some(scope) = self.scopes.get(&file) {
            return scope.clone();
        }
        let includers_of = |file| self.includers.get(&file).cloned().unwrap_or_default();
        let starts =
            [Seen::from_iter(self.brought_by(file)), closure(includers_of(file), includers_of)];
        let scope = starts.map(|start| self.namespace(start, newly_seen));
        self.scopes.entry(file).or_insert(scope).clone()
    }

    fn brought_by(&self, file: FileId) -> Vec<(FileId, Span)> {
        let wildcards = self.modules.get(&file).into_iter().flat_map(|module| &module.wildcards);
        wildcards.map(|wildcard| (wildcard.file, wildcard.span)).collect()
    }

    /// The names of the files in `start`, and of all that their wildcards lead to.
    fn namespace(&mut self, start: Seen, newly_seen: &mut Vec<FileId>) -> Arc<Namespace> {
        let key = Vec::from_iter(start.keys().copied());
        if let Some(known) = self.namespaces.get(&key) {
            return known.clone();
        }
        let mut namespace = Namespace { modules: Vec::new(), names: NameMap::default() };
        for (file, span) in closure(start, |file| self.brought_by(file)) {
            let Some(module) = self.modules.get(&file) else { continue };
            newly_seen.push(file);
            namespace.modules.push(module.clone());
            for (name, &item) in &module.by_name {
                let entry = namespace.names.entry(name.clone());
                entry
                    .and_modify(|(found, first)| *found = Err([*first, span]))
                    .or_insert((Ok((file, item)), span));
            }
        }
        self.namespaces.entry(key).or_insert(Arc::new(namespace)).clone()
    }
}

/// `start`, and all that `next` leads to from there.
fn closure(
    start: impl IntoIterator<Item = (FileId, Span)>,
    next: impl Fn(FileId) -> Vec<(FileId, Span)>,
) -> Seen {
    let (mut seen, mut done) = (Seen::from_iter(start), 0);
    while let Some((&file, _)) = seen.get_index(done) {
        for (file, span) in next(file) {
            seen.entry(file).or_insert(span);
        }
        done += 1;
    }
    seen
}
