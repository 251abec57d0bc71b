//! One file, with what is known of it before any key is chosen.

use super::document::{Dialect, Document};
use super::guards::{Guarded, Guards, Scan};
use super::{directives, wesl};
use crate::base::{Fault, FileId, Name, NameIndex, NameMap, NameSet, Span};
use crate::syntax::lex;
use std::sync::OnceLock;

/// A WESL package. Whoever supplies the files numbers the packages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PackageId(pub u32);

/// Where a file stands among the others.
#[derive(Clone, Debug, Hash)]
pub struct ModuleFile {
    /// Its id.
    pub file: FileId,
    /// Its path as errors show it.
    pub shown_path: Name,
    /// Its path from its manifest, with `/`, which tells it from another module of the same name.
    pub manifest_path: Name,
    /// Its paths under an include folder, with `/`. Links can give it several, and the one that
    /// goes through none comes first.
    pub include_paths: Vec<Name>,
    /// The package that WESL's `package::` means in it.
    pub package: PackageId,
    /// What other packages call that package, if it has a name.
    pub package_name: Option<Name>,
    /// Its paths under that package's root, in the manner of `include_paths`.
    pub package_paths: Vec<Name>,
    /// A name that it has whatever its path and its text say, as the records module does.
    pub stated_name: Option<Name>,
    /// Whether it may test a name that is declared nowhere.
    pub undeclared_is_off: bool,
    /// Whether its `#import module` is as if the text of that module stood there.
    pub imports_include: bool,
}

impl ModuleFile {
    /// Whether its name ends in `.wesl`.
    pub(crate) fn has_wesl_extension(&self) -> bool {
        self.manifest_path.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("wesl"))
    }

    /// Its paths as a module of its package, with no package before them. `package.wesl` has the
    /// empty path.
    pub(crate) fn paths_in_package(&self) -> impl Iterator<Item = Name> {
        let paths = self.package_paths.iter().map(|path| name_of_path(path));
        paths.map(|path| if path == "package" { Name::default() } else { path })
    }

    /// The names that its paths give it. One in a package that has a name is best known by that.
    pub(crate) fn names(&self) -> impl Iterator<Item = Name> {
        let in_package = self
            .package_name
            .iter()
            .flat_map(|package| self.paths_in_package().map(move |path| join_path(package, &path)));
        in_package.chain(self.include_paths.iter().map(|path| name_of_path(path)))
    }
}

/// `fx/noise.wgsl` is `fx::noise`.
fn name_of_path(path: &str) -> Name {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem).replace('/', "::").into()
}

/// `head::tail`, or just one of them if the other is empty.
pub(crate) fn join_path(head: &str, tail: &str) -> Name {
    let separator = if head.is_empty() || tail.is_empty() { "" } else { "::" };
    [head, separator, tail].into_iter().collect()
}

/// A file, read as far as it is the same for every variant.
pub struct Module {
    /// Where it is.
    pub place: ModuleFile,
    /// What `#define_import_path` says, else what its path does.
    pub name: Name,
    /// Its code and conditions.
    pub document: Document,
    /// The names that follow `override` in it, under any key.
    pub overrides: NameSet,
    /// Whether it has an `override fn`, under any key.
    pub has_replacements: bool,
    /// The words in it that hold `__`, as the names that drift makes do.
    pub(crate) doubled_words: NameSet,
    declared: OnceLock<NameMap<Span>>,
    declared_index: OnceLock<NameIndex>,
    guards: OnceLock<Guards>,
}

impl Module {
    /// Reads `text`. If the file is `unreadable`, `text` is what could be made out of it, and
    /// serves only to learn its name.
    pub fn new(place: ModuleFile, text: &str, unreadable: Option<Fault>) -> Self {
        let (tokens, unlexed) = lex(place.file, text, 0..text.len());
        let with_directives =
            (!place.has_wesl_extension()).then(|| directives::read(text, &tokens));
        let mut document = match with_directives {
            Some(document) if !wesl::is_wesl(&document) => document,
            // A file that mixes the dialects must still be found by its name, to be refused.
            other => {
                Document { import_path: other.and_then(|d| d.import_path), ..wesl::read(&tokens) }
            }
        };
        document.faults.extend(unlexed);
        if let Some(fault) = unreadable {
            let import_path = document.import_path;
            document = Document { import_path, faults: vec![fault], ..Document::default() };
        }
        let written = || document.import_path.as_ref().map(|(name, _)| name.clone());
        let name = place.stated_name.clone().or_else(written).or_else(|| place.names().next());
        let name = name.unwrap_or_else(|| name_of_path(&place.manifest_path));

        let (mut overrides, mut doubled_words) = (NameSet::default(), NameSet::default());
        for run in document.code() {
            let named = run.windows(2).filter(|pair| pair[0].is("override"));
            overrides.extend(named.map(|pair| pair[1].text.clone()));
            let doubled = run.iter().filter(|token| token.is_word() && token.str().contains("__"));
            doubled_words.extend(doubled.map(|token| token.text.clone()));
        }
        let (has_replacements, declared) = (overrides.remove("fn"), OnceLock::new());
        Self {
            place,
            name,
            document,
            overrides,
            has_replacements,
            doubled_words,
            declared,
            declared_index: OnceLock::new(),
            guards: OnceLock::new(),
        }
    }

    /// Whether it is in the WESL dialect.
    pub fn is_wesl(&self) -> bool {
        self.document.dialect == Dialect::Wesl
    }

    /// The names that seem to be declared at its top level under some key, each with its first
    /// place. All branches together need not form a tree, so this is a guess from the tokens.
    pub fn declared(&self) -> &NameMap<Span> {
        self.declared.get_or_init(|| {
            let (mut scan, mut found) = (Scan::default(), Vec::new());
            self.document.code().for_each(|run| scan.run(run, &mut found));
            let items = found.into_iter().rev().filter(|(_, sort, _)| *sort == Guarded::Item);
            items.map(|(name, _, span)| (name, span)).collect()
        })
    }

    /// The places inside a condition where it declares `name` as one of `sorts`, each with words
    /// for that condition. What `seen_from` is inside too is left unsaid.
    pub fn guarded(
        &self,
        name: &str,
        sorts: &[Guarded],
        seen_from: Option<Span>,
    ) -> Vec<(Span, String)> {
        self.guards.get_or_init(|| Guards::new(&self.document)).find(
            &self.document,
            name,
            sorts,
            seen_from,
        )
    }

    /// Those of [`Self::declared`] that a misspelt `name` may mean.
    pub(crate) fn declared_near(&self, name: &str) -> impl Iterator<Item = &str> {
        self.declared_index.get_or_init(|| self.declared().keys().collect()).near(name)
    }

    /// Whether others may import `name` from it, under some key.
    pub(crate) fn may_supply(&self, name: &str) -> bool {
        self.declares(name)
            || self.is_wesl() && self.document.written_imports().any(|import| import.name == name)
    }

    /// Whether `name` is one of [`Self::declared`].
    pub fn declares(&self, name: &str) -> bool {
        self.declared().contains_key(name)
    }
}
