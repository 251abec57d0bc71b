//! The words of modules and manifests, each with what it means.

use super::file::File;
use super::infer::Inference;
use super::lookup::Site;
use super::manifest::{Entry, Mention};
use super::regions::{Region, import_segments};
use super::snapshot::Snapshot;
use super::symbol::Symbol;
use crate::analysis::text::words;
use crate::input::manifest::RootSpec;
use drift_compose::base::{FileId, Span};
use drift_compose::syntax::words::is_keyword;
use drift_compose::syntax::{NodeKind, Referent, TokenKind, substitution};

/// One word that names something.
pub(crate) struct Occurrence {
    pub span: Span,
    /// What it means under one key or another. An alias comes with what it stands for.
    pub symbols: Vec<Symbol>,
    pub is_declaration: bool,
    /// Whether it follows a `.` after something whose type is unknown.
    pub is_untyped: bool,
}

impl Occurrence {
    fn new(span: Span, symbols: Vec<Symbol>) -> Self {
        Self { span, symbols, is_declaration: false, is_untyped: false }
    }
}

impl Snapshot {
    /// The word at `offset`, or that ends there.
    pub fn occurrence_at(&self, id: FileId, offset: usize) -> Option<Occurrence> {
        let found = match self.file(id) {
            Some(file) => {
                let first = file.tokens.partition_point(|token| (token.span.end as usize) < offset);
                let near = (first..file.tokens.len()).take(2);
                Vec::from_iter(near.flat_map(|at| self.in_token(file, at, &mut self.inference())))
            }
            None => {
                let entries = self
                    .manifests()
                    .filter(|(other, _)| *other == id)
                    .flat_map(|(_, m)| &m.entries);
                let near =
                    entries.filter(|entry| (entry.range.start..=entry.range.end).contains(&offset));
                near.map(|entry| self.in_manifest(id, entry)).collect()
            }
        };
        found.into_iter().rfind(|it| (it.span.start..=it.span.end).contains(&(offset as u32)))
    }

