//! Says which module and item each name in a file points to.

use super::miss::Miss;
use super::root::Root;
use crate::base::{Fault, FileId, Name, NameMap, Span};
use crate::front::{Brings, CONSTANTS, GENERATED_MODULE, Import};
use crate::syntax::words::is_predeclared;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use std::sync::Arc;

/// An index into a configured module's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct ItemIndex(pub usize);

/// What a name points to, as far as its own file can tell.
#[derive(Clone)]
pub(super) enum Link {
    /// A name that WGSL itself declares.
    Builtin,
    Own(ItemIndex),
    /// Whether that file has the item depends on the variant. `import` is the line that names
    /// the item, if one does.
    Imported {
        file: FileId,
        item: Name,
        import: Option<Span>,
    },
    Miss(Arc<Miss>),
}

/// A file that a module needs loaded.
#[derive(Clone, Copy)]
pub(super) struct Dependency {
    pub file: FileId,
    /// A place that names it.
    pub span: Span,
    /// Whether live code names an item of it. Only such imports can form a cycle.
    pub is_used: bool,
}

/// An import of every name of a file.
#[derive(Clone, Copy)]
pub(super) struct Wildcard {
    pub file: FileId,
    pub span: Span,
    /// Whether that file sees its importer's names too.
    pub is_text: bool,
}

/// The first segment of a path, and the rest with its leading `::`. The first may be a quoted file
/// name, which may itself hold `::`.
fn split_head(path: &str) -> (&str, &str) {
    let quoted = path.strip_prefix('"').and_then(|rest| rest.find('"')).map(|end| end + 2);
    path.split_at(quoted.or_else(|| path.find("::")).unwrap_or(path.len()))
}

/// The link of `name`, which in the file `from` stands for the whole `path` of an item.
pub(super) fn follow(
    root: &Root,
    from: FileId,
    name: &str,
    path: &str,
    import: Option<&Import>,
) -> Link {
    let modules = root.modules();
    let from = modules.get(from);
    let (module, item) = path.rsplit_once("::").unwrap_or_default();
    let item_import = import.filter(|import| import.name == name);
    let generated = root.generated.filter(|_| module == GENERATED_MODULE);
    let found = generated.or(match modules.meant_by(from, module) {
        [file] => Some(*file),
        _ => None,
    });
    // Importing the module `fx::step` does not hide WGSL's own `step`.
    if item_import.is_some()
        && is_predeclared(name)
        && !modules.meant_by(from, path).is_empty()
        && found.is_none_or(|file| !modules.get(file).may_supply(item))
    {
        return Link::Builtin;
    }
    let (item, import) = (Name::from(item), import.map(|import| import.span));
    // The manifest's values are already in place, and a module of that name may supply others.
    let is_constant = from.is_wesl()
        && module == CONSTANTS
        && found.is_none_or(|file| !modules.get(file).declares(&item));
    match found {
        _ if is_constant => Link::Miss(Arc::new(Miss::NoConstant { name: item, import })),
        Some(file) => Link::Imported { file, item, import: item_import.and(import) },
        None => Link::Miss(Arc::new(Miss::NoModule { module: module.into(), item, import })),
    }
}

