//! Says which module and item each name in a file points to.

use super::miss::Miss;
use super::root::Root;
use crate::base::{FileId, Name, NameMap, Span};
use crate::front::{CONSTANTS, GENERATED_MODULE, Import};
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
        && found.is_none_or(|file| !modules.get(file).declares(item))
    {
        return Link::Builtin;
    }
    let (item, import) = (item.into(), import.map(|import| import.span));
    match found {
        Some(file) => Link::Imported { file, item, import: item_import.and(import) },
        None if from.is_wesl() && module == CONSTANTS => {
            Link::Miss(Arc::new(Miss::NoConstant { name: item, import }))
        }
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
    dependencies: IndexMap<FileId, Span, FxBuildHasher>,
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
        let link = self.outer_link(name, at);
        self.outer.insert(name.clone(), link.clone());
        link
    }

    fn outer_link(&mut self, name: &str, at: Span) -> Link {
        let (head, tail) = split_head(name);
        match self.by_name.get(head).map(Vec::as_slice) {
            Some([first, second, ..]) => {
                Link::Miss(Arc::new(Miss::Ambiguous([first.span, second.span])))
            }
            // An import of one word is a module, which no bare name can mean.
            Some(&[import]) if !tail.is_empty() || !split_head(&import.path).1.is_empty() => {
                let link = follow(
                    self.root,
                    self.file,
                    name,
                    &format!("{}{tail}", import.path),
                    Some(import),
                );
                self.depend(link, import.span)
            }
            _ if !tail.is_empty() => {
                self.depend(follow(self.root, self.file, name, name, None), at)
            }
            _ if is_predeclared(name) => Link::Builtin,
            _ => Link::Miss(Arc::new(Miss::Unknown)),
        }
    }

    fn depend(&mut self, link: Link, at: Span) -> Link {
        if let Link::Imported { file, .. } = link
            && file != self.file
        {
            self.dependencies.entry(file).or_insert(at);
        }
        link
    }

    /// The files that the linked names lead to, each with a place that does. A module that
    /// replaces a function is imported for that alone, so it needs no other use.
    pub fn into_dependencies(mut self) -> Vec<(FileId, Span)> {
        let modules = self.root.modules();
        for import in self.imports {
            if let &[file] = modules.meant_by(modules.get(self.file), &import.path)
                && file != self.file
                && modules.get(file).has_replacements
            {
                self.dependencies.entry(file).or_insert(import.span);
            }
        }
        self.dependencies.into_iter().collect()
    }
}
