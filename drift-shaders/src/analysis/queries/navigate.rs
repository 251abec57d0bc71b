//! Definitions and references.

use super::cursor::Cursor;
use crate::analysis::index::{Occurrence, Snapshot, Symbol};
use crate::analysis::text::{Location, words};
use drift_compose::base::{Name, Span};
use std::collections::BTreeSet;

impl Snapshot {
    /// Where the shaders or the manifests declare a symbol. `from` is where it is used.
    pub(super) fn declarations(&self, symbol: &Symbol, from: Span) -> Vec<Span> {
        match symbol {
            Symbol::Module(id) => vec![Span::new(*id, 0..0)],
            Symbol::Switch(name) | Symbol::Value(name, _) => {
                let shaders = self.file(from.file).map(|file| self.shaders_with(file.id));
                let shaders = Vec::from_iter(
                    shaders
                        .into_iter()
                        .flatten()
                        .map(|index| &self.project.manifest.shaders[index].name.value),
                );
                let entries = self
                    .manifests()
                    .flat_map(|(id, manifest)| manifest.switches().map(move |entry| (id, entry)));
                let mut entries = Vec::from_iter(entries.filter(|(_, entry)| entry.text == *name));
                // Shaders that cannot import the file may have another feature of this name.
                let bears = |owner: &Option<Name>| {
                    owner.as_ref().is_none_or(|owner| shaders.iter().any(|name| owner == *name))
                };
                if entries.iter().any(|(_, entry)| bears(&entry.owner)) && !shaders.is_empty() {
                    entries.retain(|(_, entry)| bears(&entry.owner));
                }
                let definers =
                    self.file(from.file).into_iter().flat_map(|file| self.definers(file));
                let defines =
                    definers.filter_map(|id| self.file(id)).flat_map(|file| file.defines());
                let defines = defines.filter(|token| token.text == *name).map(|token| token.span);
                defines
                    .chain(self.defines_from_rust().filter(|&span| self.text(span) == name))
                    .chain(
                        entries.into_iter().map(|(id, entry)| Span::new(id, entry.range.clone())),
                    )
                    .collect()
            }
            _ => self.forms(symbol).into_iter().map(|form| form.name().span).collect(),
        }
    }

    /// The words called `name` that mean one of `symbols`, or anything else that one of those words
    /// may mean under other features. Such symbols can only be renamed together.
    pub(super) fn entangled(&self, name: &str, mut symbols: Vec<Symbol>) -> Vec<Occurrence> {
        // An alias comes with what it stands for, which keeps its own name.
        let has_name = |symbol: &Symbol| match symbol {
            Symbol::Item(_, own) | Symbol::Alias(_, own) | Symbol::Switch(own) => own == name,
            Symbol::Module(_) | Symbol::Value(..) => false,
            _ => true,
        };
        symbols.retain(has_name);
        let mut others = self.occurrences(name, None);
        for other in &mut others {
            // The flag of a value starts with its feature's name.
            if let [Symbol::Value(feature, value)] = &other.symbols[..]
                && feature == name
                && self.text(other.span) != value
            {
                other.span.end = other.span.start + name.len() as u32;
                other.symbols = vec![Symbol::Switch(name.into())];
            }
            other.symbols.retain(has_name);
        }
        others.retain(|other| self.text(other.span) == name);
        let mut found = Vec::new();
        loop {
            let known = found.len();
            found.extend(
                others.extract_if(.., |other| other.symbols.iter().any(|it| symbols.contains(it))),
            );
            if found.len() == known {
                return found;
            }
            for symbol in found[known..].iter().flat_map(|it: &Occurrence| &it.symbols) {
                if !symbols.contains(symbol) {
                    symbols.push(symbol.clone());
                }
            }
        }
    }

