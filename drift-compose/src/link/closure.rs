//! The modules that a file can come to need, under any key.

use super::modules::Modules;
use crate::base::{FileId, Name};
use crate::front::{Branches, Module, Switches};
use crate::syntax::{TokenKind, group};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

impl Module {
    /// The paths that its imports and its code name under any key, in full. Each is of a module or
    /// of an item.
    pub fn written_paths(&self) -> BTreeSet<Name> {
        let branches = Branches::new(&self.document);
        let mut paths = BTreeSet::from_iter(branches.imports.iter().map(|i| i.path.clone()));
        for token in branches.runs.iter().flat_map(|(run, _)| group(run)) {
            let split = token.str().split_once("::").filter(|_| token.kind != TokenKind::Punct);
            let Some((head, tail)) = split else { continue };
            let bound = Vec::from_iter(branches.imports.iter().filter(|i| i.name == head));
            paths.extend(bound.iter().map(|import| Name::from(format!("{}::{tail}", import.path))));
            if bound.iter().all(|import| import.branch.is_some()) {
                paths.insert(token.text.clone());
            }
        }
        paths
    }
}

impl Modules {
    /// The files that `path`, or any start of it, means where `from` writes it.
    pub fn along<'a>(
        &'a self,
        from: &'a Module,
        path: &'a str,
    ) -> impl Iterator<Item = &'a [FileId]> {
        let starts = std::iter::successors(Some(path), |path| Some(path.rsplit_once("::")?.0));
        starts.map(|start| self.meant_by(from, start))
    }

    /// `roots`, and every file that one of those may import under some key.
    pub fn closure(&self, roots: impl IntoIterator<Item = FileId>) -> BTreeSet<FileId> {
        let (mut open, mut found) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(file) = open.pop() {
            if !found.insert(file) {
                continue;
            }
            let module = self.get(file);
            if Branches::new(&module.document).has_computed_paths {
                let named = self.iter().filter(|other| !self.named(&other.name).is_empty());
                open.extend(named.map(|other| other.place.file));
            }
            for path in module.written_paths() {
                open.extend(self.along(module, &path).flatten());
            }
        }
        found
    }

    /// As [`Self::closure`], with the files that hold the types and functions which `switches` have
    /// as values.
    pub fn closure_under(
        &self,
        switches: &Switches,
        roots: impl IntoIterator<Item = FileId>,
    ) -> BTreeSet<FileId> {
        let mut found = self.closure(roots);
        loop {
            let meant = found.iter().map(|&file| self.get(file)).flat_map(|module| {
                let mentions = module.document.mentions.iter();
                let paths = mentions.flat_map(|name| switches.paths_meant_by(name));
                paths.flat_map(|path| self.along(module, path).flatten())
            });
            let new = Vec::from_iter(meant.copied().filter(|file| !found.contains(file)));
            if new.is_empty() {
                return found;
            }
            found.extend(self.closure(new));
        }
    }

    /// The files that must be beside those of a `closure` for its texts to be the same as they are
    /// among all of these: output names and the order of replacements depend on them.
    pub fn bearing_on(&self, closure: &BTreeSet<FileId>) -> BTreeSet<FileId> {
        let names = FxHashSet::from_iter(closure.iter().map(|&file| &self.get(file).name));
        let bearing = self.iter().filter(|module| {
            module.has_replacements || !module.overrides.is_empty() || names.contains(&module.name)
        });
        let namesakes = names.iter().flat_map(|name| self.named(name)).copied();
        bearing.map(|module| module.place.file).chain(namesakes).collect()
    }
}
