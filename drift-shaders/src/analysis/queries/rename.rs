//! Renames a symbol in every module, branch and manifest, or says why that would break something.

use super::cursor::Cursor;
use crate::analysis::index::{Occurrence, Site, Snapshot, Symbol};
use crate::analysis::text::{Edit, Location};
use crate::base::Sources;
use crate::emit::clash_in_rust;
use crate::input::manifest::Caller;
use crate::input::records::Records;
use crate::input::{Inputs, Watched};
use drift_compose::base::Span;
use drift_compose::syntax::words::{is_read_by_grammar, is_reserved, is_word};
use std::collections::BTreeSet;
use std::sync::Arc;

impl Snapshot {
    fn show(&self, span: Span) -> String {
        let Location { path, start, .. } = self.locate(span);
        format!("{}:{}", path.file_name().unwrap_or_default().display(), start.line + 1)
    }

    /// The words that must change with `origin`.
    fn to_rename(&self, origin: &Occurrence) -> Result<Vec<Occurrence>, String> {
        let name = self.text(origin.span);
        match origin.symbols.first() {
            None => return Err(format!("drift finds no declaration of `{name}`")),
            Some(Symbol::Builtin(_)) => return Err(format!("`{name}` is part of WGSL")),
            Some(Symbol::Module(_)) => {
                return Err("a module is named by its file, or by `#define_import_path`".into());
            }
            Some(Symbol::Value(feature, _)) => {
                return Err(format!("`{name}` is a value of the feature `{feature}`"));
            }
            Some(Symbol::Switch(_)) if self.defines_from_rust().any(|at| self.text(at) == name) => {
                return Err(format!("a build script gives `{name}`: rename it there"));
            }
            _ => {}
        }
        let found = self.entangled(name, origin.symbols.clone());
        let is_record = |it: &&Occurrence| {
            self.file(it.span.file).is_some_and(|file| file.module.place.stated_name.is_some())
        };
        if found.iter().filter(|it| it.is_declaration).any(|it| is_record(&it)) {
            return Err(format!("`{name}` is generated from a Rust record: rename it there"));
        }
        if let Symbol::Member(owner, ..) = origin.symbols[0] {
            let others = self
                .occurrences(name, None)
                .into_iter()
                .filter(|it| it.is_untyped && it.symbols.is_empty());
            let mut others = others.filter(|it| {
                self.text(it.span) == name && self.closure([it.span.file]).contains(&owner)
            });
            if let Some(unsure) = others.next() {
                return Err(format!(
                    "drift cannot tell whose member `{name}` is at {}",
                    self.show(unsure.span)
                ));
            }
        }
        Ok(found)
    }

    /// The top-level item of a file that holds `span`.
    fn item_around(&self, span: Span) -> Option<Span> {
        let Site { view, token, .. } =
            Site::all(self.file(span.file)?, span.start as usize).next()?;
        Some(view.tree.span(view.nodes_around(token).next()?))
    }

    /// A word `name` that would hide one of `renamed` once they have that name, or be hidden by it.
    fn clash(&self, renamed: &[Occurrence], name: &str) -> Option<Span> {
        let is_qualified =
            |span: Span| self.source(span.file).text[..span.start as usize].ends_with("::");
        let is_imported = |span: Span| {
            self.file(span.file).is_some_and(|file| {
                file.region_of(file.tokens_before(span.start as usize)).is_some()
            })
        };
        let is_bare = |it: &&Occurrence| !is_qualified(it.span) || is_imported(it.span);
        let bare = Vec::from_iter(
            renamed.iter().filter(is_bare).map(|it| (it.span.file, self.item_around(it.span))),
        );
        let clashes = |other: &Occurrence| {
            let shares_item = || {
                self.item_around(other.span)
                    .is_some_and(|item| bare.contains(&(item.file, Some(item))))
            };
            let shares_file = || bare.iter().any(|(file, _)| *file == other.span.file);
            let text = &self.source(other.span.file).text;
            let (before, after) =
                (&text[..other.span.start as usize], &text[other.span.end as usize..]);
            let starts_path =
                after.starts_with("::") && !is_qualified(other.span) && !is_imported(other.span);
            let imports = |name: &str| {
                let file = self.file(other.span.file);
                file.is_some_and(|file| file.imports_of(name, None).next().is_some())
            };
            // The words of `var<storage, read>` have no symbols, but a declaration hides them too.
            let is_qualifier = other.symbols.is_empty()
                && is_read_by_grammar(name, false)
                && before.trim_end().ends_with(['<', ',']);
            let is_hidden = renamed.iter().flat_map(|it| &it.symbols).any(|ours| match ours {
                Symbol::Item(..) | Symbol::Alias(..) => {
                    (starts_path || imports(name) || is_qualifier) && shares_file()
                }
                Symbol::Local(_) => is_qualifier && shares_item(),
                // One that is imported from `constants` is a name in code, as an item is.
                Symbol::Switch(own) => {
                    let is_member = |symbol: &Symbol| matches!(symbol, Symbol::Member(..));
                    imports(own) && is_bare(&other) && !other.symbols.iter().all(is_member)
                }
                _ => false,
            });
            is_hidden
                || other.symbols.iter().any(|theirs| {
                    renamed.iter().flat_map(|it| &it.symbols).any(|ours| match (ours, theirs) {
                        (Symbol::Member(file, owner, _), Symbol::Member(same, owning, _)) => {
                            (file, owner) == (same, owning)
                        }
                        (Symbol::Switch(_), Symbol::Switch(_) | Symbol::Value(..)) => true,
                        (Symbol::Member(..) | Symbol::Switch(_), _)
                        | (_, Symbol::Member(..) | Symbol::Module(_) | Symbol::Value(..)) => false,
                        (Symbol::Local(_), _) | (_, Symbol::Local(_)) => {
                            is_bare(&other) && shares_item()
                        }
                        _ => is_bare(&other) && shares_file(),
                    })
                })
        };
        let others =
            self.occurrences(name, None).into_iter().filter(|other| self.text(other.span) == name);
        others.into_iter().find(clashes).map(|other| other.span)
    }