    /// The words that may mean what `origin` does, under any name.
    fn references(&self, origin: &Occurrence) -> Vec<Occurrence> {
        let word = self.text(origin.span);
        if origin.symbols.iter().all(|symbol| matches!(symbol, Symbol::Local(_))) {
            return self.entangled(word, origin.symbols.clone());
        }
        let mut names = BTreeSet::from([word]);
        for symbol in &origin.symbols {
            names.extend(match symbol {
                Symbol::Item(_, name) | Symbol::Value(name, _) | Symbol::Switch(name) => {
                    Some(name.as_str())
                }
                Symbol::Module(id) => {
                    words(&self.project.modules().get(*id).name).last().map(|(_, last)| last)
                }
                _ => None,
            });
        }
        let files =
            Vec::from_iter(self.files_where(|text| names.iter().any(|name| text.contains(name))));
        let imports = files.iter().flat_map(|file| &file.imports);
        let aliases = imports.filter(|import| {
            import.path.rsplit("::").next().is_some_and(|last| names.contains(last))
        });
        names.extend(Vec::from_iter(
            aliases.map(|import| import.name.as_str()).filter(|name| !name.is_empty()),
        ));
        let is_meant = |symbol: &Symbol| {
            origin.symbols.contains(symbol)
                || matches!(symbol, Symbol::Value(feature, _) if origin.symbols.contains(&Symbol::Switch(feature.clone())))
        };
        let all = names.into_iter().flat_map(|name| self.occurrences(name, None));
        all.filter(|other| other.symbols.iter().any(is_meant)).collect()
    }
}

impl<'a> Cursor<'a> {
    /// Each declaration of the name here. Those of a record are in its Rust, if that can be found.
    pub fn definitions(&self) -> Vec<Location> {
        let (snapshot, mut found) = (self.snapshot, Vec::new());
        let Some(origin) = self.occurrence() else { return found };
        for symbol in &origin.symbols {
            let mut forms = snapshot.forms(symbol);
            if let Some(file) = self.file().filter(|_| !origin.is_declaration) {
                let from = file.branching.at(origin.span.start as usize);
                forms.retain(|form| {
                    form.file.id != file.id || !file.branching.exclude(form.branch(), from)
                });
            }
            let places = match forms.is_empty() {
                true => {
                    Vec::from_iter(snapshot.declarations(symbol, origin.span).into_iter().map(
                        |at| snapshot.rust_of_define(at).unwrap_or_else(|| snapshot.locate(at)),
                    ))
                }
                false => Vec::from_iter(forms.into_iter().map(|form| {
                    snapshot.rust_of(form).unwrap_or_else(|| snapshot.locate(form.name().span))
                })),
            };
            for place in places {
                if place.path.is_absolute() && !found.contains(&place) {
                    found.push(place);
                }
            }
        }
        found
    }

    /// The name here, and the same thing in each other project that has it.
    pub(super) fn in_each_project(&self) -> Vec<(&'a Snapshot, Occurrence)> {
        let Some(origin) = self.occurrence() else { return Vec::new() };
        let own = self.snapshot;
        let declared = match origin.symbols.first() {
            Some(alias @ Symbol::Alias(file, name)) => {
                let words = own.occurrences(name, Some(*file)).into_iter();
                let given = words.filter(|it| it.is_declaration && it.symbols.contains(alias));
                Vec::from_iter(given.map(|it| it.span))
            }
            _ => origin.symbols.iter().flat_map(|it| own.declarations(it, origin.span)).collect(),
        };
        let places = Vec::from_iter(
            declared.into_iter().filter(|span| span.start < span.end).chain([origin.span]),
        );
        let others =
            self.all.iter().filter(|other| !std::ptr::eq(**other, own)).filter_map(|&other| {
                let same = |span: &Span| {
                    other.occurrence_at(other.id(own.path(span.file))?, span.start as usize)
                };
                Some((other, places.iter().find_map(same)?))
            });
        [(own, origin)].into_iter().chain(others).collect()
    }

    /// Each place that names what is named here, in every project and every branch.
    pub fn references(&self, with_declarations: bool) -> Vec<Location> {
        let mut found = BTreeSet::new();
        for (snapshot, origin) in self.in_each_project() {
            let all = snapshot
                .references(&origin)
                .into_iter()
                .filter(|it| with_declarations || !it.is_declaration);
            found.extend(all.map(|it| snapshot.locate(it.span)));
        }
        found.into_iter().filter(|place| place.path.is_absolute()).collect()
    }
}
