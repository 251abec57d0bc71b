//! Says what a name or a path may mean, under any key.

use super::branching::BranchId;
use super::file::File;
use super::snapshot::Snapshot;
use super::symbol::{Form, Symbol};
use super::view::{View, locals_at};
use drift_compose::base::{FileId, Name};
use drift_compose::front::{CONSTANTS, WrittenImport};
use drift_compose::syntax::NodeKind;
use drift_compose::syntax::words::is_predeclared;
use drift_types::table::Values;

/// A token of code, from which names are looked up.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub file: &'a File,
    pub view: &'a View,
    pub token: usize,
}

impl<'a> Site<'a> {
    /// The character at `offset`, in each view that has it.
    pub fn all(file: &'a File, offset: usize) -> impl Iterator<Item = Self> {
        file.views
            .iter()
            .filter_map(move |view| Some(Self { file, view, token: view.token_at(offset)? }))
    }

    /// The last token that is written before `offset`, in a view that has it.
    pub fn before(file: &'a File, offset: usize) -> Option<Self> {
        let sites = file.views.iter().rev().filter_map(|view| {
            let tokens = &view.tree.tokens;
            let earlier =
                &tokens[..tokens.partition_point(|token| token.span.end as usize <= offset)];
            Some(Self {
                file,
                view,
                token: earlier.iter().rposition(|token| token.span.start < token.span.end)?,
            })
        });
        sites.max_by_key(|site| site.view.tree.tokens[site.token].span.end)
    }

    pub fn branch(self) -> BranchId {
        self.file.branching.at(self.view.tree.tokens[self.token].span.start as usize)
    }

    /// The locals that `name` may mean here, and whether it means one under every key.
    pub fn locals(self, name: &str) -> (Vec<Form<'a>>, bool) {
        let (Self { file, view, token }, from) = (self, self.branch());
        let (mut found, mut branches) = (Vec::new(), Vec::new());
        for form in locals_at(view, token).into_iter().map(|node| Form { file, view, node }) {
            if form.name().is(name) && !file.branching.exclude(form.branch(), from) {
                found.insert(0, form);
                branches.push(form.branch());
                if file.branching.cover(&branches, from) {
                    return (found, true);
                }
            }
        }
        (found, false)
    }
}

impl File {
    /// The imports that bind `name` and can be live beside code in `from`. Those that bring every
    /// name of a module bind the empty name.
    pub fn imports_of(&self, name: &str, from: BranchId) -> impl Iterator<Item = &WrittenImport> {
        let named = self.imports.iter().filter(move |import| import.name == name);
        named.filter(move |import| !self.branching.exclude(import.branch, from))
    }

    /// The paths in full that `written` may stand for, in code in `from`.
    pub fn full_paths(&self, written: &str, from: BranchId) -> Vec<Name> {
        let (head, tail) = written.split_at(written.find("::").unwrap_or(written.len()));
        let imports = Vec::from_iter(self.imports_of(head, from));
        let mut paths =
            Vec::from_iter(imports.iter().map(|i| Name::from(format!("{}{tail}", i.path))));
        if !self.branching.cover(&Vec::from_iter(imports.iter().map(|i| i.branch)), from) {
            paths.push(written.into());
        }
        paths
    }
}

impl Snapshot {
    /// What a name or a path in code may mean.
    pub fn meanings(&self, site: Site<'_>, written: &str) -> Vec<Symbol> {
        let (locals, is_certain) = site.locals(written);
        let mut symbols = Vec::from_iter(locals.iter().map(|form| Symbol::Local(form.name().span)));
        if !is_certain {
            symbols.extend(self.outer_meanings(site.file, written, site.branch()));
        }
        if symbols.is_empty() && is_predeclared(written) {
            symbols.push(Symbol::Builtin(written.into()));
        }
        symbols
    }