    /// What the build would say of the manifests, once those of `renamed` that are in them have
    /// `name`. It has rules of its own for the names of features, and gives each a name in Rust.
    fn manifest_error(&self, renamed: &[Occurrence], name: &str) -> Option<String> {
        let (mut unsaved, mut has_changed) = (self.project.sources.unsaved.clone(), false);
        for (id, _) in self.manifests() {
            let spans = renamed.iter().map(|it| it.span).filter(|span| span.file == id);
            let ranges = BTreeSet::from_iter(spans.map(|it| (it.start as usize, it.end as usize)));
            let mut text = self.source(id).text.clone();
            ranges.iter().rev().for_each(|&(start, end)| text.replace_range(start..end, name));
            has_changed |= !ranges.is_empty();
            Arc::make_mut(&mut unsaved).insert(self.path(id).to_owned(), text.into());
        }
        let read = has_changed.then(|| {
            Inputs::read_into(
                Sources::over(unsaved),
                (self.path(self.project.manifest.own().manifest), None),
                Caller::Other,
                &Records::default(),
                &mut Watched::default(),
            )
        });
        match read? {
            Ok(inputs) => clash_in_rust(&inputs.manifest),
            Err(error) => Some(error.diagnostics().first()?.message().to_owned()),
        }
    }
}

impl Cursor<'_> {
    /// The name here, if it can be renamed. `None` if no name is here.
    pub fn renamable(&self) -> Option<Result<Location, String>> {
        let origin = self.occurrence()?;
        Some(self.snapshot.to_rename(&origin).map(|_| self.snapshot.locate(origin.span)))
    }

    /// The edits that give the name here a `new` one.
    pub fn rename(&self, new: &str) -> Result<Vec<Edit>, String> {
        if !is_word(new) {
            return Err(format!("`{new}` is not a name"));
        }
        if is_reserved(new) {
            return Err(format!("the name `{new}` is reserved in WGSL"));
        }
        let mut places = BTreeSet::new();
        for (index, (snapshot, origin)) in self.in_each_project().into_iter().enumerate() {
            // Another project may lack the module that declares it.
            if index > 0 && origin.symbols.is_empty() {
                continue;
            }
            let found = snapshot.to_rename(&origin)?;
            if let Some(other) =
                snapshot.clash(&found, new).filter(|_| snapshot.text(origin.span) != new)
            {
                return Err(format!(
                    "`{new}` already means something else at {}",
                    snapshot.show(other)
                ));
            }
            for &Occurrence { span, .. } in &found {
                let path = snapshot.path(span.file);
                let is_own =
                    |project: &&Snapshot| project.id(path).is_some_and(|id| project.owns(id));
                if !self.all.iter().any(is_own) {
                    return Err(format!(
                        "it is named at {}, in a library outside the workspace",
                        snapshot.show(span)
                    ));
                }
                places.insert(snapshot.locate(span));
            }
            if let Some(error) = snapshot.manifest_error(&found, new) {
                return Err(format!("the manifest would have an error: {error}"));
            }
        }
        if places.is_empty() {
            return Err("there is no name here".into());
        }
        Ok(places.into_iter().map(|location| Edit { location, text: new.into() }).collect())
    }
}
