//! The words that may be typed at a place in a module.

use super::cursor::Cursor;
use super::suggestion::{Kind, Suggestion};
use crate::analysis::index::{
    File, Form, Region, Site, Symbol, Type, builtins, import_segments, locals_at,
};
use crate::analysis::text::word_start;
use drift_compose::front::{CONSTANTS, DIRECTIVES};
use drift_compose::syntax::words::predeclared;
use drift_compose::syntax::{NodeKind, Token, TokenKind};
use drift_types::table::Values;
use rustc_hash::FxHashSet;

const KEYWORDS: &str = "alias break case const const_assert continue continuing default diagnostic \
    discard else enable false fn for if let loop override requires return struct switch true var while";
const ATTRIBUTES: &str = "align binding blend_src builtin compute diagnostic early_depth_test fragment \
    group id interpolate invariant location must_use size vertex workgroup_size";
const BUILTIN_VALUES: &str = "clip_distances frag_depth front_facing global_invocation_id \
    instance_index local_invocation_id local_invocation_index num_subgroups num_workgroups position \
    primitive_index sample_index sample_mask subgroup_id subgroup_invocation_id subgroup_size \
    vertex_index view_index workgroup_id";
const INTERPOLATIONS: &str = "perspective linear flat center centroid sample first either";

impl Cursor<'_> {
    /// What may complete the word that ends here, the nearest in scope first. It is for the editor
    /// to match them with what has been typed.
    pub fn completions(&self) -> Vec<Suggestion> {
        let mut found = match self.file() {
            Some(file) => self.in_module(file),
            None => self.in_manifest(),
        };
        let mut seen = FxHashSet::default();
        found.retain(|suggestion| seen.insert(suggestion.label.clone()));
        found
    }

    fn in_module(&self, file: &File) -> Vec<Suggestion> {
        let start = word_start(self.text(), self.offset);
        let count = file.tokens_before(start);
        let before = &file.tokens[..count];
        let is_inside_token =
            file.tokens.get(count).is_some_and(|next| (next.span.start as usize) < start);
        let gap = &self.text()[before.last().map_or(0, |last| last.span.end as usize)..start];
        let line = gap.rsplit('\n').next().unwrap_or_default();
        if line.contains("//") || gap.matches("/*").count() > gap.matches("*/").count() {
            return Vec::new();
        }
        match self.text()[..start].rsplit('\n').next().unwrap_or_default() {
            line if line.trim_start() == "#" => {
                let directives =
                    DIRECTIVES.iter().map(|word| Suggestion::word(word, Kind::Keyword));
                return directives.chain(self.switches()).collect();
            }
            line if line.ends_with("#{") || line.ends_with('#') => return self.switches(),
            _ if is_inside_token
                || self.text()[start..self.offset].starts_with(|c: char| c.is_ascii_digit()) =>
            {
                return Vec::new();
            }
            _ => {}
        }
        let region =
            file.regions.iter().rfind(|(_, range)| range.start <= count).filter(|(_, range)| {
                let depth =
                    || file.tokens[range.start..count].iter().map(Token::nesting).sum::<isize>();
                let is_directive = !matches!(file.tokens[range.start - 1].str(), "import" | "(");
                count <= range.end && !(is_directive && gap.contains('\n') && depth() <= 0)
            });
        let texts = Vec::from_iter(before.iter().rev().take(5).map(Token::str));
        match (region, &texts[..]) {
            (
                Some((Region::Condition, _)),
                ["==" | "!=" | "<" | "<=" | ">" | ">=", feature, ..],
            ) => self.values_of(feature),
            (Some((Region::Condition, _)), _) => self.switches(),
            (Some((Region::Import, _)), ["as", ..]) => Vec::new(),
            (Some((Region::Import, range)), _) => {
                self.under(file, &import_segments(&file.tokens[range.start..count]).1)
            }
            (Some(_), _) | (_, ["fn" | "struct" | "alias" | "let" | "var" | "const", ..]) => {
                Vec::new()
            }
            (_, ["::", ..]) => {
                let pairs = before.rchunks_exact(2).take_while(|pair| {
                    pair[1].is("::") && matches!(pair[0].kind, TokenKind::Word | TokenKind::Quoted)
                });
                let path = Vec::from_iter(pairs.map(|pair| pair[0].str())).into_iter().rev();
                let paths =
                    file.full_paths(&Vec::from_iter(path).join("::"), file.branching.at(start));
                paths.iter().flat_map(|path| self.under(file, path)).collect()
            }
            (_, [".", ..]) => {
                Site::before(file, start).map_or_else(Vec::new, |dot| self.members(dot))
            }
            (_, ["@", ..]) => {
                let conditions = if file.module.is_wesl() { "if elif else" } else { "" };
                Suggestion::words(&format!("{ATTRIBUTES} {conditions}"), Kind::Keyword)
            }
            (_, ["(", "builtin", "@", ..]) => Suggestion::words(BUILTIN_VALUES, Kind::Keyword),
            (_, ["(", "interpolate", "@", ..] | [",", _, "(", "interpolate", "@"]) => {
                Suggestion::words(INTERPOLATIONS, Kind::Keyword)
            }
            _ => self.names(file, start),
        }
    }

    /// Every feature, flag of a value and define.
    pub(super) fn switches(&self) -> Vec<Suggestion> {
        let snapshot = self.snapshot;
        let declared = snapshot.manifests().flat_map(|(id, manifest)| {
            manifest.switches().map(move |entry| {
                let source = snapshot.source(id);
                let detail = source.text[source.line_around(entry.range.start)].trim().into();
                Suggestion { detail, ..Suggestion::word(&entry.text, Kind::Feature) }
            })
        });
        let flags = snapshot
            .features()
            .flat_map(|spec| spec.value_flags())
            .map(|flag| Suggestion::word(&flag, Kind::Feature));
        let definers = self.file().into_iter().flat_map(|file| snapshot.definers(file));
        let defines =
            definers.flat_map(|id| snapshot.project.modules().get(id).document.defines.keys());
        declared
            .chain(
                snapshot
                    .project
                    .manifest
                    .defines
                    .keys()
                    .map(|name| Suggestion::word(name, Kind::Feature)),
            )
            .chain(flags)
            .chain(defines.map(|name| Suggestion::word(name, Kind::Feature)))
            .collect()
    }

    pub(super) fn values_of(&self, feature: &str) -> Vec<Suggestion> {
        let all = self
            .snapshot
            .features()
            .filter(|spec| spec.feature.name == feature)
            .map(|spec| &spec.feature.values);
        let labels =
            all.flat_map(|values: &Values| (0..values.count()).map(|index| values.label(index)));
        labels.map(|label| Suggestion::word(&label, Kind::Constant)).collect()
    }

    /// What may follow a full path, which may be empty.
    fn under(&self, file: &File, path: &str) -> Vec<Suggestion> {
        let (modules, is_wesl) = (self.snapshot.project.modules(), file.module.is_wesl());
        let mut found = match path {
            CONSTANTS if is_wesl => self.switches(),
            "" if is_wesl => Suggestion::words("package super constants", Kind::Module),
            _ => Vec::new(),
        };
        for module in self.snapshot.modules_at(file, path).filter(|_| !path.is_empty()) {
            found.extend(items(module));
        }
        let own = modules
            .spell(Some(&file.module), &file.module)
            .unwrap_or_else(|| "package::main".into());
        let mut wanted =
            Vec::from_iter(own.split("::").filter(|_| is_wesl && path.starts_with("super")));
        for segment in path.split_terminator("::") {
            match segment {
                "super" => _ = wanted.pop(),
                _ => wanted.push(segment),
            }
        }
        let mut next = std::collections::BTreeSet::new();
        for module in modules.iter().filter(|module| module.place.file != file.id) {
            let own_name = Some(module.name.clone())
                .filter(|name| modules.meant_by(&file.module, name).contains(&module.place.file));
            // A module of the same package is best named through `package`.
            let spellings = [
                modules.spell(Some(&file.module), module),
                own_name.filter(|_| {
                    !path.is_empty()
                        || module.place.package_name.is_some()
                        || module.place.stated_name.is_some()
                }),
            ];
            for spelling in spellings.into_iter().flatten() {
                let mut segments = spelling.split("::");
                if wanted.iter().all(|&segment| segments.next() == Some(segment)) {
                    next.extend(segments.next().map(str::to_owned));
                }
            }
        }
        found.extend(next.iter().map(|name| Suggestion::word(name, Kind::Module)));
        found
    }

    /// What may follow the `.` at `dot`.
    fn members(&self, dot: Site<'_>) -> Vec<Suggestion> {
        let mut inference = self.snapshot.inference();
        let (types, mut found) = (inference.of_base(dot), Vec::new());
        for ty in types.iter().map(Type::pointee) {
            let words = match ty {
                Type::Struct(file, name) => {
                    let forms = self.snapshot.forms(&Symbol::Item(*file, name.clone()));
                    found.extend(forms.into_iter().flat_map(Form::fields).map(Suggestion::of));
                    continue;
                }
                &Type::Vector(len, _) => swizzles(
                    len.into(),
                    &self.text()[word_start(self.text(), self.offset)..self.offset],
                ),
                Type::Result(_, members) => {
                    members.iter().map(|(name, _)| name.to_string()).collect()
                }
                _ => continue,
            };
            for word in words {
                let detail = String::from_iter(
                    inference
                        .of_access(std::slice::from_ref(ty), &word)
                        .first()
                        .map(Type::to_string),
                );
                found.push(Suggestion { detail, ..Suggestion::word(&word, Kind::Member) });
            }
        }
        found
    }

    /// Every name that is in scope at `start`.
    fn names(&self, file: &File, start: usize) -> Vec<Suggestion> {
        let (snapshot, mut found) = (self.snapshot, Vec::new());
        if let Some(Site { view, token, .. }) = Site::before(file, start) {
            let mut inference = snapshot.inference();
            let locals = locals_at(view, token + 1)
                .into_iter()
                .filter(|node| node.child(NodeKind::DeclaredName).is_some());
            // A statement that has no `;` yet is still being typed.
            let locals =
                locals.filter(|node| node.range.end <= token || view.tree.text(token) == ";");
            for form in locals.map(|node| Form { file, view, node }) {
                found
                    .push(Suggestion { detail: inference.signature(form), ..Suggestion::of(form) });
            }
        }
        found.extend(items(file));
        for import in file.imports.iter().filter(|import| !import.name.is_empty()) {
            let symbols = snapshot.items_at(file, &import.path);
            let form = symbols.iter().flat_map(|symbol| snapshot.forms(symbol)).next();
            let is_module = symbols.iter().all(|symbol| matches!(symbol, Symbol::Alias(..)));
            let other = Suggestion::word("", if is_module { Kind::Module } else { Kind::Feature });
            found.push(Suggestion {
                label: import.name.to_string(),
                ..form.map_or(other, Suggestion::of)
            });
        }
        found.extend(snapshot.wildcard_files(file).into_iter().flat_map(items));
        found.extend(predeclared().map(|word| match builtins::named(word) {
            Some(function) => Suggestion {
                detail: function.signature(),
                comment: function.comment.into(),
                ..Suggestion::word(word, Kind::Function)
            },
            None => Suggestion::word(word, Kind::Type),
        }));
        found.extend(Suggestion::words(KEYWORDS, Kind::Keyword));
        found.extend(file.module.is_wesl().then(|| Suggestion::word("import", Kind::Keyword)));
        found.extend(self.under(file, ""));
        found
    }
}

/// What a file declares at its top level, by name.
fn items(file: &File) -> Vec<Suggestion> {
    let mut names = Vec::from_iter(file.item_names().filter(|name| !name.contains("::")));
    names.sort();
    let forms = names.into_iter().filter_map(|name| file.items(name).next());
    forms.map(|(view, node)| Suggestion::of(Form { file, view, node })).collect()
}

/// The common swizzles of a vector of `len` components, and those one longer than what is `typed`.
fn swizzles(len: usize, typed: &str) -> Vec<String> {
    let mut found = Vec::new();
    for letters in ["xyzw", "rgba"].map(|all| &all[..len]) {
        found.extend(letters.chars().map(String::from));
        found.extend((2..=len).map(|end| letters[..end].to_owned()));
        if (1..=4).contains(&typed.len()) && typed.chars().all(|c| letters.contains(c)) {
            found.push(typed.into());
            found.extend(
                letters.chars().filter(|_| typed.len() < 4).map(|next| format!("{typed}{next}")),
            );
        }
    }
    found
}