    /// The same for code in the branch `from` that sees no locals, less what WGSL itself declares.
    pub fn outer_meanings(&self, file: &File, written: &str, from: BranchId) -> Vec<Symbol> {
        let own = file.items(written).map(|(view, node)| Form { file, view, node }.branch());
        let own = Vec::from_iter(own.filter(|&branch| !file.branching.exclude(branch, from)));
        let mut symbols = Vec::new();
        // The name of an `override fn` is the path of what it replaces.
        if !own.is_empty() && !written.contains("::") {
            symbols.push(Symbol::Item(file.id, written.into()));
            if file.branching.cover(&own, from) {
                return symbols;
            }
        }
        for path in file.full_paths(written, from) {
            symbols.extend(self.items_at(file, &path));
        }
        if symbols.is_empty() {
            let declaring = self
                .wildcard_files(file)
                .into_iter()
                .filter(|other| other.items(written).count() > 0);
            symbols.extend(declaring.map(|other| Symbol::Item(other.id, written.into())));
        }
        symbols
    }

    /// The modules that a full path means in `from`.
    pub fn modules_at(&self, from: &File, path: &str) -> impl Iterator<Item = &File> + use<'_> {
        let ids = self.project.modules().meant_by(&from.module, path);
        ids.iter().filter_map(|&id| self.file(id))
    }

    /// The items, or the feature, that a full path means in `from`, after any aliases on the way.
    pub fn items_at(&self, from: &File, path: &str) -> Vec<Symbol> {
        let (mut symbols, mut asked, mut done) = (Vec::new(), vec![(from, Name::from(path))], 0);
        while let Some((from, path)) = asked.get(done).cloned() {
            done += 1;
            let Some((module, item)) = path.rsplit_once("::") else { continue };
            if from.module.is_wesl()
                && module == CONSTANTS
                && !self.switches_named(from, item).is_empty()
            {
                symbols.extend(self.switches_named(from, item));
                continue;
            }
            for file in self.modules_at(from, module) {
                symbols.extend(file.items(item).next().map(|_| Symbol::Item(file.id, item.into())));
                // A WESL module passes on what it imports.
                for import in file.imports_of(item, None).filter(|_| file.module.is_wesl()) {
                    if import.path.rsplit("::").next() != Some(item) {
                        symbols.push(Symbol::Alias(file.id, item.into()));
                    }
                    if !asked
                        .iter()
                        .any(|(other, path)| other.id == file.id && *path == import.path)
                    {
                        asked.push((file, import.path.clone()));
                    }
                }
            }
        }
        symbols
    }

    /// The files whose every name `file` sees: those that its wildcards lead to, and those that
    /// include its text with all that theirs lead to.
    pub fn wildcard_files<'a>(&'a self, file: &'a File) -> Vec<&'a File> {
        let brought = |from: &'a File, wants_text: bool| {
            let is_bare = move |i: &WrittenImport| {
                from.module.place.imports_include && i.path.ends_with(i.name.as_str())
            };
            let all = from
                .imports
                .iter()
                .filter(move |i| i.is_text || is_bare(i) || i.name.is_empty() && !wants_text);
            all.flat_map(move |import| self.modules_at(from, &import.path))
        };
        if file.module.is_wesl() {
            return Vec::new();
        }
        let has_bare = self.project.manifest.trees.iter().any(|tree| tree.imports_include);
        let includers =
            Vec::from_iter(self.files_where(|text| has_bare || text.contains("import <")));
        let grow = |files: &mut Vec<&'a File>, next: &dyn Fn(&'a File) -> Vec<&'a File>| {
            let mut done = 0;
            while let Some(&from) = files.get(done) {
                done += 1;
                for other in next(from) {
                    if files.iter().all(|known| known.id != other.id) {
                        files.push(other);
                    }
                }
            }
        };
        let mut files = vec![file];
        grow(&mut files, &|inner| {
            let includes =
                |outer: &&'a File| brought(outer, true).any(|other| other.id == inner.id);
            includers.iter().copied().filter(includes).collect()
        });
        grow(&mut files, &|from| brought(from, false).collect());
        files.split_off(1)
    }

    /// The feature, the flag of a feature's value or the define that is called `name`, if any is.
    pub fn switch_named(&self, name: &str) -> Option<Symbol> {
        if self.project.manifest.defines.contains_key(name)
            || self
                .manifests()
                .any(|(_, manifest)| manifest.switches().any(|entry| entry.text == name))
        {
            return Some(Symbol::Switch(name.into()));
        }
        let feature = &self.features().find(|spec| spec.answers_to(name))?.feature.name;
        Some(Symbol::Value(feature.into(), name.get(feature.len() + 1..)?.into()))
    }

    /// The same, or a name that a `#define` gives.
    fn switches_named(&self, from: &File, name: &str) -> Vec<Symbol> {
        let is_defined = || {
            self.definers(from)
                .any(|id| self.project.modules().get(id).document.defines.contains_key(name))
        };
        Vec::from_iter(
            self.switch_named(name).or_else(|| is_defined().then(|| Symbol::Switch(name.into()))),
        )
    }

    /// The files whose `#define`s may hold in `file`: itself, and the roots of shaders.
    pub fn definers(&self, file: &File) -> impl Iterator<Item = FileId> + use<'_> {
        let (id, shaders) = (file.id, 0..self.project.manifest.shaders.len());
        let has_any = |module: &drift_compose::front::Module| !module.document.defines.is_empty();
        let shaders = if self.project.modules().iter().any(has_any) { shaders } else { 0..0 };
        let shaders =
            shaders.filter(move |&index| self.shaders_with(id).any(|other| other == index));
        [id].into_iter()
            .chain(shaders.flat_map(|index| self.roots(index)).filter(move |&root| root != id))
    }

    /// Every feature of the manifest and of its libraries. One may come several times.
    pub fn features(&self) -> impl Iterator<Item = &crate::input::manifest::FeatureSpec> {
        let manifest = &self.project.manifest;
        let shaders = manifest.shaders.iter().chain(&manifest.library_shaders);
        shaders.flat_map(|shader| &shader.features).chain(manifest.shared_features.values())
    }

    /// What a word of a condition means, where it may be compared with one of `others`.
    pub fn in_condition<'a>(
        &self,
        word: &str,
        others: impl IntoIterator<Item = &'a str>,
    ) -> Symbol {
        let has_word = |other: &&str| {
            let mut features =
                self.features().map(|spec| &spec.feature).filter(|f| f.name == *other);
            features.any(
                |f| matches!(&f.values, Values::Named(words) if words.iter().any(|w| w == word)),
            )
        };
        let value = others
            .into_iter()
            .find(has_word)
            .map(|feature| Symbol::Value(feature.into(), word.into()));
        value.or_else(|| self.switch_named(word)).unwrap_or_else(|| Symbol::Switch(word.into()))
    }

    /// The declarations of an item, a member or a local.
    pub fn forms(&self, symbol: &Symbol) -> Vec<Form<'_>> {
        let items = |id: FileId, name: &str| {
            let file = self.file(id);
            Vec::from_iter(file.into_iter().flat_map(|file| {
                file.items(name).map(move |(view, node)| Form { file, view, node })
            }))
        };
        match symbol {
            Symbol::Item(id, name) => items(*id, name),
            Symbol::Member(id, owner, name) => {
                let structs =
                    items(*id, owner).into_iter().filter(|form| form.node.kind == NodeKind::Struct);
                structs.flat_map(Form::fields).filter(|field| field.name().is(name)).collect()
            }
            Symbol::Local(span) => {
                let site = self
                    .file(span.file)
                    .and_then(|file| Site::all(file, span.start as usize).next());
                Vec::from_iter(site.and_then(|Site { file, view, token }| {
                    let nodes = view
                        .nodes_around(token)
                        .filter(|node| view.tree.declared_name(node) == Some(token));
                    Some(Form { file, view, node: nodes.last()? })
                }))
            }
            _ => Vec::new(),
        }
    }
}
