//! Says what each name in a form points to. naga_oil answers for the names that leave the file.

use super::miss::Miss;
use super::oil::{self, Question};
use super::{Composer, Parsed};
use crate::diagnostic::{FileId, Span};
use crate::syntax::{DeclarationKind, GENERATED_MODULE, Import};
use indexmap::IndexMap;
use std::sync::Arc;
use ustr::{Ustr, UstrMap};

#[derive(Clone)]
pub(super) enum Link {
    /// A name that WGSL itself declares.
    Builtin,
    /// An index into the same form's items.
    Own(usize),
    /// Whether that file has the item depends on the variant. `import` is the line that names
    /// the item, if one does.
    Imported {
        file: FileId,
        item: Ustr,
        import: Option<Span>,
    },
    Miss(Arc<Miss>),
}

pub(super) struct Linker<'a> {
    composer: &'a Composer<'a>,
    file: FileId,
    own: &'a UstrMap<usize>,
    imports: &'a [Import],
    /// The distinct imports of each name.
    by_name: UstrMap<Vec<&'a Import>>,
    /// The links of the names that are not the form's own.
    outer: UstrMap<Link>,
    dependencies: IndexMap<FileId, Span>,
}

impl<'a> Linker<'a> {
    pub fn new(
        composer: &'a Composer<'a>,
        file: FileId,
        own: &'a UstrMap<usize>,
        imports: &'a [Import],
    ) -> Self {
        let mut by_name = UstrMap::<Vec<&Import>>::default();
        for import in imports {
            let same_name = by_name.entry(import.name).or_default();
            if same_name.iter().all(|earlier| earlier.path != import.path) {
                same_name.push(import);
            }
        }
        let (outer, dependencies) = Default::default();
        Self { composer, file, own, imports, by_name, outer, dependencies }
    }

    /// For each declaration, the links of its uses, and of what it replaces.
    pub fn link(&mut self, declarations: &[Arc<Parsed>]) -> Vec<(Vec<Link>, Option<Link>)> {
        let replaced = |parsed: &Parsed| {
            (parsed.kind == DeclarationKind::Replacement).then_some(parsed.name.text)
        };
        let mut asked = Vec::new();
        for parsed in declarations {
            let uses = parsed.uses.iter().enumerate().map(|(index, name)| (*name, Some(index)));
            for (name, index) in replaced(parsed).map(|name| (name, None)).into_iter().chain(uses) {
                if self.own.contains_key(&name) || self.outer.contains_key(&name) {
                    continue;
                }
                let link = self.link_or_ask(name).unwrap_or_else(|import| {
                    let used_at = || index.map_or(parsed.name.span, |i| parsed.use_span(i));
                    asked.push((name, import, import.map_or_else(used_at, |import| import.span)));
                    Link::Builtin
                });
                self.outer.insert(name, link);
            }
        }

        let questions = asked
            .iter()
            .map(|&(name, import, _)| Question { import: import.map(|import| import.path), name });
        let answers = oil::resolve(&Vec::from_iter(questions), self.composer.workshop.ledgers);
        for (index, (name, import, at)) in asked.into_iter().enumerate() {
            let link = match &answers {
                Ok(answers) => self.follow(name, answers[index], import, at),
                Err(cause) => Link::Miss(Arc::new(Miss::Unlinked(cause.clone()))),
            };
            self.outer.insert(name, link);
        }

        let link = |name: Ustr| match self.own.get(&name) {
            Some(&index) => Link::Own(index),
            None => self.outer[&name].clone(),
        };
        let links = |parsed: &Parsed| parsed.uses.iter().copied().map(link).collect();
        declarations.iter().map(|parsed| (links(parsed), replaced(parsed).map(link))).collect()
    }

    /// The link of a name that needs no import, or else the import that it goes through, if any.
    fn link_or_ask(&self, name: Ustr) -> Result<Link, Option<&'a Import>> {
        let head = oil::segments(name.as_str()).next().unwrap_or_default();
        let is_path = head.len() < name.len();
        match self.by_name.get(&Ustr::from(head)).map(Vec::as_slice) {
            Some([first, second, ..]) => {
                Ok(Link::Miss(Arc::new(Miss::Ambiguous([first.span, second.span]))))
            }
            // An import of one word is a module, which no bare name can mean.
            Some([import]) if is_path || oil::segments(&import.path).count() > 1 => {
                Err(Some(import))
            }
            _ if is_path => Err(None),
            _ if self.composer.workshop.is_predeclared(name) => Ok(Link::Builtin),
            _ => Ok(Link::Miss(Arc::new(Miss::Unknown))),
        }
    }

    fn follow(
        &mut self,
        name: Ustr,
        (module, item): (Ustr, Ustr),
        import: Option<&Import>,
        at: Span,
    ) -> Link {
        let workshop = self.composer.workshop;
        let modules = &workshop.project.modules;
        let item_import = import.filter(|import| import.name == name);
        let generated = self.composer.generated.filter(|_| module == GENERATED_MODULE);
        let found = generated.or(match modules.named(module) {
            [file] => Some(*file),
            _ => None,
        });
        // Importing the module `fx::step` does not hide WGSL's own `step`.
        if let Some(import) = item_import
            && !modules.named(import.path).is_empty()
            && found.is_none_or(|file| !modules.get(file).declared().contains(&item))
            && workshop.is_predeclared(name)
        {
            return Link::Builtin;
        }
        let Some(file) = found else {
            let import = import.map(|import| import.span);
            return Link::Miss(Arc::new(Miss::NoModule { module, item, import }));
        };
        if file != self.file {
            self.dependencies.entry(file).or_insert(at);
        }
        Link::Imported { file, item, import: item_import.map(|import| import.span) }
    }

    /// A module that replaces a function is imported for that alone, so it needs no other use.
    pub fn into_dependencies(mut self) -> Vec<(FileId, Span)> {
        let modules = &self.composer.workshop.project.modules;
        for import in self.imports {
            if let &[file] = modules.named(import.path)
                && file != self.file
                && modules.get(file).has_replacements
            {
                self.dependencies.entry(file).or_insert(import.span);
            }
        }
        self.dependencies.into_iter().collect()
    }
}