    /// The words that hold `part`, in the file `only` or in all.
    pub fn occurrences(&self, part: &str, only: Option<FileId>) -> Vec<Occurrence> {
        let (mut found, mut inference) = (Vec::new(), self.inference());
        let files = match only {
            Some(id) => Vec::from_iter(self.file(id)),
            None => self.files_where(|text| text.contains(part)).collect(),
        };
        // A feature is also the start of the flags of its values.
        let holds = |word: &str| {
            word.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('_'))
        };
        for file in files {
            for (at, token) in file.tokens.iter().enumerate() {
                if token.str().contains(part) && words(token.str()).any(|(_, word)| holds(word)) {
                    found.extend(self.in_token(file, at, &mut inference));
                }
            }
        }
        for (id, manifest) in self.manifests().filter(|(id, _)| only.is_none_or(|only| only == *id))
        {
            let entries = manifest.entries.iter().filter(|entry| entry.text.contains(part));
            found.extend(entries.map(|entry| self.in_manifest(id, entry)));
        }
        found
    }

    /// The words in a stretch of a module.
    pub fn occurrences_in<'a>(&'a self, file: &'a File, span: Span) -> Vec<Occurrence> {
        let (indices, mut inference) = (
            file.tokens_before(span.start as usize)..file.tokens_before(span.end as usize),
            self.inference(),
        );
        indices.flat_map(|at| self.in_token(file, at, &mut inference)).collect()
    }

    /// The words in a file's token at `index`. Only a substitution can have several.
    fn in_token<'a>(
        &'a self,
        file: &'a File,
        index: usize,
        inference: &mut Inference<'a>,
    ) -> Vec<Occurrence> {
        let (token, region) = (&file.tokens[index], file.region_of(index));
        let (text, span) = (token.str(), token.span);
        if token.kind == TokenKind::Substitution {
            let is_directive =
                file.regions.binary_search_by_key(&(index + 1), |(_, range)| range.start).is_ok();
            let names = text
                .match_indices('#')
                .filter(|_| !is_directive)
                .filter_map(|(at, _)| substitution(&text[at..]));
            return Vec::from_iter(names.map(|(name, _)| {
                let start = span.start as usize + (name.as_ptr().addr() - text.as_ptr().addr());
                Occurrence::new(
                    Span::new(file.id, start..start + name.len()),
                    vec![self.in_condition(name, [])],
                )
            }));
        }
        let is_name = token.is_word() && !is_keyword(text) || token.kind == TokenKind::Quoted;
        Vec::from_iter(match region {
            Some((Region::Import, range)) if file.tokens[range.start].is("<") => {
                let import = file.imports.iter().find(|import| import.span.contains(span));
                import.map(|i| {
                    Occurrence::new(
                        i.span,
                        self.modules_at(file, &i.path).map(|m| Symbol::Module(m.id)).collect(),
                    )
                })
            }
            _ if !is_name => None,
            Some((Region::Condition, _)) if matches!(text, "ifdef" | "ifndef" | "defined") => None,
            Some((Region::Condition, _)) => {
                let others = [index.wrapping_sub(2), index + 2]
                    .map(|at| file.tokens.get(at).map_or("", |t| t.str()));
                Some(Occurrence::new(span, vec![self.in_condition(text, others)]))
            }
            Some((Region::Define, _)) => Some(Occurrence {
                is_declaration: true,
                ..Occurrence::new(span, vec![Symbol::Switch(text.into())])
            }),
            Some((Region::OwnPath, _)) => {
                Some(Occurrence::new(span, vec![Symbol::Module(file.id)]))
            }
            Some((Region::Import, range)) => {
                let (segments, _) = import_segments(&file.tokens[range.clone()]);
                segments.iter().find(|segment| segment.token.span == span).map(|segment| {
                    let is_alias =
                        segment.is_alias && segment.path.rsplit("::").next() != Some(text);
                    let mut symbols =
                        Vec::from_iter(is_alias.then(|| Symbol::Alias(file.id, text.into())));
                    if !segment.is_inner {
                        symbols.extend(self.items_at(file, &segment.path));
                    }
                    symbols
                        .extend(self.modules_at(file, &segment.path).map(|m| Symbol::Module(m.id)));
                    Occurrence { is_declaration: is_alias, ..Occurrence::new(span, symbols) }
                })
            }
            None => {
                let mut whole = Occurrence::new(span, Vec::new());
                Site::all(file, span.start as usize)
                    .for_each(|site| self.in_code(site, &mut whole, inference));
                Some(whole)
            }
        })
    }

    /// Adds to `found` what its word means in the view of `site`.
    fn in_code<'a>(
        &'a self,
        site: Site<'a>,
        found: &mut Occurrence,
        inference: &mut Inference<'a>,
    ) {
        let Site { file, view, token: at } = site;
        let (tree, word) = (&view.tree, file.text(found.span));
        let token = &tree.tokens[at];
        let nodes = Vec::from_iter(view.nodes_around(at));
        let declares =
            nodes.last().is_some_and(|node| node.kind == NodeKind::DeclaredName) && token.is(word);
        found.is_declaration |= declares;
        let symbols = match view.referents[at] {
            Referent::Local if declares => vec![Symbol::Local(token.span)],
            Referent::Item if declares => vec![Symbol::Item(file.id, word.into())],
            Referent::Nothing if declares => {
                let owner = tree.declared_name(nodes[0]).map(|name| tree.text(name));
                Vec::from_iter(
                    owner.map(|owner| Symbol::Member(file.id, owner.into(), word.into())),
                )
            }
            Referent::Nothing if at > 0 && tree.text(at - 1) == "." => {
                let bases = inference.of_base(Site { token: at - 1, ..site });
                found.is_untyped |= bases.is_empty();
                inference.members(&bases, word)
            }
            Referent::Nothing => Vec::new(),
            _ => {
                let before = file.tokens_before(token.span.start as usize)
                    ..file.tokens_before(found.span.end as usize);
                let path = String::from_iter(file.tokens[before].iter().map(|token| token.str()));
                let mut symbols = match found.span.end < token.span.end {
                    false => self.meanings(site, &path),
                    true => {
                        let paths = file.full_paths(&path, site.branch());
                        paths
                            .iter()
                            .flat_map(|path| self.modules_at(file, path))
                            .map(|m| Symbol::Module(m.id))
                            .collect()
                    }
                };
                let is_renamed = |import: &drift_compose::front::WrittenImport| {
                    import.path.rsplit("::").next() != Some(word)
                };
                let is_always_local = || site.locals(word).1;
                if path == word
                    && file.imports_of(word, site.branch()).any(is_renamed)
                    && !is_always_local()
                {
                    symbols.insert(0, Symbol::Alias(file.id, word.into()));
                }
                symbols
            }
        };
        for symbol in symbols {
            if !found.symbols.contains(&symbol) {
                found.symbols.push(symbol);
            }
        }
    }

    fn in_manifest(&self, id: FileId, entry: &Entry) -> Occurrence {
        let (modules, manifest) = (self.project.modules(), &self.project.manifest);
        let (mut span, text) = (Span::new(id, entry.range.clone()), entry.text.as_str());
        let shaders = manifest.shaders.iter().chain(&manifest.library_shaders);
        let shader = shaders.filter(|shader| shader.name.span.file == id && !entry.is_in_group);
        let roots = shader
            .filter(|shader| entry.owner.as_deref() == Some(&shader.name.value))
            .flat_map(|s| s.roots());
        let symbols = match entry.mention {
            Mention::Feature | Mention::Define => vec![Symbol::Switch(text.into())],
            Mention::Shader | Mention::Group => Vec::new(),
            Mention::Switch if self.switch_named(text).is_some() => {
                vec![self.in_condition(text, [])]
            }
            Mention::Switch => {
                let before = words(&self.source(id).text[..entry.range.start]).last();
                let value = self.in_condition(text, before.map(|(_, word)| word));
                Vec::from_iter(Some(value).filter(|value| matches!(value, Symbol::Value(..))))
            }
            Mention::Module => {
                let files = roots.filter(|root| {
                    root.span.contains(span) && matches!(root.value, RootSpec::File(_))
                });
                let files = files.filter_map(|root| self.project.root(root).ok());
                files.chain(modules.named(text).iter().copied()).map(Symbol::Module).collect()
            }
            Mention::Item => {
                let (module, name) = text.rsplit_once("::").unwrap_or_default();
                span.start = span.end - name.len() as u32;
                modules.named(module).iter().map(|&file| Symbol::Item(file, name.into())).collect()
            }
            Mention::Binding => {
                let group = entry.owner.iter().filter(|name| {
                    entry.is_in_group && manifest.groups.contains_key(name.as_str())
                });
                let own = group
                    .flat_map(|name| manifest.lineage(name))
                    .flat_map(|(_, group)| modules.named(&group.module.value));
                let files = self.closure(
                    roots.filter_map(|root| self.project.root(root).ok()).chain(own.copied()),
                );
                let items = files.into_iter().filter(|&file| modules.get(file).declares(text));
                let is_variable = |item: &Symbol| {
                    self.forms(item).iter().any(|form| form.node.kind == NodeKind::Variable)
                };
                items.map(|file| Symbol::Item(file, text.into())).filter(is_variable).collect()
            }
        };
        Occurrence {
            is_declaration: matches!(entry.mention, Mention::Feature | Mention::Define),
            ..Occurrence::new(span, symbols)
        }
    }
}
