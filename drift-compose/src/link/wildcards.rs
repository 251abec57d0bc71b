//! The names that `#import module::*` and `#import <file>` bring.

use super::configured::ConfiguredModule;
use super::resolve::ItemIndex;
use crate::base::{FileId, NameMap, Span};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// An item and its file, or the two imports that each bring one of the same name.
pub(super) type Found = Result<(FileId, ItemIndex), [Span; 2]>;

/// Files, each with an import that leads to it.
type Seen = IndexMap<FileId, Span, FxBuildHasher>;

/// All that one module sees without naming it. What its own wildcards bring comes first, and then
/// what the files that include its text see.
pub(super) struct WildcardScope {
    files: Vec<FileId>,
    names: NameMap<Found>,
}

impl WildcardScope {
    /// The scope of `file`, which is one of `modules`.
    pub fn new(file: FileId, modules: &[&ConfiguredModule]) -> Self {
        let by_file = FxHashMap::from_iter(modules.iter().map(|&module| (module.file, module)));
        let brought_by = |file: FileId| {
            let wildcards = by_file.get(&file).into_iter().flat_map(|module| &module.wildcards);
            Vec::from_iter(wildcards.map(|wildcard| (wildcard.file, wildcard.span)))
        };
        let includers_of = |file: FileId| {
            let including = modules.iter().filter_map(|module| {
                let import = module.wildcards.iter().find(|w| w.is_text && w.file == file)?;
                Some((module.file, import.span))
            });
            Vec::from_iter(including)
        };
        let own = closure(brought_by(file), brought_by);
        let inherited = closure(closure(includers_of(file), includers_of), brought_by);

        let (mut files, mut names) = (Vec::new(), NameMap::<Found>::default());
        for tier in [inherited, own] {
            let mut found = NameMap::<(Found, Span)>::default();
            for (module, span) in tier.iter().filter_map(|(f, &span)| Some((by_file.get(f)?, span)))
            {
                files.push(module.file);
                for (name, &item) in &module.by_name {
                    let entry = found.entry(name.clone());
                    entry
                        .and_modify(|(found, first)| *found = Err([*first, span]))
                        .or_insert((Ok((module.file, item)), span));
                }
            }
            names.extend(found.into_iter().map(|(name, (found, _))| (name, found)));
        }
        Self { files, names }
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.files.iter().copied()
    }

    pub fn find(&self, name: &str) -> Option<Found> {
        self.names.get(name).copied()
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