/// Resolves the names of one file under one key.
pub(super) struct Resolver<'a> {
    root: &'a Root,
    file: FileId,
    own: &'a NameMap<ItemIndex>,
    imports: &'a [Import],
    /// The distinct imports of each name.
    by_name: NameMap<Vec<&'a Import>>,
    /// The links of the names that are not the file's own.
    outer: NameMap<Link>,
    dependencies: IndexMap<FileId, Dependency, FxBuildHasher>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        root: &'a Root,
        file: FileId,
        own: &'a NameMap<ItemIndex>,
        imports: &'a [Import],
    ) -> Self {
        let mut by_name = NameMap::<Vec<&Import>>::default();
        for import in imports {
            let same_name = by_name.entry(import.name.clone()).or_default();
            if same_name.iter().all(|earlier| earlier.path != import.path) {
                same_name.push(import);
            }
        }
        let (outer, dependencies) = Default::default();
        Self { root, file, own, imports, by_name, outer, dependencies }
    }

    /// The link of a name or a path that is written at `at`.
    pub fn link(&mut self, name: &Name, at: Span) -> Link {
        if let Some(&index) = self.own.get(name) {
            return Link::Own(index);
        }
        if let Some(link) = self.outer.get(name) {
            return link.clone();
        }
        let (link, at) = self.outer_link(name, at);
        if let Link::Imported { file, .. } = link {
            self.depend(file, at, true);
        }
        self.outer.insert(name.clone(), link.clone());
        link
    }

    /// The link of a name that the file does not declare, and the place that names its module.
    fn outer_link(&self, name: &str, at: Span) -> (Link, Span) {
        let (head, tail) = split_head(name);
        let link = match self.by_name.get(head).map(Vec::as_slice) {
            Some([first, second, ..]) => {
                Link::Miss(Arc::new(Miss::Ambiguous([first.span, second.span])))
            }
            // An import of one word is a module, which no bare name can mean.
            Some(&[import]) if !tail.is_empty() || self.may_be_item(import) => {
                let path = format!("{}{tail}", import.path);
                return (follow(self.root, self.file, name, &path, Some(import)), import.span);
            }
            _ if !tail.is_empty() => follow(self.root, self.file, name, name, None),
            _ if is_predeclared(name) => Link::Builtin,
            _ => Link::Miss(Arc::new(Miss::Unknown)),
        };
        (link, at)
    }

    /// An included module may declare a name that is also its own.
    fn may_be_item(&self, import: &Import) -> bool {
        let modules = self.root.modules();
        let own = modules.get(self.file);
        !split_head(&import.path).1.is_empty()
            && (!own.place.imports_include || modules.meant_by(own, &import.path).is_empty())
    }

    /// Notes a name that folding may have taken away. Its module then still brings its replacements,
    /// and in the same order, so that they are the same in a variant and in its stand-in.
    pub fn mention(&mut self, name: &str, at: Span) {
        if !self.own.contains_key(name)
            && let (Link::Imported { file, .. }, at) = self.outer_link(name, at)
        {
            self.depend(file, at, false);
        }
    }

    fn depend(&mut self, file: FileId, span: Span, is_used: bool) {
        if file != self.file {
            let dependency =
                self.dependencies.entry(file).or_insert(Dependency { file, span, is_used });
            if is_used && !dependency.is_used {
                *dependency = Dependency { file, span, is_used };
            }
        }
    }

    /// The modules whose every name is imported. One that cannot be found adds to `faults`.
    pub fn wildcards(&mut self, faults: &mut Vec<Fault>) -> Vec<Wildcard> {
        let modules = self.root.modules();
        let (own, mut wildcards) = (modules.get(self.file), Vec::new());
        for Import { name, path, span, brings } in self.imports {
            let is_bare_module =
                || path.ends_with(name.as_str()) && !modules.meant_by(own, path).is_empty();
            let is_text = match brings {
                Brings::Name if own.place.imports_include && !own.is_wesl() && is_bare_module() => {
                    true
                }
                Brings::Name => continue,
                Brings::Everything => false,
                Brings::Text => true,
            };
            match modules.find(Some(own), path, None, *span) {
                Ok(file) => wildcards.push(Wildcard { file, span: *span, is_text }),
                Err(fault) => faults.push(fault),
            }
        }
        wildcards.iter().for_each(|wildcard| self.depend(wildcard.file, wildcard.span, false));
        wildcards
    }

    /// The files that the module needs. A live import brings its replacements, used or not.
    pub fn into_dependencies(mut self) -> Vec<Dependency> {
        let modules = self.root.modules();
        let own = modules.get(self.file);
        for import in self.imports.iter().filter(|_| modules.has_replacements) {
            let holder = import.path.rsplit_once("::").filter(|(module, item)| {
                modules.meant_by(own, module).iter().any(|&file| modules.get(file).may_supply(item))
            });
            for path in holder.map(|(module, _)| module).into_iter().chain([import.path.as_str()]) {
                if let &[file] = modules.meant_by(own, path) {
                    self.depend(file, import.span, false);
                }
            }
        }
        self.dependencies.into_values().collect()
    }
}
